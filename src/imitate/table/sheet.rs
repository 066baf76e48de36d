//! Cuts a file into rows as spreadsheets save it: with any of the usual separators, blank rows and comments.

use super::cell;
use crate::error::{Error, Result};
use crate::files;
use csv::StringRecord;
use std::path::Path;

const MOST_BYTES: usize = 256 << 20;
const LONGEST_LINE: usize = 1 << 20;
const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];

pub struct Sheet<'a> {
    path: &'a Path,
    text: String,
    /// Where the table begins in the text.
    start: usize,
    pub separator: u8,
}

pub struct Row {
    pub cells: StringRecord,
    pub line: usize,
    /// Where it begins in the text.
    at: usize,
}

impl Sheet<'_> {
    pub fn read(path: &Path) -> Result<Sheet<'_>> {
        let text = files::read_table(path, MOST_BYTES)?;
        let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text };
        if let Some((line, number)) = text.lines().zip(1..).find(|(line, _)| line.len() > LONGEST_LINE) {
            return Err(Error::on_line(
                path,
                number,
                line,
                format!("a line may be at most {} MB", LONGEST_LINE >> 20),
            ));
        }
        let (start, separator) = layout(&text);
        Ok(Sheet { path, text, start, separator })
    }

    /// Those that are neither blank nor comments.
    pub fn rows(&self) -> impl Iterator<Item = Result<Row>> {
        let mut builder = csv::ReaderBuilder::new();
        builder
            .has_headers(false)
            .flexible(true)
            .delimiter(self.separator)
            .terminator(csv::Terminator::Any(b'\n'));
        let (text, mut line, mut counted) = (&self.text, 1, 0);
        let mut reader = builder.from_reader(&text.as_bytes()[self.start..]);
        let rows = std::iter::from_fn(move || {
            let mut cells = StringRecord::new();
            let at = text.len()
                - text[self.start + reader.position().byte() as usize..].trim_start_matches('\n').len();
            if !reader.read_record(&mut cells).expect("text in memory, in rows of any length, always reads") {
                return None;
            }
            (line, counted) = (line + text[counted..at].matches('\n').count(), at);
            let (row, whole) = (
                Row { cells, line, at },
                text[at..self.start + reader.position().byte() as usize].trim_end(),
            );
            // It would swallow the rows after it.
            let is_open = whole.contains('\n') && whole.matches('"').count() % 2 == 1;
            Some(if is_open {
                Err(self.fault(&row, "a quote in this row is not closed".into()))
            } else {
                Ok(row)
            })
        });
        let is_void = |Row { cells, .. }: &Row| {
            cells.iter().all(|text| cell::clean(text).is_empty()) || cell::is_comment(&cells[0])
        };
        rows.filter(move |row| !row.as_ref().is_ok_and(is_void))
    }

    pub fn fault(&self, row: &Row, message: String) -> Error {
        Error::on_line(self.path, row.line, &self.text[row.at..], message)
    }
}

/// Where the table begins in the text, and its separator.
fn layout(text: &str) -> (usize, u8) {
    let body = text.trim_start_matches('\u{feff}');
    if let Some(rest) = body
        .strip_prefix("sep=")
        .or(body.strip_prefix("\"sep="))
        .filter(|rest| rest.starts_with(|c: char| c.is_ascii()))
    {
        return (text.len() - rest.len() + rest.find(['\n', '\r']).unwrap_or(rest.len()), rest.as_bytes()[0]);
    }
    let heading = body
        .split(['\n', '\r'])
        .find(|line| line.contains(char::is_alphabetic) && !line.starts_with('#'))
        .unwrap_or_default();
    let unquoted: String = heading.split('"').step_by(2).collect();
    let count = |separator: &u8| unquoted.bytes().filter(|byte| byte == separator).count();
    (text.len() - body.len(), SEPARATORS.into_iter().rev().max_by_key(count).unwrap_or(b','))
}
