//! A state as one JSON file that people can read, with a line for each item of its lists.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sparrer_files::{self as files, Error, FORMAT, Result, Source};
use std::path::Path;

const MOST_BYTES: usize = 256 << 20;
const DAMAGED: &str = "this state is damaged";
const MEND: &str = "nothing was changed; restore the file, or choose another folder to start afresh";

pub fn damaged(path: &Path, fault: &str) -> Error {
    Error::about(path, format!("{DAMAGED}: {fault}")).help(MEND)
}

pub fn load<T: DeserializeOwned>(path: &Path) -> Result<T> {
    #[derive(Deserialize)]
    struct Start {
        format: Option<u64>,
    }
    let source = Source::named(&path.display().to_string(), &files::read_text(path, MOST_BYTES)?);
    let Start { format } = source.read_json(DAMAGED).map_err(|error| error.help(MEND))?;
    if let Some(format) = format.filter(|format| *format != u64::from(FORMAT)) {
        let message = format!("this state has format {format}, but this release reads format {FORMAT}");
        return Err(Error::about(path, message).help("a file from a later release needs a newer Sparrer"));
    }
    source.read_json(DAMAGED).map_err(|error| error.help(MEND))
}

pub fn save(path: &Path, state: &impl Serialize) -> Result<()> {
    let Value::Object(fields) = json!(state) else { unreachable!("a state is an object") };
    let fields = fields.iter().map(|(key, value)| match value.as_array().filter(|items| !items.is_empty()) {
        Some(items) => {
            let items: Vec<String> = items.iter().map(Value::to_string).collect();
            format!("\"{key}\": [\n    {}\n  ]", items.join(",\n    "))
        }
        None => format!("\"{key}\": {value}"),
    });
    files::write(path, &format!("{{\n  {}\n}}\n", fields.collect::<Vec<_>>().join(",\n  ")))
}
