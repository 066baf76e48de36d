//! One agent: senses in; commands, orders and a trace out. It is what ships in a game, through the module [`game`].
//! It uses only the language, and never knows a world, starts a thread or reads a clock.

mod agent;
mod arbiter;
mod context;
mod controller;
pub mod game;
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

#[doc(hidden)]
pub use agent::Agent;
#[doc(hidden)]
pub use controller::{
    Arguments, Command, Controller, Decision, Dithering, KeptSituation, Order, Situation, Status, Tally,
};
#[doc(hidden)]
pub use inquiry::{Clauses, Inquiry};
#[doc(hidden)]
pub use named::Failure;
#[doc(hidden)]
pub use seed::{Digest, Seed, Starts};
#[doc(hidden)]
pub use senses::{Reading, Senses};
#[doc(hidden)]
pub use trace::{Change, Ending, GoalRef, OrderTrace, Prediction, Score, StepTrace, Trace, Verdict};
