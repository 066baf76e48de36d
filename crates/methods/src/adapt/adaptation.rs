//! Casts each encounter from a rule base and its learned weights, and learns from how that ended.
//! The weights are written into the brain's text, so an encounter is an ordinary episode and its recording replays.

use super::state::{Encounter, State};
use super::weights;
use crate::winning::Winning;
use sparrer_engine::cast::Seat;
use sparrer_engine::rules::{BREACHES, SUCCESS};
use sparrer_engine::run::Played;
use sparrer_engine::runner::play_each;
use sparrer_engine::setup::Setup;
use sparrer_files::{Document, Error, OutFolder, Result, Source, Stop};
use sparrer_world::{Seed, Starts};
use std::path::PathBuf;
use std::sync::Arc;

const STARTS_FOR_PAR: usize = 40;

/// What an adaptation is asked to do.
#[derive(Clone)]
pub struct Assignment {
    pub folder: PathBuf,
    /// The side or seat that plays the rule base.
    pub cast_by: String,
    /// The win rate to hold. With none, it learns to win.
    pub target: Option<f64>,
    /// It may hold `[adapt]`.
    pub settings: Document,
}

/// It has its folder to itself for as long as it lives.
pub struct Adaptation {
    pub(super) folder: OutFolder,
    pub(super) target: Option<f64>,
    /// With the rule base as it was written.
    pub(super) setup: Setup,
    pub(super) seat: Seat,
    pub(super) state: State,
    result: Winning,
    /// What has changed since the last time, in the rule base or the scenario; and what counts as a win, if nothing says.
    pub edits: Vec<String>,
    /// Whom it plays, for its report: the other side's brains, unless a person or a link takes their place.
    pub opponent: Option<String>,
}

