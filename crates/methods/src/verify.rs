//! Searches starts for breaches of a scenario's rules. What it finds does not depend on the threads.

use rayon::prelude::*;
use sparrer_engine::evaluate::retrying;
use sparrer_engine::setup::Setup;
use sparrer_files::{Result, Stop};
use sparrer_world::{Breach, Seed};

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
    pub fn run(&self, starts: &[Seed], stop: &Stop, on_episode: impl Fn() + Sync) -> Result<Verdict> {
        let (mut findings, batch) = (Vec::new(), if self.stops_at_first { BATCH } else { starts.len() });
        for (number, seeds) in starts.chunks(batch).enumerate() {
            let played = seeds
                .par_iter()
                .with_max_len(16)
                .map(|seed| retrying(self.setup, stop, || self.play(*seed, stop)));
            let played: Vec<Option<Finding>> = played.inspect(|_| on_episode()).collect::<Result<_>>()?;
            if let Some(first) = played.iter().position(Option::is_some).filter(|_| self.stops_at_first) {
                findings.extend(played.into_iter().flatten().next());
                return Ok(Verdict { runs: number * batch + first + 1, findings });
            }
            findings.extend(played.into_iter().flatten());
        }
        Ok(Verdict { runs: starts.len(), findings })
    }

    fn play(&self, seed: Seed, stop: &Stop) -> Result<Option<Finding>> {
        let mut episode = self.setup.episode(seed, None);
        while !episode.is_over() {
            stop.check()?;
            episode.advance();
        }
        self.setup.check_world(&episode, seed)?;
        let counted = episode.world().breaches().iter().filter(|breach| self.seats.contains(&breach.seat));
        let breaches: Vec<Breach> = counted.cloned().collect();
        Ok((!breaches.is_empty()).then_some(Finding { seed, breaches }))
    }
}
