//! Named measures of how a side fights. They are taken from what the world draws, as a spectator would take them.

use sparrer_engine::setup::{Setup, StandIn};
use sparrer_files::Stop;
use sparrer_world::{Entity, EventKind, Seed, Shape};

const NM: f64 = 1852.0;
const FT: f64 = 0.3048;
const KT: f64 = NM / 3600.0;
/// An aircraft is in the fight while a hostile one is within this share of the radar's range.
const ENGAGED: f64 = 2.0 / 3.0;
const UPDATES_IN_A_LOOK: u64 = 4;

pub struct Measure {
    pub name: &'static str,
    pub unit: &'static str,
    pub help: &'static str,
    /// A difference that shows in a replay. It is the width of the archive's cells, and makes measures comparable.
    pub step: f64,
    /// For a low value, and for a high one.
    pub words: [&'static str; 2],
    read: fn(&Watch) -> f64,
}

pub const MEASURES: [Measure; 8] = [
    Measure {
        name: "launch_range",
        unit: "nm",
        help: "The mean range to the target when it fires",
        step: 3.0,
        words: ["shoots from close in", "shoots from afar"],
        read: |watch| watch.launch_range.value() / NM,
    },
    Measure {
        name: "altitude",
        unit: "ft",
        help: "Its mean altitude in the fight",
        step: 6000.0,
        words: ["flies low", "flies high"],
        read: |watch| watch.altitude.value() / FT,
    },
    Measure {
        name: "push",
        unit: "nm",
        help: "How far an aircraft gets from its start toward the other side's",
        step: 12.0,
        words: ["holds back", "pushes deep"],
        read: |watch| watch.mean_of(|flight| flight.furthest) / NM,
    },
    Measure {
        name: "distance_kept",
        unit: "nm",
        help: "The closest that an aircraft comes to a hostile one",
        step: 4.0,
        words: ["presses close", "keeps its distance"],
        read: |watch| watch.mean_of(|flight| flight.closest) / NM,
    },
    Measure {
        name: "shots",
        unit: "",
        help: "The missiles that an aircraft fires",
        step: 0.7,
        words: ["saves its missiles", "fires freely"],
        read: |watch| watch.launch_range.count / watch.flights.len() as f64,
    },
    Measure {
        name: "spread",
        unit: "nm",
        help: "The mean distance to the nearest team mate, in the fight",
        step: 4.0,
        words: ["stays together", "spreads out"],
        read: |watch| watch.spread.value() / NM,
    },
    Measure {
        name: "running",
        unit: "%",
        help: "The share of the fight in which it points away from the nearest hostile",
        step: 12.0,
        words: ["faces the enemy", "often turns away"],
        read: |watch| 100.0 * watch.running.value(),
    },
    Measure {
        name: "speed",
        unit: "kt",
        help: "Its mean speed in the fight",
        step: 50.0,
        words: ["flies slowly", "flies fast"],
        read: |watch| watch.speed.value() / KT,
    },
];

/// One fight. A measure is NaN if it had no occasion, as the range at launch with no shot.
#[derive(Clone)]
pub struct Fight {
    pub measures: [f64; MEASURES.len()],
    pub metrics: Vec<f64>,
}

#[derive(Default)]
struct Mean {
    sum: f64,
    count: f64,
}

impl Mean {
    fn add(&mut self, value: f64) {
        (self.sum, self.count) = (self.sum + value, self.count + 1.0);
    }

    fn value(&self) -> f64 {
        self.sum / self.count
    }
}

struct Flight {
    id: u32,
    start: [f64; 2],
    furthest: f64,
    closest: f64,
}

#[derive(Default)]
struct Watch {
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

impl Watch {
    fn new(setup: &Setup, cast_by: &str, entities: &[Entity]) -> Watch {
        let side = setup.seat_of(cast_by).map(|seat| seat.side as u8);
        let is_watched = |entity: &&Entity| {
            setup.seats.get(entity.id as usize).is_some_and(|seat| seat.cast_by == cast_by)
        };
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
        Watch {
            side,
            engaged_within: ENGAGED * setup.scenario.backdrop.clone().radar.map_or(0.0, |radar| radar.range),
            forward: way.map(|part| part / libm::hypot(way[0], way[1])),
            flights: entities.iter().filter(is_watched).map(flight).collect(),
            ..Watch::default()
        }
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

/// Plays one fight, and watches the seats that the stand-in takes. Once `stop` is set, the result means nothing.
pub fn watch(setup: &Setup, seed: Seed, stand_in: StandIn, stop: &Stop) -> Fight {
    let (mut episode, mut seen) = (setup.episode(seed, Some(stand_in)), 0);
    let mut entities = episode.world().picture().entities;
    let mut watch = Watch::new(setup, stand_in.cast_by, &entities);
    while !episode.is_over() && !stop.is_set() {
        episode.decide(None);
        let (world, is_due) = (episode.world(), episode.update().is_multiple_of(UPDATES_IN_A_LOOK));
        let events = &world.events()[seen..];
        seen += events.len();
        if is_due || !events.is_empty() {
            entities = world.picture().entities;
        }
        for shot in events.iter().filter(|event| event.kind == EventKind::Shot) {
            let ends = [shot.actor, shot.target].map(|id| entities.iter().find(|entity| entity.id == id));
            if let ([Some(shooter), Some(target)], Some(_)) = (ends, watch.flight(shot.actor)) {
                watch.launch_range.add(range(shooter, target));
            }
        }
        if is_due {
            watch.look(&entities);
        }
        episode.step();
    }
    Fight { measures: MEASURES.map(|measure| (measure.read)(&watch)), metrics: episode.outcome().metrics }
}
