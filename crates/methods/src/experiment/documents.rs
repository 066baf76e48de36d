//! Sorts an experiment's file and its overrides into the documents that they make up.

use super::Settings;
use crate::search::fitness;
use sparrer_engine::hosted::USUAL_EXPERIMENT;
use sparrer_engine::vary::entry_of;
use sparrer_engine::worlds::{sides_of, world_of};
use sparrer_files::library::Category;
use sparrer_files::{Document, Result, Schema, Source, VARY, leaves};
use std::sync::Arc;
use toml::Value;

const TRAINING_SCENARIO: &str = "training.scenario";
const RIVAL_SEARCH: &str = "rival.search";

#[derive(Clone)]
pub struct Documents {
    pub experiment: Document,
    pub scenario: Document,
    /// The scenario's settings that differ during training.
    pub in_training: Document,
}

impl Documents {
    /// A table of parts and the rival's search are not in the schema, and are checked where they are read.
    pub fn settings(&self) -> Result<Settings> {
        let mut plain = self.experiment.clone();
        plain.split_off(RIVAL_SEARCH)?;
        for key in ["", "rival."].iter().flat_map(|owner| fitness::KEYS.map(|key| format!("{owner}{key}"))) {
            if plain.get(&key).is_some_and(Value::is_table) {
                plain.remove(&key);
            }
        }
        plain.read()
    }

    /// The same experiment, as the rival's side has it.
    pub fn of_rival(&self, side: &str) -> Result<Documents> {
        let (own, mut rivals) = (&self.experiment, self.clone());
        let document = &mut rivals.experiment;
        let mut table = document.split_off("rival")?;
        if table.get("search.generations").is_some() {
            return Err(own.error(
                "rival.search.generations",
                "both sides have as many generations as `search.generations` says",
            ));
        }
        for key in ["baseline", "first_population", "test.metric"].iter().chain(&fitness::KEYS) {
            document.remove(key);
        }
        if fitness::KEYS.iter().all(|key| table.get(key).is_none()) {
            document.copy("maximize", own, "minimize");
            document.copy("minimize", own, "maximize");
        }
        table.remove("hall_share");
        document.set("side", side.into(), &own.source);
        document.overlay(&table);
        Ok(rivals)
    }
}

/// An override goes to the experiment if that has such a key, and else to its scenario.
pub fn separate(source: &Arc<Source>, overrides: &Document) -> Result<Documents> {
    let mut document = Document::parse(source)?;
    let is_own_world = document.get("scenario").is_none()
        && document.get("world").is_some()
        && !world_of(&document)?.is_built_in;
    let usual =
        is_own_world.then(|| Document::parse(&Source::named(&source.name, USUAL_EXPERIMENT))).transpose()?;
    let given = usual.map(|usual| std::mem::replace(&mut document, usual));
    document.take_format()?;
    let mut overrides = overrides.clone();
    if overrides.get("scenario").is_some_and(Value::is_str) {
        document.copy("scenario", &overrides, "scenario");
        overrides.remove("scenario");
    }
    let mut scenario = match document.get("scenario") {
        Some(Value::String(name)) => {
            Document::parse(&document.open("scenario", Category::Scenario, name)?)?
        }
        Some(_) => document.split_off("scenario")?,
        None if given.is_some() => given.expect("it is some"),
        None => {
            let is_scenario = document.get("world").is_some();
            let help = if is_scenario {
                "this is a scenario, for `sparrer run`; to search in it, name an experiment and add `--set scenario=FILE`"
            } else {
                "add `scenario = \"NAME\"`, with a file or a name that `sparrer list` shows"
            };
            return Err(document.error("scenario", "an experiment must name one").help(help));
        }
    };
    document.remove("scenario");
    let mut in_training = document.split_off(TRAINING_SCENARIO)?;

    let (own, worlds) = (Schema::of::<Settings>(), (world_of(&scenario)?.schema)());
    // A world that cannot be made without an option of these overrides says so later.
    let sides = sides_of(&scenario).unwrap_or_default();
    let is_worlds =
        |head: &str| head == VARY || worlds.has_table_or_key(head) || sides.iter().any(|side| side == head);
    for (key, _) in leaves(&overrides.table) {
        let head = key.split('.').next().unwrap_or(&key);
        let for_scenario = key
            .strip_prefix("scenario.")
            .or((!own.has_table_or_key(head) && is_worlds(head)).then_some(&key));
        if let Some(inner) = for_scenario {
            scenario.copy(inner, &overrides, &key);
            // Otherwise training's own value would quietly win over the one just given.
            in_training.remove(inner);
            in_training.remove(&entry_of(inner));
        } else if !format!("{key}.").starts_with(&format!("{TRAINING_SCENARIO}.")) {
            if let Some(owner) = key.strip_suffix("minimize").or(key.strip_suffix("maximize")) {
                fitness::KEYS.iter().for_each(|key| drop(document.remove(&format!("{owner}{key}"))));
            }
            document.copy(&key, &overrides, &key);
        }
    }
    in_training.overlay(&overrides.split_off(TRAINING_SCENARIO)?);
    document.other_keys = worlds
        .rows()
        .into_iter()
        .map(|row| row.key)
        .chain(["scenario", VARY, TRAINING_SCENARIO, RIVAL_SEARCH].map(String::from))
        .collect();
    Ok(Documents { experiment: document, scenario, in_training })
}
