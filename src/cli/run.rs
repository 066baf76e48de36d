//! `sparrer run`

use super::arguments::Run;
use super::output::{Output, note, table};
use crate::error::Result;
use crate::evaluate::Stop;
use crate::record::{self, Recorder};
use crate::run::play_and_record;
use crate::setup::Setup;
use serde_json::json;
use sparrer_sim::Seed;
use sparrer_view::figure;

pub fn run(flags: &Run, stop: &Stop) -> Result<Output> {
    let (setup, seed) = (Setup::new(&flags.staging.scenario()?)?, Seed(flags.staging.seed));
    let recorders = flags.record.iter().map(|path| record::to_file(path, &setup, seed, stop));
    let mut recorders = recorders.collect::<Result<Vec<_>>>()?;
    let mut borrowed: Vec<&mut dyn Recorder> =
        recorders.iter_mut().map(|recorder| &mut **recorder as _).collect();
    let played = play_and_record(&setup, seed, &mut borrowed, stop)?;
    recorders.into_iter().try_for_each(|recorder| recorder.finish(&played))?;
    played.warnings.iter().for_each(|warning| note(&format!("warning: {warning}")));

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
    text.extend(flags.record.iter().map(|path| format!("wrote {}\n", path.display())));
    let mut json = played.to_json(&setup);
    json["scenario"] = json!(setup.name);
    json["seed"] = json!(seed);
    Ok(Output { text, json })
}
