//! Reads text as editors save it, and writes files so that none is ever left half written.

mod atomic;
mod folder;
mod growing;
mod read;
mod seal;

pub use atomic::{AtomicFile, check_apart, write};
pub use folder::{OutFolder, free_run_folder, names_in, used_run_folders};
pub use growing::GrowingFile;
pub use read::{
    SeekableText, decoded, encoded_as, marked_as_utf_8, open_recording, open_seekable_text, read_bytes,
    read_text,
};
pub use seal::{is_own_page, is_sealed, sealed, sealed_page};

use crate::error::Error;
use std::path::{Path, PathBuf};

pub fn io_error(path: &Path, doing: &str, error: impl std::fmt::Display) -> Error {
    // The temporary file's name, which `tempfile` appends, would only mislead.
    let cause = error.to_string();
    Error::about(path, format!("cannot {doing}: {}", cause.split(" at path ").next().unwrap_or(&cause)))
}

pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Where a name that a file in this folder holds leads. That file may have been written on Windows.
pub fn beside(folder: &Path, name: &str) -> PathBuf {
    let path = folder.join(name);
    if name.contains('\\') && !path.exists() { folder.join(name.replace('\\', "/")) } else { path }
}

/// A name as pages and saved files show it. They are passed on, so an absolute path gives up its folders.
pub fn label(name: &str) -> &str {
    let path = Path::new(name);
    path.file_name().and_then(|file| file.to_str()).filter(|_| path.is_absolute()).unwrap_or(name)
}

/// Of a file of any length.
pub fn digest(path: &Path) -> crate::error::Result<sparrer_sim::Digest> {
    let mut digest = sparrer_sim::Digest::default();
    for byte in std::io::Read::bytes(open_recording(path)?) {
        digest.word(byte.map_err(|error| io_error(path, "read it", error))?.into());
    }
    Ok(digest)
}

/// Its words with dashes between, for a file's name.
pub fn dashed(text: &str) -> String {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

/// A brain's text with comments above it, in its own kind of line break.
pub fn under_comments(comments: impl IntoIterator<Item = String>, text: &str) -> String {
    let line_break = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let comment = |line: String| {
        format!(
            "# {}{line_break}",
            line.replace(['\r', '\n', '\u{85}', '\u{2028}', '\u{2029}'], " ").trim_end()
        )
    };
    comments.into_iter().map(comment).collect::<String>() + line_break + text
}

/// One line of CSV. Text that a spreadsheet would run as a formula is marked as text.
pub fn csv_line<T: AsRef<str>>(cells: impl IntoIterator<Item = T>) -> Vec<u8> {
    let as_text = |cell: T| {
        let cell = cell.as_ref();
        let is_formula = cell.starts_with(['=', '+', '-', '@', '\t', '\r']) && cell.parse::<f64>().is_err();
        if is_formula { format!("'{cell}") } else { cell.into() }
    };
    let mut writer = csv::WriterBuilder::new().buffer_capacity(512).from_writer(Vec::new());
    writer.write_record(cells.into_iter().map(as_text)).expect("memory takes any write");
    writer.into_inner().expect("memory takes any write")
}
