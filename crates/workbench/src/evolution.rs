//! An experiment's search, exactly as `sparrer evolve` runs it. Earlier ones are read from their folders.

use super::fields::{self, Field};
use super::root::Root;
use super::searcher::{Cast, Status, in_new_folder};
use super::{Workbench, lock};
use serde::Deserialize;
use serde_json::{Value, json};
use sparrer_files::library::Category;
use sparrer_files::{self as files, Document, Error, Result, Stop};
use sparrer_methods::calls::evolve::Search;
use sparrer_methods::experiment::{Beginning, Experiment, Folder, Progress, State};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

const EVOLVING: &str = "evolving";

#[derive(Deserialize)]
pub struct Start {
    experiment: String,
    /// The sketch, if it is not the experiment's own.
    brain: Option<String>,
    /// Lines of TOML, with the keys that `--set` takes.
    settings: String,
    #[serde(default)]
    fields: Vec<Field>,
}

/// With how many generations there are to be, or for a league, how many rounds.
#[derive(Deserialize)]
pub struct Resume {
    folder: String,
    generations: Option<u32>,
    rounds: Option<u32>,
}

/// Which of its brains plays. With nothing picked, it is the champion.
#[derive(Deserialize)]
pub struct Pick {
    /// Counted from 0.
    generation: Option<usize>,
    /// Of a league, counted from 1.
    round: Option<usize>,
    /// The trick that was found against that champion.
    #[serde(default)]
    trick: bool,
}

fn launch(bench: &Workbench, experiment: Experiment, path: &Path, resumes: bool) -> Result<()> {
    let open = |stop: &Stop| {
        let search = Search::open(experiment, Some(path), resumes, stop)?;
        let history = search.state.lineage.history.clone();
        Ok((search, Status { history, phase: Some(EVOLVING.into()), ..Status::default() }))
    };
    bench.searcher.launch(path, open, run)
}

fn run(search: Search, stop: &Stop, status: &Mutex<Status>) -> Result<()> {
    let finished = search.run(stop, |progress| {
        let mut status = lock(status);
        let phase = match progress {
            Progress::Evolved(history) => {
                // A league that is resumed goes through its round's generations again.
                let known = status.history.len().min(history.len());
                status.history.splice(known.., history[known..].iter().cloned());
                EVOLVING
            }
            Progress::Spending(..) => return,
            Progress::Validating => "picking the champion",
            Progress::Tuned(..) => "tuning its constants",
            Progress::Shortening => "shortening it",
            Progress::InLeague(stage) => stage,
            Progress::Testing => "testing the champion",
        };
        status.phase = Some(phase.into());
    });
    finished.map(drop)
}

pub fn is_in(folder: &Path) -> bool {
    [Folder::CHECKPOINT, files::OutFolder::LOCK].iter().any(|name| folder.join(name).exists())
        && folder.join(Folder::EXPERIMENT).exists()
}

/// A search's folder, none of whose files is a link that leads outside, and its experiment.
fn open(root: &Arc<Root>, folder: &str, overrides: &Document) -> Result<(PathBuf, Experiment)> {
    let path = root.resolve(folder)?;
    let own = std::fs::read_dir(&path)
        .map_err(|error| files::io_error(Path::new(folder), "open this folder", error))?;
    let inner =
        [Folder::FRONT, Folder::ROUNDS].into_iter().flat_map(|name| std::fs::read_dir(path.join(name)));
    for entry in own.chain(inner.flatten()).flatten() {
        // What is not there under its name is a file that the search has just renamed.
        if entry.file_type().is_ok_and(|kind| !kind.is_file() && !kind.is_dir()) {
            root.file(entry.path())?;
        }
    }
    let source = root.source(Category::Experiment, &format!("{folder}/{}", Folder::EXPERIMENT))?;
    Ok((path, Experiment::load(&source, overrides)?))
}

