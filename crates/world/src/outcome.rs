//! What an episode ends with.

use crate::Digest;
use crate::stats::Bounds;
use serde::{Deserialize, Serialize};

/// A number that an episode ends with.
#[derive(Clone, Debug)]
pub struct Metric {
    pub name: String,
    /// It reads after "NAME is", and is empty if the world does not say.
    pub meaning: String,
    pub bounds: Bounds,
    /// It can rise while nobody fights, as a clock does.
    pub is_timed: bool,
}

impl Metric {
    pub fn new(name: impl Into<String>, meaning: impl Into<String>, bounds: Bounds) -> Metric {
        Metric { name: name.into(), meaning: meaning.into(), bounds, is_timed: false }
    }
}

/// The first time that a seat broke one of its side's rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Breach {
    pub rule: String,
    /// What the rule says.
    pub text: String,
    pub seat: usize,
    pub time: f64,
}

/// The result of one episode.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub ticks: u64,
    pub timed_out: bool,
    /// In the order of [`all_metrics`].
    #[serde(with = "as_bits")]
    pub metrics: Vec<f64>,
    /// The seats that dropped an action or a memory's update, because a value was not finite.
    pub non_finite_seats: Vec<usize>,
    /// In the order of their times, if the scenario has rules.
    pub breaches: Vec<Breach>,
    /// How a side was seen to play, if that was asked for.
    #[serde(with = "as_bits")]
    pub style: Vec<f64>,
    /// Of all its states, if one was kept.
    pub digest: Option<Digest>,
}

/// JSON has no NaN.
mod as_bits {
    pub fn serialize<S: serde::Serializer>(values: &[f64], out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(values.iter().map(|value| value.to_bits()))
    }

    pub fn deserialize<'de, D: serde::Deserializer<'de>>(given: D) -> Result<Vec<f64>, D::Error> {
        Ok(<Vec<u64> as serde::Deserialize>::deserialize(given)?.into_iter().map(f64::from_bits).collect())
    }
}
