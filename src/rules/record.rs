//! Counts an episode's breaches. A rule that stays broken from one update to the next is one breach.

use super::{Book, Rule};
use sparrer_sim::{Breach, Command};

/// A bit for each of a seat's rules.
#[derive(Clone, Copy, Default)]
struct Conduct {
    is_broken: u64,
    /// At the update before.
    was_broken: u64,
    was_ever_broken: u64,
}

#[derive(Clone)]
pub struct Record {
    conduct: Vec<Conduct>,
    /// By side.
    pub counts: Vec<u64>,
    pub firsts: Vec<Breach>,
    /// Actions against a rule. The next step shows whether they failed, and so broke nothing.
    pub attempts: Vec<(Charge, Command)>,
}

#[derive(Clone, Copy)]
pub struct Charge {
    pub side: usize,
    pub seat: usize,
    pub rule: usize,
    pub time: f64,
}

impl Record {
    pub fn new(book: &Book) -> Record {
        let seats = book.sides.iter().map(|side| side.seats.end).max().unwrap_or(0);
        Record {
            conduct: vec![Conduct::default(); seats],
            counts: vec![0; book.sides.len()],
            firsts: Vec::new(),
            attempts: Vec::new(),
        }
    }

    pub fn begin_update(&mut self, seat: usize) {
        let conduct = &mut self.conduct[seat];
        conduct.was_broken = std::mem::take(&mut conduct.is_broken);
    }

    /// After an action that has completed, the next one counts anew.
    pub fn note(&mut self, book: &Book, Charge { side, seat, rule, time }: Charge, is_completed: bool) {
        let (conduct, bit) = (&mut self.conduct[seat], 1 << rule);
        self.counts[side] += u64::from((conduct.was_broken | conduct.is_broken) & bit == 0);
        conduct.is_broken |= if is_completed { 0 } else { bit };
        if conduct.was_ever_broken & bit == 0 {
            conduct.was_ever_broken |= bit;
            let Rule { name, text, .. } = &book.briefs[side].rules[rule];
            self.firsts.push(Breach { rule: name.clone(), text: text.clone(), seat, time });
        }
    }
}
