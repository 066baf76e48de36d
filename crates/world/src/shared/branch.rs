//! The way that one controller went, from where it left another's to the end of the episode.
//! It holds what was sensed and done at each update, and a few copies of the world from which to play it again.

use crate::{Command, Controller, Decision, Outcome, RunningWorld, Senses, Sharing, Situation};
use sparrer_lang::Unread;
use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The world is copied at a branch's start, after so many updates, and at each doubling. Most forks come early.
const FIRST_KEYFRAME: usize = 16;
/// A kept branch is given up once nobody has come to it in so many runs.
const IDLE_RUNS: u8 = 3;
/// Room is made for so many updates at once, and what is left over is given back.
const USUAL_UPDATES: usize = 1024;
/// The effect of an action that was not issued.
const WITHHELD: u8 = u8::MAX;

/// A branch's update, and the other effect that is taken there.
pub(super) type Fork = (usize, u8);

fn play(world: &mut RunningWorld, decision: &Decision) {
    // A world that is shared senses for its referee by itself.
    static UNSENSED: LazyLock<Senses> = LazyLock::new(Senses::default);
    world.act(0, &UNSENSED, decision);
    world.step(&[], |_| {});
}

#[derive(Default)]
pub(super) struct Record {
    /// How many readings the role has, and those of them that a row holds.
    slot_count: usize,
    slots: Vec<usize>,
    /// For each update: those readings, and the command's arguments.
    rows: Vec<f64>,
    width: usize,
    effects: Vec<u8>,
}

pub(super) struct Branch {
    pub record: Record,
    /// The first is its start.
    keyframes: Vec<RunningWorld>,
    /// Since anyone came to it.
    idle_runs: u8,
    /// Where playing it again has come to.
    cursor: Option<RunningWorld>,
    /// With the world's metrics only.
    outcome: Option<Outcome>,
    pub offshoots: BTreeMap<Fork, Branch>,
}

impl From<RunningWorld> for Branch {
    fn from(start: RunningWorld) -> Branch {
        let (record, offshoots) = Default::default();
        Branch { record, keyframes: vec![start], idle_runs: 0, cursor: None, outcome: None, offshoots }
    }
}

fn keyframe_before(update: usize) -> usize {
    (update / FIRST_KEYFRAME).checked_ilog2().map_or(0, |doublings| doublings as usize + 1)
}

fn effect(sharing: &Sharing, senses: &Senses, decision: &Decision) -> u8 {
    decision.commands.first().map_or(WITHHELD, |command| (sharing.effect)(&senses.readings, command))
}

fn decide(controller: &mut dyn Controller, senses: &Senses, decision: &mut Decision) {
    decision.clear();
    controller.update(Situation { senses, statuses: &[], orders: &[] }, decision, None);
}

fn restate(command: Option<Command>, decision: &mut Decision) -> &Decision {
    decision.clear();
    decision.commands.extend(command);
    decision.withheld = usize::from(command.is_none());
    decision
}

impl Branch {
    pub fn most_bytes(updates: u64, reads: u128, sharing: &Sharing) -> usize {
        let row = size_of::<f64>() * (reads.count_ones() as usize + sharing.arguments) + 1;
        updates as usize * row + (keyframe_before(updates as usize) + 1) * sharing.world_bytes
    }

    /// Gives up the offshoots that have long been idle, and tells the bytes of what is left.
    pub fn prune(&mut self, sharing: &Sharing) -> usize {
        let (mut pending, mut bytes) = (vec![self], 0);
        while let Some(Branch { record, keyframes, offshoots, .. }) = pending.pop() {
            bytes +=
                size_of_val(&*record.rows) + record.effects.len() + keyframes.len() * sharing.world_bytes;
            offshoots.retain(|_, offshoot| {
                offshoot.idle_runs += 1;
                offshoot.idle_runs <= IDLE_RUNS
            });
            pending.extend(offshoots.values_mut());
        }
        bytes
    }

    pub fn is_simulated(&self) -> bool {
        self.outcome.is_some()
    }

    pub fn outcome(&self) -> &Outcome {
        self.outcome.as_ref().expect("the branch is simulated")
    }

