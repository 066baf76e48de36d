//! The controller that runs a brain: memories, arbitration between goals, composites and orders.
//! Internal to Sparrer; only what the `sparrer` crate exports is promised to stay.

mod agent;
mod arbiter;
mod context;
mod inquiry;
mod memory;
mod minds;
mod orders;
mod script;
mod switches;
mod tracer;
mod tree;

pub use agent::Agent;
pub use inquiry::{Clauses, Inquiry};
