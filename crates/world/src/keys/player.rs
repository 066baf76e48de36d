//! What a world's own keys work with, at one update: the keyboard, the seat's sensors by name, and its actions by name.

use super::Keyboard;
use crate::{Command, Senses};
use sparrer_lang::Role;

/// A person or a learner in a seat. A name that the role lacks is a mistake in the world's code, and panics.
pub struct Player<'a> {
    pub(super) keyboard: &'a mut Keyboard,
    pub(super) senses: &'a Senses,
    pub(super) role: &'a Role,
    pub(super) commands: &'a mut Vec<Command>,
}

fn found<T>(thing: Option<T>, name: &str) -> T {
    thing.unwrap_or_else(|| panic!("the keys use `{name}`, which the role lacks"))
}

impl Player<'_> {
    pub fn is_down(&self, key: &str) -> bool {
        self.keyboard.is_down(key)
    }

    /// Whether it has gone down since the last update.
    pub fn is_pressed(&self, key: &str) -> bool {
        self.keyboard.is_pressed(key)
    }

    /// -1, 0 or 1.
    pub fn axis(&self, less: &str, more: &str) -> f64 {
        self.keyboard.axis(less, more)
    }

    #[doc(hidden)]
    pub fn turn(&self) -> f64 {
        self.keyboard.turn()
    }

    /// A sensor that is a bool or a quantity.
    pub fn sensor(&self, name: &str) -> f64 {
        self.senses.readings[usize::from(found(self.role.sensor(name), name).slot)]
    }

    /// The id of each item of a list, with one of its fields.
    pub fn items(&self, list: &str, field: &str) -> Vec<(u32, f64)> {
        let index = found(self.role.lists.iter().position(|known| known.0 == list), list);
        let kind = &self.role.kinds[usize::from(self.role.lists[index].1)];
        let field = 1 + found(kind.fields.iter().position(|known| known.name == field), field);
        let items = self.senses.readings[self.senses.lists[index].clone()].chunks(kind.width());
        items.map(|item| (item[0] as u32, item[field])).collect()
    }

    /// The id of what was last aimed at.
    pub fn target(&self) -> Option<u32> {
        self.keyboard.target
    }

    /// Keeps the target among these ids, or goes on to the next at [`Control::Target`](super::Control::Target)'s key. Gives its place.
    pub fn aim(&mut self, ids: &[u32]) -> usize {
        self.keyboard.aim(ids)
    }

    /// As a brain would, for this update.
    pub fn issue(&mut self, action: &str, arguments: &[f64]) {
        let index = found(self.role.actions.iter().position(|known| known.name == action), action);
        self.commands.push(Command::new(index as u16, arguments));
    }
}
