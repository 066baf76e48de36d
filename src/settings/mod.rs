//! TOML settings from files and from `--set`, checked against the table that declares them.

mod document;
mod schema;

pub use document::{Document, leaves};
pub use schema::{Row, Schema};
