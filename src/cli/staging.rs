//! The flags that name a scenario, cast its sides and pick its starts.
//! Every command that has one of them reads it here, so it means the same in each.

use clap::Args;
use clap::builder::RangedU64ValueParser;
use sparrer_engine::cast::Casting;
use sparrer_engine::setup::{Setup, open_scenario};
use sparrer_engine::worlds::world_of;
use sparrer_files::{Document, Result, Source};
use std::path::Path;

#[derive(Args, Clone)]
pub struct Staging {
    /// A built-in name or a TOML file
    pub scenario: String,
    /// The brain for a side or a seat, as in `red.2=ace.spar` or `blue=fighter@defensive`; with no side, for the first one, `wolf` or `red`
    #[arg(long, value_name = "[SIDE=]BRAIN")]
    pub brain: Vec<String>,
    /// One of the brain's tactics, for a side or a seat
    #[arg(long, value_name = "[SIDE=]NAME")]
    pub tactic: Vec<String>,
    /// Override a setting, or a param with `SIDE.param.NAME=VALUE`
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// Picks the starts
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = seeds())]
    pub seed: u64,
}

/// A seed must fit an experiment's file, and TOML's whole numbers are signed.
pub fn seeds() -> RangedU64ValueParser {
    (0..=i64::MAX as u64).into()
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
                let value = value.unwrap_or(text);
                let casting = match key {
                    "brain" => Casting::of_player(side, value),
                    _ => Casting { side, brain: None, tactic: Some(value) },
                };
                casting.apply(&mut scenario, &Source::named(&format!("--{key}"), text))?;
            }
        }
        Ok(scenario)
    }
}

/// The named scenario with nobody cast, if its world is a user's own. Only that can tell the role of a brain for it.
pub fn custom_setup(scenario: Option<&str>, set: &[String]) -> Result<Option<Setup>> {
    let Some(mut scenario) = scenario.map(open_scenario).transpose()? else { return Ok(None) };
    scenario.overlay(&Document::from_flags("--set", set)?);
    (!world_of(&scenario)?.is_built_in).then(|| Ok(Setup::with_no_seats(&scenario)?.0)).transpose()
}

/// Casts `BRAIN` or `BRAIN@TACTIC`, which the flag of this name gave.
pub fn cast_player(scenario: &mut Document, side: &str, player: &str, flag: &str) -> Result<()> {
    Casting::of_player(Some(side), player).apply(scenario, &Source::named(flag, player))
}
