//! All that a search needs to go on, as JSON with a checksum. Brains are stored as the text of their holes.

use super::league::Standing;
use super::{Experiment, Settings};
use crate::revision::Journal;
use crate::search::Lineage;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sparrer_engine::worlds::world_of;
use sparrer_files::{self as files, Error, FORMAT, Result, Schema};
use sparrer_world::Digest;
use std::collections::BTreeMap;
use std::path::Path;

const MOST_BYTES: usize = 1 << 30;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    /// The settings and brains with which it was made.
    made_with: BTreeMap<String, String>,
    /// Digests of the inputs that its folder has no copy of, each by what it is.
    #[serde(default)]
    outside: BTreeMap<String, String>,
    #[serde(flatten)]
    pub lineage: Lineage,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rival: Option<Lineage>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub league: Option<Standing>,
    /// The races of a search that changes more than holes. Its history has each leader's whole text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub growth: Option<Journal>,
    pub evaluations: u64,
    pub ticks: u64,
    pub seconds: f64,
    /// Digests of the results that it has saved, to tell them from one that a user has edited.
    #[serde(default)]
    champions: Vec<String>,
    /// It has gone on since the folder's champion and report were written, if they ever were.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_unfinished: bool,
    /// The sentences that its latest report begins with, before the champion's score.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<String>,
}

/// Each setting's default as JSON, by its key in a recipe.
fn defaults(experiment: &Experiment) -> BTreeMap<String, String> {
    let world = world_of(&experiment.judging.resolved).expect("the world was checked at load");
    let scenario =
        (world.schema)().rows().into_iter().map(|row| (format!("scenario.{}", row.key), row.default));
    Schema::of::<Settings>().rows().into_iter().map(|row| (row.key, row.default)).chain(scenario).collect()
}

impl State {
    pub(super) fn new(experiment: &Experiment) -> State {
        State {
            made_with: experiment.recipe.ingredients(),
            outside: experiment.recipe.outside.clone(),
            ..State::default()
        }
    }

    pub fn has_saved(&self, text: &str) -> bool {
        self.champions.contains(&Digest::of_text(text).to_string())
    }

    pub fn note_saved(&mut self, text: &str) {
        if !self.has_saved(text) {
            self.champions.push(Digest::of_text(text).to_string());
        }
    }

    pub fn to_json(&self) -> String {
        let state = serde_json::to_string(self).expect("a state is JSON");
        let header = json!({ "format": FORMAT, "checksum": Digest::of_text(&state).to_string() }).to_string();
        format!("{},\"state\":{state}}}\n", header.trim_end_matches('}'))
    }

    pub fn load(path: &Path) -> Result<State> {
        let file: Value = serde_json::from_str(
            &files::read_text(path, MOST_BYTES)
                .map_err(|error| damaged(path, &error.diagnostics[0].message))?,
        )
        .map_err(|error| damaged(path, &error.to_string()))?;
        if let Some(format) = file["format"].as_u64().filter(|format| *format > FORMAT.into()) {
            let message =
                format!("this checkpoint has format {format}, but this release reads format {FORMAT}");
            return Err(Error::about(path, message).help("resume it with a newer Sparrer"));
        }
        if file["format"] != FORMAT
            || file["checksum"] != Digest::of_text(&file["state"].to_string()).to_string()
        {
            return Err(damaged(path, "its checksum does not match"));
        }
        let state = State::deserialize(&file["state"]).map_err(|error| damaged(path, &error.to_string()))?;
        if state.league.is_none()
            && state.growth.is_none()
            && [&state.lineage].into_iter().chain(&state.rival).any(|lineage| {
                lineage.population.is_empty()
                    || lineage.history.is_empty()
                    || lineage.history.len() != state.lineage.history.len()
            })
        {
            return Err(damaged(path, "it holds no generation"));
        }
        Ok(state)
    }

    /// How the experiment differs from the one that made this state, if it does.
    pub fn difference(&self, experiment: &Experiment) -> Option<String> {
        self.difference_in_settings(experiment).or_else(|| {
            let has_changed = |(input, then): &(&String, &String)| {
                experiment.recipe.outside.get(*input).is_some_and(|now| now != *then)
            };
            self.outside.iter().find(has_changed).map(|(input, _)| format!("{input} has changed"))
        })
    }

    pub fn difference_in_settings(&self, experiment: &Experiment) -> Option<String> {
        let now = experiment.recipe.ingredients();
        // A setting that the release which made the checkpoint did not have yet stands at its default.
        let defaults = defaults(experiment);
        let differs = |key: &&String| {
            let then = self.made_with.get(*key).or(defaults.get(*key));
            then != now.get(*key)
                && then.is_none_or(|then| experiment.recipe.marked_text(key).as_ref() != Some(then))
        };
        let key = self.made_with.keys().chain(now.keys()).find(differs)?;
        let [then, now] =
            [&self.made_with, &now].map(|values| values.get(key).map_or("not set", String::as_str));
        Some(format!("`{key}` was {then}, and is now {now}"))
    }
}

pub fn damaged(path: &Path, cause: &str) -> Error {
    Error::about(path, format!("this checkpoint is damaged: {cause}")).help(
        "nothing was changed; the folder's experiment.toml, run with another --out, gives the same search",
    )
}
