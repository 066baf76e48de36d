//! Fills a sketch's holes so that it acts as recorded play, or an expert's table, does.

mod agreement;
mod demo;
mod learn;
mod lesson;
mod practice;
mod recording;
mod table;

pub use demo::Demos;
pub use learn::{Imitation, Settings};
pub use lesson::Lesson;
