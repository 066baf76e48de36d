//! The contract that every world meets, what a world shows of itself, and the episode that joins it to controllers.
//! It never names a world.

mod backdrop;
mod conformance;
mod episode;
mod frame;
mod group;
mod insights;
mod keys;
mod map;
mod outcome;
mod outside;
mod post;
mod random;
mod referee;
mod running;
mod shared;
mod simulator;
pub mod stats;
mod world;

pub use backdrop::{Axes, Backdrop, Cockpit, Dial, Glyph, Look, Radar};
pub use conformance::check_world;
pub use episode::{Controllers, Episode, SeatUpdate, all_metrics};
pub use frame::{Entity, Event, EventKind, Mark, Name, Outline, Picture, Shape};
pub use group::{GROUPS, Group};
pub use insights::{Demonstrated, Insights, Sharing, Show, Summary};
pub use keys::{Control, Key, Keyboard, Keys, Pilot, Player};
pub use map::{ActionMap, MapAxis};
pub use outcome::{Breach, Metric, Outcome};
pub use outside::{Allegiance, Locks, OutsideUpdate, Sighting, TRACKS};
pub use random::{Rng, Stream};
pub use referee::Referee;
pub use running::RunningWorld;
pub use shared::{Branches, run_shared};
pub use simulator::{Interpreter, Side, Simulator, Start, parse_role};
pub use world::{Action, ActionStatus, Advice, Phase, World};
// A world speaks to its seats in the runtime's words.
pub use sparrer_files::BadSetting;
pub use sparrer_runtime::{
    Arguments, Change, Command, Controller, Decision, Digest, Dithering, Ending, Failure, GoalRef,
    KeptSituation, Order, OrderTrace, Prediction, Reading, Score, Seed, Senses, Situation, Starts, Status,
    StepTrace, Tally, Trace, Verdict,
};
