//! Learns from which heading each angle is best reckoned, by shifting odds toward the better brains of each generation (Baluja, 1994).

use super::{Features, Sums, Term};
use rand::Rng;
use rand::seq::IndexedRandom;
use sparrer_lang::Type;
use std::f64::consts::FRAC_PI_4;

/// How far a generation shifts the odds, and the share of it that they shift toward.
const PACE: f64 = 0.25;
const BETTER: usize = 4;
/// At a boldness of 1, so many draws ignore the odds: a heading may pay only once another angle is right.
const AT_RANDOM: f64 = 0.08;

#[derive(Default)]
pub(super) struct Anchors {
    open: Vec<Open>,
}

/// An angle whose heading is not settled.
struct Open {
    sum: usize,
    /// By feature.
    odds: Vec<(usize, f64)>,
    /// The feature of each brain in this generation.
    drawn: Vec<usize>,
}

impl Sums {
    /// Each sum is a constant. `None` unless one is an angle, and there is a heading to reckon it from.
    pub fn of_constants(&self, features: &Features) -> Option<Sums> {
        let constants =
            (0..self.outputs().len()).map(|sum| Term { sum, feature: Features::ONE, weight: 0.0 });
        Some(self.with(constants.collect())).filter(|sums| !Anchors::of(sums, features).open.is_empty())
    }

    /// With this sum begun afresh in each way, if it is an angle: from each heading, and turned by each eighth of a circle.
    /// From the heading that it has, it keeps its other terms.
    pub fn reckoned_anew(&self, features: &Features, sum: usize) -> Vec<Sums> {
        let headings = features.headings().filter(|_| self.outputs()[sum].ty == Type::ANGLE);
        let ways = headings.flat_map(|feature| (-3..=4).map(move |eighths| (feature, f64::from(eighths))));
        let anew = |(feature, eighths): (usize, f64)| {
            let turn = Term { sum, feature: Features::ONE, weight: eighths * FRAC_PI_4 };
            let is_own = |term: &Term| (term.sum, term.feature, term.weight) == (sum, feature, 1.0);
            let keeps = self.terms.iter().any(is_own);
            let kept = self.terms.iter().copied().filter(|term| term.sum != sum || keeps);
            self.with([Term { sum, feature, weight: 1.0 }, turn].into_iter().chain(kept).collect())
        };
        ways.map(anew).collect()
    }
}

impl Anchors {
    /// Of the angles that have no term but a constant of 0.
    pub fn of(sums: &Sums, features: &Features) -> Anchors {
        let share = 1.0 / features.headings().count() as f64;
        let is_open = |sum: &usize| {
            let mut own = sums.terms.iter().filter(|term| term.sum == *sum);
            sums.outputs()[*sum].ty == Type::ANGLE
                && own.all(|it| it.feature == Features::ONE && it.weight == 0.0)
        };
        let open = (0..sums.outputs().len()).filter(is_open).map(|sum| Open {
            sum,
            odds: features.headings().map(|feature| (feature, share)).collect(),
            drawn: Vec::new(),
        });
        Anchors { open: open.filter(|open| !open.odds.is_empty()).collect() }
    }

    /// Gives each brain of a generation its headings.
    pub fn draw(&mut self, generation: &mut [Sums], boldness: f64, rng: &mut impl Rng) {
        for Open { sum, odds, drawn } in &mut self.open {
            let least = boldness * AT_RANDOM / odds.len() as f64;
            drawn.clear();
            for sums in generation.iter_mut() {
                let (feature, _) = *odds.choose_weighted(rng, |it| it.1 + least).unwrap_or(&odds[0]);
                *sums = sums.and([Term { sum: *sum, feature, weight: 1.0 }]);
                drawn.push(feature);
            }
        }
    }

    /// Takes their places, from the best to the worst.
    pub fn tell(&mut self, order: &[usize]) {
        let better = &order[..order.len().div_ceil(BETTER)];
        for Open { odds, drawn, .. } in &mut self.open {
            for (feature, share) in odds {
                let count = better.iter().filter(|place| drawn[**place] == *feature).count();
                *share += PACE * (count as f64 / better.len() as f64 - *share);
            }
        }
    }

    /// With the likeliest headings.
    pub fn on(&self, sums: &Sums) -> Sums {
        sums.and(self.open.iter().filter_map(|Open { sum, odds, .. }| {
            let (feature, _) = *odds.iter().max_by(|one, other| one.1.total_cmp(&other.1))?;
            Some(Term { sum: *sum, feature, weight: 1.0 })
        }))
    }
}
