//! What a world may tell the tools that study its brains. Each of them does without.

use crate::{ActionMap, Command, Senses, Sharing};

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
