//! What a pilot of limited skill has noticed, and what it has yet to notice.

use crate::settings::{PERIOD, Skill};
use crate::track::Tracks;
use crate::warning::Warnings;
use std::collections::VecDeque;

#[derive(Clone, Default)]
pub(crate) struct Instruments {
    pub tracks: Tracks,
    pub warnings: Warnings,
}

#[derive(Clone)]
pub(crate) struct Perception {
    pub skill: Skill,
    pub noticed: Instruments,
    /// What the instruments have shown since, oldest first.
    pub pending: VecDeque<Instruments>,
}

impl Skill {
    pub(crate) fn late_updates(&self) -> f64 {
        (self.reaction_s / PERIOD).round()
    }
}

impl Perception {
    pub fn new(skill: Skill) -> Box<Perception> {
        Box::new(Perception { skill, noticed: Instruments::default(), pending: VecDeque::new() })
    }
}
