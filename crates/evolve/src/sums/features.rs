//! What a sum can be made of: the senses, simple functions of them, and how they change. Each has the values that it was seen to take.

use crate::Observed;
use rand::Rng;
use rand::seq::IndexedRandom;
use sparrer_lang::{Field, Role, Type, angle};
use std::sync::Arc;

/// With more senses than this, their products are too many to try.
const MOST_FACTORS: usize = 16;
/// In radians.
const NEARLY_A_TURN: f64 = 5.0;
/// A change that goes this closely with something that is sensed needs no memory.
const TOLD_BY_ANOTHER: f64 = 0.9;

/// Beside the constant and the senses as they are.
#[derive(Clone, Copy, PartialEq)]
pub enum FeatureSet {
    Plain,
    /// Their absolute values, sines and cosines, and the gaps, turns and products of two.
    Curved,
    /// How each has changed since the last update.
    Remembered,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Recipe {
    One,
    Plain(usize),
    Abs(usize),
    Sin(usize),
    Cos(usize),
    Product(usize, usize),
    /// The shortest turn from one heading to another.
    Turn(usize, usize),
    /// How far one thing's field lies above the same of another.
    Gap(usize, usize),
    Change(usize),
}

#[derive(Clone)]
pub(super) struct Feature {
    pub recipe: Recipe,
    /// Fit to be a factor. A bool counts as 0 or 1.
    pub text: String,
    pub ty: Type,
    pub values: Vec<f64>,
    mean: f64,
    spread: f64,
    /// What the recipe gives is multiplied by this.
    scale: f64,
    /// It is always 0 or 1.
    is_switch: bool,
    /// A sensed angle that goes all the way round, so that a share of it would jump where it wraps.
    is_heading: bool,
    /// Half the farther end of its usual range.
    stated_size: Option<f64>,
}

#[derive(Clone)]
pub struct Features {
    pub(super) role: Arc<Role>,
    pub(super) all: Vec<Feature>,
}

impl Feature {
    fn new(recipe: Recipe, text: String, ty: Type, scale: f64, observed: &Observed) -> Feature {
        let known = |value: f64| if value.is_finite() { value } else { 0.0 };
        let value = |(row, now): (usize, &Vec<f64>)| match recipe {
            Recipe::One => 1.0,
            Recipe::Plain(slot) => known(now[slot]),
            Recipe::Abs(slot) => known(now[slot]).abs(),
            Recipe::Sin(slot) => libm::sin(known(now[slot])),
            Recipe::Cos(slot) => libm::cos(known(now[slot])),
            Recipe::Product(one, other) => known(known(now[one]) * known(now[other])),
            Recipe::Turn(from, to) => angle::dist(known(now[from]), known(now[to])),
            Recipe::Gap(from, to) => known(now[to]) - known(now[from]),
            Recipe::Change(slot) => {
                observed.earlier.get(row).map_or(0.0, |then| known(now[slot] - then[slot]))
            }
        };
        let values: Vec<f64> = observed.readings.iter().enumerate().map(|row| scale * value(row)).collect();
        let count = values.len().max(1) as f64;
        let mean = values.iter().sum::<f64>() / count;
        let spread = (values.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / count).sqrt();
        let is_switch = values.iter().all(|value| *value == 0.0 || *value == 1.0);
        Feature {
            recipe,
            text,
            ty,
            values,
            mean,
            spread,
            scale,
            is_switch,
            is_heading: false,
            stated_size: None,
        }
    }

    /// More than rounding does, and within what a weight can make up for.
    fn varies(&self) -> bool {
        self.spread > 1e-9 * self.mean.abs() && (1e-12..1e12).contains(&self.spread)
    }

    fn goes_with(&self, other: &Feature) -> bool {
        let products =
            self.values.iter().zip(&other.values).map(|(own, its)| (own - self.mean) * (its - other.mean));
        (products.sum::<f64>() / self.values.len() as f64).abs()
            > TOLD_BY_ANOTHER * self.spread * other.spread
    }

    fn is(&self, kinds: FeatureSet) -> bool {
        match self.recipe {
            Recipe::One | Recipe::Plain(_) => true,
            Recipe::Change(_) => kinds == FeatureSet::Remembered,
            _ => kinds == FeatureSet::Curved,
        }
    }
}

impl Features {
    /// The place of the constant.
    pub(super) const ONE: usize = 0;

