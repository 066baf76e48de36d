//! Samples what a side senses, so that a new condition tests a value that really occurs.

use crate::search::Spent;
use sparrer_engine::runner::{Spectator, watch_each};
use sparrer_engine::setup::Setup;
use sparrer_evolve::Observed;
use sparrer_files::{Result, Stop};
use sparrer_lang::Role;
use sparrer_world::{Episode, Outcome, SeatUpdate, Seed, Starts};
use std::collections::BTreeSet;

const EPISODES: usize = 4;
/// Of each episode. When it has twice as many, every second is dropped.
const SITUATIONS: usize = 200;

pub struct Survey {
    pub observed: Observed,
    /// Of a seat, in an average episode.
    pub updates: u64,
    pub spent: Spent,
    pub lengths_differ: bool,
}

/// Over all of these setups.
pub fn observe(setups: &[&Setup], cast_by: &str, seed: Seed, stop: &Stop) -> Result<Survey> {
    let (mut observed, mut updates, mut spent) = (Observed::default(), 0, Spent::default());
    let mut lengths = BTreeSet::new();
    for setup in setups {
        let Some(role) = setup.seat_of(cast_by).map(|seat| &*seat.brain.role) else { continue };
        let starts: Vec<_> =
            seed.starts(Starts::Training, EPISODES).into_iter().map(|start| setup.start(start)).collect();
        let new = |setup: &Setup| Sampler {
            role,
            is_own: setup.seats_of(cast_by),
            stride: 1,
            seen: 0,
            kept: Vec::new(),
            latest: vec![Vec::new(); setup.seats.len()],
            updates: 0,
            ticks: 0,
        };
        observed.items.resize(role.lists.len(), Vec::new());
        for sampler in watch_each(setup, &starts, stop, new)? {
            updates += sampler.updates;
            lengths.insert(sampler.ticks);
            spent += Spent { ticks: sampler.ticks, episodes: 1, seconds: 0.0 };
            for ([earlier, readings], lists) in sampler.kept {
                observed.earlier.push(earlier);
                observed.readings.push(readings);
                observed.items.iter_mut().zip(lists).for_each(|(all, items)| all.extend(items));
            }
        }
    }
    Ok(Survey {
        observed,
        updates: updates / (EPISODES * setups.len()) as u64,
        spent,
        lengths_differ: lengths.len() > 1,
    })
}

/// The readings of the update before and of this one, and some items of each list.
type Situation = ([Vec<f64>; 2], Vec<Vec<Vec<f64>>>);

struct Sampler<'a> {
    role: &'a Role,
    is_own: Vec<bool>,
    stride: u64,
    seen: u64,
    kept: Vec<Situation>,
    /// Each seat's readings.
    latest: Vec<Vec<f64>>,
    updates: u64,
    ticks: u64,
}

impl Spectator for Sampler<'_> {
    fn wants_update(&self, _: u64) -> bool {
        true
    }

    fn seat(&mut self, update: SeatUpdate) {
        let Some((senses, _)) = update.play.filter(|_| self.is_own[update.seat]) else { return };
        let readings = &senses.readings[..self.role.sensor_slots];
        let earlier = std::mem::replace(&mut self.latest[update.seat], readings.into());
        self.seen += 1;
        // A fixed stride could fall on one seat every time.
        if !Seed(self.seen).at(0).0.is_multiple_of(self.stride) {
            return;
        }
        let lists = self.role.lists.iter().zip(&senses.lists).map(|((_, kind), slots)| {
            let items = senses.readings[slots.clone()].chunks(self.role.kinds[usize::from(*kind)].width());
            items.take(4).map(Vec::from).collect()
        });
        let earlier = if earlier.is_empty() { readings.into() } else { earlier };
        self.kept.push(([earlier, readings.into()], lists.collect()));
        if self.kept.len() == 2 * SITUATIONS {
            self.kept = std::mem::take(&mut self.kept).into_iter().step_by(2).collect();
            self.stride *= 2;
        }
    }

    fn decided(&mut self, episode: &Episode) {
        self.updates += (0..episode.seats()).filter(|seat| episode.world().is_present(*seat)).count() as u64;
    }

    fn end(&mut self, _: &Episode, outcome: &Outcome) {
        self.ticks = outcome.ticks;
    }
}
