//! Stages a fight, and keeps all that happened in it for a test to question.

use sparrer_air::{AirScenario, Settings, fighter_role};
use sparrer_lang::Brain;
use sparrer_runtime::Agent;
use sparrer_world::{Controller, Entity, Episode, Event, EventKind, SeatUpdate, Seed, Senses, Trace};
use std::sync::Arc;

pub const NM: f64 = 1852.0;
pub const PAPER: &str = include_str!("../../worlds/air/library/brains/fighter-paper.spar");
pub const FIGHTER: &str = include_str!("../../worlds/air/library/brains/fighter.spar");
/// Flies straight on, and never shoots.
pub const DRONE: &str = "role fighter\ndo fly(self.heading, 450 kt)";

/// Shoots once at the first contact within the range, and then does `after`.
pub fn gunner(range_nm: u32, after: &str) -> String {
    format!(
        "role fighter\ngoal g for t in hostiles {{ when self.missiles == 4; desire 1
            do parallel {{ pursue(t); sequence {{ lock(t); wait_until(t.range < {range_nm} nm); fire(t) }} }} }}
         goal after {{ when self.missiles < 4; desire 1; do {after} }}"
    )
}

/// Red starts 40 nm east of the origin and Blue 40 nm west, head-on, with nothing left to chance.
pub fn staged(red: usize, blue: usize) -> Settings {
    let mut settings = Settings::default();
    (settings.red.count, settings.blue.count) = (red, blue);
    (settings.red.start_nm.0, settings.blue.start_nm.0) = ([40.0, 0.0], [-40.0, 0.0]);
    (settings.start.spread_nm, settings.start.spread_deg, settings.start.spread_ft) = (0.0, 0.0, 0.0);
    settings.missile.kill_chance = 1.0;
    settings
}

/// The last text is for all remaining seats.
pub fn episode(settings: Settings, brains: &[&str], seed: u64) -> Episode {
    let scenario = Arc::new(AirScenario::new(settings).unwrap().simulator());
    let controller = |seat: usize| -> Box<dyn Controller> {
        let brain = Brain::load(brains[seat.min(brains.len() - 1)], &[fighter_role()]).unwrap();
        let params = brain.params_for("neutral").unwrap();
        Box::new(Agent::new(Arc::new(brain), params))
    };
    Episode::new(&scenario, Seed(seed), (0..scenario.sides()[1].seats.end).map(controller).collect())
        .with_digest()
}

pub struct Moment {
    pub time: f64,
    pub entities: Vec<Entity>,
    pub seats: Vec<Option<(Senses, Trace)>>,
}

impl Moment {
    pub fn entity(&self, id: u32) -> &Entity {
        self.entities.iter().find(|entity| entity.id == id).unwrap()
    }

    pub fn range_nm(&self, one: u32, other: u32) -> f64 {
        let (one, other) = (self.entity(one), self.entity(other));
        (one.x - other.x).hypot(one.y - other.y) / NM
    }

    pub fn trace(&self, seat: usize) -> &Trace {
        &self.seats[seat].as_ref().unwrap().1
    }

    pub fn goal(&self, seat: usize) -> &str {
        self.seats[seat].as_ref().and_then(|seat| seat.1.running.as_ref()).map_or("", |running| &running.goal)
    }

    pub fn sensor(&self, seat: usize, name: &str) -> f64 {
        self.seats[seat].as_ref().unwrap().0.readings[usize::from(fighter_role().sensor(name).unwrap().slot)]
    }

    /// One field of each of a seat's hostiles.
    pub fn contacts(&self, seat: usize, field: &str) -> Vec<f64> {
        let (senses, kind) = (&self.seats[seat].as_ref().unwrap().0, &fighter_role().kinds[0]);
        let offset = 1 + kind.fields.iter().position(|known| known.name == field).unwrap();
        senses.readings[senses.lists[0].clone()].chunks(kind.width()).map(|contact| contact[offset]).collect()
    }
}

pub struct Fight {
    pub moments: Vec<Moment>,
    pub events: Vec<Event>,
    pub timed_out: bool,
}

impl Fight {
    pub fn play(settings: Settings, brains: &[&str]) -> Fight {
        let seats = settings.red.count + settings.blue.count;
        let (mut episode, mut moments) = (episode(settings, brains, 1), Vec::new());
        while !episode.is_over() {
            let mut moment = Moment {
                time: moments.len() as f64 / 2.0,
                entities: episode.world().picture().entities,
                seats: vec![None; seats],
            };
            episode.decide(Some(&mut |update: SeatUpdate| {
                moment.seats[update.seat] = update.play.map(|play| (play.0.clone(), update.trace))
            }));
            episode.step();
            moments.push(moment);
        }
        Fight { moments, events: episode.world().events().to_vec(), timed_out: episode.outcome().timed_out }
    }

    /// The first update at or after this time.
    pub fn at(&self, time: f64) -> &Moment {
        &self.moments[(time * 2.0).ceil() as usize]
    }

    pub fn first(&self, holds: impl Fn(&Moment) -> bool) -> &Moment {
        self.moments.iter().find(|moment| holds(moment)).expect("it never happened")
    }

    pub fn all(&self, kind: EventKind) -> Vec<Event> {
        self.events.iter().filter(|event| event.kind == kind).copied().collect()
    }

    pub fn kinds(&self) -> Vec<EventKind> {
        self.events.iter().map(|event| event.kind).collect()
    }

    /// The goals that a seat ran, in turn.
    pub fn goals(&self, seat: usize) -> Vec<&str> {
        let mut goals: Vec<&str> =
            self.moments.iter().map(|moment| moment.goal(seat)).filter(|goal| !goal.is_empty()).collect();
        goals.dedup();
        goals
    }
}
