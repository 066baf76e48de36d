//! Records an episode for a page.

use super::{Frame, Recorder};
use crate::cast::Seat;
use crate::desire;
use crate::live::Script;
use crate::run::{Played, play_script};
use crate::runner::retrying;
use crate::setup::Setup;
use sparrer_files::{AtomicFile, Result, Stop};
use sparrer_lang::Role;
use sparrer_view::{DesireCurves, Replay, ReplayPage, SeatInfo};
use sparrer_world::{Backdrop, Command, Event, Picture, RunningWorld, SeatUpdate, Seed, Senses, Trace};
use std::sync::Arc;

/// A page that is one file keeps at most about so many positions. A longer or larger episode loses frames between them.
const MOST_POSITIONS: u64 = 400_000;

#[derive(Clone)]
pub struct Packer {
    pub replay: Replay,
    /// It keeps one update in so many.
    pub stride: u64,
    update: u64,
    /// That of each seat.
    roles: Vec<Arc<Role>>,
    /// About as many as it holds, if it is for a page.
    positions: Option<u64>,
}

/// The world's own, with its name, and with what it leaves out filled in.
pub fn backdrop_of(setup: &Setup) -> Backdrop {
    let world = setup.resolved.text("world").ok().flatten().unwrap_or_default().into();
    Backdrop { world, ..setup.scenario.backdrop.clone() }.completed(&setup.scenario.sides()[0].role)
}

impl Packer {
    pub fn new(replay: Replay, roles: Vec<Arc<Role>>, stride: u64) -> Packer {
        Packer { replay, stride, update: 0, roles, positions: None }
    }

    /// It leaves every second frame out whenever it grows too large.
    pub(super) fn for_page(title: String, setup: &Setup) -> Packer {
        Packer { positions: Some(0), ..Packer::of(title, setup, 1) }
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
            Replay::new(title, backdrop_of(setup), sides, setup.seats.iter().map(info).collect()),
            setup.seats.iter().map(|seat| seat.brain.role.clone()).collect(),
            stride,
        )
    }

    /// Forgets this frame and all after it. Gives the update that it expects next.
    pub fn cut(&mut self, frame: usize) -> u64 {
        self.replay = self.replay.piece(0..frame);
        self.update = frame.checked_sub(1).map_or(0, |last| last as u64 * self.stride + 1);
        self.update
    }

    /// A seat that has just gone has no readings and commands.
    pub fn add_update(&mut self, seat: usize, trace: &Trace, play: Option<(&Senses, &[Command])>) {
        match play {
            Some(_) if !self.wants_trace(seat) => return self.replay.add_goal(seat, &trace.running),
            Some((senses, commands)) => self.replay.add_play(seat, &self.roles[seat], senses, commands),
            None => self.replay.add_loss(seat),
        }
        self.replay.add_trace(seat, trace);
    }

    /// Gives whether the frame is kept.
    pub fn add_frame(&mut self, time: f64, picture: &Picture, events: &[Event], is_last: bool) -> bool {
        self.replay.add_events(events);
        let is_kept = self.update.is_multiple_of(self.stride) || is_last;
        self.update += 1;
        let added = is_kept.then(|| self.replay.add_frame(time, picture).max(1) as u64);
        if let (Some(positions), Some(added)) = (&mut self.positions, added) {
            *positions += added;
            // This frame then has an even place, and stays.
            if *positions > MOST_POSITIONS && self.replay.frames() % 2 == 1 {
                self.replay.thin();
                (self.stride, *positions) = (2 * self.stride, *positions / 2);
            }
        }
        is_kept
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
        let play = update.play.map(|(senses, decision)| (senses, &decision.commands[..]));
        self.add_update(update.seat, &update.trace, play);
    }

    fn frame(&mut self, frame: &Frame) -> Result<()> {
        self.add_frame(frame.time, frame.picture, frame.events, frame.is_last);
        Ok(())
    }

    fn finish(self: Box<Self>, _: &Played) -> Result<()> {
        Ok(())
    }
}

/// An episode for a report, with its warnings.
pub fn replay_of(title: &str, setup: &Setup, seed: Seed, stop: &Stop) -> Result<(Replay, Vec<String>)> {
    retrying(setup, stop, || {
        let mut packer = Packer::for_page(title.into(), setup);
        let played = play_script(setup, seed, &Script::default(), &mut [&mut packer], stop)?;
        Ok((packer.replay, played.warnings))
    })
}

/// The page that a recording of this run would be.
pub fn page_of_run(setup: &Setup, seed: Seed, stop: &Stop) -> Result<String> {
    retrying(setup, stop, || {
        let mut packer = Packer::for_page(title_of(setup, seed), setup);
        let played = play_script(setup, seed, &Script::default(), &mut [&mut packer], stop)?;
        Ok(page_of(packer.replay, setup, &played, desire::against_range(setup)).page())
    })
}

pub struct Page<'a> {
    file: AtomicFile,
    setup: &'a Setup,
    packer: Packer,
}

impl<'a> Page<'a> {
    pub fn new(file: AtomicFile, setup: &'a Setup, seed: Seed) -> Self {
        Page { file, setup, packer: Packer::for_page(title_of(setup, seed), setup) }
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

pub(super) fn title_of(setup: &Setup, seed: Seed) -> String {
    format!("{}, seed {}", sparrer_files::label(&setup.name), seed.0)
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
