//! The ways of making a brain's text shorter.

use super::{Edit, Freedom, Reviser, with_conditions};
use sparrer_lang::{Brain, Outline, Span, edited};

/// A brain as it plays with these params, in one text with no tactics, holes or comments, and nothing that it does not use.
pub fn bare(brain: &Brain, params: &[f64]) -> Option<Brain> {
    let written = brain.params_for(Brain::NEUTRAL).ok()?;
    let changed: Vec<_> =
        params.iter().copied().enumerate().filter(|(at, value)| written[*at] != *value).collect();
    let text = brain.text_with_params(Brain::NEUTRAL, &changed);
    let text = Outline::of(&text)?.written_out(false, |declaration| declaration.word != "tactic");
    let holes = Outline::of(&text)?.declarations.into_iter().flat_map(|declaration| declaration.holes);
    Brain::load(&without_unused(&edited(&text, holes))?, std::slice::from_ref(&brain.role)).ok()
}

pub(super) fn without_unused(text: &str) -> Option<String> {
    let outline = Outline::of(text)?;
    let mut used = vec![Brain::SCRIPT_SIZE];
    let mut pending: Vec<_> = outline.goals().collect();
    while let Some(declaration) = pending.pop() {
        for name in &declaration.uses {
            if !used.contains(name) {
                used.push(name);
                pending.extend(outline.declarations.iter().filter(|other| other.name == *name));
            }
        }
    }
    // A contact's intent needs the model, which need not be named.
    let has_model =
        outline.declarations.iter().any(|declaration| declaration.span.of(text).contains(".intent"));
    Some(outline.written_out(false, |it| {
        it.word == "goal" || used.contains(&it.name) || (it.word == "model" && has_model)
    }))
}

/// With the separator that follows it.
pub(super) fn without_clause(outline: &Outline, clause: Span) -> Edit {
    let rest = outline.text[clause.end..].trim_start_matches(|c: char| c == ';' || c.is_whitespace());
    (Span::new(clause.start, outline.text.len() - rest.len()), String::new())
}

impl Reviser<'_> {
    pub(super) fn cuts_in(&self, outline: &Outline) -> Vec<Edit> {
        let mut cuts = Vec::new();
        for declaration in &outline.declarations {
            let (is_own, conditions) = (self.is_own(declaration), &declaration.clauses.conditions);
            for place in (0..conditions.len())
                .filter(|place| is_own || self.is_added(&conditions[*place], declaration.name))
            {
                let others = [&conditions[..place], &conditions[place + 1..]].concat();
                cuts.extend(with_conditions(outline, declaration, &others));
            }
            if is_own {
                let start = outline.text[..declaration.span.start].trim_end().len();
                cuts.extend(
                    (declaration.word == "goal")
                        .then(|| (Span::new(start, declaration.span.end), String::new())),
                );
                cuts.extend(declaration.clauses.margin.map(|margin| without_clause(outline, margin)));
                cuts.extend(declaration.lifts.iter().cloned());
            }
        }
        cuts
    }

    /// Of a condition in one of the sketch's goals.
    fn is_added(&self, condition: &str, goal: &str) -> bool {
        let Freedom::Holes { sketch, .. } = self.freedom else { return true };
        let written = Outline::of(&sketch.text);
        let written = written.iter().flat_map(Outline::goals).filter(|written| written.name == goal);
        let is_hole = |condition: &str| condition.starts_with("evolve(");
        is_hole(condition) && !written.flat_map(|goal| &goal.clauses.conditions).any(|own| is_hole(own))
    }

    /// Each cut that leaves a brain, with that brain. Those that leave least come first, and no two leave the same.
    pub fn cuts(&self, brain: &Brain) -> Vec<(Edit, Brain)> {
        let cuts = Outline::of(&brain.text).map(|outline| self.cuts_in(&outline)).unwrap_or_default();
        let mut cuts: Vec<_> =
            cuts.into_iter().filter_map(|cut| Some((cut.clone(), self.cut(brain, &[cut])?))).collect();
        cuts.sort_by_cached_key(|(_, shorter)| (super::size(shorter), shorter.text.clone()));
        cuts.dedup_by(|one, other| one.1.text == other.1.text);
        cuts
    }

    /// With each of these cuts that overlaps no earlier one.
    pub fn cut(&self, brain: &Brain, cuts: &[Edit]) -> Option<Brain> {
        let mut apart: Vec<Edit> = Vec::new();
        for cut in cuts {
            if apart.iter().all(|(span, _)| span.end <= cut.0.start || cut.0.end <= span.start) {
                apart.push(cut.clone());
            }
        }
        self.load(&edited(&brain.text, apart), Some(brain))
    }
}
