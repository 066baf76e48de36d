//! What the parts of one update share: the brain, what it can read, and where its items are.

use sparrer_lang::{Brain, Goal, ListOf, Plan, Routine, Source};
use std::iter::StepBy;
use std::ops::Range;

/// A goal together with the id of its item. A change of item is a change of goal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Choice {
    pub goal: usize,
    pub item: u32,
}

pub(crate) struct Context<'a> {
    pub brain: &'a Brain,
    pub plan: &'a Plan,
    pub readings: &'a [f64],
    pub lists: &'a [Range<usize>],
    /// Where each of the brain's orders lies in the readings; empty while it is not listed.
    pub orders: &'a [Range<usize>],
    pub registers: &'a mut [f64],
}

impl Context<'_> {
    #[inline]
    pub fn run(&mut self, routine: &Routine) -> f64 {
        routine.run(self.readings, self.registers)
    }

    /// The slots of a goal's items. A goal with no list has one item, which is never read.
    pub fn slots(&self, goal: &Goal) -> StepBy<Range<usize>> {
        let Some(ListOf { kind, source }) = goal.list else { return (0..1).step_by(1) };
        let slots = match source {
            Source::Sensed(list) => &self.lists[list],
            Source::Order => &self.orders[usize::from(kind) - self.brain.role.kinds.len()],
        };
        slots.clone().step_by(self.brain.kinds[usize::from(kind)].width())
    }

    pub fn item_at(&self, goal: &Goal, slot: usize) -> u32 {
        if goal.list.is_some() { self.readings[slot] as u32 } else { 0 }
    }

    /// Makes the item at this slot the one that expressions read.
    #[inline]
    pub fn bind(&mut self, goal: &Goal, slot: usize) {
        if let Some(list) = goal.list {
            let width = self.brain.kinds[usize::from(list.kind)].width();
            self.plan.layout.load_item(slot..slot + width, self.readings, self.registers);
        }
    }

    /// Binds a choice's item, unless it has left its list.
    pub fn bind_item(&mut self, choice: Choice) -> bool {
        let goal = &self.brain.goals[choice.goal];
        let slot = self.slots(goal).find(|slot| self.item_at(goal, *slot) == choice.item);
        slot.inspect(|slot| self.bind(goal, *slot)).is_some()
    }
}
