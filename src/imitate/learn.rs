//! Holds some of the play out, searches for the brain that agrees best with the rest, and tries it on both.

use super::agreement::{Answer, Clip, Examiner, Practice};
use super::demo::{Demos, Shown};
use crate::error::{Error, Result};
use crate::evaluate::Stop;
use crate::experiment::Progress;
use crate::search::{Lineage, Method, Searcher, Training, Tuning, Validation};
use crate::setup::Setup;
use crate::source::Source;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;
use sparrer_evolve::Search;
use sparrer_lang::{Brain, Diagnostic, HoleKind, Node};
use sparrer_sim::{Command, Seed};
use sparrer_view::Tried;
use std::sync::Arc;

/// One part in this many is held out.
const HELD_OUT: usize = 4;
const BRAINS_KEPT: usize = 20;
const MISSES_LISTED: usize = 10;

#[derive(Clone, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    #[default(sparrer_evolve::Settings { population: 2000, generations: 60, drop_twins: true, max_nodes: 40, ..Default::default() })]
    pub search: sparrer_evolve::Settings,
    #[default(Training { starts: vec![1, 4], keep: 0.25, fresh: true })]
    pub training: Training,
    pub validation: Validation,
    #[default(Tuning { population: Some(24), starts: Some(20), step: 0.05, ..Default::default() })]
    pub tuning: Tuning,
}

impl Settings {
    pub fn method(&self) -> Method<'_> {
        Method {
            search: &self.search,
            training: &self.training,
            validation: &self.validation,
            tuning: &self.tuning,
        }
    }
}

pub struct Lesson<'a> {
    pub source: &'a Arc<Source>,
    pub sketch: &'a Brain,
    pub demos: &'a Demos,
    /// The world in which the play took place.
    pub setup: &'a Setup,
    pub seed: Seed,
}

pub struct Imitation {
    pub champion: Brain,
    /// The texts of the last generation's best.
    pub population: Vec<String>,
    pub lineage: Lineage,
    pub training: Tried,
    pub held_out: Tried,
}

