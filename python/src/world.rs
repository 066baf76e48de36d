//! A Python world as one of Sparrer's. The objects that it calls are those of `sparrer._worlds`.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat};
use sparrer::embed::Interpreter;
use sparrer::{Action, Failure, Phase, Senses, Simulator, Status, World};
use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};
use std::thread::ThreadId;

/// Its type and message, and where it was raised.
fn described(py: Python, error: PyErr) -> Failure {
    let text = py
        .import("sparrer._worlds")
        .and_then(|worlds| worlds.call_method1("describe", (error.clone_ref(py).into_value(py),)));
    text.and_then(|text| text.extract::<String>()).unwrap_or_else(|_| error.to_string()).into()
}

fn attached<T>(work: impl FnOnce(Python) -> PyResult<T>) -> Result<T, Failure> {
    Python::try_attach(|py| work(py).map_err(|error| described(py, error)))
        .unwrap_or_else(|| Err("Python has shut down".into()))
}

fn number(name: &str, value: &Bound<PyAny>) -> Result<f64, Failure> {
    value.extract().map_err(|_| format!("`{name}` must be a number or a bool, not {value:?}").into())
}

/// A thing's `id` may be left out. It is then its place in its list.
fn add_thing(senses: &mut Senses, name: &str, place: u32, thing: &Bound<PyAny>) -> Result<(), Failure> {
    let thing =
        thing.cast::<PyDict>().map_err(|_| format!("each item of `{name}` must be a dict of its fields"))?;
    let (mut id, mut fields) = (place, Vec::new());
    for (field, value) in thing {
        match field.to_string() {
            field if field == "id" => {
                id =
                    value.extract().map_err(|_| format!("an id in `{name}` must be a whole number from 0"))?
            }
            field => fields.push((number(&field, &value)?, field)),
        }
    }
    senses.add(name, id, &fields.iter().map(|(value, field)| (field.as_str(), *value)).collect::<Vec<_>>())
}

/// From a dict of numbers, things (dicts, or `None` while not known) and lists of things.
pub fn fill(senses: &mut Senses, sensed: &Bound<PyAny>) -> Result<(), Failure> {
    for (name, value) in
        sensed.cast::<PyDict>().map_err(|_| format!("senses must be a dict, not {sensed:?}"))?
    {
        let name =
            name.extract::<&str>().map_err(|_| format!("a sensor's name must be a str, not {name:?}"))?;
        if let Ok(value) = value.cast::<PyFloat>() {
            senses.set(name, value.value())?;
        } else if value.is_instance_of::<PyDict>() {
            add_thing(senses, name, 0, &value)?;
        } else if let Ok(items) = value.extract::<Vec<Bound<PyAny>>>() {
            (0..).zip(&items).try_for_each(|(place, item)| add_thing(senses, name, place, item))?;
        } else if !value.is_none() {
            senses.set(name, number(name, &value)?)?;
        }
    }
    Ok(())
}

pub fn calls(actions: &[Action]) -> Vec<(&str, &[f64])> {
    actions.iter().map(|action| (action.name.as_str(), &action.arguments[..])).collect()
}

/// Each is 0 for active, 1 for completed or 2 for failed.
pub fn set_statuses(actions: &mut [Action], statuses: &[u32]) {
    for (action, status) in actions.iter_mut().zip(statuses) {
        action.status = [Status::Active, Status::Completed, Status::Failed][(*status as usize).min(2)];
    }
}

struct Episode(Py<PyAny>);

impl World for Episode {
    fn sense(&mut self, senses: &mut Senses) -> Result<(), Failure> {
        attached(|py| Ok(fill(senses, &self.0.bind(py).call_method0(pyo3::intern!(py, "sense"))?)))?
    }

    fn step(&mut self, actions: &mut [Action]) -> Result<Phase, Failure> {
        let (is_over, timed_out, statuses): (bool, bool, Vec<u32>) = attached(|py| {
            self.0.bind(py).call_method1(pyo3::intern!(py, "step"), (calls(actions),))?.extract()
        })?;
        set_statuses(actions, &statuses);
        Ok(match (is_over, timed_out) {
            (true, _) => Phase::Ended,
            (false, true) => Phase::TimedOut,
            (false, false) => Phase::Running,
        })
    }

    fn measure(&mut self) -> Result<Vec<f64>, Failure> {
        attached(|py| self.0.bind(py).call_method0("measure")?.extract())
    }
}

struct CPython;

/// Python's own number for each thread that is inside a world's code.
static INSIDE: LazyLock<Mutex<HashMap<ThreadId, u64>>> = LazyLock::new(Mutex::default);

#[pyfunction]
pub fn threads_inside() -> usize {
    INSIDE.lock().map_or(0, |inside| inside.len())
}

impl Interpreter for CPython {
    fn enter(&self, work: &mut (dyn FnMut() + Send)) {
        // Taking the GIL for each call would cost more than a step. The world's own Python code lets other threads in.
        Python::try_attach(|py| {
            let (thread, ident) = (
                std::thread::current().id(),
                py.import("_thread").and_then(|it| it.call_method0("get_ident")?.extract()),
            );
            drop(INSIDE.lock().map(|mut inside| ident.map(|ident| inside.insert(thread, ident))));
            work();
            drop(INSIDE.lock().map(|mut inside| inside.remove(&thread)));
        });
    }

    fn leave(&self) {
        // It swallows the errors of the worlds that it closes.
        let _ = attached(|py| py.import("sparrer._worlds")?.call_method0("close_own").map(drop));
    }

    fn interrupt(&self, thread: ThreadId) {
        // The thread is left behind whether or not this ends it.
        let _ = attached(|py| {
            let ident = INSIDE.lock().ok().and_then(|inside| inside.get(&thread).copied());
            ident
                .map(|ident| py.import("sparrer._worlds")?.call_method1("interrupt", (ident,)))
                .transpose()
                .map(drop)
        });
    }
}

/// `make` takes what follows `NAME:`, and the options as JSON.
#[pyfunction]
pub fn register(name: &str, make: Py<PyAny>) {
    sparrer::register(name, move |options| {
        let (role, metrics, (aim, is_higher_better), start): (
            String,
            Vec<String>,
            (String, bool),
            Py<PyAny>,
        ) = attached(|py| make.bind(py).call1((options.variant(), options.to_json()))?.extract())?;
        let simulator =
            Simulator::new(&role, move |seed| attached(|py| start.call1(py, (seed,))).map(Episode))?;
        let simulator = metrics.iter().fold(simulator, |simulator, name| simulator.metric(name));
        let simulator = if is_higher_better { simulator.maximize(&aim) } else { simulator.minimize(&aim) };
        Ok(Simulator { interpreter: Some(Arc::new(CPython)), ..simulator })
    });
}
