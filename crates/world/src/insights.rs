//! What a world may tell the tools that study its brains. Each of them does without.

use crate::{ActionMap, Command, Senses};

pub trait Insights: Send + Sync {
    /// What a lone seat of a side would sense of so many contacts that come straight at it, if the world has contacts.
    fn head_on(&self, _side: usize, _contacts: usize, _range: f64) -> Option<Senses> {
        None
    }

    fn maps(&self, _side: usize) -> Vec<ActionMap> {
        Vec::new()
    }

    /// Where a side has only a few real actions: which one a command comes to, if these readings tell.
    fn real_action(&self, _side: usize, _readings: &[f64], _command: &Command) -> Option<&'static str> {
        None
    }

    /// Its worlds must then copy themselves, act at once, and sense faultlessly.
    fn sharing(&self) -> Option<Sharing> {
        None
    }
}

impl Insights for () {}

/// Given the readings: a number below 255 that is the same for two commands only if they lead to the same next state.
type Effect = dyn Fn(&[f64], &Command) -> u8 + Sync;

/// What a world of one seat, whose one action never ends, tells so that brains which act alike can share it.
pub struct Sharing {
    pub effect: Box<Effect>,
    /// A bit for each slot that `effect` reads.
    pub reads: u128,
    /// How many the action has.
    pub arguments: usize,
    /// About what a fork of the world takes.
    pub world_bytes: usize,
}
