//! What is said of a brain that scores by not fighting.

use serde::Serialize;

/// In each of these the clock ended the episode, and the brain did nothing in its second half, though it could have.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stall {
    Fleeing,
    Stalling,
    RunningOutTheClock,
}

#[derive(Clone, Copy, Serialize)]
pub struct Stalling {
    /// The commonest.
    pub kind: Stall,
    pub episodes: usize,
    pub of: usize,
}

impl Stalling {
    pub fn sentence(&self, subject: &str) -> String {
        let (name, mostly) = match self.kind {
            Stall::Fleeing => ("fleeing", "it fell back behind its start"),
            Stall::Stalling => ("stalling", "it never did anything to the other side"),
            Stall::RunningOutTheClock => ("running out the clock", "it acted early, and then only waited"),
        };
        format!(
            "{subject} scores by {name}: in {} of {} unseen episodes it did nothing in the second half, and time ran out. Mostly, {mostly}.",
            self.episodes, self.of
        )
    }
}
