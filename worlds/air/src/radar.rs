//! Radars and warning receivers. With the link, these are the only ways from the true state to a brain.

use crate::aircraft::Aircraft;
use crate::fight::Air;
use crate::geometry::{Motion, NM, ground_range, right_of};
use crate::settings::NEUTRAL;
use crate::track::Track;
use crate::warning::{Lock, Warning, Warnings};

impl Air {
    /// Brings every radar and receiver up to this update.
    pub fn run_sensors(&mut self) {
        let (now, radar) = (self.time(), &self.settings.radar);
        for aircraft in self.aircraft.iter_mut().filter(|aircraft| aircraft.is_alive) {
            let is_painted = now - aircraft.warnings.painted_at <= radar.scan_s;
            let paint = aircraft.warnings.paint.filter(|_| is_painted);
            aircraft.warnings = Warnings { threat: None, spike: None, paint, ..aircraft.warnings };
        }
        for id in 0..self.aircraft.len() {
            if self.aircraft[id].is_alive && self.aircraft[id].side != NEUTRAL && !self.is_ally(id) {
                self.scan(id);
                self.keep_lock(id);
                self.feel_locks_of(id);
            }
        }
    }

    pub fn can_see(&self, viewer: &Aircraft, target: &Aircraft) -> bool {
        let (way, range) = (target.position() - viewer.position(), self.settings.radar.range_nm * NM);
        target.is_alive
            && way.length_squared() <= range * range
            && way.dot(viewer.nose) >= self.cone_cosine * ground_range(way) - 1e-6
    }

    fn scan(&mut self, id: usize) {
        let (now, radar) = (self.time(), &self.settings.radar);
        if now < self.aircraft[id].next_scan {
            return;
        }
        self.aircraft[id].next_scan += radar.scan_s;
        if self.aircraft[id].emission.is_some_and(|(is_on, _)| !is_on) {
            return;
        }
        self.aircraft[id].tracks.expire(now - radar.coast_s);
        let (from, enemy) = (self.aircraft[id].position(), 1 - self.aircraft[id].side);
        for other in self.sweeps[enemy].near(from.y, radar.range_nm * NM) {
            if self.can_see(&self.aircraft[id], &self.aircraft[other]) {
                let track = self.sighting(id, other);
                self.aircraft[id].tracks.offer(track);
                self.aircraft[other].painted_from(from, now);
            }
        }
        if id < self.seated && self.has_bystanders() {
            self.scan_bystanders(id);
        }
    }

    /// Neutrals, and those of its own side that are not in its formation. They take no alarm.
    fn scan_bystanders(&mut self, id: usize) {
        let (own, range) = (&self.aircraft[id], self.settings.radar.range_nm * NM);
        let near =
            [NEUTRAL, own.side].into_iter().flat_map(|side| self.sweeps[side].near(own.position().y, range));
        let strangers = near.filter(|other| !self.formations[own.formation].members.contains(other));
        let seen = strangers.filter(|other| self.can_see(own, &self.aircraft[*other]));
        for track in seen.map(|other| self.sighting(id, other)).collect::<Vec<_>>() {
            self.aircraft[id].tracks.offer(track);
        }
    }

    /// A visitor's locks are its owner's word, whatever our own radar could do in its place.
    fn feel_locks_of(&mut self, id: usize) {
        let Some((_, locks)) = self.aircraft[id].emission else { return };
        let source = self.aircraft[id].position();
        for target in locks.into_iter().flatten() {
            let target = &mut self.aircraft[target as usize];
            Warning::hear(&mut target.warnings.spike, source - target.motion.position);
        }
    }

    /// A lock, made or in the making, breaks when its target cannot be seen. A held one sees it at every update.
    fn keep_lock(&mut self, id: usize) {
        let Some(lock) = self.aircraft[id].lock.take() else { return };
        let target = lock.target as usize;
        if !self.can_see(&self.aircraft[id], &self.aircraft[target]) {
            return;
        }
        let is_held = self.time() - lock.since >= self.settings.radar.lock_s;
        self.aircraft[id].lock = Some(Lock { is_held, ..lock });
        if is_held {
            let (track, way) =
                (self.sighting(id, target), self.aircraft[id].position() - self.aircraft[target].position());
            self.aircraft[id].tracks.offer(track);
            Warning::hear(&mut self.aircraft[target].warnings.spike, way);
        }
    }

    fn sighting(&self, viewer: usize, target: usize) -> Track {
        let (radar, from, mut motion) =
            (&self.settings.radar, self.aircraft[viewer].position(), self.aircraft[target].motion);
        if radar.range_noise > 0.0 || radar.bearing_noise_deg > 0.0 {
            let draw = self.noise.at(self.tick).at(viewer as u64).at(target as u64);
            let (sin, cos) = libm::sincos(radar.bearing_noise_deg.to_radians() * draw.at(0).normal());
            let way = (motion.position - from) * (1.0 + radar.range_noise * draw.at(1).normal()).max(0.0);
            motion = Motion { position: from + (way * cos + right_of(way) * sin).with_z(way.z), ..motion };
        }
        Track {
            id: target as u32,
            time: self.time(),
            motion,
            heading: self.aircraft[target].heading,
            is_gone: false,
        }
    }
}
