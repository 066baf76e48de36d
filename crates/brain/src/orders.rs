//! Turns the orders that a seat hears into readings, so that a goal reads an order as it reads a contact.

use sparrer_lang::{Brain, Kind, Type};
use sparrer_sim::{Order, Senses};
use std::ops::Range;

#[derive(Default)]
pub(crate) struct Inbox {
    /// One for each of the brain's orders.
    pub slots: Vec<Range<usize>>,
    /// The seat's readings followed by its orders; filled only while it has any.
    readings: Vec<f64>,
}

pub(crate) fn order_kinds(brain: &Brain) -> &[Kind] {
    &brain.kinds[brain.role.kinds.len()..]
}

impl Inbox {
    #[inline]
    pub fn receive(&mut self, brain: &Brain, senses: &Senses, orders: &[Order]) {
        self.slots.clear();
        self.slots.resize(brain.plan().signatures.len(), 0..0);
        self.readings.clear();
        if orders.is_empty() {
            return;
        }
        self.readings.extend(&senses.readings);
        for (index, kind) in order_kinds(brain).iter().enumerate() {
            let Some(order) = orders.iter().rfind(|order| order.signature == brain.plan().signatures[index])
            else {
                continue;
            };
            let start = self.readings.len();
            // There is one item at most, so its id is always the same.
            self.readings.push(0.0);
            self.readings.extend(kind.fields.iter().zip(order.arguments).map_while(|(field, value)| {
                match field.ty {
                    Type::Handle(kind) => slot_of(brain, senses, kind, value).map(|slot| slot as f64),
                    _ => Some(value),
                }
            }));
            if self.readings.len() == start + kind.width() {
                self.slots[index] = start..self.readings.len();
            }
        }
    }

    pub fn readings<'a>(&'a self, senses: &'a Senses) -> &'a [f64] {
        if self.readings.is_empty() { &senses.readings } else { &self.readings }
    }
}

/// Where the receiver senses the thing that the sender named, if it does.
fn slot_of(brain: &Brain, senses: &Senses, kind: u16, id: f64) -> Option<usize> {
    let role = &brain.role;
    let width = role.kinds[usize::from(kind)].width();
    let lists = role.lists.iter().zip(&senses.lists).filter(|(list, _)| list.1 == kind);
    let listed = lists.flat_map(|(_, slots)| slots.clone().step_by(width));
    let named = role.sensors.iter().filter(|sensor| sensor.ty == Type::Handle(kind));
    listed.chain(named.map(|sensor| usize::from(sensor.slot))).find(|slot| senses.readings[*slot] == id)
}
