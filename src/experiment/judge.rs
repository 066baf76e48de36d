//! Races genomes on a set of starts. It plays each distinct one once, and remembers what it can.

use super::Experiment;
use super::checkpoint::Texts;
use crate::error::Result;
use crate::evaluate::{Stop, evaluate};
use crate::setup::{Setup, StandIn};
use rayon::prelude::*;
use sparrer_evolve::{Genome, Race, Standing};
use sparrer_sim::{Digest, Seed};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

pub struct Entry {
    pub genome: Genome,
    pub texts: Texts,
}

impl Entry {
    pub fn nodes(&self) -> usize {
        self.genome.iter().map(|code| code.len()).sum()
    }
}

pub struct Rules<'a> {
    pub setup: &'a Setup,
    pub starts: &'a [Seed],
    pub rounds: &'a [usize],
    pub keep: f64,
    /// So many of the first entries play every round.
    pub favourites: usize,
    pub drops_twins: bool,
}

/// One entry's result in one round.
#[derive(Clone, Copy, Default)]
struct Played {
    summed_cost: f64,
    /// Of all its metrics, to tell twins by.
    behaviour: Digest,
}

/// By the round's first start, and the entry.
type Results = HashMap<(Seed, Texts), Played>;

pub struct Judge<'a> {
    experiment: &'a Experiment,
    stop: &'a Stop,
    /// From the race before this one. They are of use again wherever the starts stay the same.
    earlier: Results,
    /// Simulated since this was last taken.
    pub ticks: u64,
}

impl<'a> Judge<'a> {
    pub fn new(experiment: &'a Experiment, stop: &'a Stop) -> Self {
        Judge { experiment, stop, earlier: Results::new(), ticks: 0 }
    }

    /// The entries must be distinct.
    pub fn race(&mut self, entries: &[Entry], rules: &Rules) -> Result<Vec<Standing>> {
        let mut race = Race::new(entries.len(), rules.favourites, rules.rounds, rules.keep);
        let mut results = Results::new();
        while let Some((asked, starts)) = race.ask() {
            let is_first = starts.start == 0;
            let starts = &rules.starts[starts];
            let players: Vec<&Entry> = asked.iter().map(|entrant| &entries[*entrant]).collect();
            let played = self.play(&players, rules.setup, starts)?;
            if is_first && rules.drops_twins {
                let mut by_size: Vec<usize> = (0..asked.len()).collect();
                by_size.sort_by_key(|at| players[*at].nodes());
                let mut seen = HashSet::new();
                by_size
                    .into_iter()
                    .filter(|at| !seen.insert(played[*at].behaviour.0))
                    .for_each(|at| race.put_last(asked[at]));
            }
            race.tell(&played.iter().map(|played| played.summed_cost).collect::<Vec<_>>());
            results.extend(players.iter().map(|entry| (starts[0], entry.texts.clone())).zip(played));
        }
        self.earlier = results;
        Ok(race.standings())
    }

    fn play(&mut self, players: &[&Entry], setup: &Setup, starts: &[Seed]) -> Result<Vec<Played>> {
        let experiment = self.experiment;
        let known: Vec<Option<Played>> = players
            .iter()
            .map(|entry| self.earlier.get(&(starts[0], entry.texts.clone())).copied())
            .collect();
        let new: Vec<usize> = (0..players.len()).filter(|at| known[*at].is_none()).collect();
        let brains: Vec<_> =
            new.par_iter().map(|at| Arc::new(experiment.sketch.with_holes(&players[*at].genome))).collect();
        let stand_ins: Vec<StandIn> =
            brains.iter().map(|brain| StandIn { cast_by: &experiment.side, brain }).collect();
        let batch = evaluate(setup, &stand_ins, starts, self.stop)?;
        self.ticks += batch.ticks;

        let mut played: Vec<Played> = known.into_iter().map(Option::unwrap_or_default).collect();
        for outcomes in &batch.outcomes {
            for (at, outcome) in new.iter().zip(outcomes) {
                played[*at].summed_cost += experiment.sign() * experiment.fitness.value(&outcome.metrics);
                played[*at].behaviour.numbers(outcome.metrics.iter().copied());
            }
        }
        Ok(played)
    }
}
