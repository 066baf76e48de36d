//! A sketch with its demonstrations: what can be learned from them, and which of them are held out.

use super::Settings;
use super::agreement::{Clip, Examiner};
use super::demo::Demos;
use sparrer_engine::setup::Setup;
use sparrer_files::{Result, Source};
use sparrer_lang::{Brain, HoleKind, Node};
use sparrer_view::counted;
use sparrer_world::Seed;
use std::collections::BTreeMap;
use std::sync::Arc;

/// One part in this many is held out.
const HELD_OUT: usize = 4;

pub struct Lesson<'a> {
    pub source: &'a Arc<Source>,
    pub sketch: &'a Brain,
    pub demos: &'a Demos,
    /// The world in which the play took place, if that is known.
    pub setup: Option<&'a Setup>,
    pub seed: Seed,
}

impl Lesson<'_> {
    /// Keeps the search from what cannot be learned: chance, and all that the demonstrations lack.
    pub fn narrow(&self, settings: &mut Settings) {
        let scopes =
            self.sketch.holes.iter().filter_map(|hole| {
                if let HoleKind::Expression(scope) = &hole.kind { Some(scope) } else { None }
            });
        let is_unfit = |name: &String| {
            self.demos.missing.contains(name)
                || self.demos.giveaways.contains(name.as_str())
                || ["random", "dt"].contains(&name.as_str())
        };
        let leaves = scopes
            .clone()
            .flat_map(|scope| &scope.leaves)
            .map(|leaf| &leaf.name)
            .filter(|name| is_unfit(name));
        // Where sensors are missing, so may be items and their fields.
        let lists = scopes
            .flat_map(|scope| &scope.lists)
            .map(|list| &list.name)
            .filter(|_| !self.demos.missing.is_empty());
        let search = &mut settings.method.search;
        for name in leaves.chain(lists) {
            if !search.without.contains(name) && !search.leaves.contains(name) {
                search.without.push(name.clone());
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

    /// A warning for each table in which some rows show nothing to agree with.
    pub fn unjudged_rows(&self) -> Vec<String> {
        let (examiner, mut lines) = (self.examiner(), BTreeMap::<usize, Vec<usize>>::new());
        let typed =
            self.demos.stretches.iter().filter(|stretch| self.demos.typed_files.contains(&stretch.file));
        for stretch in typed {
            let unjudged = stretch.shown.iter().filter(|shown| !examiner.can_judge(shown));
            lines.entry(stretch.file).or_default().extend(unjudged.filter_map(|shown| shown.line));
        }
        let warnings = lines.into_iter().filter_map(|(file, lines)| {
            let (file, first) = (self.demos.files[file].display(), lines.iter().min()?);
            let rows = counted(lines.len(), "row");
            Some(format!(
                "{file}: nothing is learned from {rows} with no goal or action, first on line {first}"
            ))
        });
        warnings.collect()
    }

    pub(super) fn examiner(&self) -> Examiner<'_> {
        let sketch = self.sketch;
        let world = self.setup.and_then(|setup| {
            let side =
                setup.scenario.sides().iter().position(|side| side.role.name() == sketch.role.name())?;
            Some((&*setup.scenario, side))
        });
        let shown = || self.demos.stretches.iter().flat_map(|stretch| &stretch.shown);
        let judges_goals = sketch.goals.len() > 1 && shown().any(|shown| shown.goal.is_some());
        // Where only the choice of goal is open, the actions could add nothing but noise.
        let mut acting = sketch.with_holes(&[]);
        for goal in &mut acting.goals {
            (goal.conditions, goal.desire, goal.margin) = (Vec::new(), [Node::Truth(true)].into(), None);
        }
        let has_param_hole = sketch.holes.iter().any(|hole| matches!(hole.kind, HoleKind::Constant(_)));
        let shapes_actions = has_param_hole || !acting.usage().holes.is_empty();
        let judges_actions = (!judges_goals || shapes_actions) && shown().any(|shown| shown.tells_actions());
        Examiner { sketch, world, judges_goals, judges_actions }
    }

    /// What to learn from, and what to hold out: whole files if there are enough, or else whole stretches, or else each stretch's end.
    pub(super) fn split(&self, examiner: &Examiner) -> Result<[Vec<Clip<'_>>; 2]> {
        let stretches: Vec<_> = self
            .demos
            .stretches
            .iter()
            .filter(|stretch| stretch.shown.iter().any(|shown| examiner.can_judge(shown)))
            .collect();
        let by_file = self.demos.files.len() >= HELD_OUT && !self.demos.is_taught;
        let mut groups: Vec<usize> =
            (0..if by_file { self.demos.files.len() } else { stretches.len() }).collect();
        groups.sort_by_key(|group| self.seed.derive("held out").at(*group as u64).0);
        let mut is_held = vec![false; groups.len()];
        groups[..groups.len() / HELD_OUT].iter().for_each(|group| is_held[*group] = true);

        // More episodes come with each round, and none that an earlier pupil learned from may come to be held out.
        if self.demos.is_taught {
            is_held = (0..groups.len())
                .map(|group| (group + group / HELD_OUT) % HELD_OUT == HELD_OUT - 1)
                .collect();
        }

        let mut parts = [Vec::new(), Vec::new()];
        for (index, stretch) in stretches.into_iter().enumerate() {
            let length = stretch.shown.len();
            let cut = match is_held[if by_file { stretch.file } else { index }] {
                _ if groups.len() < HELD_OUT => length - length / HELD_OUT,
                true => 0,
                false => length,
            };
            for (part, scored) in parts.iter_mut().zip([0..cut, cut..length]) {
                let rows: Vec<usize> =
                    scored.filter(|row| examiner.can_judge(&stretch.shown[*row])).collect();
                part.extend((!rows.is_empty()).then_some(Clip { stretch, rows }));
            }
        }
        if parts.iter().any(Vec::is_empty) {
            let message = "the demonstrations show too little of this sketch's goals or actions to learn from some and test on others";
            return Err(self.source.error(message).help(format!("give at least {HELD_OUT} situations")));
        }
        Ok(parts)
    }
}
