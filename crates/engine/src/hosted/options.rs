//! What a scenario says to a registered world.

use serde_json::{Map, Value};
use sparrer_world::Failure;
use std::cell::RefCell;
use std::collections::BTreeSet;

/// What a scenario says of your world. An option that the world never asks for is refused as misspelt.
pub struct Options {
    variant: String,
    /// Only a program has one.
    pub(super) folder: Option<std::path::PathBuf>,
    /// Where a scenario has the values: `options`, or a group's table.
    table: String,
    values: Map<String, Value>,
    pub(super) groups: Vec<(String, Options)>,
    asked: RefCell<BTreeSet<String>>,
}

impl Options {
    pub(super) fn new(variant: Option<&str>, table: &str, values: Map<String, Value>) -> Options {
        Options {
            variant: variant.unwrap_or_default().into(),
            folder: None,
            table: table.into(),
            values,
            groups: Vec::new(),
            asked: RefCell::default(),
        }
    }

    /// What follows the colon in `world = "NAME:VARIANT"`, or else nothing.
    pub fn variant(&self) -> &str {
        &self.variant
    }

    /// A number in the scenario's `[options]`.
    pub fn number(&self, name: &str) -> Result<Option<f64>, Failure> {
        self.get(name, "a number", Value::as_f64)
    }

    /// A text in the scenario's `[options]`.
    pub fn text(&self, name: &str) -> Result<Option<&str>, Failure> {
        self.get(name, "text", Value::as_str)
    }

    /// Each `[groups.NAME]` of a mission, in the file's order: its name, and its keys but for its cast and `appears`. It always has the text `side`.
    /// Offer each with `Simulator::group`.
    pub fn groups(&self) -> impl Iterator<Item = (&str, &Options)> {
        self.groups.iter().map(|(name, options)| (name.as_str(), options))
    }

    /// All of `[options]` as one JSON object, which the world then checks itself.
    pub fn to_json(&self) -> String {
        self.asked.borrow_mut().extend(self.values.keys().cloned());
        Value::from(self.values.clone()).to_string()
    }

    fn get<'a, T>(
        &'a self,
        name: &str,
        wanted: &str,
        read: fn(&'a Value) -> Option<T>,
    ) -> Result<Option<T>, Failure> {
        self.asked.borrow_mut().insert(name.into());
        let misfit = |value| format!("`{}.{name}` must be {wanted}, not {value}", self.table).into();
        self.values.get(name).map(|value| read(value).ok_or_else(|| misfit(value))).transpose()
    }

    /// The key of the first option that was never asked for, with a suggestion.
    pub(super) fn unasked(&self) -> Option<(String, String)> {
        let asked = self.asked.borrow();
        let Some(name) = self.values.keys().find(|name| !asked.contains(*name)) else {
            return self.groups.iter().find_map(|(_, group)| group.unasked());
        };
        Some((
            format!("{}.{name}", self.table),
            sparrer_lang::suggest(name, asked.iter().map(String::as_str)),
        ))
    }
}
