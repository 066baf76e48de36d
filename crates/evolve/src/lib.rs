//! Strongly typed genetic programming over a brain's holes, CMA-ES for their constants, and edits to a brain's goals. It asks for scores and never calls a world.
//! Internal to Sparrer; only what the `sparrer` crate exports is promised to stay.

mod cma;
mod grammar;
mod knobs;
mod operators;
mod prune;
mod race;
mod revise;
mod search;
mod settings;
mod vary;

pub use cma::Cma;
pub use knobs::Knobs;
pub use prune::nodes;
pub use race::{Race, Standing, mean_of_worst};
pub use revise::{Dials, Edit, Freedom, Observed, Reviser, Vocabulary, bare, compact, size};
pub use search::{Genome, Ranked, Search};
pub use settings::{Refusal, Settings};
