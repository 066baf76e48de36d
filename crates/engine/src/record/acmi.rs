//! Records flights for Tacview: in a file, as text or zipped, or for whoever watches it live.

use super::irreplaceable::LIVE;
use super::sink::Sink;
use super::{Frame, Recorder};
use crate::run::Played;
use crate::setup::Setup;
use sparrer_files::Result;
use sparrer_interop::Origin;
use sparrer_interop::acmi::{Pilot, Writer};
use sparrer_world::{SeatUpdate, Seed};

/// An episode's frames as ACMI text.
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
        let origin: Option<Origin> =
            setup.resolved.get("origin").and_then(|origin| origin.clone().try_into().ok());
        let writer =
            Writer::new(origin.unwrap_or_default().into(), &format!("{}, seed {}", setup.name, seed.0));
        Debrief { writer, pilots: pilots.collect() }
    }

    pub fn note(&mut self, update: &SeatUpdate) {
        self.pilots[update.seat].goal =
            update.trace.running.as_ref().map(|running| running.goal.clone()).unwrap_or_default();
    }

    pub fn text_of(&mut self, frame: &Frame) -> String {
        self.writer.frame(frame.time, &frame.picture.entities, frame.events, &self.pilots)
    }
}

pub struct File<'a> {
    file: Sink<'a>,
    debrief: Debrief,
}

impl<'a> File<'a> {
    pub fn new(mut file: Sink<'a>, setup: &Setup, seed: Seed) -> Result<Self> {
        let mut debrief = Debrief::new(setup, seed);
        if file.is_live() {
            debrief.writer.comment(LIVE);
        }
        file.write(&sparrer_files::marked_as_utf_8(&debrief.writer.opening()))?;
        Ok(File { file, debrief })
    }
}

impl Recorder for File<'_> {
    fn wants_trace(&self, _: usize) -> bool {
        false
    }

    fn seat(&mut self, _: u64, update: &SeatUpdate) {
        self.debrief.note(update);
    }

    fn frame(&mut self, frame: &Frame) -> Result<()> {
        self.file.write(self.debrief.text_of(frame).as_bytes())
    }

    fn finish(self: Box<Self>, _: &Played) -> Result<()> {
        self.file.finish()
    }
}
