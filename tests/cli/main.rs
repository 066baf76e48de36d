//! The `sparrer` command, run as users run it.

mod bad_input;
mod commands;
mod desk;
mod docs;
mod evolve;
mod recordings;
mod stored;
