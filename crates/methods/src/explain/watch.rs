//! Samples a brain's play: what it senses, and where each update falls on its world's maps.

use rayon::prelude::*;
use sparrer_engine::evaluate::retrying;
use sparrer_engine::setup::Setup;
use sparrer_files::{Result, Stop};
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
    let from_start = |seed: &Seed| {
        let (mut points, mut readings, mut count) = (vec![Vec::new(); maps.len()], Vec::new(), 0);
        let mut note = |update: SeatUpdate| {
            let Some((senses, decision)) = update.play.filter(|_| setup.seats[update.seat].cast_by == side)
            else {
                return;
            };
            for (map, points) in maps.iter().zip(&mut points) {
                let name = match &map.name {
                    Some(name) => {
                        decision.commands.last().map_or("no action", |command| name(senses, command))
                    }
                    None => update.trace.running.as_ref().map_or("no goal", |running| &running.goal),
                };
                let place = [&map.x, &map.y].map(|axis| (axis.read)(senses));
                points.extend(place.iter().all(|part| part.is_finite()).then(|| (place, name.to_string())));
            }
            readings.extend(
                (count % READINGS_STRIDE == 0)
                    .then(|| senses.readings[..seat.brain.role.sensor_slots].to_vec()),
            );
            count += 1;
        };
        let mut episode = setup.episode(*seed, None);
        for update in 0.. {
            if episode.is_over() || stop.is_set() {
                break;
            }
            episode.decide(if update % stride == 0 { Some(&mut note) } else { None });
            episode.step();
        }
        setup.check_world(&episode, *seed).map(|()| (points, readings))
    };
    let (by_start, readings): (Vec<_>, Vec<_>) =
        starts.par_iter().map(|seed| retrying(setup, stop, || from_start(seed))).collect::<Result<_>>()?;
    stop.check()?;
    let mut points = vec![Vec::new(); maps.len()];
    by_start
        .into_iter()
        .for_each(|more| points.iter_mut().zip(more).for_each(|(all, more)| all.extend(more)));
    Ok(Seen { maps, points, readings: readings.concat() })
}

impl Seen {
    /// The median of each slot, or NaN where it was never known.
    pub fn typical_readings(&self) -> Vec<f64> {
        let median = |slot: usize| {
            let mut known: Vec<f64> = self
                .readings
                .iter()
                .map(|readings| readings[slot])
                .filter(|value| value.is_finite())
                .collect();
            known.sort_by(f64::total_cmp);
            known.get(known.len() / 2).copied().unwrap_or(f64::NAN)
        };
        (0..self.readings.first().map_or(0, Vec::len)).map(median).collect()
    }
}
