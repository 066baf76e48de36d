//! Why a brain did what it did at one update.

use crate::Status;
use serde::{Deserialize, Serialize};
use sparrer_lang::Audience;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    /// One for each goal and item, in written order.
    pub scores: Vec<Score>,
    pub running: Option<GoalRef>,
    /// The running goal's steps in preorder.
    pub tree: Vec<StepTrace>,
    /// The names of its phases that are active, the outer ones first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub phases: Vec<String>,
    pub suspended: Vec<GoalRef>,
    /// Names and values in base units; a bool is 0 or 1.
    pub memories: Vec<(String, f64)>,
    pub orders_sent: Vec<OrderTrace>,
    pub orders_received: Vec<OrderTrace>,
    /// Activations and terminations, in the order in which they happened.
    pub changes: Vec<Change>,
    /// One for each contact, if the brain has a model.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub predictions: Vec<Prediction>,
}

/// The goal that a model chose in a contact's imagined seat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prediction {
    pub item: u32,
    pub goal: Option<String>,
}

impl Trace {
    /// For each goal: its highest desire, or else why its first item was not eligible.
    pub fn best_verdicts(&self) -> impl Iterator<Item = &Verdict> {
        let desire = |verdict: &Verdict| if let Verdict::Desire(desire) = verdict { *desire } else { 0.0 };
        self.scores.chunk_by(|one, other| one.of.goal == other.of.goal).filter_map(move |scores| {
            scores
                .iter()
                .map(|score| &score.verdict)
                .reduce(|best, other| if desire(other) > desire(best) { other } else { best })
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct GoalRef {
    pub goal: String,
    /// The id of the sensed thing that the goal is for, or the seat whose call it answers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub item: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    #[serde(flatten)]
    pub of: GoalRef,
    #[serde(flatten)]
    pub verdict: Verdict,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Desire(f64),
    /// Why the goal was not eligible.
    Ineligible(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepTrace {
    pub step: String,
    pub depth: usize,
    pub status: Status,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OrderTrace {
    pub order: String,
    pub arguments: Vec<f64>,
    #[serde(default, skip_serializing_if = "is_for_wingmen")]
    pub to: Audience,
    /// The seat that it was received from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sender: Option<u32>,
}

fn is_for_wingmen(to: &Audience) -> bool {
    *to == Audience::Wingmen
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    #[serde(flatten)]
    pub of: GoalRef,
    /// The step's place in the goal's tree, or `None` for the goal itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step: Option<usize>,
    /// `None` for an activation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ended: Option<Ending>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Completed,
    Failed,
    /// Its parent ended.
    Halted,
    Displaced,
    /// Displaced, keeping its place.
    Suspended,
    Ineligible,
    /// Its seat, or the episode, is gone.
    Retired,
}
