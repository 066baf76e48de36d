//! Plays many episodes, on all cores or on a setup's cluster. Outcomes are collected by index, so they depend on neither.

use crate::cluster;
use crate::hosted::Retried;
use crate::setup::{Setup, StandIn};
use rayon::prelude::*;
use sparrer_files::{Error, Result, Stop};
use sparrer_world::{Digest, Episode, Outcome, Seed, Starts, Trails, run_shared};
use std::time::Duration;

const NOT_REPEATABLE: &str = "this world is not repeatable: one brain played one start in two ways. So no score is cached, no interval is paired, and the same seed will not give this result again. A world repeats if it draws only on its seed, and carries nothing from one episode to the next, as `NormalizeObservation` would";

/// With 0 threads, it has one for each core.
pub fn thread_pool(threads: usize) -> Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(16 << 20).build();
    pool.map_err(|error| Error::new(format!("cannot start the threads: {error}")))
}

pub struct Batch {
    /// By start, then by stand-in.
    pub outcomes: Vec<Vec<Outcome>>,
    /// The ticks that were really simulated.
    pub ticks: u64,
}

/// Its outcome, or its world's fault.
fn finish(mut episode: Episode, stop: &Stop) -> std::result::Result<Outcome, String> {
    while !episode.is_over() && !stop.is_set() {
        episode.advance();
    }
    episode.world().fault().map_or_else(|| Ok(episode.outcome()), |fault| Err(fault.into()))
}

/// In a world of one's own, work that fails is tried again as often as the scenario's `retries` says.
pub fn retrying<T>(setup: &Setup, stop: &Stop, mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
    let Some(patience) = &setup.patience else { return attempt() };
    for _ in 0..patience.retries {
        match attempt() {
            Err(error) => stop.check().map(|()| patience.note(Retried::once(error.in_short())))?,
            done => return done,
        }
    }
    attempt()
}

/// In a user's world, plays one start twice in each of the last few setups, and marks them all if it went two ways.
/// Gives the digest of the last one's play, if it repeats.
pub fn try_repeating(setups: &mut [&mut Setup], probes: usize, stop: &Stop) -> Result<Option<Digest>> {
    let (mut last, mut is_repeatable) = (None, true);
    for setup in setups.iter().rev().take(probes).rev().filter(|setup| setup.is_custom()) {
        let seed = setup.start(Seed(0).derive("repeating").starts(Starts::Training, 1)[0]);
        // One after the other, so that the second meets whatever the first has left behind.
        let [first, second] = match setup.cluster.as_deref() {
            Some(cluster) => cluster::in_one_job(cluster, [(setup, seed); 2], stop)?,
            None => [play(setup, seed, None, stop)?, play(setup, seed, None, stop)?],
        };
        (last, is_repeatable) = (first.digest, is_repeatable && first == second);
    }
    if !is_repeatable {
        setups.iter_mut().for_each(|setup| mark_unrepeatable(setup));
    }
    Ok(last.filter(|_| is_repeatable))
}

pub fn mark_unrepeatable(setup: &mut Setup) {
    setup.is_repeatable = false;
    setup.warnings.push(NOT_REPEATABLE.into());
}

/// Here, whatever cluster the setup has.
fn play(setup: &Setup, seed: Seed, stand_in: Option<StandIn>, stop: &Stop) -> Result<Outcome> {
    let once = || {
        let Some(patience) = &setup.patience else {
            return finish(setup.episode(seed, stand_in), stop);
        };
        // An episode that hangs is left behind, so it owns all that it uses, and has a stop of its own.
        let (scenario, controllers, left) =
            (setup.scenario.clone(), setup.controllers(seed, stand_in), Stop::default());
        let is_left = left.clone();
        let played = patience.guard(Duration::ZERO, stop, move || {
            finish(Episode::new(&scenario, seed, controllers).with_digest(), &is_left)
        });
        left.set();
        played.flatten()
    };
    let outcome = retrying(setup, stop, || {
        stop.check()?;
        let played = once();
        stop.check()?;
        played.map_err(|fault| setup.failure(seed, stand_in, &fault))
    })?;
    setup.check_outcome(&outcome, seed).map(|()| outcome)
}

/// Plays each start, which is a setup and a seed, as it is cast.
pub fn play_each(
    starts: &[(&Setup, Seed)],
    stop: &Stop,
    on_episodes: impl Fn(usize) + Sync,
) -> Result<Vec<Outcome>> {
    if let Some(cluster) = starts.first().and_then(|(setup, _)| setup.cluster.as_deref()) {
        return Ok(cluster::spread(cluster, &[], starts, stop, on_episodes)?.outcomes.concat());
    }
    let outcomes = starts.par_iter().with_max_len(16).map(|(setup, seed)| play(setup, *seed, None, stop));
    outcomes.inspect(|_| on_episodes(1)).collect()
}

/// Plays each stand-in on each start. The trails are for starts that will be played again, all in one scenario.
pub fn evaluate(
    stand_ins: &[StandIn],
    starts: &[(&Setup, Seed)],
    trails: Option<&Trails>,
    stop: &Stop,
) -> Result<Batch> {
    if let Some(cluster) =
        starts.first().and_then(|(setup, _)| setup.cluster.as_deref()).filter(|_| !stand_ins.is_empty())
    {
        return cluster::spread(cluster, stand_ins, starts, stop, |_| {});
    }
    let are_reactive = stand_ins.iter().all(|stand_in| stand_in.brain.is_reactive());
    let from_start = |&(setup, seed): &(&Setup, Seed)| {
        if let Some(sharing) = setup.scenario.sharing().filter(|_| are_reactive) {
            let controllers = stand_ins
                .par_iter()
                .flat_map_iter(|stand_in| setup.controllers(seed, Some(*stand_in)))
                .collect();
            let (outcomes, ticks) =
                run_shared((&setup.scenario, &sharing), seed, controllers, trails, &stop.0);
            stop.check()?;
            outcomes.iter().try_for_each(|outcome| setup.check_outcome(outcome, seed))?;
            return Ok((outcomes, ticks));
        }
        let outcomes =
            stand_ins.par_iter().with_max_len(1).map(|stand_in| play(setup, seed, Some(*stand_in), stop));
        let outcomes: Vec<Outcome> = outcomes.collect::<Result<_>>()?;
        let ticks = outcomes.iter().map(|outcome| outcome.ticks).sum();
        Ok((outcomes, ticks))
    };
    let (outcomes, ticks): (_, Vec<u64>) =
        starts.par_iter().with_max_len(1).map(from_start).collect::<Result<_>>()?;
    stop.check()?;
    Ok(Batch { outcomes, ticks: ticks.iter().sum() })
}
