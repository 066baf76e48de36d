//! TOML settings from files and from `--set`, checked against the table that declares them.

mod document;
mod idle;
mod schema;

pub use document::{Document, leaves};
pub use idle::idle_overrides;
pub use schema::{Row, Schema};
