//! What new conditions are made of: a role's sensors, with the values that they were seen to take.

use crate::grammar::rounded;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use sparrer_lang::{Field, Role, Type};
use std::sync::Arc;

/// What a side sensed in a few episodes.
#[derive(Clone, Default)]
pub struct Observed {
    /// The readings that come before the lists.
    pub readings: Vec<Vec<f64>>,
    /// For each of those, the same seat's of one update before. At its first update they are the same.
    pub earlier: Vec<Vec<f64>>,
    /// For each list, items with their ids first.
    pub items: Vec<Vec<Vec<f64>>>,
}

/// A sensor, or a field of a list's items.
#[derive(Clone)]
pub(super) struct Word {
    pub name: String,
    pub ty: Type,
    /// The role's usual values, or else the least and the most that were seen.
    pub range: Option<[f64; 2]>,
    /// Those that were seen, if they were not all the same.
    seen: Vec<f64>,
    /// It is NaN at times, as the bearing of a thing that is not known.
    pub has_gaps: bool,
}

#[derive(Clone)]
pub struct Vocabulary {
    pub(super) role: Arc<Role>,
    pub(super) sensors: Arc<[Word]>,
    /// By list. One that was always empty has none.
    pub(super) fields: Arc<[Vec<Word>]>,
}

/// The best value often lies at an end, so each end is drawn as often as a fifth of the rest.
pub(super) fn within([low, high]: [f64; 2], rng: &mut impl Rng) -> f64 {
    (low + (high - low) * rng.random_range(-0.2..1.2)).clamp(low, high)
}

impl Word {
    fn of(Field { name, ty, range, is_optional, .. }: Field, values: Vec<f64>) -> Option<Word> {
        let mut seen: Vec<f64> = values.iter().copied().filter(|value| value.is_finite()).collect();
        seen.sort_by(f64::total_cmp);
        let (has_gaps, varies) = (seen.len() < values.len(), seen.first() != seen.last());
        let range = range.or(varies.then(|| [seen[0], seen[seen.len() - 1]]));
        let is_of_use = !seen.is_empty() && (varies || !is_optional) && !matches!(ty, Type::Handle(_));
        is_of_use.then(|| Word { name, ty, range, has_gaps, seen: if varies { seen } else { Vec::new() } })
    }

    pub fn last_part(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    pub fn is_direction(&self) -> bool {
        self.ty == Type::ANGLE && ["bearing", "heading"].contains(&self.last_part())
    }

    /// A direction or a coordinate says little by itself, where there is a range to go by.
    fn is_telling(&self, others: &[Word]) -> bool {
        let range = format!("{}range", self.name.trim_end_matches(self.last_part()));
        let is_coordinate =
            ["x", "y"].contains(&self.last_part()) && others.iter().any(|other| other.name == range);
        !self.is_direction() && !is_coordinate && (self.range.is_some() || self.ty == Type::Bool)
    }
}

impl Vocabulary {
    /// `takes` is asked of each sensor and field, and told whether it is optional.
    pub fn new(role: &Arc<Role>, observed: &Observed, takes: impl Fn(&str, bool) -> bool) -> Vocabulary {
        let word = |field: Field, rows: &[Vec<f64>], slot: usize| {
            let is_taken = !["dt", "random"].contains(&&*field.name) && takes(&field.name, field.is_optional);
            Word::of(field, rows.iter().map(|row| row[slot]).collect()).filter(|_| is_taken)
        };
        let sensors =
            role.columns().into_iter().filter_map(|(field, slot)| word(field, &observed.readings, slot));
        let fields = role.lists.iter().enumerate().map(|(list, (_, kind))| {
            let (fields, items) = (&role.kinds[usize::from(*kind)].fields, observed.items.get(list));
            fields.iter().zip(1..).filter_map(|(field, slot)| word(field.clone(), items?, slot)).collect()
        });
        Vocabulary { role: role.clone(), sensors: sensors.collect(), fields: fields.collect() }
    }

