//! Knows a recording that cannot be made again by what it holds, so that it stays safe when it is renamed or copied.

use super::Lines;
use memchr::memmem;
use sparrer_files::{self as files, Error, Result};
use std::io::Read;
use std::path::Path;

/// What the page and the ACMI of a live exercise say of themselves, and the last column of its table.
pub const LIVE: &str = "Recorded in a live exercise";
pub const LIVE_COLUMN: &str = "live";
/// So much of a file is looked at.
const MOST_BYTES: u64 = 16 << 20;

const EXERCISE: &str = "a live exercise";

pub fn check_replaceable(path: &Path) -> Result<()> {
    match content_of(path) {
        Some(what) => {
            Err(Error::about(path, format!("this is the recording of {what}, which cannot be made again"))
                .help("choose another name, or delete the file first"))
        }
        None => Ok(()),
    }
}

/// In words. `None` for whatever else, and for what cannot be read.
fn content_of(path: &Path) -> Option<&'static str> {
    let (mut file, mut start) = (files::open_recording(path).ok()?, Vec::new());
    // Of a zip that is damaged further on, the start will do.
    let _ = match zip::ZipArchive::new(&mut file) {
        Ok(mut zip) => files::decoded(zip.by_index(0).ok()?).take(MOST_BYTES).read_to_end(&mut start),
        Err(_) => files::decoded(files::open_recording(path).ok()?).take(MOST_BYTES).read_to_end(&mut start),
    };
    let text = start.trim_ascii_start();
    let holds = |words: &str| memmem::find(text, words.as_bytes()).is_some();
    if text.starts_with(b"FileType=text/acmi") {
        // Only an entity of an exercise has its DIS id for a call sign.
        let is_id = |at: usize| text.get(at + ",CallSign=".len()).is_some_and(u8::is_ascii_digit);
        let has_visitor = memmem::find_iter(text, ",CallSign=").any(is_id);
        match holds("DataRecorder=Sparrer") {
            true => (has_visitor || holds(&format!("0,Comments={LIVE}"))).then_some(EXERCISE),
            false => holds("T=").then_some("another program's flight"),
        }
    } else if text.starts_with(b"<!DOCTYPE") {
        holds(&format!(">{LIVE}")).then_some(EXERCISE)
    } else if text.starts_with(b"tick,") {
        let heading = text.split(|byte| *byte == b'\n').next()?.trim_ascii_end();
        (heading.ends_with(format!(",{LIVE_COLUMN}").as_bytes()) && holds(",self.missiles,"))
            .then_some(EXERCISE)
    } else {
        let header = Lines::open(path, path).ok()?.1;
        (header.live || holds("\"news\":[{"))
            .then_some(EXERCISE)
            .or(header.is_from_a_game().then_some("a fight in a game"))
            .or(header.player.map(|_| "a game that a person played"))
    }
}
