//! Searches starts for breaches of a scenario's rules. What it finds does not depend on the threads.

use sparrer_engine::runner::play_each;
use sparrer_engine::setup::Setup;
use sparrer_files::{Result, Stop};
use sparrer_world::{Breach, Outcome, Seed};

/// Starts that are played before it looks whether it may stop.
const BATCH: usize = 64;

/// A start on which rules were broken, with the first breach of each rule by each seat.
pub struct Finding {
    pub seed: Seed,
    pub breaches: Vec<Breach>,
}

pub struct Verdict {
    /// How many of the starts count.
    pub runs: usize,
    /// In the order of the starts.
    pub findings: Vec<Finding>,
}

pub struct Inspection<'a> {
    pub setup: &'a Setup,
    /// Whose breaches count.
    pub seats: Vec<usize>,
    pub stops_at_first: bool,
}

impl Inspection<'_> {
    pub fn run(&self, starts: &[Seed], stop: &Stop, on_episodes: impl Fn(usize) + Sync) -> Result<Verdict> {
        let (mut findings, batch) = (Vec::new(), if self.stops_at_first { BATCH } else { starts.len() });
        for (number, seeds) in starts.chunks(batch).enumerate() {
            let plays: Vec<_> = seeds.iter().map(|seed| (self.setup, *seed)).collect();
            let outcomes = play_each(&plays, stop, &on_episodes)?;
            let played: Vec<_> =
                seeds.iter().zip(outcomes).map(|(seed, outcome)| self.finding(*seed, outcome)).collect();
            if let Some(first) = played.iter().position(Option::is_some).filter(|_| self.stops_at_first) {
                findings.extend(played.into_iter().flatten().next());
                return Ok(Verdict { runs: number * batch + first + 1, findings });
            }
            findings.extend(played.into_iter().flatten());
        }
        Ok(Verdict { runs: starts.len(), findings })
    }

    fn finding(&self, seed: Seed, Outcome { mut breaches, .. }: Outcome) -> Option<Finding> {
        breaches.retain(|breach| self.seats.contains(&breach.seat));
        (!breaches.is_empty()).then_some(Finding { seed, breaches })
    }
}
