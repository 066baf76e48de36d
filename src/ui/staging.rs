//! A scenario, its cast and its seed, as the page's form gives them.

use super::Workbench;
use super::root::Root;
use crate::error::Result;
use crate::live::Pilot;
use crate::settings::Document;
use crate::setup::Setup;
use serde::Deserialize;
use serde_json::{Value, json};
use sparrer_sim::Seed;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Deserialize)]
pub struct Staging {
    scenario: String,
    pub seed: Seed,
    /// Lines of TOML that are laid over the scenario.
    #[serde(default)]
    settings: String,
    /// By the side's name.
    #[serde(default)]
    sides: BTreeMap<String, Choice>,
}

#[derive(Deserialize)]
struct Choice {
    brain: Option<String>,
    tactic: Option<String>,
}

impl Staging {
    pub fn scenario(&self, root: &Arc<Root>) -> Result<Document> {
        let mut scenario = root.scenario(&self.scenario)?;
        let sides = crate::setup::world_of(&scenario)?.sides;
        for (side, Choice { brain, tactic }) in
            self.sides.iter().filter(|(side, _)| sides.contains(&side.as_str()))
        {
            if brain.is_some() {
                // They were meant for the scenario's own brain.
                scenario.remove(&format!("{side}.tactic"));
                scenario.remove(&format!("{side}.param"));
            }
            for (key, value) in [("brain", brain), ("tactic", tactic)] {
                value.iter().for_each(|value| {
                    scenario.set(&format!("{side}.{key}"), value.as_str().into(), &root.typed(key, value))
                });
            }
        }
        scenario.overlay(&Document::parse(&root.typed("settings", &self.settings))?);
        Ok(scenario)
    }
}

/// What the form offers for each side.
pub fn describe(bench: &Workbench, staging: Staging) -> Result<Value> {
    let setup = Setup::with_sketches(&staging.scenario(&bench.root)?)?;
    let sides = setup.scenario.sides().iter().map(|side| {
        let seats = &setup.seats[side.seats.clone()];
        let usual = seats.iter().find(|seat| seat.cast_by == side.name).or(seats.first());
        json!({
            "name": side.name,
            "role": side.role.name(),
            "is_playable": Pilot::ROLES.contains(&side.role.name()),
            "seats": seats.iter().map(|seat| &seat.name).collect::<Vec<_>>(),
            "brain": usual.map(|seat| &seat.source.name),
            "has_rules": usual.is_some_and(|seat| seat.brain.rules().next().is_some()),
            "tactic": usual.map(|seat| &seat.tactic),
            "tactics": usual.map_or(Vec::new(), |seat| seat.brain.tactic_names().collect()),
        })
    });
    Ok(sides.collect())
}
