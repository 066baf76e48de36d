//! The metrics that follow from what each side has lost and achieved.

use crate::aircraft::Aircraft;
use crate::fight::{Air, Score};
use crate::settings::{Force, NEUTRAL, SIDES, Settings};
use sparrer_world::stats::Bounds;
use sparrer_world::{Event, EventKind, Metric};

/// What a side starts with, and what it faces.
struct Forces<'a> {
    aircraft: usize,
    own: &'a Force,
    other: &'a Force,
}

struct SideMetric {
    name: &'static str,
    meaning: &'static str,
    most: fn(&Forces) -> f64,
    read: fn(&Air, usize) -> f64,
}

/// What `won` means with `mission.hold`.
const WON_BY_HOLDING: &str =
    "1 if SIDE held the objective for longer or alone was left, 0.5 for a draw, and 0 otherwise";

fn won(air: &Air, side: usize) -> f64 {
    let standing = |score: &Score| match air.settings.mission.hold {
        true => (!score.is_wiped_out(), score.held_s),
        false => (true, -score.share_lost()),
    };
    let scores = [side, 1 - side].map(|side| &air.scores[side]);
    let [own, other] = scores.map(|score| (std::cmp::Reverse(score.neutrals_destroyed), standing(score)));
    if own == other { 0.5 } else { f64::from(own > other) }
}

const METRICS: [SideMetric; 8] = [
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
                let id = event.actor as usize;
                air.aircraft.get(id).is_some_and(|shooter| shooter.side == side && !air.is_ally(id))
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
            let is_lost = |aircraft: &&Aircraft| {
                aircraft.side == side && aircraft.is_bomber && !aircraft.is_alive && aircraft.awaits.is_none()
            };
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

/// `visitors` is the most that each side can have.
pub(crate) fn metrics(settings: &Settings, visitors: [usize; 2]) -> Vec<Metric> {
    let forces = |side: usize| {
        let [own, other] = [side, 1 - side].map(|side| settings.forces()[side]);
        Forces { aircraft: own.count + visitors[side], own, other }
    };
    let all = Bounds::up_to((forces(0).aircraft + forces(1).aircraft) as f64);
    let mut metrics = vec![
        Metric {
            is_timed: true,
            ..Metric::new("duration_s", "the length of the fight in seconds", Bounds::NOT_NEGATIVE)
        },
        Metric::new("losses", "the number of aircraft that both sides lost", all),
    ];
    for (side, name) in SIDES.into_iter().enumerate() {
        metrics.extend(METRICS.iter().map(|metric| {
            let meaning =
                if metric.name == "won" && settings.mission.hold { WON_BY_HOLDING } else { metric.meaning };
            let bounds = Bounds::up_to((metric.most)(&forces(side)));
            let is_timed = metric.name.ends_with("_s") || metric.name == "reported";
            Metric {
                is_timed,
                ..Metric::new(format!("{name}.{}", metric.name), meaning.replace("SIDE", name), bounds)
            }
        }));
    }
    if settings.groups_of(NEUTRAL).next().is_some() {
        let bounds =
            if visitors == [0; 2] { Bounds::up_to(settings.neutrals() as f64) } else { Bounds::NOT_NEGATIVE };
        metrics.push(Metric::new("neutral.losses", "the number of neutral aircraft that were lost", bounds));
        metrics.extend(SIDES.map(|name| {
            let meaning = format!("the number of neutral aircraft that {name} destroyed");
            Metric::new(format!("{name}.neutrals_destroyed"), meaning, bounds)
        }));
    }
    metrics.extend(settings.groups.iter().map(|(name, group)| {
        let meaning = format!("the number of {name} that have flown their whole route, and are not lost");
        let most = if group.route_nm.is_empty() { 0 } else { group.count };
        Metric {
            is_timed: true,
            ..Metric::new(format!("{name}.arrived"), meaning, Bounds::up_to(most as f64))
        }
    }));
    metrics
}

/// In the order of [`metrics`].
pub(crate) fn measure(air: &Air) -> Vec<f64> {
    let [red, blue, neutral] = &air.scores;
    let mut values = vec![air.time(), (red.aircraft_lost + blue.aircraft_lost) as f64];
    values.extend((0..2).flat_map(|side| METRICS.map(|metric| (metric.read)(air, side))));
    if air.groups.iter().any(|group| group.side.is_none()) {
        values.extend(
            [neutral.aircraft_lost, red.neutrals_destroyed, blue.neutrals_destroyed]
                .map(|count| count as f64),
        );
    }
    values.extend(air.groups.iter().map(|group| air.arrived(group.ids.clone()) as f64));
    values
}
