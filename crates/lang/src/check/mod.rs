//! Syntax to checked brain: looks up every name, and checks every type and limit.

mod condition;
mod declarations;
mod expression;
mod goals;
mod mismatch;
mod model;
mod names;

pub use condition::Condition;

use crate::syntax::{self, Item, Whole};
use crate::{Brain, Code, Diagnostic, Role, Span, Type, Written, limits, suggest};
use expression::{Cost, Place};
use names::Declared;
use std::collections::HashMap;
use std::sync::Arc;

type Checked<T> = Result<T, Diagnostic>;

#[derive(Default)]
struct Checker<'a> {
    brain: Brain,
    /// The file's own values that are visible so far.
    values: HashMap<&'a str, Declared>,
    /// Every value that the file declares, visible yet or not.
    all_values: Vec<&'a str>,
    /// The whole of each declaration, in the order in which they count as written.
    places: Vec<Span>,
    let_costs: Vec<Cost>,
    written: Vec<Written>,
    /// Known before the `model` line is reached.
    has_model: bool,
}

impl Checker<'_> {
    fn new(text: &str, role: &Arc<Role>) -> Self {
        Checker { brain: Brain::empty(text, role.clone()), ..Checker::default() }
    }
}

impl Brain {
    /// Parses and checks a text, whose `role` line picks one of `roles`.
    pub fn load(text: &str, roles: &[Arc<Role>]) -> Result<Brain, Vec<Diagnostic>> {
        if text.len() > limits::FILE_BYTES {
            let message = format!("a brain may be at most {} MB", limits::FILE_BYTES >> 20);
            return Err(vec![Diagnostic::new(message)]);
        }
        file(text, &syntax::parse_whole(text).map_err(|gap| vec![gap.into()])?, roles)
    }
}

fn file(text: &str, file: &Whole, roles: &[Arc<Role>]) -> Result<Brain, Vec<Diagnostic>> {
    const MOST_ERRORS: usize = 20;
    let Some(role) = roles.iter().find(|role| role.name() == file.role.text) else {
        let error = Diagnostic::at(file.role.span, format!("unknown role `{}`", file.role.text));
        return Err(vec![error.help(suggest(file.role.text, roles.iter().map(|role| role.name())))]);
    };
    let mut checker = Checker::new(text, role);
    checker.has_model = file.items.iter().any(|item| matches!(item, Item::Model { .. }));
    checker.places.clone_from(&file.places);
    checker.brain.copies = file.copies.iter().map(|(name, body)| (name.to_string(), *body)).collect();
    checker.declare_all(&file.items).map_err(|error| vec![error])?;

    // What is left sees every declaration, and one part's error causes no other, so each is reported.
    let mut errors = Vec::new();
    for item in &file.items {
        let checked = match item {
            Item::Memory { name, next, .. } => checker.memory_update(*name, next),
            Item::Tactic { name, values } => checker.tactic(*name, values),
            _ => Ok(()),
        };
        errors.extend(checked.err());
    }
    errors.extend(checker.goals(file));
    errors.extend(checker.check_script_size().err());
    if errors.is_empty() {
        errors.extend(checker.check_total_size(file.role.span).err());
    }
    errors.sort_by_key(|error| error.span().map(|span| span.start));
    errors.truncate(MOST_ERRORS);
    if errors.is_empty() {
        Ok(Brain { written: checker.written.into(), ..checker.brain })
    } else {
        Err(errors)
    }
}

/// Checks a text that is one constant expression.
pub(crate) fn constant(text: &str, role: &Arc<Role>) -> Checked<(Code, Type)> {
    let typed = Checker::new(text, role).expression(&syntax::parse_expression(text)?, &Place::CONSTANT)?;
    Ok((typed.code, typed.ty))
}

/// Checks a text that is one expression over the role's sensors.
pub(crate) fn formula(text: &str, role: &Arc<Role>) -> Checked<Code> {
    let place = Place { takes_holes: false, ..Place::with(&[]) };
    Ok(Checker::new(text, role).expression(&syntax::parse_expression(text)?, &place)?.code)
}
