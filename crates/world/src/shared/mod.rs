//! Runs many controllers from one start in as few simulations as their behaviour allows.
//! One blazes a trail. The others only read along it, and the world is forked where they first act otherwise.

mod trail;

use crate::{Command, Controller, Outcome, RunningWorld, Seed, Sharing, Simulator};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use trail::{Fork, Trail};

/// What kept trails may take, all starts together.
const KEPT_BYTES: usize = 128 << 20;

impl Simulator {
    #[doc(hidden)]
    pub fn sharing(&self) -> Option<Sharing> {
        self.insights
            .sharing()
            .filter(|_| self.referee.as_ref().is_none_or(|referee| !referee.reads_commands()))
    }
}

/// The trails of one scenario's starts, for a search that plays them again in each generation.
pub struct Trails {
    by_seed: Mutex<BTreeMap<u64, Kept>>,
    starts: usize,
}

impl Trails {
    pub fn for_starts(starts: usize) -> Trails {
        Trails { by_seed: Mutex::default(), starts: starts.max(1) }
    }
}

struct Kept {
    trunk: Trail,
    /// A bit for each slot that its trails hold.
    reads: u128,
}

type Member = (usize, Box<dyn Controller>);

struct Run<'a> {
    scenario: &'a Simulator,
    sharing: &'a Sharing,
    /// The slots to record, if trails are kept.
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
    trails: Option<&Trails>,
    stop: &AtomicBool,
) -> (Vec<Outcome>, u64) {
    let members: Vec<Member> = controllers.into_iter().enumerate().collect();
    let reads = reads_of(&members, sharing);
    // Each member may blaze a whole trail, so there must be room for that before any is kept.
    let needed = members.len() * Trail::most_bytes(scenario.tick_limit, reads, sharing);
    let trails = trails.and_then(|trails| Some((trails, (KEPT_BYTES / trails.starts).checked_sub(needed)?)));
    let kept = trails.and_then(|(trails, room)| {
        let mut kept = trails.by_seed.lock().expect("no run panicked").remove(&seed.0)?;
        (reads & !kept.reads == 0 && kept.trunk.prune(sharing) <= room).then_some(kept)
    });
    let mut kept = kept.unwrap_or_else(|| Kept { trunk: RunningWorld::start(scenario, seed).into(), reads });
    let run = Run {
        scenario,
        sharing,
        kept_reads: trails.map(|_| kept.reads),
        outcomes: Mutex::new(vec![Outcome::default(); members.len()]),
        ticks: AtomicU64::new(0),
        stop,
    };
    rayon::scope(|scope| run.follow(&mut kept.trunk, members, scope));
    if let Some((trails, _)) = trails.filter(|_| !stop.load(Relaxed)) {
        trails.by_seed.lock().expect("no run panicked").insert(seed.0, kept);
    }
    (run.outcomes.into_inner().expect("no run panicked"), run.ticks.into_inner())
}

fn reads_of(members: &[Member], sharing: &Sharing) -> u128 {
    members.iter().fold(sharing.reads, |bits, (_, controller)| bits | !controller.unread().slots)
}

impl Run<'_> {
    /// Takes members that have come to the start of a trail to their ends.
    fn follow<'s>(&'s self, trail: &'s mut Trail, mut members: Vec<Member>, scope: &rayon::Scope<'s>) {
        if !trail.is_blazed() {
            let reads = self.kept_reads.unwrap_or_else(|| reads_of(&members, self.sharing));
            let Some(mut scout) = members.pop() else { return };
            let is_recorded = self.kept_reads.is_some() || !members.is_empty();
            let ticks = trail.blaze(&mut *scout.1, self.sharing, (reads, is_recorded), self.stop);
            self.ticks.fetch_add(ticks, Relaxed);
            self.finish(&scout, trail.outcome());
        }
        if self.stop.load(Relaxed) {
            return;
        }
        let mut parties = self.part(trail, members);
        for (fork, (command, _)) in &parties {
            self.ticks.fetch_add(trail.branch(*fork, *command), Relaxed);
        }
        trail.end_branching(self.kept_reads.is_some());
        for (fork, offshoot) in &mut trail.offshoots {
            if let Some((_, members)) = parties.remove(fork) {
                scope.spawn(move |scope| self.follow(offshoot, members, scope));
            }
        }
    }

    /// Those that leave the trail, by where and how, with one of their commands there.
    fn part(&self, trail: &Trail, members: Vec<Member>) -> BTreeMap<Fork, (Option<Command>, Vec<Member>)> {
        let (record, outcome) = (&trail.record, trail.outcome());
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
