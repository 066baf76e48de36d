//! What a brain's goals really reach, directly or through lets, memories and holes.

use crate::{Brain, Code, Goal, Node, Source};
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Usage {
    pub lets: BTreeSet<usize>,
    pub memories: BTreeSet<usize>,
    pub holes: BTreeSet<usize>,
    /// The slots of the readings. A thing that is handed on whole counts by its own slot.
    pub slots: BTreeSet<usize>,
}

impl Brain {
    /// In all of its expressions as they are written, but for those of params.
    pub fn nodes(&self) -> usize {
        self.written
            .iter()
            .flat_map(|written| written.code.iter())
            .filter(|node| !matches!(node, Node::Hole(_)))
            .count()
    }

    pub fn hole_nodes(&self) -> usize {
        self.holes.iter().flat_map(|hole| &hole.code).map(|code| code.len()).sum()
    }

    pub fn usage(&self) -> Usage {
        self.reach(self.goals.iter().flat_map(Goal::expressions).collect())
    }

    fn reach<'a>(&'a self, mut pending: Vec<&'a Code>) -> Usage {
        let mut usage = Usage::default();
        while let Some(code) = pending.pop() {
            for (at, node) in code.iter().enumerate() {
                match (*node, code.get(at + 1)) {
                    (Node::Thing(slot), Some(Node::Field { index, .. })) => {
                        usage.slots.insert(usize::from(slot) + 1 + usize::from(*index));
                    }
                    (Node::Sensor(slot) | Node::Thing(slot), _) => drop(usage.slots.insert(slot.into())),
                    (Node::Let { index, .. }, _) if usage.lets.insert(index.into()) => {
                        pending.push(&self.lets[usize::from(index)].code);
                    }
                    (Node::Hole(index), _) if usage.holes.insert(index.into()) => {
                        pending.extend(&self.holes[usize::from(index)].code);
                    }
                    (Node::Memory(index), _) if usage.memories.insert(index.into()) => {
                        let memory = &self.memories[usize::from(index)];
                        pending.extend([&memory.start, &memory.next]);
                    }
                    _ => {}
                }
            }
        }
        usage
    }

    /// The sensors and lists that the goals read, named as they are written, in the role's order.
    pub fn sensors_used(&self) -> Vec<String> {
        let (role, slots) = (&self.role, self.usage().slots);
        let columns = role.columns();
        let name = |slot: usize| match columns.iter().find(|column| column.1 == slot) {
            Some((field, _)) => field.name.clone(),
            None => role.sensor_at(slot as u16).name.clone(),
        };
        let is_listed = |list: &usize| {
            self.goals.iter().any(|goal| goal.list.is_some_and(|of| of.source == Source::Sensed(*list)))
        };
        let lists = (0..role.lists.len()).filter(is_listed).map(|list| role.lists[list].0.clone());
        slots.into_iter().map(name).chain(lists).collect()
    }

    /// A bit for each of the first 64 slots that an update never reads. Every memory runs, used or not.
    pub(crate) fn unread_slots(&self) -> u64 {
        let memories = self.memories.iter().flat_map(|memory| [&memory.start, &memory.next]);
        let read = self.reach(self.goals.iter().flat_map(Goal::expressions).chain(memories).collect());
        !read.slots.range(..64).fold(0, |bits, slot| bits | 1 << slot)
    }
}
