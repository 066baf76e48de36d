//! The settings that a form lays over a file: lines of TOML, and numbers that have a box of their own. An error names its box.

use super::root::Root;
use serde::{Deserialize, Serialize};
use sparrer_files::{Document, Error, Result};
use std::path::Path;
use std::sync::Arc;

/// As it was typed.
#[derive(Serialize, Deserialize)]
pub struct Field {
    label: String,
    key: String,
    text: String,
}

pub fn overrides(root: &Arc<Root>, settings: &str, fields: &[Field]) -> Result<Document> {
    let mut overrides = Document::parse(&root.typed("Other settings", settings))?;
    for Field { label, key, text } in fields.iter().filter(|field| !field.text.trim().is_empty()) {
        let number = text.trim().parse::<i64>().map_err(|_| {
            Error::about(Path::new(label), format!("`{text}` is not a whole number")).help("give digits only")
        })?;
        set(root, &mut overrides, label, key, number.into())?;
    }
    Ok(overrides)
}

pub fn set(
    root: &Arc<Root>,
    overrides: &mut Document,
    label: &str,
    key: &str,
    value: toml::Value,
) -> Result<()> {
    if overrides.get(key).is_some() {
        return Err(overrides.error(key, format!("{label} sets this too")).help("leave one of the two out"));
    }
    overrides.set(key, value, &root.typed(label, ""));
    Ok(())
}
