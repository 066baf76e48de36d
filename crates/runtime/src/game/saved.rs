//! An agent in a saved game. It is stored data, which every later release restores.

use super::agent::MOST_UPDATES;
use super::{Agent, Brain, Error, Order, Result, Status, sealed};
use crate::agent::State;
use crate::minds::{MOST_MINDS, Mind};
use serde::{Deserialize, Serialize};

const KIND: &str = "agent";

/// All that an update starts from, but for what the game puts to it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Deciding {
    role: String,
    /// In digits, since many readers of JSON would round it.
    seed: String,
    seat: u32,
    side: String,
    tactic: String,
    params: Vec<(String, f64)>,
    state: State,
}

#[derive(Default, Serialize, Deserialize)]
struct Pending {
    clock: u64,
    statuses: Vec<Status>,
    sent: Vec<Order>,
    heard: Vec<Order>,
    minds: Vec<SavedMind>,
    /// Each contact that has been imagined for the next update, with the name of its goal.
    intents: Vec<(u32, Option<String>)>,
}

#[derive(Serialize, Deserialize)]
struct SavedMind {
    id: u32,
    state: State,
    statuses: Vec<Status>,
    sent: Vec<Order>,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    agent: Deciding,
    pending: Pending,
}

impl Deciding {
    /// This one once its agent has been updated. What the game has set since then does not count.
    pub fn after(&self, agent: &Agent) -> Deciding {
        Deciding { state: agent.core.state(), ..self.clone() }
    }

    /// As a saved agent that nothing has been put to.
    pub fn sealed(&self) -> String {
        sealed::seal(KIND, &sealed::json(&Saved { agent: self.clone(), pending: Pending::default() }))
    }
}

fn take_up(core: &mut crate::Agent, state: &State) -> Result<()> {
    let refusal = || Error::new(format!("a saved agent must have had fewer than {MOST_UPDATES} updates"));
    (state.updates < MOST_UPDATES).then(|| core.take_up(state)).ok_or_else(refusal)
}

impl Agent {
    pub(super) fn deciding(&self) -> Deciding {
        Deciding {
            role: self.brain.checked().role.name().into(),
            seed: self.seed.0.to_string(),
            seat: self.seat,
            side: self.side.clone(),
            tactic: self.tactic.clone(),
            params: self.settings.clone(),
            state: self.core.state(),
        }
    }

    /// All that it takes to go on, as one line of JSON. It holds neither the brain nor the last commands and scores.
    pub fn save(&self) -> String {
        let minds = self.minds.iter().flat_map(|minds| &minds.all).map(|mind| SavedMind {
            id: mind.id,
            state: mind.agent.state(),
            statuses: mind.statuses.clone(),
            sent: mind.decision.orders.clone(),
        });
        let name = |goal: usize| Some(self.minds.as_ref()?.model.goals[goal].name.clone());
        let pending = Pending {
            clock: self.clock,
            statuses: self.statuses.clone(),
            sent: self.decision.orders.clone(),
            heard: self.heard.clone(),
            minds: minds.collect(),
            intents: self.intents.iter().map(|&(id, goal)| (id, goal.and_then(name))).collect(),
        };
        sealed::seal(KIND, &sealed::json(&Saved { agent: self.deciding(), pending }))
    }

    /// With the same brain, it goes on exactly as the saved one would have. With a later one for the same role, it keeps the
    /// memories and params that still fit, and its place in each goal whose steps are written as they were.
    pub fn restore(brain: &Brain, saved: &[u8]) -> Result<Agent> {
        let Saved { agent: old, pending } = sealed::read(&sealed::open(KIND, "a saved agent", saved)?)?;
        let role = brain.checked().role.name();
        if old.role != role {
            return Err(Error::new(format!(
                "this agent was saved in the role `{}`, but the brain has `{role}`",
                old.role
            )));
        }
        let seed =
            old.seed.parse().map_err(|_| Error::new("a saved agent's `seed` must be a whole number"))?;
        let mut agent = Agent::new(brain, seed, old.seat, &old.side)?;
        agent.tune(&old.tactic, &old.params);
        take_up(&mut agent.core, &old.state)?;
        agent.set_clock(pending.clock)?;
        (agent.statuses, agent.decision.orders) = (pending.statuses, pending.sent);
        pending.heard.iter().try_for_each(|order| agent.hear(order))?;
        let Some(minds) = &mut agent.minds else { return Ok(agent) };
        for SavedMind { id, state, statuses, sent } in pending.minds.into_iter().take(MOST_MINDS) {
            let mut mind = Mind { statuses, ..Mind::new(id, &minds.model) };
            mind.decision.orders = sent;
            take_up(&mut mind.agent, &state)?;
            minds.all.push(mind);
        }
        let index = |name: String| minds.model.goals.iter().position(|goal| goal.name == name);
        agent.intents = pending.intents.into_iter().map(|(id, goal)| (id, goal.and_then(index))).collect();
        Ok(agent)
    }

    /// For whoever runs a recorded update again. It takes each intent as it was recorded.
    #[doc(hidden)]
    pub fn into_core(self) -> crate::Agent {
        self.core
    }
}
