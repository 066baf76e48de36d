//! Draws the rules that one episode plays with, by roulette without replacement.
//! Each rule's luck comes from the seed and its name, so an edit to one rule leaves the others' alone.

use crate::Seed;
use sparrer_lang::Brain;

/// For each goal, whether it is a rule that was not drawn. It is empty for a brain with no rules.
pub(crate) fn left_out(brain: &Brain, params: &[f64], seed: Seed) -> Vec<bool> {
    if brain.rules().next().is_none() {
        return Vec::new();
    }
    // The first to finish a race of exponential clocks are a roulette's draws (Efraimidis and Spirakis, 2006).
    let clocks = brain.rules().filter_map(|(index, goal)| {
        let weight = goal.weight.filter(|weight| *weight > 0.0)?;
        Some((seed.derive(&goal.name).exponential() / weight, index))
    });
    let mut clocks: Vec<(f64, usize)> = clocks.collect();
    clocks.sort_by(|one, other| one.0.total_cmp(&other.0));
    let mut left_out: Vec<bool> = brain.goals.iter().map(|goal| goal.weight.is_some()).collect();
    clocks.iter().take(brain.script_size(params)).for_each(|(_, index)| left_out[*index] = false);
    left_out
}
