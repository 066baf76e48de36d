//! Asks a brain what it would do in recorded situations, and sets that against what was shown.

use super::demo::{Shown, Take};
use crate::error::Result;
use crate::evaluate::Stop;
use crate::search::{Arena, Played};
use rayon::prelude::*;
use sparrer_brain::Agent;
use sparrer_lang::{Brain, Type, angle};
use sparrer_sim::{Command, Controller, Decision, Scenario, Seed, Situation};
use std::f64::consts::PI;
use std::ops::Range;
use std::sync::Arc;

/// An argument agrees if it is off by no more than this: 5 degrees, or the same share of its size.
const TOLERANCE: f64 = 5.0 / 180.0;
/// A start of the search is about so many situations.
const SITUATIONS_IN_A_START: usize = 100;
/// What a node costs, as a share of the situations. It only tells apart brains that agree about equally.
const COST_OF_A_NODE: f64 = 2e-4;

/// Part of a take. A brain with a state is run from the take's beginning.
#[derive(Clone)]
pub struct Clip<'a> {
    pub take: &'a Take,
    pub scored: Range<usize>,
}

pub struct Examiner<'a> {
    pub sketch: &'a Brain,
    pub scenario: &'a dyn Scenario,
    pub side: usize,
    /// Whether it is the choice of goal that is imitated, where one is shown, and whether the actions are.
    pub judges_goals: bool,
    pub judges_actions: bool,
}

pub struct Answer<'a> {
    pub shown: &'a Shown,
    pub goal: Option<usize>,
    pub commands: &'a [Command],
    pub agrees: bool,
    /// From 0 to 1: how far off its arguments are. It gives the search a slope.
    error: f64,
}

impl Examiner<'_> {
    pub fn has_state(&self) -> bool {
        !(self.sketch.is_reactive() && self.sketch.memories.is_empty())
    }

    pub fn can_judge(&self, shown: &Shown) -> bool {
        (self.judges_goals && shown.goal.is_some()) || (self.judges_actions && !shown.commands.is_empty())
    }

    pub fn real_action(&self, shown: &Shown, command: &Command) -> Option<&'static str> {
        self.scenario.real_action(self.side, &shown.senses.readings, command)
    }

    pub fn examine(&self, brain: &Arc<Brain>, clips: &[Clip], mut note: impl FnMut(&Take, Answer)) {
        let fresh =
            Agent::new(brain.clone(), brain.params_for(Brain::NEUTRAL).expect("every brain has this tactic"));
        let (mut agent, mut decision, has_state) = (fresh.clone(), Decision::default(), self.has_state());
        for Clip { take, scored } in clips {
            if has_state {
                agent.clone_from(&fresh);
            }
            for (at, shown) in
                take.shown.iter().enumerate().take(scored.end).skip(if has_state { 0 } else { scored.start })
            {
                decision.clear();
                agent.update(
                    Situation { senses: &shown.senses, statuses: &[], orders: &[] },
                    &mut decision,
                    None,
                );
                if at >= scored.start && self.can_judge(shown) {
                    note(take, self.judge(shown, agent.running(), &decision.commands));
                }
            }
        }
    }

    fn judge<'a>(
        &self,
        shown: &'a Shown,
        running: Option<(usize, u32)>,
        commands: &'a [Command],
    ) -> Answer<'a> {
        let is_running = |(goal, item): (usize, Option<u32>)| {
            running.is_some_and(|own| own.0 == goal && item.is_none_or(|item| item == own.1))
        };
        let mut agrees = shown.goal.filter(|_| self.judges_goals).is_none_or(is_running);
        let (wanted, mut error) = (if self.judges_actions { &shown.commands[..] } else { &[] }, 0.0);
        for wanted in wanted {
            let own = commands.iter().rfind(|own| own.action == wanted.action);
            let off = own.map_or(1.0, |own| self.distance(wanted, own));
            agrees &= match self.real_action(shown, wanted) {
                Some(action) => own.is_some_and(|own| self.real_action(shown, own) == Some(action)),
                None => off <= TOLERANCE,
            };
            error += off.sqrt();
        }
        Answer {
            shown,
            goal: running.map(|running| running.0),
            commands,
            agrees,
            error: error / wanted.len().max(1) as f64,
        }
    }

    /// That of the worst argument, from 0 to 1. One that was not shown does not count.
    fn distance(&self, wanted: &Command, own: &Command) -> f64 {
        let types =
            self.sketch.role.actions[usize::from(wanted.action)].arguments.iter().map(|argument| argument.ty);
        let pairs = types
            .zip(wanted.arguments.iter().zip(&own.arguments))
            .filter(|(_, (wanted, _))| !wanted.is_nan());
        let distances = pairs.map(|(ty, (&wanted, &own))| match ty {
            _ if wanted == own => 0.0,
            Type::ANGLE => angle::dist(wanted, own).abs() / PI,
            Type::Quantity(_) => ((wanted - own).abs() / wanted.abs().max(own.abs())).min(1.0),
            _ => 1.0,
        });
        distances.fold(0.0, f64::max)
    }
}

/// The play that a search learns from.
pub struct Practice<'a> {
    pub examiner: &'a Examiner<'a>,
    pub clips: &'a [Clip<'a>],
}

impl Practice<'_> {
    /// A small table is always taken whole.
    fn draw(&self, start: Seed) -> Vec<Clip<'_>> {
        if self.clips.len() <= SITUATIONS_IN_A_START
            && self.clips.iter().map(|clip| clip.scored.len()).sum::<usize>() <= SITUATIONS_IN_A_START
        {
            return self.clips.into();
        }
        let (mut drawn, mut situations) = (Vec::new(), 0);
        while situations < SITUATIONS_IN_A_START {
            let pick = |purpose: u64, count: usize| {
                (start.at(drawn.len() as u64).at(purpose).fraction() * count as f64) as usize
            };
            let Clip { take, scored } = self.clips[pick(0, self.clips.len())].clone();
            let one = scored.start + pick(1, scored.len());
            let scored = if self.examiner.has_state() { scored } else { one..one + 1 };
            situations += scored.len();
            drawn.push(Clip { take, scored });
        }
        drawn
    }
}

impl Arena for Practice<'_> {
    fn play(
        &self,
        brains: &[Arc<Brain>],
        starts: &[Seed],
        _: usize,
        stop: &Stop,
    ) -> Result<(Vec<Played>, u64)> {
        let clips: Vec<Clip> = starts.iter().flat_map(|start| self.draw(*start)).collect();
        let played = brains.par_iter().map(|brain| {
            let (mut played, mut count, mut loss) = (Played::default(), 0.0, 0.0);
            self.examiner.examine(brain, if stop.is_set() { &[] } else { &clips }, |_, answer| {
                let cost = f64::from(!answer.agrees) + answer.error;
                (count, loss) = (count + 1.0, loss + cost);
                played.behaviour.numbers([cost]);
            });
            played.summed_cost = starts.len() as f64
                * (loss / f64::max(count, 1.0) + COST_OF_A_NODE * brain.hole_nodes() as f64);
            played
        });
        let played = played.collect();
        stop.check().map(|()| (played, 0))
    }
}
