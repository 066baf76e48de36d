//! Theory of mind: runs a model brain in each contact's imagined seat, and writes its goal into that contact's `intent`.
//! All that goes in is the agent's own senses.

use crate::Agent;
use crate::{Controller, Decision, Order, Prediction, Senses, Situation, Status};
use sparrer_lang::{Brain, Imagination, Others, Role, Type};
use std::sync::Arc;

/// Beyond so many, the mind that has been out of sight for longest is forgotten.
pub(crate) const MOST_MINDS: usize = 64;

#[derive(Clone)]
pub(crate) struct Mind {
    pub id: u32,
    pub agent: Agent,
    pub decision: Decision,
    /// One for each command of its decision.
    pub statuses: Vec<Status>,
}

impl Mind {
    pub fn new(id: u32, model: &Arc<Brain>) -> Mind {
        let params = model.params_for(Brain::NEUTRAL).expect("every brain has this tactic");
        Mind {
            id,
            agent: Agent::new(model.clone(), params),
            decision: Decision::default(),
            statuses: Vec::new(),
        }
    }

    pub fn goal(&self) -> Option<usize> {
        self.agent.running().map(|(goal, _)| goal)
    }
}

#[derive(Clone)]
pub(crate) struct Minds {
    pub model: Arc<Brain>,
    /// The one that was run last comes last.
    pub all: Vec<Mind>,
    heard: Vec<Order>,
}

impl Minds {
    pub fn of(brain: &Brain) -> Option<Minds> {
        Some(Minds { model: brain.model.as_ref()?.brain.clone(), all: Vec::new(), heard: Vec::new() })
    }

    /// Whether they can go on in this brain.
    pub fn suit(&self, brain: &Brain) -> bool {
        brain.model.as_ref().is_some_and(|model| model.brain.text == self.model.text)
    }

    /// One update of one mind, which hears what its commander's has sent to wingmen. Its commands are then active.
    pub fn run(&mut self, id: u32, commander: Option<u32>, senses: &Senses) -> &mut Mind {
        let mut mind = match self.all.iter().position(|mind| mind.id == id) {
            Some(index) => self.all.remove(index),
            None => Mind::new(id, &self.model),
        };
        let sent =
            self.all.iter().filter(|mind| Some(mind.id) == commander).flat_map(|mind| &mind.decision.orders);
        self.heard.clear();
        self.heard.extend(
            sent.filter(|order| order.to.includes(true, false))
                .map(|order| Order { sender: commander, ..*order }),
        );

        mind.decision.clear();
        let situation = Situation { senses, statuses: &mind.statuses, orders: &self.heard };
        mind.agent.update(situation, &mut mind.decision, None);
        mind.statuses.clear();
        mind.statuses.resize(mind.decision.commands.len(), Status::Active);
        self.all.push(mind);
        self.all.drain(..self.all.len().saturating_sub(MOST_MINDS));
        self.all.last_mut().expect("it was just added")
    }
}

/// Minds whose senses a built-in role imagines.
#[derive(Clone)]
pub(crate) struct Imaginer {
    pub minds: Minds,
    imagination: Box<dyn Imagination>,
    imagined: Senses,
    /// The agent's senses at the last update, with each intent filled in.
    pub senses: Senses,
}

impl Imaginer {
    pub fn of(brain: &Brain) -> Option<Box<Imaginer>> {
        let (minds, imagination) = (Minds::of(brain)?, (brain.role.others?.imagination)());
        Some(Box::new(Imaginer {
            minds,
            imagination,
            imagined: Senses::default(),
            senses: Senses::default(),
        }))
    }

    pub fn read(&mut self, sensed: &Senses) -> &Senses {
        let Imaginer { minds, imagination, imagined, senses } = self;
        senses.readings.clone_from(&sensed.readings);
        senses.lists.clone_from(&sensed.lists);
        imagination.observe(&senses.readings, &senses.lists);
        let role = minds.model.role.clone();
        write_intents(&role, senses, |id| {
            let mut taken = (std::mem::take(&mut imagined.readings), std::mem::take(&mut imagined.lists));
            let commander = imagination.imagine(id, &mut taken);
            (imagined.readings, imagined.lists) = taken;
            let mind = minds.run(id, commander, imagined);
            for (command, status) in mind.decision.commands.iter().zip(&mut mind.statuses) {
                if imagination.act(id, command.action, &command.arguments) {
                    *status = Status::Completed;
                }
            }
            mind.goal()
        });
        senses
    }
}

fn contacts(role: &Role, others: Others, senses: &Senses) -> impl Iterator<Item = usize> + use<> {
    senses.lists[others.list].clone().step_by(role.kinds[usize::from(role.lists[others.list].1)].width())
}

/// Asks for the goal of each listed contact in turn. A sensor that names the same contact gets it too.
pub(crate) fn write_intents(role: &Role, senses: &mut Senses, mut goal_of: impl FnMut(u32) -> Option<usize>) {
    let Some(others) = role.others else { return };
    let of_kind = Type::Handle(role.lists[others.list].1);
    for slot in contacts(role, others, senses) {
        let id = senses.readings[slot];
        let goal = goal_of(id as u32).map_or(f64::NAN, |goal| goal as f64);
        let named = role.sensors.iter().filter(|sensor| sensor.ty == of_kind);
        for slot in named.map(|sensor| usize::from(sensor.slot)).chain([slot]) {
            if senses.readings[slot] == id {
                senses.readings[slot + 1 + others.intent] = goal;
            }
        }
    }
}

/// What the intents in these senses stand for. A brain with no model makes none.
pub(crate) fn predictions(brain: &Brain, senses: &Senses) -> Vec<Prediction> {
    let Some((model, others)) = brain.model.as_ref().zip(brain.role.others) else { return Vec::new() };
    let predictions = contacts(&brain.role, others, senses).map(|slot| {
        let intent = Some(senses.readings[slot + 1 + others.intent]).filter(|intent| !intent.is_nan());
        let goal = intent.and_then(|goal| model.brain.goals.get(goal as usize));
        Prediction { item: senses.readings[slot] as u32, goal: goal.map(|goal| goal.name.clone()) }
    });
    predictions.collect()
}
