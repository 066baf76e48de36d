//! Prints results, errors and progress. A closed or full output is an exit code, never a panic.

use comfy_table::{CellAlignment, Table, presets};
use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};
use serde_json::{Value, json};
use sparrer_files::{Error, FORMAT, Result};
use std::collections::BTreeSet;
use std::io::{IsTerminal, Write, stderr, stdout};

/// A command's result, for people and for scripts.
pub struct Output {
    pub text: String,
    pub json: Value,
}

impl Output {
    /// Of a command that has printed its result already.
    pub const PRINTED: Output = Output { text: String::new(), json: Value::Null };

    /// Leaves each warning once under `warnings`, which every result has. Gives them.
    pub fn settle_warnings(&mut self) -> Vec<String> {
        let found = self.json["warnings"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let mut seen = BTreeSet::new();
        let warnings: Vec<String> = found.filter(|warning| seen.insert(*warning)).map(String::from).collect();
        self.json["warnings"] = json!(warnings);
        warnings
    }
}

/// A line for people, on standard error.
pub fn note(text: &str) {
    // There is nowhere left to report a failure to.
    let _ = writeln!(stderr(), "{text}");
}

fn print(text: &str) -> bool {
    match writeln!(stdout(), "{}", text.trim_end()).and_then(|()| stdout().flush()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            note(&format!("error: cannot write the output: {error}"));
            false
        }
        _ => true,
    }
}

fn print_json(ok: bool, fields: Value) -> bool {
    print(&envelope(ok, fields))
}

pub fn envelope(ok: bool, fields: Value) -> String {
    let mut object = serde_json::Map::from_iter([("format".into(), FORMAT.into()), ("ok".into(), ok.into())]);
    if let Value::Object(fields) = fields {
        object.extend(fields);
    }
    Value::Object(object).to_string()
}

/// `warned` holds the warnings that have been printed already.
pub fn finish(result: Result<Output>, as_json: bool, warned: &[String]) -> u8 {
    match result {
        Ok(output) if output.json.is_null() => 0,
        Ok(mut output) => {
            output
                .settle_warnings()
                .iter()
                .filter(|warning| !warned.contains(warning))
                .for_each(|warning| note(&format!("warning: {warning}")));
            // A command that did a part of its work gives that, with the errors of the rest.
            let ok = output.json.get("errors").is_none();
            u8::from(!(if as_json { print_json(ok, output.json) } else { print(&output.text) } && ok))
        }
        Err(error) => {
            note(&error.render(stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none()));
            if as_json {
                print_json(false, json!({ "errors": error.to_json() }));
            }
            1
        }
    }
}

pub fn misuse(error: &clap::Error) -> Error {
    Error::new(error.to_string().trim_start_matches("error: ").split("\n\n").next().unwrap_or_default())
}

/// Wrong usage, or a request for help or the version.
pub fn usage(error: &clap::Error, as_json: bool) -> u8 {
    let _ = error.print();
    if error.use_stderr() && as_json {
        print_json(false, json!({ "errors": misuse(error).to_json() }));
    }
    if error.use_stderr() { 2 } else { 0 }
}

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

/// It shows only on a terminal.
pub fn progress_bar(length: usize, unit: &str) -> ProgressBar {
    let template = format!("{{bar:28.cyan/blue}} {{pos}}/{{len}} {unit}{{left}}  {{wide_msg}}");
    let left = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        if !state.eta().is_zero() {
            let _ = write!(out, ", {:#} left", HumanDuration(state.eta()));
        }
    };
    let style =
        ProgressStyle::with_template(&template).expect("the template is valid").with_key("left", left);
    let bar =
        ProgressBar::new(length as u64).with_style(style).with_finish(indicatif::ProgressFinish::AndClear);
    bar.tick();
    bar
}
