//! The metrics that follow from what each side has lost and achieved.

use crate::aircraft::Aircraft;
use crate::fight::{Air, Score};
use crate::settings::Force;
use sparrer_world::{Event, EventKind};

/// What a side starts with, and what it faces.
pub(crate) struct Forces<'a> {
    pub aircraft: usize,
    pub own: &'a Force,
    pub other: &'a Force,
}

pub(crate) struct SideMetric {
    pub name: &'static str,
    pub meaning: &'static str,
    pub most: fn(&Forces) -> f64,
    pub read: fn(&Air, usize) -> f64,
}

/// What `won` means with `mission.hold`.
pub(crate) const WON_BY_HOLDING: &str =
    "1 if SIDE held the objective for longer or alone was left, 0.5 for a draw, and 0 otherwise";

fn won(air: &Air, side: usize) -> f64 {
    let standing = |score: &Score| match air.settings.mission.hold {
        true => (!score.is_wiped_out(), score.held_s),
        false => (true, -score.share_lost()),
    };
    let [own, other] = [side, 1 - side].map(|side| standing(&air.scores[side]));
    if own == other { 0.5 } else { f64::from(own > other) }
}

pub(crate) const METRICS: [SideMetric; 8] = [
    SideMetric {
        name: "won",
        meaning: "1 if SIDE lost a smaller share of its force than the other side, 0.5 for a draw, and 0 otherwise",
        most: |_| 1.0,
        read: won,
    },
    SideMetric {
        name: "losses",
        meaning: "the number of aircraft that SIDE lost",
        most: |forces| forces.aircraft as f64,
        read: |air, side| air.scores[side].aircraft_lost as f64,
    },
    SideMetric {
        name: "shots",
        meaning: "the number of shots that the aircraft of SIDE fired",
        most: |_| f64::INFINITY,
        read: |air, side| {
            let by_side = |event: &&Event| {
                air.aircraft.get(event.actor as usize).is_some_and(|shooter| shooter.side == side)
            };
            let told = air.events.iter().filter(|event| event.kind == EventKind::Shot).filter(by_side);
            (told.count() + air.scores[side].untold_shots) as f64
        },
    },
    SideMetric {
        name: "sites_destroyed",
        meaning: "the number of ground sites that SIDE destroyed",
        most: |forces| forces.other.sites_nm.len() as f64,
        read: |air, side| air.scores[1 - side].sites_lost as f64,
    },
    SideMetric {
        name: "bombers_lost",
        meaning: "the number of bombers that SIDE lost",
        most: |forces| forces.own.bombers as f64,
        read: |air, side| {
            let is_lost =
                |aircraft: &&Aircraft| aircraft.side == side && aircraft.is_bomber && !aircraft.is_alive;
            air.aircraft.iter().filter(is_lost).count() as f64
        },
    },
    SideMetric {
        name: "objective_s",
        meaning: "the seconds that SIDE spent at its objective",
        most: |_| f64::INFINITY,
        read: |air, side| air.scores[side].objective_s,
    },
    SideMetric {
        name: "reported",
        meaning: "1 if an aircraft of SIDE came home after a look at its objective, and 0 otherwise",
        most: |_| 1.0,
        read: |air, side| air.scores[side].has_reported.into(),
    },
    SideMetric {
        name: "held_s",
        meaning: "the seconds that the aircraft of SIDE spent at its objective, added up",
        most: |_| f64::INFINITY,
        read: |air, side| air.scores[side].held_s,
    },
];
