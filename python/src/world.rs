//! A Python world as one of Sparrer's. The objects that it calls are those of `sparrer._worlds`.

use crate::interpreter::{CPython, attached};
use crate::raised;
use crate::senses::{fill, status};
use base64::prelude::{BASE64_STANDARD, Engine};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyString};
use sparrer::embed::Start;
use sparrer::embed::foreign::{self, Description, Drawing, Game, Happening, Sensed, State};
use sparrer::{Action, Failure, Phase};
use std::collections::HashMap;
use std::sync::Arc;

struct Lent {
    game: Py<PyAny>,
    /// Where it goes back to. One that has failed does not.
    idle: Option<Py<PyList>>,
    description: Arc<Description>,
}

impl Drop for Lent {
    fn drop(&mut self) {
        let _ = attached(|py| self.idle.iter().try_for_each(|idle| idle.bind(py).append(&self.game)));
    }
}

/// As `sparrer._states` has it.
type Given<'py> = (Vec<Bound<'py, PyAny>>, u8, Option<Vec<u32>>, Option<String>);

fn state(description: &Description, (senses, phase, statuses, events): Given) -> Result<State, Failure> {
    let sensed = |(seat, sensed): (usize, &Bound<PyAny>)| match sensed.cast::<PyList>() {
        Ok(numbers) => description
            .sensed_in_order(seat, numbers.iter().map(|number| number.extract()).collect::<PyResult<_>>()?),
        _ if sensed.is_none() => Ok(Sensed::Absent),
        _ if sensed.cast::<PyString>().is_ok_and(|word| word == "waits") => Ok(Sensed::Waiting),
        _ => description.sensed_by_name(seat, |senses| fill(senses, sensed)),
    };
    Ok(State {
        seats: senses.iter().enumerate().map(sensed).collect::<Result<_, Failure>>()?,
        phase: [Phase::Running, Phase::Ended, Phase::TimedOut][usize::from(phase.min(2))],
        statuses: statuses.into_iter().flatten().map(status).collect(),
        events: events
            .map_or(Ok(Vec::new()), |events| Happening::read_all(serde_json::from_str(&events)?))?,
    })
}

fn png(pixels: &[u8], width: u32, height: u32) -> Result<String, Failure> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(pixels)?;
    Ok(format!("data:image/png;base64,{}", BASE64_STANDARD.encode(file)))
}

impl Lent {
    fn ask<T>(
        &mut self,
        call: impl FnOnce(&Bound<PyAny>, &Description) -> PyResult<Result<T, Failure>>,
    ) -> Result<T, Failure> {
        attached(|py| call(self.game.bind(py), &self.description)).flatten().inspect_err(|_| self.idle = None)
    }
}

fn states(description: &Description, given: &Bound<PyAny>) -> PyResult<Result<Vec<State>, Failure>> {
    let given = given.cast::<PyList>()?.iter().map(|one| Ok(state(description, one.extract()?)));
    given.collect()
}

impl Game for Lent {
    fn reset(&mut self, starts: &[Start]) -> Result<Vec<State>, Failure> {
        let starts: Vec<_> = starts.iter().map(|start| (start.seed.0, &start.own_players)).collect();
        self.ask(|game, description| {
            states(description, &game.call_method1(intern!(game.py(), "reset"), (starts,))?)
        })
    }

    fn step(&mut self, moves: &[(usize, &[Action])]) -> Result<Vec<State>, Failure> {
        self.ask(|game, description| {
            let py = game.py();
            let listed = PyList::empty(py);
            for (episode, actions) in moves {
                let calls =
                    actions.iter().map(|action| (action.name.as_str(), &action.arguments[..], action.seat));
                listed.append((episode, PyList::new(py, calls)?))?;
            }
            states(description, &game.call_method1(intern!(py, "step"), (listed,))?)
        })
    }

    fn measure(&mut self, episode: usize) -> Result<Vec<f64>, Failure> {
        self.ask(|game, description| {
            let values: HashMap<String, f64> =
                game.call_method1(intern!(game.py(), "measure"), (episode,))?.extract()?;
            Ok(description.measured(|name| values.get(name).copied()))
        })
    }

    fn advise(
        &mut self,
        episode: usize,
        seat: usize,
        player: &str,
    ) -> Result<Vec<(String, Vec<f64>)>, Failure> {
        self.ask(|game, _| {
            game.call_method1(intern!(game.py(), "advise"), (episode, seat, player))?.extract().map(Ok)
        })
    }

    fn draw(&mut self) -> Result<Drawing, Failure> {
        let drawn: String = self.ask(|game, _| game.call_method0("draw")?.extract().map(Ok))?;
        Drawing::read(serde_json::from_str(&drawn)?)
    }

    fn render(&mut self) -> Result<Option<String>, Failure> {
        self.ask(|game, _| {
            let frame: Option<(Bound<PyBytes>, u32, u32)> = game.call_method0("render")?.extract()?;
            Ok(frame.map(|(pixels, width, height)| png(pixels.as_bytes(), width, height)).transpose())
        })
    }
}

/// `make` takes what follows `NAME:`, and the options as JSON. It gives a description as JSON, and a function that lends an instance.
#[pyfunction]
pub fn register(name: &str, make: Py<PyAny>) {
    sparrer::register(name, move |options| {
        let (description, lend): (String, Py<PyAny>) =
            attached(|py| make.bind(py).call1((options.variant(), options.to_json()))?.extract())?;
        let mut simulator = foreign::simulator(serde_json::from_str(&description)?, move |description| {
            let (game, idle) = attached(|py| lend.bind(py).call0()?.extract())?;
            Ok(Box::new(Lent { game, idle: Some(idle), description: description.clone() }))
        })?;
        simulator.sides.iter_mut().for_each(|side| side.takes_policies = true);
        simulator.interpreter = Some(Arc::new(CPython));
        Ok(simulator)
    });
}

/// A role's table as JSON, with all that was left out.
#[pyfunction]
pub fn whole_role(role: &str, usual_name: &str) -> PyResult<String> {
    let table =
        foreign::whole_role(serde_json::from_str(role).map_err(raised)?, usual_name).map_err(raised)?;
    serde_json::to_string(&table).map_err(raised)
}
