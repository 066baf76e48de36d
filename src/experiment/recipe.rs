//! All that repeats a search: every setting, resolved, and copies of the user's own brains.

use super::Experiment;
use super::documents::Documents;
use crate::FORMAT;
use crate::error::Result;
use crate::settings::{Document, leaves};
use crate::setup::{Setup, pin_tracks};
use crate::source::Source;
use std::sync::Arc;
use toml::{Table, Value};

/// The name of a file in the search's folder, and what it holds.
type Copied = (String, Arc<Source>);

#[derive(Default)]
struct Copies(Vec<Copied>);

pub fn resolve(experiment: &Experiment, documents: &Documents) -> Result<(Table, Vec<Copied>)> {
    let mut copies = Copies::default();
    let mut resolved = Document::empty();
    resolved.table.insert("format".into(), FORMAT.into());
    let settings = Table::try_from(&experiment.settings);
    resolved.table.extend(settings.map_err(|_| documents.experiment.error("seed", "it is too large"))?);
    let mut set = |key: &str, value: Value| resolved.set(key, value, &documents.experiment.source);
    set("test.metric", experiment.metric.name.as_str().into());

    let mut scenario = experiment.judging.resolved.clone();
    pin_tracks(&mut scenario, &documents.scenario)?;
    for (side, table, prefix) in
        [(Some(experiment), "", ""), (experiment.rival.as_deref(), "rival.", "rival-")]
    {
        let Some(side) = side else { continue };
        scenario.remove(&format!("{}.brain", side.side));
        set(&format!("{table}side"), side.side.as_str().into());
        set(&format!("{table}{}", side.fitness.key), side.fitness.to_toml());
        for (key, setup, stem) in
            [("brain", &side.judging, "sketch"), ("baseline", &side.baseline, "baseline")]
        {
            set(
                &format!("{table}{key}"),
                copies.name(&side.seat(setup).source, &format!("{prefix}{stem}")).into(),
            );
        }
    }
    if let Some(rival) = &experiment.rival {
        let mut search = Table::try_from(&rival.settings.search).expect("settings are a table");
        search.remove("generations");
        set("rival.search", search.into());
    }
    let founders = experiment.founders.iter().zip(1..).map(|(genome, number)| {
        let name = format!("first/{number:03}.spar");
        copies.0.push((name.clone(), Source::named(&name, &experiment.sketch.text_with(genome))));
        name
    });
    set("first_population", founders.collect::<Vec<_>>().into());
    set("scenario", copies.rename_brains(scenario, &experiment.judging, "").into());
    set(
        "training.scenario",
        copies.rename_brains(documents.in_training.clone(), &experiment.training, "training-").into(),
    );
    Ok((resolved.table, copies.0))
}

impl Copies {
    /// A built-in keeps its name, and a file gets that of its copy.
    fn name(&mut self, source: &Arc<Source>, stem: &str) -> String {
        if source.path.is_none() {
            return source.name.clone();
        }
        self.0.push((format!("{stem}.spar"), source.clone()));
        format!("{stem}.spar")
    }

    fn rename_brains(&mut self, mut scenario: Document, setup: &Setup, prefix: &str) -> Table {
        let keys: Vec<String> = leaves(&scenario.table).into_iter().map(|(key, _)| key).collect();
        for key in keys {
            if let Some(seat) = key.strip_suffix(".brain").and_then(|cast_by| setup.seat_of(cast_by)) {
                let name = self.name(&seat.source, &format!("{prefix}{}", seat.cast_by));
                scenario.set(&key, name.into(), &seat.source);
            }
        }
        scenario.table
    }
}
