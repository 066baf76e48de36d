//! The `[search]` table of an experiment.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Brains in each generation
    #[default(300)]
    #[schemars(range(min = 2, max = 100_000))]
    pub population: usize,
    /// Generations, counting the first population
    #[default(40)]
    #[schemars(range(min = 1, max = 100_000))]
    pub generations: usize,
    /// The best brains that go on unchanged; at most half of the population do
    #[default(5)]
    #[schemars(range(min = 0, max = 50_000))]
    pub elites: usize,
    /// A parent is the best of this many random brains
    #[default(7)]
    #[schemars(range(min = 1, max = 1000))]
    pub tournament: usize,
    /// The share of breedings that swap subtrees between two parents. What the shares leave over is copied
    #[default(0.3)]
    #[schemars(range(min = 0, max = 1))]
    pub crossover: f64,
    /// The share that change one parent
    #[default(0.7)]
    #[schemars(range(min = 0, max = 1))]
    pub mutation: f64,
    /// The chance that a crossover point is a function, not a leaf
    #[default(0.9)]
    #[schemars(range(min = 0, max = 1))]
    pub inner_points: f64,
    /// Draw the second crossover point among those that fit. If false, try one blind pair, and copy on a misfit
    #[default(true)]
    pub fitting_points: bool,
    /// The least depth of a first tree; a lone leaf has depth 1
    #[default(2)]
    #[schemars(range(min = 1, max = 12))]
    pub min_first_depth: usize,
    /// The greatest depth of a first tree. Half are full and half are grown
    #[default(4)]
    #[schemars(range(min = 1, max = 12))]
    pub max_first_depth: usize,
    /// No bred tree is deeper
    #[default(17)]
    #[schemars(range(min = 1, max = 100))]
    pub max_depth: usize,
    /// No bred tree has more nodes
    #[default(60)]
    #[schemars(range(min = 1, max = 100_000))]
    pub max_nodes: usize,
    /// Of brains whose first episodes end exactly alike, rank all but the smallest last
    #[default(false)]
    pub drop_twins: bool,
    /// Whether random constants are leaves
    #[default(true)]
    pub constants: bool,
    /// The leaves to build from, and the lists to go over, by name. Empty means all in scope but the optional sensors
    pub leaves: Vec<String>,
    /// The functions to build from; `-` subtracts and `neg` negates. Empty means all in scope but the optional ones
    pub functions: Vec<String>,
    /// Leaves and functions to leave out
    pub without: Vec<String>,
    /// Optional sensors to add to the leaves. `nearest` stands for all that begin `nearest.`
    pub extra_sensors: Vec<String>,
}

/// Why a search cannot run with these settings.
#[derive(Debug)]
pub struct Refusal {
    /// The setting at fault, within `[search]`.
    pub key: &'static str,
    pub message: String,
}

/// Whether an entry of `extra_sensors` stands for this optional sensor.
pub(crate) fn is_named(sensor: &str, entry: &str) -> bool {
    sensor.strip_prefix(entry).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

impl Settings {
    /// How many of a bred population, at its front, are the last one's best.
    pub fn elite_count(&self) -> usize {
        self.elites.min(self.population / 2)
    }

    pub fn takes_sensor(&self, name: &str, is_optional: bool) -> bool {
        let has = |list: &[String]| list.iter().any(|listed| listed == name);
        let is_extra = || is_optional && self.extra_sensors.iter().any(|entry| is_named(name, entry));
        ((self.leaves.is_empty() && !is_optional) || has(&self.leaves) || is_extra()) && !has(&self.without)
    }

    pub(crate) fn takes_function(&self, name: &str, is_optional: bool) -> bool {
        let has = |list: &[String]| list.iter().any(|listed| listed == name);
        ((self.functions.is_empty() && !is_optional) || has(&self.functions)) && !has(&self.without)
    }

    pub(crate) fn check(&self) -> Result<(), Refusal> {
        let refuse = |key, message: &str| Err(Refusal { key, message: message.into() });
        if self.crossover + self.mutation > 1.0 + 1e-9 {
            let (crossover, mutation) = (self.crossover, self.mutation);
            return refuse(
                "crossover",
                &format!("`crossover` ({crossover}) and `mutation` ({mutation}) add up to more than 1"),
            );
        }
        if self.min_first_depth > self.max_first_depth {
            return refuse("min_first_depth", "it is above `max_first_depth`");
        }
        if self.max_first_depth > self.max_depth {
            return refuse("max_depth", "it is below `max_first_depth`");
        }
        Ok(())
    }
}
