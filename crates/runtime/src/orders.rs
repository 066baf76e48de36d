//! Turns the orders that a seat hears into readings, so that a goal reads an order as it reads a contact.

use crate::{Order, Senses};
use sparrer_lang::{Brain, Kind, Type};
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
                    Type::Handle(kind) => senses.slot_of(&brain.role, kind, value).map(|slot| slot as f64),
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
