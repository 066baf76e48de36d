//! Air combat at the level of a game: aircraft, radars, missiles, ground sites and a data link, with invented numbers.
//! Internal to Sparrer; only what the `sparrer` crate exports is promised to stay.

mod actions;
mod aircraft;
mod draw;
mod geometry;
mod imagine;
mod knowledge;
mod lesson;
mod link;
mod maps;
mod merges;
mod missile;
mod mission;
mod path;
mod radar;
mod role;
mod scenario;
mod score;
mod settings;
mod site;
mod skill;
mod sweep;
mod track;
mod visitors;
mod world;

pub use lesson::demonstrate;
pub use path::Path;
pub use role::fighter_role;
pub use scenario::{AirScenario, Outside};
pub use settings::{Level, Settings, Skill};
