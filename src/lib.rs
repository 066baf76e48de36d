//! Sparrer makes virtual opponents for training simulations and games.
//! This library joins the internal crates, and offers the `sparrer` command as a function.

mod built_in;
mod cast;
mod cli;
mod compare;
mod desire;
mod error;
mod evaluate;
mod experiment;
mod explain;
mod files;
mod imitate;
mod inspect;
mod link;
mod live;
mod outside;
mod record;
mod reference;
mod report;
mod run;
mod search;
mod settings;
mod setup;
mod source;
mod ui;
mod worlds;

pub use cli::command_line;

/// The version of every JSON output and stored format.
const FORMAT: u32 = 1;
