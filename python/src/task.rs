//! A command that runs on threads of its own. Python polls it for events, so Ctrl-C and callbacks stay on Python's thread.

use crate::without_panic;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use sparrer::embed::{Cluster, Host, Reply, Stop, call, command_line_for};
use std::ffi::OsString;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

enum Event {
    Progress(u64, u64, String),
    Jobs(Vec<String>, Sender<Reply>),
    /// With a scheduler's address. The reply says whether it is there.
    Connect(String, Sender<Reply>),
    Done(PyResult<(String, String)>),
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
        host: impl FnOnce(Executor) -> Host,
        run: impl FnOnce(&Host) -> Event + Send + 'static,
    ) -> PyResult<Task> {
        let (sender, events) = channel();
        let slots = Arc::new(AtomicUsize::new(slots));
        let host = host(Executor { slots: slots.clone(), events: sender.clone() });
        let stop = host.stop.clone();
        std::thread::Builder::new().spawn(move || drop(sender.send(run(&host))))?;
        Ok(Task { stop, slots, events: Mutex::new(events) })
    }
}

#[pymethods]
impl Task {
    /// It prints nothing. With slots, its episodes come out as jobs.
    #[staticmethod]
    fn call(arguments: Vec<OsString>, slots: usize) -> PyResult<Task> {
        let host = |cluster: Executor| {
            let events = cluster.events.clone();
            Host {
                listener: Some(Arc::new(move |done, total, line| {
                    drop(events.send(Event::Progress(done, total, line.into())))
                })),
                cluster: (slots > 0).then(|| Arc::new(cluster) as _),
                ..Host::default()
            }
        };
        Task::spawn(slots, host, |host| Event::Done(without_panic(|| call(host, arguments))))
    }

    /// It prints, and listens for signals, as the command that cargo builds does.
    #[staticmethod]
    fn command(arguments: Vec<OsString>) -> PyResult<Task> {
        let host = |cluster: Executor| {
            let cluster = Arc::new(cluster);
            let connect = move |address: &str| {
                let (reply, replies) = channel();
                let _ = cluster.events.send(Event::Connect(address.into(), reply));
                replies.recv().map_err(|_| "there was no answer")?.1.map(|_| cluster.clone() as _)
            };
            Host { connect: Some(Box::new(connect)), ..Host::default() }
        };
        Task::spawn(1, host, |host| Event::Exit(without_panic(|| command_line_for(host, arguments))))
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
