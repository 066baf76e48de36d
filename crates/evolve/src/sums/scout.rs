//! Finds the few new terms that pay, among hundreds. A pair of brains tries several at once, one with each sign.
//! A term that helps is on the winning side more often than chance would have it, and the others drop out.

use super::weights::Weights;
use super::{FeatureSet, Features, Sums, Term};
use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

/// The most that a pair tries at once.
const BUNDLE: usize = 4;
/// A term that is taken alone weighs this share of what it was tried with.
const ALONE: f64 = 0.9;

pub struct Scout {
    sums: Sums,
    /// Those that are still in. Their weight is how far they are tried.
    trials: Vec<Trial>,
    /// For each pair that was asked for, the places of its terms, with their signs in its first brain.
    asked: Vec<Vec<(usize, f64)>>,
    /// The places that are next, so that each is tried as often.
    queue: Vec<usize>,
}

struct Trial {
    term: Term,
    /// What its sum's constant gets with it.
    offset: Term,
    /// The pairs that its positive sign won, less those that it lost; and both together.
    lead: f64,
    decided: f64,
}

impl Trial {
    /// In standard deviations of chance.
    fn evidence(&self) -> f64 {
        self.lead.abs() / (self.decided + 1.0).sqrt()
    }
}

impl Sums {
    /// Each sum with each feature of these kinds that it could gain.
    pub fn lacking(&self, features: &Features, kinds: FeatureSet) -> impl Iterator<Item = (usize, usize)> {
        let all = (0..self.outputs().len()).flat_map(move |sum| features.of(kinds).map(move |it| (sum, it)));
        all.filter(|&(sum, feature)| {
            !features.is_heading(feature)
                && self.terms.iter().all(|it| (it.sum, it.feature) != (sum, feature))
        })
    }
}

impl Scout {
    /// Of each term of these kinds that the sums lack. `step` is a share of how far a term moves its sum.
    pub fn new(sums: &Sums, features: &Features, kinds: FeatureSet, step: f64) -> Scout {
        let trials = sums.lacking(features, kinds).map(|(sum, feature)| {
            let [term, offset] = Weights::of_new_term(sums, features, (sum, feature), step);
            Trial { term, offset, lead: 0.0, decided: 0.0 }
        });
        Scout { sums: sums.clone(), trials: trials.collect(), asked: Vec::new(), queue: Vec::new() }
    }

    /// How many are still in.
    pub fn terms(&self) -> usize {
        self.trials.len()
    }

    fn with(&self, tried: impl Iterator<Item = (usize, f64)>) -> Sums {
        let mut sums = self.sums.clone();
        for (Trial { term, offset, .. }, share) in tried.map(|(place, share)| (&self.trials[place], share)) {
            sums = sums.and([Term { weight: share * term.weight, ..*term }]);
            if let Some(constant) = sums.constant_of(offset.sum) {
                sums.terms[constant].weight += share * offset.weight;
            }
        }
        sums
    }

    /// So many pairs, one after the other. A term must still be in.
    pub fn ask(&mut self, pairs: usize, rng: &mut impl Rng) -> Vec<Sums> {
        let bundle = (self.terms() / 8).clamp(1, BUNDLE);
        self.asked.clear();
        for _ in 0..pairs {
            if self.queue.len() < bundle {
                self.queue = (0..self.terms()).collect();
                self.queue.shuffle(rng);
            }
            let places = self.queue.drain(..bundle);
            self.asked.push(places.map(|place| (place, if rng.random() { 1.0 } else { -1.0 })).collect());
        }
        let pair = |tried: &Vec<(usize, f64)>| {
            [1.0, -1.0].map(|side| self.with(tried.iter().map(|(place, sign)| (*place, side * sign))))
        };
        self.asked.iter().flat_map(pair).collect()
    }

    /// For each pair: 1 if its first did better, -1 if its second did, and else 0.
    pub fn tell(&mut self, winners: impl Iterator<Item = f64>) {
        for (tried, winner) in self.asked.iter().zip(winners) {
            for (place, sign) in tried {
                self.trials[*place].lead += winner * sign;
                self.trials[*place].decided += winner.abs();
            }
        }
    }

    /// So many stay, of those that have done best.
    pub fn keep(&mut self, count: usize) {
        self.trials.sort_by(|one, other| other.evidence().total_cmp(&one.evidence()));
        self.trials.truncate(count);
        self.queue.clear();
    }

    /// With all that are still in, each weighed by how surely it helps, and then with each alone.
    /// A sign may have won only because the other does harm, so not all of them need pay.
    pub fn found(&self) -> Vec<Sums> {
        let all = self.with(self.trials.iter().map(|it| it.lead / (it.decided + 1.0)).enumerate());
        let alone = self.trials.iter().enumerate().map(|(place, it)| (place, ALONE.copysign(it.lead)));
        [all].into_iter().chain(alone.map(|term| self.with([term].into_iter()))).collect()
    }
}
