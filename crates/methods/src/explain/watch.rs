//! Samples a brain's play: what it senses, and where each update falls on its world's maps.

use sparrer_engine::runner::{Spectator, watch_each};
use sparrer_engine::setup::Setup;
use sparrer_files::{Result, Stop};
use sparrer_world::stats::sorted_known;
use sparrer_world::{ActionMap, SeatUpdate, Seed};

/// One situation in this many is kept whole.
const READINGS_STRIDE: usize = 16;

pub struct Seen {
    pub maps: Vec<ActionMap>,
    /// For each map: places, each with the name of what was done there.
    pub points: Vec<Vec<([f64; 2], String)>>,
    readings: Vec<Vec<f64>>,
}

pub fn watch(setup: &Setup, side: &str, starts: &[Seed], stop: &Stop) -> Result<Seen> {
    let seat = setup.seat_of(side).expect("the side has a seat");
    let maps = setup.scenario.insights.maps(seat.side);
    // About 20,000 situations from a start at most, however many seats and ticks there are.
    let updates =
        setup.scenario.tick_limit as f64 * setup.scenario.tick_length / seat.brain.role.table.period;
    let stride = (updates as usize * setup.seats.len()).div_ceil(20_000).max(1) | 1;
    let points = vec![Vec::new(); maps.len()];
    let new = |setup: &Setup| Sampler {
        is_own: setup.seats_of(side),
        slots: seat.brain.role.sensor_slots,
        maps: &maps,
        stride,
        points: points.clone(),
        readings: Vec::new(),
        count: 0,
    };
    let (mut points, mut readings) = (points.clone(), Vec::new());
    for sampler in watch_each(setup, starts, stop, new)? {
        points.iter_mut().zip(sampler.points).for_each(|(all, more)| all.extend(more));
        readings.extend(sampler.readings);
    }
    Ok(Seen { maps, points, readings })
}

struct Sampler<'a> {
    is_own: Vec<bool>,
    /// Of the readings that come before the lists.
    slots: usize,
    maps: &'a [ActionMap],
    stride: usize,
    points: Vec<Vec<([f64; 2], String)>>,
    readings: Vec<Vec<f64>>,
    count: usize,
}

impl Spectator for Sampler<'_> {
    fn wants_update(&self, update: u64) -> bool {
        update.is_multiple_of(self.stride as u64)
    }

    fn seat(&mut self, update: SeatUpdate) {
        let Some((senses, decision)) = update.play.filter(|_| self.is_own[update.seat]) else { return };
        for (map, points) in self.maps.iter().zip(&mut self.points) {
            let name = match &map.name {
                Some(name) => decision.commands.last().map_or("no action", |command| name(senses, command)),
                None => update.trace.running.as_ref().map_or("no goal", |running| &running.goal),
            };
            let place = [&map.x, &map.y].map(|axis| (axis.read)(senses));
            points.extend(place.iter().all(|part| part.is_finite()).then(|| (place, name.to_string())));
        }
        if self.count.is_multiple_of(READINGS_STRIDE) {
            self.readings.push(senses.readings[..self.slots].to_vec());
        }
        self.count += 1;
    }
}

impl Seen {
    /// The median of each slot, or NaN where it was never known.
    pub fn typical_readings(&self) -> Vec<f64> {
        let median = |slot: usize| {
            let known = sorted_known(self.readings.iter().map(|readings| readings[slot]));
            known.get(known.len() / 2).copied().unwrap_or(f64::NAN)
        };
        (0..self.readings.first().map_or(0, Vec::len)).map(median).collect()
    }
}
