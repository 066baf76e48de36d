//! How much a search may spend before its test.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Budget {
    /// The most ticks that it simulates before its test
    #[schemars(range(min = 1, max = 1_000_000_000_000_000_u64))]
    pub steps: Option<u64>,
    /// The most time that it takes before its test. The champion then depends on the machine
    #[schemars(range(min = 0.001, max = 1_000_000))]
    pub minutes: Option<f64>,
    /// Only a budget that nobody gave has this limit.
    #[serde(skip)]
    pub episodes: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Spent {
    pub ticks: u64,
    pub episodes: u64,
    pub seconds: f64,
}

impl std::ops::AddAssign for Spent {
    fn add_assign(&mut self, more: Spent) {
        self.ticks += more.ticks;
        self.episodes += more.episodes;
        self.seconds += more.seconds;
    }
}

impl Budget {
    pub fn is_given(&self) -> bool {
        self.steps.is_some() || self.minutes.is_some()
    }

    /// Of the limit that is nearest.
    pub fn share_of(&self, spent: Spent) -> f64 {
        let shares = [
            self.steps.map(|steps| spent.ticks as f64 / steps as f64),
            self.episodes.map(|episodes| spent.episodes as f64 / episodes as f64),
            self.minutes.map(|minutes| spent.seconds / 60.0 / minutes),
        ];
        shares.into_iter().flatten().fold(0.0, f64::max)
    }
}
