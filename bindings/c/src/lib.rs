//! The runtime behind a C interface. It only checks pointers, and carries values and errors across.

// One contract holds for every function. It stands at the head of the header, in `cbindgen.toml`.
#![allow(clippy::missing_safety_doc)]

mod agent;
mod boundary;
mod brain;
mod minds;
mod orders;
mod recorder;
#[cfg(target_family = "wasm")]
mod web;
mod why;

pub use agent::*;
pub use boundary::{SPARRER_NONE, SparrerResult, sparrer_error};
pub use brain::*;
pub use minds::*;
pub use orders::*;
pub use recorder::*;
pub use why::*;
