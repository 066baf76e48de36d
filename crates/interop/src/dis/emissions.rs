//! Radar emissions: those that ours send, and what is known of an outside entity's from those that it has sent.

use super::{Beam, Emission, EntityId};
use std::collections::BTreeMap;

/// Of one outside entity.
const MOST_BEAMS: usize = 32;
const MOST_TARGETS: usize = 16;

impl Emission {
    /// One radar that searches, and has a second beam while it holds a lock. With no cone, it is off.
    pub(super) fn of_radar(
        id: EntityId,
        event: EntityId,
        cone: Option<f64>,
        locked: Option<EntityId>,
    ) -> Emission {
        let search =
            cone.map(|half_angle| Beam { number: 1, function: Beam::SEARCH, half_angle, ..Beam::default() });
        let lock = cone.and(locked);
        let lock = lock.map(|target| Beam {
            number: 2,
            function: Beam::TRACKING,
            targets: vec![target],
            ..Beam::default()
        });
        Emission { id, event, is_change: false, radars: vec![(1, search.into_iter().chain(lock).collect())] }
    }
}

/// The beams that are on, by radar and number, each with when it was heard and whom it has locked.
#[derive(Default)]
pub(super) struct Radars {
    beams: BTreeMap<[u8; 2], (f64, Vec<EntityId>)>,
    /// It has said that all are off.
    is_silent: bool,
}

impl Radars {
    /// A radar that it does not name stays as it was.
    pub fn hear(&mut self, Emission { is_change, radars, .. }: Emission, now: f64) {
        if radars.is_empty() {
            self.beams.clear();
        }
        for (radar, beams) in radars {
            self.beams.retain(|[own, _], _| *own != radar || (is_change && !beams.is_empty()));
            for beam in beams {
                let locked =
                    beam.targets.iter().copied().filter(|_| beam.is_lock()).take(MOST_TARGETS).collect();
                self.beams.remove(&[radar, beam.number]);
                if !beam.is_off && self.beams.len() < MOST_BEAMS {
                    self.beams.insert([radar, beam.number], (now, locked));
                }
            }
        }
        self.is_silent = self.beams.is_empty();
    }

    pub fn is_on(&self) -> bool {
        !self.is_silent
    }

    /// A lock that has not been told of since this time is over.
    pub fn locks(&self, since: f64) -> impl Iterator<Item = EntityId> {
        self.beams.values().filter(move |beam| beam.0 >= since).flat_map(|beam| beam.1.iter().copied())
    }
}
