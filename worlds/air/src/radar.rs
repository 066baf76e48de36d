//! Radars and warning receivers. With the link, these are the only ways from the true state to a brain.

use crate::aircraft::Aircraft;
use crate::geometry::{Motion, NM, bearing, ground_range, right_of};
use crate::track::Track;
use crate::world::Air;
use glam::DVec3;

#[derive(Clone, Copy)]
pub(crate) struct Lock {
    pub target: u32,
    pub since: f64,
    /// False while it is still being made.
    pub is_held: bool,
}

/// A receiver tells only bearings. Of several sources it tells the nearest, as the loudest.
#[derive(Clone, Copy)]
pub(crate) struct Warning {
    pub bearing: f64,
    range: f64,
}

impl From<DVec3> for Warning {
    fn from(way_to_source: DVec3) -> Warning {
        Warning { bearing: bearing(way_to_source), range: way_to_source.length() }
    }
}

impl Warning {
    pub fn hear(heard: &mut Option<Warning>, way_to_source: DVec3) {
        if heard.is_none_or(|louder| way_to_source.length() < louder.range) {
            *heard = Some(way_to_source.into());
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Warnings {
    /// A missile that guides itself.
    pub threat: Option<Warning>,
    /// A lock.
    pub spike: Option<Warning>,
    /// A scan, which is remembered until the next would be due.
    pub paint: Option<Warning>,
    pub painted_at: f64,
}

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
            if self.aircraft[id].is_alive {
                self.scan(id);
                self.keep_lock(id);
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
        self.aircraft[id].tracks.expire(now - radar.coast_s);
        let (from, enemy) = (self.aircraft[id].position(), 1 - self.aircraft[id].side);
        for other in self.sweeps[enemy].near(from.y, radar.range_nm * NM) {
            if self.can_see(&self.aircraft[id], &self.aircraft[other]) {
                let track = self.sighting(id, other);
                self.aircraft[id].tracks.offer(track);
                self.aircraft[other].painted_from(from, now);
            }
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

impl Aircraft {
    pub fn painted_from(&mut self, source: DVec3, now: f64) {
        if self.warnings.painted_at < now {
            self.warnings.paint = None;
        }
        self.warnings.painted_at = now;
        Warning::hear(&mut self.warnings.paint, source - self.motion.position);
    }
}
