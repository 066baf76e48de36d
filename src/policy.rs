//! A brain with no world: the caller hands it senses, and gets its actions.

use sparrer_engine::worlds;
use sparrer_files::library::Category;
use sparrer_files::{Error, Source};
use sparrer_lang::{Brain, Diagnostic};
use sparrer_runtime::Agent;
use sparrer_world::{Action, Controller, Decision, Failure, Seed, Senses, Situation, parse_role};
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

/// One agent's running brain, for a loop of your own. Call [`Policy::update`] once in each period of its role.
pub struct Policy {
    source: Arc<Source>,
    brain: Arc<Brain>,
    params: Vec<f64>,
    read_slots: BTreeSet<usize>,
    agent: Agent,
    seed: Seed,
    updates: u64,
    senses: Senses,
    actions: Vec<Action>,
}

fn failure(error: Error) -> Failure {
    error.render(false).into()
}

impl Policy {
    /// `brain` is a built-in name or a file. `role` is a role's table in JSON, unless the brain has a built-in role.
    pub fn open(brain: &str, role: Option<&str>) -> Result<Policy, Failure> {
        crate::worlds::install();
        let source = match role.map(parse_role).transpose()?.filter(|_| brain == "idle") {
            Some(role) => Source::named(brain, &sparrer_engine::stock::idle(&role)),
            None => Source::open(Category::Brain, brain, Path::new("")).map_err(failure)?,
        };
        Policy::of(source, role)
    }

    /// The same, from a brain's text.
    pub fn from_text(text: &str, role: Option<&str>) -> Result<Policy, Failure> {
        crate::worlds::install();
        Policy::of(Source::named("the brain", text), role)
    }

    fn of(source: Arc<Source>, role: Option<&str>) -> Result<Policy, Failure> {
        let roles = role.map(parse_role).transpose()?.map_or_else(worlds::roles, |role| vec![role]);
        let brain = Arc::new(source.load_brain(&roles).map_err(failure)?);
        let params = brain.check_runnable().and_then(|()| brain.params_for(Brain::NEUTRAL));
        let params = params.map_err(|error| failure(Error::within(&source, error)))?;
        let (agent, senses) = (Agent::new(brain.clone(), params.clone()), Senses::default());
        let read_slots = brain.usage().slots;
        let mut policy = Policy {
            source,
            brain,
            params,
            read_slots,
            agent,
            seed: Seed(0),
            updates: 0,
            senses,
            actions: Vec::new(),
        };
        policy.reset(0);
        Ok(policy)
    }

    /// Takes the params of one of the brain's tactics, from the next update on.
    pub fn set_tactic(&mut self, name: &str) -> Result<(), Failure> {
        self.params = self.brain.params_for(name).map_err(|error| self.refusal(error))?;
        self.agent.adopt(self.brain.clone(), self.params.clone());
        Ok(())
    }

    /// Sets a param, from the next update on. The value is written as in a brain: `20 nm`.
    pub fn set_param(&mut self, name: &str, value: &str) -> Result<(), Failure> {
        let (index, value) = self.brain.read_param(name, value).map_err(|error| self.refusal(error))?;
        self.params[index] = value;
        self.agent.adopt(self.brain.clone(), self.params.clone());
        Ok(())
    }

    fn refusal(&self, error: Diagnostic) -> Failure {
        failure(Error::within(&self.source, Diagnostic { labels: Vec::new(), ..error }))
    }

    /// Forgets its memories and goals, for a new episode. The seed picks what the brain leaves to chance.
    pub fn reset(&mut self, seed: u64) {
        self.agent =
            Agent::new(self.brain.clone(), self.params.clone()).with_script(Seed(seed).derive("script"));
        (self.seed, self.updates) = (Seed(seed), 0);
        self.actions.clear();
    }

    /// `sense` must set each sensor that the brain reads. A status that you set on an action counts at the next update.
    pub fn update(
        &mut self,
        sense: impl FnOnce(&mut Senses) -> Result<(), Failure>,
    ) -> Result<&mut [Action], Failure> {
        let (senses, mut decision) = (&mut self.senses, Decision::default());
        senses.begin_update(self.seed.for_random_sensor(), self.updates, 0, self.brain.role.table.period);
        senses.address(0, &self.brain.role);
        sense(senses)?;
        senses.check_complete(|slot| self.read_slots.contains(&slot))?;
        let statuses: Vec<_> = self.actions.iter().map(Action::status_for_brain).collect();
        self.agent.update(Situation { senses, statuses: &statuses, orders: &[] }, &mut decision, None);
        self.updates += 1;
        self.actions =
            decision.commands.iter().map(|command| Action::of(0, command, &self.brain.role)).collect();
        Ok(&mut self.actions)
    }

    /// Those of the last update.
    pub fn actions(&mut self) -> &mut [Action] {
        &mut self.actions
    }

    /// How many actions and updates of memories it has skipped since its reset, because a value was not finite.
    pub fn skipped(&self) -> u64 {
        self.agent.tally().non_finite_actions + self.agent.tally().non_finite_memories
    }

    /// The name of the goal that runs.
    pub fn goal(&self) -> Option<&str> {
        self.agent.running().map(|(goal, _)| self.brain.goals[goal].name.as_str())
    }
}
