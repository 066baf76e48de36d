//! What an update tells its game to do.

use super::Brain;
use crate::Decision;
use sparrer_lang::Action;

/// An action that is to be carried out.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Command<'a> {
    /// Its index among the role's actions.
    pub action: usize,
    pub name: &'a str,
    /// In base units, and finite. A bool is 0 or 1, and a thing is its id.
    pub arguments: &'a [f64],
}

/// Those of one update, in written order.
#[derive(Clone, Debug)]
pub struct Commands<'a> {
    actions: &'a [Action],
    issued: std::slice::Iter<'a, crate::Command>,
}

impl<'a> Commands<'a> {
    pub(super) fn of(brain: &'a Brain, decision: &'a Decision) -> Commands<'a> {
        Commands { actions: &brain.checked().role.actions, issued: decision.commands.iter() }
    }
}

impl<'a> Iterator for Commands<'a> {
    type Item = Command<'a>;

    fn next(&mut self) -> Option<Command<'a>> {
        let command = self.issued.next()?;
        let action = usize::from(command.action);
        let Action { name, arguments } = &self.actions[action];
        Some(Command { action, name, arguments: &command.arguments[..arguments.len()] })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.issued.size_hint()
    }
}

impl ExactSizeIterator for Commands<'_> {}
