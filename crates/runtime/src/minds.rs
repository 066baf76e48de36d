//! Theory of mind: runs a model brain in each contact's imagined seat, and writes its goal into that contact's `intent`.
//! All that goes in is the agent's own senses.

use crate::Agent;
use crate::{Controller, Decision, Order, Prediction, Senses, Situation, Status};
use sparrer_lang::{Brain, Imagination, Others, Type};
use std::sync::Arc;

/// Beyond so many, the mind that has been out of sight for longest is forgotten.
const MOST_MINDS: usize = 64;

#[derive(Clone)]
struct Mind {
    id: u32,
    agent: Agent,
    decision: Decision,
    statuses: Vec<Status>,
}

#[derive(Clone)]
pub(crate) struct Minds {
    pub model: Arc<Brain>,
    others: Others,
    imagination: Box<dyn Imagination>,
    /// The one that was run last comes last.
    minds: Vec<Mind>,
    imagined: Senses,
    heard: Vec<Order>,
    /// The agent's senses at the last update, with each intent filled in.
    pub senses: Senses,
}

impl Minds {
    pub fn of(brain: &Brain) -> Option<Box<Minds>> {
        let (model, others) = (brain.model.as_ref()?.brain.clone(), brain.role.others?);
        let (imagination, minds) = ((others.imagination)(), Vec::new());
        let (imagined, heard, senses) = Default::default();
        Some(Box::new(Minds { model, others, imagination, minds, imagined, heard, senses }))
    }

    fn kind(&self) -> u16 {
        self.model.role.lists[self.others.list].1
    }

    fn slots(&self) -> impl Iterator<Item = usize> + use<> {
        let width = self.model.kinds[usize::from(self.kind())].width();
        self.senses.lists[self.others.list].clone().step_by(width)
    }

    pub fn read(&mut self, senses: &Senses) {
        self.senses.readings.clone_from(&senses.readings);
        self.senses.lists.clone_from(&senses.lists);
        self.imagination.observe(&senses.readings, &senses.lists);
        let (intent, of_kind) = (1 + self.others.intent, Type::Handle(self.kind()));
        for slot in self.slots() {
            let id = senses.readings[slot];
            let goal = self.run(id as u32).map_or(f64::NAN, |goal| goal as f64);
            let named = self.model.role.sensors.iter().filter(|sensor| sensor.ty == of_kind);
            let same =
                named.map(|sensor| usize::from(sensor.slot)).filter(|slot| senses.readings[*slot] == id);
            same.chain([slot]).for_each(|slot| self.senses.readings[slot + intent] = goal);
        }
    }

    /// One update of one mind. Gives its goal.
    fn run(&mut self, id: u32) -> Option<usize> {
        let mut mind = match self.minds.iter().position(|mind| mind.id == id) {
            Some(index) => self.minds.remove(index),
            None => {
                let params = self.model.params_for(Brain::NEUTRAL).expect("every brain has this tactic");
                let agent = Agent::new(self.model.clone(), params);
                Mind { id, agent, decision: Decision::default(), statuses: Vec::new() }
            }
        };
        let Senses { readings, lists, .. } = &mut self.imagined;
        let mut imagined = (std::mem::take(readings), std::mem::take(lists));
        let commander = self.imagination.imagine(id, &mut imagined);
        (*readings, *lists) = imagined;
        let sent = self
            .minds
            .iter()
            .filter(|mind| Some(mind.id) == commander)
            .flat_map(|mind| &mind.decision.orders);
        self.heard.clear();
        self.heard.extend(
            sent.filter(|order| order.to.includes(true, false))
                .map(|order| Order { sender: commander, ..*order }),
        );

        mind.decision.clear();
        let situation = Situation { senses: &self.imagined, statuses: &mind.statuses, orders: &self.heard };
        mind.agent.update(situation, &mut mind.decision, None);
        mind.statuses.clear();
        mind.statuses.extend(mind.decision.commands.iter().map(|command| {
            let completes = self.imagination.act(id, command.action, &command.arguments);
            if completes { Status::Completed } else { Status::Active }
        }));
        let goal = mind.agent.running().map(|(goal, _)| goal);
        self.minds.push(mind);
        self.minds.drain(..self.minds.len().saturating_sub(MOST_MINDS));
        goal
    }

    pub fn predictions(&self) -> Vec<Prediction> {
        let readings = &self.senses.readings;
        let predictions = self.slots().map(|slot| {
            let goal = Some(readings[slot + 1 + self.others.intent]).filter(|goal| !goal.is_nan());
            let goal = goal.map(|goal| self.model.goals[goal as usize].name.clone());
            Prediction { item: readings[slot] as u32, goal }
        });
        predictions.collect()
    }
}
