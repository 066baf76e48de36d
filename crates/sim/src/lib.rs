//! Worlds, controllers and the episodes that join them; seeds, frames, traces and statistics.
//! Internal to Sparrer; only what the `sparrer` crate exports is promised to stay.

mod clock;
mod controller;
mod episode;
mod frame;
mod map;
mod news;
mod seed;
mod senses;
mod shared;
pub mod stats;
mod trace;
mod world;

pub use controller::{
    Arguments, Command, Controller, Decision, Dithering, KeptSituation, Order, Situation, Status, Tally,
};
pub use episode::{Episode, Outcome, SeatUpdate, all_metrics};
pub use frame::{Backdrop, Entity, Event, EventKind, Mark, Radar, Shape};
pub use map::{ActionMap, MapAxis};
pub use news::{News, Sighting};
pub use seed::{Digest, Rng, Seed, Starts};
pub use senses::{Reading, Senses};
pub use shared::{Sharing, Trails, run_shared};
pub use trace::{Change, Ending, GoalRef, OrderTrace, Prediction, Score, StepTrace, Trace, Verdict};
pub use world::{BadSetting, Breach, Metric, Scenario, Side, World};
