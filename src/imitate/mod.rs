//! Fills a sketch's holes so that it acts as recorded play, or an expert's table, does.

mod agreement;
mod columns;
mod demo;
mod learn;
mod recording;
mod sheet;
mod table;

pub use demo::Demos;
pub use learn::{Imitation, Lesson, Settings};
