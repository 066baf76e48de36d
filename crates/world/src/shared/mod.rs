//! Runs many controllers from one start in as few simulations as their behaviour allows.
//! One simulates a branch. The others only read along it, and the world is forked where they first act otherwise.

mod branch;

use crate::{Command, Controller, Outcome, RunningWorld, Seed, Sharing, Simulator};
use branch::{Branch, Fork};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

/// What kept branches may take, all starts together.
const KEPT_BYTES: usize = 128 << 20;

impl Simulator {
    #[doc(hidden)]
    pub fn sharing(&self) -> Option<Sharing> {
        self.insights
            .sharing()
            .filter(|_| self.referee.as_ref().is_none_or(|referee| !referee.reads_commands()))
    }
}

/// The branches of one scenario's starts, for a search that plays them again in each generation.
pub struct Branches {
    by_seed: Mutex<BTreeMap<u64, Kept>>,
    starts: usize,
}

impl Branches {
    pub fn for_starts(starts: usize) -> Branches {
        Branches { by_seed: Mutex::default(), starts: starts.max(1) }
    }
}

struct Kept {
    trunk: Branch,
    /// A bit for each slot that its branches hold.
    reads: u128,
}

type Member = (usize, Box<dyn Controller>);

struct Run<'a> {
    scenario: &'a Simulator,
    sharing: &'a Sharing,
    /// The slots to record, if branches are kept.
    kept_reads: Option<u128>,
    outcomes: Mutex<Vec<Outcome>>,
    ticks: AtomicU64,
    stop: &'a AtomicBool,
}

/// Each controller's outcome, exactly as if it had run alone, and the ticks that were really simulated.
/// Each controller must issue the action afresh at every update. Once `stop` is set, the outcomes mean nothing.
pub fn run_shared(
    (scenario, sharing): (&Arc<Simulator>, &Sharing),
    seed: Seed,
    controllers: Vec<Box<dyn Controller>>,
    branches: Option<&Branches>,
    stop: &AtomicBool,
) -> (Vec<Outcome>, u64) {
    let members: Vec<Member> = controllers.into_iter().enumerate().collect();
    let reads = reads_of(&members, sharing);
    // Each member may simulate a whole branch, so there must be room for that before any is kept.
    let needed = members.len() * Branch::most_bytes(scenario.tick_limit, reads, sharing);
    let branches =
        branches.and_then(|branches| Some((branches, (KEPT_BYTES / branches.starts).checked_sub(needed)?)));
    let kept = branches.and_then(|(branches, room)| {
        let mut kept = branches.by_seed.lock().expect("no run panicked").remove(&seed.0)?;
        (reads & !kept.reads == 0 && kept.trunk.prune(sharing) <= room).then_some(kept)
    });
    let mut kept = kept.unwrap_or_else(|| Kept { trunk: RunningWorld::start(scenario, seed).into(), reads });
    let run = Run {
        scenario,
        sharing,
        kept_reads: branches.map(|_| kept.reads),
        outcomes: Mutex::new(vec![Outcome::default(); members.len()]),
        ticks: AtomicU64::new(0),
        stop,
    };
    rayon::scope(|scope| run.follow(&mut kept.trunk, members, scope));
    if let Some((branches, _)) = branches.filter(|_| !stop.load(Relaxed)) {
        branches.by_seed.lock().expect("no run panicked").insert(seed.0, kept);
    }
    (run.outcomes.into_inner().expect("no run panicked"), run.ticks.into_inner())
}

fn reads_of(members: &[Member], sharing: &Sharing) -> u128 {
    members.iter().fold(sharing.reads, |bits, (_, controller)| bits | !controller.unread().slots)
}

impl Run<'_> {
    /// Takes members that have come to the start of a branch to their ends.
    fn follow<'s>(&'s self, branch: &'s mut Branch, mut members: Vec<Member>, scope: &rayon::Scope<'s>) {
        if !branch.is_simulated() {
            let reads = self.kept_reads.unwrap_or_else(|| reads_of(&members, self.sharing));
            let Some(mut first) = members.pop() else { return };
            let is_recorded = self.kept_reads.is_some() || !members.is_empty();
            let ticks = branch.simulate(&mut *first.1, self.sharing, (reads, is_recorded), self.stop);
            self.ticks.fetch_add(ticks, Relaxed);
            self.finish(&first, branch.outcome());
        }
        if self.stop.load(Relaxed) {
            return;
        }
        let mut parties = self.part(branch, members);
        for (fork, (command, _)) in &parties {
            self.ticks.fetch_add(branch.branch_off(*fork, *command), Relaxed);
        }
        branch.end_branching(self.kept_reads.is_some());
        for (fork, offshoot) in &mut branch.offshoots {
            if let Some((_, members)) = parties.remove(fork) {
                scope.spawn(move |scope| self.follow(offshoot, members, scope));
            }
        }
    }

    /// Those that leave the branch, by where and how, with one of their commands there.
    fn part(&self, branch: &Branch, members: Vec<Member>) -> BTreeMap<Fork, (Option<Command>, Vec<Member>)> {
        let (record, outcome) = (&branch.record, branch.outcome());
        let leavers = members.into_par_iter().with_max_len(8).filter_map(|mut member| {
            let departure = record.walk(&mut *member.1, self.sharing, self.stop);
            if departure.is_none() {
                self.finish(&member, outcome);
            }
            departure.map(|departure| (departure, member))
        });
        let mut parties = BTreeMap::new();
        for ((fork, command), member) in leavers.collect::<Vec<_>>() {
            parties.entry(fork).or_insert_with(|| (command, Vec::new())).1.push(member);
        }
        parties
    }

    fn finish(&self, (index, controller): &Member, of_world: &Outcome) {
        let mut outcome = of_world.clone();
        outcome.non_finite_seats.extend(controller.tally().met_non_finite().then_some(0));
        let switches = controller.tally().goal_switches;
        outcome
            .metrics
            .extend(self.scenario.sides().iter().map(|side| (side.seats.len() as u64 * switches) as f64));
        self.outcomes.lock().expect("no run panicked")[*index] = outcome;
    }
}
