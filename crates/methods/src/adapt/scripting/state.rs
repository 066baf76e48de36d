//! All that has been learned, as one JSON file that people can read. Rules are known by their names.

use super::Settings;
use super::settings::Table;
use crate::adapt::state_file;
use serde::{Deserialize, Serialize};

use sparrer_files::{Document, Error, FORMAT, Result, Source};
use std::collections::{BTreeSet, VecDeque};
use std::path::Path;

/// Earlier ones are counted, and then forgotten.
const MOST_KEPT: usize = 10_000;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct State {
    format: u32,
    /// The one that it last learned in, by its name without folder or extension.
    #[serde(default)]
    scenario: Option<String>,
    pub settings: Settings,
    /// How many it has learned from.
    pub encounters: u64,
    /// With a target, rules that weigh more are left out. `None` until there has been one.
    pub ceiling: Option<f64>,
    pub rules: Vec<Rule>,
    /// The latest encounters.
    pub history: VecDeque<Encounter>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub name: String,
    /// Its weight in the rule base, to notice an edit by.
    pub written: f64,
    /// As a multiple of the mean.
    pub weight: f64,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Encounter {
    pub won: f64,
    #[serde(default)]
    pub against: Option<String>,
    pub target: Option<f64>,
    /// How many rules were above the ceiling.
    pub culled: usize,
    pub ran: Vec<String>,
}

impl State {
    pub fn new() -> State {
        State { format: FORMAT, ..State::default() }
    }

    pub fn load(path: &Path) -> Result<State> {
        let state: State = state_file::load(path)?;
        let (mut names, is_weight) = (BTreeSet::new(), |weight: f64| (1e-9..=1e9).contains(&weight));
        let fault = if let Some(rule) =
            state.rules.iter().find(|rule| !is_weight(rule.weight) || !names.insert(&rule.name))
        {
            format!("the rule `{}` stands twice, or its weight is not from 1e-9 to 1e9", rule.name)
        } else if state.ceiling.is_some_and(|ceiling| !is_weight(ceiling)) {
            "its ceiling is not from 1e-9 to 1e9".into()
        } else if !(state.history.len() as u64..1 << 53).contains(&state.encounters) {
            "its count of encounters does not fit its history".into()
        } else {
            return Ok(state);
        };
        Err(state_file::damaged(path, &fault))
    }

    /// Lays `[adapt]` over the settings that it has, and checks both.
    pub fn configure(&mut self, given: &Document, path: &Path) -> Result<()> {
        let (mut all, stored) = (Document::empty(), Source::named(&path.display().to_string(), ""));
        all.set("adapt", toml::Value::try_from(&self.settings).expect("settings are a table"), &stored);
        all.overlay(given);
        self.settings = all.read::<Table>()?.adapt;
        Ok(())
    }

    /// Takes on a rule base that may have been edited. Gives the changes, in words.
    pub fn adopt(&mut self, written: &[(&str, f64)], path: &Path) -> Result<Vec<String>> {
        let known = |name: &str| self.rules.iter().find(|rule| rule.name == name);
        if !self.rules.is_empty() && written.iter().all(|(name, _)| known(name).is_none()) {
            let message =
                format!("this state is of another rule base, with rules such as `{}`", self.rules[0].name);
            return Err(Error::about(path, message).help("give that brain, or choose another folder"));
        }
        let (mean, mut changes) =
            (written.iter().map(|rule| rule.1 / written.len() as f64).sum::<f64>(), Vec::new());
        let rules = written.iter().map(|&(name, written)| match known(name) {
            Some(rule) if rule.written == written => rule.clone(),
            other => {
                let how =
                    if other.is_some() { "has a new weight, and starts again from it" } else { "is new" };
                changes.push(format!("the rule `{name}` {how}"));
                Rule { name: name.into(), written, weight: (written / mean).max(1e-6) }
            }
        });
        let mut rules: Vec<Rule> = rules.collect();
        let gone = self.rules.iter().filter(|rule| written.iter().all(|(name, _)| *name != rule.name));
        changes.extend(gone.map(|rule| format!("the rule `{}` is gone, and is forgotten", rule.name)));
        if !changes.is_empty() {
            let mean = rules.iter().map(|rule| rule.weight).sum::<f64>() / rules.len() as f64;
            rules.iter_mut().for_each(|rule| rule.weight = (rule.weight / mean).max(1e-6));
        }
        let was_new = std::mem::replace(&mut self.rules, rules).is_empty();
        Ok(if was_new { Vec::new() } else { changes })
    }

    /// Gives a warning if it has learned in another scenario until now.
    pub fn move_to(&mut self, scenario: &str) -> Option<String> {
        let name = Path::new(scenario).file_stem().unwrap_or_default().to_string_lossy();
        let last = self.scenario.replace(name.to_string()).filter(|last| *last != name)?;
        Some(format!("it last learned in the scenario `{last}`, and its weights may not suit `{name}`"))
    }

    pub fn weights(&self) -> Vec<f64> {
        self.rules.iter().map(|rule| rule.weight).collect()
    }

    pub fn add(&mut self, encounter: Encounter) {
        self.history.drain(..(self.history.len() + 1).saturating_sub(MOST_KEPT));
        self.history.push_back(encounter);
        self.encounters += 1;
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        state_file::save(path, self)
    }
}
