//! `sparrer run`

use super::host::Host;
use super::output::{Output, table};
use super::staging::Staging;
use clap::Args;
use serde_json::json;
use sparrer_engine::live::Script;
use sparrer_engine::record;
use sparrer_engine::run::Played;
use sparrer_engine::setup::Setup;
use sparrer_files::Result;
use sparrer_view::figure;
use sparrer_world::Seed;
use std::path::PathBuf;

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    staging: Staging,
    /// Record it: .html is a replay, .jsonl every state and trace, .csv the sensors and actions, .acmi or .zip.acmi for Tacview
    #[arg(long, value_name = "FILE")]
    record: Vec<PathBuf>,
}

pub fn run(flags: &Run, host: &Host) -> Result<Output> {
    let stop = &host.stop;
    let (setup, seed) = (Setup::new(&flags.staging.scenario()?)?, Seed(flags.staging.seed));
    let played = record::save(&flags.record, &setup, seed, &Script::default(), stop)?;
    setup.check_outcome(&played.outcome, seed)?;
    Ok(told(&played, &setup, seed, &flags.record))
}

/// How a run ended, and where it was recorded.
pub fn told(played: &Played, setup: &Setup, seed: Seed, records: &[PathBuf]) -> Output {
    let outcome = &played.outcome;
    let rows = setup
        .metric_names()
        .into_iter()
        .zip(&outcome.metrics)
        .map(|(name, value)| vec![name, figure(*value)]);
    let ending = if outcome.timed_out { "reached its time limit" } else { "ended" };
    let mut text = format!(
        "{}, seed {}: {ending} after {} ticks\n{}\n",
        setup.name,
        seed.0,
        outcome.ticks,
        table(rows, 1)
    );
    text.extend(records.iter().map(|path| format!("wrote {}\n", path.display())));
    let mut json = played.to_json(setup);
    json["scenario"] = json!(setup.name);
    json["seed"] = json!(seed);
    json["warnings"] = json!([setup.all_warnings(), played.warnings.clone()].concat());
    json["retries"] = json!(setup.retries());
    Output { text, json }
}
