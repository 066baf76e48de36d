//! What a pilot of limited skill makes of its instruments: it notices late, misjudges where contacts are, and fumbles.
//! Radars, missiles and the link are machines, and lose nothing by it.

use crate::fight::Air;
use crate::geometry::{Motion, compass, right_of};
use crate::settings::Skill;
use crate::track::Track;
use glam::DVec3;
use sparrer_world::Seed;

/// A misjudgement drifts evenly to a new one in this time, so that no brain can average it away.
const DRIFT_S: f64 = 30.0;

impl Air {
    /// How much later than it means to a pilot begins a lock now.
    pub fn fumble(&self, id: usize) -> f64 {
        let most = self.aircraft[id].perception.as_ref().map_or(0.0, |perception| perception.skill.fumble_s);
        if most > 0.0 {
            most * self.misjudgement.derive("fumble").at(id as u64).at(self.tick).fraction()
        } else {
            0.0
        }
    }

    pub fn run_perception(&mut self) {
        for id in 0..self.seated {
            let own = &mut self.aircraft[id];
            let Some(mut perception) = own.perception.take_if(|_| own.is_alive) else { continue };
            let (from, skill) = (own.position(), perception.skill);
            let mut shown = std::mem::take(&mut perception.noticed);
            shown.warnings = own.warnings;
            shown.tracks.clear();
            let (now, errors) = (self.time(), self.misjudgement.at(id as u64));
            for track in self.knowledge(id).tracks() {
                shown.tracks.offer(misjudged(track, from, &skill, errors.at(track.id.into()), now));
            }
            perception.pending.push_back(shown);
            if perception.pending.len() as f64 > skill.late_updates() {
                perception.noticed = perception.pending.pop_front().unwrap_or_default();
            }
            self.aircraft[id].perception = Some(perception);
        }
    }
}

fn misjudged(track: &Track, from: DVec3, skill: &Skill, errors: Seed, now: f64) -> Track {
    let (knot, past) = ((now / DRIFT_S) as u64, (now / DRIFT_S).fract());
    let [of_range, of_bearing, of_heading] = [0, 1, 2].map(|kind| {
        let [last, next] = [knot, knot + 1].map(|knot| errors.at(3 * knot + kind).fraction());
        2.0 * (last + (next - last) * past) - 1.0
    });
    let [of_bearing, of_heading] =
        [of_bearing, of_heading].map(|share| share * skill.angle_error_deg.to_radians());
    let way = turned(track.motion.position - from, of_bearing) * (1.0 + skill.range_error * of_range);
    let motion = Motion { position: from + way, velocity: turned(track.motion.velocity, of_heading) };
    Track { motion, heading: compass(track.heading + of_heading), ..*track }
}

fn turned(way: DVec3, clockwise: f64) -> DVec3 {
    let (sin, cos) = libm::sincos(clockwise);
    (way * cos + right_of(way) * sin).with_z(way.z)
}
