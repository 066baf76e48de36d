//! One agent: senses in; commands, orders and a trace out. It is what ships in a game.
//! It uses only the language, and never knows a world, starts a thread or reads a clock.

mod agent;
mod arbiter;
mod context;
mod controller;
mod inquiry;
mod memory;
mod minds;
mod named;
mod orders;
mod script;
mod seed;
mod senses;
mod switches;
mod trace;
mod tracer;
mod tree;

pub use agent::Agent;
pub use controller::{
    Arguments, Command, Controller, Decision, Dithering, KeptSituation, Order, Situation, Status, Tally,
};
pub use inquiry::{Clauses, Inquiry};
pub use named::Failure;
pub use seed::{Digest, Seed, Starts};
pub use senses::{Reading, Senses};
pub use trace::{Change, Ending, GoalRef, OrderTrace, Prediction, Score, StepTrace, Trace, Verdict};
