//! Runs many controllers from one start in as few simulations as their behaviour allows.
//! Those that have acted alike so far share a world, which forks where they first differ.

use crate::episode::Clock;
use crate::{Controller, Decision, Outcome, Scenario, Seed, Senses, Side, Situation, World};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

type Member = (usize, Box<dyn Controller>);

struct Branch {
    world: Box<dyn World>,
    clock: Clock,
    members: Vec<Member>,
}

/// The members whose decisions have one effect, with one of those decisions.
struct Faction {
    effect: Option<u64>,
    decision: Decision,
    members: Vec<Member>,
}

struct Run<'a> {
    outcomes: Mutex<Vec<Outcome>>,
    ticks: AtomicU64,
    stop: &'a AtomicBool,
    sides: &'a [Side],
}

/// Each controller's outcome, exactly as if it had run alone, and the ticks that were really simulated.
/// The world must have one seat, and each controller must decide afresh at every update.
/// Once `stop` is set, the outcomes mean nothing.
pub fn run_shared(
    scenario: &dyn Scenario,
    seed: Seed,
    controllers: Vec<Box<dyn Controller>>,
    stop: &AtomicBool,
) -> (Vec<Outcome>, u64) {
    let run = Run {
        outcomes: Mutex::new(vec![Outcome::default(); controllers.len()]),
        ticks: AtomicU64::new(0),
        stop,
        sides: scenario.sides(),
    };
    let members: Vec<Member> = controllers.into_iter().enumerate().collect();
    if !members.is_empty() {
        let trunk = Branch { world: scenario.start(seed), clock: Clock::new(scenario, seed), members };
        rayon::scope(|scope| run.follow(trunk, None, scope));
    }
    (run.outcomes.into_inner().expect("no branch panicked"), run.ticks.into_inner())
}

impl Run<'_> {
    /// Runs a branch to its end, after the decision that split it off.
    fn follow<'s>(&'s self, mut branch: Branch, first: Option<Decision>, scope: &rayon::Scope<'s>) {
        let began = branch.clock.tick;
        if let Some(decision) = first {
            branch.take(&decision);
        }
        let (mut senses, mut lead, mut other) = (Senses::default(), Decision::default(), Decision::default());
        senses.unread = branch.members.iter().fold(u64::MAX, |bits, member| bits & member.1.unread());
        while !branch.world.is_over() && !self.stop.load(Relaxed) {
            branch.clock.sense(&*branch.world, 0, &mut senses);
            let situation = Situation { senses: &senses, statuses: &[], orders: &[] };
            lead.clear();
            branch.members[0].1.update(situation, &mut lead, None);
            for Faction { decision, members, .. } in branch.split(situation, &lead, &mut other) {
                let fork = Branch { world: branch.world.fork(), clock: branch.clock, members };
                scope.spawn(move |scope| self.follow(fork, Some(decision), scope));
            }
            branch.take(&lead);
        }
        self.ticks.fetch_add(branch.clock.tick - began, Relaxed);
        let mut outcomes = self.outcomes.lock().expect("no branch panicked");
        for (index, controller) in &branch.members {
            let switches =
                self.sides.iter().map(|side| side.seats.len() as u64 * controller.tally().goal_switches);
            outcomes[*index] = branch.clock.outcome(&*branch.world, switches);
        }
    }
}

impl Branch {
    fn take(&mut self, decision: &Decision) {
        self.world.act(0, decision);
        self.clock.step(&mut *self.world, |_| {});
    }

    /// Updates every member but the first, and takes out those that disagree with its decision.
    fn split(&mut self, situation: Situation, lead: &Decision, decision: &mut Decision) -> Vec<Faction> {
        let mut factions: Vec<Faction> = Vec::new();
        let shared_effect = if self.members.len() > 1 { self.world.effect(lead) } else { None };
        let mut index = 1;
        while let Some((_, controller)) = self.members.get_mut(index) {
            decision.clear();
            controller.update(situation, decision, None);
            let effect = self.world.effect(decision);
            if effect.is_some() && effect == shared_effect {
                index += 1;
                continue;
            }
            let member = self.members.swap_remove(index);
            match factions.iter_mut().find(|faction| effect.is_some() && faction.effect == effect) {
                Some(faction) => faction.members.push(member),
                None => factions.push(Faction { effect, decision: decision.clone(), members: vec![member] }),
            }
        }
        factions
    }
}
