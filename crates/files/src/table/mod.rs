//! A table as people and spreadsheets save it, for a reader that knows what its columns mean.
//! `csv` cuts it into rows, with whichever of the usual separators gives it the best heading.

mod cell;

pub use cell::{Numeral, clean, truth};
pub use csv::StringRecord;

use crate::{Error, Result, read_text};
use std::path::Path;

const MOST_BYTES: usize = 256 << 20;
const LONGEST_LINE: usize = 1 << 20;
/// Titles and comments included.
const MOST_ROWS_TO_HEADING: usize = 200;

pub struct Sheet<'a> {
    pub path: &'a Path,
    text: String,
    pub separator: u8,
}

pub struct Row<'a> {
    pub cells: StringRecord,
    pub line: usize,
    pub text: &'a str,
}

impl Sheet<'_> {
    /// With the heading's line. `known` counts the cells of a row that name a column.
    pub fn read(path: &Path, known: impl Fn(&StringRecord) -> usize) -> Result<(Sheet<'_>, usize)> {
        let text = read_text(path, MOST_BYTES)?;
        let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text };
        if let Some((line, number)) = text.lines().zip(1..).find(|(line, _)| line.len() > LONGEST_LINE) {
            let message = format!("a line may be at most {} MB", LONGEST_LINE >> 20);
            return Err(Error::on_line(path, number, line, message));
        }
        let (mut sheet, mut headings) = (Sheet { path, text, separator: b',' }, Vec::new());
        for separator in *b",;\t|" {
            sheet.separator = separator;
            let rows = sheet.rows().take(MOST_ROWS_TO_HEADING).flatten();
            headings.extend(
                rows.map(|row| ((known(&row.cells), !row.text.starts_with('#')), row.line, separator)),
            );
        }
        let (_, line, separator) =
            headings.into_iter().rev().max_by_key(|heading| heading.0).unwrap_or(((0, false), 1, b','));
        Ok((Sheet { separator, ..sheet }, line))
    }

    /// Those that are not blank.
    pub fn rows(&self) -> impl Iterator<Item = Result<Row<'_>>> {
        let mut builder = csv::ReaderBuilder::new();
        let mut reader = builder
            .has_headers(false)
            .flexible(true)
            .delimiter(self.separator)
            .from_reader(self.text.as_bytes());
        let rows = std::iter::from_fn(move || {
            let (mut cells, from) = (StringRecord::new(), reader.position().clone());
            reader
                .read_record(&mut cells)
                .expect("text in memory, in rows of any length, always reads")
                .then_some(())?;
            let read = &self.text[from.byte() as usize..reader.position().byte() as usize];
            let text = read.trim_start_matches('\n');
            let row =
                Row { cells, line: from.line() as usize + read.len() - text.len(), text: text.trim_end() };
            // It has swallowed the rows after it.
            let is_open = row.text.contains('\n') && row.text.matches('"').count() % 2 == 1;
            Some(if is_open {
                Err(self.fault(&row, "a quote in this row is not closed".into()))
            } else {
                Ok(row)
            })
        });
        rows.filter(|row| !row.as_ref().is_ok_and(|row| row.cells.iter().all(|text| clean(text).is_empty())))
    }

    pub fn fault(&self, row: &Row, message: String) -> Error {
        Error::on_line(self.path, row.line, row.text, message)
    }
}
