//! The figures of reports and replays.

mod desire;
pub(crate) mod hunt;
pub(crate) mod samples;
pub(crate) mod tree;

pub use desire::DesireCurves;
