//! Runs a user's code on a helper thread, so that one that hangs or panics can be left behind.

use serde::{Deserialize, Serialize};
use sparrer_files::Stop;
use sparrer_view::counted;
use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::ThreadId;
use std::time::{Duration, Instant};

/// An interpreter that a world's code runs in.
pub trait Runtime: Send + Sync {
    /// Runs the work, which may call into it many times.
    fn enter(&self, work: &mut (dyn FnMut() + Send));
    /// Closes what this thread has kept between episodes.
    fn leave(&self);
    /// Tries to end the work that this thread has entered with.
    fn interrupt(&self, thread: ThreadId);
}

/// How long an episode may take, and how often it is tried again.
#[derive(Clone)]
pub struct Patience {
    pub timeout: Duration,
    pub retries: u32,
    pub(super) runtime: Option<Arc<dyn Runtime>>,
    pub retried: Arc<Mutex<Retried>>,
}

/// The episodes that failed, and were tried again.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Retried {
    pub count: u64,
    /// The first in the alphabet, so that it does not depend on the threads.
    cause: Option<String>,
}

impl Retried {
    pub fn once(cause: String) -> Retried {
        Retried { count: 1, cause: Some(cause) }
    }

    pub fn in_words(&self) -> Option<String> {
        let (episodes, cause) = (counted(self.count as usize, "episode"), self.cause.as_ref()?);
        Some(format!("{episodes} failed and had a retry, which can bias the results; for example, {cause}"))
    }
}

type Task = Box<dyn FnOnce() + Send>;

thread_local! {
    /// It is kept, so that a simulator that must stay on one thread can, with `--threads 1`.
    static HELPER: RefCell<Option<(ThreadId, Sender<Task>)>> = const { RefCell::new(None) };
    static LAST_RUNTIME: Cell<Option<Arc<dyn Runtime>>> = const { Cell::new(None) };
    static IS_HELPER: Cell<bool> = const { Cell::new(false) };
}

const LOOK_AT_STOP: Duration = Duration::from_millis(50);

fn new_helper() -> std::io::Result<(ThreadId, Sender<Task>)> {
    let (sender, tasks) = channel::<Task>();
    let thread = std::thread::Builder::new().stack_size(16 << 20).spawn(move || {
        IS_HELPER.set(true);
        tasks.into_iter().for_each(|task| task());
    })?;
    Ok((thread.thread().id(), sender))
}

/// Lets the worlds that this thread's helper has played be closed where they were made, and lets the helper go.
pub fn dismiss_helper() {
    /// A world that hangs as it closes must not hold a finished command back.
    const LONGEST_WAIT: Duration = Duration::from_secs(10);
    if let Some(runtime) = LAST_RUNTIME.take().filter(|_| HELPER.with_borrow(Option::is_some)) {
        let patience = Patience::new(LONGEST_WAIT, 0, Some(runtime.clone()));
        let _ = patience.guard(Instant::now(), &Stop::default(), move || runtime.leave());
    }
    HELPER.take();
}

impl Patience {
    pub(super) fn new(timeout: Duration, retries: u32, runtime: Option<Arc<dyn Runtime>>) -> Patience {
        Patience { timeout, retries, runtime, retried: Arc::default() }
    }

    pub fn retried(&self) -> Retried {
        self.retried.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn note(&self, more: Retried) {
        let mut all = self.retried.lock().unwrap_or_else(PoisonError::into_inner);
        all.count += more.count;
        all.cause = all.cause.take().into_iter().chain(more.cause).min();
    }

    /// This thread's helper holds something of its world.
    pub(super) fn note_helper(&self) {
        LAST_RUNTIME.set(self.runtime.clone().or(LAST_RUNTIME.take()));
    }

    /// The work's result, or why there is none. Inside other guarded work it is simply called.
    pub fn guard<T: Send + 'static>(
        &self,
        began: Instant,
        stop: &Stop,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, String> {
        if IS_HELPER.get() {
            return Ok(work());
        }
        self.note_helper();
        let helper = HELPER
            .take()
            .map_or_else(new_helper, Ok)
            .map_err(|error| format!("cannot start a thread: {error}"))?;
        let ((answer, answers), runtime) = (channel(), self.runtime.clone());
        let task = move || {
            let mut work = Some(work);
            let mut run = || drop(work.take().map(|work| answer.send(catch_unwind(AssertUnwindSafe(work)))));
            match runtime {
                Some(runtime) => runtime.enter(&mut run),
                None => run(),
            }
        };
        helper.1.send(Box::new(task)).map_err(|_| "its thread has ended")?;
        loop {
            match answers.recv_timeout(LOOK_AT_STOP.min(self.timeout.saturating_sub(began.elapsed()))) {
                Ok(result) => {
                    HELPER.set(Some(helper));
                    return result
                        .map_err(|panic| format!("it panicked: {}", sparrer_files::panic_message(&*panic)));
                }
                Err(RecvTimeoutError::Timeout) if !stop.is_set() && began.elapsed() < self.timeout => {}
                Err(_) => break,
            }
        }
        self.runtime.iter().for_each(|runtime| runtime.interrupt(helper.0));
        Err(format!(
            "it did not end within `timeout_s`, {} s. Raise that, or end an endless episode with `tick_limit`",
            self.timeout.as_secs_f64()
        ))
    }
}
