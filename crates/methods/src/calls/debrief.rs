//! Writes the debrief of a recording.

use super::answer::{Answer, plain, table};
use super::host::Host;
use serde::{Deserialize, Serialize};
use sparrer_engine::record::check_replaceable;
use sparrer_files::{self as files, Error, Result};
use sparrer_view::counted;
use std::path::{Path, PathBuf};

const MOST_LISTED: usize = 40;
const MOST_BYTES: usize = 256 << 20;

#[derive(Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(deny_unknown_fields)]
pub struct Debrief {
    /// Our .jsonl, such as a game from the workbench; ACMI; or captured DIS
    pub recording: PathBuf,
    /// The trainee's seat [default: the one that was played, or else the mission's `trainee`]
    #[cfg_attr(feature = "clap", arg(long))]
    pub seat: Option<String>,
    /// The page to write [default: NAME-debrief.html, beside the recording]
    #[cfg_attr(feature = "clap", arg(long, alias = "report", value_name = "FILE"))]
    pub out: Option<PathBuf>,
}

#[derive(Serialize)]
pub struct Debriefed {
    #[serde(flatten)]
    pub debrief: sparrer_view::Debrief,
    pub report: String,
}

/// It takes the place of no file but an earlier debrief that has not been edited.
fn usual_path(recording: &Path) -> PathBuf {
    let stem = format!("{}-debrief", recording.file_stem().unwrap_or_default().to_string_lossy());
    let is_free = |path: &PathBuf| {
        path.symlink_metadata().is_err()
            || files::read_text(path, MOST_BYTES).is_ok_and(|old| files::is_sealed(&old))
    };
    files::numbered(&stem)
        .map(|stem| recording.with_file_name(stem + ".html"))
        .find(is_free)
        .expect("the names do not end")
}

pub fn debrief(request: &Debrief, host: &Host) -> Result<Answer<Debriefed>> {
    let (recording, name) = (&request.recording, request.recording.display().to_string());
    if let Some(out) = &request.out {
        files::check_apart(out, std::slice::from_ref(recording))?;
        if !files::extension(out).starts_with("htm") {
            return Err(Error::about(out, "a debrief is a page").help("end its name in .html"));
        }
        check_replaceable(out)?;
    }
    let page = crate::debrief::debrief(recording, &name, request.seat.as_deref(), &host.stop)?;
    let path = request.out.clone().unwrap_or_else(|| usual_path(recording));
    files::write(&path, &files::sealed_page(&page.page()))?;
    let (debrief, report) = (page.debrief, path.display().to_string());
    let told = debrief.events.iter().filter(|event| !["miss", "hit"].contains(&event.kind.as_str()));
    let rows = told
        .take(MOST_LISTED)
        .map(|event| vec![sparrer_view::clock(page.replay.backdrop(), event.time), plain(&event.text)]);
    let text = format!(
        "{}\n{}. {}\n{}\n{}, {} lost, {} broken\nOpen the debrief: {report}",
        plain(&debrief.title),
        plain(&debrief.verdict.title),
        plain(debrief.verdict.reason.as_deref().unwrap_or_default()),
        table(rows, 2),
        counted(debrief.shots.len(), "shot"),
        debrief.losses.len(),
        counted(debrief.breaches.len(), "rule"),
    );
    Ok(Answer::new(Debriefed { debrief, report }, text, Vec::new()))
}