/// Its checkpoint; or while it runs, only its generations.
fn state(path: &Path, status: &Status) -> Result<State> {
    let checkpoint = path.join(Folder::CHECKPOINT);
    if status.phase.is_none() && checkpoint.exists() {
        return State::load(&checkpoint);
    }
    let mut state = State::default();
    state.lineage.history.clone_from(&status.history);
    Ok(state)
}

/// Gives its folder.
pub fn start(bench: &Workbench, Start { experiment, brain, settings, fields }: Start) -> Result<String> {
    let root = &bench.root;
    let mut overrides = fields::overrides(root, &settings, &fields)?;
    brain.map(|brain| fields::set(root, &mut overrides, "Sketch", "brain", brain.into())).transpose()?;
    let experiment = Experiment::load(&root.source(Category::Experiment, &experiment)?, &overrides)?;
    let stem = format!("{}-seed{}", experiment.name, experiment.settings.seed);
    in_new_folder(bench, &stem, |path| launch(bench, experiment, path, false))
}

pub fn resume(bench: &Workbench, Resume { folder, generations, rounds }: Resume) -> Result<()> {
    let mut overrides = Document::empty();
    for (label, key, count) in
        [("Generations", "search.generations", generations), ("Rounds", "league.rounds", rounds)]
    {
        count.map(|count| fields::set(&bench.root, &mut overrides, label, key, count.into())).transpose()?;
    }
    let (path, experiment) = open(&bench.root, &folder, &overrides)?;
    launch(bench, experiment, &path, true)
}

pub fn describe(root: &Arc<Root>, folder: &str, status: &Status) -> Result<Value> {
    let (path, experiment) = open(root, folder, &Document::empty())?;
    let (state, settings) = (state(&path, status)?, &experiment.settings);
    let history = &state.lineage.history;
    let is_finished = status.phase.is_none()
        && !state.is_unfinished
        && (history.len() >= settings.generations() || state.growth.is_some() || settings.budget.is_given())
        && path.join(Folder::REPORT).exists();
    Ok(json!({
        "is_finished": is_finished,
        "findings": if is_finished { &state.findings[..] } else { &[] },
        "generations": settings.generations(),
        "rounds": settings.league.as_ref().map(|league| league.rounds),
        "population": settings.method.search.population,
        "fitness": experiment.fitness.in_words(),
        "curve": history.iter().map(|generation| [generation.best_fitness, generation.median_fitness]).collect::<Vec<_>>(),
    }))
}

pub fn cast(root: &Arc<Root>, folder: &str, status: &Status, pick: Pick) -> Result<Cast> {
    let (path, experiment) = open(root, folder, &Document::empty())?;
    let saved = |name: &str| {
        let name = pick.round.map_or(name.into(), |round| format!("{}/{round}-{name}", Folder::ROUNDS));
        root.source(Category::Brain, &root.name_of(&path.join(name)))
    };
    let own = match pick.generation {
        None => saved(Folder::CHAMPION)?,
        Some(_) if experiment.duel.is_some() => {
            return Err(Error::new("a league keeps the brains of its rounds, not those of its generations"));
        }
        Some(index) => {
            let history = state(&path, status)?.lineage.history;
            let generation =
                history.get(index).ok_or_else(|| Error::new("the search has no such generation"))?;
            let text = match (experiment.beginning, experiment.sketch.parse_holes(&generation.best)) {
                (Beginning::Holes, Err(error)) => return Err(Error::about(&path, error.message)),
                (Beginning::Holes, Ok(holes)) => experiment.sketch.text_with(&holes),
                _ => generation.best.concat(),
            };
            root.typed(&format!("the best of generation {}", index + 1), &text)
        }
    };
    let own = (experiment.side, own);
    Ok(match experiment.duel.filter(|_| pick.trick) {
        Some(duel) => (duel.open, vec![own, (duel.attacker, saved(Folder::TRICK)?)]),
        None => (experiment.judging, vec![own]),
    })
}
