//! The `sparrer` command, run as users run it.

mod adapt;
mod bad_input;
mod commands;
mod completions;
mod debrief;
mod desk;
mod docs;
mod evolve;
mod explain;
mod forms;
mod imitate;
mod import;
mod kills;
mod limits;
mod link;
mod opponents;
mod promises;
mod recordings;
mod rivals;
mod roster;
mod rules;
mod stored;
mod ui_client;
mod ui_guards;
mod ui_runs;
mod uses;
