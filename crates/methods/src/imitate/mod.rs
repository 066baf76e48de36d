//! Makes a brain that acts as recorded play, an expert's table or a teacher does: by filling a sketch's holes, or in shapes of its own.

mod agreement;
mod course;
mod demo;
mod learn;
mod lesson;
mod play;
mod practice;
mod recording;
mod settings;
mod shapes;
mod table;
mod teacher;

pub use course::{Course, Imitation, Stage};
pub use demo::Demos;
pub use lesson::Lesson;
pub use settings::Settings;
