//! The ways of making a brain's text shorter.

use super::{Edit, Freedom, Reviser, with_conditions};
use sparrer_lang::{Brain, Declaration, Outline, Span, edited};

/// With the separator that follows it.
pub(super) fn without_clause(outline: &Outline, clause: Span) -> Edit {
    let rest = outline.text[clause.end..].trim_start_matches(|c: char| c == ';' || c.is_whitespace());
    (Span::new(clause.start, outline.text.len() - rest.len()), String::new())
}

/// Of a condition in one of the sketch's goals.
fn is_added(condition: &str, goal: &str, written: &[Declaration]) -> bool {
    let is_hole = |condition: &str| condition.starts_with("evolve(");
    let mut own =
        written.iter().filter(|written| written.name == goal).flat_map(|goal| &goal.clauses.conditions);
    is_hole(condition) && !own.any(|own| is_hole(own))
}

impl Reviser<'_> {
    /// Of a sketch's own parts, only a hole that has grown can be cut.
    pub(super) fn cuts_in(&self, outline: &Outline) -> Vec<Edit> {
        let written = match self.freedom {
            Freedom::Holes { sketch, .. } => {
                Outline::of(&sketch.text).map(|outline| outline.declarations).unwrap_or_default()
            }
            Freedom::All => Vec::new(),
        };
        let mut cuts = Vec::new();
        for declaration in &outline.declarations {
            let (is_own, conditions) = (self.is_own(declaration), &declaration.clauses.conditions);
            for place in (0..conditions.len())
                .filter(|place| is_own || is_added(&conditions[*place], declaration.name, &written))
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
            } else if written
                .iter()
                .any(|old| old.name == declaration.name && old.lifts.len() < declaration.lifts.len())
            {
                let is_in_hole = |(span, _): &&Edit| {
                    declaration.holes.iter().any(|(hole, _)| hole.start < span.start && span.end < hole.end)
                };
                cuts.extend(declaration.lifts.iter().filter(is_in_hole).cloned());
            }
        }
        cuts
    }

    /// The cuts that leave a brain. Those that leave least come first, and no two leave the same.
    pub fn cuts(&self, brain: &Brain) -> Vec<Edit> {
        let cuts = Outline::of(&brain.text).map(|outline| self.cuts_in(&outline)).unwrap_or_default();
        let left = |cut: Edit| {
            self.cut(brain, std::slice::from_ref(&cut)).map(|left| (super::size(&left), left.text, cut))
        };
        let mut cuts: Vec<_> = cuts.into_iter().filter_map(left).collect();
        cuts.sort_by(|one, other| (one.0, &one.1).cmp(&(other.0, &other.1)));
        cuts.dedup_by(|one, other| one.1 == other.1);
        cuts.into_iter().map(|(.., cut)| cut).collect()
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
