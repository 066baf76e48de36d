//! A routine for every expression that a brain runs, laid out as the brain is. All of its seats share one plan.

use crate::eval::{Layout, Register, Routine};

#[derive(Clone, Debug)]
pub struct Plan {
    /// As they are before the first update, but for the params, which a seat fills in.
    pub registers: Vec<f64>,
    pub layout: Layout,
    /// Each memory's start, and its next value.
    pub memories: Vec<[Routine; 2]>,
    pub goals: Vec<GoalPlan>,
    /// Stands for each order's name and types. Saved games hold it, so it must stay as it is.
    pub signatures: Vec<u64>,
    pub unread: Unread,
}

#[derive(Clone, Debug)]
pub struct GoalPlan {
    /// The first conditions, which do not read the item, and need to be run only once in an update.
    pub common: Routine,
    /// The other conditions, and the desire.
    pub score: Routine,
    /// The readings of one item.
    pub item_width: usize,
    pub margin: Option<Routine>,
    pub steps: Vec<StepPlan>,
}

#[derive(Clone, Debug)]
pub struct StepPlan {
    pub arguments: Vec<Routine>,
    /// For a task: where its arguments go, for its children to read.
    pub locals: Vec<Register>,
}

/// What a world need not work out for a brain. By default it is nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unread {
    /// A bit for each slot of the named sensors and things.
    pub slots: u128,
    pub lists: u64,
}

impl Unread {
    pub fn has_list(self, list: usize) -> bool {
        self.lists >> list & 1 == 1
    }
}
