//! The settings of dynamic scripting, as in `--set adapt.reward=0.5`. They are kept with the state.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

/// Weights and their changes are multiples of the rules' mean weight, so a rule base may write them at any scale.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// What a rule that ran gains from a win, in mean weights
    #[default(0.3)]
    #[schemars(range(min = 0, max = 100))]
    pub reward: f64,
    /// What it loses from a defeat
    #[default(0.2)]
    #[schemars(range(min = 0, max = 100))]
    pub penalty: f64,
    /// The result that moves no weight; 1 is a win, 0.5 a draw and 0 a defeat
    #[default(0.3)]
    #[schemars(range(min = 0.01, max = 0.99))]
    pub break_even: f64,
    /// No weight falls below this, so that every rule is tried again in time
    #[default(0.02)]
    #[schemars(range(min = 0.001, max = 1))]
    pub min_weight: f64,
    /// No weight rises above this. If left out, it is the number of rules over `script_size`, so that the weight is spread over a whole script
    #[schemars(range(min = 1, max = 1000))]
    pub max_weight: Option<f64>,
    /// How far the logarithm of the ceiling falls for each unit by which a result is above the target
    #[default(0.4)]
    #[schemars(range(min = 0.001, max = 5))]
    pub ceiling_step: f64,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Table {
    pub adapt: Settings,
}