impl Lesson<'_> {
    /// Keeps the search from what cannot be learned: chance, and all that the demonstrations lack.
    pub fn narrow(&self, settings: &mut Settings) {
        let scopes =
            self.sketch.holes.iter().filter_map(|hole| {
                if let HoleKind::Expression(scope) = &hole.kind { Some(scope) } else { None }
            });
        let is_unfit =
            |name: &String| self.demos.missing.contains(name) || ["random", "dt"].contains(&name.as_str());
        for leaf in scopes.flat_map(|scope| &scope.leaves) {
            let search = &mut settings.search;
            if is_unfit(&leaf.name)
                && !search.without.contains(&leaf.name)
                && !search.leaves.contains(&leaf.name)
            {
                search.without.push(leaf.name.clone());
            }
        }
    }

    /// The sensors that the written parts of the sketch need in order to choose or act, and that the demonstrations lack.
    pub fn lacking(&self) -> Vec<String> {
        let mut sketch = self.sketch.with_holes(&[]);
        if !self.examiner().judges_actions {
            sketch.goals.iter_mut().for_each(|goal| goal.steps.clear());
        }
        sketch.sensors_used().into_iter().filter(|name| self.demos.missing.contains(name)).collect()
    }

    fn examiner(&self) -> Examiner<'_> {
        let (sketch, scenario) = (self.sketch, &*self.setup.scenario);
        let side = scenario
            .sides()
            .iter()
            .position(|side| side.role.name() == sketch.role.name())
            .expect("the world has the role");
        let shown = || self.demos.takes.iter().flat_map(|take| &take.shown);
        let judges_goals = sketch.goals.len() > 1 && shown().any(|shown| shown.goal.is_some());
        // Where only the choice of goal is open, the actions could add nothing but noise.
        let mut acting = sketch.with_holes(&[]);
        for goal in &mut acting.goals {
            (goal.conditions, goal.desire, goal.margin) = (Vec::new(), [Node::Truth(true)].into(), None);
        }
        let has_param_hole = sketch.holes.iter().any(|hole| matches!(hole.kind, HoleKind::Constant(_)));
        let shapes_actions = has_param_hole || !acting.usage().holes.is_empty();
        let judges_actions =
            (!judges_goals || shapes_actions) && shown().any(|shown| !shown.commands.is_empty());
        Examiner { sketch, scenario, side, judges_goals, judges_actions }
    }

    /// What to learn from, and what to hold out: whole files if there are enough, or else whole takes, or else each take's end.
    fn split(&self, examiner: &Examiner) -> Result<[Vec<Clip<'_>>; 2]> {
        let takes: Vec<_> = self
            .demos
            .takes
            .iter()
            .filter(|take| take.shown.iter().any(|shown| examiner.can_judge(shown)))
            .collect();
        let by_file = self.demos.files.len() >= HELD_OUT;
        let mut groups: Vec<usize> =
            (0..if by_file { self.demos.files.len() } else { takes.len() }).collect();
        groups.sort_by_key(|group| self.seed.derive("held out").at(*group as u64).0);
        let mut is_held = vec![false; groups.len()];
        groups[..groups.len() / HELD_OUT].iter().for_each(|group| is_held[*group] = true);

        let mut parts = [Vec::new(), Vec::new()];
        for (index, take) in takes.into_iter().enumerate() {
            let length = take.shown.len();
            let cut = match is_held[if by_file { take.file } else { index }] {
                _ if groups.len() < HELD_OUT => length - length / HELD_OUT,
                true => 0,
                false => length,
            };
            for (part, scored) in parts.iter_mut().zip([0..cut, cut..length]) {
                part.extend(
                    take.shown[scored.clone()]
                        .iter()
                        .any(|shown| examiner.can_judge(shown))
                        .then_some(Clip { take, scored }),
                );
            }
        }
        if parts.iter().any(Vec::is_empty) {
            let message = "the demonstrations show too little of this sketch's goals or actions to learn from some and test on others";
            return Err(Error::within(
                self.source,
                Diagnostic::new(message).help(format!("give at least {HELD_OUT} situations")),
            ));
        }
        Ok(parts)
    }

    /// The settings must have been checked against the sketch.
    pub fn learn(&self, settings: &Settings, stop: &Stop, progress: impl Fn(Progress)) -> Result<Imitation> {
        let (examiner, sketch) = (self.examiner(), self.sketch);
        let [training, held_out] = self.split(&examiner)?;
        let practice = Practice { examiner: &examiner, clips: &training };
        let search = Search::new(sketch, &settings.search).expect("the settings were checked");
        let mut searcher = Searcher::new(search, settings.method(), self.seed, 1.0, stop);
        for _ in 0..settings.search.generations {
            searcher.add_generation(&practice)?;
            progress(Progress::Evolved(&searcher.lineage.history));
        }
        progress(Progress::Validating);
        let best = searcher.best(&practice)?;
        let tuned = searcher.tuned(best, [&practice, &practice], |_, _| Ok(()))?;
        let champion = Source::named("champion", &sketch.text_with(&tuned))
            .load_brain(std::slice::from_ref(&sketch.role))?;
        let champion = champion.simplified_holes();

        let population = searcher
            .lineage
            .finalists(BRAINS_KEPT)
            .into_iter()
            .map(|texts| sketch.text_with(&searcher.genome(texts)))
            .collect();
        let [training, held_out] =
            [training.as_slice(), &held_out].map(|clips| self.try_on(&examiner, &champion, clips));
        Ok(Imitation { champion, population, lineage: searcher.lineage, training, held_out })
    }

    fn try_on(&self, examiner: &Examiner, brain: &Brain, clips: &[Clip]) -> Tried {
        let name = |shown: &Shown, goal: Option<usize>, commands: &[Command]| match (goal, commands.last()) {
            (goal, _) if examiner.judges_goals && shown.goal.is_some() => {
                goal.map_or("no goal", |goal| &brain.goals[goal].name).to_string()
            }
            (_, Some(command)) => examiner
                .real_action(shown, command)
                .unwrap_or(&brain.role.actions[usize::from(command.action)].name)
                .into(),
            (_, None) => "no action".into(),
        };
        let mut tried = Tried::default();
        examiner.examine(
            &Arc::new(brain.clone()),
            clips,
            |take, Answer { shown, goal, commands, agrees, .. }| {
                let (wanted, mut done) = (
                    name(shown, shown.goal.map(|goal| goal.0), &shown.commands),
                    name(shown, goal, commands),
                );
                if !agrees && done == wanted {
                    done += ", but not as shown";
                }
                if !agrees && tried.misses.len() < MISSES_LISTED {
                    tried.misses.push(format!(
                        "{}, line {}: {done}, where {wanted} was shown",
                        self.demos.files[take.file].display(),
                        shown.line
                    ));
                }
                *tried.counts.entry((wanted, done)).or_default() += 1;
                (tried.situations, tried.agreed) = (tried.situations + 1, tried.agreed + usize::from(agrees));
            },
        );
        tried
    }
}
