//! A call, or a whole command line, that runs on threads of its own. Python polls it for events, so Ctrl-C and callbacks stay on Python's thread.

use crate::without_panic;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use sparrer::embed::calls::{Host, Listener, Meter, Request, from_json, on_threads, to_json};
use sparrer::embed::{Cluster, Reply, Stop, command_line_for};
use std::ffi::OsString;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

enum Event {
    Progress(usize, usize, String),
    Jobs(Vec<String>, Sender<Reply>),
    /// With a scheduler's address. The reply says whether it is there.
    Connect(String, Sender<Reply>),
    /// With the answer as JSON, its text for people, and its page.
    Done(PyResult<(String, String, Option<String>)>),
    Exit(PyResult<u8>),
}

struct Executor {
    slots: Arc<AtomicUsize>,
    events: Sender<Event>,
}

impl Cluster for Executor {
    fn slots(&self) -> usize {
        self.slots.load(Relaxed)
    }

    fn submit(&self, jobs: Vec<String>, replies: Sender<Reply>) {
        // If nobody listens any more, the replies' end is dropped, which the command reports.
        let _ = self.events.send(Event::Jobs(jobs, replies));
    }
}

impl Listener for Executor {
    fn note(&self, text: &str) {
        let _ = self.events.send(Event::Progress(0, 0, text.into()));
    }

    fn meter(&self, done: usize, total: usize, unit: &'static str) -> Box<dyn Meter> {
        Box::new(Count { events: self.events.clone(), done: done.into(), total, unit })
    }
}

struct Count {
    events: Sender<Event>,
    done: AtomicUsize,
    total: usize,
    unit: &'static str,
}

impl Meter for Count {
    /// Python hears of each hundredth.
    fn add(&self, count: usize) {
        let (before, total) = (self.done.fetch_add(count, Relaxed), self.total.max(1));
        let done = before + count;
        if done * 100 / total > before * 100 / total {
            let _ = self.events.send(Event::Progress(done, total, format!("{done}/{total} {}", self.unit)));
        }
    }

    fn say(&self, done: Option<usize>, message: &str, line: Option<&str>) {
        done.inspect(|done| self.done.store(*done, Relaxed));
        let line = line.unwrap_or(message).into();
        let _ = self.events.send(Event::Progress(self.done.load(Relaxed), self.total, line));
    }
}

#[pyclass(frozen)]
struct Replies(Sender<Reply>);

#[pymethods]
impl Replies {
    /// A command that has ended takes no more, which is no error.
    fn send(&self, place: usize, ok: bool, text: String) {
        let _ = self.0.send((place, if ok { Ok(text) } else { Err(text) }));
    }
}

#[pyclass(frozen)]
pub struct Task {
    stop: Stop,
    slots: Arc<AtomicUsize>,
    events: Mutex<Receiver<Event>>,
}

impl Task {
    fn spawn(
        slots: usize,
        run: impl FnOnce(Arc<Executor>, Stop) -> Event + Send + 'static,
    ) -> PyResult<Task> {
        let ((sender, events), slots) = (channel(), Arc::new(AtomicUsize::new(slots)));
        let executor = Arc::new(Executor { slots: slots.clone(), events: sender.clone() });
        let task = Task { stop: Stop::default(), slots, events: Mutex::new(events) };
        let stop = task.stop.clone();
        std::thread::Builder::new().spawn(move || drop(sender.send(run(executor, stop))))?;
        Ok(task)
    }
}

#[pymethods]
impl Task {
    /// Answers a request, which is JSON, and prints nothing. With slots, its episodes come out as jobs.
    #[staticmethod]
    fn call(request: String, threads: Option<usize>, slots: usize, shows_pages: bool) -> PyResult<Task> {
        Task::spawn(slots, move |executor, stop| {
            let cluster = (slots > 0).then(|| executor.clone() as _);
            let host = Host { stop, cluster, shows_pages, ..Host::new(executor) };
            Event::Done(without_panic(|| {
                let result = on_threads(threads, || from_json::<Request>(&request)?.answer(&host));
                let json = to_json(&result);
                match result {
                    Ok(answer) => (json, answer.text, answer.page),
                    Err(error) => (json, error.render(false), None),
                }
            }))
        })
    }

    /// It prints, and listens for signals, as the command that cargo builds does.
    #[staticmethod]
    fn command(arguments: Vec<OsString>) -> PyResult<Task> {
        Task::spawn(1, |cluster, stop| {
            let connect = move |address: &str| {
                let (reply, replies) = channel();
                let _ = cluster.events.send(Event::Connect(address.into(), reply));
                replies.recv().map_err(|_| "there was no answer")?.1.map(|_| cluster.clone() as _)
            };
            Event::Exit(without_panic(|| command_line_for(arguments, stop, Some(Box::new(connect)))))
        })
    }

    /// For the next round of jobs.
    fn set_slots(&self, slots: usize) {
        self.slots.store(slots, Relaxed);
    }

    fn stop(&self) {
        self.stop.set();
    }

    /// A tuple that begins with the event's kind, or `None` if none comes in so many seconds.
    fn next(&self, py: Python, seconds: f64) -> PyResult<Py<PyAny>> {
        let event =
            py.detach(|| self.events.lock().ok()?.recv_timeout(Duration::from_secs_f64(seconds)).ok());
        match event {
            None => Ok(py.None()),
            Some(Event::Progress(done, total, line)) => ("progress", done, total, line).into_py_any(py),
            Some(Event::Jobs(jobs, replies)) => ("jobs", jobs, Replies(replies)).into_py_any(py),
            Some(Event::Connect(address, reply)) => ("connect", address, Replies(reply)).into_py_any(py),
            Some(Event::Done(result)) => ("done", result?).into_py_any(py),
            Some(Event::Exit(code)) => ("done", code?).into_py_any(py),
        }
    }
}
