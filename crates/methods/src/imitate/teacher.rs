//! Plays a pupil, and notes what its teacher would have done in each situation that it reaches.

use super::demo::{Demos, Shown};
use sparrer_engine::cast::Seat;
use sparrer_engine::runner::{Spectator, watch_each};
use sparrer_engine::setup::Setup;
use sparrer_files::{Error, Result, Stop};
use sparrer_lang::Role;
use sparrer_runtime::Agent;
use sparrer_world::{Advice, Command, Controller, Decision, Episode, SeatUpdate, Seed, Situation};

/// A long episode teaches little more than its start does, and would outweigh the short ones in which a pupil fails.
const MOST_IN_AN_EPISODE: usize = 500;

enum Mind<'a> {
    /// It plays the seat itself.
    Playing,
    /// One for each seat.
    Brain(Vec<Agent>),
    /// Its world is asked.
    Own(&'a str),
}

struct Labeller<'a> {
    role: &'a Role,
    mind: Mind<'a>,
    is_taught: Vec<bool>,
    /// By seat.
    shown: Vec<Vec<Shown>>,
    /// The seats whose latest situation has no label yet.
    unlabelled: Vec<usize>,
    fault: Option<String>,
}

impl Demos {
    /// In `setup`, the teacher's seats are played by a pupil, or `by_itself`.
    pub(super) fn add_labelled(
        &mut self,
        setup: &Setup,
        (teacher, by_itself): (&Seat, bool),
        starts: &[Seed],
        stop: &Stop,
    ) -> Result<()> {
        self.is_taught = true;
        let new = |setup: &Setup| Labeller {
            role: &teacher.brain.role,
            mind: match teacher.own_player() {
                Some(name) => Mind::Own(name),
                None if by_itself => Mind::Playing,
                None => Mind::Brain(vec![
                    Agent::new(teacher.brain.clone(), teacher.params(&teacher.brain));
                    setup.seats.len()
                ]),
            },
            is_taught: setup.seats_of(&teacher.cast_by),
            shown: setup.seats.iter().map(|_| Vec::new()).collect(),
            unlabelled: Vec::new(),
            fault: None,
        };
        for Labeller { shown, fault, .. } in watch_each(setup, starts, stop, new)? {
            fault.map_or(Ok(()), |fault| Err(Error::new(format!("the teacher {fault}"))))?;
            for mut shown in shown.into_iter().filter(|shown| !shown.is_empty()) {
                // The rest stays in its place, for a pupil that has memories.
                let stride = shown.len().div_ceil(MOST_IN_AN_EPISODE);
                shown
                    .iter_mut()
                    .enumerate()
                    .filter(|(row, _)| row % stride != 0)
                    .for_each(|(_, it)| it.commands.clear());
                let stretch = self.new_stretch();
                shown.into_iter().try_for_each(|shown| self.add(stretch, shown)).map_err(Error::new)?;
            }
        }
        Ok(())
    }
}

fn commands(role: &Role, advice: Advice) -> std::result::Result<Vec<Command>, String> {
    let commands = advice.into_iter().map(|(name, values)| {
        let fits =
            |action: &sparrer_lang::Action| action.name == name && action.arguments.len() == values.len();
        let action =
            role.actions.iter().position(fits).filter(|_| values.iter().all(|value| value.is_finite()));
        let action =
            action.ok_or_else(|| format!("gave `{name}` with {values:?}, which is no action of the role"))?;
        Ok(Command::new(action as u16, &values))
    });
    commands.collect()
}

impl Spectator for Labeller<'_> {
    fn wants_update(&self, _: u64) -> bool {
        true
    }

    fn seat(&mut self, SeatUpdate { seat, play, .. }: SeatUpdate) {
        let Some((senses, played)) = play.filter(|_| self.is_taught[seat]) else { return };
        let mut decision = Decision::default();
        match &mut self.mind {
            Mind::Playing => decision.commands.clone_from(&played.commands),
            Mind::Brain(agents) => {
                agents[seat].update(Situation { senses, statuses: &[], orders: &[] }, &mut decision, None);
            }
            Mind::Own(_) => self.unlabelled.push(seat),
        }
        let (senses, commands) = (senses.clone(), decision.commands);
        self.shown[seat].push(Shown { senses, commands, withheld: Vec::new(), goal: None, line: None });
    }

    fn decided(&mut self, episode: &Episode) {
        let Mind::Own(name) = self.mind else { return };
        for seat in self.unlabelled.drain(..) {
            let advice = episode.world().advice(seat, name).ok_or("cannot be asked in this world".into());
            match (advice.and_then(|advice| commands(self.role, advice)), self.shown[seat].last_mut()) {
                (Ok(commands), Some(shown)) => shown.commands = commands,
                (advice, _) => self.fault = self.fault.take().or(advice.err()),
            }
        }
    }
}
