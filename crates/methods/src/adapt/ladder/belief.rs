//! What is known of a trainee's rating: a chance for each of a row of ratings, which each result sharpens.
//! Between encounters a trainee drifts a little, and now and then gets the knack all at once.

use super::rungs::Ladder;
use super::scale::Scale;
use serde::{Deserialize, Serialize};

const POINTS: usize = 101;
/// The row goes so far below the ladder and above it. Few are worse than its lowest rung, but many may beat its highest.
const BEYOND: [f64; 2] = [1.0, 3.0];
/// The standard deviation of the drift in one encounter.
const DRIFT: f64 = 0.08;
/// The chance of a leap before an encounter, its mean, and its standard deviation.
const LEAP: [f64; 3] = [0.006, 1.5, 2.5];
/// The share of fights that go as they would for anybody.
const FLUKES: f64 = 0.02;
/// How far a trainee's rating is taken to be from the level that it has shown in another scenario.
const TRANSFER: f64 = 1.5;

#[derive(Clone, Serialize, Deserialize)]
pub struct Belief {
    ends: [f64; 2],
    chances: Vec<f64>,
}

fn bell(off: f64, deviation: f64) -> f64 {
    libm::exp(-off * off / (2.0 * deviation * deviation)) / deviation
}

impl Belief {
    /// Of somebody who may be anywhere on the ladder.
    pub fn open(ladder: &Ladder) -> Belief {
        let [low, high] = ladder.span();
        Belief { ends: [low - BEYOND[0], high + BEYOND[1]], chances: vec![1.0 / POINTS as f64; POINTS] }
    }

    pub fn is_sound(&self) -> bool {
        let is_chance = |chance: &f64| (0.0..=1.0).contains(chance);
        let is_row = self.ends[0] < self.ends[1] && self.ends.iter().all(|end| end.abs() < 1e4);
        is_row
            && self.chances.len() == POINTS
            && self.chances.iter().all(is_chance)
            && self.chances.iter().sum::<f64>() > 0.5
    }

    fn step(&self) -> f64 {
        (self.ends[1] - self.ends[0]) / (POINTS - 1) as f64
    }

    fn points(&self) -> impl Iterator<Item = (f64, f64)> {
        self.chances
            .iter()
            .zip(0..)
            .map(|(chance, place)| (self.ends[0] + self.step() * f64::from(place), *chance))
    }

    fn set(&mut self, weights: Vec<f64>) {
        let total: f64 = weights.iter().sum();
        self.chances = weights.iter().map(|weight| weight / total).collect();
    }

    fn weigh(&mut self, likelihood: impl Fn(f64) -> f64) {
        self.set(self.points().map(|(rating, chance)| chance * likelihood(rating)).collect());
    }

    /// The trainee has since been seen at about this rating elsewhere. `trust` is the share of what was known here that still holds.
    pub fn carry_over(&mut self, rating: f64, trust: f64) {
        let mut elsewhere = Belief { chances: vec![1.0; POINTS], ..self.clone() };
        elsewhere.weigh(|own| bell(own - rating, TRANSFER) + 0.02);
        self.set(
            self.chances
                .iter()
                .zip(elsewhere.chances)
                .map(|(here, there)| trust * here + (1.0 - trust) * there)
                .collect(),
        );
    }

    pub fn learn(&mut self, scale: &Scale, opponent: f64, grade: usize) {
        self.weigh(|rating| {
            (1.0 - FLUKES) * scale.chance(grade, opponent - rating) + FLUKES / scale.grades() as f64
        });
        let (step, [chance, mean, deviation], now) = (self.step(), LEAP, self.quantile(0.5));
        let spill = (DRIFT * DRIFT / (2.0 * step * step)).min(0.25);
        let mut leapt = Belief { chances: vec![1.0; POINTS], ..self.clone() };
        leapt.weigh(|rating| bell(rating - now - mean, deviation) + 1e-3);
        let drifted = (0..POINTS).map(|place| {
            let [below, own, above] = [place.saturating_sub(1), place, (place + 1).min(POINTS - 1)]
                .map(|place| self.chances[place]);
            (1.0 - chance) * (own + spill * (below + above - 2.0 * own)) + chance * leapt.chances[place]
        });
        self.set(drifted.collect());
    }

    /// The win rate of an opponent with this rating.
    pub fn expected(&self, scale: &Scale, opponent: f64) -> f64 {
        self.points().map(|(rating, chance)| chance * scale.expected(opponent - rating)).sum()
    }

    /// The rating of an opponent with this win rate, or as near to that as any rating within these ends.
    pub fn match_for(&self, scale: &Scale, win_rate: f64, mut ends: [f64; 2]) -> f64 {
        for _ in 0..12 {
            let middle = (ends[0] + ends[1]) / 2.0;
            ends[usize::from(self.expected(scale, middle) > win_rate)] = middle;
        }
        (ends[0] + ends[1]) / 2.0
    }

    pub fn quantile(&self, share: f64) -> f64 {
        let mut sums = self.points().scan(0.0, |sum, (rating, chance)| {
            *sum += chance;
            Some((rating, *sum))
        });
        sums.find(|(_, sum)| *sum >= share).map_or(self.ends[1], |(rating, _)| rating)
    }
}
