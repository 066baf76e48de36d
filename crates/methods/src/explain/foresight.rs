//! Holds the goals that a brain's model predicts against those that the contacts really run.

use sparrer_engine::runner::{Spectator, watch_each};
use sparrer_engine::setup::Setup;
use sparrer_files::{Result, Stop};
use sparrer_view::{Count, Foresight};
use sparrer_world::stats::{Bounds, Summary};
use sparrer_world::{Episode, Prediction, SeatUpdate, Seed};
use std::collections::BTreeMap;

type Counts = BTreeMap<String, Count>;

/// `None` if the brain has no model, or never met a contact that runs a goal.
pub fn foresight(setup: &Setup, side: &str, starts: &[Seed], stop: &Stop) -> Result<Option<Foresight>> {
    if setup.seat_of(side).is_none_or(|seat| seat.brain.model.is_none()) {
        return Ok(None);
    }
    let new =
        || Checker { setup, side, running: BTreeMap::new(), predictions: Vec::new(), counts: Counts::new() };
    let mut by_start: Vec<Counts> =
        watch_each(setup, starts, stop, new)?.into_iter().map(|it| it.counts).collect();
    by_start.retain(|counts| !counts.is_empty());
    let mut all = Counts::new();
    for (goal, count) in by_start.iter().flatten() {
        let total = all.entry(goal.clone()).or_default();
        (total.cases, total.right) = (total.cases + count.cases, total.right + count.right);
    }
    let mut goals: Vec<(String, Count)> = all.into_iter().collect();
    goals.sort_by_key(|(_, count)| std::cmp::Reverse(count.cases));
    let Some((commonest, _)) = goals.first().cloned() else { return Ok(None) };
    let shares = by_start.iter().map(|counts| {
        let cases = counts.values().map(|count| count.cases).sum::<u64>() as f64;
        let right = counts.values().map(|count| count.right).sum::<u64>() as f64;
        (right / cases, counts.get(&commonest).map_or(0.0, |count| count.cases as f64 / cases))
    });
    let (right, guessed): (Vec<f64>, Vec<f64>) = shares.unzip();
    let gain: Vec<f64> = right.iter().zip(&guessed).map(|(right, guessed)| right - guessed).collect();
    let [right, guessed] = [right, guessed].map(|shares| Summary::of(&shares, Bounds::SHARE));
    let gain = Summary::of(&gain, Bounds::SHARE.of_difference());
    Ok(Some(Foresight { right, commonest, guessed, gain, goals }))
}

struct Checker<'a> {
    setup: &'a Setup,
    side: &'a str,
    /// In this update: each seat's goal, and what the side's seats predict.
    running: BTreeMap<usize, String>,
    predictions: Vec<Prediction>,
    counts: Counts,
}

impl Spectator for Checker<'_> {
    fn wants_update(&self, _: u64) -> bool {
        true
    }

    fn wants_trace(&self, seat: usize) -> bool {
        self.setup.seats[seat].cast_by == self.side
    }

    fn seat(&mut self, SeatUpdate { seat, trace, .. }: SeatUpdate) {
        self.running.extend(trace.running.map(|running| (seat, running.goal)));
        self.predictions.extend(trace.predictions);
    }

    fn decided(&mut self, _: &Episode) {
        for Prediction { item, goal } in self.predictions.drain(..) {
            let Some(truth) = self.running.get(&(item as usize)) else { continue };
            let count = self.counts.entry(truth.clone()).or_default();
            count.cases += 1;
            count.right += u64::from(goal.as_ref() == Some(truth));
        }
        self.running.clear();
    }
}
