//! Reads ACMI, as text or from a zip.

use super::order::Survey;
use super::scene::Scene;
use crate::{Fault, Summary, Watch};
use sparrer_files::decoded;
use std::io::{Read, Seek};
use zip::ZipArchive;

const MOST_UNPACKED_BYTES: u64 = 1 << 30;

/// Whether a file that starts with this text is meant to be ACMI.
pub fn begins(text: &[u8]) -> bool {
    text.trim_ascii_start().starts_with(b"File") || memchr::memmem::find(text, b"\nFileType=").is_some()
}

pub fn read(mut file: impl Read + Seek, watch: Watch) -> Result<Summary, Fault> {
    let survey = Survey::of(&mut decoded(&mut file))?;
    file.rewind().map_err(Fault::new)?;
    play(&mut decoded(&mut file), survey, watch)
}

pub fn read_zip(file: impl Read + Seek, watch: Watch) -> Result<Summary, Fault> {
    let mut archive = ZipArchive::new(file).map_err(damaged)?;
    let is_recording = |name: &str| name.to_lowercase().ends_with(".acmi") && !name.starts_with("__MACOSX");
    let recordings: Vec<(usize, String)> = (0..archive.len())
        .filter_map(|index| Some((index, archive.name_for_index(index)?.ok()?.to_string())))
        .filter(|(_, name)| is_recording(name))
        .collect();
    let index = recordings.first().map_or(0, |first| first.0);
    let survey = unpack(&mut archive, index, |entry| Survey::of(&mut decoded(entry)))?;
    let mut summary = unpack(&mut archive, index, |entry| play(&mut decoded(entry), survey, watch))?;
    summary.format += ", zipped";
    if let [(_, first), _, ..] = &recordings[..] {
        let (count, first) = (recordings.len(), first.escape_debug());
        summary.warnings.push(format!("this zip holds {count} recordings, and only `{first}` is read"));
    }
    Ok(summary)
}

fn play(source: &mut dyn Read, survey: Survey, watch: Watch) -> Result<Summary, Fault> {
    let mut scene = Scene::new(&survey, watch);
    let version = survey.in_order(source, |frame, line| scene.take(frame, line))?;
    Ok(Summary { kind: "acmi", format: format!("ACMI {version}"), ..scene.finish()? })
}

fn unpack<T>(
    archive: &mut ZipArchive<impl Read + Seek>,
    index: usize,
    read: impl FnOnce(&mut dyn Read) -> Result<T, Fault>,
) -> Result<T, Fault> {
    let too_large =
        || Fault::new(format!("this zip unpacks to more than the limit of {} GB", MOST_UNPACKED_BYTES >> 30));
    let entry = archive.by_index(index).map_err(damaged)?;
    if entry.size() > MOST_UNPACKED_BYTES {
        return Err(too_large());
    }
    // Its header may understate the size.
    let mut unpacked = entry.take(MOST_UNPACKED_BYTES + 1);
    match read(&mut unpacked) {
        _ if unpacked.limit() == 0 => Err(too_large()),
        Err(Fault { line: None, message }) => Err(damaged(message)),
        read => read,
    }
}

fn damaged(error: impl std::fmt::Display) -> Fault {
    Fault::new(format!("this zip is damaged or cut short: {error}"))
}
