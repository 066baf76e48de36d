//! Worlds that a program brings along, and brains as plain policies for them.
//! This is what the library exports, beside the command line.

mod adapter;
mod guard;
mod registry;
mod senses;
mod settings;
mod simulator;

pub use guard::{Patience, Retried, Runtime, dismiss_helper};
pub use registry::{how_to_get, is_registered, names, register};
pub use senses::Senses;
pub use settings::{KIND, stock_file};
pub use simulator::{Action, Failure, Options, Phase, Simulator, Status, World, parse_role, taken_names};
