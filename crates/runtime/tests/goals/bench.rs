//! A brain on a test bench, where the test plays the world.

use sparrer_lang::{Brain, Role};
use sparrer_runtime::Agent;
use sparrer_runtime::{Controller, Decision, Order, Senses, Situation, Status, Trace};
use std::sync::Arc;

pub struct Bench {
    pub agent: Agent,
    pub a: f64,
    pub b: f64,
    /// Ids and ranges.
    pub things: Vec<(u32, f64)>,
    pub orders: Vec<Order>,
    pub decision: Decision,
    pub trace: Trace,
    /// Gets the same updates with tracing off, and must decide the same.
    untraced: Agent,
    updates: u32,
}

pub fn load(body: &str) -> Brain {
    let role =
        Role::new(serde_json::from_str(include_str!("../../../lang/tests/scout.json")).unwrap()).unwrap();
    Brain::load(&format!("role scout\n{body}"), &[Arc::new(role)]).unwrap()
}

impl Bench {
    pub fn new(body: &str) -> Bench {
        let brain = load(body);
        let params = brain.params_for("neutral").unwrap();
        let agent = Agent::new(Arc::new(brain), params);
        let (decision, trace) = Default::default();
        Bench {
            untraced: agent.clone(),
            agent,
            a: 0.0,
            b: 0.0,
            things: Vec::new(),
            orders: Vec::new(),
            decision,
            trace,
            updates: 0,
        }
    }

    pub fn adopt(&mut self, brain: Brain) {
        let params = brain.params_for("neutral").unwrap();
        self.agent.adopt(Arc::new(brain), params);
        self.untraced = self.agent.clone();
    }

    pub fn senses(&self) -> Senses {
        let mut senses = Senses::default();
        senses.begin(self.updates.into(), 1.0, 0.5);
        senses.readings.extend([self.a, self.b, 0.0, 0.0, f64::NAN, 0.0, f64::NAN]);
        senses.list(|senses| {
            senses.readings.extend(self.things.iter().flat_map(|&(id, range)| [id.into(), 1.0, range]))
        });
        senses
    }

    /// One update in which the last commands have these statuses. Gives each new command's first argument.
    pub fn report(&mut self, statuses: &[Status]) -> Vec<f64> {
        let senses = self.senses();
        let situation = Situation { senses: &senses, statuses, orders: &self.orders };
        let mut plain = Decision::default();
        (self.decision, self.trace) = Default::default();
        self.agent.update(situation, &mut self.decision, Some(&mut self.trace));
        self.untraced.update(situation, &mut plain, None);
        assert_eq!(plain, self.decision, "tracing changed the decision");
        self.updates += 1;
        self.decision.commands.iter().map(|command| command.arguments[0]).collect()
    }

    pub fn update(&mut self) -> Vec<f64> {
        self.report(&[])
    }

    pub fn with_a(&mut self, a: f64) -> Vec<f64> {
        self.a = a;
        self.update()
    }
}
