//! A search from its file to its folder: load, evolve with checkpoints, pick a champion, and test it.

mod checkpoint;
mod folder;
mod judge;
mod load;
mod search;
mod settings;

pub use checkpoint::{Generation, State};
pub use folder::Folder;
pub use load::Experiment;
pub use search::{Finished, Progress, evolve};
pub use settings::Settings;
