//! Strongly typed genetic programming over a brain's holes. It asks for scores and never calls a world.
//! Internal to Sparrer; only what the `sparrer` crate exports is promised to stay.

mod grammar;
mod operators;
mod race;
mod search;
mod settings;

pub use race::{Race, Standing};
pub use search::{Genome, Ranked, Search};
pub use settings::{Refusal, Settings};
