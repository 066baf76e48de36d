//! Plays many episodes on all cores. Outcomes are collected by index, so they do not depend on the threads.

use crate::error::{Error, Result};
use crate::setup::{Setup, StandIn};
use rayon::prelude::*;
use sparrer_sim::{Outcome, Seed, run_shared};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Set to make long work give up soon.
#[derive(Clone, Default)]
pub struct Stop(pub Arc<AtomicBool>);

impl Stop {
    pub fn set(&self) {
        self.0.store(true, Relaxed);
    }

    pub fn is_set(&self) -> bool {
        self.0.load(Relaxed)
    }

    pub fn check(&self) -> Result<()> {
        if self.is_set() { Err(Error::new("interrupted")) } else { Ok(()) }
    }
}

pub struct Batch {
    /// By start, then by stand-in.
    pub outcomes: Vec<Vec<Outcome>>,
    /// The ticks that were really simulated.
    pub ticks: u64,
}

pub fn play(setup: &Setup, seed: Seed, stand_in: Option<StandIn>, stop: &Stop) -> Outcome {
    if stop.is_set() {
        return Outcome::default();
    }
    let mut episode = setup.episode(seed, stand_in);
    while !episode.is_over() && !stop.is_set() {
        episode.advance();
    }
    episode.outcome()
}

/// Plays each stand-in on each start, which is a setup and a seed.
pub fn evaluate(stand_ins: &[StandIn], starts: &[(&Setup, Seed)], stop: &Stop) -> Result<Batch> {
    let are_reactive = stand_ins.iter().all(|stand_in| stand_in.brain.is_reactive());
    let from_start = |&(setup, seed): &(&Setup, Seed)| {
        if are_reactive && setup.seats.len() == 1 {
            let controllers =
                stand_ins.par_iter().flat_map_iter(|stand_in| setup.controllers(Some(*stand_in))).collect();
            return run_shared(&*setup.scenario, seed, controllers, &stop.0);
        }
        let outcomes: Vec<Outcome> =
            stand_ins.par_iter().map(|stand_in| play(setup, seed, Some(*stand_in), stop)).collect();
        let ticks = outcomes.iter().map(|outcome| outcome.ticks).sum();
        (outcomes, ticks)
    };
    let (outcomes, ticks): (_, Vec<u64>) = starts.par_iter().with_max_len(1).map(from_start).unzip();
    stop.check()?;
    Ok(Batch { outcomes, ticks: ticks.iter().sum() })
}
