//! A brain as a policy, with senses as a dict.

use crate::world::{calls, fill, set_statuses};
use crate::{raised, without_panic};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

#[pyclass]
pub struct Policy(sparrer::Policy);

#[pymethods]
impl Policy {
    #[new]
    fn new(brain: &str, is_text: bool, role: Option<&str>) -> PyResult<Policy> {
        let open = if is_text { sparrer::Policy::from_text } else { sparrer::Policy::open };
        without_panic(|| open(brain, role))?.map(Policy).map_err(raised)
    }

    fn set_tactic(&mut self, name: &str) -> PyResult<()> {
        self.0.set_tactic(name).map_err(raised)
    }

    fn set_param(&mut self, name: &str, value: &str) -> PyResult<()> {
        self.0.set_param(name, value).map_err(raised)
    }

    fn reset(&mut self, seed: u64) {
        self.0.reset(seed);
    }

    /// The statuses are of the last update's actions.
    fn update(&mut self, senses: &Bound<PyAny>, statuses: Vec<u32>) -> PyResult<Py<PyAny>> {
        set_statuses(self.0.actions(), &statuses);
        without_panic(|| {
            calls(self.0.update(|own| fill(own, senses)).map_err(raised)?).into_py_any(senses.py())
        })?
    }

    fn skipped(&self) -> u64 {
        self.0.skipped()
    }

    fn goal(&self) -> Option<&str> {
        self.0.goal()
    }
}
