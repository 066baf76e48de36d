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
    /// Load a brain, a scenario or an experiment, and check it
    #[command(after_help = "Example: sparrer check mine.spar")]
    Check(super::check::Check),
    /// Play one episode
    #[command(
        after_help = "Example: sparrer run air --brain ace --brain blue=fighter@defensive --record fight.html"
    )]
    Run(super::run::Run),
    /// Play several brains on the same random starts
    #[command(after_help = "Example: sparrer compare hunt raider chaser --runs 200 --report compare.html")]
    Compare(super::compare::Compare),
    /// Say what a brain does, and which of its parts matter
    #[command(after_help = "Example: sparrer explain raider --report raider.html")]
    Explain(super::explain::Explain),
    /// Fill a brain's holes from recorded play, or from a table
    #[command(after_help = "Example: sparrer imitate games --brain wolf-sketch --out copy")]
    Imitate(super::imitate::Imitate),
    /// Fill a brain's holes by evolution, and report on the champion
    #[command(
        after_help = "Example: sparrer evolve air --brain mine.spar --set search.generations=10 --out found"
    )]
    Evolve(super::evolve::Evolve),
    /// Let a rule base learn between encounters, to win or to hold a win rate
    #[command(
        after_help = "Example: sparrer adapt air --brain fighter-rules --against fighter --target 0.5 --out trainee"
    )]
    Adapt(super::adapt::Adapt),
    /// Find a set of opponents that fight differently, graded by win rate
    #[command(after_help = "Example: sparrer roster air --against fighter --out squadron")]
    Roster(super::roster::Roster),
    /// Search starts for a breach of the scenario's rules
    #[command(after_help = "Example: sparrer verify range.toml --brain mine.spar")]
    Verify(super::verify::Verify),
    /// Serve the workbench: watch, ask why, tune, play and evolve in the browser
    #[command(after_help = "Example: sparrer ui duel")]
    Ui(super::ui::Ui),
    /// Fly one side in a DIS exercise, in real time
    #[command(after_help = "Example: sparrer link air --brain ace --listen 3000 --send 3001")]
    Link(super::link::Link),
    /// Sum up a recording: ours, ACMI or captured DIS
    #[command(after_help = "Example: sparrer inspect sortie.acmi")]
    Inspect(super::inspect::Inspect),
    /// Turn a tree that DEAP or ECJ printed into a brain
    #[command(after_help = "Example: sparrer import best.txt --role wolf --name ARG0=herd.bearing")]
    Import(super::import::Import),
    /// Show the built-in scenarios, brains and experiments
    List,
    /// Write a copy of a built-in, to edit
    #[command(after_help = "Example: sparrer new fighter")]
    New(super::library::New),
    /// Print every sensor, action, function and setting
    Reference(super::library::Reference),
    /// Print the JSON Schema of a scenario's or an experiment's file, for your editor
    #[command(after_help = "Example: sparrer schema air > schemas/air.json")]
    Schema(super::library::Schema),
    /// Print a script with which your shell completes commands, built-ins and settings
    #[command(after_help = "Example, for ~/.bashrc: eval \"$(sparrer completions bash)\"")]
    Completions(super::completions::Completions),
}
