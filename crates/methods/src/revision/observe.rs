//! Samples what a side senses, so that a new condition tests a value that really occurs.

use sparrer_engine::runner::{Spectator, watch_each};
use sparrer_engine::setup::Setup;
use sparrer_evolve::Observed;
use sparrer_files::{Result, Stop};
use sparrer_lang::Role;
use sparrer_world::{Episode, SeatUpdate, Seed, Starts};

const EPISODES: usize = 4;
/// Of each episode. When it has twice as many, every second is dropped.
const SITUATIONS: usize = 200;

/// Over all of these setups. It also gives how many updates of a seat an episode took, on average.
pub fn observe(setups: &[&Setup], cast_by: &str, seed: Seed, stop: &Stop) -> Result<(Observed, u64)> {
    let (mut observed, mut updates) = (Observed::default(), 0);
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
            updates: 0,
        };
        observed.items.resize(role.lists.len(), Vec::new());
        for sampler in watch_each(setup, &starts, stop, new)? {
            updates += sampler.updates;
            for (readings, lists) in sampler.kept {
                observed.readings.push(readings);
                observed.items.iter_mut().zip(lists).for_each(|(all, items)| all.extend(items));
            }
        }
    }
    Ok((observed, updates / (EPISODES * setups.len()) as u64))
}

type Situation = (Vec<f64>, Vec<Vec<Vec<f64>>>);

struct Sampler<'a> {
    role: &'a Role,
    is_own: Vec<bool>,
    stride: u64,
    seen: u64,
    kept: Vec<Situation>,
    updates: u64,
}

impl Spectator for Sampler<'_> {
    fn wants_update(&self, _: u64) -> bool {
        true
    }

    fn seat(&mut self, update: SeatUpdate) {
        let Some((senses, _)) = update.play.filter(|_| self.is_own[update.seat]) else { return };
        self.seen += 1;
        // A fixed stride could fall on one seat every time.
        if !Seed(self.seen).at(0).0.is_multiple_of(self.stride) {
            return;
        }
        let lists = self.role.lists.iter().zip(&senses.lists).map(|((_, kind), slots)| {
            let items = senses.readings[slots.clone()].chunks(self.role.kinds[usize::from(*kind)].width());
            items.take(4).map(Vec::from).collect()
        });
        self.kept.push((senses.readings[..self.role.sensor_slots].into(), lists.collect()));
        if self.kept.len() == 2 * SITUATIONS {
            self.kept = std::mem::take(&mut self.kept).into_iter().step_by(2).collect();
            self.stride *= 2;
        }
    }

    fn decided(&mut self, episode: &Episode) {
        self.updates += (0..episode.seats()).filter(|seat| episode.world().is_present(*seat)).count() as u64;
    }
}
