//! Cuts ACMI text into lines, joining those that a backslash continues, and a line into its properties.

use crate::Fault;
use std::borrow::Cow;
use std::io::{BufRead, Read};

const LONGEST_LINE: usize = 4 << 20;

pub struct Lines<R> {
    source: R,
    line: Vec<u8>,
    lines_read: usize,
    /// Where the latest line began.
    pub number: usize,
    /// The latest line has no line break, so it may have been cut.
    pub is_open: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(source: R) -> Self {
        Lines { source, line: Vec::new(), lines_read: 0, number: 0, is_open: false }
    }

    /// False at the end.
    pub fn advance(&mut self) -> Result<bool, Fault> {
        self.line.clear();
        self.number = self.lines_read + 1;
        loop {
            let room = (LONGEST_LINE + 1).saturating_sub(self.line.len()) as u64;
            let length =
                (&mut self.source).take(room).read_until(b'\n', &mut self.line).map_err(Fault::new)?;
            if self.line.len() > LONGEST_LINE {
                return Err(self.fault(format!("a line may be at most {} MB", LONGEST_LINE >> 20)));
            }
            self.lines_read += 1;
            self.is_open = length == 0 || self.line.pop_if(|last| *last == b'\n').is_none();
            self.line.pop_if(|last| *last == b'\r');
            match self.line.last_mut() {
                Some(last @ b'\\') if !self.is_open => *last = b'\n',
                _ => return Ok(length > 0 || !self.line.is_empty()),
            }
        }
    }

    pub fn text(&self) -> Cow<'_, str> {
        str::from_utf8(&self.line).map_or_else(|_| String::from_utf8_lossy(&self.line), Cow::Borrowed)
    }

    pub fn fault(&self, message: String) -> Fault {
        Fault { line: Some((self.number, self.text().chars().take(200).collect())), message }
    }
}

/// The parts between the commas that have no backslash before them.
pub fn properties(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let bytes = rest.as_bytes();
        let end = memchr::memchr_iter(b',', bytes)
            .find(|at| *at == 0 || bytes[at - 1] != b'\\')
            .unwrap_or(bytes.len());
        let property = (!rest.is_empty()).then(|| &rest[..end]);
        rest = rest.get(end + 1..).unwrap_or_default();
        property
    })
}
