//! CMA-ES on the weights of sums. It can lose a term as it goes, and keeps what it has learned of the others.

use super::weights::Weights;
use super::{Features, Sums};
use crate::Cma;
use rand::Rng;

pub struct Tuner {
    weights: Weights,
    cma: Cma,
    population: usize,
    /// Since it last lost a term.
    means: Vec<Vec<f64>>,
}

/// A choice has plateaus, on which the shape of the points would only drift. A control has narrow valleys.
fn cma_for(sums: &Sums, step: f64, pairs: usize) -> Cma {
    Cma::mirrored(sums.terms(), step, pairs, if sums.has_amounts() { 1.0 } else { 0.3 })
}

impl Tuner {
    /// The sums need a term. `step` is a share of how far a term moves its sum.
    pub fn new(sums: &Sums, features: &Features, step: f64, pairs: usize) -> Tuner {
        let (cma, means) = (cma_for(sums, step, pairs), vec![vec![0.0; sums.terms()]]);
        Tuner { weights: Weights::of(sums, features), cma, population: 2 * pairs, means }
    }

    pub fn population(&self) -> usize {
        self.population
    }

    /// Each two lie opposite each other. They keep some way from the mean, so that they feel the slope under the noise and
    /// across a choice's plateaus. That way is longest at a `boldness` of 1, and none at 0.
    pub fn ask(&mut self, boldness: f64, rng: &mut impl Rng) -> Vec<Sums> {
        let share = if self.weights.origin.has_amounts() { 0.15 } else { 0.45 };
        self.cma.spread_at_least(boldness * share * self.weights.usual_at(self.cma.mean()));
        self.cma.ask(rng).iter().map(|point| self.weights.at(point)).collect()
    }

    /// Takes the places of those that were asked for, from the best to the worst.
    pub fn tell(&mut self, order: &[usize]) {
        self.cma.tell(order);
        self.means.push(self.cma.mean().into());
    }

    pub fn latest(&self) -> Sums {
        self.weights.at(self.cma.mean())
    }

    /// Each mean is fitted to its own few starts, and the mean of the late ones evens that out.
    pub fn steadiest(&self) -> Sums {
        const MOST: usize = 10;
        let late = &self.means[self.means.len() - self.means.len().div_ceil(2).min(MOST)..];
        let along = |axis| late.iter().map(|mean: &Vec<f64>| mean[axis]).sum::<f64>() / late.len() as f64;
        self.weights.at(&(0..late[0].len()).map(along).collect::<Vec<_>>())
    }

    /// The one that the others can best make up for. False if it is the last.
    pub fn drop_term(&mut self, features: &Features, rng: &mut impl Rng) -> bool {
        let mut pruning = self.latest().pruning(features);
        let Some(gone) = pruning.drop_one(0.0, rng).filter(|_| pruning.sums.terms() > 0) else {
            return false;
        };
        self.means = vec![vec![0.0; pruning.sums.terms()]];
        let wider = std::mem::replace(&mut self.cma, cma_for(&pruning.sums, 1.0, self.population / 2));
        self.cma.learn_from(&wider, gone);
        self.weights.origin = pruning.sums;
        self.weights.axes.remove(gone);
        true
    }
}