    /// `takes` is asked of each sensor, and told whether it is optional.
    pub fn new(role: &Arc<Role>, observed: &Observed, takes: impl Fn(&str, bool) -> bool) -> Features {
        let new = |recipe, text, ty| Feature::new(recipe, text, ty, 1.0, observed);
        let unit = |ty: Type| role.usual_unit(ty).map(|unit| &role.units[usize::from(unit)]);
        let plain = |(Field { name, ty, is_optional, range, .. }, slot): (Field, usize)| {
            let is_taken = slot >= Role::COMMON_SLOTS && takes(&name, is_optional);
            let text = match observed.readings.iter().any(|readings| readings[slot].is_nan()) {
                _ if ty == Type::Bool => name,
                true => format!("or_else({name}, {})", format!("0 {}", unit(ty)?.name).trim_end()),
                false => unit(ty).map(|_| name)?,
            };
            let seen = new(Recipe::Plain(slot), text, ty);
            let ends = seen.values.iter().copied().chain(range.into_iter().flatten());
            let [least, most] = [f64::min, f64::max].map(|pick| ends.clone().fold(f64::NAN, pick));
            let is_heading = ty == Type::ANGLE && most - least > NEARLY_A_TURN;
            let stated_size =
                range.map(|[low, high]| low.abs().max(high.abs()) / 2.0).filter(|it| it.is_normal());
            Some((slot, Feature { is_heading, stated_size, ..seen }))
                .filter(|(_, it)| is_taken && it.varies())
        };
        let plain: Vec<(usize, Feature)> = role.columns().into_iter().filter_map(plain).collect();
        let amounts: Vec<&(usize, Feature)> = plain.iter().filter(|(_, it)| it.ty != Type::Bool).collect();
        let mut curved = Vec::new();
        for (place, (slot, own @ Feature { text, ty, .. })) in amounts.iter().enumerate() {
            if !own.is_heading
                && own.values.iter().any(|value| *value < 0.0)
                && own.values.iter().any(|value| *value > 0.0)
            {
                curved.push(new(Recipe::Abs(*slot), format!("abs({text})"), *ty));
            }
            if *ty == Type::ANGLE {
                curved.push(new(Recipe::Sin(*slot), format!("sin({text})"), Type::NUMBER));
                curved.push(new(Recipe::Cos(*slot), format!("cos({text})"), Type::NUMBER));
            }
            let later = || amounts[place + 1..].iter().copied();
            for (to, other) in later().filter(|(_, other)| own.is_heading && other.is_heading) {
                curved.push(new(Recipe::Turn(*slot, *to), format!("dist({text}, {})", other.text), *ty));
            }
            let field = |text: &str| text.rsplit_once('.').map(|(_, field)| field.to_owned());
            let is_alike = |other: &Feature| {
                other.ty == *ty && field(text).is_some() && field(text) == field(&other.text)
            };
            for (to, other) in later().filter(|(_, other)| !own.is_heading && is_alike(other)) {
                curved.push(new(Recipe::Gap(*slot, *to), format!("({} - {text})", other.text), *ty));
            }
            let has_products = amounts.len() <= MOST_FACTORS && !own.is_heading;
            for (other_slot, other) in later().filter(|(_, other)| has_products && !other.is_heading) {
                let (recipe, both) =
                    (Recipe::Product(*slot, *other_slot), format!("{text} * {}", other.text));
                curved.extend(match ty.times(other.ty, 1).filter(|ty| unit(*ty).is_some()) {
                    Some(ty) => Some(new(recipe, both, ty)),
                    None => unit(other.ty).map(|unit| {
                        Feature::new(
                            recipe,
                            format!("{both} / 1 {}", unit.name),
                            *ty,
                            1.0 / unit.scale,
                            observed,
                        )
                    }),
                });
            }
        }
        curved.retain(Feature::varies);
        let changes = amounts.iter().filter(|(_, it)| !it.text.contains('(')).map(
            |(slot, Feature { text, ty, .. })| {
                (*slot, new(Recipe::Change(*slot), format!("change_in_{}", text.replace('.', "_")), *ty))
            },
        );
        let changes: Vec<(usize, Feature)> = changes.filter(|(_, change)| change.varies()).collect();
        let is_untold = |(slot, change): &&(usize, Feature)| {
            let others = amounts.iter().filter(|(other, _)| other != slot).map(|(_, it)| it);
            let own = amounts.iter().find(|(own, _)| own == slot).map(|(_, it)| it);
            let is_a_rate =
                changes.iter().any(|(of, change)| of != slot && own.is_some_and(|it| it.goes_with(change)));
            !is_a_rate && !others.chain(&curved).any(|other| change.goes_with(other))
        };
        let mut untold: Vec<Feature> = changes.iter().filter(is_untold).map(|(_, it)| it.clone()).collect();
        untold.retain(|_| 2 * changes.iter().filter(is_untold).count() > amounts.len());
        let one = Feature { spread: 1.0, ..new(Recipe::One, "1".into(), Type::NUMBER) };
        let all = [one].into_iter().chain(plain.into_iter().map(|(_, it)| it)).chain(curved).chain(untold);
        Features { role: role.clone(), all: all.collect() }
    }

