//! An episode that follows a script, one update at a time. A clone goes on exactly as its parent.

use super::{Casting, Script};
use crate::record::{Frame, Recorder};
use crate::setup::Setup;
use sparrer_files::Result;
use sparrer_runtime::Agent;
use sparrer_world::{Episode, Pilot, SeatUpdate, Seed, Start};
use std::sync::Arc;

#[derive(Clone)]
pub struct ScriptedEpisode {
    pub episode: Episode,
    /// One for each seat.
    pub cast: Arc<Vec<Casting>>,
    tick_length: f64,
    told_events: usize,
}

impl ScriptedEpisode {
    /// The script has been checked against the setup.
    pub fn new(setup: &Setup, seed: Seed, script: &Script) -> ScriptedEpisode {
        Self::begin(setup, setup.beginning(seed, None), script)
    }

    /// One that can be cloned, even if its world cannot copy itself.
    pub fn forkable(setup: &Setup, seed: Seed, script: &Script) -> ScriptedEpisode {
        Self::begin(setup, Start { is_forkable: true, ..setup.beginning(seed, None) }, script)
    }

    fn begin(setup: &Setup, mut start: Start, script: &Script) -> ScriptedEpisode {
        let mut controllers = setup.controllers(start.seed, None);
        if let Some(player) = &script.player {
            start.own_players.retain(|(seat, _)| *seat != player.id);
            controllers[player.id] = Box::new(Pilot::new(&setup.scenario, setup.seats[player.id].side));
        }
        ScriptedEpisode {
            episode: Episode::new(&setup.scenario, start, controllers).with_digest(),
            cast: Arc::new(setup.seats.iter().map(Casting::of).collect()),
            tick_length: setup.scenario.tick_length,
            told_events: 0,
        }
    }

    /// Without the noise that a product such as 3 * 0.1 has in its last digit.
    pub fn time_of(&self, tick: u64) -> f64 {
        (tick as f64 * self.tick_length * 1e6).round() / 1e6
    }

    pub fn is_at_end(&self, script: &Script) -> bool {
        self.episode.is_over() || script.last_tick.is_some_and(|last| self.episode.tick() >= last)
    }

    /// Does what the script says for the coming update. [`ScriptedEpisode::advance`] begins with this.
    pub fn prepare(&mut self, script: &Script) {
        let tick = self.episode.tick();
        for edit in script.changes_at(tick) {
            for &seat in &edit.seats {
                let casting = &mut Arc::make_mut(&mut self.cast)[seat];
                casting.change(&edit.change);
                if let Some(agent) = self.episode.controller_as::<Agent>(seat) {
                    agent.adopt(casting.loaded.brain.clone(), casting.params.clone());
                }
            }
        }
        if let Some(player) = &script.player {
            let held = player.inputs[..player.inputs.partition_point(|input| input.tick <= tick)].last();
            if let (Some(input), Some(pilot)) = (held, self.episode.controller_as::<Pilot>(player.id)) {
                pilot.keyboard.down.clone_from(&input.keys);
            }
        }
    }

    /// One update, and the ticks up to the next. Gives true if it was the last, after which it must not be called again.
    pub fn advance(&mut self, script: &Script, recorders: &mut [&mut dyn Recorder]) -> Result<bool> {
        self.prepare(script);
        let tick = self.episode.tick();
        let (is_last, incoming) =
            (self.is_at_end(script), script.incoming.get(&tick).map_or(&[][..], |incoming| incoming));
        if recorders.is_empty() {
            self.episode.decide(None);
        } else {
            let (world, wants_image) =
                (self.episode.world(), recorders.iter().any(|recorder| recorder.wants_image(is_last)));
            let picture = if wants_image { world.picture_or_image() } else { world.picture() };
            let is_wanted = |seat| recorders.iter().any(|recorder| recorder.wants_trace(seat));
            let wanted: Vec<bool> = (0..self.cast.len()).map(is_wanted).collect();
            let mut watcher =
                |update: SeatUpdate| recorders.iter_mut().for_each(|recorder| recorder.seat(tick, &update));
            self.episode.decide_tracing(|seat| wanted[seat], Some(&mut watcher));
            let events = &self.episode.world().events()[self.told_events..];
            let (time, changes) = (self.time_of(tick), script.changes_at(tick));
            let frame = Frame { tick, time, picture: &picture, events, incoming, changes, is_last };
            recorders.iter_mut().try_for_each(|recorder| recorder.frame(&frame))?;
        }
        self.told_events = self.episode.world().events().len();
        if !is_last {
            self.episode
                .step_with(incoming, |world| recorders.iter_mut().for_each(|recorder| recorder.tick(world)));
        }
        Ok(is_last)
    }
}
