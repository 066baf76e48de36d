//! From a scenario and its cast to episodes and recordings. It never names a world.
//! Internal to Sparrer; only what the `sparrer` crate exports is promised to stay.

pub mod cast;
pub mod cluster;
mod desire;
pub mod foreign;
pub mod hosted;
pub mod learner;
pub mod live;
pub mod mission;
pub mod record;
pub mod rules;
pub mod run;
pub mod runner;
pub mod setup;
pub mod stock;
pub mod style;
pub mod vary;
pub mod worlds;
