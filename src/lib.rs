//! Sparrer makes virtual opponents for training simulations and games.
//!
//! | To | Use |
//! |---|---|
//! | Run a brain in your own loop | [`Policy`], with [`Senses`] and [`Action`] |
//! | Evolve, compare and explain brains in your own world | Implement [`World`], describe it with [`Simulator`], and [`register`] it |
//! | Run any `sparrer` command, also in such a world | [`command_line`] |
//!
//! `examples/ship.rs` does all three. What is documented here is promised to stay; the `sparrer-*` crates are internal.

mod adapt;
mod built_in;
mod cast;
mod cli;
mod cluster;
mod compare;
mod custom;
mod desire;
mod error;
mod evaluate;
mod experiment;
mod explain;
mod file_schemas;
mod files;
mod imitate;
mod import;
mod inspect;
mod learner;
mod link;
mod live;
mod outside;
mod record;
mod reference;
mod report;
mod roster;
mod rules;
mod run;
mod search;
mod settings;
mod setup;
mod source;
mod stock;
mod ui;
mod verify;
mod worlds;

pub use cli::command_line;
pub use custom::{Action, Failure, Options, Phase, Policy, Senses, Simulator, Status, World, register};

/// For the Python package alone. None of this is promised to stay.
#[doc(hidden)]
pub mod embed {
    pub use crate::cli::{Host, call, command_line_for};
    pub use crate::cluster::{Cluster, Reply, work};
    pub use crate::custom::{Runtime, taken_names};
    pub use crate::error::panic_message;
    pub use crate::evaluate::Stop;
    pub use crate::learner::{BOUND, Games, Scene};
}

/// The version of every JSON output and stored format.
const FORMAT: u32 = 1;
