//! Records an episode for a page.

use super::{Frame, Recorder};
use crate::cast::Seat;
use crate::desire;
use crate::error::Result;
use crate::evaluate::{Stop, play};
use crate::files::AtomicFile;
use crate::run::{Played, play_and_record};
use crate::setup::Setup;
use sparrer_sim::{SeatUpdate, Seed};
use sparrer_view::{Replay, ReplayPage, SeatInfo};

pub struct Packer {
    replay: Replay,
    stride: u64,
    update: u64,
}

impl Packer {
    /// It plays the episode once unrecorded, to learn how many of its frames a page can hold.
    fn new(title: String, setup: &Setup, seed: Seed, stop: &Stop) -> Packer {
        let scenario = &setup.scenario;
        let seconds = play(setup, seed, None, stop).ticks as f64 * scenario.tick_length();
        let mut entities = Vec::new();
        scenario.start(seed).draw(&mut entities);
        let stride = Replay::stride((seconds / scenario.sides()[0].role.table.period) as u64, entities.len());
        let info = |seat: &Seat| SeatInfo {
            name: seat.name.clone(),
            side: seat.side,
            brain: seat.source.name.clone(),
            tactic: seat.tactic.clone(),
            goals: seat.brain.goals.iter().map(|goal| goal.name.clone()).collect(),
        };
        let sides = scenario.sides().iter().map(|side| side.name.clone()).collect();
        Packer {
            replay: Replay::new(title, scenario.backdrop(), sides, setup.seats.iter().map(info).collect()),
            stride,
            update: 0,
        }
    }
}

impl Recorder for Packer {
    fn seat(&mut self, _: u64, update: &SeatUpdate) {
        if self.update.is_multiple_of(self.stride) || update.play.is_none() {
            self.replay.add_trace(update.seat, &update.trace);
        }
    }

    fn frame(&mut self, frame: &Frame) -> Result<()> {
        self.replay.add_events(frame.events);
        if self.update.is_multiple_of(self.stride) || frame.is_last {
            self.replay.add_frame(frame.time, frame.entities);
        }
        self.update += 1;
        Ok(())
    }

    fn finish(self: Box<Self>, _: &Played) -> Result<()> {
        Ok(())
    }
}

/// An episode for a report, with its warnings.
pub fn replay_of(title: &str, setup: &Setup, seed: Seed, stop: &Stop) -> Result<(Replay, Vec<String>)> {
    let mut packer = Packer::new(title.into(), setup, seed, stop);
    let played = play_and_record(setup, seed, &mut [&mut packer], stop)?;
    Ok((packer.replay, played.warnings))
}

pub struct Page<'a> {
    file: AtomicFile,
    setup: &'a Setup,
    packer: Packer,
}

impl<'a> Page<'a> {
    pub fn new(file: AtomicFile, setup: &'a Setup, seed: Seed, stop: &Stop) -> Self {
        Page {
            file,
            setup,
            packer: Packer::new(format!("{}, seed {}", setup.name, seed.0), setup, seed, stop),
        }
    }
}

impl Recorder for Page<'_> {
    fn seat(&mut self, tick: u64, update: &SeatUpdate) {
        self.packer.seat(tick, update);
    }

    fn frame(&mut self, frame: &Frame) -> Result<()> {
        self.packer.frame(frame)
    }

    fn finish(self: Box<Self>, played: &Played) -> Result<()> {
        let Page { file, setup, packer } = *self;
        let sides = setup.scenario.sides().iter().filter(|side| !side.seats.is_empty()).map(|side| {
            let runs =
                setup.seats[side.seats.clone()].chunk_by(|one, next| one.source.name == next.source.name);
            let runs: Vec<String> =
                runs.map(|run| format!("{} × {}", run.len(), run[0].source.name)).collect();
            format!("{}: {}", side.name, runs.join(", "))
        });
        let page = ReplayPage {
            replay: packer.replay,
            subtitle: sides.collect::<Vec<_>>().join("; against "),
            metrics: setup.metric_names().into_iter().zip(played.outcome.metrics.iter().copied()).collect(),
            warnings: played.warnings.clone(),
            desires: desire::against_range(setup),
        };
        file.finish_with(&page.page())
    }
}
