//! TOML settings from files and from `--set`, checked against the table that declares them.

mod document;
mod schema;

pub use document::{Document, VARY, leaves};
pub use schema::{Row, Schema};

/// A setting that does not fit with the others.
#[derive(Debug)]
pub struct BadSetting {
    pub key: String,
    pub message: String,
}
