//! The flags that name a scenario, cast its sides and pick its starts.
//! Every command that has one of them reads it here, so it means the same in each.

use super::idle;
use super::output::warn_once;
use crate::error::Result;
use crate::settings::Document;
use crate::setup::{Setup, open_scenario, world_of};
use crate::source::Source;
use clap::Args;
use clap::builder::RangedU64ValueParser;
use std::path::Path;
use std::sync::Arc;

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
        let overrides = Document::from_flags("--set", &self.set)?;
        scenario.overlay(&overrides);
        idle::warnings(&overrides, &scenario).iter().for_each(|warning| warn_once(warning));
        for (key, given) in [("brain", &self.brain), ("tactic", &self.tactic)] {
            for text in given {
                let is_side = |side: &str| {
                    side.chars().all(|c| c.is_alphanumeric() || c == '.') && !Path::new(text).exists()
                };
                let (side, value) = text.split_once('=').filter(|(side, _)| is_side(side)).unzip();
                let (value, flag) = (value.unwrap_or(text), Source::named(&format!("--{key}"), text));
                match key {
                    "brain" => cast_brain(&mut scenario, side, value, &flag).map(drop)?,
                    _ => cast(&mut scenario, side, key, value, &flag)?,
                }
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
    cast_brain(scenario, Some(side), player, &Source::named(flag, player))
}

/// The two parts of `BRAIN@TACTIC`, unless that is a file's name.
pub fn brain_and_tactic(player: &str) -> (&str, Option<&str>) {
    let is_tactic =
        |(_, tactic): &(&str, &str)| !tactic.contains(['.', '/', '\\']) && !Path::new(player).exists();
    let (brain, tactic) = player.rsplit_once('@').filter(is_tactic).unzip();
    (brain.unwrap_or(player), tactic)
}

fn cast_brain<'a>(
    scenario: &mut Document,
    side: Option<&str>,
    player: &'a str,
    flag: &Arc<Source>,
) -> Result<Option<&'a str>> {
    let (brain, tactic) = brain_and_tactic(player);
    cast(scenario, side, "brain", brain, flag)?;
    tactic.map(|tactic| cast(scenario, side, "tactic", tactic, flag)).transpose()?;
    Ok(tactic)
}

/// Sets the brain or the tactic of a side or seat, or else of the first side.
fn cast(
    scenario: &mut Document,
    side: Option<&str>,
    key: &str,
    value: &str,
    flag: &Arc<Source>,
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
