//! Packs an episode into a replay, for a page or the workbench.

use super::{Frame, Recorder};
use crate::cast::Seat;
use crate::live::Script;
use crate::run::play_script;
use crate::runner::retrying;
use crate::setup::Setup;
use sparrer_files::{Result, Stop};
use sparrer_lang::Role;
use sparrer_view::{Replay, SeatInfo};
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
    /// About as many as it holds, and the most that it may, if it is for a page.
    positions: Option<[u64; 2]>,
}

/// The world's own, with its name, and with what it leaves out filled in.
pub fn backdrop_of(setup: &Setup) -> Backdrop {
    let world = setup.resolved.text("world").ok().flatten().unwrap_or_default().into();
    Backdrop { world, groups: setup.scenario.groups.clone(), ..setup.scenario.backdrop.clone() }
        .completed(&setup.scenario.sides()[0].role)
}

impl Packer {
    pub fn new(replay: Replay, roles: Vec<Arc<Role>>, stride: u64) -> Packer {
        Packer { replay, stride, update: 0, roles, positions: None }
    }

    /// For a page that is one file.
    pub fn bounded(self) -> Packer {
        Packer { positions: Some([0, MOST_POSITIONS]), ..self }
    }

    pub(super) fn for_page(title: String, setup: &Setup) -> Packer {
        Packer::of(title, setup, 1).bounded()
    }

    /// It leaves every second frame out whenever it has more than so many positions.
    pub fn within(most: u64, title: String, setup: &Setup) -> Packer {
        Packer { positions: Some([0, most]), ..Packer::of(title, setup, 1) }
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
    fn add_update(&mut self, seat: usize, trace: &Trace, play: Option<(&Senses, &[Command])>) {
        self.replay.set_gone(seat, play.is_none());
        match play {
            Some(_) if !self.wants_trace(seat) => return self.replay.add_goal(seat, trace),
            Some((senses, commands)) => self.replay.add_play(seat, &self.roles[seat], senses, commands),
            None => {}
        }
        self.replay.add_trace(seat, trace);
    }

    /// Gives whether the frame is kept.
    pub fn add_frame(&mut self, time: f64, picture: &Picture, events: &[Event], is_last: bool) -> bool {
        self.replay.add_events(events);
        let is_kept = self.update.is_multiple_of(self.stride) || is_last;
        self.update += 1;
        let added = is_kept.then(|| self.replay.add_frame(time, picture).max(1) as u64);
        if let (Some([positions, most]), Some(added)) = (&mut self.positions, added) {
            *positions += added;
            // This frame then has an even place, and stays.
            if *positions > *most && self.replay.frames() % 2 == 1 {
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

    fn wants_image(&self, is_last: bool) -> bool {
        is_last || self.update.is_multiple_of(self.stride)
    }

    fn seat(&mut self, _: u64, update: &SeatUpdate) {
        let play = update.play.map(|(senses, decision)| (senses, &decision.commands[..]));
        self.add_update(update.seat, &update.trace, play);
    }

    fn goal(&mut self, seat: usize, trace: &Trace) {
        self.replay.set_gone(seat, false);
        self.replay.add_goal(seat, trace);
    }

    fn frame(&mut self, frame: &Frame) -> Result<()> {
        self.add_frame(frame.time, frame.picture, frame.events, frame.is_last);
        Ok(())
    }
}

/// An episode for a report, with its warnings.
pub fn replay_of(title: &str, setup: &Setup, seed: Seed, stop: &Stop) -> Result<(Replay, Vec<String>)> {
    let setup = &*setup.at(seed)?;
    retrying(setup, stop, || {
        let mut packer = Packer::for_page(title.into(), setup);
        let played = play_script(setup, seed, &Script::default(), &mut [&mut packer], stop)?;
        Ok((packer.replay, played.warnings))
    })
}
