//! What a world shows of itself, for recordings and pages. Brains never see this.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    #[default]
    Wolf,
    Sheep,
    /// The centroid of the living sheep.
    Herd,
    Aircraft,
    Missile,
    Site,
}

/// In the world's base units, with its own convention for headings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entity {
    pub id: u32,
    pub shape: Shape,
    /// The index of its side, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side: Option<u8>,
    pub x: f64,
    pub y: f64,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub altitude: f64,
    pub heading: f64,
    pub speed: f64,
    /// What it has locked, or flies at.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub missiles: Option<u32>,
    /// The share of its fuel that is left.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fuel: Option<f64>,
    /// True for a missile that guides itself.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub seeking: bool,
    /// The key of one that somebody else simulates.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outside: Option<u64>,
}

fn is_zero(value: &f64) -> bool {
    *value == 0.0
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    Shot,
    Strike,
    Kill,
    /// A weapon reached an outside entity, whose owner decides what comes of that.
    Hit,
    /// A missile ran out of speed.
    Outrun,
    /// A missile lost its shooter's track before its seeker took over.
    Unsupported,
    /// A missile passed its target, or the target was already gone.
    Miss,
    OutOfFuel,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub time: f64,
    pub kind: EventKind,
    /// Entity ids: who did it, and to whom.
    pub actor: u32,
    pub target: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weapon: Option<u32>,
}

/// What stays still during an episode.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Backdrop {
    pub world: String,
    /// The width and height of a board whose corner is at the origin.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub board: Option<[f64; 2]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub radar: Option<Radar>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<Mark>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Radar {
    pub range: f64,
    /// To each side of the nose.
    pub half_angle: f64,
}

/// A named place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub label: String,
    pub side: u8,
    pub x: f64,
    pub y: f64,
    /// The entity that stands here, and the radius of its ring.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ring: Option<(u32, f64)>,
}
