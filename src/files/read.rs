//! Reads a file whole, up to a limit, or opens one that is read piece by piece.

use super::io_error;
use crate::error::{Error, Result};
use crate::source::Source;
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use sparrer_lang::{Diagnostic, Span};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

/// Reads UTF-8, or UTF-16 with a byte order mark. A UTF-8 mark stays, so that a rewritten file keeps it.
pub fn read_text(path: &Path, most_bytes: usize) -> Result<String> {
    decode(path, &read_bytes(path, most_bytes)?)
}

/// The same; but what is neither is read as Windows-1252, in which Excel saves plain CSV.
pub fn read_table(path: &Path, most_bytes: usize) -> Result<String> {
    let bytes = read_bytes(path, most_bytes)?;
    let is_legacy =
        Encoding::for_bom(&bytes).is_none() && !bytes.contains(&0) && str::from_utf8(&bytes).is_err();
    if is_legacy { Ok(WINDOWS_1252.decode(&bytes).0.into()) } else { decode(path, &bytes) }
}

/// A file that is too large is refused unread, and a pipe as soon as it has passed the limit.
pub fn read_bytes(path: &Path, most_bytes: usize) -> Result<Vec<u8>> {
    let failed = |error| io_error(path, "read it", error);
    let (file, mut bytes) = (File::open(path).map_err(failed)?, Vec::new());
    let fits = file.metadata().map_err(failed)?.len() <= most_bytes as u64
        && file.take(most_bytes as u64 + 1).read_to_end(&mut bytes).map_err(failed)? <= most_bytes;
    if !fits {
        return Err(Error::about(path, format!("it is larger than the limit of {} MB", most_bytes >> 20)));
    }
    Ok(bytes)
}

/// A recording may have any length and is read more than once, so it cannot be a pipe, which might never end.
pub fn open_recording(path: &Path) -> Result<BufReader<File>> {
    let failed = |error| io_error(path, "read it", error);
    if !path.metadata().map_err(failed)?.is_file() {
        return Err(Error::about(
            path,
            "a recording must be an ordinary file, not a folder, a pipe or a device",
        ));
    }
    Ok(BufReader::with_capacity(1 << 16, File::open(path).map_err(failed)?))
}

/// The text of these bytes, as UTF-8 with no byte order mark.
pub fn decoded(bytes: impl Read) -> impl BufRead {
    let text =
        encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    BufReader::with_capacity(1 << 16, text)
}

fn decode(path: &Path, bytes: &[u8]) -> Result<String> {
    if bytes.starts_with(br"{\rtf") || bytes.starts_with(b"PK\x03\x04") {
        return Err(Error::about(path, "this is an office program's document or a zip, not plain text")
            .help("save it as plain text, or a sheet as CSV"));
    }
    let encoding = Encoding::for_bom(bytes).map_or(UTF_8, |(encoding, _)| encoding);
    let (text, is_damaged) = encoding.decode_without_bom_handling(bytes);
    let damage = is_damaged.then(|| text.find(char::REPLACEMENT_CHARACTER)).flatten();
    let Some(at) = damage.or_else(|| text.find('\0')) else { return Ok(text.into()) };
    let (start, end) = (text[..at].rfind('\n').map_or(0, |end| end + 1), text.ceil_char_boundary(at + 80));
    let error = Diagnostic::at(Span::new(at - start, at - start), "this is not UTF-8 text");
    let line = 1 + text[..start].matches('\n').count();
    Err(Error::within(&Source::excerpt(path, line, &text[start..end]), error.help("save the file as UTF-8")))
}
