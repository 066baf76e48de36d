//! The scenario as an experiment's side plays it: with its baseline, with its sketch, and as it is in training.

use super::documents::Documents;
use crate::cast::{self, Seat};
use crate::error::Result;
use crate::settings::Document;
use crate::setup::Setup;
use toml::Value;

pub fn seat_in<'a>(setup: &'a Setup, side: &str, document: &Document) -> Result<&'a Seat> {
    setup.seat_of(side).ok_or_else(|| document.error("side", format!("`{side}` has no seat for the sketch")))
}

pub fn baseline(documents: &Documents, side: &str, other: Option<&str>) -> Result<Setup> {
    let (document, key) = (&documents.experiment, format!("{side}.brain"));
    let mut scenario = without_cast(&documents.scenario, side);
    scenario.copy(&key, document, "baseline");
    // It is named, so that it has seats of its own: a side may have none until it is cast.
    if scenario.get(&key).is_none() {
        let (usual, name) = (Setup::with_sketches(&scenario)?, side.split('.').next().unwrap_or(side));
        let (played, _) =
            cast::select(usual.scenario.sides(), name).map_err(|error| document.point("side", error))?;
        scenario.set(&key, played.default_brain.into(), &document.source);
        scenario.copy(&key, &documents.scenario, &format!("{name}.brain"));
    }
    let baseline = Setup::with_sketches(&scenario)?;
    baseline.check_runnable(other.as_slice())?;
    seat_in(&baseline, side, document)?;
    Ok(baseline)
}

/// The scenario as it is, and as it is in training.
pub fn with_sketch(documents: &Documents, side: &str, other: Option<&str>) -> Result<[Setup; 2]> {
    let (document, mut scenario, key) =
        (&documents.experiment, documents.scenario.clone(), format!("{side}.brain"));
    if document.get("brain").is_none() {
        return Err(document
            .error("brain", "an experiment needs a sketch to fill")
            .help("set it, or pass --brain"));
    }
    if documents.in_training.get(&key).is_some() {
        return Err(documents.in_training.error(&key, "the sketch plays this side"));
    }
    scenario.copy(&key, document, "brain");
    let judging = Setup::with_sketches(&scenario)?;
    scenario.overlay(&documents.in_training);
    let setups = [judging, Setup::with_sketches(&scenario)?];
    for setup in &setups {
        setup.check_runnable(&[side, other.unwrap_or(side)])?;
        seat_in(setup, side, document)?;
    }
    Ok(setups)
}

/// The scenario without the tactic and params that were meant for the sketch.
fn without_cast(scenario: &Document, side: &str) -> Document {
    let mut scenario = scenario.clone();
    let inside = scenario.get(side).and_then(Value::as_table).into_iter().flatten();
    let seats = inside.filter(|(key, seat)| key.parse::<usize>().is_ok() && seat.get("brain").is_none());
    let levels: Vec<String> = seats.map(|(key, _)| format!("{side}.{key}")).chain([side.into()]).collect();
    for key in levels.iter().flat_map(|level| ["tactic", "param"].map(|key| format!("{level}.{key}"))) {
        scenario.remove(&key);
    }
    scenario
}
