//! Searches: one runs at a time on its own threads, exactly as `sparrer evolve` runs it, and earlier ones are read from their folders.

use super::root::Root;
use super::simulation::Simulation;
use super::staging::OTHER_SETTINGS;
use super::{Workbench, lock};
use serde::Deserialize;
use serde_json::{Value, json};
use sparrer_engine::live::{LoadedBrain, Script};
use sparrer_files::library::Category;
use sparrer_files::{self as files, Document, Error, Result, Stop};
use sparrer_methods::calls::{evolve, on_threads};
use sparrer_methods::experiment::{Experiment, Folder, Progress, State};
use sparrer_methods::search::Generation;
use sparrer_world::Seed;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

const MOST_REPORT_BYTES: usize = 64 << 20;

pub struct Searcher {
    latest: Mutex<Option<Search>>,
    threads: usize,
}

struct Search {
    path: PathBuf,
    stop: Stop,
    thread: JoinHandle<()>,
    status: Arc<Mutex<SearchStatus>>,
}

#[derive(Clone, Default)]
struct SearchStatus {
    history: Vec<Generation>,
    /// `None` once it has ended.
    phase: Option<&'static str>,
    errors: Vec<Value>,
    /// By its checkpoint, it has gone on since any champion and report were written.
    is_unfinished: bool,
}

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

/// A box of the form, as it was typed.
#[derive(Deserialize)]
struct Field {
    label: String,
    key: String,
    text: String,
}

#[derive(Deserialize)]
pub struct Halt {
    /// A tab stops only the search that it shows.
    folder: Option<String>,
}

#[derive(Deserialize)]
pub struct Within {
    folder: String,
    /// To resume, how many there are to be. To watch, whose best, counted from 0; with none, the champion.
    generations: Option<usize>,
    #[serde(default)]
    seed: u64,
}

impl Default for Searcher {
    fn default() -> Searcher {
        Searcher { latest: Mutex::default(), threads: rayon::current_num_threads() }
    }
}

impl Searcher {
    /// The folder of the search that is under way.
    pub fn busy_in(&self) -> Option<PathBuf> {
        lock(&self.latest)
            .as_ref()
            .filter(|search| lock(&search.status).phase.is_some())
            .map(|search| search.path.clone())
    }

    pub fn stop_and_wait(&self) {
        let search = lock(&self.latest).take();
        if let Some(search) = search {
            search.stop.set();
            // A thread that panicked has said so already.
            let _ = search.thread.join();
        }
    }

    fn status_of(&self, path: &Path) -> Option<SearchStatus> {
        lock(&self.latest)
            .as_ref()
            .filter(|search| search.path == path)
            .map(|search| lock(&search.status).clone())
    }

    fn launch(&self, experiment: Experiment, path: PathBuf, resumes: bool) -> Result<()> {
        let mut latest = lock(&self.latest);
        if latest.as_ref().is_some_and(|search| lock(&search.status).phase.is_some()) {
            return Err(Error::new("another search is running").help("stop it first"));
        }
        let (stop, threads) = (Stop::default(), Some(self.threads));
        let search = on_threads(Some(1), || evolve::Search::open(experiment, Some(&path), resumes, &stop))?;
        let status = Arc::new(Mutex::new(SearchStatus {
            history: search.state.lineage.history.clone(),
            phase: Some("evolving"),
            ..SearchStatus::default()
        }));
        let thread = std::thread::spawn({
            let (status, stop) = (status.clone(), stop.clone());
            move || {
                let ended = on_threads(threads, || run(search, &stop, &status));
                let errors = ended.err().filter(|_| !stop.is_set()).map(|error| error.to_json());
                let mut status = lock(&status);
                (status.phase, status.errors) = (None, errors.unwrap_or_default());
            }
        });
        *latest = Some(Search { path, stop, thread, status });
        Ok(())
    }
}

fn run(search: evolve::Search, stop: &Stop, status: &Mutex<SearchStatus>) -> Result<()> {
    let finished = search.run(stop, |progress| {
        let mut status = lock(status);
        match progress {
            Progress::Evolved(history) => {
                let known = status.history.len();
                status.history.extend_from_slice(&history[known..]);
            }
            Progress::Validating => status.phase = Some("picking the champion"),
            Progress::Tuned(..) => status.phase = Some("tuning its constants"),
            Progress::Shortening => status.phase = Some("shortening it"),
            Progress::InLeague(_) => status.phase = Some("searching for a trick"),
            Progress::Testing => status.phase = Some("testing the champion"),
        }
    });
    finished.map(drop)
}

pub fn is_search(folder: &Path) -> bool {
    [Folder::CHECKPOINT, files::OutFolder::LOCK].iter().any(|name| folder.join(name).exists())
        && folder.join(Folder::EXPERIMENT).exists()
}

/// A search's folder, none of whose files is a link that leads outside, and its experiment.
fn open(root: &Arc<Root>, folder: &str, overrides: &Document) -> Result<(PathBuf, Experiment)> {
    let path = root.resolve(folder)?;
    for entry in std::fs::read_dir(&path)
        .map_err(|error| files::io_error(Path::new(folder), "open this folder", error))?
        .flatten()
    {
        // What is not there under its name is a file that the search has just renamed.
        if entry.file_type().is_ok_and(|kind| !kind.is_file() && !kind.is_dir()) {
            root.file(entry.path())?;
        }
    }
    let source = root.source(Category::Experiment, &format!("{folder}/{}", Folder::EXPERIMENT))?;
    Ok((path, Experiment::load(&source, overrides)?))
}

