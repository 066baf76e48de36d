//! What went wrong, where, and what to do about it.

use crate::Source;
use sparrer_lang::{Diagnostic, Span, line_and_column};
use std::path::Path;
use std::sync::Arc;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug)]
pub struct Error {
    pub source: Option<Arc<Source>>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Error {
    pub fn new(message: impl Into<String>) -> Error {
        Error::in_no_file(Diagnostic::new(message))
    }

    pub fn in_no_file(diagnostic: Diagnostic) -> Error {
        Error { source: None, diagnostics: vec![diagnostic] }
    }

    pub fn within(source: &Arc<Source>, diagnostic: Diagnostic) -> Error {
        Error { source: Some(source.clone()), diagnostics: vec![diagnostic] }
    }

    /// About a file as a whole.
    pub fn about(path: &Path, message: impl Into<String>) -> Error {
        Error { source: Some(Source::named(&path.display().to_string(), "")), ..Error::new(message) }
    }

    /// About one line of a file that is too large to keep.
    pub fn on_line(path: &Path, number: usize, line: &str, message: String) -> Error {
        let shown: String = line.chars().take_while(|c| !matches!(c, '\n' | '\r')).take(120).collect();
        Error::within(
            &Source::excerpt(path, number, &shown),
            Diagnostic::at(Span::new(0, shown.len()), message),
        )
    }

    /// Says in which part of long work it came up.
    pub fn during(mut self, part: &str) -> Error {
        self.diagnostics[0].message.insert_str(0, &format!("{part}: "));
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Error {
        self.diagnostics[0].help = Some(help.into());
        self
    }

    /// Each diagnostic with its own file, which may be one that the source uses.
    pub fn located(&self) -> impl Iterator<Item = (Option<Arc<Source>>, Diagnostic)> {
        self.diagnostics.iter().map(|diagnostic| match &self.source {
            Some(source) => {
                let (file, diagnostic) = source.origin(diagnostic);
                (Some(file), diagnostic)
            }
            None => (None, diagnostic.clone()),
        })
    }

    pub fn render(&self, colour: bool) -> String {
        let rendered = self.located().map(|(source, diagnostic)| match source {
            Some(source) if diagnostic.labels.is_empty() => {
                let message = format!("{}: {}", source.name, diagnostic.message);
                Diagnostic { message, ..diagnostic }.render("", "", colour)
            }
            Some(source) => diagnostic.render_from(source.first_line, &source.name, &source.text, colour),
            None => diagnostic.render("", "", colour),
        });
        rendered.collect::<Vec<_>>().join("\n\n")
    }

    /// Its first cause and mend, with no excerpt.
    pub fn in_short(&self) -> String {
        let Diagnostic { message, help, .. } = &self.diagnostics[0];
        help.as_ref().map_or(message.clone(), |help| format!("{message}; {help}"))
    }

    pub fn to_json(&self) -> Vec<serde_json::Value> {
        let errors = self.located().map(|(source, diagnostic)| {
            let place = source.as_ref().zip(diagnostic.span());
            let place = place.map(|(source, span)| {
                let (line, column) = line_and_column(&source.text, span.start);
                (source.first_line + line - 1, column)
            });
            serde_json::json!({
                "file": source.as_ref().map(|source| &source.name),
                "line": place.map(|place| place.0),
                "column": place.map(|place| place.1),
                "message": diagnostic.message,
                "help": diagnostic.help,
            })
        });
        errors.collect()
    }
}

/// Without the place that it ends with.
pub fn json_cause(error: &serde_json::Error) -> String {
    error.to_string().split(" at line ").next().unwrap_or_default().chars().take(300).collect()
}

pub fn panic_message(panic: &(dyn std::any::Any + Send)) -> &str {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no cause was given")
}

pub fn io_error(path: &Path, doing: &str, error: impl std::fmt::Display) -> Error {
    // The temporary file's name, which `tempfile` appends, would only mislead.
    let cause = error.to_string();
    Error::about(path, format!("cannot {doing}: {}", cause.split(" at path ").next().unwrap_or(&cause)))
}
