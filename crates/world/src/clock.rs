//! Counts ticks and updates, and gives each seat the readings that every role has.

use crate::{Outcome, Scenario, Seed, Senses, World};

#[derive(Clone, Copy)]
pub(crate) struct Clock {
    pub tick: u64,
    pub update: u64,
    ticks_per_update: u64,
    pub period: f64,
    random: Seed,
}

impl Clock {
    pub fn new(scenario: &dyn Scenario, seed: Seed) -> Clock {
        let period = scenario.sides()[0].role.table.period;
        let ticks_per_update = (period / scenario.tick_length()).round() as u64;
        Clock { tick: 0, update: 0, ticks_per_update, period, random: seed.for_random_sensor() }
    }

    pub fn sense(&self, world: &dyn World, seat: usize, senses: &mut Senses) {
        senses.begin_update(self.random, self.update, seat, self.period);
        world.sense(seat, senses);
    }

    /// Steps the world to the next update, or to its end.
    pub fn step(&mut self, world: &mut dyn World, mut after_each: impl FnMut(&dyn World)) {
        for _ in 0..self.ticks_per_update {
            world.step();
            self.tick += 1;
            after_each(world);
            if world.is_over() {
                break;
            }
        }
        self.update += 1;
    }

    pub fn outcome(&self, world: &dyn World, switches: impl Iterator<Item = u64>) -> Outcome {
        let mut metrics = world.measure();
        metrics.extend(switches.map(|count| count as f64));
        Outcome { ticks: self.tick, timed_out: world.timed_out(), metrics, ..Outcome::default() }
    }
}
