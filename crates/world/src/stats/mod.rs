//! Summaries of samples, for reports. Nothing here feeds a world or a selection.

mod notched_box;
mod sample;
mod summary;

pub use notched_box::NotchedBox;
pub use sample::{Difference, Paired, Sample};
pub use summary::{Bounds, Estimate, Summary, clear_signs, mean, sorted_known};
