//! The course: the built-in lessons and the folder's missions, a trainee's results in each, and the pages that tell of those.

use super::Workbench;
use super::trainees::Trainee;
use serde::Deserialize;
use serde_json::{Value, json};
use sparrer_files::{self as files, Result};

const MOST_PAGE_BYTES: usize = 64 << 20;
const MOST_MISSIONS: usize = 500;

#[derive(Deserialize)]
pub struct Asked {
    /// The scenarios to look for missions among.
    scenarios: Vec<String>,
    trainee: String,
}

/// A mission is a scenario with a title. One with an error is still listed, so that it can be opened and mended.
pub fn list(bench: &Workbench, Asked { scenarios, trainee }: Asked) -> Result<Value> {
    let missions = scenarios.iter().take(MOST_MISSIONS).filter_map(|name| {
        let scenario = bench.root.scenario(name).ok()?;
        let [title, briefing] =
            ["title", "briefing"].map(|key| scenario.text(key).ok().flatten().map(str::trim));
        Some(json!({ "name": name, "title": title.filter(|title| !title.is_empty())?, "briefing": briefing }))
    });
    let trainee = (!trainee.trim().is_empty()).then(|| Trainee::named(&trainee)).transpose()?;
    Ok(json!({
        "missions": missions.collect::<Value>(),
        "results": trainee.as_ref().map(|trainee| trainee.results(&bench.root)).transpose()?.unwrap_or_default(),
        "has_report": trainee.is_some_and(|trainee| trainee.report(&bench.root).is_ok()),
    }))
}

/// It is made anew from the recording, so there is no file to go stale.
pub fn debrief(bench: &Workbench, name: &str) -> Result<String> {
    Ok(sparrer_methods::debrief::debrief(&bench.root.file(name)?, name, None, &bench.stop)?.page())
}

pub fn progress(bench: &Workbench, trainee: &str) -> Result<String> {
    files::read_text(&Trainee::named(trainee)?.report(&bench.root)?, MOST_PAGE_BYTES)
}