fn history(bench: &Workbench, path: &Path) -> Result<SearchStatus> {
    let (status, checkpoint) =
        (bench.search.status_of(path).unwrap_or_default(), path.join(Folder::CHECKPOINT));
    if status.phase.is_some() || !checkpoint.exists() {
        return Ok(status);
    }
    let state = State::load(&checkpoint)?;
    Ok(SearchStatus { is_unfinished: state.is_unfinished, history: state.lineage.history, ..status })
}

/// Gives its folder.
pub fn start(bench: &Workbench, form: Start) -> Result<String> {
    let root = &bench.root;
    let experiment = experiment_of(root, form)?;
    let path = root.new_folder("runs", &format!("{}-seed{}", experiment.name, experiment.settings.seed))?;
    // Only an empty folder can be removed so.
    bench.search.launch(experiment, path.clone(), false).inspect_err(|_| drop(std::fs::remove_dir(&path)))?;
    Ok(root.name_of(&path))
}

fn experiment_of(
    root: &Arc<Root>,
    Start { experiment, brain, settings, fields }: Start,
) -> Result<Experiment> {
    let mut overrides = Document::parse(&root.typed(OTHER_SETTINGS, &settings))?;
    let mut set = |label: &str, key: &str, value| {
        if overrides.get(key).is_some() {
            return Err(overrides
                .error(key, format!("{label} sets this too"))
                .help("leave one of the two out"));
        }
        overrides.set(key, value, &root.typed(label, ""));
        Ok(())
    };
    for Field { label, key, text } in fields.iter().filter(|field| !field.text.trim().is_empty()) {
        let number = text.trim().parse::<i64>().map_err(|_| {
            Error::about(Path::new(label), format!("`{text}` is not a whole number")).help("give digits only")
        });
        set(label, key, number?.into())?;
    }
    brain.map(|brain| set("Sketch", "brain", brain.into())).transpose()?;
    Experiment::load(&root.source(Category::Experiment, &experiment)?, &overrides)
}

pub fn resume(bench: &Workbench, Within { folder, generations, .. }: Within) -> Result<()> {
    let mut overrides = Document::empty();
    if let Some(count) = generations.and_then(|count| i64::try_from(count).ok()) {
        overrides.set("search.generations", count.into(), &bench.root.typed("Generations", ""));
    }
    let (path, experiment) = open(&bench.root, &folder, &overrides)?;
    bench.search.launch(experiment, path, true)
}

/// It answers once the search has let go of its folder.
pub fn stop(bench: &Workbench, Halt { folder }: Halt) -> Result<()> {
    let shown = folder.map(|folder| bench.root.resolve(folder)).transpose()?;
    if shown.is_none() || shown == bench.search.busy_in() {
        bench.search.stop_and_wait();
    }
    Ok(())
}

pub fn status(bench: &Workbench, Within { folder, .. }: Within) -> Result<Value> {
    let (path, experiment) = open(&bench.root, &folder, &Document::empty())?;
    let (SearchStatus { history, phase, errors, is_unfinished }, settings) =
        (history(bench, &path)?, &experiment.settings);
    let is_finished = phase.is_none()
        && !is_unfinished
        && history.len() >= settings.generations()
        && path.join(Folder::REPORT).exists();
    Ok(json!({
        "name": experiment.name,
        "phase": phase,
        "is_finished": is_finished,
        "errors": errors,
        "report_token": bench.report_token.as_str(),
        "generations": settings.generations(),
        "population": settings.method.search.population,
        "fitness": experiment.fitness.in_words(),
        "curve": history.iter().map(|generation| [generation.best_fitness, generation.median_fitness]).collect::<Vec<_>>(),
    }))
}

/// Starts a run of one generation's best brain, or of the champion, and gives it with the brain's text.
pub fn best(bench: &Workbench, Within { folder, generations, seed }: Within) -> Result<Value> {
    let (path, experiment) = open(&bench.root, &folder, &Document::empty())?;
    let source = match generations {
        None => bench.root.source(Category::Brain, &bench.root.name_of(&path.join(Folder::CHAMPION)))?,
        Some(index) => {
            let history = history(bench, &path)?.history;
            let generation =
                history.get(index).ok_or_else(|| Error::new("the search has no such generation"))?;
            let holes = experiment
                .sketch
                .parse_holes(&generation.best)
                .map_err(|error| Error::about(&path, error.message))?;
            bench
                .root
                .typed(&format!("the best of generation {}", index + 1), &experiment.sketch.text_with(&holes))
        }
    };
    let (loaded, side) = (LoadedBrain::new(source.clone())?, &experiment.side);
    let names = |brain: &sparrer_lang::Brain| {
        let params = brain.params.iter().map(|param| param.name.clone());
        (
            brain.role.name().to_string(),
            params.chain(brain.tactic_names().map(String::from)).collect::<Vec<_>>(),
        )
    };
    // The seats' own tactics and params are the sketch's, and an edited champion may have others.
    if names(&loaded.brain) != names(&experiment.sketch) {
        let error = Error::about(Path::new(&source.name), "its params or tactics are no longer the sketch's");
        return Err(error.help("choose it as a side's brain under Watch"));
    }
    let setup = experiment.judging.with_variant(side, &source, &loaded.brain).into_start(Seed(seed))?;
    setup.check_runnable(&[])?;
    let seat = setup.seats.iter().position(|seat| seat.cast_by == *side);
    let run = Simulation::new(format!("{}, seed {seed}", source.name), setup, Seed(seed), Script::default());
    Ok(json!({ "run": bench.runs.add(Box::new(run)), "text": source.text, "seat": seat }))
}

/// A search's `report.html`, by its name.
pub fn report(bench: &Workbench, name: &str) -> Result<String> {
    let path = bench.root.file(name)?;
    if !path.ends_with(Folder::REPORT) || !path.parent().is_some_and(is_search) {
        return Err(Error::new("this is no search's report"));
    }
    files::read_text(&path, MOST_REPORT_BYTES)
}
