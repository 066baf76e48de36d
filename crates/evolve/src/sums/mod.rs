//! Brains whose every value is a weighted sum of a few senses. They can be tuned, pruned and fitted as vectors, and are then written as text.

mod anchors;
mod breed;
mod features;
mod fit;
mod layout;
mod limits;
mod scout;
mod tuner;
mod weights;
mod write;

pub use features::{FeatureSet, Features};
pub use fit::Pruning;
pub use layout::{Arrangement, Output};
pub use scout::Scout;
pub use tuner::Tuner;

use layout::Layout;
use sparrer_lang::{Role, Type};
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

    /// Whether any sum sets a control. Otherwise only their signs or their order count.
    pub(crate) fn has_amounts(&self) -> bool {
        !self.layout.are_scores && self.outputs().iter().any(|output| output.ty != Type::Bool)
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

    /// A term that it has already keeps its weight.
    fn and(&self, more: impl IntoIterator<Item = Term>) -> Sums {
        self.with(self.terms.iter().copied().chain(more).collect())
    }

    /// With no term in this sum.
    pub fn without(&self, sum: usize) -> Sums {
        self.with(self.terms.iter().filter(|term| term.sum != sum).copied().collect())
    }

    /// Each sum has each feature of these kinds. The new ones weigh nothing.
    pub fn filled(&self, features: &Features, kinds: FeatureSet) -> Sums {
        let new = (0..self.outputs().len())
            .flat_map(|sum| features.of(kinds).map(move |feature| Term { sum, feature, weight: 0.0 }));
        self.and(new)
    }

    /// An angle may be reckoned from a heading, whose weight is then 1 and stays so.
    fn is_anchor(&self, term: &Term, features: &Features) -> bool {
        term.weight == 1.0 && features.is_heading(term.feature) && self.outputs()[term.sum].ty == Type::ANGLE
    }

    /// How far a usual term of this sum moves it, if any does.
    fn sway(&self, features: &Features, sum: usize) -> Option<f64> {
        let own = self
            .terms
            .iter()
            .filter(|term| term.sum == sum && term.weight != 0.0 && !self.is_anchor(term, features));
        let (all, varying): (Vec<&Term>, Vec<&Term>) =
            (own.clone().collect(), own.filter(|term| term.feature != Features::ONE).collect());
        let terms = if varying.is_empty() { all } else { varying };
        let squares = terms.iter().map(|term| term.weight * features.spread(term.feature)).map(|it| it * it);
        Some((squares.sum::<f64>() / terms.len() as f64).sqrt()).filter(|sway| sway.is_normal())
    }

    fn constant_of(&self, sum: usize) -> Option<usize> {
        self.terms.iter().position(|term| (term.sum, term.feature) == (sum, Features::ONE))
    }
}