    /// Simulates it to the end, sensing these slots, and gives the ticks that it took.
    pub fn simulate(
        &mut self,
        first: &mut dyn Controller,
        sharing: &Sharing,
        (reads, is_recorded): (u128, bool),
        stop: &AtomicBool,
    ) -> u64 {
        let mut world = self.keyframes.pop().expect("a branch has its start");
        let began = world.tick;
        let (mut senses, mut decision) =
            (Senses { unread: Unread { slots: !reads, lists: 0 }, ..Senses::default() }, Decision::default());
        while !world.is_over() && !stop.load(Relaxed) {
            world.sense(0, &mut senses);
            decide(first, &senses, &mut decision);
            if is_recorded {
                if keyframe_before(self.record.effects.len()) == self.keyframes.len() {
                    self.keyframes.push(world.clone());
                }
                self.record.push(&senses, &decision, sharing);
            }
            play(&mut world, &decision);
        }
        self.record.rows.shrink_to_fit();
        self.outcome = Some(world.outcome());
        world.tick - began
    }

    /// Makes sure of an offshoot, and gives the ticks that it took. Forks must come in their order.
    pub fn branch_off(&mut self, fork: Fork, command: Option<Command>) -> u64 {
        if self.offshoots.contains_key(&fork) {
            return 0;
        }
        let (first, keyframe) = (self.keyframes[0].update, &self.keyframes[keyframe_before(fork.0)]);
        let cursor = self.cursor.take().filter(|cursor| cursor.update >= keyframe.update);
        let mut cursor = cursor.unwrap_or_else(|| keyframe.clone());
        let (began, mut decision) = (cursor.tick, Decision::default());
        for update in (cursor.update - first) as usize..fork.0 {
            play(&mut cursor, restate(self.record.command(update), &mut decision));
        }
        let mut start = self.cursor.insert(cursor).clone();
        play(&mut start, restate(command, &mut decision));
        let ticks = start.tick - began;
        self.offshoots.insert(fork, start.into());
        ticks
    }

    /// Lets go of what is needed no more.
    pub fn end_branching(&mut self, is_kept: bool) {
        (self.cursor, self.idle_runs) = (None, 0);
        if !is_kept {
            (self.record, self.keyframes) = Default::default();
        }
    }
}

impl Record {
    fn push(&mut self, senses: &Senses, decision: &Decision, sharing: &Sharing) {
        if self.effects.is_empty() {
            self.slot_count = senses.readings.len();
            self.slots = (0..self.slot_count).filter(|slot| senses.unread.slots >> slot & 1 == 0).collect();
            self.width = self.slots.len() + sharing.arguments;
            self.rows.reserve(self.width * USUAL_UPDATES);
        }
        let arguments = decision.commands.first().map(|command| command.arguments).unwrap_or_default();
        self.rows.extend(self.slots.iter().map(|slot| senses.readings[*slot]));
        self.rows.extend(arguments.into_iter().take(sharing.arguments));
        self.effects.push(effect(sharing, senses, decision));
    }

    fn command(&self, update: usize) -> Option<Command> {
        let arguments = &self.rows[update * self.width..][self.slots.len()..self.width];
        (self.effects[update] != WITHHELD).then(|| Command::new(0, arguments))
    }

    /// Puts each update to a controller, up to the first at which it acts otherwise.
    pub fn walk(
        &self,
        controller: &mut dyn Controller,
        sharing: &Sharing,
        stop: &AtomicBool,
    ) -> Option<(Fork, Option<Command>)> {
        let mut senses = Senses { readings: vec![f64::NAN; self.slot_count], ..Senses::default() };
        let (mut decision, rows) = (Decision::default(), self.rows.chunks_exact(self.width.max(1)));
        for (update, row) in rows.enumerate().take_while(|_| !stop.load(Relaxed)) {
            self.slots.iter().zip(row).for_each(|(slot, value)| senses.readings[*slot] = *value);
            decide(controller, &senses, &mut decision);
            let effect = effect(sharing, &senses, &decision);
            if effect != self.effects[update] {
                return Some(((update, effect), decision.commands.first().copied()));
            }
        }
        None
    }
}
