//! How one setting is drawn, and the groups into which a report sorts its values.

use toml::Value;

/// A range is reported in so many parts, unless it has only a few whole numbers.
const PARTS: f64 = 4.0;
const MOST_WHOLE_GROUPS: f64 = 8.0;

pub enum Spread {
    /// Evenly, with both ends. A param's ends may have a unit.
    Range { ends: [f64; 2], is_whole: bool, unit: String },
    /// The weights add up to 1.
    Of { values: Vec<Value>, weights: Vec<f64> },
}

pub(super) fn label(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), |text| sparrer_files::label(text).into())
}

/// To a thousandth of the range or so, which a reader can take in.
fn rounded(number: f64, [from, to]: [f64; 2]) -> f64 {
    let decimals = (2.0 - libm::log10(to - from).floor()).clamp(0.0, 17.0) as usize;
    format!("{number:.decimals$}").parse().unwrap_or(number).clamp(from, to)
}

impl Spread {
    /// The value for a draw from 0 up to 1.
    pub(super) fn at(&self, draw: f64) -> Value {
        match *self {
            Spread::Range { ends: [from, to], is_whole: true, .. } => {
                self.value((from + draw * (to - from + 1.0)).floor().min(to))
            }
            Spread::Range { ends: ends @ [from, to], .. } => {
                self.value(rounded(from + draw * (to - from), ends))
            }
            Spread::Of { ref values, ref weights } => {
                let mut sum = 0.0;
                let passed = weights.iter().take_while(|weight| {
                    sum += *weight;
                    sum <= draw
                });
                values[passed.count().min(values.len() - 1)].clone()
            }
        }
    }

    fn value(&self, number: f64) -> Value {
        match self {
            Spread::Range { unit, .. } if !unit.is_empty() => format!("{number} {unit}").into(),
            Spread::Range { is_whole: true, .. } => Value::Integer(number as i64),
            _ => number.into(),
        }
    }

    pub(super) fn ends(&self) -> Vec<Value> {
        match self {
            Spread::Range { ends, .. } => ends.map(|end| self.value(end)).into(),
            Spread::Of { values, .. } => values.clone(),
        }
    }

    /// The place and the name of a drawn value's group.
    pub fn group_of(&self, value: &Value) -> (usize, String) {
        let (ends @ [from, to], is_whole, unit) = match self {
            Spread::Of { values, .. } => {
                return (values.iter().position(|listed| listed == value).unwrap_or(0), label(value));
            }
            Spread::Range { ends, is_whole, unit } => (*ends, *is_whole, unit),
        };
        let number = super::read::quantity(value).map_or(from, |(number, _)| number);
        let width = match to - from + 1.0 {
            count if from == to || (is_whole && count <= MOST_WHOLE_GROUPS) => {
                return ((number - from) as usize, label(value));
            }
            count if is_whole => (count / PARTS).ceil(),
            _ => (to - from) / PARTS,
        };
        let place = ((number - from) / width).floor().clamp(0.0, PARTS - 1.0);
        let low = from + place * width;
        let [low, high] = [low, low + width - f64::from(is_whole)].map(|end| rounded(end, ends));
        (place as usize, format!("{low} to {high} {unit}").trim_end().into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use sparrer_world::Seed;

    #[test]
    fn a_drawn_value_lies_within_its_range_and_its_group() {
        for case in (0..2000).map(|case| Seed(1).at(case)) {
            let (is_whole, size) = (case.0 % 2 == 0, libm::exp10(6.0 * case.at(0).fraction() - 2.0));
            let from = size * case.at(1).normal();
            let ends = [from, from + size].map(|end| if is_whole { end.round() } else { end });
            let spread = Spread::Range { ends, is_whole, unit: String::new() };
            let value = spread.at(case.at(2).fraction());
            let number = value.as_float().or(value.as_integer().map(|whole| whole as f64)).unwrap();
            assert!((ends[0]..=ends[1]).contains(&number) && value.is_integer() == is_whole);
            let group: Vec<f64> =
                spread.group_of(&value).1.split(" to ").map(|end| end.parse().unwrap()).collect();
            assert!((group[0]..=group[group.len() - 1]).contains(&number), "{number} in {group:?}");
        }
    }

    #[test]
    fn weights_part_the_draws() {
        let spread =
            Spread::Of { values: vec![1.into(), 2.into(), 3.into()], weights: vec![0.25, 0.0, 0.75] };
        assert_eq!([0.0, 0.24, 0.25, 0.999].map(|draw| spread.at(draw).as_integer().unwrap()), [1, 1, 3, 3]);
    }
}
