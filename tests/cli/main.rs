//! The `sparrer` command, run as users run it.

mod bad_input;
mod commands;
mod desk;
mod docs;
mod evolve;
mod explain;
mod imitate;
mod recordings;
mod rivals;
mod stored;
mod ui_client;
mod ui_guards;
mod ui_runs;
