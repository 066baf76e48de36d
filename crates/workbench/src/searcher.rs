//! Runs one search at a time on threads of its own, be it for a champion or for a trick, and tells how far it is.

use super::{Workbench, lock};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sparrer_engine::setup::Setup;
use sparrer_files::{Error, Result, Source, Stop};
use sparrer_methods::calls::on_threads;
use sparrer_methods::search::Generation;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

/// Where the brains that a search found play, each with its side or seat. The last is the one that is asked about.
pub type Cast = (Setup, Vec<(String, Arc<Source>)>);

pub struct Searcher {
    latest: Mutex<Option<Search>>,
    threads: usize,
}

struct Search {
    path: PathBuf,
    stop: Stop,
    thread: JoinHandle<()>,
    status: Arc<Mutex<Status>>,
}

#[derive(Clone, Default, Serialize)]
pub struct Status {
    /// `None` once it has ended.
    pub phase: Option<String>,
    pub errors: Vec<Value>,
    #[serde(skip)]
    pub history: Vec<Generation>,
    /// An exploit's episodes so far, and about how many there will be.
    pub episodes: Option<[usize; 2]>,
}

#[derive(Deserialize)]
pub struct Halt {
    /// A tab stops only the search that it shows.
    folder: Option<String>,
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

    pub fn status_of(&self, path: &Path) -> Status {
        let latest = lock(&self.latest);
        let own = latest.as_ref().filter(|search| search.path == path);
        own.map(|search| lock(&search.status).clone()).unwrap_or_default()
    }

    /// `open` takes the folder before this answers, and gives the search with its first status. `run` goes on afterwards.
    pub fn launch<T: Send + 'static>(
        &self,
        path: &Path,
        open: impl FnOnce(&Stop) -> Result<(T, Status)> + Send,
        run: impl FnOnce(T, &Stop, &Mutex<Status>) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        let mut latest = lock(&self.latest);
        if latest.as_ref().is_some_and(|search| lock(&search.status).phase.is_some()) {
            return Err(Error::new("another search is running").help("stop it first, under Evolve"));
        }
        let (stop, threads) = (Stop::default(), Some(self.threads));
        let (search, status) = on_threads(Some(1), || open(&stop))?;
        let status = Arc::new(Mutex::new(status));
        let thread = std::thread::spawn({
            let (status, stop) = (status.clone(), stop.clone());
            move || {
                let ended = on_threads(threads, || run(search, &stop, &status));
                let errors = ended.err().filter(|_| !stop.is_set()).map(|error| error.to_json());
                let mut status = lock(&status);
                (status.phase, status.errors) = (None, errors.unwrap_or_default());
            }
        });
        *latest = Some(Search { path: path.into(), stop, thread, status });
        Ok(())
    }
}

/// Launches a search in a new folder under `runs`, and gives that.
pub fn in_new_folder(
    bench: &Workbench,
    stem: &str,
    launch: impl FnOnce(&Path) -> Result<()>,
) -> Result<String> {
    let path = bench.root.new_folder("runs", stem)?;
    // Only an empty folder can be removed so.
    launch(&path).inspect_err(|_| drop(std::fs::remove_dir(&path)))?;
    Ok(bench.root.name_of(&path))
}

/// It answers once the search has let go of its folder.
pub fn stop(bench: &Workbench, Halt { folder }: Halt) -> Result<()> {
    let shown = folder.map(|folder| bench.root.resolve(folder)).transpose()?;
    if shown.is_none() || shown == bench.searcher.busy_in() {
        bench.searcher.stop_and_wait();
    }
    Ok(())
}
