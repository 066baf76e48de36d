//! The calls that a game would make in an episode, and the answers that Sparrer's own agents gave. Both are runs of doubles.
//!
//! A call is its [`Call`], the agent's index, the count of its numbers, and those. An update answers with the goal and its item, the
//! commands and the orders; an imagined one with its commands. Each list begins with its count, and -1 is none.

use sparrer_lang::Role;
use sparrer_runtime::{Command, Order, Senses};

/// With what numbers each has. Names go by their index.
#[derive(Clone, Copy)]
pub enum Call {
    /// The seat, the high and low halves of the seed, and the side's letters.
    New,
    /// The senses.
    Update,
    /// The command and its status.
    Report,
    /// The signature, the audience, the sender and eight arguments.
    Hear,
    /// The contact, its leader, and the senses.
    Imagine,
    /// The contact, the command and its status.
    ReportImagined,
    Retire,
    /// The periods.
    SetClock,
    /// The tactic.
    SetTactic,
    /// The param and its value.
    SetParam,
    /// The agent is saved, and goes on as one that is restored.
    Restore,
    /// The agent goes on with another copy of its brain.
    SetBrain,
}

#[derive(Default)]
pub struct Tape {
    pub calls: Vec<f64>,
    pub answers: Vec<f64>,
    /// Where each update's answers end, with its seat and its number.
    pub updates: Vec<(usize, usize, u64)>,
    pub commands: usize,
    pub orders: usize,
    pub imagined: usize,
}

impl Tape {
    pub fn call(&mut self, call: Call, agent: usize, numbers: &[f64]) {
        self.calls.extend([call as usize, agent, numbers.len()].map(|whole| whole as f64));
        self.calls.extend(numbers);
    }
}

/// As a game gives them.
pub fn numbers_of(role: &Role, senses: &Senses) -> Vec<f64> {
    let mut numbers = senses.readings[Role::COMMON_SLOTS..role.sensor_slots].to_vec();
    for (slots, (_, kind)) in senses.lists.iter().zip(&role.lists) {
        numbers.push((slots.len() / role.kinds[usize::from(*kind)].width()) as f64);
        numbers.extend(&senses.readings[slots.clone()]);
    }
    numbers
}

pub fn or_none(value: Option<impl Into<f64>>) -> f64 {
    value.map_or(-1.0, Into::into)
}

pub fn parts_of<'a>(role: &Role, command: &'a Command) -> (usize, &'a [f64]) {
    let action = usize::from(command.action);
    (action, &command.arguments[..role.actions[action].arguments.len()])
}

pub fn add_commands<'a>(answers: &mut Vec<f64>, commands: impl ExactSizeIterator<Item = (usize, &'a [f64])>) {
    answers.push(commands.len() as f64);
    for (action, arguments) in commands {
        answers.push(action as f64);
        answers.extend(arguments);
    }
}

pub fn order_numbers(order: &Order) -> Vec<f64> {
    let heading = [order.signature as f64, f64::from(order.to as u8), or_none(order.sender)];
    [&heading[..], &order.arguments].concat()
}

pub fn to_bytes(numbers: &[f64]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

pub fn from_bytes(bytes: &[u8]) -> Vec<f64> {
    bytes.as_chunks().0.iter().map(|bytes| f64::from_le_bytes(*bytes)).collect()
}
