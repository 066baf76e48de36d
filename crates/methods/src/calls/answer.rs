//! What a call gives. The terminal, `--json`, Python and a notebook each show this one value.

use comfy_table::{CellAlignment, Table, presets};
use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;
use sparrer_files::{FORMAT, Result};
pub use sparrer_world::stats::Estimate;

#[derive(Serialize)]
pub struct Answer<T = Value> {
    #[serde(flatten)]
    pub found: T,
    pub warnings: Vec<String>,
    /// A call that did a part of its work gives that, with the errors of the rest.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<Value>,
    /// For people.
    #[serde(skip)]
    pub text: String,
    /// Its report, if one was asked for. A method with a folder leaves its page there.
    #[serde(skip)]
    pub page: Option<String>,
}

impl<T: Serialize> Answer<T> {
    /// It keeps each warning once.
    pub fn new(found: T, text: String, warnings: Vec<String>) -> Answer<T> {
        Answer {
            found,
            warnings: warnings.into_iter().unique().collect(),
            errors: Vec::new(),
            text,
            page: None,
        }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Answer<U> {
        let Answer { found, warnings, errors, text, page } = self;
        Answer { found: change(found), warnings, errors, text, page }
    }

    pub fn untyped(self) -> Answer {
        self.map(|found| serde_json::to_value(found).expect("a result's keys are text"))
    }
}

/// What `--json` prints.
pub fn to_json(result: &Result<Answer>) -> String {
    let ok = result.as_ref().is_ok_and(|answer| answer.errors.is_empty());
    let mut json = match result {
        Ok(answer) => serde_json::json!(answer),
        Err(error) => serde_json::json!({ "errors": error.to_json() }),
    };
    let keys = json.as_object_mut().expect("a result is an object");
    keys.shift_insert(0, "format".into(), FORMAT.into());
    keys.shift_insert(1, "ok".into(), ok.into());
    json.to_string()
}

/// Values by name. They are written as an object, in their order.
pub type Named<T> = indexmap::IndexMap<String, T>;

/// Columns from `first_number` on are aligned to the right.
pub fn table(rows: impl IntoIterator<Item = Vec<String>>, first_number: usize) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).add_rows(rows);
    table
        .column_iter_mut()
        .skip(first_number)
        .for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    table.trim_fmt()
}

/// A user's text must not reach the terminal as anything but text.
pub fn plain(text: &str) -> String {
    text.replace(char::is_control, " ")
}
