//! The protocol's places and addresses, to bytes and paths and back. It counts columns in UTF-16.

use lsp_types::{Position, Range, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use sparrer_lang::{Span, with_plain_line_breaks};
use std::path::{Path, PathBuf};

/// A place past the end of its line, or of the text, is that end.
pub fn offset(text: &str, position: Position) -> usize {
    let text = with_plain_line_breaks(text);
    let start: usize = text.split_inclusive('\n').take(position.line as usize).map(str::len).sum();
    let line = text[start..].split(['\r', '\n']).next().unwrap_or_default();
    let mut columns = 0;
    let is_past = |c: char| {
        columns += c.len_utf16();
        columns > position.character as usize
    };
    start + line.find(is_past).unwrap_or(line.len())
}

pub fn range(text: &str, span: Span) -> Range {
    let text = with_plain_line_breaks(text);
    let [start, end] = [span.start, span.end].map(|at| {
        let before = &text[..text.floor_char_boundary(at)];
        let column = before.rsplit('\n').next().unwrap_or_default().encode_utf16().count();
        Position::new(before.matches('\n').count() as u32, column as u32)
    });
    Range::new(start, end)
}

pub fn path(uri: &Uri) -> Option<PathBuf> {
    uri.scheme().filter(|scheme| scheme.eq_lowercase("file"))?;
    let path = percent_decode_str(uri.path().as_str()).decode_utf8().ok()?;
    Some(if cfg!(windows) { path.trim_start_matches('/') } else { &path }.into())
}

pub fn uri(path: &Path) -> Option<Uri> {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    let path = path.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED)).parse().ok()
}

/// Those that the editor has open, by its first message.
pub fn folders_in(greeting: &serde_json::Value) -> Vec<PathBuf> {
    let folders = greeting["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
    let mut paths: Vec<_> =
        folders.chain([&greeting["rootUri"]]).filter_map(|uri| path(&uri.as_str()?.parse().ok()?)).collect();
    paths.dedup();
    paths
}
