//! Plainer forms of a control that may be beyond its limit. Only play can tell whether they act alike.

use super::{Features, Sums, Term};
use sparrer_lang::Type;

const ROUND: [f64; 8] = [1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0];
/// A sum with a term of so many times a usual value only switches between its limits.
const SWITCHES: f64 = 100.0;

impl Sums {
    /// Nothing unless it sets a control that may have limits.
    fn terms_of_amount(&self, sum: usize) -> Vec<Term> {
        let is_amount = self.has_amounts() && !matches!(self.outputs()[sum].ty, Type::Bool | Type::ANGLE);
        self.terms.iter().filter(|term| is_amount && term.sum == sum).copied().collect()
    }

    /// With each round constant that lies toward this control's mean, the least first, and then with that mean if it varies.
    pub fn with_constants(&self, features: &Features, sum: usize) -> Vec<Sums> {
        let (terms, role, ty) = (self.terms_of_amount(sum), &self.layout.role, self.outputs()[sum].ty);
        let mean: f64 = terms.iter().map(|term| term.weight * features.mean(term.feature)).sum();
        let Some(unit) = role.usual_unit(ty).filter(|_| mean.is_normal()) else { return Vec::new() };
        let scale = role.units[usize::from(unit)].scale;
        let least = mean.abs().min(features.usual_size(ty)) / 10.0;
        let [first, last] = [least, mean.abs()].map(|size| libm::log10(size / scale).floor() as i32);
        let sizes = (first..=last).flat_map(|decade| ROUND.map(|it| it * scale * libm::exp10(decade.into())));
        let varies = terms.iter().any(|term| term.feature != Features::ONE);
        let sizes = sizes.filter(|size| (least..mean.abs()).contains(size)).chain(varies.then_some(mean));
        let constant = |size: f64| Term { sum, feature: Features::ONE, weight: size.copysign(mean) };
        sizes.map(|size| self.without(sum).and([constant(size)])).collect()
    }

    /// If this control only switches: with its weights smaller by a power of ten, so that it still does.
    pub fn with_tamer_switch(&self, features: &Features, sum: usize) -> Option<Sums> {
        let terms = self.terms_of_amount(sum);
        let largest = terms.iter().map(|it| it.weight.abs() * features.size(it.feature)).fold(0.0, f64::max);
        let decades = libm::log10(largest / (SWITCHES * features.usual_size(self.outputs()[sum].ty))).floor();
        let tamer = |term: Term| Term { weight: term.weight / libm::exp10(decades), ..term };
        (decades >= 1.0).then(|| self.without(sum).and(terms.into_iter().map(tamer)))
    }
}
