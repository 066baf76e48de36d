//! What a world is told of entities that somebody else simulates. A recording keeps it by tick, so that a linked run replays.
//! A key stands for one outside entity, and an id for one of the world's own. Vectors are x, y and altitude.

use crate::Shape;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sighting {
    pub key: u64,
    pub shape: Shape,
    pub position: [f64; 3],
    pub velocity: [f64; 3],
    pub acceleration: [f64; 3],
    /// Where the velocity does not tell it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub heading: Option<f64>,
    /// How long ago it was so.
    pub age: f64,
    #[serde(default, skip_serializing_if = "crate::frame::is_default")]
    pub allegiance: Allegiance,
}

/// What an outside entity is to the world's own side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Allegiance {
    #[default]
    Hostile,
    Friendly,
    Neutral,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OutsideUpdate {
    Seen(Sighting),
    Gone {
        key: u64,
        is_destroyed: bool,
    },
    /// From now on its radar has locked these of ours. If it is off, it scans nobody either.
    Emits {
        key: u64,
        is_on: bool,
        locks: Locks,
    },
    /// The weapon with this key has been fired at one of ours.
    Shot {
        key: u64,
        shooter: u64,
        target: u32,
        sighting: Option<Sighting>,
    },
    /// It has ended, `age` ago. It destroys what it hit, and all within `reach` of its blast.
    Burst {
        key: u64,
        shooter: u64,
        hit: Option<u32>,
        blast: Option<[f64; 3]>,
        reach: f64,
        age: f64,
    },
}

/// A radar may track more, but so many of ours are told.
pub type Locks = [Option<u32>; 4];

/// The setting that names a recording, along whose paths the outside entities move.
pub const TRACKS: &str = "outside.tracks";
