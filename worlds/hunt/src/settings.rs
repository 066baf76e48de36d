//! Every constant of the hunt. Lengths are in pixels, times in ticks and angles in radians.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The hunt times out after this many ticks
    #[default(7200)]
    #[schemars(range(min = 1, max = 1_000_000))]
    pub tick_limit: u64,
    /// It also times out after this many ticks with no catch; 0 means never (ours, to save time in a search)
    #[schemars(range(min = 0, max = 1_000_000))]
    pub patience: u64,
    pub board: Board,
    pub wolf: Wolf,
    pub sheep: Sheep,
}

#[derive(Clone, Copy, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Board {
    /// Its width, in pixels
    #[default(800.0)]
    #[schemars(range(min = 1, max = 100_000))]
    pub width: f64,
    /// Its height, in pixels
    #[default(800.0)]
    #[schemars(range(min = 1, max = 100_000))]
    pub height: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Start {
    Random,
    Fixed,
}

#[derive(Clone, Copy, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Wolf {
    /// Pixels moved in every tick
    #[default(6.0)]
    #[schemars(range(min = 0, max = 1000))]
    pub speed: f64,
    /// One turn, in radians
    #[default(0.08)]
    #[schemars(range(min = 0, max = 3.2))]
    pub turn: f64,
    /// It goes straight when its aim is within this many radians (ours)
    #[default(0.04)]
    #[schemars(range(min = 0, max = 3.2))]
    pub straight_within: f64,
    /// A sheep closer than this is caught
    #[default(10.0)]
    #[schemars(range(min = 0, max = 100_000))]
    pub reach: f64,
    /// `random`: anywhere on the board, by the seed. `fixed`: as the next three say (ours)
    #[default(Start::Random)]
    pub start: Start,
    /// The fixed start's x (ours)
    #[default(50.0)]
    #[schemars(range(min = -100_000, max = 100_000))]
    pub start_x: f64,
    /// The fixed start's y (ours)
    #[default(50.0)]
    #[schemars(range(min = -100_000, max = 100_000))]
    pub start_y: f64,
    /// The fixed start's heading, in radians (ours)
    #[schemars(range(min = -6.3, max = 6.3))]
    pub start_heading: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Sheep {
    /// How many there are at the start
    #[default(46)]
    #[schemars(range(min = 1, max = 10_000))]
    pub count: usize,
    /// The cap on speed, in pixels per tick (ours, fitted to the paper's chaser)
    #[default(3.35)]
    #[schemars(range(min = 0, max = 1000))]
    pub max_speed: f64,
    /// `fixed`: the same herd in every run. `random`: a new one for each seed (ours)
    #[default(Start::Fixed)]
    pub start: Start,
    /// Picks the fixed herd (ours)
    #[default(1)]
    pub start_seed: u32,
    /// The side of the central square in which they start (ours)
    #[default(200.0)]
    #[schemars(range(min = 0, max = 100_000))]
    pub start_square: f64,
    /// The distance to the wolf at which alarm is one half
    #[default(300.0)]
    #[schemars(range(min = 0, max = 100_000))]
    pub alarm_range: f64,
    /// The distance over which alarm rises
    #[default(20.0)]
    #[schemars(range(min = 0.001, max = 100_000))]
    pub alarm_width: f64,
    /// The weight of the pull to the centroid
    #[default(0.4)]
    #[schemars(range(min = 0, max = 1000))]
    pub cohesion: f64,
    /// How much alarm adds to cohesion
    #[default(40.0)]
    #[schemars(range(min = 0, max = 1000))]
    pub cohesion_alarm: f64,
    /// The weight of the push from other sheep
    #[default(1100.0)]
    #[schemars(range(min = 0, max = 100_000))]
    pub separation: f64,
    /// The weight of the neighbours' velocities
    #[default(0.3)]
    #[schemars(range(min = 0, max = 1000))]
    pub alignment: f64,
    /// How much alarm adds to alignment
    #[default(2.0)]
    #[schemars(range(min = 0, max = 1000))]
    pub alignment_alarm: f64,
    /// A sheep closer than this is a neighbour
    #[default(50.0)]
    #[schemars(range(min = 0.001, max = 100_000))]
    pub alignment_range: f64,
    /// The weight of the push from the wolf
    #[default(900.0)]
    #[schemars(range(min = 0, max = 100_000))]
    pub escape: f64,
    /// The distance to the wolf is divided by this before it is squared
    #[default(10.0)]
    #[schemars(range(min = 0.001, max = 100_000))]
    pub escape_scale: f64,
    /// Added to distances, so that the pushes stay finite (ours)
    #[default(0.001)]
    #[schemars(range(min = 0.0001, max = 1000))]
    pub softening: f64,
    /// Whether the corners of the board push sheep away (ours, after the paper's outlook)
    pub avoid_corners: bool,
    /// The distance from a corner at which its push has faded to nothing
    #[default(250.0)]
    #[schemars(range(min = 0.001, max = 100_000))]
    pub corner_range: f64,
    /// The weight of that push, in the corner itself
    #[default(60.0)]
    #[schemars(range(min = 0, max = 100_000))]
    pub corner_push: f64,
    /// Whether a packed herd scatters: for a while, the centroid pushes instead of pulling (ours, after the paper's outlook)
    pub scatter: bool,
    /// The herd is packed when its spread is less than this times the root of the number of sheep
    #[default(7.0)]
    #[schemars(range(min = 0, max = 100_000))]
    pub packed_spacing: f64,
    /// How long it then scatters
    #[default(30)]
    #[schemars(range(min = 1, max = 1_000_000))]
    pub scatter_ticks: u64,
}

impl Board {
    /// The way from a place to the nearest corner.
    pub(crate) fn to_corner(self, [x, y]: [f64; 2]) -> [f64; 2] {
        [(x, self.width), (y, self.height)].map(|(at, size)| if at < size / 2.0 { -at } else { size - at })
    }
}

impl Wolf {
    /// -1, 0 or 1.
    pub(crate) fn turn_toward(&self, heading: f64, aim: f64) -> i8 {
        let off = sparrer_lang::angle::dist(heading, aim);
        i8::from(off > self.straight_within) - i8::from(off < -self.straight_within)
    }
}
