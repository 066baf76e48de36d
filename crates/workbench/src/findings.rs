//! What any search's folder shows, whether it is of an evolution or of an exploit: its status, its brains at play, and its report.

use super::searcher::Status;
use super::simulation::Simulation;
use super::{Workbench, evolution, exploit};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sparrer_engine::cast::Seat;
use sparrer_engine::live::{LoadedBrain, Script};
use sparrer_engine::setup::Setup;
use sparrer_files::{self as files, Error, Result, Source};
use sparrer_methods::experiment::Folder;
use sparrer_world::Seed;
use std::path::Path;
use std::sync::Arc;

const MOST_REPORT_BYTES: usize = 64 << 20;

#[derive(Deserialize)]
pub struct Within {
    folder: String,
    #[serde(flatten)]
    pick: evolution::Pick,
    #[serde(default)]
    seed: u64,
}

#[derive(Serialize)]
pub struct Shown {
    #[serde(flatten)]
    status: Status,
    #[serde(flatten)]
    own: Value,
    report_token: String,
}

pub fn is_search(folder: &Path) -> bool {
    evolution::is_in(folder) || exploit::is_in(folder)
}

pub fn status(bench: &Workbench, Within { folder, .. }: Within) -> Result<Shown> {
    let path = bench.root.resolve(&folder)?;
    let status = bench.searcher.status_of(&path);
    let describe = if exploit::is_in(&path) { exploit::describe } else { evolution::describe };
    Ok(Shown {
        own: describe(&bench.root, &folder, &status)?,
        status,
        report_token: bench.report_token.as_str().into(),
    })
}

/// Starts a run of a brain that was found, and gives it with the brain's text.
pub fn watch(bench: &Workbench, Within { folder, pick, seed }: Within) -> Result<Value> {
    let (root, path) = (&bench.root, bench.root.resolve(&folder)?);
    let (all, found) = match exploit::is_in(&path) {
        true => exploit::cast(root, &folder)?,
        false => evolution::cast(root, &folder, &bench.searcher.status_of(&path), pick)?,
    };
    let setup = found.iter().try_fold(all.into_start(Seed(seed))?, with_found)?;
    setup.check_runnable(&[])?;
    let (cast_by, source) = found.last().expect("a brain was found");
    let seat = setup.seats.iter().position(|seat| seat.cast_by == *cast_by);
    let run = Simulation::new(format!("{}, seed {seed}", source.name), setup, Seed(seed), Script::default());
    Ok(json!({ "run": bench.runs.add(Box::new(run)), "text": source.text, "seat": seat }))
}

/// The seats keep their tactics and params, which an edited file may lack.
fn with_found(setup: Setup, (cast_by, source): &(String, Arc<Source>)) -> Result<Setup> {
    let brain = LoadedBrain::new(source.clone())?.brain;
    let fits = |seat: &Seat| {
        let has =
            |index: usize| brain.params.get(index).is_some_and(|it| it.name == seat.brain.params[index].name);
        brain.role.name() == seat.brain.role.name()
            && brain.params_for(&seat.tactic).is_ok()
            && seat.params.iter().all(|(index, _)| has(*index))
    };
    if !setup.seats.iter().filter(|seat| seat.cast_by == *cast_by).all(fits) {
        let error = Error::about(
            Path::new(&source.name),
            "its role, params or tactics are no longer those of its search",
        );
        return Err(error.help("choose it as a side's brain under Watch"));
    }
    Ok(setup.with_variant(cast_by, source, &brain))
}

/// A search's `report.html`, by its name.
pub fn report(bench: &Workbench, name: &str) -> Result<String> {
    let path = bench.root.file(name)?;
    if !path.ends_with(Folder::REPORT) || !path.parent().is_some_and(is_search) {
        return Err(Error::new("this is no search's report"));
    }
    files::read_text(&path, MOST_REPORT_BYTES)
}
