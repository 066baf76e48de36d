//! What a scenario asks of a side: `SIDE.rules`, which must always hold, and `SIDE.measure`, by which it succeeds.
//! Both are laid over any world, so they hold for brains, people and forks alike, and change nothing that happens.

mod outside;
mod read;
mod record;
mod referee;
mod scenario;

pub use read::split_off;
pub use scenario::refereed;

use sparrer_lang::{Condition, Formula};
use sparrer_sim::Side;

/// The metrics that they add, each after its side's name.
pub const BREACHES: &str = "breaches";
pub const SUCCESS: &str = "success";

struct Rule {
    name: String,
    /// As it was written, with its occasion.
    text: String,
    /// Its condition alone.
    holds: String,
    occasion: Occasion,
    condition: Condition,
}

#[derive(Clone, Copy, PartialEq)]
enum Occasion {
    Always,
    /// Whenever the action with this index is taken.
    On(u16),
    /// Always, for each item of the list with this index.
    Each(usize),
}

/// What is asked of one side.
#[derive(Default)]
struct Brief {
    rules: Vec<Rule>,
    measure: Option<Formula>,
}

struct Book {
    sides: Vec<Side>,
    briefs: Vec<Brief>,
    /// How many metrics the world itself has.
    own_metrics: usize,
    outside: Option<outside::Outside>,
}
