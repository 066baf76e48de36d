//! Fills a sketch's holes so that it acts as recorded play, or an expert's table, does.

mod agreement;
mod columns;
mod demo;
mod flown;
mod learn;
mod lesson;
mod practice;
mod recording;
mod sheet;
mod table;

pub use demo::Demos;
pub use learn::{Imitation, Settings};
pub use lesson::Lesson;
