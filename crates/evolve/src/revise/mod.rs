//! Breeds whole brains by editing their texts: numbers move, and conditions and goals come and go.
//! Every child is a file that a person could have written, and is checked by loading it.

mod cuts;
mod goals;
mod numbers;
mod steps;
mod tidy;
mod vocabulary;

pub use numbers::Dials;
pub use tidy::{bare, compact, with_digits};
pub use vocabulary::{Observed, Vocabulary};

use crate::{Search, Settings};
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, RngExt};
use sparrer_lang::{Brain, Declaration, HoleKind, Outline, Span, edited};

const TRIES: usize = 20;
/// No child has more goals than this, or than its parent.
const MOST_GOALS: usize = 24;
const MOST_CONDITIONS: usize = 6;

/// A part of a text, and what takes its place.
pub type Edit = (Span, String);

/// What may be changed.
pub enum Freedom<'a> {
    All,
    /// The sketch's holes, its open goals, and what has been added to it. `with_structure`, any goal may get conditions, and goals may be added.
    Holes {
        sketch: &'a Brain,
        open: &'a [usize],
        settings: &'a Settings,
        with_structure: bool,
    },
}

pub struct Reviser<'a> {
    pub vocabulary: Vocabulary,
    pub freedom: Freedom<'a>,
}

/// A measure of how much there is to read.
pub fn size(brain: &Brain) -> usize {
    brain.nodes() + brain.params.len() + brain.goals.iter().map(|goal| goal.steps.len()).sum::<usize>()
}

impl Reviser<'_> {
    /// `None` if it does not check, or has a step that can never run which `parent` has not.
    fn load(&self, text: &str, parent: Option<&Brain>) -> Option<Brain> {
        let text = if matches!(self.freedom, Freedom::All) { &tidy::without_unused(text)? } else { text };
        let brain = Brain::load(text, std::slice::from_ref(&self.vocabulary.role)).ok()?;
        let dead = parent.map_or(0, |parent| parent.dead_steps().len());
        (brain.dead_steps().len() <= dead && brain.check_runnable().is_ok()).then_some(brain)
    }

    /// A small brain from the role alone.
    pub fn sketch(&self, rng: &mut impl Rng) -> Option<Brain> {
        (0..TRIES).find_map(|_| self.load(&self.vocabulary.sketch(rng)?, None))
    }

    /// It differs from its parent, and takes after its mate in some of what they share.
    pub fn child(&self, parent: &Brain, mate: &Brain, rng: &mut impl Rng) -> Option<Brain> {
        (0..TRIES).find_map(|_| {
            let mut text = parent.text.to_string();
            if rng.random() {
                text = self.crossed(&Outline::of(&text)?, &Outline::of(&mate.text)?, rng);
            }
            let outline = Outline::of(&text)?;
            let text = match rng.random_range(0..20) {
                0..10 => edited(&text, self.nudges(&outline.declarations, rng)),
                10..12 if matches!(self.freedom, Freedom::Holes { .. }) => {
                    self.with_other_tree(&text, rng)?
                }
                _ if !self.takes_any() && !outline.is_open() => return None,
                10..13 => {
                    let cuts = self.cuts_in(&outline);
                    let saving = |(span, new): &Edit| (span.end - span.start).saturating_sub(new.len()) + 1;
                    edited(&text, [cuts.choose_weighted(rng, saving).ok()?.clone()])
                }
                13..15 => edited(&text, [self.with_condition(&outline, rng)?]),
                _ if !self.takes_any() && !outline.takes_goals => return None,
                15..17 => edited(&text, [self.with_copied_goal(&outline, rng)?]),
                _ => {
                    let goal = self.vocabulary.reflex(rng)?;
                    edited(&text, [addition(&outline, &goal.name, &goal.rest)?])
                }
            };
            self.load(&text, Some(parent)).filter(|child| child.text != parent.text)
        })
    }

    /// As [`Reviser::child`], but a goal's steps may change too.
    pub fn freer_child(&self, parent: &Brain, mate: &Brain, rng: &mut impl Rng) -> Option<Brain> {
        let outline = Outline::of(&parent.text).filter(|_| rng.random_ratio(2, 5));
        let with_other_steps = outline.and_then(|outline| {
            (0..TRIES).find_map(|_| {
                let text = edited(outline.text, [self.with_other_steps(&outline, rng)?]);
                self.load(&text, Some(parent)).filter(|child| child.text != parent.text)
            })
        });
        with_other_steps.or_else(|| self.child(parent, mate, rng))
    }

    /// Whether conditions and goals may be added where nothing is marked.
    fn takes_any(&self) -> bool {
        !matches!(self.freedom, Freedom::Holes { with_structure: false, .. })
    }

    /// Whether all of it may change.
    fn is_own(&self, declaration: &Declaration) -> bool {
        let Freedom::Holes { sketch, .. } = self.freedom else { return true };
        let is_added = || sketch.goals.iter().all(|goal| goal.name != declaration.name);
        declaration.word == "goal" && (declaration.is_open || is_added())
    }

    /// Numbers meet half way, which averages out the luck that each parent had.
    fn crossed(&self, own: &Outline, mate: &Outline, rng: &mut impl Rng) -> String {
        let mut edits = Vec::new();
        for other in &mate.declarations {
            let same =
                own.declarations.iter().find(|same| (same.word, same.name) == (other.word, other.name));
            let text = other.span.of(mate.text);
            match same {
                Some(same) if numbers::shape(own, same) == numbers::shape(mate, other) => {
                    edits.extend(numbers::between(same, other));
                }
                Some(same) if rng.random_ratio(1, 3) => edits.push((same.span, text.into())),
                None if other.word == "goal"
                    && rng.random_ratio(1, 3)
                    && own.goals().count() < MOST_GOALS =>
                {
                    edits.extend(own.goals().last().map(|last| (after(own, last), format!("\n\n{text}"))));
                }
                _ => {}
            }
        }
        edited(own.text, edits)
    }

    /// With one of the sketch's expressions bred as a search of holes would breed it.
    fn with_other_tree(&self, text: &str, rng: &mut impl Rng) -> Option<String> {
        let Freedom::Holes { settings, .. } = self.freedom else { return None };
        let brain = Brain::load(text, std::slice::from_ref(&self.vocabulary.role)).ok()?;
        let trees =
            (0..brain.holes.len()).filter(|hole| matches!(brain.holes[*hole].kind, HoleKind::Expression(_)));
        let search = Search::new(&brain, settings).ok()?.only_in(&[trees.choose(rng)?]);
        Some(brain.text_with(&search.tidied(search.mutant(search.written()?, rng))))
    }

    fn with_condition(&self, outline: &Outline, rng: &mut impl Rng) -> Option<Edit> {
        let goal = outline.goals().choose(rng).filter(|goal| self.takes_any() || self.is_own(goal))?;
        let new = self.vocabulary.condition(goal.clauses.each, rng)?;
        let mut conditions = goal.clauses.conditions.clone();
        let last = conditions.last().filter(|_| self.is_own(goal)).cloned();
        match last.filter(|_| rng.random()) {
            Some(last) => {
                *conditions.last_mut()? = if rng.random() { new } else { format!("({last} or {new})") }
            }
            None => conditions.push(if self.is_own(goal) { new } else { format!("evolve({new})") }),
        }
        with_conditions(outline, goal, &conditions).filter(|_| conditions.len() <= MOST_CONDITIONS)
    }

    /// A goal for a special case of another, with other numbers and a higher desire.
    fn with_copied_goal(&self, outline: &Outline, rng: &mut impl Rng) -> Option<Edit> {
        let goal = outline.goals().choose(rng)?;
        let new = self.vocabulary.condition(goal.clauses.each, rng)?;
        let conditions = [&goal.clauses.conditions[..], &[new]].concat();
        let alone = |text: &str| format!("role {}\n{text}", outline.role);
        let (span, when) = with_conditions(outline, goal, &conditions)?;
        let text = alone(
            &[&outline.text[goal.span.start..span.start], &when, &outline.text[span.end..goal.span.end]]
                .concat(),
        );
        let text = edited(&text, Outline::of(&text)?.declarations.swap_remove(0).holes);
        let copy = Outline::of(&text)?.declarations.swap_remove(0);
        let desire = copy.clauses.desire?;
        let is_outside = |edit: &Edit| edit.0.end <= desire.start || edit.0.start >= desire.end;
        let free = Reviser { vocabulary: self.vocabulary.clone(), freedom: Freedom::All };
        let nudges = free.nudges(std::slice::from_ref(&copy), rng).into_iter().filter(is_outside);
        let higher =
            format!("desire {} * ({})", [1.5, 3.0].choose(rng)?, desire.of(&text)["desire".len()..].trim());
        let text = edited(&text, nudges.chain([(desire, higher)]));
        addition(
            outline,
            goal.name,
            text.split_once('\n')?.1.split_once("goal")?.1.trim_start().strip_prefix(goal.name)?,
        )
    }
}

