//! The right difficulty for any brain. Its variants are rated beforehand, the trainee is rated from each result on the same scale,
//! and each encounter has a variant that is close to the trainee.

mod belief;
mod coach;
mod fit;
mod progress;
mod rating;
mod rungs;
mod scale;
mod styles;

pub use coach::today;
pub(super) use coach::{Coach, STATE};
pub use rungs::Opponent;
