//! The settings of an experiment's file, apart from its scenario.

use crate::growth;
use crate::search::{Budget, Method};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

#[derive(Clone, Debug, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Heads the report, and names the folder under `runs`; the file's name if left out
    pub name: Option<String>,
    /// The sketch whose holes are filled: a built-in name or a file. If left out, a brain is grown from the role
    pub brain: Option<String>,
    /// The side or seat that it plays; the scenario's first side if left out
    pub side: Option<String>,
    /// The brain that the champion is set against, as written; the side's usual brain if left out
    pub baseline: Option<String>,
    /// The fitness, where lower is better: an expression over one episode's metrics, or a table of weighted parts
    pub minimize: Option<String>,
    /// The fitness, where higher is better. Give this or `minimize`; with neither, it is the side's usual metric
    pub maximize: Option<String>,
    /// Brains rank by their mean fitness on this share of their starts, the worst ones. With 1, that is the plain mean
    #[default(1.0)]
    #[schemars(range(min = 0.01, max = 1))]
    pub worst_share: f64,
    /// Brains to begin with, whose holes fit the sketch if there is one: files, or folders that `imitate` or `evolve` wrote
    #[schemars(length(max = 1000))]
    pub first_population: Vec<String>,
    /// Whether the scenario's rules for its side bind the search: a brain that breaks them ranks behind all that do not
    #[default(true)]
    pub obey_rules: bool,
    /// Picks the first population, the breeding and all starts
    #[default(1)]
    pub seed: u64,
    #[serde(flatten)]
    pub method: Method,
    pub budget: Budget,
    pub growth: growth::Settings,
    pub test: Test,
    pub report: Report,
    pub rival: Option<Rival>,
    pub league: Option<League>,
}

#[derive(Clone, Debug, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct League {
    /// Each ends with a search for the trick that beats its champion. The first has the sketch, and each other trains for `search.generations`
    #[default(4)]
    #[schemars(range(min = 2, max = 100))]
    pub rounds: usize,
    /// The side that the tricks play; the scenario's other side if left out
    pub side: Option<String>,
    /// Whether conditions and goals may be added to the sketch. If false, only its holes change
    #[default(true)]
    pub structure: bool,
    /// The share of training starts that are played against the scenario's own opponent, not a trick
    #[default(0.35)]
    #[schemars(range(min = 0, max = 1))]
    pub own_share: f64,
    /// About how many episodes each round's search for a trick plays
    #[default(10_000)]
    #[schemars(range(min = 100, max = 10_000_000))]
    pub exploit_episodes: usize,
    /// The same for the fresh exploit that tests the champion; as many as `exploit` plays if left out
    #[schemars(range(min = 100, max = 10_000_000))]
    pub test_episodes: Option<usize>,
    /// The starts on which each champion meets each opponent
    #[default(100)]
    #[schemars(range(min = 2, max = 2000))]
    pub starts: usize,
}

impl Settings {
    /// Over all of a league's rounds.
    pub fn generations(&self) -> usize {
        self.method.search.generations * self.league.as_ref().map_or(1, |league| league.rounds - 1)
    }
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

#[derive(Clone, Debug, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Report {
    /// How many shorter forms of the champion to look for; 0 is none
    #[default(5)]
    #[schemars(range(min = 0, max = 30))]
    pub front: usize,
    /// The test starts on which the champion is explained. Its shorter forms play four times as many
    #[default(50)]
    #[schemars(range(min = 1, max = 100_000))]
    pub starts: usize,
}

/// Its `[rival.search]` is laid over `[search]`.
#[derive(Clone, Debug, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Rival {
    /// A second side that evolves against the first; the scenario's other side if left out
    pub side: Option<String>,
    /// Its sketch; the same as `brain` if left out
    pub brain: Option<String>,
    /// The first member of its hall of fame, and what its champion is set against; its side's usual brain if left out
    pub baseline: Option<String>,
    /// Its fitness; the opposite of the first side's if left out
    pub minimize: Option<String>,
    /// Or this
    pub maximize: Option<String>,
    /// The share of starts that either side plays against the other's whole hall of fame, not its latest best
    #[default(0.5)]
    #[schemars(range(min = 0, max = 1))]
    pub hall_share: f64,
}
