//! A role as its world declares it. This is also the JSON form, for worlds written outside Rust.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RoleTable {
    pub format: u32,
    pub name: String,
    #[serde(default)]
    pub help: String,
    /// The time between updates, in the base unit of duration.
    pub period: f64,
    /// How long a failed goal sits out.
    #[serde(default)]
    pub rest: f64,
    /// The first unit of each type is the one in which a search writes constants.
    #[serde(default)]
    pub units: Vec<UnitRow>,
    #[serde(default)]
    pub kinds: Vec<KindRow>,
    pub sensors: Vec<SensorRow>,
    #[serde(default)]
    pub lists: Vec<ListRow>,
    pub actions: Vec<ActionRow>,
}

impl RoleTable {
    pub const FORMAT: u32 = 1;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UnitRow {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: String,
    /// One of this unit, in base units.
    pub scale: f64,
}

impl UnitRow {
    pub fn new(name: &str, ty: &str, scale: f64) -> Self {
        Self { name: name.into(), ty: ty.into(), scale }
    }
}

/// A sensor, or a field of a kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SensorRow {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: String,
    /// The usual values, in base units. A search draws its constants from these.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub range: Option<[f64; 2]>,
    /// What it never leaves, so that a sensor is never NaN either. Brains are simplified on this promise.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bounds: Option<[f64; 2]>,
    /// A search takes it as a leaf only when it is asked to.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub optional: bool,
    #[serde(default)]
    pub help: String,
}

impl SensorRow {
    /// Past any length or time that a built-in world can reach.
    pub const FAR: f64 = 1e12;

    pub fn new(name: &str, ty: &str, range: Option<[f64; 2]>, help: &str) -> Self {
        Self { name: name.into(), ty: ty.into(), range, bounds: None, optional: false, help: help.into() }
    }

    pub fn within(self, bounds: [f64; 2]) -> Self {
        Self { bounds: Some(bounds), ..self }
    }
}

/// A kind of thing that a handle can name, such as a contact.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KindRow {
    pub name: String,
    pub fields: Vec<SensorRow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ListRow {
    pub name: String,
    /// The kind of its items.
    pub of: String,
    #[serde(default)]
    pub help: String,
    /// No search folds over it, and no learner observes it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub optional: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ActionRow {
    pub name: String,
    #[serde(default)]
    pub arguments: Vec<ArgumentRow>,
    #[serde(default)]
    pub help: String,
    #[serde(default, skip_serializing_if = "Ends::may_fail")]
    pub ends: Ends,
}

/// How an action can end, so that a step that can never run is found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ends {
    #[default]
    CompletedOrFailed,
    Completed,
    Never,
}

impl Ends {
    pub(crate) fn may_fail(&self) -> bool {
        *self == Ends::CompletedOrFailed
    }
}

impl ActionRow {
    /// Each argument is a name and a type.
    pub fn new(name: &str, arguments: &[(&str, &str)], ends: Ends, help: &str) -> Self {
        let arguments = arguments.iter().map(|&(name, ty)| ArgumentRow { name: name.into(), ty: ty.into() });
        Self { name: name.into(), arguments: arguments.collect(), help: help.into(), ends }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ArgumentRow {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: String,
}
