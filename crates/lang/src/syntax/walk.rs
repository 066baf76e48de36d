//! What a declaration is made of, for those who go through all of it.

use super::{Argument, Expression, Item, Name, Step, Term};

impl<'a> Item<'a> {
    /// Its keyword, and its name.
    pub fn heading(&self) -> (&'static str, Name<'a>) {
        match self {
            Item::Param { name, .. } => ("param", *name),
            Item::Tactic { name, .. } => ("tactic", *name),
            Item::Let { name, .. } => ("let", *name),
            Item::Memory { name, .. } => ("memory", *name),
            Item::Order { name, .. } => ("order", *name),
            Item::Task(task) => ("task", task.name),
            Item::Goal(goal) => ("goal", goal.name),
            Item::Model { name, .. } => ("model", *name),
            Item::Use { file, .. } => ("use", *file),
            Item::Broken { word, name } => {
                (super::DECLARATIONS.into_iter().find(|known| *known == word.text).unwrap_or(""), *name)
            }
        }
    }

    /// The same for two declarations that cannot stand together.
    pub fn key(&self) -> (&'static str, &'a str) {
        match self.heading() {
            ("param" | "let" | "memory", name) => ("value", name.text),
            (word, name) => (word, name.text),
        }
    }

    pub fn arguments(&self) -> &[Argument<'a>] {
        match self {
            Item::Let { arguments, .. } | Item::Order { arguments, .. } => arguments,
            Item::Task(task) => &task.arguments,
            _ => &[],
        }
    }

    /// In preorder.
    pub fn steps(&self) -> Vec<&Step<'a>> {
        let mut pending: Vec<&Step> = match self {
            Item::Task(task) => task.body.iter().rev().collect(),
            Item::Goal(goal) => vec![&goal.body],
            _ => Vec::new(),
        };
        let mut found = Vec::new();
        while let Some(step) = pending.pop() {
            match step {
                Step::Composite { children, .. } => pending.extend(children.iter().rev()),
                Step::Phases { phases, .. } => pending.extend(phases.iter().flat_map(|phase| &phase.1).rev()),
                _ => {}
            }
            found.push(step);
        }
        found
    }

    /// All but its constants that no search may change: a range's ends, and a weight.
    pub fn expressions(&self) -> Vec<&Expression<'a>> {
        let mut found = match self {
            Item::Param { value, .. } | Item::Let { value, .. } => vec![value],
            Item::Tactic { values, .. } => values.iter().map(|value| &value.1).collect(),
            Item::Memory { start, next, .. } => [start].into_iter().chain(next).collect(),
            Item::Goal(goal) => [&goal.when, &goal.desire, &goal.margin].into_iter().flatten().collect(),
            _ => Vec::new(),
        };
        found.extend(self.steps().into_iter().flat_map(Step::expressions));
        found
    }

    pub fn all_expressions(&self) -> impl Iterator<Item = &Expression<'a>> {
        let fixed = match self {
            Item::Param { range, .. } => range.as_slice().as_flattened(),
            Item::Goal(goal) => goal.weight.as_slice(),
            _ => &[],
        };
        self.expressions().into_iter().chain(fixed)
    }
}

impl<'a> Step<'a> {
    fn expressions(&self) -> &[Expression<'a>] {
        match self {
            Step::Composite { value, .. } | Step::Goto { condition: value, .. } => value.as_slice(),
            Step::Call { arguments, .. } => arguments,
            Step::Set { value, .. } => std::slice::from_ref(value),
            Step::Phases { .. } => &[],
        }
    }
}

impl Term<'_> {
    pub fn arity(&self) -> usize {
        match self {
            Term::Number(..) | Term::Path(_) | Term::Each { .. } => 0,
            Term::Field(_) => 1,
            Term::Call(_, count) => *count,
            Term::Operator(op) => op.function().arity(),
            Term::Hole { is_empty, .. } => usize::from(!is_empty),
            Term::Fold { is_filtered, .. } => 2 + usize::from(*is_filtered),
            Term::Curve(points) => 1 + 2 * usize::from(*points),
        }
    }
}
