//! Recordings of one episode. The file's extension picks the format.

mod csv;
mod jsonl;
mod replay;

pub use replay::replay_of;

use crate::error::{Error, Result};
use crate::evaluate::Stop;
use crate::files::{self, AtomicFile};
use crate::run::Played;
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
    /// Called for each seat's update, before the frame that it belongs to.
    fn seat(&mut self, tick: u64, update: &SeatUpdate);
    fn frame(&mut self, frame: &Frame) -> Result<()>;
    fn finish(self: Box<Self>, played: &Played) -> Result<()>;
}

pub fn to_file<'a>(path: &Path, setup: &'a Setup, seed: Seed, stop: &Stop) -> Result<Box<dyn Recorder + 'a>> {
    let file = || AtomicFile::create(path);
    match files::extension(path).as_str() {
        "html" | "htm" => Ok(Box::new(replay::Page::new(file()?, setup, seed, stop))),
        "jsonl" => Ok(Box::new(jsonl::Lines::new(file()?, setup, seed)?)),
        "csv" => Ok(Box::new(csv::Table::new(file()?, setup)?)),
        _ => Err(Error::about(path, "cannot tell the format from this name")
            .help("end it in .html, .jsonl or .csv")),
    }
}
