//! What a world owes the rest: start from a seed, sense, act, step, measure and draw.

use crate::stats::Bounds;
use crate::{
    ActionMap, Backdrop, Command, Decision, Digest, Event, News, Picture, Seed, Senses, Sharing, Status,
};
use sparrer_lang::Role;
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Side {
    pub name: String,
    pub role: Arc<Role>,
    /// Its seats among all of the world's.
    pub seats: Range<usize>,
    pub default_brain: &'static str,
    /// The metric by which this side's brains are compared, unless another is asked for.
    pub metric: String,
    pub higher_is_better: bool,
}

/// A number that an episode ends with.
#[derive(Clone, Debug)]
pub struct Metric {
    pub name: String,
    /// It reads after "NAME is", and is empty if the world does not say.
    pub meaning: String,
    pub bounds: Bounds,
}

impl Metric {
    pub fn new(name: impl Into<String>, meaning: impl Into<String>, bounds: Bounds) -> Metric {
        Metric { name: name.into(), meaning: meaning.into(), bounds }
    }
}

/// The first time that a seat broke one of its side's rules.
#[derive(Clone, Debug, PartialEq)]
pub struct Breach {
    pub rule: String,
    /// What the rule says.
    pub text: String,
    pub seat: usize,
    pub time: f64,
}

/// A world's settings, from which episodes start.
pub trait Scenario: Send + Sync {
    /// The first is the one that a brain takes when no side is named.
    fn sides(&self) -> &[Side];
    /// In the order of [`World::measure`].
    fn metrics(&self) -> Vec<Metric>;
    /// A tick, in the roles' base unit of duration. It divides the roles' one period.
    fn tick_length(&self) -> f64;
    fn tick_limit(&self) -> u64;
    /// How long an order takes to arrive.
    fn order_delay(&self) -> f64 {
        0.0
    }
    fn backdrop(&self) -> Backdrop;
    fn start(&self, seed: Seed) -> Box<dyn World>;
    /// What a lone seat of a side would sense of so many contacts that come straight at it, if the world has contacts.
    fn head_on(&self, _side: usize, _contacts: usize, _range: f64) -> Option<Senses> {
        None
    }
    fn maps(&self, _side: usize) -> Vec<ActionMap> {
        Vec::new()
    }
    /// Where a side has only a few real actions, as the wolf has three: which one a command comes to, if these readings tell.
    fn real_action(&self, _side: usize, _readings: &[f64], _command: &Command) -> Option<&'static str> {
        None
    }
    fn sharing(&self) -> Option<Sharing> {
        None
    }
}

pub trait World: Send {
    fn is_present(&self, seat: usize) -> bool;
    /// Appends the seat's own sensors to those that every role has.
    fn sense(&self, seat: usize, senses: &mut Senses);
    /// The same, without the errors of the seat's skill. Rules are judged on this.
    fn sense_faultlessly(&self, seat: usize, senses: &mut Senses) {
        self.sense(seat, senses);
    }

    /// How a command of the seat's last decision has fared.
    fn status(&self, seat: usize, command: &Command) -> Status;
    /// Takes a decision. Seats decide in order, and one senses an earlier one's decision only if its world says so.
    fn act(&mut self, seat: usize, decision: &Decision);
    fn step(&mut self);
    fn is_over(&self) -> bool;
    /// True if the clock ended the episode, with its outcome still open.
    fn timed_out(&self) -> bool;
    /// Why a user's world could not go on. It is then over, and its measures mean nothing.
    fn fault(&self) -> Option<&str> {
        None
    }

    fn measure(&self) -> Vec<f64>;
    /// A world that draws nothing is shown as plots of its sensors and actions.
    fn draw(&self, _picture: &mut Picture) {}
    fn picture(&self) -> Picture {
        let mut picture = Picture::default();
        self.draw(&mut picture);
        picture
    }
    /// All that has happened since the start.
    fn events(&self) -> &[Event];
    fn digest(&self, digest: &mut Digest);
    fn fork(&self) -> Box<dyn World>;

    /// Reads a little of all the memory that sensing for this seat needs, to bring it into the cache.
    fn warm_up(&self, _seat: usize) {}

    /// Takes in what has been heard of outside entities, if it has room for any.
    fn admit(&mut self, _news: &[News]) {}

    /// In the order of their times, if the scenario has rules.
    fn breaches(&self) -> &[Breach] {
        &[]
    }

    /// The seat whose orders reach this one.
    fn commander(&self, _seat: usize) -> Option<usize> {
        None
    }
}
