//! The page of a live exercise. A page cannot be added to, so it is replaced, whole, as the exercise goes on.

use super::irreplaceable::LIVE;
use super::replay::{page_of, title_of};
use super::sink::{Warn, warn_of_failure};
use super::{Frame, Packer, Recorder};
use crate::desire;
use crate::run::Played;
use crate::setup::Setup;
use sparrer_files::{self as files, GrowingFile, Result, io_error};
use sparrer_view::DesireCurves;
use sparrer_world::{Picture, SeatUpdate, Seed};
use std::path::PathBuf;

pub struct LivePage<'a> {
    path: PathBuf,
    /// It holds the name until the first page is written.
    first: Option<GrowingFile>,
    setup: &'a Setup,
    desires: Vec<DesireCurves>,
    packer: Packer,
    /// The latest frame, if the packer has left it out.
    latest: Option<(f64, Picture)>,
    warn: Warn<'a>,
}

impl<'a> LivePage<'a> {
    pub fn new(file: GrowingFile, setup: &'a Setup, seed: Seed, warn: Warn<'a>) -> Self {
        LivePage {
            path: file.path.clone(),
            first: Some(file),
            desires: desire::against_range(setup),
            packer: Packer::for_page(title_of(setup, seed), setup),
            latest: None,
            setup,
            warn,
        }
    }

    fn write(&mut self, played: &Played, remark: &str) -> Result<()> {
        let mut replay = self.packer.replay.clone();
        if let Some((time, picture)) = &self.latest {
            replay.add_frame(*time, picture);
        }
        let mut page = page_of(replay, self.setup, played, self.desires.clone());
        page.subtitle = format!("{LIVE}{remark}; {}", page.subtitle);
        match self.first.take() {
            Some(mut file) => file
                .write_at(0, page.page().as_bytes())
                .map_err(|error| io_error(&self.path, "write it", error)),
            None => files::write(&self.path, &page.page()),
        }
    }
}

impl Recorder for LivePage<'_> {
    fn wants_trace(&self, seat: usize) -> bool {
        self.packer.wants_trace(seat)
    }

    fn seat(&mut self, tick: u64, update: &SeatUpdate) {
        self.packer.seat(tick, update);
    }

    fn frame(&mut self, frame: &Frame) -> Result<()> {
        let is_kept = self.packer.add_frame(frame.time, frame.picture, frame.events, frame.is_last);
        self.latest = (!is_kept).then(|| (frame.time, frame.picture.clone()));
        Ok(())
    }

    fn save_so_far(&mut self, played: &dyn Fn() -> Played) {
        if let Err(error) = self.write(&played(), " that had not ended yet") {
            warn_of_failure(self.warn, &self.path, &error);
        }
    }

    fn finish(mut self: Box<Self>, played: &Played) -> Result<()> {
        self.write(played, "")
    }
}
