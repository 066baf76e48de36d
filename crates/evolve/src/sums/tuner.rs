//! CMA-ES on the weights of sums. It can lose a term as it goes, and keeps what it has learned of the others.

use super::anchors::Anchors;
use super::weights::Weights;
use super::{Features, Sums};
use crate::Cma;
use rand::Rng;

/// What a control's weights lose in a generation of full boldness. Once it is at its limits, play hardly tells their size, and they would drift up until it is brittle.
const DECAY: f64 = 0.05;

pub struct Tuner {
    weights: Weights,
    cma: Cma,
    anchors: Anchors,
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
        Tuner { weights: Weights::of(sums, features), cma, anchors: Anchors::of(sums, features), means }
    }

    pub fn population(&self) -> usize {
        self.cma.population()
    }

    /// Each two lie opposite each other. They keep some way from the mean, so that they feel the slope under the noise and
    /// across a choice's plateaus. That way is longest at a `boldness` of 1, and none at 0.
    pub fn ask(&mut self, boldness: f64, rng: &mut impl Rng) -> Vec<Sums> {
        if self.weights.origin.has_amounts() {
            self.weights.shrink(self.cma.mean(), boldness * DECAY);
        }
        let share = if self.weights.origin.has_amounts() { 0.12 } else { 0.45 };
        self.cma.spread_at_least(boldness * share * self.weights.usual_at(self.cma.mean()));
        let mut generation: Vec<Sums> =
            self.cma.ask(rng).iter().map(|point| self.weights.at(point)).collect();
        self.anchors.draw(&mut generation, boldness, rng);
        generation
    }

    /// Takes the places of those that were asked for, from the best to the worst.
    pub fn tell(&mut self, order: &[usize]) {
        self.cma.tell(order);
        self.anchors.tell(order);
        self.means.push(self.cma.mean().into());
    }

    pub fn latest(&self) -> Sums {
        self.anchors.on(&self.weights.at(self.cma.mean()))
    }

    /// Each mean is fitted to its own few starts, and the mean of the late ones evens that out.
    pub fn steadiest(&self) -> Sums {
        const MOST: usize = 10;
        let late = &self.means[self.means.len() - self.means.len().div_ceil(2).min(MOST)..];
        let along = |axis| late.iter().map(|mean: &Vec<f64>| mean[axis]).sum::<f64>() / late.len() as f64;
        self.anchors.on(&self.weights.at(&(0..late[0].len()).map(along).collect::<Vec<_>>()))
    }

    /// The one that the others can best make up for. False if it is the last.
    pub fn drop_term(&mut self, features: &Features) -> bool {
        let mut pruning = self.weights.at(self.cma.mean()).pruning(features);
        let Some(gone) = pruning.drop_one(|| 1.0).filter(|_| pruning.sums.terms() > 0) else {
            return false;
        };
        self.means = vec![vec![0.0; pruning.sums.terms()]];
        let narrower = cma_for(&pruning.sums, 1.0, self.population() / 2);
        let wider = std::mem::replace(&mut self.cma, narrower);
        self.cma.learn_from(&wider, gone);
        self.weights.origin = pruning.sums;
        self.weights.axes.remove(gone);
        true
    }
}
