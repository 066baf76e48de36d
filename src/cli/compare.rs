//! `sparrer compare`

use super::host::Host;
use super::output::Output;
use super::results::{paired_json, results_json, results_table};
use super::staging::{Staging, cast_player};
use clap::{Args, value_parser};
use serde_json::json;
use sparrer_engine::evaluate::try_repeating;
use sparrer_engine::setup::Setup;
use sparrer_engine::worlds::sides_of;
use sparrer_files::{self as files, AtomicFile, Document, Error, Result};
use sparrer_methods::compare::{Comparison, Entrant, Metric};
use sparrer_methods::report;
use sparrer_world::Seed;
use std::path::{Path, PathBuf};

/// So many of the brains show whether a user's world repeats.
const MOST_PROBES: usize = 4;

#[derive(Args)]
pub struct Compare {
    #[command(flatten)]
    staging: Staging,
    /// The brains, each with a tactic if wanted, as in `fighter@defensive`. The last is the baseline
    #[arg(required = true, value_name = "BRAIN")]
    brains: Vec<String>,
    /// The side or seat that they play [default: `wolf` or `red`]
    #[arg(long)]
    side: Option<String>,
    /// How many starts
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..=1_000_000))]
    runs: u32,
    /// The metric to compare [default: `ticks`, or the side's `won`]
    #[arg(long, value_name = "NAME")]
    metric: Option<String>,
    /// Write a report, as one HTML file
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
}

pub fn compare(flags: &Compare, host: &Host) -> Result<Output> {
    let stop = &host.stop;
    let scenario = flags.staging.scenario()?;
    let first_side = &*sides_of(&scenario)?.remove(0);
    let side = flags.side.as_deref().unwrap_or(first_side);
    let is_overruled = |given: &&String| given.split_once('=').map_or(first_side, |pair| pair.0) == side;
    if let Some(given) = flags.staging.brain.iter().find(is_overruled) {
        let error = Error::new(format!(
            "`--brain {given}` would have no effect, because the compared brains play `{side}`"
        ));
        return Err(error.help("name the other side, as in `--brain blue=fighter-paper`"));
    }
    let mut entrants = entrants(&scenario, side, &flags.brains)?;
    entrants.iter_mut().for_each(|entrant| entrant.setup.cluster.clone_from(&host.cluster));
    let metric =
        Metric::find(&entrants[0].setup, side, flags.metric.as_deref()).map_err(Error::in_no_file)?;
    let inputs: Vec<PathBuf> = entrants.iter().flat_map(|entrant| entrant.setup.inputs()).collect();
    let report = flags.report.as_deref().map(|path| report_file(path, &inputs)).transpose()?;

    try_repeating(
        &mut entrants.iter_mut().map(|entrant| &mut entrant.setup).collect::<Vec<_>>(),
        MOST_PROBES,
        stop,
    )?;
    let starts = entrants[0].setup.test_starts(Seed(flags.staging.seed), flags.runs as usize);
    let bar = host.meter(0, starts.len() * entrants.len(), "episodes");
    let comparison = Comparison::run(entrants, metric, starts, stop, |count| bar.add(count))?;
    drop(bar);
    let mut text = results_table(&comparison);
    if let (Some(file), Some(path)) = (report, &flags.report) {
        file.finish_with(&report::of_comparison(&comparison, stop)?)?;
        text += &format!("\nwrote {}", path.display());
    }
    let json = json!({
        "scenario": flags.staging.scenario,
        "side": side,
        "seats": comparison.seats(),
        "summary": comparison.standings().sentences().join(" "),
        "seed": flags.staging.seed,
        "results": results_json(&comparison),
        "paired": paired_json(&comparison),
        "starts": comparison.starts,
        "repeatable": comparison.is_repeatable(),
        "retries": comparison.entrants[0].setup.retries(),
        "warnings": comparison.warnings(),
    });
    Ok(Output { text, json })
}

/// The extension is checked, so that a slip cannot replace a brain with a page.
pub fn report_file(path: &Path, inputs: &[PathBuf]) -> Result<AtomicFile> {
    files::check_apart(path, inputs)?;
    match files::extension(path).as_str() {
        "html" | "htm" => {
            sparrer_engine::record::check_replaceable(path).and_then(|()| AtomicFile::create(path))
        }
        _ => Err(Error::about(path, "a report is a web page").help("end its name in .html")),
    }
}

fn entrants(scenario: &Document, side: &str, players: &[String]) -> Result<Vec<Entrant>> {
    let mut scenarios = vec![scenario.clone(); players.len()];
    for (scenario, player) in scenarios.iter_mut().zip(players) {
        cast_player(scenario, side, player, "BRAIN")?;
    }
    let entrant = |(setup, name): (Setup, &String)| {
        setup.check_runnable(&[]).map(|()| Entrant { name: name.clone(), setup })
    };
    Setup::side_by_side(&scenarios)?.into_iter().zip(players).map(entrant).collect()
}
