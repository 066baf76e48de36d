//! Counts changes of goal, and notices when a brain keeps going back and forth.

use crate::context::{Choice, Context};
use sparrer_sim::{Dithering, Tally};

/// A switch is a relapse if it returns to the goal that was left at most this many updates ago.
const RELAPSE_UPDATES: u64 = 6;
/// So many relapses, within so many updates, are dithering.
const RELAPSES: usize = 5;
const WINDOW_UPDATES: u64 = 40;

#[derive(Clone, Default)]
pub(crate) struct Switches {
    current: Option<Choice>,
    /// The goal before the current one, and the update at which it was left.
    previous: Option<(Choice, u64)>,
    /// The updates of the latest relapses, oldest first.
    relapses: [Option<u64>; RELAPSES],
    /// A bit for each list and order that had items at the last update.
    filled_lists: Option<u64>,
}

impl Switches {
    /// Notes the goals that have an item to score for the first time.
    pub fn note_lists(&mut self, context: &Context, tally: &mut Tally) {
        let lists = context.lists.iter().chain(context.orders);
        let filled = lists.fold(0, |bits: u64, list| bits.rotate_left(1) ^ u64::from(!list.is_empty()));
        if self.filled_lists.replace(filled) != Some(filled) {
            for (starts, goal) in tally.starts.iter_mut().zip(&context.brain.goals) {
                *starts = starts.or(context.slots(goal).next().map(|_| 0));
            }
        }
    }

    pub fn note_start(&mut self, choice: Choice, update: u64, period: f64, tally: &mut Tally) {
        *tally.starts[choice.goal].get_or_insert(0) += 1;
        let Some(left) = self.current.replace(choice).filter(|left| *left != choice) else { return };
        tally.goal_switches += 1;
        let before = self.previous.replace((left, update));
        if before.is_some_and(|(before, when)| before == choice && update - when <= RELAPSE_UPDATES) {
            self.relapses.rotate_left(1);
            self.relapses[RELAPSES - 1] = Some(update);
            if let Some(first) = self.relapses[0].filter(|first| update - first <= WINDOW_UPDATES) {
                tally.dithering.get_or_insert(Dithering {
                    time: first as f64 * period,
                    goals: [left.goal, choice.goal],
                });
            }
        }
    }
}
