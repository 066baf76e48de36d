//! A run's changes in the form in which the page keeps them, to make them again on a new run.

use super::Workbench;
use super::watch::Which;
use serde::{Deserialize, Serialize};
use sparrer_engine::live::{Change, Edit, LoadedBrain};
use sparrer_files::Result;

#[derive(Serialize, Deserialize)]
pub struct KeptEdit {
    tick: u64,
    seats: Vec<usize>,
    #[serde(flatten)]
    change: KeptChange,
}

/// Unlike a recording's, it holds a brain as it was typed, with no copy of the files that it uses.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum KeptChange {
    Typed { name: String, text: String },
    Other(Change),
}

#[derive(Deserialize)]
pub struct Restore {
    run: u64,
    changes: Vec<KeptEdit>,
}

impl From<Edit> for KeptEdit {
    fn from(Edit { tick, seats, change }: Edit) -> KeptEdit {
        let change = match change {
            Change::Brain(LoadedBrain { source, .. }) => {
                KeptChange::Typed { name: source.name.clone(), text: source.text.clone() }
            }
            other => KeptChange::Other(other),
        };
        KeptEdit { tick, seats, change }
    }
}

pub fn list(bench: &Workbench, Which { run }: Which) -> Result<Vec<KeptEdit>> {
    let edits = bench.runs.with(run, |run| Ok(run.repeatable().map(|run| run.edits().to_vec())))?;
    Ok(edits.into_iter().flatten().map(KeptEdit::from).collect())
}

/// They take the place of the run's own.
pub fn restore(bench: &Workbench, Restore { run, changes }: Restore) -> Result<()> {
    let edits = changes.into_iter().map(|KeptEdit { tick, seats, change }| {
        let change = match change {
            KeptChange::Typed { name, text } => {
                Change::Brain(LoadedBrain::new(bench.root.beside_its_file(&name, &text))?)
            }
            KeptChange::Other(change) => change,
        };
        Ok(Edit { tick, seats, change })
    });
    let edits = edits.collect::<Result<_>>()?;
    bench.runs.repeat(run, "tuned", |run| run.replace_edits(edits))
}
