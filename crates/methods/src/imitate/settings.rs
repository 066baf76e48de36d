//! The settings of an imitation.

use crate::search::{Method, Training, Tuning};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

#[derive(Clone, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
// A flattened field's default does not reach the schema by itself.
#[schemars(extend("default" = Settings::default()))]
pub struct Settings {
    /// How often it may learn the situations that it still misses, and join that to what it has
    #[default(3)]
    #[schemars(range(min = 0, max = 100))]
    pub repairs: usize,
    /// How often a pupil plays, and learns from what its teacher would have done there
    #[default(10)]
    #[schemars(range(min = 1, max = 1000))]
    pub rounds: usize,
    /// The episodes that the teacher labels in each round
    #[default(16)]
    #[schemars(range(min = 4, max = 10_000))]
    pub episodes: usize,
    /// The most generations in which a pupil with no sketch is tuned in play, while it scores less than its teacher; 0 is none
    #[default(80)]
    #[schemars(range(min = 0, max = 10_000))]
    pub catch_up: usize,
    /// The most nodes in a copy that is made with no sketch
    #[default(60)]
    #[schemars(range(min = 5, max = 2000))]
    pub max_nodes: usize,
    /// The starts on which the copy is scored, where its world is known; 0 is none
    #[default(100)]
    #[schemars(range(min = 0, max = 100_000))]
    pub test_starts: usize,
    #[serde(flatten)]
    #[default(usual_method())]
    pub method: Method,
}

fn usual_method() -> Method {
    Method {
        search: sparrer_evolve::Settings {
            population: 2000,
            generations: 30,
            drop_twins: true,
            ..Default::default()
        },
        training: Training { starts: vec![1, 4], keep: 0.25, fresh: true },
        tuning: Tuning { generations: Some(40), population: Some(16), starts: Some(20), step: 0.1 },
        ..Method::default()
    }
}
