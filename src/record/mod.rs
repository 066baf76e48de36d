//! Recordings of one episode. The file's extension picks the format.

mod csv;
mod jsonl;
mod replay;
mod stored;

pub use replay::{Packer, replay_of, size_of_episode};
pub use stored::{Stored, first_line};

use crate::error::{Error, Result};
use crate::evaluate::Stop;
use crate::files::{self, AtomicFile};
use crate::live::Script;
use crate::run::{Played, play_script};
use crate::setup::Setup;
use sparrer_sim::{Entity, Event, SeatUpdate, Seed};
use std::path::Path;

/// The world at one update, and what happened since the last.
pub struct Frame<'a> {
    pub tick: u64,
    pub time: f64,
    pub entities: &'a [Entity],
    pub events: &'a [Event],
    pub is_last: bool,
}

pub trait Recorder {
    /// If no recorder wants it, the seat's next trace holds only its running goal.
    fn wants_trace(&self, _seat: usize) -> bool {
        true
    }
    /// Called for each seat's update, before the frame that it belongs to.
    fn seat(&mut self, tick: u64, update: &SeatUpdate);
    fn frame(&mut self, frame: &Frame) -> Result<()>;
    fn finish(self: Box<Self>, played: &Played) -> Result<()>;
}

pub fn to_file<'a>(path: &Path, setup: &'a Setup, seed: Seed, stop: &Stop) -> Result<Box<dyn Recorder + 'a>> {
    let file = || AtomicFile::create(path);
    match files::extension(path).as_str() {
        "html" | "htm" => Ok(Box::new(replay::Page::new(file()?, setup, seed, stop))),
        "jsonl" => Ok(Box::new(jsonl::Lines::new(file()?, setup, seed, &Script::default())?)),
        "csv" => Ok(Box::new(csv::Table::new(file()?, setup)?)),
        _ => Err(Error::about(path, "cannot tell the format from this name")
            .help("end it in .html, .jsonl or .csv")),
    }
}

/// Writes the full recording of a run that was played or tuned.
pub fn save(path: &Path, setup: &Setup, seed: Seed, script: &Script, stop: &Stop) -> Result<Played> {
    let mut lines = Box::new(jsonl::Lines::new(AtomicFile::create(path)?, setup, seed, script)?);
    let played = play_script(setup, seed, script, &mut [&mut *lines], stop)?;
    lines.finish(&played)?;
    Ok(played)
}
