//! A brain as a policy, with senses as a dict.

use crate::senses::{fill, status};
use crate::{raised, without_panic};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyList;
use sparrer::embed::foreign::Readings;
use sparrer::{Failure, Senses};

#[pyclass]
pub struct Policy(sparrer::Policy);

/// A list has the role's readings in their order.
fn fill_either_way(senses: &mut Senses, sensed: &Bound<PyAny>) -> Result<(), Failure> {
    let Some(role) = senses.role.clone().filter(|_| sensed.is_instance_of::<PyList>()) else {
        return fill(senses, sensed);
    };
    Readings::in_order(&role, sensed.extract()?).map(|readings| readings.add_to(senses))
}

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
        self.0.actions().iter_mut().zip(statuses).for_each(|(action, code)| action.status = status(code));
        without_panic(|| {
            let actions = self.0.update(|own| fill_either_way(own, senses)).map_err(raised)?;
            let calls =
                actions.iter().map(|action| (action.name.as_str(), &action.arguments[..], action.seat));
            calls.collect::<Vec<_>>().into_py_any(senses.py())
        })?
    }

    fn skipped(&self) -> u64 {
        self.0.skipped()
    }

    fn goal(&self) -> Option<&str> {
        self.0.goal()
    }
}
