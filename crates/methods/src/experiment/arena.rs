//! Episodes as a search's judge: in the scenario as it is cast, or against the other side's hall of fame.

use super::Experiment;
use crate::search::{Arena, Played};
use sparrer_engine::runner::evaluate;
use sparrer_engine::setup::{Setup, StandIn};
use sparrer_files::{Result, Stop};
use sparrer_lang::Brain;
use sparrer_world::{Branches, Seed};
use std::sync::Arc;

/// The other side's baseline, and then its best brain of each generation so far.
#[derive(Clone, Copy)]
pub struct HallOfFame<'a> {
    pub rival: &'a Experiment,
    pub bests: &'a [Arc<Brain>],
    /// Of the starts; the others are played against the latest member.
    pub share: f64,
}

impl HallOfFame<'_> {
    /// With a member in the rival's seats. 0 is the baseline.
    pub fn cast(&self, setup: &Setup, member: usize) -> Setup {
        let rival = self.rival;
        match member.checked_sub(1) {
            None => setup.with_player(&rival.side, rival.seat(&rival.baseline)),
            Some(generation) => {
                setup.with_variant(&rival.side, &rival.seat(setup).source, &self.bests[generation])
            }
        }
    }

    /// The two kinds of start take turns, so that each round of a race has its share of both.
    fn member_for(&self, start: Seed, place: usize) -> usize {
        let is_of_hall = ((place + 1) as f64 * self.share).floor() > (place as f64 * self.share).floor();
        let drawn = start.derive("hall of fame").fraction() * (self.bests.len() + 1) as f64;
        if is_of_hall { drawn as usize } else { self.bests.len() }
    }
}

pub struct Episodes<'a> {
    pub experiment: &'a Experiment,
    pub setup: &'a Setup,
    pub hall: Option<HallOfFame<'a>>,
    pub branches: Option<&'a Branches>,
}

impl Arena for Episodes<'_> {
    fn play(
        &self,
        brains: &[Arc<Brain>],
        starts: &[Seed],
        first: usize,
        stop: &Stop,
    ) -> Result<(Vec<Played>, u64)> {
        let Experiment { side, fitness, metric, settings, .. } = self.experiment;
        let breaches = metric.breaches.filter(|_| settings.obey_rules);
        let stand_ins: Vec<StandIn> = brains.iter().map(|brain| StandIn { cast_by: side, brain }).collect();
        let recast = |(start, place): (&Seed, usize)| {
            self.hall.map(|hall| hall.cast(self.setup, hall.member_for(*start, place)))
        };
        let setups: Vec<Option<Setup>> = starts.iter().zip(first..).map(recast).collect();
        let starts: Vec<_> = setups
            .iter()
            .map(|setup| setup.as_ref().unwrap_or(self.setup))
            .zip(starts.iter().map(|start| self.setup.start(*start)))
            .collect();
        let batch = evaluate(&stand_ins, &starts, self.branches, stop, |_| {})?;

        let mut played = vec![Played::default(); brains.len()];
        for (outcomes, (_, seed)) in batch.outcomes.iter().zip(&starts) {
            for (played, outcome) in played.iter_mut().zip(outcomes) {
                played.costs.push(fitness.cost(&outcome.metrics, *seed)?);
                played.breaches += breaches.map_or(0.0, |place| outcome.metrics[place]);
                played.behaviour.numbers(outcome.metrics.iter().copied());
            }
        }
        Ok((played, batch.ticks))
    }

    fn worst_share(&self) -> f64 {
        self.experiment.settings.worst_share
    }

    fn is_steady(&self) -> bool {
        self.hall.is_none() && self.setup.is_repeatable
    }
}
