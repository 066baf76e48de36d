//! What the page can watch, and the few such runs that are kept.

use super::lock;
use crate::error::{Error, Result};
use crate::evaluate::Stop;
use crate::live::{Casting, Change, Edit};
use serde::Serialize;
use serde_json::Value;
use sparrer_brain::Agent;
use sparrer_lang::Role;
use sparrer_sim::{KeptSituation, Trace};
use sparrer_view::Replay;
use std::collections::VecDeque;
use std::path::Path;
use std::sync::{Arc, Mutex};

/// Beyond these, the run that was asked for least lately is dropped.
const MOST_RUNS: usize = 16;

/// Frames are all that a run must have. Whatever else it cannot do, it leaves at the refusal given here.
pub trait Run: Send {
    fn tape(&self) -> &Replay;
    fn about(&self) -> About;
    /// Adds frames for a short while, if it is the page that drives this run.
    fn extend(&mut self) -> Result<()> {
        Ok(())
    }
    /// `None` if the seat is gone, or nothing is known of its mind.
    fn moment(&mut self, _frame: usize, _seat: usize) -> Result<Option<Moment>> {
        Ok(None)
    }
    fn cast(&mut self, _frame: usize) -> Result<Arc<Vec<Casting>>> {
        Err(cannot("tuned"))
    }
    /// This and [`Run::undo`] give the first frame that may now differ.
    fn change(&mut self, _frame: usize, _seats: Vec<usize>, _change: Change) -> Result<usize> {
        Err(cannot("tuned"))
    }
    fn undo(&mut self, _changes: std::ops::Range<usize>) -> Result<usize> {
        Err(cannot("tuned"))
    }
    fn fork(&self) -> Result<Box<dyn Run>> {
        Err(cannot("forked"))
    }
    fn save(&self, _path: &Path, _stop: &Stop) -> Result<()> {
        Err(cannot("saved"))
    }
}

fn cannot(verb: &str) -> Error {
    Error::new(format!("this run cannot be {verb}"))
}

#[derive(Clone, Default, Serialize)]
pub struct About {
    /// False while frames may still be added.
    pub is_complete: bool,
    pub can_tune: bool,
    /// Whether it can be played again from any moment, as forking, undoing and saving need.
    pub can_repeat: bool,
    /// The seat that was played by keyboard, or that a blind test asks about.
    pub player: Option<usize>,
    pub changes: Vec<ChangeNote>,
    /// As `run --json` prints it.
    pub result: Option<Value>,
    pub note: Option<String>,
}

#[derive(Clone, Serialize)]
pub struct ChangeNote {
    time: f64,
    seats: Vec<usize>,
    name: String,
    value: String,
}

impl ChangeNote {
    /// The cast is as the change left it.
    pub fn of(edit: &Edit, time: f64, cast: &[Casting]) -> ChangeNote {
        let (name, value) = match &edit.change {
            Change::Tactic(tactic) => ("tactic".into(), tactic.clone()),
            Change::Brain(loaded) => ("brain".into(), loaded.source.name.clone()),
            Change::Param { name, value } => {
                let shown = edit.seats.iter().find_map(|seat| {
                    let brain = &cast[*seat].loaded.brain;
                    Some(
                        brain.write_param(brain.params.iter().position(|param| param.name == *name)?, *value),
                    )
                });
                (name.clone(), shown.unwrap_or_else(|| value.to_string()))
            }
        };
        ChangeNote { time, seats: edit.seats.clone(), name, value }
    }
}

/// One seat at one update.
pub struct Moment {
    pub role: Arc<Role>,
    pub situation: KeptSituation,
    pub mind: Mind,
}

pub enum Mind {
    /// As it was before the update, so that any question can be put to it.
    Agent(Agent),
    Recorded(Trace),
    Player,
}

type SharedRun = Arc<Mutex<Box<dyn Run>>>;

#[derive(Default)]
pub struct Runs(Mutex<Kept>);

#[derive(Default)]
struct Kept {
    last_id: u64,
    /// The one that was asked for most lately is last.
    runs: VecDeque<(u64, SharedRun)>,
}

impl Runs {
    pub fn add(&self, run: Box<dyn Run>) -> u64 {
        let kept = &mut *lock(&self.0);
        kept.last_id += 1;
        if kept.runs.len() == MOST_RUNS {
            kept.runs.pop_front();
        }
        kept.runs.push_back((kept.last_id, Arc::new(Mutex::new(run))));
        kept.last_id
    }

    pub fn remove(&self, id: u64) {
        lock(&self.0).runs.retain(|run| run.0 != id);
    }

    /// Only this run is locked meanwhile.
    pub fn with<T>(&self, id: u64, work: impl FnOnce(&mut dyn Run) -> Result<T>) -> Result<T> {
        let run = {
            let runs = &mut lock(&self.0).runs;
            let found = runs.iter().position(|run| run.0 == id).and_then(|place| runs.remove(place));
            let gone = || {
                Error::new(format!("this run was closed; the workbench keeps the latest {MOST_RUNS}"))
                    .help("start it again")
            };
            runs.push_back(found.ok_or_else(gone)?);
            runs[runs.len() - 1].1.clone()
        };
        work(&mut **lock(&run))
    }
}
