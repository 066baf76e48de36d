//! The list of commands, and the flags that all of them take. A command's own flags stand beside its code.

use clap::{Parser, Subcommand, value_parser};

/// Makes virtual opponents for training simulations and games.
///
/// A SCENARIO, BRAIN or EXPERIMENT is a built-in name (see `sparrer list`) or a file.
#[derive(Parser)]
#[command(name = "sparrer", version, after_help = "Start with: sparrer evolve")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Print one JSON object on standard output, and nothing else there
    #[arg(long, global = true, help_heading = "Options of every command")]
    pub json: bool,
    /// How many threads to use; results do not depend on it [default: all cores]
    #[arg(long, global = true, help_heading = "Options of every command", value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Load a brain and check it
    Check(super::check::Check),
    /// Play one episode
    Run(super::run::Run),
    /// Play several brains on the same random starts
    Compare(super::compare::Compare),
    /// Say what a brain does, and which of its parts matter
    Explain(super::explain::Explain),
    /// Fill a brain's holes from recorded play, or from a table
    Imitate(super::imitate::Imitate),
    /// Fill a brain's holes by evolution, and report on the champion
    Evolve(super::evolve::Evolve),
    /// Let a rule base learn between encounters, to win or to hold a win rate
    Adapt(super::adapt::Adapt),
    /// Find a set of opponents that fight differently, graded by win rate
    Roster(super::roster::Roster),
    /// Search starts for a breach of the scenario's rules
    Verify(super::verify::Verify),
    /// Serve the workbench: watch, ask why, tune, play and evolve in the browser
    Ui(super::ui::Ui),
    /// Fly one side in a DIS exercise, in real time
    Link(super::link::Link),
    /// Sum up a recording: ours, ACMI or captured DIS
    Inspect(super::inspect::Inspect),
    /// Turn a tree that DEAP or ECJ printed into a brain
    Import(super::import::Import),
    /// Show the built-in scenarios, brains and experiments
    List,
    /// Write a copy of a built-in, to edit
    New(super::library::New),
    /// Print every sensor, action, function and setting
    Reference(super::library::Reference),
}
