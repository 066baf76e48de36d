//! Brings back an agent that a game has recorded, from its export and the states that the recording holds.

use super::stored::Start;
use super::{Header, StoredUpdate};
use serde_json::Value;
use sparrer_lang::Role;
use sparrer_runtime::{Agent, game};
use sparrer_world::{Controller, Decision, KeptSituation, Senses, Trace};
use std::sync::Arc;

#[derive(Clone)]
pub struct Shipped {
    exports: Arc<[Value]>,
    /// The one that the readings have been checked against.
    role: Arc<Role>,
    /// The export that was last loaded, with its index.
    brain: Option<(usize, game::Brain)>,
    agent: Option<Agent>,
}

impl Shipped {
    pub(super) fn new(header: &Header, role: &Arc<Role>) -> Shipped {
        Shipped { exports: header.exports.clone(), role: role.clone(), brain: None, agent: None }
    }

    fn begin(&mut self, start: &Start) -> Option<Agent> {
        if self.brain.as_ref().is_none_or(|(index, _)| *index != start.export) {
            let brain = game::Brain::load(self.exports.get(start.export)?.to_string().as_bytes()).ok()?;
            (brain.layout() == game::layout_of(&self.role)).then_some(())?;
            self.brain = Some((start.export, brain));
        }
        let restored = game::Agent::restore(&self.brain.as_ref()?.1, start.agent.to_string().as_bytes());
        restored.ok().map(game::Agent::into_core)
    }

    pub(super) fn follow(
        &mut self,
        update: &StoredUpdate,
        senses: &Senses,
    ) -> Option<(Agent, KeptSituation)> {
        let before = match &update.start {
            Some(start) => self.begin(start)?,
            None => self.agent.take()?,
        };
        let orders = update.orders_heard(self.brain.as_ref()?.1.checked());
        let situation = KeptSituation { senses: senses.clone(), statuses: update.statuses.clone(), orders };
        let mut trace = Trace::default();
        self.agent.insert(before.clone()).update(
            situation.as_situation(),
            &mut Decision::default(),
            Some(&mut trace),
        );
        (trace == update.trace).then_some((before, situation))
    }
}
