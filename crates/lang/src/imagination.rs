//! What a role must supply for a brain to have a model of others: a way to imagine another seat's senses.

use std::ops::Range;

/// Readings as a role lays them out, and where each list lies in them.
pub type Readings = (Vec<f64>, Vec<Range<usize>>);

/// One agent's picture of the others. It is given that agent's readings and nothing else.
pub trait Imagination: Send + Sync + dyn_clone::DynClone {
    /// Takes in one update, before anything is imagined of it.
    fn observe(&mut self, readings: &[f64], lists: &[Range<usize>]);
    /// Writes what a listed item would sense, and gives the item whose orders would reach it.
    fn imagine(&self, id: u32, into: &mut Readings) -> Option<u32>;
    /// Takes a command that the item's model gave. True if it would complete.
    fn act(&mut self, id: u32, action: u16, arguments: &[f64]) -> bool;
}

dyn_clone::clone_trait_object!(Imagination);

/// Of a role that was read from a file. Its game imagines for it.
impl Imagination for () {
    fn observe(&mut self, _: &[f64], _: &[Range<usize>]) {}

    fn imagine(&self, _: u32, _: &mut Readings) -> Option<u32> {
        None
    }

    fn act(&mut self, _: u32, _: u16, _: &[f64]) -> bool {
        false
    }
}

/// Which things of a role have minds.
#[derive(Clone, Copy, Debug)]
pub struct Others {
    /// The list that holds them. An item's id is its seat.
    pub list: usize,
    /// The index of the field that takes the predicted goal.
    pub intent: usize,
    pub imagination: fn() -> Box<dyn Imagination>,
}

impl PartialEq for Others {
    fn eq(&self, other: &Others) -> bool {
        (self.list, self.intent) == (other.list, other.intent)
    }
}
