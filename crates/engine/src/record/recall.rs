//! Brings a recorded seat's agent back without its world: its brain's text is run over the recorded readings.
//! Each update must give the recorded trace. From the first that does not, only that trace is known of the seat.

use super::shipped::Shipped;
use super::{Header, StoredUpdate};
use crate::cast::Seat;
use crate::live::{Casting, Edit};
use serde_json::Value;
use sparrer_lang::Role;
use sparrer_runtime::Agent;
use sparrer_world::{Controller, Decision, KeptSituation, Senses, Status, Trace};
use std::any::Any;
use std::sync::Arc;

/// A recording does not hold how commands fared, so each mixture of these is tried, for the first few commands.
const FATES: [Status; 3] = [Status::Active, Status::Completed, Status::Failed];
const MOST_COMMANDS: usize = 5;

#[derive(Clone)]
pub enum Recall {
    Cast(Box<Cast>),
    Shipped(Box<Shipped>),
}

impl Recall {
    /// Before its first update. `None` for a seat that was played by keyboard, or whose brain needs more than the role's table.
    pub fn new(header: &Header, id: usize, role: &Arc<Role>) -> Option<Recall> {
        Some(match header.is_from_a_game() {
            true => Recall::Shipped(Shipped::new(header, role).into()),
            false => Recall::Cast(Cast::new(header, id, role)?.into()),
        })
    }

    /// Gives the agent as it was before this update, and what was put to it. After `None`, it is of no more use.
    pub fn follow(
        &mut self,
        tick: u64,
        edits: &[Value],
        update: &StoredUpdate,
        senses: &Senses,
    ) -> Option<(Agent, KeptSituation)> {
        match self {
            Recall::Cast(cast) => cast.follow(tick, edits, update, senses),
            Recall::Shipped(shipped) => shipped.follow(update, senses),
        }
    }
}

/// A seat that Sparrer cast.
#[derive(Clone)]
pub struct Cast {
    id: usize,
    casting: Casting,
    agent: Agent,
    /// How many its last decision had.
    commands: usize,
    /// Those of the header that are for this seat.
    changes: Arc<[Edit]>,
}

/// `None` if one of this seat's cannot be read.
fn edits_for(id: usize, edits: &[Value]) -> Option<Vec<Edit>> {
    let is_own = |edit: &&Value| edit["seats"].as_array().is_some_and(|seats| seats.contains(&id.into()));
    edits.iter().filter(is_own).map(|edit| serde_json::from_value(edit.clone()).ok()).collect()
}

impl Cast {
    fn new(header: &Header, id: usize, role: &Arc<Role>) -> Option<Cast> {
        let stored =
            header.seats.get(id).filter(|_| header.player.as_ref().is_none_or(|player| player.id != id))?;
        let source = header.brain(&stored.brain).ok()?;
        let brain = Arc::new(source.load_brain(std::slice::from_ref(role)).ok()?);
        brain.check_runnable().ok()?;
        let written = brain.params.iter().zip(brain.params_for(&stored.tactic).ok()?).enumerate();
        let set = written.filter_map(|(index, (param, written))| {
            stored.params.get(&param.name).filter(|value| **value != written).map(|value| (index, *value))
        });
        let (side, number) = stored.seat.split_once('.')?;
        let own_brain = header.scenario.get(side).and_then(|side| side.get(number)?.get("brain"));
        let seat = Seat {
            name: stored.seat.clone(),
            side: 0,
            cast_by: own_brain.map_or(side, |_| &stored.seat).into(),
            source,
            brain: brain.clone(),
            tactic: stored.tactic.clone(),
            params: set.collect(),
        };
        let agent = *(seat.controller(&brain, header.seed) as Box<dyn Any>).downcast().ok()?;
        Some(Cast {
            id,
            casting: Casting::of(&seat),
            agent,
            commands: 0,
            changes: edits_for(id, &header.changes)?.into(),
        })
    }

    fn follow(
        &mut self,
        tick: u64,
        edits: &[Value],
        update: &StoredUpdate,
        senses: &Senses,
    ) -> Option<(Agent, KeptSituation)> {
        let role = self.casting.loaded.brain.role.clone();
        let live = edits_for(self.id, edits).filter(|_| self.changes.is_empty()).unwrap_or_default();
        for edit in self.changes.iter().filter(|edit| edit.tick == tick).chain(&live) {
            self.casting.change(&edit.change);
            (self.casting.loaded.brain.role.table == role.table).then_some(())?;
            self.agent.adopt(self.casting.loaded.brain.clone(), self.casting.params.clone());
        }
        let orders = update.orders_heard(&self.casting.loaded.brain);
        let mut situation = KeptSituation { senses: senses.clone(), statuses: Vec::new(), orders };
        let (commands, fates) = (self.commands.min(MOST_COMMANDS) as u32, FATES.len());
        for mixture in 0..fates.pow(commands) {
            situation.statuses =
                (0..commands).map(|place| FATES[mixture / fates.pow(place) % fates]).collect();
            let (mut after, mut decision, mut trace) =
                (self.agent.clone(), Decision::default(), Trace::default());
            after.update(situation.as_situation(), &mut decision, Some(&mut trace));
            if trace == update.trace {
                self.commands = decision.commands.len();
                return Some((std::mem::replace(&mut self.agent, after), situation));
            }
        }
        None
    }
}
