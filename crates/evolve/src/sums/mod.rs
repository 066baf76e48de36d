//! Brains whose every value is a weighted sum of a few senses. They can be tuned, pruned and fitted as vectors, and are then written as text.

mod features;
mod fit;
mod layout;
mod write;

pub use features::{Features, Kinds};
pub use fit::Pruning;
pub use layout::{Arrangement, Output};

use crate::cma::normal;
use layout::Layout;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, RngExt};
use sparrer_lang::Role;
use std::sync::Arc;

#[derive(Clone)]
pub struct Sums {
    layout: Arc<Layout>,
    /// By sum, and then by feature.
    terms: Vec<Term>,
}

#[derive(Clone, Copy)]
struct Term {
    sum: usize,
    feature: usize,
    /// In base units.
    weight: f64,
}

impl Sums {
    /// With no term yet. `None` if the role's actions cannot be arranged so.
    pub fn new(role: &Arc<Role>, arrangement: Arrangement) -> Option<Sums> {
        Some(Sums { layout: Arc::new(Layout::new(role, arrangement)?), terms: Vec::new() })
    }

    pub fn terms(&self) -> usize {
        self.terms.len()
    }

    /// What each of its sums decides.
    pub fn outputs(&self) -> &[Output] {
        &self.layout.outputs
    }

    fn with(&self, mut terms: Vec<Term>) -> Sums {
        terms.sort_by_key(|term| (term.sum, term.feature));
        terms.dedup_by_key(|term| (term.sum, term.feature));
        Sums { layout: self.layout.clone(), terms }
    }

    /// With no term in this sum.
    pub fn without(&self, sum: usize) -> Sums {
        self.with(self.terms.iter().filter(|term| term.sum != sum).copied().collect())
    }

    /// Each sum has each feature of these kinds. The new ones weigh nothing.
    pub fn filled(&self, features: &Features, kinds: Kinds) -> Sums {
        let new = (0..self.outputs().len())
            .flat_map(|sum| features.of(kinds).map(move |feature| Term { sum, feature, weight: 0.0 }));
        self.with(self.terms.iter().copied().chain(new).collect())
    }

    /// With about so many more terms, which weigh nothing.
    pub fn widened(&self, features: &Features, count: usize, rng: &mut impl Rng) -> Sums {
        let mut wider = self.clone();
        for _ in 0..count {
            let new = wider.new_term(features, rng).map(|term| Term { weight: 0.0, ..term });
            wider = wider.with(wider.terms.iter().copied().chain(new).collect());
        }
        wider
    }

    fn new_term(&self, features: &Features, rng: &mut impl Rng) -> Option<Term> {
        let drawn = (0..10).map(|_| (rng.random_range(0..self.outputs().len()), features.draw(rng)));
        let is_new = |new: &(usize, usize)| self.terms.iter().all(|term| (term.sum, term.feature) != *new);
        let (sum, feature) = { drawn }.find(is_new)?;
        let size = self.sway(features, sum).unwrap_or(features.usual_size(self.outputs()[sum].ty));
        let weight = normal(rng) * libm::exp(rng.random_range(-1.5..0.5)) * size / features.size(feature);
        Some(Term { sum, feature, weight })
    }

    /// How far a usual term of this sum moves it, if any does.
    fn sway(&self, features: &Features, sum: usize) -> Option<f64> {
        let own = self.terms.iter().filter(|term| term.sum == sum && term.weight != 0.0);
        let (all, varying): (Vec<&Term>, Vec<&Term>) =
            (own.clone().collect(), own.filter(|term| term.feature != Features::ONE).collect());
        let terms = if varying.is_empty() { all } else { varying };
        let squares = terms.iter().map(|term| term.weight * features.spread(term.feature)).map(|it| it * it);
        Some((squares.sum::<f64>() / terms.len() as f64).sqrt()).filter(|sway| sway.is_normal())
    }

    /// With a few random terms for each sum, and at most so many.
    pub fn drawn(&self, features: &Features, most: usize, rng: &mut impl Rng) -> Sums {
        let count = rng.random_range(1..=(2 * self.outputs().len() + 1).min(most).max(1));
        self.with((0..count).filter_map(|_| self.new_term(features, rng)).collect())
    }

    /// It takes some sums from its mate, and then a term comes, goes or changes.
    pub fn child(&self, mate: &Sums, features: &Features, rng: &mut impl Rng) -> Sums {
        let crosses = rng.random_ratio(1, 3);
        let of_mate: Vec<bool> = self.outputs().iter().map(|_| crosses && rng.random()).collect();
        let own = self.terms.iter().filter(|term| !of_mate[term.sum]);
        let mut child =
            self.with(own.chain(mate.terms.iter().filter(|term| of_mate[term.sum])).copied().collect());
        let way = rng.random_range(0..10);
        if way < 4 && child.terms() > 0 {
            let (weights, step) = (child.weights(features), libm::exp(rng.random_range(-2.0..0.3)));
            let count = *[1, 2, 4, child.terms()].choose(rng).unwrap_or(&1);
            let moved = (0..child.terms()).sample(rng, count);
            let point =
                (0..child.terms()).map(|at| if moved.contains(&at) { step * normal(rng) } else { 0.0 });
            return weights.at(&point.collect::<Vec<_>>());
        }
        if way >= 7 && child.terms() > 1 {
            child.terms.remove(rng.random_range(0..child.terms()));
        }
        let new = child.new_term(features, rng).filter(|_| way < 9);
        child.with(child.terms.iter().copied().chain(new).collect())
    }

    pub fn weights(&self, features: &Features) -> Weights {
        let step = |term: &Term| {
            let terms = self.terms.iter().filter(|other| other.sum == term.sum).count() as f64;
            let usual = 2.0 * features.usual_size(self.outputs()[term.sum].ty) / terms.sqrt();
            let is_centred = self.constant_of(term.sum).is_some();
            let size = if is_centred { features.spread(term.feature) } else { features.size(term.feature) };
            let own = if term.feature == Features::ONE { 0.0 } else { term.weight.abs() * size };
            self.sway(features, term.sum).map_or(usual, |sway| sway.midpoint(own)) / size
        };
        let means = self.terms.iter().map(|term| features.mean(term.feature)).collect();
        Weights { origin: self.clone(), steps: self.terms.iter().map(step).collect(), means }
    }

    fn constant_of(&self, sum: usize) -> Option<usize> {
        self.terms.iter().position(|term| (term.sum, term.feature) == (sum, Features::ONE))
    }
}

/// The weights as a point for CMA-ES. The origin is where they stand, and 1 moves a sum about as far as one of its terms does.
pub struct Weights {
    origin: Sums,
    steps: Vec<f64>,
    means: Vec<f64>,
}

impl Weights {
    pub fn count(&self) -> usize {
        self.steps.len()
    }

    /// A sum's constant makes up for each other move, so that its mean stays.
    pub fn at(&self, point: &[f64]) -> Sums {
        let mut moved = self.origin.clone();
        for (at, offset) in point.iter().enumerate() {
            let change = offset * self.steps[at];
            moved.terms[at].weight += change;
            if let Some(constant) = moved.constant_of(moved.terms[at].sum).filter(|constant| *constant != at)
            {
                moved.terms[constant].weight -= change * self.means[at];
            }
        }
        moved
    }
}
