//! One seat's running copy of a brain. An update reads, remembers, advances, chooses and issues, in that order.

use crate::arbiter::Arbiter;
use crate::context::Context;
use crate::orders::{Inbox, order_kinds};
use crate::switches::Switches;
use crate::tracer::{Off, Tracer, goal_ref};
use sparrer_lang::{Brain, Inputs};
use sparrer_sim::{Controller, Decision, Ending, Order, OrderTrace, Situation, Tally, Trace};
use std::sync::Arc;

#[derive(Clone)]
pub struct Agent {
    brain: Arc<Brain>,
    params: Vec<f64>,
    memories: Vec<f64>,
    arbiter: Arbiter,
    inbox: Inbox,
    switches: Switches,
    tally: Tally,
    stack: Vec<f64>,
    updates: u64,
    is_reactive: bool,
}

impl Agent {
    /// There is one value for each of the brain's params.
    pub fn new(brain: Arc<Brain>, params: Vec<f64>) -> Agent {
        assert_eq!(params.len(), brain.params.len(), "one value for each param");
        Agent {
            params,
            memories: vec![0.0; brain.memories.len()],
            arbiter: Arbiter::default(),
            inbox: Inbox::new(&brain),
            switches: Switches::default(),
            tally: Tally { starts: vec![None; brain.goals.len()], ..Tally::default() },
            stack: Vec::new(),
            updates: 0,
            is_reactive: brain.is_reactive(),
            brain,
        }
    }

    /// Takes effect at the next update.
    pub fn params_mut(&mut self) -> &mut [f64] {
        &mut self.params
    }

    fn think(&mut self, situation: Situation, decision: &mut Decision, tracer: &mut impl Tracer) {
        if !self.inbox.signatures.is_empty() {
            self.inbox.receive(&self.brain, situation.senses, situation.orders);
        }
        if !self.memories.is_empty() {
            self.remember(&situation.senses.readings);
        }
        let brain = &*self.brain;
        let readings = self.inbox.readings(situation.senses);
        let mut context = Context {
            brain,
            inputs: Inputs { readings, params: &self.params, memories: &self.memories },
            lists: &situation.senses.lists,
            orders: &self.inbox.slots,
            stack: &mut self.stack,
        };
        // Most of a search's brains are one action that never ends, with nothing to choose.
        let goes_on = self.is_reactive
            && self.arbiter.running.is_some()
            && situation.statuses.iter().all(|status| *status == sparrer_sim::Status::Active);
        if !goes_on || tracer.trace().is_some() {
            let unscored =
                self.tally.starts.iter_mut().zip(&brain.goals).filter(|(starts, _)| starts.is_none());
            unscored.for_each(|(starts, goal)| *starts = context.slots(goal).next().map(|_| 0));
            let period = brain.role.table.period;
            let now = self.updates as f64 * period;
            if let Some(started) = self.arbiter.update(&mut context, situation.statuses, now, tracer) {
                self.switches.note_start(started, self.updates, period, &mut self.tally);
            }
        }
        if let Some(tree) = &mut self.arbiter.running {
            if !self.is_reactive {
                context.bind_item(tree.choice);
            }
            tree.issue(&mut context, &self.inbox.signatures, decision);
        }
        self.tally.non_finite_actions += decision.withheld as u64;
        self.updates += 1;
    }

    fn remember(&mut self, readings: &[f64]) {
        let (brain, memories) = (&*self.brain, self.brain.memories.iter().enumerate());
        let starts =
            memories.clone().filter(|_| self.updates == 0).map(|(index, memory)| (index, &memory.start));
        for (index, code) in starts.chain(memories.map(|(index, memory)| (index, &memory.next))) {
            let inputs = Inputs { readings, params: &self.params, memories: &self.memories };
            match brain.eval(code, &inputs, &mut self.stack, 0) {
                value if value.is_finite() => self.memories[index] = value,
                _ => self.tally.non_finite_memories += 1,
            }
        }
    }

    fn describe(&self, received: &[Order], sent: &[Order], trace: &mut Trace) {
        let brain = &*self.brain;
        if let Some(tree) = &self.arbiter.running {
            trace.running = Some(goal_ref(brain, tree.choice));
            trace.tree = tree.describe(brain);
        }
        trace.suspended = self.arbiter.suspended.iter().map(|tree| goal_ref(brain, tree.choice)).collect();
        let names = brain.memories.iter().map(|memory| memory.name.clone());
        trace.memories = names.zip(self.memories.iter().copied()).collect();
        let known = |order: &Order| {
            let kind = &order_kinds(brain)
                [self.inbox.signatures.iter().position(|known| *known == order.signature)?];
            Some(OrderTrace {
                order: kind.name.clone(),
                arguments: order.arguments[..kind.fields.len()].to_vec(),
            })
        };
        trace.orders_received = received.iter().filter_map(known).collect();
        trace.orders_sent = sent.iter().filter_map(known).collect();
    }
}

impl Controller for Agent {
    fn update(&mut self, situation: Situation, decision: &mut Decision, trace: Option<&mut Trace>) {
        let Some(trace) = trace else { return self.think(situation, decision, &mut Off) };
        self.think(situation, decision, trace);
        self.describe(situation.orders, &decision.orders, trace);
    }

    fn retire(&mut self, trace: Option<&mut Trace>) {
        match trace {
            Some(trace) => self.arbiter.end(&self.brain, Ending::Retired, trace),
            None => self.arbiter.end(&self.brain, Ending::Retired, &mut Off),
        }
        self.arbiter.suspended.clear();
    }

    fn tally(&self) -> &Tally {
        &self.tally
    }

    fn fork(&self) -> Box<dyn Controller> {
        Box::new(self.clone())
    }
}
