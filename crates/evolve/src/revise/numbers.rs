//! The numbers in a brain's text: how far each may sensibly move, random moves, and all of them as a point for CMA-ES.

use super::vocabulary::within;
use super::{Edit, Freedom, Reviser};
use crate::cma::normal;
use crate::grammar::rounded;
use crate::knobs::{MOST_KNOBS, mirrored};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use sparrer_lang::{Brain, Declaration, HoleKind, Number, Outline, edited};

/// A number that may move.
struct Dial<'t> {
    number: Number<'t>,
    /// A param's, which it must keep to.
    range: Option<[f64; 2]>,
    /// The usual values in its unit.
    usual: Option<[f64; 2]>,
}

impl Dial<'_> {
    fn scale(&self) -> f64 {
        let width = |[low, high]: [f64; 2]| high - low;
        match (self.range, self.usual) {
            (Some(range), _) => width(range) / 4.0,
            (None, Some(usual)) => {
                (self.number.value.abs() / 4.0).min(width(usual) / 8.0) + width(usual) / 20.0
            }
            (None, None) => self.number.value.abs() / 3.0,
        }
    }

    fn at(&self, value: f64) -> Edit {
        let old = self.number.value;
        let value = match self.range {
            Some(range @ [low, high]) if low < high => rounded(mirrored(value, range)).clamp(low, high),
            Some(_) => old,
            None if self.number.is_count => value.round(),
            None if old >= 0.0 && self.usual.is_none_or(|[low, _]| low >= 0.0) => rounded(value.abs()),
            None => rounded(value),
        };
        written(&self.number, if value.is_finite() { value } else { old })
    }

    fn nudged(&self, rng: &mut impl Rng) -> Edit {
        let old = self.number.value;
        self.at(match self.range.or(self.usual) {
            _ if self.number.is_count => old + if rng.random() { 1.0 } else { -1.0 },
            Some(range) if rng.random_ratio(1, 4) => within(range, rng),
            _ => old + self.scale() * libm::exp(rng.random_range(-2.0..0.5)) * normal(rng),
        })
    }
}

pub(super) fn written(number: &Number, value: f64) -> Edit {
    (number.span, format!("{} {}", value + 0.0, number.unit).trim_end().into())
}

/// A declaration without its numbers.
pub(super) fn shape(outline: &Outline, declaration: &Declaration) -> String {
    let start = declaration.span.start;
    let blanks = declaration.numbers.iter().map(|number| {
        (sparrer_lang::Span::new(number.span.start - start, number.span.end - start), number.unit.to_string())
    });
    edited(declaration.span.of(outline.text), blanks)
}

/// The two have one shape.
pub(super) fn between(own: &Declaration, other: &Declaration) -> Vec<Edit> {
    let pairs = own
        .numbers
        .iter()
        .zip(&other.numbers)
        .filter(|(own, other)| own.value != other.value && !own.is_count);
    pairs.map(|(own, other)| written(own, rounded(own.value.midpoint(other.value)))).collect()
}

impl Reviser<'_> {
    fn dials_in<'t>(&self, declarations: &[Declaration<'t>]) -> Vec<Dial<'t>> {
        let dials = declarations.iter().flat_map(|declaration| {
            let (is_own, is_open) = (self.is_own(declaration), self.has_open_holes(declaration));
            let numbers =
                declaration.numbers.iter().filter(move |number| is_own || (is_open && number.is_in_hole));
            numbers.map(|number| {
                // The checker refuses a margin below 1.
                let is_margin =
                    declaration.clauses.margin.is_some_and(|margin| margin.end == number.span.end);
                let range = declaration
                    .range
                    .or((is_margin && number.value >= 1.0).then_some([1.0, 2.0 * number.value]));
                Dial { number: *number, range, usual: self.vocabulary.usual(number.unit) }
            })
        });
        dials.filter(|dial| dial.scale() > 0.0 || dial.number.is_count).collect()
    }

    /// A hole in a param or a tactic is closed if the seats play another value.
    fn has_open_holes(&self, declaration: &Declaration) -> bool {
        let Freedom::Holes { sketch, open, .. } = self.freedom else { return true };
        let is_its_own = |hole: &usize| {
            let HoleKind::Constant(param) = sketch.holes[*hole].kind else { return false };
            let hole = [sparrer_lang::Node::Hole(*hole as u16)];
            let mut in_tactic = sketch
                .tactics
                .iter()
                .filter(|tactic| tactic.name == declaration.name)
                .flat_map(|it| &it.values);
            match declaration.word {
                "param" => {
                    sketch.params[param].name == declaration.name && *sketch.params[param].value == hole
                }
                _ => in_tactic.any(|(_, code)| **code == hole),
            }
        };
        !["param", "tactic"].contains(&declaration.word) || open.iter().any(is_its_own)
    }

    /// Moves one number, and a few more by chance. Params, and numbers with units, tend to matter more than the others.
    pub(super) fn nudges(&self, declarations: &[Declaration], rng: &mut impl Rng) -> Vec<Edit> {
        let dials = self.dials_in(declarations);
        let weight = |dial: &Dial| if dial.range.is_some() || !dial.number.unit.is_empty() { 3 } else { 1 };
        let places: Vec<usize> =
            (0..dials.len()).flat_map(|place| vec![place; weight(&dials[place])]).collect();
        let count = [1, 2, 3, 5].choose(rng).copied().unwrap_or(1);
        let mut picked: Vec<usize> = (0..count).filter_map(|_| places.choose(rng).copied()).collect();
        picked.sort_unstable();
        picked.dedup();
        picked.into_iter().map(|place| dials[place].nudged(rng)).collect()
    }

    /// Where all may change, plain numbers are left alone: most of them only weigh goals, and would drift.
    pub fn dials<'t>(&'t self, brain: &'t Brain) -> Dials<'t> {
        let outline = Outline::of(&brain.text).expect("the brain was loaded from this text");
        let dials = self.dials_in(&outline.declarations).into_iter().filter(|dial| !dial.number.is_count);
        let (sized, plain): (Vec<_>, Vec<_>) =
            dials.partition(|dial| dial.range.is_some() || !dial.number.unit.is_empty());
        let takes_plain = sized.len() < 8 || !matches!(self.freedom, Freedom::All);
        let dials = sized.into_iter().chain(plain.into_iter().filter(|_| takes_plain));
        Dials { reviser: self, brain, dials: dials.take(MOST_KNOBS).collect() }
    }
}

/// The origin is the brain, and 1 is each number's own scale.
pub struct Dials<'t> {
    reviser: &'t Reviser<'t>,
    brain: &'t Brain,
    dials: Vec<Dial<'t>>,
}

impl Dials<'_> {
    pub fn count(&self) -> usize {
        self.dials.len()
    }

    /// `None` if a number leaves what the checker allows.
    pub fn brain_at(&self, point: &[f64]) -> Option<Brain> {
        let moved = self
            .dials
            .iter()
            .zip(point)
            .map(|(dial, offset)| dial.at(dial.number.value + dial.scale() * offset));
        self.reviser.load(&edited(&self.brain.text, moved), Some(self.brain))
    }
}
