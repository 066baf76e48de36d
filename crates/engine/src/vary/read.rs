//! Reads and checks `[vary]`. Whether the world takes its values is found by making the world with them.

use super::{Spread, Vary, entry_of};
use crate::worlds::world_of;
use sparrer_files::{Document, Error, Result, VARY};
use sparrer_lang::{closest, suggest};
use toml::{Table, Value};

const WORDS: [&str; 5] = ["from", "to", "of", "weights", "same_as"];
const FORMS: &str = "write `{ from = 1, to = 5 }`, `{ of = [2, 4] }` or `{ same_as = \"KEY\" }`";
/// A world is made with each of them when the scenario is loaded.
const MOST_VALUES: usize = 500;

/// A number, with its unit if it is a text such as `"18 nm"`.
pub(super) fn quantity(value: &Value) -> Option<(f64, &str)> {
    let found = match value {
        Value::Integer(whole) => Some((*whole as f64, "")),
        Value::Float(number) => Some((*number, "")),
        Value::String(text) => {
            let (number, unit) = text.trim().split_once(' ')?;
            Some((number.parse().ok()?, unit.trim()))
        }
        _ => None,
    };
    found.filter(|(number, _)| number.abs() < 1e15)
}

/// Each setting's key, with what the table says of it.
fn entries<'a>(path: &str, table: &'a Table, found: &mut Vec<(String, &'a Value)>) {
    for (name, value) in table {
        let key = if path.is_empty() { name.clone() } else { format!("{path}.{name}") };
        match value.as_table().filter(|inner| inner.values().any(Value::is_table)) {
            Some(inner) => entries(&key, inner, found),
            None => found.push((key, value)),
        }
    }
}

impl Vary {
    /// `None` if the scenario varies nothing.
    pub fn read(scenario: &Document) -> Result<Option<Vary>> {
        let mut written = scenario.clone();
        let table = written.take_table(VARY);
        let mut found = Vec::new();
        match scenario.get(VARY) {
            Some(Value::Table(all)) => entries("", all, &mut found),
            Some(_) => return Err(scenario.error(VARY, "it must be a table of settings")),
            None => {}
        }
        found.retain(|(_, value)| value.as_table().is_none_or(|table| !table.is_empty()));
        let (mut kept, mut spreads, mut followers) = (Document::empty(), Vec::new(), Vec::new());
        for (key, value) in found {
            let entry = Entry { scenario, name: entry_of(&key), key: &key };
            if entry.is_fixed()? {
                continue;
            }
            let words = entry.words(value)?;
            match words.get("same_as").map(Value::as_str) {
                Some(Some(leader)) if words.len() == 1 => followers.push((key.clone(), leader.to_string())),
                _ => spreads.push((key.clone(), entry.spread(&words)?)),
            }
            kept.set_like(&entry.name, words.into(), &table, &entry.name);
        }
        let vary = Vary { written, table: kept, spreads, followers };
        vary.check()?;
        Ok(Some(vary).filter(|vary| vary.keys().next().is_some()))
    }

    fn check(&self) -> Result<()> {
        if self.spreads.iter().map(|(_, spread)| spread.ends().len()).sum::<usize>() > MOST_VALUES {
            return Err(self.table.error(VARY, format!("it may list at most {MOST_VALUES} values in all")));
        }
        let drawn = || self.spreads.iter().map(|spread| spread.0.as_str());
        for (key, leader) in &self.followers {
            let follows = self.followers.iter().any(|other| other.0 == *leader);
            if follows || (drawn().all(|key| key != leader) && self.written.get(leader).is_none()) {
                let error = self.table.error(&entry_of(key), format!("`{leader}` is not drawn"));
                return Err(error.help(suggest(leader, drawn())));
            }
        }
        Ok(())
    }
}

struct Entry<'a> {
    scenario: &'a Document,
    /// The setting, and its entry's whole key.
    key: &'a str,
    name: String,
}

