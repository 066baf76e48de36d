//! Records a fight for Tacview: in a file, as text or zipped, or for whoever watches it live.

use super::{Frame, Recorder};
use crate::error::Result;
use crate::files::{AtomicFile, io_error};
use crate::outside::AirSettings;
use crate::run::Played;
use crate::setup::Setup;
use sparrer_interop::acmi::{Pilot, Writer, Zip};
use sparrer_sim::{SeatUpdate, Seed};
use std::path::{Path, PathBuf};

/// A fight's frames as ACMI text.
pub struct Debrief {
    pub writer: Writer,
    pilots: Vec<Pilot>,
}

impl Debrief {
    pub fn new(setup: &Setup, seed: Seed) -> Debrief {
        let pilots = setup.seats.iter().map(|seat| Pilot {
            seat: seat.name.clone(),
            brain: seat.source.stem(),
            goal: String::new(),
        });
        let writer =
            Writer::new(AirSettings::of(setup).origin.into(), &format!("{}, seed {}", setup.name, seed.0));
        Debrief { writer, pilots: pilots.collect() }
    }

    pub fn note(&mut self, update: &SeatUpdate) {
        self.pilots[update.seat].goal =
            update.trace.running.as_ref().map(|running| running.goal.clone()).unwrap_or_default();
    }

    pub fn text_of(&mut self, frame: &Frame) -> String {
        self.writer.frame(frame.time, frame.entities, frame.events, &self.pilots)
    }
}

pub struct File {
    file: AtomicFile,
    path: PathBuf,
    zip: Option<Zip>,
    debrief: Debrief,
}

impl File {
    /// It is zipped if its name ends in `.zip.acmi`.
    pub fn new(file: AtomicFile, path: &Path, setup: &Setup, seed: Seed) -> Result<File> {
        let zip = path.to_string_lossy().to_lowercase().ends_with(".zip.acmi").then(Zip::new).transpose();
        let zip = zip.map_err(|error| io_error(path, "zip it", error))?;
        let mut file = File { file, path: path.into(), zip, debrief: Debrief::new(setup, seed) };
        file.write(&format!("\u{feff}{}", file.debrief.writer.opening()))?;
        Ok(file)
    }

    fn write(&mut self, text: &str) -> Result<()> {
        match &mut self.zip {
            Some(zip) => zip.write(text).map_err(|error| io_error(&self.path, "zip it", error)),
            None => self.file.write(text.as_bytes()),
        }
    }
}

impl Recorder for File {
    fn wants_trace(&self, _: usize) -> bool {
        false
    }

    fn seat(&mut self, _: u64, update: &SeatUpdate) {
        self.debrief.note(update);
    }

    fn frame(&mut self, frame: &Frame) -> Result<()> {
        let text = self.debrief.text_of(frame);
        self.write(&text)
    }

    fn finish(mut self: Box<Self>, _: &Played) -> Result<()> {
        if let Some(zip) = self.zip {
            self.file.write(&zip.finish().map_err(|error| io_error(&self.path, "zip it", error))?)?;
        }
        self.file.finish()
    }
}
