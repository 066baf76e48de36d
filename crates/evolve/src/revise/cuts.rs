//! The ways of making a brain's text shorter.

use super::{Edit, Freedom, Reviser, with_conditions};
use sparrer_lang::{Brain, Outline, Span, edited};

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
