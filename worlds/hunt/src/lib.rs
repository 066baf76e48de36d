//! The hunt of Luotsinen and others: one wolf and a herd that flocks and flees. It never knows another world, or the engine.
//! Internal to Sparrer; only what the `sparrer` crate exports is promised to stay.

mod backdrop;
mod herd;
mod kernel;
mod lanes;
mod maps;
mod neighbours;
mod pairs;
mod path;
mod role;
mod scenario;
mod settings;
mod survey;
mod wide;
mod world;

pub use path::VectorPath;
pub use role::{sheep_role, wolf_role};
pub use scenario::{HuntScenario, roles, simulator};
pub use settings::Settings;

pub const LIBRARY: &[sparrer_files::library::BuiltIn] = sparrer_files::library! {
    Scenario "scenarios" "toml": "hunt";
    Brain "brains" "spar": "chaser", "raider", "raider-sketch", "wolf-sketch", "wolf-memory-sketch", "flock", "still", "flee", "dodger", "sheep-sketch";
    Experiment "experiments" "toml": "hunt", "hunt-deep", "hunt-varied", "hunt-paper", "hunt-sensors", "hunt-rivals";
};
