//! How a brain differs from the one that its text gives, so that another process can make the same variant.

use crate::{Brain, Code, Node};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Variation {
    /// The places of the goals that are left.
    goals: Vec<usize>,
    holes: Vec<Vec<Node>>,
    /// Each changed expression outside the holes, with its place among them all.
    changed: Vec<(usize, Vec<Node>)>,
}

impl Brain {
    /// This brain must be runnable, and `written` the one that its text gives.
    pub fn variation_of(&self, written: &Brain) -> Variation {
        let is_left = |goal: &usize| self.goals.iter().any(|own| own.name == written.goals[*goal].name);
        let goals: Vec<usize> = (0..written.goals.len()).filter(is_left).collect();
        let holes = self.holes.iter().flat_map(|hole| &hole.code).map(|code| code.to_vec()).collect();
        let (mut own, mut base) = (self.with_holes(&[]), written.with_goals(&goals));
        let pairs = own.outer_code().zip(base.outer_code()).enumerate();
        let changed =
            pairs.filter(|(_, (own, base))| own != base).map(|(place, (own, _))| (place, own.to_vec()));
        Variation { goals, holes, changed: changed.collect() }
    }

    /// The variation must be of this brain.
    pub fn varied(&self, variation: &Variation) -> Brain {
        let holes: Vec<Code> = variation.holes.iter().map(|code| code[..].into()).collect();
        let mut brain = self.with_goals(&variation.goals).with_holes(&holes);
        let mut codes: Vec<&mut Code> = brain.outer_code().collect();
        variation.changed.iter().for_each(|(place, code)| *codes[*place] = code[..].into());
        brain
    }

    fn with_goals(&self, places: &[usize]) -> Brain {
        Brain {
            goals: places.iter().map(|place| self.goals[*place].clone()).collect(),
            ..self.with_holes(&[])
        }
    }
}
