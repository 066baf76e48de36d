//! The commands and their flags.

use crate::error::Result;
use crate::settings::Document;
use crate::setup::{Setup, open_scenario, world_of};
use crate::source::Source;
use clap::{Args, Parser, Subcommand, value_parser};
use std::path::{Path, PathBuf};

/// Makes virtual opponents for training simulations and games.
///
/// A SCENARIO, BRAIN or EXPERIMENT is a built-in name (see `sparrer list`) or a file.
#[derive(Parser)]
#[command(name = "sparrer", version, after_help = "Start with: sparrer evolve")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Print one JSON object on standard output, and nothing else there
    #[arg(long, global = true)]
    pub json: bool,
    /// How many threads to use; results do not depend on it [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Load a brain and check it
    Check(Check),
    /// Play one episode
    Run(Run),
    /// Play several brains on the same random starts
    Compare(Compare),
    /// Say what a brain does, and which of its parts matter
    Explain(super::explain::Explain),
    /// Fill a brain's holes from recorded play, or from a table
    Imitate(super::imitate::Imitate),
    /// Fill a brain's holes by evolution, and report on the champion
    Evolve(Evolve),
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
    New(New),
    /// Print every sensor, action, function and setting
    Reference(Reference),
}

#[derive(Args)]
pub struct Check {
    /// A built-in name or a .spar file
    pub brain: String,
    /// Check against the role in this JSON file, for a world of your own
    #[arg(long, value_name = "FILE")]
    pub role: Option<PathBuf>,
    /// Or against the role of this scenario's world
    #[arg(long, conflicts_with = "role")]
    pub scenario: Option<String>,
    /// Override a setting of that scenario
    #[arg(long, value_name = "KEY=VALUE", requires = "scenario")]
    pub set: Vec<String>,
}

#[derive(Args, Clone)]
pub struct Staging {
    /// A built-in name or a TOML file
    pub scenario: String,
    /// The brain for a side or a seat, as in `red.2=ace.spar`; with no side, for `wolf` or `red`
    #[arg(long, value_name = "[SIDE=]BRAIN")]
    pub brain: Vec<String>,
    /// One of the brain's tactics, for a side or a seat
    #[arg(long, value_name = "[SIDE=]NAME")]
    pub tactic: Vec<String>,
    /// Override a setting, or a param with `SIDE.param.NAME=VALUE`
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// Picks the starts
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub staging: Staging,
    /// Record it: .html is a replay, .jsonl every state and trace, .csv the sensors and actions, .acmi or .zip.acmi for Tacview
    #[arg(long, value_name = "FILE")]
    pub record: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Compare {
    #[command(flatten)]
    pub staging: Staging,
    /// The brains, each with a tactic if wanted, as in `fighter@defensive`. The last is the baseline
    #[arg(required = true, value_name = "BRAIN")]
    pub brains: Vec<String>,
    /// The side or seat that they play [default: `wolf` or `red`]
    #[arg(long)]
    pub side: Option<String>,
    /// How many starts
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub runs: u32,
    /// The metric to compare [default: `ticks`, or the side's `won`]
    #[arg(long, value_name = "NAME")]
    pub metric: Option<String>,
    /// Write a report, as one HTML file
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
}

#[derive(Args)]
pub struct Evolve {
    /// A built-in name or a TOML file [default: `hunt`, or the one that is resumed]
    pub experiment: Option<String>,
    /// The brain whose `evolve(...)` holes are filled
    #[arg(long, value_name = "SKETCH")]
    pub brain: Option<String>,
    /// Begin with this brain, or with those in a folder that `imitate` or `evolve` wrote
    #[arg(long, value_name = "BRAIN or DIR")]
    pub from: Vec<String>,
    /// The folder for the results [default: a new one under ./runs]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Go on from the folder's checkpoint
    #[arg(long)]
    pub resume: bool,
    /// Play the episodes on this Dask scheduler's workers; the result is the same. It needs the Python package
    #[arg(long, value_name = "ADDRESS")]
    pub dask: Option<String>,
    /// Override a setting of the experiment or of its scenario
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// Picks the first population, the breeding and the starts [default: the experiment's]
    #[arg(long, value_name = "N", value_parser = value_parser!(i64).range(0..))]
    pub seed: Option<i64>,
}

#[derive(Args)]
pub struct New {
    /// A name that `sparrer list` shows
    pub name: String,
    /// The folder to write it in
    #[arg(default_value = ".")]
    pub dir: PathBuf,
}

#[derive(Args)]
pub struct Reference {
    /// Print only this role's table, in the JSON form that `check --role` reads
    #[arg(long, value_name = "NAME")]
    pub role: Option<String>,
}

impl Staging {
    /// The scenario with every override laid over it.
    pub fn scenario(&self) -> Result<Document> {
        let mut scenario = open_scenario(&self.scenario)?;
        scenario.overlay(&Document::from_flags("--set", &self.set)?);
        for (key, given) in [("brain", &self.brain), ("tactic", &self.tactic)] {
            for text in given {
                let is_side = |side: &str| {
                    side.chars().all(|c| c.is_alphanumeric() || c == '.') && !Path::new(text).exists()
                };
                let (side, value) = text.split_once('=').filter(|(side, _)| is_side(side)).unzip();
                cast(
                    &mut scenario,
                    side,
                    key,
                    value.unwrap_or(text),
                    &Source::named(&format!("--{key}"), text),
                )?;
            }
        }
        Ok(scenario)
    }
}

/// The named scenario with nobody cast, if its world is a user's own. Only that can tell the role of a brain for it.
pub fn custom_setup(scenario: Option<&str>, set: &[String]) -> Result<Option<Setup>> {
    let Some(mut scenario) = scenario.map(open_scenario).transpose()? else { return Ok(None) };
    scenario.overlay(&Document::from_flags("--set", set)?);
    (world_of(&scenario)?.sides == crate::custom::KIND.sides)
        .then(|| Ok(Setup::with_no_seats(&scenario)?.0))
        .transpose()
}

/// Casts `BRAIN` or `BRAIN@TACTIC`, which the flag of this name gave. Gives the tactic.
pub fn cast_player<'a>(
    scenario: &mut Document,
    side: &str,
    player: &'a str,
    flag: &str,
) -> Result<Option<&'a str>> {
    let flag = Source::named(flag, player);
    let (brain, tactic) = player.rsplit_once('@').filter(|_| !Path::new(player).exists()).unzip();
    cast(scenario, Some(side), "brain", brain.unwrap_or(player), &flag)?;
    tactic.map(|tactic| cast(scenario, Some(side), "tactic", tactic, &flag)).transpose()?;
    Ok(tactic)
}

/// Sets the brain or the tactic of a side or seat, or else of the first side.
pub fn cast(
    scenario: &mut Document,
    side: Option<&str>,
    key: &str,
    value: &str,
    flag: &std::sync::Arc<Source>,
) -> Result<()> {
    let sides = world_of(scenario)?.sides;
    let side = side.unwrap_or(sides[0]);
    let (name, seat) = side.split_once('.').unwrap_or((side, "1"));
    if !sides.contains(&name) || seat.parse::<usize>().is_err() {
        let error = crate::error::Error::new(format!("this scenario has no side or seat `{side}`"));
        return Err(error.help(sparrer_lang::suggest(side, sides.iter().copied())));
    }
    scenario.set(&format!("{side}.{key}"), value.into(), flag);
    Ok(())
}
