//! Reads text as editors save it, and writes files so that none is ever left half written.

use crate::error::{Error, Result};
use crate::evaluate::Stop;
use crate::source::Source;
use sparrer_lang::{Diagnostic, Span};
use std::io::{BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// What the name of a file begins with while it is being written.
pub const UNFINISHED: &str = ".sparrer-unfinished-";

pub const LOCK: &str = ".lock";

pub fn io_error(path: &Path, doing: &str, error: impl std::fmt::Display) -> Error {
    // The temporary file's name, which `tempfile` appends, would only mislead.
    let cause = error.to_string();
    Error::about(path, format!("cannot {doing}: {}", cause.split(" at path ").next().unwrap_or(&cause)))
}

/// Reads UTF-8, or UTF-16 with a byte order mark. A UTF-8 mark stays, so that a rewritten file keeps it.
pub fn read_text(path: &Path, most_bytes: usize) -> Result<String> {
    decode(path, &read_bytes(path, most_bytes)?)
}

/// The same; but what is neither is read as Windows-1252, in which Excel saves plain CSV.
pub fn read_table(path: &Path, most_bytes: usize) -> Result<String> {
    let bytes = read_bytes(path, most_bytes)?;
    let is_legacy = encoding_rs::Encoding::for_bom(&bytes).is_none()
        && !bytes.contains(&0)
        && str::from_utf8(&bytes).is_err();
    if is_legacy { Ok(encoding_rs::WINDOWS_1252.decode(&bytes).0.into()) } else { decode(path, &bytes) }
}

fn read_bytes(path: &Path, most_bytes: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read =
        std::fs::File::open(path).and_then(|file| file.take(most_bytes as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|error| io_error(path, "read it", error))?;
    if bytes.len() > most_bytes {
        return Err(Error::about(path, format!("it is larger than the limit of {} MB", most_bytes >> 20)));
    }
    Ok(bytes)
}

fn decode(path: &Path, bytes: &[u8]) -> Result<String> {
    let encoding = encoding_rs::Encoding::for_bom(bytes).map_or(encoding_rs::UTF_8, |(encoding, _)| encoding);
    let (text, is_damaged) = encoding.decode_without_bom_handling(bytes);
    match text.find(char::REPLACEMENT_CHARACTER).filter(|_| is_damaged).or(text.find('\0')) {
        None => Ok(text.into()),
        Some(at) => {
            let error =
                Diagnostic::at(Span::new(at, at), "this is not UTF-8 text").help("save the file as UTF-8");
            Err(Error::within(&Source::named(&path.display().to_string(), &text), error))
        }
    }
}

/// Hands each line of a `.jsonl` file that is not blank to `take`, with its number. Gives a warning if the last one is cut short.
pub fn each_line(
    path: &Path,
    stop: &Stop,
    mut take: impl FnMut(&[u8], usize) -> serde_json::Result<std::result::Result<(), String>>,
) -> Result<Option<String>> {
    const LONGEST: u64 = 256 << 20;
    let failed = |error| io_error(path, "read it", error);
    let (mut file, mut line) = (BufReader::new(std::fs::File::open(path).map_err(failed)?), Vec::new());
    for number in 1.. {
        stop.check()?;
        line.clear();
        let length = (&mut file).take(LONGEST).read_until(b'\n', &mut line).map_err(failed)?;
        let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        let taken = match length as u64 {
            0 => break,
            LONGEST => Err(format!("a line may be at most {} MB", LONGEST >> 20)),
            _ if text.is_empty() => Ok(()),
            _ => match take(text, number) {
                Ok(taken) => taken,
                Err(error) if error.is_eof() && !line.ends_with(b"\n") => {
                    return Ok(Some(format!(
                        "line {number}: the recording is cut short; the earlier lines are used"
                    )));
                }
                Err(error) => Err(format!(
                    "this is not a line of a recording: {}",
                    error.to_string().split(" at line ").next().unwrap_or_default()
                )),
            },
        };
        taken.map_err(|message| Error::on_line(path, number, &String::from_utf8_lossy(text), message))?;
    }
    Ok(None)
}

/// A file that appears, whole, only when it is finished.
pub struct AtomicFile {
    path: PathBuf,
    file: BufWriter<NamedTempFile>,
}

impl AtomicFile {
    pub fn create(path: &Path) -> Result<AtomicFile> {
        if path.is_dir() {
            return Err(Error::about(path, "cannot write it: it is a folder"));
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        create_folder(folder)?;
        // Opened in the usual way, so that it gets the usual permissions.
        let file = tempfile::Builder::new()
            .prefix(UNFINISHED)
            .make_in(folder, |path| std::fs::File::create_new(path));
        Ok(AtomicFile {
            path: path.into(),
            file: BufWriter::new(file.map_err(|error| io_error(path, "write it", error))?),
        })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).map_err(|error| io_error(&self.path, "write it", error))
    }

    pub fn finish(self) -> Result<()> {
        let finished = self.file.into_inner().map_err(std::io::Error::from).and_then(|file| {
            file.as_file().sync_data()?;
            file.persist(&self.path).map(drop).map_err(std::io::Error::from)
        });
        finished.map_err(|error| io_error(&self.path, "write it", error))
    }

    pub fn finish_with(mut self, text: &str) -> Result<()> {
        self.write(text.as_bytes())?;
        self.finish()
    }
}

pub fn write(path: &Path, text: &str) -> Result<()> {
    AtomicFile::create(path)?.finish_with(text)
}

pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// In order. A folder that is not there is empty.
pub fn names_in(folder: &Path) -> Result<Vec<String>> {
    let entries = match std::fs::read_dir(folder) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.map_err(|error| io_error(folder, "use it as a folder", error))?,
    };
    let mut names: Vec<String> =
        entries.flatten().map(|entry| entry.file_name().to_string_lossy().into()).collect();
    names.sort();
    Ok(names)
}

/// Makes a folder if need be, and keeps others that ask for it out until the file is dropped.
pub fn lock(folder: &Path, if_taken: &str) -> Result<std::fs::File> {
    create_folder(folder)?;
    let file = std::fs::File::create(folder.join(LOCK))
        .map_err(|error| io_error(folder, "write in this folder", error))?;
    match file.try_lock() {
        Err(std::fs::TryLockError::WouldBlock) => Err(Error::about(folder, if_taken)),
        _ => Ok(file),
    }
}

/// Its words with dashes between, for a file's name.
pub fn dashed(text: &str) -> String {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

/// `runs/STEM`, `runs/STEM-2` and so on, without end.
pub fn run_folders(stem: &str) -> impl Iterator<Item = PathBuf> {
    let names = (1..).map(move |number| if number == 1 { stem.into() } else { format!("{stem}-{number}") });
    names.map(|name| Path::new("runs").join(name))
}

/// The first of them that is not there.
pub fn free_run_folder(stem: &str) -> PathBuf {
    run_folders(stem).find(|path| !path.exists()).expect("the names do not end")
}

/// A brain's text with comments above it, in its own kind of line break.
pub fn under_comments(comments: impl IntoIterator<Item = String>, text: &str) -> String {
    let line_break = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let comment = |line: String| format!("# {}{line_break}", line.replace(['\r', '\n'], " ").trim_end());
    comments.into_iter().map(comment).collect::<String>() + line_break + text.trim_start_matches('\u{feff}')
}

pub fn create_folder(path: &Path) -> Result<()> {
    std::fs::create_dir_all(path).map_err(|error| io_error(path, "make this folder", error))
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
