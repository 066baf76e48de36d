//! Records an episode for a page.

use super::{Frame, Recorder};
use crate::cast::Seat;
use crate::desire;
use crate::live::Script;
use crate::run::{Played, play_script};
use crate::setup::Setup;
use sparrer_files::{AtomicFile, Result, Stop};
use sparrer_view::{DesireCurves, Replay, ReplayPage, SeatInfo};
use sparrer_world::{RunningWorld, SeatUpdate, Seed, Trace};

/// A page that is one file keeps about so many positions. A longer or larger episode loses frames between them.
pub(super) const MOST_POSITIONS: u64 = 400_000;

#[derive(Clone)]
pub struct Packer {
    pub replay: Replay,
    /// It keeps one update in so many.
    pub stride: u64,
    update: u64,
}

impl Packer {
    pub fn new(replay: Replay, stride: u64) -> Packer {
        Packer { replay, stride, update: 0 }
    }

    /// It plays the episode once unrecorded, to learn how many of its frames a page can hold.
    fn for_page(title: String, setup: &Setup, seed: Seed, script: &Script, stop: &Stop) -> Result<Packer> {
        let [updates, entities] =
            size_of_episode(setup, seed, play_script(setup, seed, script, &mut [], stop)?.outcome.ticks);
        Ok(Packer::of(
            title,
            setup,
            (updates * (entities + script.most_outside())).div_ceil(MOST_POSITIONS).max(1),
        ))
    }

    pub fn of(title: String, setup: &Setup, stride: u64) -> Packer {
        let scenario = &setup.scenario;
        let info = |seat: &Seat| SeatInfo {
            name: seat.name.clone(),
            side: seat.side,
            brain: seat.source.label().into(),
            tactic: seat.tactic.clone(),
            goals: seat.brain.goals.iter().map(|goal| goal.name.clone()).collect(),
        };
        let sides = scenario.sides().iter().map(|side| side.name.clone()).collect();
        Packer::new(
            Replay::new(title, scenario.backdrop.clone(), sides, setup.seats.iter().map(info).collect()),
            stride,
        )
    }

    /// Forgets this frame and all after it. Gives the update that it expects next.
    pub fn cut(&mut self, frame: usize) -> u64 {
        self.replay = self.replay.piece(0..frame);
        self.update = frame.checked_sub(1).map_or(0, |last| last as u64 * self.stride + 1);
        self.update
    }

    pub fn add_trace(&mut self, seat: usize, trace: &Trace, is_gone: bool) {
        if self.wants_trace(seat) || is_gone {
            self.replay.add_trace(seat, trace);
        } else {
            self.replay.add_goal(seat, &trace.running);
        }
    }
}

/// The updates in so many ticks, and the entities at the start.
pub fn size_of_episode(setup: &Setup, seed: Seed, ticks: u64) -> [u64; 2] {
    let (scenario, entities) =
        (&setup.scenario, RunningWorld::start(&setup.scenario, seed).picture().entities);
    [
        (ticks as f64 * scenario.tick_length / scenario.sides()[0].role.table.period) as u64,
        entities.len() as u64,
    ]
}

impl Recorder for Packer {
    fn wants_trace(&self, seat: usize) -> bool {
        self.update.is_multiple_of(self.stride) && self.replay.is_detailed(seat)
    }

    fn seat(&mut self, _: u64, update: &SeatUpdate) {
        self.add_trace(update.seat, &update.trace, update.play.is_none());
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
    let mut packer = Packer::for_page(title.into(), setup, seed, &Script::default(), stop)?;
    let played = play_script(setup, seed, &Script::default(), &mut [&mut packer], stop)?;
    Ok((packer.replay, played.warnings))
}

pub struct Page<'a> {
    file: AtomicFile,
    setup: &'a Setup,
    packer: Packer,
}

impl<'a> Page<'a> {
    pub fn new(file: AtomicFile, setup: &'a Setup, seed: Seed, script: &Script, stop: &Stop) -> Result<Self> {
        let packer = Packer::for_page(
            format!("{}, seed {}", sparrer_files::label(&setup.name), seed.0),
            setup,
            seed,
            script,
            stop,
        )?;
        Ok(Page { file, setup, packer })
    }
}

impl Recorder for Page<'_> {
    fn wants_trace(&self, seat: usize) -> bool {
        self.packer.wants_trace(seat)
    }

    fn seat(&mut self, tick: u64, update: &SeatUpdate) {
        self.packer.seat(tick, update);
    }

    fn frame(&mut self, frame: &Frame) -> Result<()> {
        self.packer.frame(frame)
    }

    fn finish(self: Box<Self>, played: &Played) -> Result<()> {
        let page = page_of(self.packer.replay, self.setup, played, desire::against_range(self.setup));
        self.file.finish_with(&page.page())
    }
}

pub(super) fn page_of(
    replay: Replay,
    setup: &Setup,
    played: &Played,
    desires: Vec<DesireCurves>,
) -> ReplayPage {
    let sides = setup.scenario.sides().iter().filter(|side| !side.seats.is_empty()).map(|side| {
        let runs = setup.seats[side.seats.clone()].chunk_by(|one, next| one.source.name == next.source.name);
        let runs: Vec<String> =
            runs.map(|run| format!("{} × {}", run.len(), run[0].source.label())).collect();
        format!("{}: {}", side.name, runs.join(", "))
    });
    ReplayPage {
        replay,
        subtitle: sides.collect::<Vec<_>>().join("; against "),
        metrics: setup.metric_names().into_iter().zip(played.outcome.metrics.iter().copied()).collect(),
        warnings: played.warnings.clone(),
        breaches: played.breaches.clone(),
        desires,
    }
}
