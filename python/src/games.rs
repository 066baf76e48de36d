//! Our worlds for a learner. Arrays cross as bytes, which NumPy takes without another copy.

use crate::{raised, without_panic};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use sparrer::embed::calls::{Staging, from_json};
use std::sync::Mutex;

#[pyclass(frozen)]
pub struct Games {
    games: Mutex<sparrer::embed::Games>,
    #[pyo3(get)]
    seat_names: Vec<String>,
    #[pyo3(get)]
    other_side: String,
    #[pyo3(get)]
    metric_names: Vec<String>,
    #[pyo3(get)]
    observation_names: Vec<String>,
    #[pyo3(get)]
    choices: Vec<usize>,
    #[pyo3(get)]
    warnings: Vec<String>,
}

type Bytes<'py> = Bound<'py, PyByteArray>;
/// For each game that is over: its place, whether it timed out, and its metrics.
type Ended = Vec<(usize, bool, Vec<f64>)>;

#[pymethods]
impl Games {
    #[new]
    fn new(
        py: Python,
        staging: &str,
        players: Vec<String>,
        reward: Option<&str>,
        count: usize,
    ) -> PyResult<Games> {
        let make = || {
            sparrer::embed::Games::new(&from_json::<Staging>(staging)?.scenario()?, &players, reward, count)
        };
        let games = py.detach(|| without_panic(make))?.map_err(|error| raised(error.render(false)))?;
        Ok(Games {
            seat_names: games.seat_names(),
            other_side: games.other_side().unwrap_or_default(),
            metric_names: games.metric_names(),
            observation_names: games.observation_names(),
            choices: games.choices(),
            warnings: games.warnings(),
            games: Mutex::new(games),
        })
    }

    fn scene(&self, game: usize) -> PyResult<sparrer::embed::Scene> {
        Ok(self.games.lock().map_err(raised)?.scene(game))
    }

    /// Gives observations (float32), rewards (float64) and who is present (bool), by game and seat.
    fn advance<'py>(
        &self,
        py: Python<'py>,
        seeds: Vec<Option<u64>>,
        choices: &[u8],
    ) -> PyResult<([Bytes<'py>; 3], Ended)> {
        let advance = || self.games.lock().map_err(raised)?.advance(&seeds, choices).map_err(raised);
        let steps = py.detach(|| without_panic(advance))??;
        let arrays: [Vec<u8>; 3] = [
            steps.iter().flat_map(|step| &step.observations).flat_map(|value| value.to_ne_bytes()).collect(),
            steps.iter().flat_map(|step| &step.rewards).flat_map(|value| value.to_ne_bytes()).collect(),
            steps.iter().flat_map(|step| &step.present).map(|is_present| u8::from(*is_present)).collect(),
        ];
        let ended = steps
            .into_iter()
            .enumerate()
            .filter_map(|(place, step)| Some((place, step.timed_out, step.metrics?)));
        Ok((arrays.map(|bytes| PyByteArray::new(py, &bytes)), ended.collect()))
    }
}
