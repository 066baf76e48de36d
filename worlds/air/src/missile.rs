//! Missiles and bombs. A missile speeds up and then slows, and needs its shooter until its own seeker is in range.

use crate::aircraft::InFlight;
use crate::geometry::{FT, G, KT, Motion, NM};
use crate::radar::Warning;
use crate::settings;
use crate::track::Track;
use crate::world::Air;
use glam::DVec3;
use sparrer_world::EventKind;
use std::f64::consts::LN_2;

/// The altitude at which `missile.coast_nm` holds.
const REFERENCE_ALTITUDE: f64 = 25_000.0 * FT;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Guidance {
    Supported,
    Seeking,
    /// A bomb.
    Gliding,
}

#[derive(Clone, Copy)]
pub(crate) struct Weapon {
    pub id: u32,
    pub side: usize,
    pub shooter: u32,
    pub target: u32,
    pub motion: Motion,
    pub guidance: Guidance,
    pub launched: f64,
}

impl Weapon {
    /// Turns toward the point where it would meet the target, within its limit.
    pub fn fly_at(&mut self, target: Motion, age: f64, settings: &settings::Missile, dt: f64) {
        let (speed, sight) =
            (self.motion.velocity.length(), (target.position - self.motion.position).normalize_or(DVec3::Z));
        let across = (target.velocity - sight * target.velocity.dot(sight)).clamp_length_max(0.7 * speed);
        let wanted = across + sight * (speed * speed - across.length_squared()).sqrt();
        let turned =
            self.motion.velocity + (wanted - self.motion.velocity).clamp_length_max(settings.max_g * G * dt);

        let thinning =
            libm::exp2((REFERENCE_ALTITUDE - self.motion.position.z) / (settings.thinning_ft * FT));
        let drag = LN_2 / (settings.coast_nm * NM) * thinning;
        let boost = if age < settings.boost_s { settings.boost_kt_per_s * KT * dt } else { 0.0 };
        let nose = turned.normalize_or(sight);
        self.motion.velocity = nose * (speed / (1.0 + drag * speed * dt) + boost - G * nose.z * dt).max(0.0);
    }

    /// How close it comes to the target in this step, and whether it then moves away.
    fn closest_approach(&self, target: Motion, dt: f64) -> (f64, bool) {
        let (gap, closing) = (target.position - self.motion.position, target.velocity - self.motion.velocity);
        let soonest = -gap.dot(closing) / closing.length_squared().max(f64::MIN_POSITIVE);
        ((gap + closing * soonest.clamp(0.0, dt)).length(), soonest < dt)
    }
}

impl Air {
    pub fn launch(&mut self, side: usize, shooter: u32, target: u32, motion: Motion, guidance: Guidance) {
        self.weapons.push(Weapon {
            id: self.next_id,
            side,
            shooter,
            target,
            motion,
            guidance,
            launched: self.time(),
        });
        let kind = if guidance == Guidance::Gliding { EventKind::Strike } else { EventKind::Shot };
        self.note(kind, shooter, target, Some(self.next_id));
        self.next_id += 1;
    }

    /// Moves each weapon by one step. Their victims fall only afterwards, so that no side gains from its place in the list.
    pub fn fly_weapons(&mut self) {
        let (mut weapons, first_event) = (std::mem::take(&mut self.weapons), self.events.len());
        weapons.retain_mut(|weapon| {
            let ending =
                if weapon.guidance == Guidance::Gliding { self.glide(weapon) } else { self.guide(weapon) };
            ending.map(|kind| self.note(kind, weapon.shooter, weapon.target, Some(weapon.id))).is_none()
        });
        self.weapons = weapons;
        for index in first_event..self.events.len() {
            let event = self.events[index];
            self.events[index].kind = match event.kind {
                EventKind::Kill if self.visitors.note_hit(event.target, event.actor) => EventKind::Hit,
                EventKind::Kill if !self.destroy(event.target, event.actor) => EventKind::Miss,
                kind => kind,
            };
        }
    }

    fn glide(&self, bomb: &mut Weapon) -> Option<EventKind> {
        let (speed, dt) = (self.settings.site.bomb_speed_kt * KT, self.settings.step_s);
        let way = self.site(bomb.target).position - bomb.motion.position;
        bomb.motion = Motion { velocity: way.normalize_or_zero() * speed, ..bomb.motion }.after(dt);
        (way.length() <= speed * dt).then_some(EventKind::Kill)
    }

    fn guide(&self, missile: &mut Weapon) -> Option<EventKind> {
        let (settings, dt, age) =
            (&self.settings.missile, self.settings.step_s, self.time() - missile.launched);
        let target = &self.aircraft[missile.target as usize];
        if !target.is_alive {
            return Some(EventKind::Miss);
        }
        if missile.motion.position.distance(target.position()) <= settings.seeker_nm * NM {
            missile.guidance = Guidance::Seeking;
        }
        let aim =
            if missile.guidance == Guidance::Seeking { Some(target.motion) } else { self.support(missile) };
        let Some(aim) = aim else { return Some(EventKind::Unsupported) };
        missile.fly_at(aim, age, settings, dt);

        let (distance, has_passed) = missile.closest_approach(target.motion, dt);
        missile.motion = missile.motion.after(dt);
        missile.motion.position.z = missile.motion.position.z.max(0.0);
        let is_coasting = age >= settings.boost_s;
        let is_from_site = missile.shooter as usize >= self.aircraft.len();
        let life = if is_from_site { self.settings.site.missile_life_s } else { settings.life_s };
        if distance <= settings.fuse_ft * FT {
            let kills = self.luck.at(missile.id.into()).fraction() < settings.kill_chance;
            Some(if kills { EventKind::Kill } else { EventKind::Miss })
        } else if age >= life
            || (is_coasting && missile.motion.velocity.length() < settings.min_speed_kt * KT)
        {
            Some(EventKind::Outrun)
        } else {
            (has_passed && is_coasting).then_some(if distance < NM {
                EventKind::Miss
            } else {
                EventKind::Outrun
            })
        }
    }

    /// Where the shooter believes the target to be, if it can still tell its missile.
    fn support(&self, missile: &Weapon) -> Option<Motion> {
        let Some(shooter) = self.aircraft.get(missile.shooter as usize) else {
            let (site, target) = (self.site(missile.shooter), &self.aircraft[missile.target as usize]);
            return site.sees(target, &self.settings.site).then_some(target.motion);
        };
        let is_fresh = |track: &&Track| {
            shooter.is_alive
                && self.time() - track.time
                    <= self.settings.missile.support_gap_s.min(self.settings.radar.coast_s)
        };
        shooter.tracks.get(missile.target).filter(is_fresh).map(|track| track.at(self.time()))
    }

    /// Tells each shooter what it has in the air, and each target of a seeker where that is.
    pub fn report_weapons(&mut self) {
        self.aircraft.iter_mut().for_each(|aircraft| aircraft.in_flight.clear());
        for weapon in &self.weapons {
            if let Some(shooter) = self.aircraft.get_mut(weapon.shooter as usize) {
                shooter.in_flight.push(InFlight {
                    target: weapon.target,
                    needs_support: weapon.guidance == Guidance::Supported,
                });
            }
            if weapon.guidance == Guidance::Seeking {
                let target = &mut self.aircraft[weapon.target as usize];
                Warning::hear(&mut target.warnings.threat, weapon.motion.position - target.motion.position);
            }
        }
    }
}
