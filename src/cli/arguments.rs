//! The list of commands, and the flags that all of them take. A command's own flags are the fields of its request.

use crate::worlds::EXAMPLES;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand, value_parser};
use sparrer_methods::calls::{MOST_THREADS, Request, library};
use std::ffi::OsString;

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
    #[arg(long, global = true, help_heading = "Options of every command", value_name = "N", value_parser = value_parser!(u16).range(1..=MOST_THREADS as i64))]
    pub threads: Option<u16>,
}

#[derive(Subcommand)]
pub enum Command {
    #[command(flatten)]
    Method(Request),
    /// Serve the workbench: watch, ask why, tune, play and evolve in the browser
    Ui(super::ui::Ui),
    /// Fly one side in a DIS exercise, in real time
    Link(sparrer_link::Link),
    /// Serve an editor, by the Language Server Protocol on the standard streams
    Lsp {
        /// Editors add this by themselves
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Show the built-in scenarios, brains and experiments
    List,
    /// Write a copy of a built-in, to edit
    New(library::New),
    /// Print every sensor, action, function and setting
    Reference(library::Reference),
    /// Print the JSON Schema of a scenario's or an experiment's file, for your editor
    Schema(library::Schema),
    /// Print a script with which your shell completes commands, built-ins and settings
    #[command(after_help = "Example, for ~/.bashrc: eval \"$(sparrer completions bash)\"")]
    Completions(super::completions::Completions),
}

impl Arguments {
    pub fn read(words: &[OsString]) -> Result<Arguments, clap::Error> {
        let mut command = Arguments::command().mut_subcommands(|command| {
            let example = EXAMPLES.iter().find(|line| line.split(' ').next() == Some(command.get_name()));
            example
                .iter()
                .fold(command, |command, line| command.after_help(format!("Example: sparrer {line}")))
        });
        Arguments::from_arg_matches(&command.try_get_matches_from_mut(words)?)
    }
}
