//! How a side flies, from what the world draws.

use super::{Mean, Measure, Style, UPDATES_IN_A_LOOK};
use crate::runner::Spectator;
use crate::setup::Setup;
use sparrer_world::{Entity, Episode, EventKind, Shape};

const NM: f64 = 1852.0;
const FT: f64 = 0.3048;
const KT: f64 = NM / 3600.0;
/// An aircraft is in the fight while a hostile one is within this share of the radar's range.
const ENGAGED: f64 = 2.0 / 3.0;

struct Row {
    name: &'static str,
    unit: &'static str,
    help: &'static str,
    step: f64,
    words: [&'static str; 2],
    read: fn(&Flights) -> f64,
}

const ROWS: [Row; 8] = [
    Row {
        name: "launch_range",
        unit: "nm",
        help: "The mean range to the target when it fires",
        step: 3.0,
        words: ["shoots from close in", "shoots from afar"],
        read: |style| style.launch_range.value() / NM,
    },
    Row {
        name: "altitude",
        unit: "ft",
        help: "Its mean altitude in the fight, which is while a hostile aircraft is within two thirds of the radar's range",
        step: 6000.0,
        words: ["flies low", "flies high"],
        read: |style| style.altitude.value() / FT,
    },
    Row {
        name: "push",
        unit: "nm",
        help: "How far an aircraft gets from its start toward the other side's",
        step: 12.0,
        words: ["holds back", "pushes deep"],
        read: |style| style.mean_of(|flight| flight.furthest) / NM,
    },
    Row {
        name: "distance_kept",
        unit: "nm",
        help: "The closest that an aircraft comes to a hostile one",
        step: 4.0,
        words: ["presses close", "keeps its distance"],
        read: |style| style.mean_of(|flight| flight.closest) / NM,
    },
    Row {
        name: "shots",
        unit: "",
        help: "The missiles that an aircraft fires",
        step: 0.7,
        words: ["saves its missiles", "fires freely"],
        read: |style| style.launch_range.count / style.flights.len() as f64,
    },
    Row {
        name: "spread",
        unit: "nm",
        help: "The mean distance to the nearest team mate, in the fight",
        step: 4.0,
        words: ["stays together", "spreads out"],
        read: |style| style.spread.value() / NM,
    },
    Row {
        name: "running",
        unit: "%",
        help: "The share of the fight in which it points away from the nearest hostile",
        step: 12.0,
        words: ["faces the enemy", "often turns away"],
        read: |style| 100.0 * style.running.value(),
    },
    Row {
        name: "speed",
        unit: "kt",
        help: "Its mean speed in the fight",
        step: 50.0,
        words: ["flies slowly", "flies fast"],
        read: |style| style.speed.value() / KT,
    },
];

struct Flight {
    id: u32,
    start: [f64; 2],
    furthest: f64,
    closest: f64,
}

#[derive(Default)]
pub(super) struct Flights {
    is_watched: Vec<bool>,
    seen_events: usize,
    side: Option<u8>,
    engaged_within: f64,
    /// A unit vector from this side's start toward the other's.
    forward: [f64; 2],
    /// In the order of their ids.
    flights: Vec<Flight>,
    launch_range: Mean,
    altitude: Mean,
    speed: Mean,
    spread: Mean,
    running: Mean,
}

fn range(one: &Entity, other: &Entity) -> f64 {
    let (east, north) = (other.x - one.x, other.y - one.y);
    (east * east + north * north).sqrt()
}

impl Flights {
    pub fn new(setup: &Setup, cast_by: &str) -> Flights {
        Flights {
            side: setup.seat_of(cast_by).map(|seat| seat.side as u8),
            is_watched: setup.seats_of(cast_by),
            engaged_within: ENGAGED * setup.scenario.backdrop.radar.map_or(0.0, |radar| radar.range),
            ..Flights::default()
        }
    }

    fn begin(&mut self, entities: &[Entity]) {
        let (side, is_watched) =
            (self.side, |entity: &&Entity| self.is_watched.get(entity.id as usize) == Some(&true));
        let flight =
            |own: &Entity| Flight { id: own.id, start: [own.x, own.y], furthest: 0.0, closest: f64::NAN };
        let [own, hostile] = [true, false].map(|is_own| {
            let (mut x, mut y) = (Mean::default(), Mean::default());
            for entity in entities.iter().filter(|entity| (entity.side == side) == is_own) {
                x.add(entity.x);
                y.add(entity.y);
            }
            [x.value(), y.value()]
        });
        let way = [hostile[0] - own[0], hostile[1] - own[1]];
        self.flights = entities.iter().filter(is_watched).map(flight).collect();
        self.forward = way.map(|part| part / libm::hypot(way[0], way[1]));
    }

    fn mean_of(&self, value: fn(&Flight) -> f64) -> f64 {
        self.flights.iter().map(value).sum::<f64>() / self.flights.len() as f64
    }

    fn flight(&self, id: u32) -> Option<usize> {
        self.flights.binary_search_by_key(&id, |flight| flight.id).ok()
    }

    fn look(&mut self, entities: &[Entity]) {
        for own in entities {
            let Some(place) = self.flight(own.id) else { continue };
            let (mut hostile, mut to_hostile, mut to_mate) = (None, f64::INFINITY, f64::INFINITY);
            for other in entities {
                if other.shape != Shape::Aircraft || other.id == own.id {
                    continue;
                }
                let apart = range(own, other);
                if other.side == self.side {
                    to_mate = to_mate.min(apart);
                } else if apart < to_hostile {
                    (hostile, to_hostile) = (Some(other), apart);
                }
            }
            let flight = &mut self.flights[place];
            let ahead =
                (own.x - flight.start[0]) * self.forward[0] + (own.y - flight.start[1]) * self.forward[1];
            flight.furthest = flight.furthest.max(ahead);
            let Some(hostile) = hostile else { continue };
            flight.closest = flight.closest.min(to_hostile);
            if to_hostile < self.engaged_within {
                let (east, north) = libm::sincos(own.heading);
                self.running.add(f64::from(east * (hostile.x - own.x) + north * (hostile.y - own.y) < 0.0));
                self.altitude.add(own.altitude);
                self.speed.add(own.speed);
                if to_mate.is_finite() {
                    self.spread.add(to_mate);
                }
            }
        }
    }
}

impl Spectator for Flights {
    fn start(&mut self, episode: &Episode) {
        self.begin(&episode.world().picture().entities);
    }

    fn decided(&mut self, episode: &Episode) {
        let (world, is_due) = (episode.world(), episode.update().is_multiple_of(UPDATES_IN_A_LOOK));
        let events = &world.events()[self.seen_events..];
        self.seen_events += events.len();
        if !is_due && events.is_empty() {
            return;
        }
        let entities = world.picture().entities;
        for shot in events.iter().filter(|event| event.kind == EventKind::Shot) {
            let ends = [shot.actor, shot.target].map(|id| entities.iter().find(|entity| entity.id == id));
            if let ([Some(shooter), Some(target)], Some(_)) = (ends, self.flight(shot.actor)) {
                self.launch_range.add(range(shooter, target));
            }
        }
        if is_due {
            self.look(&entities);
        }
    }
}

impl Style for Flights {
    fn measures(&self) -> Vec<Measure> {
        ROWS.iter().map(|row| Measure::new(row.name, row.unit, row.help, Some(row.step), row.words)).collect()
    }

    fn values(&self) -> Vec<f64> {
        ROWS.iter().map(|row| (row.read)(self)).collect()
    }
}