impl Entry<'_> {
    fn error(&self, message: impl std::fmt::Display) -> Error {
        self.scenario.error(&self.name, message)
    }

    /// A value that is laid over a scenario wins over the scenario's own draw.
    fn is_fixed(&self) -> Result<bool> {
        let (scenario, key) = (self.scenario, self.key);
        let is_given = scenario.is_override(key)
            && !std::sync::Arc::ptr_eq(scenario.source_of(key), scenario.source_of(&self.name));
        if is_given && scenario.is_override(&self.name) {
            return Err(self.error(format!("`{key}` is also given a value")).help("leave one of them out"));
        }
        Ok(is_given)
    }

    /// Where one form was laid over another, only the later counts.
    fn words(&self, value: &Value) -> Result<Table> {
        let is_reserved = ["world", "format", VARY].contains(&self.key);
        if is_reserved || self.key.split('.').nth(1).is_some_and(|key| ["rules", "measure"].contains(&key)) {
            return Err(self.error("this cannot vary, because all starts must be judged alike"));
        }
        let mut words =
            value.as_table().cloned().ok_or_else(|| self.error("say how it varies").help(FORMS))?;
        if let Some(word) = words.keys().find(|word| !WORDS.contains(&word.as_str())) {
            let help = closest(word, WORDS).map_or(FORMS.into(), |meant| format!("did you mean `{meant}`?"));
            return Err(self.error(format!("`{word}` does not say how a setting varies")).help(help));
        }
        let later: Vec<usize> = (0..WORDS.len())
            .filter(|word| self.scenario.is_override(&format!("{}.{}", self.name, WORDS[*word])))
            .collect();
        let form = |word: &str| WORDS.iter().position(|known| *known == word).map(|place| place / 2);
        words.retain(|word, _| later.is_empty() || later.iter().any(|later| Some(later / 2) == form(word)));
        Ok(words)
    }

    fn spread(&self, words: &Table) -> Result<Spread> {
        match WORDS.map(|word| words.get(word)) {
            [Some(from), Some(to), None, None, None] => self.range(from, to),
            [None, None, Some(Value::Array(values)), weights, None] if !values.is_empty() => {
                Ok(Spread::Of { weights: self.weights(weights, values.len())?, values: values.clone() })
            }
            _ => Err(self.error("it needs a range, a list of values, or another setting").help(FORMS)),
        }
    }

    fn range(&self, low: &Value, high: &Value) -> Result<Spread> {
        let Some(((from, unit), (to, _))) =
            quantity(low).zip(quantity(high)).filter(|(low, high)| low.1 == high.1)
        else {
            return Err(self.error("`from` and `to` must be numbers, in one unit if they have any"));
        };
        if from > to {
            return Err(self.error("`from` is above `to`"));
        }
        // A world of one's own does not say what its options take, so there the ends tell.
        let rows = (world_of(self.scenario)?.schema)().rows();
        let is_whole = match rows.iter().find(|row| row.key == self.key) {
            Some(row) => row.allowed.contains("whole number"),
            None => !self.key.contains(".param.") && low.is_integer() && high.is_integer(),
        };
        if is_whole && (from.fract() != 0.0 || to.fract() != 0.0) {
            return Err(self.error(format!("`{}` takes only whole numbers", self.key)));
        }
        Ok(Spread::Range { ends: [from, to], is_whole, unit: unit.into() })
    }

    fn weights(&self, given: Option<&Value>, count: usize) -> Result<Vec<f64>> {
        let weight = |value| quantity(value).filter(|(weight, unit)| *weight >= 0.0 && unit.is_empty());
        let weights: Option<Vec<f64>> = given.map_or(Some(vec![1.0; count]), |given| {
            given.as_array()?.iter().map(|value| Some(weight(value)?.0)).collect()
        });
        let weights = weights.filter(|weights| weights.len() == count && weights.iter().sum::<f64>() > 0.0);
        let weights =
            weights.ok_or_else(|| self.error("`weights` needs a number from 0 for each value, not all 0"))?;
        Ok(weights.iter().map(|weight| weight / weights.iter().sum::<f64>()).collect())
    }
}
