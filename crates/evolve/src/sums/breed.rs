//! Draws sums at random, and changes them a term at a time.

use super::weights::Weights;
use super::{Features, Sums, Term};
use crate::cma::normal;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, RngExt};
use sparrer_lang::Type;

impl Sums {
    /// With about so many more terms, which weigh nothing.
    pub fn widened(&self, features: &Features, count: usize, rng: &mut impl Rng) -> Sums {
        let mut wider = self.clone();
        for _ in 0..count {
            wider = wider.and(wider.new_term(features, rng).map(|term| Term { weight: 0.0, ..term }));
        }
        wider
    }

    fn new_term(&self, features: &Features, rng: &mut impl Rng) -> Option<Term> {
        let mut drawn = (0..10).map(|_| {
            let feature = if rng.random_ratio(1, 6) { Features::ONE } else { features.draw(rng) };
            (rng.random_range(0..self.outputs().len()), feature)
        });
        let is_new = |new: &(usize, usize)| self.terms.iter().all(|term| (term.sum, term.feature) != *new);
        let (sum, feature) = drawn.find(is_new)?;
        let size = self.sway(features, sum).unwrap_or(features.usual_size(self.outputs()[sum].ty));
        let weight = normal(rng) * libm::exp(rng.random_range(-1.5..0.5)) * size / features.size(feature);
        Some(Term { sum, feature, weight })
    }

    /// The plainest that a control can be: a heading if it is an angle, or else a constant.
    fn plainest(&self, sum: usize, features: &Features, rng: &mut impl Rng) -> Term {
        let ty = self.outputs()[sum].ty;
        match features.headings().filter(|_| ty == Type::ANGLE).choose(rng) {
            Some(feature) => Term { sum, feature, weight: 1.0 },
            None => Term { sum, feature: Features::ONE, weight: normal(rng) * features.usual_size(ty) },
        }
    }

    /// With a few random terms for each sum, and at most so many.
    pub fn drawn(&self, features: &Features, most: usize, rng: &mut impl Rng) -> Sums {
        let mut terms = Vec::new();
        for sum in (0..self.outputs().len()).filter(|_| self.has_amounts()) {
            let plainest = self.plainest(sum, features, rng);
            terms.extend((plainest.feature != Features::ONE || rng.random()).then_some(plainest));
        }
        let count = rng.random_range(1..=(2 * self.outputs().len() + 1).min(most).max(1));
        terms.extend((terms.len()..count).filter_map(|_| self.new_term(features, rng)));
        self.with(terms.into_iter().sample(rng, most.max(1)))
    }

    /// It takes some sums from its mate, and then a term comes, goes or changes, or a control begins afresh.
    pub fn child(&self, mate: &Sums, features: &Features, rng: &mut impl Rng) -> Sums {
        let crosses = rng.random_ratio(1, 3);
        let of_mate: Vec<bool> = self.outputs().iter().map(|_| crosses && rng.random()).collect();
        let own = self.terms.iter().filter(|term| !of_mate[term.sum]);
        let mut child =
            self.with(own.chain(mate.terms.iter().filter(|term| of_mate[term.sum])).copied().collect());
        if self.has_amounts() && self.outputs().len() > 1 && rng.random_ratio(1, 8) {
            let sum = rng.random_range(0..self.outputs().len());
            return child.without(sum).and([self.plainest(sum, features, rng)]);
        }
        let way = rng.random_range(0..10);
        if way < 4 && child.terms() > 0 {
            let step = libm::exp(rng.random_range(-2.0..0.3));
            let count = *[1, 2, 4, child.terms()].choose(rng).unwrap_or(&1);
            let moved = (0..child.terms()).sample(rng, count);
            let point =
                (0..child.terms()).map(|at| if moved.contains(&at) { step * normal(rng) } else { 0.0 });
            return Weights::of(&child, features).at(&point.collect::<Vec<_>>());
        }
        if way >= 7 && child.terms() > 1 {
            child.terms.remove(rng.random_range(0..child.terms()));
        }
        child.and(child.new_term(features, rng).filter(|_| way < 9))
    }
}
