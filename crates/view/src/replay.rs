//! An episode packed for a page. Paths are dense and rounded; all else is stored only where it changes.

use serde::Serialize;
use sparrer_sim::{Backdrop, Entity, Event, GoalRef, OrderTrace, Shape, StepTrace, Trace, Verdict};
use std::collections::{BTreeMap, HashMap, HashSet};

/// A page keeps at most about so many positions. A longer or larger episode loses frames between them.
const MOST_POSITIONS: u64 = 400_000;
/// Seats on each side whose scores and trees are kept. All others keep their goal.
const DETAILED_SEATS: usize = 12;

/// Values, each with the frame from which it holds.
#[derive(Serialize)]
struct Series<T>(Vec<(usize, T)>);

impl<T> Default for Series<T> {
    fn default() -> Self {
        Series(Vec::new())
    }
}

impl<T: PartialEq> Series<T> {
    fn set(&mut self, frame: usize, value: T) {
        if self.0.last().is_none_or(|last| last.1 != value) {
            self.0.push((frame, value));
        }
    }
}

#[derive(Default, Serialize)]
pub(crate) struct Track {
    id: u32,
    pub shape: Shape,
    side: Option<u8>,
    /// The frame in which it appears.
    pub first: usize,
    /// In quanta; each but the first is a step from the one before.
    x: Vec<i64>,
    y: Vec<i64>,
    #[serde(skip)]
    at: [i64; 2],
    /// In degrees, metres, metres per second and percent.
    heading: Series<i32>,
    altitude: Series<i32>,
    speed: Series<i32>,
    fuel: Series<Option<i32>>,
    target: Series<Option<u32>>,
    missiles: Series<Option<u32>>,
    seeking: Series<bool>,
}

impl Track {
    pub fn frames(&self) -> usize {
        self.x.len()
    }
}

#[derive(Serialize)]
pub struct SeatInfo {
    pub name: String,
    pub side: usize,
    pub brain: String,
    pub tactic: String,
    pub goals: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct Mind {
    #[serde(flatten)]
    pub seat: SeatInfo,
    running: Series<Option<GoalRef>>,
    detail: Option<Detail>,
}

#[derive(Default, Serialize)]
struct Detail {
    /// For each goal, its best desire, or why it was not eligible.
    scores: Vec<Series<serde_json::Value>>,
    tree: Series<Vec<StepTrace>>,
    suspended: Series<Vec<GoalRef>>,
    sent: Series<Vec<String>>,
    received: Series<Vec<String>>,
}

#[derive(Serialize)]
pub struct Replay {
    pub(crate) title: String,
    pub(crate) backdrop: Backdrop,
    pub(crate) sides: Vec<String>,
    /// The length to which positions are rounded.
    quantum: f64,
    pub(crate) times: Vec<f64>,
    pub(crate) tracks: Vec<Track>,
    pub(crate) minds: Vec<Mind>,
    /// Every seat's goals, each name once.
    pub(crate) goals: Vec<String>,
    pub(crate) events: Vec<Event>,
    #[serde(skip)]
    track_of: HashMap<u32, usize>,
}

impl Replay {
    pub fn new(title: String, backdrop: Backdrop, sides: Vec<String>, seats: Vec<SeatInfo>) -> Replay {
        let mut seen = HashSet::new();
        let goals =
            seats.iter().flat_map(|seat| &seat.goals).filter(|goal| seen.insert(*goal)).cloned().collect();
        let mut on_side: BTreeMap<usize, usize> = BTreeMap::new();
        let minds = seats.into_iter().map(|seat| {
            let count = on_side.entry(seat.side).or_default();
            *count += 1;
            let detail = || Detail {
                scores: seat.goals.iter().map(|_| Series::default()).collect(),
                ..Detail::default()
            };
            Mind { detail: (*count <= DETAILED_SEATS).then(detail), running: Series::default(), seat }
        });
        let quantum = backdrop.board.map_or(5.0, |[width, height]| width.max(height) / 4000.0);
        let minds = minds.collect();
        Replay {
            title,
            backdrop,
            sides,
            quantum,
            times: Vec::new(),
            tracks: Vec::new(),
            minds,
            goals,
            events: Vec::new(),
            track_of: HashMap::new(),
        }
    }

    /// A page keeps one update in this many.
    pub fn stride(updates: u64, entities: usize) -> u64 {
        (updates * entities as u64).div_ceil(MOST_POSITIONS).max(1)
    }

    /// Belongs to the next frame.
    pub fn add_trace(&mut self, seat: usize, trace: &Trace) {
        let (frame, mind) = (self.times.len(), &mut self.minds[seat]);
        mind.running.set(frame, trace.running.clone());
        let Some(detail) = &mut mind.detail else { return };
        for (series, verdict) in detail.scores.iter_mut().zip(trace.best_verdicts()) {
            series.set(
                frame,
                match verdict {
                    Verdict::Desire(desire) => format!("{desire:.2e}").parse().unwrap_or(*desire).into(),
                    Verdict::Ineligible(why) => why.as_str().into(),
                },
            );
        }
        let names = |orders: &[OrderTrace]| orders.iter().map(|order| order.order.clone()).collect();
        detail.tree.set(frame, trace.tree.clone());
        detail.suspended.set(frame, trace.suspended.clone());
        detail.sent.set(frame, names(&trace.orders_sent));
        detail.received.set(frame, names(&trace.orders_received));
    }

    pub fn add_events(&mut self, events: &[Event]) {
        self.events.extend(events);
    }

    pub fn add_frame(&mut self, time: f64, entities: &[Entity]) {
        let frame = self.times.len();
        self.times.push(time);
        for entity in entities {
            let index = *self.track_of.entry(entity.id).or_insert_with(|| {
                self.tracks.push(Track {
                    id: entity.id,
                    shape: entity.shape,
                    side: entity.side,
                    first: frame,
                    ..Track::default()
                });
                self.tracks.len() - 1
            });
            let track = &mut self.tracks[index];
            let at = [entity.x, entity.y].map(|part| (part / self.quantum).round() as i64);
            track.x.push(at[0] - track.at[0]);
            track.y.push(at[1] - track.at[1]);
            track.at = at;
            // These show no more than where they are.
            if matches!(entity.shape, Shape::Sheep | Shape::Herd) {
                continue;
            }
            track.heading.set(frame, entity.heading.to_degrees().round() as i32);
            track.altitude.set(frame, (entity.altitude / 30.0).round() as i32 * 30);
            track.speed.set(frame, entity.speed.round() as i32);
            track.fuel.set(frame, entity.fuel.map(|fuel| (fuel * 100.0).round() as i32));
            track.target.set(frame, entity.target);
            track.missiles.set(frame, entity.missiles);
            track.seeking.set(frame, entity.seeking);
        }
    }

    /// The path of the first thing of a shape.
    pub(crate) fn path(&self, shape: Shape) -> Vec<[f64; 2]> {
        let steps = self
            .tracks
            .iter()
            .find(|track| track.shape == shape)
            .into_iter()
            .flat_map(|track| track.x.iter().zip(&track.y));
        let places = steps.scan([0, 0], |at, (dx, dy)| {
            *at = [at[0] + dx, at[1] + dy];
            Some(at.map(|part| part as f64 * self.quantum))
        });
        places.collect()
    }
}
