//! Launches and guides missiles and bombs. A missile needs its shooter until its own seeker is in range.

use crate::aircraft::InFlight;
use crate::fight::Air;
use crate::geometry::{FT, KT, Motion, NM};
use crate::track::Track;
use crate::warning::Warning;
use crate::weapon::{Guidance, Weapon};
use sparrer_world::EventKind;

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
        self.give_away(shooter);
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
