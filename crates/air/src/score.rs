//! What each side has lost and achieved, and the metrics that follow from it.

use crate::aircraft::Aircraft;
use crate::world::Air;
use sparrer_sim::{Event, EventKind};

#[derive(Clone, Copy, Default)]
pub(crate) struct Score {
    /// Aircraft and sites at the start, and visitors as they come.
    pub strength: usize,
    /// Those whose recorded paths have ended.
    pub left: usize,
    pub aircraft_lost: usize,
    pub sites_lost: usize,
    pub objective_s: f64,
    pub has_reported: bool,
}

impl Score {
    pub fn lost(&self) -> usize {
        self.aircraft_lost + self.sites_lost
    }

    fn share_lost(&self) -> f64 {
        self.lost() as f64 / self.strength.max(1) as f64
    }
}

type SideMetric = (&'static str, fn(&Air, usize) -> f64);

pub(crate) const METRICS: [SideMetric; 7] = [
    ("won", |air, side| match air.scores[side].share_lost().total_cmp(&air.scores[1 - side].share_lost()) {
        std::cmp::Ordering::Less => 1.0,
        std::cmp::Ordering::Equal => 0.5,
        std::cmp::Ordering::Greater => 0.0,
    }),
    ("losses", |air, side| air.scores[side].aircraft_lost as f64),
    ("shots", |air, side| {
        let by_side = |event: &&Event| {
            air.aircraft.get(event.actor as usize).is_some_and(|shooter| shooter.side == side)
        };
        air.events.iter().filter(|event| event.kind == EventKind::Shot).filter(by_side).count() as f64
    }),
    ("sites_destroyed", |air, side| air.scores[1 - side].sites_lost as f64),
    ("bombers_lost", |air, side| {
        let is_lost =
            |aircraft: &&Aircraft| aircraft.side == side && aircraft.is_bomber && !aircraft.is_alive;
        air.aircraft.iter().filter(is_lost).count() as f64
    }),
    ("objective_s", |air, side| air.scores[side].objective_s),
    ("reported", |air, side| air.scores[side].has_reported.into()),
];