    /// The same features in other play. One that hardly moves there keeps a little of its spread.
    pub fn seen_in(&self, observed: &Observed) -> Features {
        let again = |old: &Feature| {
            let new = Feature::new(old.recipe, old.text.clone(), old.ty, old.scale, observed);
            let spread =
                if old.recipe == Recipe::One { 1.0 } else { new.spread.clamp(0.02 * old.spread, 1e12) };
            Feature {
                spread,
                is_switch: old.is_switch,
                is_heading: old.is_heading,
                stated_size: old.stated_size,
                ..new
            }
        };
        Features { role: self.role.clone(), all: self.all.iter().map(again).collect() }
    }

    /// Whether there are more of these than the plain ones.
    pub fn has(&self, kinds: FeatureSet) -> bool {
        self.of(kinds).count() > self.of(FeatureSet::Plain).count()
    }

    pub(super) fn of(&self, kinds: FeatureSet) -> impl Iterator<Item = usize> {
        (0..self.all.len()).filter(move |feature| self.all[*feature].is(kinds))
    }

    pub(super) fn headings(&self) -> impl Iterator<Item = usize> {
        self.of(FeatureSet::Plain).filter(|feature| self.is_heading(*feature))
    }

    /// Two in three are plain, and none is a heading.
    pub(super) fn draw(&self, rng: &mut impl Rng) -> usize {
        let plain = self.of(FeatureSet::Plain).count();
        let all: Vec<usize> = (0..self.all.len()).filter(|feature| !self.is_heading(*feature)).collect();
        let weight =
            |feature: &usize| if *feature < plain { 2 * (self.all.len() - plain).max(1) } else { plain };
        *all.choose_weighted(rng, weight).unwrap_or(&Self::ONE)
    }

    pub(super) fn is_heading(&self, feature: usize) -> bool {
        self.all[feature].is_heading
    }

    /// 0 usually means something, as level or at rest. But a sense that never comes near it is taken from its mean.
    pub(super) fn centre(&self, feature: usize) -> f64 {
        let Feature { mean, spread, .. } = self.all[feature];
        if mean.abs() > 2.5 * spread { mean } else { 0.0 }
    }

    /// How far it usually lies from there. A switch counts in full, however seldom it is on.
    pub(super) fn reach(&self, feature: usize, from: f64) -> f64 {
        let own = &self.all[feature];
        if own.is_switch { 1.0 } else { libm::hypot(own.mean - from, own.spread) }
    }

    pub(super) fn mean(&self, feature: usize) -> f64 {
        self.all[feature].mean
    }

    /// The constant's is 1.
    pub(super) fn spread(&self, feature: usize) -> f64 {
        self.all[feature].spread
    }

    /// How far it usually lies from 0.
    pub(super) fn size(&self, feature: usize) -> f64 {
        if feature == Self::ONE { 1.0 } else { libm::hypot(self.all[feature].mean, self.spread(feature)) }
    }

    /// Of a value of this type. That of a quantity with a unit is taken from a sensor: from its usual range, if the role gives one.
    pub(super) fn usual_size(&self, ty: Type) -> f64 {
        if matches!(ty, Type::Bool | Type::NUMBER | Type::ANGLE) {
            return 1.0;
        }
        let unit = self.role.usual_unit(ty).map_or(1.0, |unit| self.role.units[usize::from(unit)].scale);
        let first = self.all.iter().position(|feature| feature.ty == ty);
        first.map_or(unit, |feature| self.all[feature].stated_size.unwrap_or_else(|| self.size(feature)))
    }
}
