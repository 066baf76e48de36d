//! What a brain's goals really reach, directly or through lets, memories and holes.

use crate::{Brain, Code, Goal, Node, Source, Type, Unread};
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Usage {
    pub lets: BTreeSet<usize>,
    pub memories: BTreeSet<usize>,
    pub holes: BTreeSet<usize>,
    /// The slots of the readings. A thing that is handed on whole counts by its own slot.
    pub slots: BTreeSet<usize>,
    /// The kind and index of each field that is read from a handle, and so from any thing of that kind.
    fields: BTreeSet<(u16, u8)>,
    /// Those that an expression goes over.
    lists: BTreeSet<usize>,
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
                    (Node::Field { kind, index }, _) if !matches!(code[at - 1], Node::Thing(_)) => {
                        usage.fields.insert((kind, index));
                    }
                    (Node::Over(over), _) => drop(usage.lists.insert(over.list.into())),
                    (Node::Distance(kinds), _) => {
                        for kind in kinds {
                            let place = self.kinds[usize::from(kind)].place().into_iter().flatten();
                            usage.fields.extend(place.map(|index| (kind, index)));
                        }
                    }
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
        let (role, usage) = (&self.role, self.usage());
        let columns = role.columns();
        let name = |slot: usize| match columns.iter().find(|column| column.1 == slot) {
            Some((field, _)) => field.name.clone(),
            None => role.sensor_at(slot as u16).name.clone(),
        };
        let lists = (0..role.lists.len())
            .filter(|list| self.has_goal_for(*list) || usage.lists.contains(list))
            .map(|list| role.lists[list].0.clone());
        usage.slots.iter().copied().map(name).chain(lists).collect()
    }

    /// Every memory runs, used or not.
    pub(crate) fn unread(&self) -> Unread {
        let memories = self.memories.iter().flat_map(|memory| [&memory.start, &memory.next]);
        let Usage { mut slots, fields, lists, .. } =
            self.reach(self.goals.iter().flat_map(Goal::expressions).chain(memories).collect());
        for sensor in &self.role.sensors {
            let of_its_kind = fields.iter().filter(|(kind, _)| sensor.ty == Type::Handle(*kind));
            slots.extend(of_its_kind.map(|(_, index)| usize::from(sensor.slot) + 1 + usize::from(*index)));
        }
        // An order names a thing by its id, which the receiver looks for in its lists.
        let orders = self.kinds.iter().enumerate().skip(self.role.kinds.len());
        let ordered = orders.flat_map(|(kind, order)| {
            let asks_who = fields.contains(&(kind as u16, order.arguments().len() as u8));
            if asks_who { &order.fields[..] } else { order.arguments() }
        });
        let lists = self.role.lists.iter().enumerate().take(64).filter(|(list, (_, kind))| {
            self.has_goal_for(*list)
                || lists.contains(list)
                || ordered.clone().any(|field| field.ty == Type::Handle(*kind))
        });
        Unread {
            slots: !slots.range(..128).fold(0, |bits, slot| bits | 1 << slot),
            lists: !lists.fold(0, |bits, (list, _)| bits | 1 << list),
        }
    }

    fn has_goal_for(&self, list: usize) -> bool {
        self.goals.iter().any(|goal| goal.list.is_some_and(|of| of.source == Source::Sensed(list)))
    }
}
