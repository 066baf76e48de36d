//! The weights of sums as a point. The origin is where they stand, and 1 moves a sum about as far as one of its terms does.

use super::{Features, Sums, Term};
use sparrer_lang::Type;

/// Shares of that for a constant. A large one would settle a choice for good.
const CONSTANT_OF_A_CONTROL: f64 = 0.6;
const CONSTANT_OF_A_CHOICE: f64 = 0.15;
/// One that is all of its control begins so many times as boldly: a control near 0 may do too little to be noticed.
const LONE_CONSTANT: f64 = 5.0;

pub(super) struct Weights {
    pub origin: Sums,
    pub axes: Vec<Axis>,
}

/// Of a term.
pub(super) struct Axis {
    step: f64,
    /// Where its feature has this value, a move leaves the sum as it is: the sum's constant makes up for it.
    centre: f64,
}

impl Weights {
    pub fn of(sums: &Sums, features: &Features) -> Weights {
        let axis = |term: &Term| {
            let terms = sums.terms.iter().filter(|other| other.sum == term.sum).count() as f64;
            let usual = 2.0 * features.usual_size(sums.outputs()[term.sum].ty) / terms.sqrt();
            let is_lone =
                terms == 1.0 && term.feature == Features::ONE && sums.outputs()[term.sum].ty != Type::ANGLE;
            let usual = if is_lone { LONE_CONSTANT * usual } else { usual };
            let centre = sums.constant_of(term.sum).map_or(0.0, |_| features.centre(term.feature));
            let size = features.reach(term.feature, centre);
            let (share, own) = match term.feature {
                Features::ONE => {
                    (if sums.has_amounts() { CONSTANT_OF_A_CONTROL } else { CONSTANT_OF_A_CHOICE }, 0.0)
                }
                _ => (f64::from(!sums.is_anchor(term, features)), term.weight.abs() * size),
            };
            let sway = sums.sway(features, term.sum).map_or(usual, |sway| sway.midpoint(own));
            Axis { step: share * sway / size, centre }
        };
        Weights { origin: sums.clone(), axes: sums.terms.iter().map(axis).collect() }
    }

    /// A term that the sums lack, one such step from 0, and what its sum's constant then gets, so that the sum keeps its mean.
    pub fn of_new_term(
        sums: &Sums,
        features: &Features,
        (sum, feature): (usize, usize),
        step: f64,
    ) -> [Term; 2] {
        let usual = features.usual_size(sums.outputs()[sum].ty);
        let own = sums.sway(features, sum).unwrap_or(usual);
        // A control that is best near 0 would hardly be moved.
        let sway = if sums.has_amounts() { own.max(usual / 2.0) } else { own };
        let centre = sums.constant_of(sum).map_or(0.0, |_| features.mean(feature));
        let weight = step * sway / features.reach(feature, centre);
        [Term { sum, feature, weight }, Term { sum, feature: Features::ONE, weight: -weight * centre }]
    }

    pub fn at(&self, point: &[f64]) -> Sums {
        let mut moved = self.origin.clone();
        for (at, (offset, Axis { step, centre })) in point.iter().zip(&self.axes).enumerate() {
            moved.terms[at].weight += offset * step;
            if let Some(constant) = moved.constant_of(moved.terms[at].sum) {
                moved.terms[constant].weight -= offset * step * centre;
            }
        }
        moved
    }

    /// Each term's weight at this point, in its steps. A constant has none, nor has a weight that cannot move.
    fn in_steps(&self, point: &[f64]) -> impl Iterator<Item = Option<f64>> {
        self.origin.terms.iter().zip(&self.axes).zip(point).map(|((term, axis), offset)| {
            (term.feature != Features::ONE && axis.step > 0.0).then(|| term.weight / axis.step + offset)
        })
    }

    /// Moves the origin so that, at this point, the weight of each sense loses this share. An angle has no limits, and keeps its own.
    pub fn shrink(&mut self, point: &[f64], share: f64) {
        let is_angle = self.origin.terms.iter().map(|term| self.origin.outputs()[term.sum].ty == Type::ANGLE);
        let back = self
            .in_steps(point)
            .zip(is_angle)
            .map(|(weight, is_angle)| weight.filter(|_| !is_angle).map_or(0.0, |weight| -share * weight));
        self.origin = self.at(&back.collect::<Vec<_>>());
    }

    /// How far a usual weight of a sense lies from 0 there, in its steps.
    pub fn usual_at(&self, point: &[f64]) -> f64 {
        let squares = self.in_steps(point).flatten().map(|weight| weight * weight);
        (squares.sum::<f64>() / point.len() as f64).sqrt()
    }
}
