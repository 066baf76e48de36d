//! A fitness: one expression over an episode's metrics, or a table of them with weights.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;
use sparrer_engine::rules::not_finite;
use sparrer_files::{Document, Result};
use sparrer_lang::Formula;
use sparrer_world::{Metric, Seed, Side};
use toml::{Table, Value};

pub const KEYS: [&str; 2] = ["minimize", "maximize"];

#[derive(Clone, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Term {
    /// An expression over one episode's metrics
    pub of: String,
    /// What it is multiplied by; 0 switches it off
    #[default(1.0)]
    #[schemars(range(min = -1e12, max = 1e12))]
    pub weight: f64,
}

#[derive(Clone)]
pub struct Part {
    pub name: String,
    pub term: Term,
    formula: Formula,
}

impl Part {
    /// With its weight.
    pub fn value(&self, metrics: &[f64]) -> f64 {
        // A part that is switched off must not pass on a NaN.
        if self.term.weight == 0.0 { 0.0 } else { self.term.weight * self.formula.value(metrics) }
    }
}

#[derive(Clone)]
pub struct Fitness {
    /// One of [`KEYS`].
    pub key: &'static str,
    pub parts: Vec<Part>,
    is_table: bool,
}

impl Fitness {
    pub fn read(document: &Document, metrics: &[String], side: &Side) -> Result<Fitness> {
        let (key, value) = match KEYS.map(|key| document.get(key)) {
            [Some(value), None] => (KEYS[0], value),
            [None, Some(value)] => (KEYS[1], value),
            [Some(_), Some(_)] => return Err(document.error("maximize", "give this or `minimize`, not both")),
            [None, None] => {
                let mut usual = document.clone();
                usual.set(
                    KEYS[usize::from(side.higher_is_better)],
                    side.metric.as_str().into(),
                    &document.source,
                );
                return Fitness::read(&usual, metrics, side);
            }
        };
        let part = |name: &str, place: &str| {
            let (term, place) = match document.get(place) {
                Some(Value::String(of)) => (Term { of: of.clone(), ..Term::default() }, place.into()),
                Some(Value::Table(table)) if table.contains_key("of") => {
                    (document.clone().split_off(place)?.read()?, format!("{place}.of"))
                }
                _ => {
                    return Err(document
                        .error(place, "a part needs an expression")
                        .help("as in `time = { of = \"ticks\", weight = 1 }`"));
                }
            };
            let formula = Formula::parse(&term.of.replace('\n', " "), metrics, &side.role);
            Ok(Part {
                name: name.into(),
                formula: formula.map_err(|error| document.point(&place, error))?,
                term,
            })
        };
        let parts = match value {
            Value::Table(table) if table.is_empty() => return Err(document.error(key, "it has no part")),
            Value::Table(table) => {
                table.keys().map(|name| part(name, &format!("{key}.{name}"))).collect::<Result<_>>()?
            }
            _ => vec![part("fitness", key)?],
        };
        Ok(Fitness { key, parts, is_table: value.is_table() })
    }

    pub fn value(&self, metrics: &[f64]) -> f64 {
        self.parts.iter().map(|part| part.value(metrics)).sum()
    }

    /// Lower is better. NaN ranks last, as an infinite cost does; but an infinite gain would beat every real result.
    pub fn cost(&self, metrics: &[f64], start: Seed) -> Result<f64> {
        // So that no sum over starts can overflow either.
        const MOST_GAIN: f64 = 1e300;
        let value = self.value(metrics);
        if self.sign() * value < -MOST_GAIN {
            let parts = self.parts.iter().map(|part| (part, self.sign() * part.value(metrics)));
            let (part, _) = parts.min_by(|a, b| a.1.total_cmp(&b.1)).expect("a fitness has a part");
            return Err(not_finite("the fitness", &part.term.of, value, start));
        }
        Ok(self.sign() * value)
    }

    /// Known only where it is one metric, which has a bound.
    pub fn least_cost(&self, metrics: &[Metric]) -> Option<f64> {
        let [Part { term, .. }] = &self.parts[..] else { return None };
        let bounds = metrics.iter().find(|metric| metric.name == term.of.trim())?.bounds;
        let [one, other] = [bounds.low, bounds.high].map(|end| self.sign() * term.weight * end);
        Some(one.min(other)).filter(|least| least.is_finite())
    }

    pub fn is_maximized(&self) -> bool {
        self.key == KEYS[1]
    }

    /// Turns a fitness into a cost, where lower is better, and back.
    pub fn sign(&self) -> f64 {
        if self.is_maximized() { -1.0 } else { 1.0 }
    }

    /// As an experiment's file holds it.
    pub fn to_toml(&self) -> Value {
        if !self.is_table {
            return self.parts[0].term.of.as_str().into();
        }
        let term = |part: &Part| Value::try_from(&part.term).expect("a term is a table");
        self.parts.iter().map(|part| (part.name.clone(), term(part))).collect::<Table>().into()
    }

    pub fn in_words(&self) -> String {
        let names: Vec<&str> = self.parts.iter().map(|part| part.name.as_str()).collect();
        let what = if self.is_table {
            format!("the weighted sum of {}", names.join(", "))
        } else {
            self.parts[0].term.of.clone()
        };
        format!("{}s {what}", self.key)
    }
}
