//! Worlds that a program registers. Their code is not ours, so it runs under guard: with a time limit, and retries.

mod guard;
mod guarded_world;
mod options;
mod settings;

pub use guard::{Guard, Retried, dismiss_helper};
pub use options::Options;
pub use settings::{how_to_get, register, schema, stock_file};
