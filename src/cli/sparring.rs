//! The flags of a command in which one side's brain is changed, and the other side stands in for a trainee.

use super::staging::{Staging, cast_player};
use clap::Args;
use sparrer_engine::worlds::sides_of;
use sparrer_files::{Document, Error, Result};
use std::path::Path;

#[derive(Args)]
pub struct Sparring {
    #[command(flatten)]
    pub staging: Staging,
    /// The other side's brain, with a tactic if wanted, as in `fighter@defensive` [default: the scenario's]
    #[arg(long, value_name = "BRAIN")]
    against: Option<String>,
    /// The side whose brain is changed [default: that of the first --brain, or else `red`]
    #[arg(long)]
    side: Option<String>,
}

impl Sparring {
    /// The scenario with both sides cast, and the side whose brain is changed.
    pub fn scenario(&self) -> Result<(Document, String)> {
        let mut scenario = self.staging.scenario()?;
        let sides: Vec<String> = sides_of(&scenario)?;
        let side_of = |given: &String| {
            let named = given.split_once('=').map(|pair| pair.0).filter(|_| !Path::new(given).exists());
            named
                .filter(|name| sides.iter().any(|side| name.split('.').next() == Some(side)))
                .unwrap_or(&sides[0])
                .to_string()
        };
        let own = self.side.clone().or(self.staging.brain.first().map(side_of)).unwrap_or(sides[0].clone());
        let is_own = |side: &&String| own.split('.').next() == Some(side);
        if !sides.iter().any(|side| is_own(&side)) {
            let help = sparrer_lang::suggest(&own, sides.iter().map(String::as_str));
            return Err(Error::new(format!("this scenario has no side `{own}`")).help(help));
        }
        let Some(against) = &self.against else { return Ok((scenario, own)) };
        let other = sides.iter().find(|side| !is_own(side));
        let other = other.ok_or_else(|| Error::new("this scenario has no other side for `--against`"))?;
        if let Some(given) = self.staging.brain.iter().find(|given| side_of(given) == *other) {
            let error =
                Error::new(format!("`--brain {given}` and `--against {against}` both cast `{other}`"));
            return Err(error.help("leave one of them out"));
        }
        cast_player(&mut scenario, other, against, "--against")?;
        Ok((scenario, own))
    }
}
