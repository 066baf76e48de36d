//! The settings of an experiment's file, apart from its scenario.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

#[derive(Clone, Debug, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Heads the report, and names the folder under `runs`; the file's name if left out
    pub name: Option<String>,
    /// The sketch whose holes are filled: a built-in name or a file
    pub brain: Option<String>,
    /// The side or seat that it plays; the scenario's first side if left out
    pub side: Option<String>,
    /// The brain that the champion is set against, as written; the side's usual brain if left out
    pub baseline: Option<String>,
    /// The fitness, where lower is better: an expression over one episode's metrics
    pub minimize: Option<String>,
    /// The fitness, where higher is better. Give this or `minimize`
    pub maximize: Option<String>,
    /// Picks the first population, the breeding and all starts
    #[default(1)]
    pub seed: u64,
    pub search: sparrer_evolve::Settings,
    pub training: Training,
    pub validation: Validation,
    pub test: Test,
}

#[derive(Clone, Debug, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Training {
    /// The starts in each round of a generation's race. One number is no race
    #[default(vec![8])]
    #[schemars(length(min = 1, max = 10), inner(range(min = 1, max = 10_000)))]
    pub starts: Vec<usize>,
    /// The share of a round's brains that go on to the next. Elites always do
    #[default(0.3)]
    #[schemars(range(min = 0, max = 1))]
    pub keep: f64,
    /// Whether each generation gets new starts
    #[default(true)]
    pub fresh: bool,
}

#[derive(Clone, Debug, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Validation {
    /// How many of the latest generations' best race for the title. With 0, the best in training is champion
    #[default(16)]
    #[schemars(range(min = 0, max = 1000))]
    pub finalists: usize,
    /// The starts in each round of that race
    #[default(vec![50, 150])]
    #[schemars(length(min = 1, max = 10), inner(range(min = 1, max = 10_000)))]
    pub starts: Vec<usize>,
    /// The share that go on after each round
    #[default(0.25)]
    #[schemars(range(min = 0, max = 1))]
    pub keep: f64,
}

#[derive(Clone, Debug, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Test {
    /// The unseen starts on which champion and baseline are reported
    #[default(500)]
    #[schemars(range(min = 1, max = 100_000))]
    pub starts: usize,
    /// The metric to report; the side's usual one if left out
    pub metric: Option<String>,
}
