//! Changes what a goal does: all of its steps, one of them, or one argument.

use super::goals::{ITEM, Subject};
use super::vocabulary::Word;
use super::{Edit, Reviser, cuts};
use crate::grammar::rounded;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, RngExt};
use sparrer_lang::{Call, Declaration, Outline, Span, Type};

impl Reviser<'_> {
    pub(super) fn with_other_steps(&self, outline: &Outline, rng: &mut impl Rng) -> Option<Edit> {
        let (goal, words) = (outline.goals().filter(|goal| self.is_own(goal)).choose(rng)?, &self.vocabulary);
        let list =
            goal.clauses.each.and_then(|[_, name]| words.role.lists.iter().position(|list| list.0 == name));
        let (subject, call) = (Subject { list, thing: "" }, goal.calls.choose(rng)?);
        let (old, any) = (call.span.of(outline.text), rng.random_range(0..words.role.actions.len()));
        let is_alone = goal.clauses.steps.of(outline.text).trim() == old;
        let own = words.role.actions.iter().position(|action| action.name == call.name);
        let (span, new) = match rng.random_range(0..10) {
            0 => {
                let steps = match list.filter(|_| rng.random()) {
                    Some(list) => words.engagement(list, rng)?,
                    None => words.conduct(subject, rng)?,
                };
                (goal.clauses.steps, format!(" {steps}"))
            }
            1 => (call.span, words.call(any, subject, rng)?),
            2 if !is_alone => return Some(cuts::without_clause(outline, call.span)),
            2..4 => {
                let both = format!("{}; {old}", words.call(any, subject, rng).filter(|_| own != Some(any))?);
                let word = ["parallel", "sequence"].choose(rng)?;
                (call.span, if is_alone { format!("{word} {{ {both} }}") } else { both })
            }
            4..7 => (call.span, words.call(own?, subject, rng)?),
            _ => return self.with_added_term(outline, (goal, list), call, rng),
        };
        Some((span, with_item_of(goal, &new)))
    }

    /// An argument comes to follow one more sensor.
    fn with_added_term(
        &self,
        outline: &Outline,
        (goal, list): (&Declaration, Option<usize>),
        call: &Call,
        rng: &mut impl Rng,
    ) -> Option<Edit> {
        let words = &self.vocabulary;
        let action = words.role.actions.iter().find(|action| action.name == call.name)?;
        let (span, argument): (&Span, _) = call.arguments.iter().zip(&action.arguments).choose(rng)?;
        let (owner, word) = match list.filter(|_| rng.random()) {
            Some(list) => (format!("{ITEM}."), words.telling_field(list, rng)?),
            None => (String::new(), words.telling_sensor(rng)?),
        };
        let size = libm::exp(rng.random_range(-3.0..0.5)) * self.usual_size(argument.ty);
        let term = self.term(&format!("{owner}{}", word.name), word, (size, argument.ty))?;
        let sign = if rng.random() { '+' } else { '-' };
        Some((*span, format!("{} {sign} {}", span.of(outline.text), with_item_of(goal, &term))))
    }

    fn usual_size(&self, ty: Type) -> f64 {
        let alike = self.vocabulary.sensors.iter().filter(|word| word.ty == ty && ty != Type::NUMBER);
        alike
            .filter_map(|word| word.range)
            .map(|[low, high]| (high - low) / 2.0)
            .reduce(f64::min)
            .unwrap_or(1.0)
    }

    /// It has about this size where the word is at its largest.
    fn term(&self, name: &str, word: &Word, (size, ty): (f64, Type)) -> Option<String> {
        let role = &self.vocabulary.role;
        let unit = &role.units[usize::from(role.usual_unit(ty)?)];
        let amount =
            |size: f64| format!("{} {}", rounded(size / unit.scale), unit.name).trim_end().to_string();
        if word.ty == Type::Bool {
            return Some(format!("if({name}, {}, {})", amount(size), amount(0.0)));
        }
        let largest = word.range.map(|[low, high]| low.abs().max(high.abs())).filter(|it| *it > 0.0)?;
        Some(match word.ty {
            Type::NUMBER => format!("{} * {name}", amount(size / largest)),
            own if own == ty => format!("{} * {name}", rounded(size / largest)),
            _ => format!("{} * {name} / {}", amount(size), self.vocabulary.literal(word, largest)?),
        })
    }
}

/// New steps call the item `it`, and a written goal may have another name for it.
fn with_item_of(goal: &Declaration, steps: &str) -> String {
    let Some([item, _]) = goal.clauses.each else { return steps.into() };
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    let renamed = steps.split_inclusive(|c| !is_in_name(c)).map(|part| match part.strip_prefix(ITEM) {
        Some(rest) if !rest.starts_with(is_in_name) => format!("{item}{rest}"),
        _ => part.into(),
    });
    renamed.collect()
}