    /// The unit in which the top of a range is the roundest number, as an altitude is in feet.
    fn unit_of(&self, word: &Word) -> Option<(&str, f64)> {
        let digits = |scale: f64| {
            let top = word.range.map_or(1.0, |[_, high]| high / scale);
            format!("{top:.6e}").split('e').next().map(|digits| digits.trim_end_matches('0').len().min(5))
        };
        let units = self.role.units.iter().filter(|unit| unit.ty == word.ty);
        units.min_by_key(|unit| digits(unit.scale)).map(|unit| (unit.name.as_str(), unit.scale))
    }

    /// A value in base units, as it is written beside this word.
    pub(super) fn literal(&self, word: &Word, value: f64) -> Option<String> {
        let (unit, scale) = self.unit_of(word)?;
        Some(format!("{} {unit}", rounded(value / scale) + 0.0).trim_end().into())
    }

    /// The usual values of a number that is written in this unit.
    pub(super) fn usual(&self, unit: &str) -> Option<[f64; 2]> {
        let own = self.role.units.iter().find(|own| own.name == unit && !unit.is_empty())?;
        if own.ty == Type::ANGLE {
            return Some([-std::f64::consts::PI / own.scale, std::f64::consts::PI / own.scale]);
        }
        let words =
            self.sensors.iter().chain(self.fields.iter().flatten()).filter(|word| word.name != "time");
        let ranges = words
            .filter(|word| self.unit_of(word).is_some_and(|(name, _)| name == unit))
            .filter_map(|word| word.range);
        let [low, high] = ranges.reduce(|one, other| [one[0].min(other[0]), one[1].max(other[1])])?;
        Some([low.max(0.0) / own.scale, high / own.scale]).filter(|[low, high]| low < high)
    }

    /// A test of one word, which is written after `owner`.
    pub(super) fn test(&self, owner: &str, word: &Word, rng: &mut impl Rng) -> Option<String> {
        let name = format!("{owner}{}", word.name);
        if word.ty == Type::Bool {
            return Some(if rng.random_ratio(1, 3) { format!("not {name}") } else { name });
        }
        let [low, high] = word.range?;
        let seen = word.seen.choose(rng).copied().filter(|_| rng.random());
        let value = seen.unwrap_or_else(|| low + (high - low) * rng.random::<f64>());
        let is_count =
            word.ty == Type::NUMBER && high > 1.0 && word.seen.iter().all(|value| value.fract() == 0.0);
        let value = self.literal(word, if is_count { value.round() } else { value })?;
        Some(format!("{name} {} {value}", if rng.random() { '<' } else { '>' }))
    }

    /// The sensor that a new condition reads. Things have many fields, of which it mostly matters only whether they are known.
    pub(super) fn telling_sensor(&self, rng: &mut impl Rng) -> Option<&Word> {
        let weight = |word: &Word| {
            let is_field = self.role.sensor(&word.name).is_none();
            let weight = match word.ty {
                Type::Bool if word.seen.is_empty() => 0,
                Type::Bool if word.last_part() == "known" => 12,
                _ if is_field => 1,
                _ => 6,
            };
            usize::from(word.is_telling(&self.sensors)) * weight
        };
        self.sensors.choose_weighted(rng, weight).ok()
    }

    /// For a goal, which may be for each item of a list: the item's name, then the list's.
    pub(super) fn condition(&self, each: Option<[&str; 2]>, rng: &mut impl Rng) -> Option<String> {
        let list = each.and_then(|[_, name]| self.role.lists.iter().position(|list| list.0 == name));
        match each.zip(list).filter(|_| rng.random()) {
            Some(([item, _], list)) => self.test(&format!("{item}."), self.telling_field(list, rng)?, rng),
            None => self.test("", self.telling_sensor(rng)?, rng),
        }
    }

    pub(super) fn telling_field(&self, list: usize, rng: &mut impl Rng) -> Option<&Word> {
        let fields = &self.fields[list];
        let weight =
            |word: &Word| usize::from(word.is_telling(fields)) * if word.name == "range" { 3 } else { 1 };
        fields.choose_weighted(rng, weight).ok()
    }
}