impl Adaptation {
    pub const STATE: &'static str = "adapt.json";
    pub const LEARNED: &'static str = "learned.spar";
    pub const REPORT: &'static str = "report.html";
    pub const FILES: [&'static str; 4] = [Self::STATE, Self::LEARNED, Self::REPORT, OutFolder::LOCK];

    pub fn open(
        setup: &Setup,
        Assignment { folder, cast_by, target, settings }: Assignment,
    ) -> Result<Adaptation> {
        let seat = setup.seat_to_change(&cast_by)?;
        let written = learning_rules(seat);
        if written.len() < 2 {
            let error = seat.source.error("this brain cannot adapt, because it has fewer than two rules");
            return Err(error.help(
                "a goal with a `weight` above 0 is a rule; `sparrer list` shows a built-in rule base",
            ));
        }
        let script_size = seat.brain.script_size(&seat.params(&seat.brain));
        if !(1..written.len()).contains(&script_size) {
            let message =
                format!("a script of {script_size} out of {} rules leaves nothing to learn", written.len());
            let help = "`script_size` must be at least 1, and less than the number of rules";
            return Err(seat.source.error(message).help(help));
        }
        if target.is_some_and(|target| !(0.0..=1.0).contains(&target)) {
            return Err(Error::new("a target is a win rate, from 0 to 1"));
        }
        let result = match Winning::stated(setup, seat.side, [SUCCESS, "won"]) {
            Some(stated) => stated,
            None => {
                // They are the same on each day, so the par is.
                let starts = Seed(0).derive("par").starts(Starts::Training, STARTS_FOR_PAR);
                let starts: Vec<_> = starts.into_iter().map(|seed| (setup, setup.start(seed))).collect();
                Winning::over_par(setup, &cast_by, play_each(&starts, &Stop::default(), |_| {})?.iter())
            }
        };
        let path = folder.join(Self::STATE);
        let (folder, (state, mut edits)) = OutFolder::claim(&folder, |is_empty| {
            let mut state = match path.exists() {
                true => State::load(&path)?,
                false if is_empty => State::new(),
                false => {
                    let help =
                        format!("it has no {} to go on from; choose a new or empty folder", Self::STATE);
                    return Err(OutFolder::not_empty(&folder).help(help));
                }
            };
            state.configure(&settings, &path)?;
            let mut edits = state.adopt(&written, &path)?;
            edits.extend(state.move_to(&setup.name));
            Ok((state, edits))
        })?;
        edits.extend(result.warning(setup, &cast_by, "the rule base as it is written"));
        let opponent = setup.opponents_of(&cast_by);
        Ok(Adaptation {
            opponent,
            folder,
            target,
            setup: setup.clone(),
            seat: seat.clone(),
            state,
            result,
            edits,
        })
    }

    /// The name of its folder.
    pub fn trainee(&self) -> String {
        self.folder.name()
    }

    /// Those that it has learned from, on all days.
    pub fn encounters(&self) -> u64 {
        self.state.encounters
    }

    /// A start that is new for each encounter, and is none of those that `compare` plays.
    pub fn next_start(&self, seed: Seed) -> Seed {
        self.setup.start(seed.derive("encounters").at(self.state.encounters).starts(Starts::Training, 1)[0])
    }

    fn script_size(&self) -> usize {
        self.seat.brain.script_size(&self.seat.params(&self.seat.brain))
    }

    fn useful_ceilings(&self) -> [f64; 2] {
        weights::useful_ceilings(&self.state.weights(), self.script_size())
    }

    /// Rules that weigh more are left out of the next encounter.
    pub(super) fn ceiling(&self) -> Option<f64> {
        let [lowest, highest] = self.useful_ceilings();
        self.target.map(|_| self.state.ceiling.unwrap_or(highest).max(lowest))
    }

    /// The mean weight, as the rule base writes it.
    pub(super) fn scale(&self) -> f64 {
        self.state.rules.iter().map(|rule| rule.written / self.state.rules.len() as f64).sum()
    }

    /// The rule base with its weights, to four digits. Those above the ceiling are 0.
    pub(super) fn text(&self, ceiling: Option<f64>) -> String {
        let weights = self.seat.brain.rules().map(|(_, goal)| {
            let rule = self.state.rules.iter().find(|rule| rule.name == goal.name);
            let drawn = rule.filter(|rule| ceiling.is_none_or(|ceiling| rule.weight <= ceiling));
            let weight = drawn.map_or(0.0, |rule| (rule.weight * self.scale()).min(1e300));
            format!("{weight:.3e}").parse().unwrap_or(weight)
        });
        self.seat.brain.text_with_weights(&weights.collect::<Vec<_>>())
    }

    /// The setup of the next encounter.
    pub fn cast(&self, start: Seed) -> Result<Setup> {
        // A recording knows brains by name, and the other side may play the same rule base as it is written.
        let name = format!("{} (encounter {})", self.seat.source.name, self.state.encounters + 1);
        let source = Source::named(&name, &self.text(self.ceiling()));
        let brain = Arc::new(source.load_brain(std::slice::from_ref(&self.seat.brain.role))?);
        self.setup.with_variant(&self.seat.cast_by, &source, &brain).into_start(start)
    }

    pub fn has_breach(&self, played: &Played) -> bool {
        self.setup
            .side_metric(self.seat.side, BREACHES)
            .is_some_and(|place| played.outcome.metrics[place] > 0.0)
    }

    /// The one that the last encounter had, if this run has none.
    pub fn dropped_target(&self) -> Option<f64> {
        self.state.history.back()?.target.filter(|_| self.target.is_none())
    }

    /// From an encounter that it cast. Gives its result, from 0 for a defeat to 1 for a win.
    pub fn learn(&mut self, setup: &Setup, played: &Played) -> Result<f64> {
        let won = self.result.of(&played.outcome.metrics);
        if !(0.0..=1.0).contains(&won) {
            let (name, side) = (
                &self.setup.metric_names()[self.result.metric],
                &self.setup.scenario.sides()[self.seat.side].name,
            );
            return Err(Error::new(format!(
                "`{name}` was {won}, but to learn from it, it must be from 0 to 1"
            ))
            .help(format!("scale the side's `measure`, or make it a condition, as in --set '{side}.measure={side}.won == 1'")));
        }
        let seats =
            setup.seats.iter().zip(&played.goals_run).filter(|(seat, _)| seat.cast_by == self.seat.cast_by);
        let goals: Vec<&String> =
            seats.flat_map(|(_, goals)| goals).map(|goal| &self.seat.brain.goals[*goal].name).collect();
        let has_breach = self.has_breach(played);
        let (ceiling, script_size, state) = (self.ceiling(), self.script_size(), &mut self.state);
        let (ran, mut weights): (Vec<bool>, _) =
            (state.rules.iter().map(|rule| goals.contains(&&rule.name)).collect(), state.weights());
        let culled =
            weights.iter().filter(|weight| ceiling.is_some_and(|ceiling| **weight > ceiling)).count();
        weights::learn(&mut weights, &ran, if has_breach { 0.0 } else { won }, script_size, &state.settings);
        state.rules.iter_mut().zip(weights).for_each(|(rule, weight)| rule.weight = weight);
        let ran = state.rules.iter().zip(ran).filter(|rule| rule.1).map(|rule| rule.0.name.clone()).collect();
        state.add(Encounter { won, against: self.opponent.clone(), target: self.target, culled, ran });
        if let Some((ceiling, target)) = self.state.ceiling.or(ceiling).zip(self.target) {
            let (useful, settings) = (self.useful_ceilings(), &self.state.settings);
            self.state.ceiling = Some(weights::next_ceiling(ceiling, useful, won, target, settings));
        }
        Ok(won)
    }
}

/// Each with its weight. One that is written with 0 is switched off, and stays so.
fn learning_rules(seat: &Seat) -> Vec<(&str, f64)> {
    let rules = seat.brain.goals.iter().filter_map(|goal| Some((goal.name.as_str(), goal.weight?)));
    rules.filter(|rule| rule.1 > 0.0).collect()
}
