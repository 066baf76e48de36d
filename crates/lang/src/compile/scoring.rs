//! Compiles the conditions and desires of all goals into one routine, which goes over each list once for all of its goals.

use super::{Compiler, OUT, recent_result};
use crate::eval::{Instruction, Opcode, Register, Routine};
use crate::{Goal, ListOf, Source};

pub(super) struct ItemLoop {
    /// So many of the known results are from before it.
    known_before: usize,
    /// What is the same for each item, and so runs only before the first.
    before: Vec<Instruction>,
    /// False behind a condition on the item, where code may seldom run at all.
    is_likely_to_run: bool,
}

impl Compiler<'_> {
    /// Later goals use what an earlier one worked out before its first jump.
    pub fn scoring(&mut self) -> Routine {
        let (goals, mut done) = (&self.brain.goals, Vec::new());
        for (goal, tag) in goals.iter().zip(0..) {
            match goal.list {
                None => self.score(goal, tag),
                Some(list) if done.contains(&list) => {}
                Some(list) => {
                    self.score_items(list);
                    done.push(list);
                }
            }
        }
        self.finish(self.scored.start)
    }

    fn score_items(&mut self, list: ListOf) {
        let (brain, role) = (self.brain, &self.brain.role);
        let index = match list.source {
            Source::Sensed(index) => index,
            Source::Order => role.lists.len() + usize::from(list.kind) - role.kinds.len(),
        };
        let (first, known_before) = (self.draft.instructions.len(), self.draft.known.len());
        let width = brain.kinds[usize::from(list.kind)].width() as u32;
        self.push(Opcode::FirstItem, 0, [width, index as u32, OUT], self.scored.start);
        self.draft.item_loop = Some(ItemLoop { known_before, before: Vec::new(), is_likely_to_run: true });
        for (goal, tag) in brain.goals.iter().zip(0..).filter(|(goal, _)| goal.list == Some(list)) {
            self.score(goal, tag);
        }
        let before = self.draft.item_loop.take().map(|it| it.before).unwrap_or_default();
        let top = first + 1 + before.len();
        self.draft.instructions.splice(first + 1..first + 1, before);
        self.push(Opcode::NextItem, 0, [width, top as u32, 0], self.scored.start);
        self.land_jumps(first);
        self.draft.known.truncate(known_before);
    }

    fn score(&mut self, goal: &Goal, tag: u16) {
        let (first, item, mut sure) = (self.draft.instructions.len(), [self.scored.start], None);
        self.draft.item_loop.iter_mut().for_each(|it| it.is_likely_to_run = true);
        for ((condition, _), number) in goal.conditions.iter().zip(0..) {
            self.require(condition, &item, tag, number);
            sure.get_or_insert(self.draft.known.len());
            let tested = self.draft.instructions.last().map_or(&[][..], |it| &it.operands[..2]);
            if tested.iter().any(|operand| self.varies_by_item(*operand)) {
                self.draft.item_loop.iter_mut().for_each(|it| it.is_likely_to_run = false);
            }
        }
        let desire = self.value(&goal.desire, &item);
        self.push(Opcode::Offer, tag, [desire, goal.list.is_some().into(), 0], self.scored.start + 1);
        self.land_jumps(first);
        self.draft.known.truncate(sure.unwrap_or(usize::MAX));
    }

    /// Makes the jumps from this instruction on, which so far leave the routine, lead to the next one that is added.
    fn land_jumps(&mut self, first: usize) {
        for (instruction, behind) in self.draft.instructions[first..].iter_mut().rev().zip(0..) {
            if instruction.operands[2] == OUT {
                instruction.operands[2] = behind;
            }
        }
    }

    /// True too of what the loop could have moved before it, but has not.
    fn varies_by_item(&self, register: Register) -> bool {
        let Some(ItemLoop { known_before, .. }) = self.draft.item_loop else { return false };
        let in_loop = &self.scratch[self.scratch_in_use..][known_before..];
        self.scored.contains(&register) || in_loop.binary_search(&register).is_ok()
    }

    /// The register of this value, if it is worked out once for all items. So many of the operands are given.
    pub(super) fn before_items(
        &mut self,
        opcode: Opcode,
        tag: u16,
        operands: [u32; 3],
        given: usize,
    ) -> Option<Register> {
        let ItemLoop { before, is_likely_to_run, .. } = self.draft.item_loop.as_ref()?;
        if let Some(result) = recent_result(before, opcode, tag, operands) {
            return Some(result);
        }
        let read = &operands[..if opcode == Opcode::Field { 1 } else { given }];
        if !is_likely_to_run || opcode == Opcode::Call || read.iter().any(|it| self.varies_by_item(*it)) {
            return None;
        }
        let result = self.variable();
        self.draft.item_loop.as_mut()?.before.push(Instruction { opcode, tag, operands, result });
        Some(result)
    }
}
