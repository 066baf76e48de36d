//! How a user's Python code is entered, interrupted and closed, and what its exceptions become.

use pyo3::prelude::*;
use sparrer::Failure;
use sparrer::embed::Interpreter;
use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};
use std::thread::ThreadId;

/// Its type and message, and where it was raised.
fn described(py: Python, error: PyErr) -> Failure {
    let text = py
        .import("sparrer._worlds")
        .and_then(|worlds| worlds.call_method1("describe", (error.clone_ref(py).into_value(py),)));
    text.and_then(|text| text.extract::<String>()).unwrap_or_else(|_| error.to_string()).into()
}

pub fn attached<T>(work: impl FnOnce(Python) -> PyResult<T>) -> Result<T, Failure> {
    Python::try_attach(|py| work(py).map_err(|error| described(py, error)))
        .unwrap_or_else(|| Err("Python has shut down".into()))
}

pub struct CPython;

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

    fn interrupt(&self, thread: ThreadId) -> Option<String> {
        // The thread is left behind whether or not this ends it.
        let _ = attached(|py| {
            let ident = INSIDE.lock().ok().and_then(|inside| inside.get(&thread).copied());
            ident
                .map(|ident| py.import("sparrer._worlds")?.call_method1("interrupt", (ident,)))
                .transpose()
                .map(drop)
        });
        None
    }
}
