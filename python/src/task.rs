//! A command that runs on threads of its own. Python polls it for events, so Ctrl-C and callbacks stay on Python's thread.

use crate::without_panic;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use sparrer::embed::{Cluster, Host, Reply, Stop, call, command_line_for};
use std::ffi::OsString;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

enum Event {
    Progress(u64, u64, String),
    Jobs(Vec<String>, Sender<Reply>),
    /// The answer is how many slots the scheduler at this address has.
    Connect(String, Sender<Reply>),
    Done(PyResult<(String, String)>),
    Exit(PyResult<u8>),
}

struct Executor {
    slots: usize,
    events: Sender<Event>,
}

impl Cluster for Executor {
    fn slots(&self) -> usize {
        self.slots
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
    events: Mutex<Receiver<Event>>,
}

impl Task {
    fn spawn(
        host: impl FnOnce(&Sender<Event>) -> Host,
        run: impl FnOnce(&Host) -> Event + Send + 'static,
    ) -> PyResult<Task> {
        let (sender, events) = channel();
        let host = host(&sender);
        let stop = host.stop.clone();
        std::thread::Builder::new().spawn(move || drop(sender.send(run(&host))))?;
        Ok(Task { stop, events: Mutex::new(events) })
    }
}

#[pymethods]
impl Task {
    /// It prints nothing. With slots, its episodes come out as jobs.
    #[staticmethod]
    fn call(arguments: Vec<OsString>, slots: usize) -> PyResult<Task> {
        let host = |events: &Sender<Event>| {
            let (cluster, events) = (Executor { slots, events: events.clone() }, events.clone());
            Host {
                listener: Some(Arc::new(move |done, total, line| {
                    drop(events.send(Event::Progress(done, total, line.into())))
                })),
                cluster: (slots > 0).then(|| Arc::new(cluster) as _),
                ..Host::default()
            }
        };
        Task::spawn(host, |host| Event::Done(without_panic(|| call(host, arguments))))
    }

    /// It prints, and listens for signals, as the command that cargo builds does.
    #[staticmethod]
    fn command(arguments: Vec<OsString>) -> PyResult<Task> {
        let host = |events: &Sender<Event>| {
            let events = events.clone();
            let connect = move |address: &str| {
                let (reply, replies) = channel();
                let _ = events.send(Event::Connect(address.into(), reply));
                let slots = replies.recv().map_err(|_| "there was no answer")?.1?;
                Ok(Arc::new(Executor { slots: slots.parse().unwrap_or(1), events: events.clone() }) as _)
            };
            Host { connect: Some(Box::new(connect)), ..Host::default() }
        };
        Task::spawn(host, |host| Event::Exit(without_panic(|| command_line_for(host, arguments))))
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