/// Past a declaration and its comment.
fn after(outline: &Outline, declaration: &Declaration) -> Span {
    let rest = outline.text[declaration.span.end..].split(['\n', '\r']).next().unwrap_or_default();
    let end = declaration.span.end + if rest.trim_start().starts_with('#') { rest.len() } else { 0 };
    Span::new(end, end)
}

/// A new goal after the others, under a name that is free. `rest` follows the name.
fn addition(outline: &Outline, name: &str, rest: &str) -> Option<Edit> {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
    let mut names = [name.into()].into_iter().chain((2..).map(|number| format!("{stem}_{number}")));
    let name = names.find(|name| outline.goals().all(|goal| goal.name != name))?;
    let last = outline.goals().last().filter(|_| outline.goals().count() < MOST_GOALS)?;
    let mark = if outline.takes_goals { "evolve " } else { "" };
    Some((after(outline, last), format!("\n\n{mark}goal {name}{rest}")))
}

/// Gives a goal this `when`, or none.
fn with_conditions(outline: &Outline, goal: &Declaration, conditions: &[String]) -> Option<Edit> {
    const LONGEST_LINE: usize = 110;
    let mut when = format!("when {}", conditions.join(" and "));
    if when.len() > LONGEST_LINE && conditions.len() > 1 {
        let (first, rest) = conditions.split_at(conditions.len().div_ceil(2));
        when = format!("when ({}\n        and {})", first.join(" and "), rest.join(" and "));
    }
    Some(match (goal.clauses.when, goal.clauses.desire?) {
        (Some(old), _) if conditions.is_empty() => cuts::without_clause(outline, old),
        (Some(old), _) => (old, when),
        (None, desire) => {
            let line = outline.text[..desire.start].rsplit('\n').next().unwrap_or_default();
            let separator = if line.trim().is_empty() { format!("\n{line}") } else { "; ".into() };
            (Span::new(desire.start, desire.start), when + &separator)
        }
    })
}
