//! What is kept of a population: its history, its last generation, and how far its tuning came.

use serde::{Deserialize, Serialize};
use sparrer_files::csv_line;

/// One text for each hole.
pub type Texts = Vec<String>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Lineage {
    pub history: Vec<Generation>,
    /// The last generation, with each brain's rank.
    pub population: Vec<(usize, Texts)>,
    /// The brain whose constants were last tuned.
    #[serde(default)]
    pub tuned: Texts,
    #[serde(default)]
    pub tuning: Vec<TuningStep>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Generation {
    #[serde(with = "any_float")]
    pub best_fitness: f64,
    #[serde(with = "any_float")]
    pub median_fitness: f64,
    /// The best brain's breaches of the rules, for each start.
    #[serde(default)]
    pub best_breaches: f64,
    pub best_nodes: usize,
    pub mean_nodes: f64,
    /// Brains that differ in their text.
    pub distinct: usize,
    /// Distinct brains whose fitness was NaN.
    pub not_a_number: usize,
    pub best: Texts,
}

/// One generation of CMA-ES. With the seed, these orders are enough to bring it back to where it was.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TuningStep {
    pub order: Vec<usize>,
    /// Since the step before it, or since the last generation.
    #[serde(default)]
    pub ticks: u64,
    #[serde(with = "any_float")]
    pub best_fitness: f64,
    #[serde(with = "any_float")]
    pub median_fitness: f64,
}

/// JSON has no NaN or infinity, so a fitness is stored as text.
pub(crate) mod any_float {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(value: &f64, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(value)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
        String::deserialize(from)?.parse().map_err(D::Error::custom)
    }
}

impl Lineage {
    /// Becomes a copy of what it was one step later, without copying its long lists again.
    pub fn catch_up(&mut self, later: &Lineage) {
        self.history.extend_from_slice(&later.history[self.history.len()..]);
        // The tuning may have begun anew with its last step.
        self.tuning.truncate(later.tuning.len().saturating_sub(1));
        self.tuning.extend_from_slice(&later.tuning[self.tuning.len()..]);
        (self.population, self.tuned) = (later.population.clone(), later.tuned.clone());
    }

    /// A measure of its size.
    pub fn rows(&self) -> usize {
        self.history.len() + self.population.len() + self.tuning.len()
    }

    /// By turns, the last generation from its best down, and each earlier one's best from the latest back.
    pub fn finalists(&self, count: usize) -> Vec<&Texts> {
        let mut last: Vec<&(usize, Texts)> = self.population.iter().collect();
        last.sort_by_key(|(rank, _)| *rank);
        let mut earlier = self.history.iter().rev().map(|generation| &generation.best);
        let mut finalists = Vec::new();
        for texts in last.into_iter().flat_map(|(_, texts)| [Some(texts), earlier.next()]).flatten() {
            if finalists.len() < count && !finalists.contains(&texts) {
                finalists.push(texts);
            }
        }
        finalists
    }

    pub fn to_csv(&self) -> String {
        let mut bytes = csv_line([
            "generation",
            "best_fitness",
            "median_fitness",
            "best_nodes",
            "mean_nodes",
            "distinct",
            "nan_fitness",
        ]);
        for (row, number) in self.history.iter().zip(1..) {
            let counts =
                [row.best_nodes as f64, row.mean_nodes, row.distinct as f64, row.not_a_number as f64];
            let numbers = [f64::from(number), row.best_fitness, row.median_fitness].into_iter().chain(counts);
            bytes.extend(csv_line(numbers.map(|number| number.to_string())));
        }
        String::from_utf8(bytes).expect("numbers are text")
    }
}
