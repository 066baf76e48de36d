//! Changes a running agent's brain or params, and carries over what still fits.

use super::Agent;
use crate::Tally;
use crate::minds::Imaginer;
use sparrer_lang::{Brain, Goal, Step};
use std::sync::Arc;

impl Agent {
    /// Goes on with other params, and perhaps another brain. Memories and goals of the same name and shape carry over.
    pub fn adopt(&mut self, brain: Arc<Brain>, params: Vec<f64>) {
        let old = std::mem::replace(self, Agent::new(brain, params));
        let brain = &*self.brain;
        let old_memories = || old.brain.memories.iter().zip(&old.values[old.brain.params.len()..]);
        for (memory, value) in brain.memories.iter().zip(&mut self.values[brain.params.len()..]) {
            let same = old_memories().find(|(old, _)| old.name == memory.name && old.ty == memory.ty);
            *value = same.map_or(f64::NAN, |(_, value)| *value);
        }
        let places: Vec<Option<usize>> = (old.brain.goals.iter())
            .map(|old| brain.goals.iter().position(|goal| has_same_shape(goal, old)))
            .collect();
        self.arbiter = old.arbiter.renumbered(&places);
        self.updates = old.updates;
        if old.imaginer.as_deref().is_some_and(|Imaginer { minds, .. }| minds.suit(brain)) {
            self.imaginer = old.imaginer;
        }
        if places.iter().copied().eq((0..brain.goals.len()).map(Some)) {
            (self.switches, self.tally) = (old.switches, old.tally);
        } else {
            self.tally =
                Tally { starts: std::mem::take(&mut self.tally.starts), dithering: None, ..old.tally };
        }
        self.draw_script(old.script_seed);
    }
}

/// True if a place in one goal's tree means the same in the other's.
fn has_same_shape(one: &Goal, other: &Goal) -> bool {
    let shape = |step: &Step| (step.kind, step.size);
    one.name == other.name
        && one.list == other.list
        && one.steps.iter().map(shape).eq(other.steps.iter().map(shape))
}
