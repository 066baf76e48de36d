//! Sensors and statuses in; commands and orders out. A brain is one controller, and a person at the keys another.

use crate::{GoalRef, Senses, Trace};
use serde::{Deserialize, Serialize};
use sparrer_lang::{Audience, Unread};
use std::any::Any;

/// In base units. A bool is 0 or 1, and a handle is its thing's id.
pub type Arguments = [f64; sparrer_lang::limits::ARGUMENTS];

/// How a step or a command has fared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    #[default]
    Inactive,
    Active,
    Completed,
    Failed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Command {
    pub action: u16,
    pub arguments: Arguments,
}

impl Command {
    pub fn new(action: u16, given: &[f64]) -> Command {
        let mut arguments = Arguments::default();
        arguments[..given.len()].copy_from_slice(given);
        Command { action, arguments }
    }
}

/// A message between agents.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Order {
    /// Stands for the order's name and types, so that brains from different files understand each other.
    pub signature: u64,
    pub arguments: Arguments,
    pub to: Audience,
    /// The seat that sent it. It is filled in on delivery.
    pub sender: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Decision {
    pub commands: Vec<Command>,
    pub orders: Vec<Order>,
    /// Actions that were not issued, because an argument was not finite.
    pub withheld: usize,
}

impl Decision {
    pub fn clear(&mut self) {
        self.commands.clear();
        self.orders.clear();
        self.withheld = 0;
    }
}

#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub senses: &'a Senses,
    /// One for each command of the last decision. A missing one is active.
    pub statuses: &'a [Status],
    pub orders: &'a [Order],
}

/// A [`Situation`] that can be kept, to put it to a controller again.
#[derive(Clone, Default)]
pub struct KeptSituation {
    pub senses: Senses,
    pub statuses: Vec<Status>,
    pub orders: Vec<Order>,
}

impl KeptSituation {
    pub fn as_situation(&self) -> Situation<'_> {
        Situation { senses: &self.senses, statuses: &self.statuses, orders: &self.orders }
    }
}

/// What a controller counted over an episode.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    pub goal_switches: u64,
    /// For each goal, `None` until it has had an item to score, and then how often it was started.
    pub starts: Vec<Option<u64>>,
    pub non_finite_actions: u64,
    pub non_finite_memories: u64,
    pub dithering: Option<Dithering>,
}

impl Tally {
    pub fn met_non_finite(&self) -> bool {
        self.non_finite_actions + self.non_finite_memories > 0
    }
}

/// The first time that a brain kept going back and forth between goals.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dithering {
    pub time: f64,
    /// The goal that it came from, if any, and the one that it went back to.
    pub goals: (Option<usize>, usize),
}

pub trait Controller: dyn_clone::DynClone + Any + Send {
    /// Adds to an empty decision, and to the trace if there is one.
    fn update(&mut self, situation: Situation, decision: &mut Decision, trace: Option<&mut Trace>);
    /// Ends whatever runs, because the seat or the episode is gone.
    fn retire(&mut self, trace: Option<&mut Trace>);
    fn tally(&self) -> &Tally;
    fn knows_order(&self, _signature: u64) -> bool {
        false
    }

    fn unread(&self) -> Unread {
        Unread::default()
    }

    /// The goal that runs, without the cost of a trace.
    fn goal(&self) -> Option<GoalRef> {
        None
    }

    /// The phases of that goal which are active.
    fn phases(&self) -> Vec<String> {
        Vec::new()
    }

    /// Reads a little of all the memory that an update needs, to bring it into the cache.
    fn warm_up(&self) {}
}

dyn_clone::clone_trait_object!(Controller);
