//! Senses and statuses as Python gives them.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat};
use sparrer::{Failure, Senses, Status};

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

/// 0 is active, 1 completed and 2 failed.
pub fn status(code: u32) -> Status {
    [Status::Active, Status::Completed, Status::Failed][(code as usize).min(2)]
}
