//! Prints results, errors and progress. A closed or full output is an exit code, never a panic.

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressState, ProgressStyle};
use sparrer_files::{Error, Result};
use sparrer_methods::calls::{Answer, Listener, Meter, to_json};
use std::collections::BTreeSet;
use std::io::{IsTerminal, Write, stderr, stdout};
use std::sync::Mutex;

pub struct Terminal {
    as_json: bool,
    /// Each is printed once, though it may come ahead of its answer.
    warned: Mutex<BTreeSet<String>>,
}

/// A line for people, on standard error.
fn note(text: &str) {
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

impl Terminal {
    pub fn new(as_json: bool) -> Terminal {
        Terminal { as_json, warned: Mutex::default() }
    }

    /// Gives the exit code.
    pub fn finish(&self, result: &Result<Answer>) -> u8 {
        match result {
            Ok(answer) => answer.warnings.iter().for_each(|warning| self.warn(warning)),
            Err(error) => {
                note(&error.render(stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none()))
            }
        }
        let is_printed = match result {
            _ if self.as_json => print(&to_json(result)),
            result => result.as_ref().is_ok_and(|answer| print(&answer.text)),
        };
        u8::from(!(is_printed && result.as_ref().is_ok_and(|answer| answer.errors.is_empty())))
    }
}

/// Wrong usage, or a request for help or the version.
pub fn usage(error: &clap::Error, as_json: bool) -> u8 {
    let (_, text) = (error.print(), error.to_string());
    if error.use_stderr() && as_json {
        let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
        print(&to_json(&Err(Error::new(cause))));
    }
    if error.use_stderr() { 2 } else { 0 }
}

impl Listener for Terminal {
    fn note(&self, text: &str) {
        note(text);
    }

    fn warn(&self, warning: &str) {
        if self.warned.lock().is_ok_and(|mut warned| warned.insert(warning.into())) {
            note(&format!("warning: {warning}"));
        }
    }

    fn meter(&self, done: usize, total: usize, unit: &'static str) -> Box<dyn Meter> {
        let template = format!("{{bar:28.cyan/blue}} {{pos}}/{{len}} {unit}{{left}}  {{wide_msg}}");
        let left = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            if !state.eta().is_zero() {
                let _ = write!(out, ", {:#} left", HumanDuration(state.eta()));
            }
        };
        let style = ProgressStyle::with_template(&template).expect("the template is valid");
        let bar = ProgressBar::new(total as u64).with_style(style.with_key("left", left));
        bar.set_position(done as u64);
        bar.reset_eta();
        bar.tick();
        Box::new(Bar(bar.with_finish(ProgressFinish::AndClear)))
    }
}

/// It shows only on a terminal. Elsewhere, lines take its place.
struct Bar(ProgressBar);

impl Meter for Bar {
    fn add(&self, count: usize) {
        self.0.inc(count as u64);
    }

    fn say(&self, done: Option<usize>, message: &str, line: Option<&str>) {
        done.inspect(|done| self.0.set_position(*done as u64));
        match line {
            Some(line) if self.0.is_hidden() => note(line),
            _ => self.0.set_message(message.to_string()),
        }
    }
}
