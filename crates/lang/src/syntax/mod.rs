//! Text to syntax: what a file says, before any name is looked up.

mod cursor;
mod expression;
mod habits;
mod items;
mod lexer;
mod uses;

pub(crate) use expression::{ends_a_number, parse_expression};
pub(crate) use items::parse_file;
pub(crate) use lexer::is_name;
pub use lexer::{is_blank, words};
pub(crate) use uses::{Gap, Whole, parse_whole};

use crate::{Diagnostic, Op, Span, limits};

fn too_many_items(at: Span) -> Diagnostic {
    Diagnostic::at(at, format!("a brain may have at most {} declarations", limits::DECLARATIONS))
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
}

/// Terms in postfix order, each with the span of its whole subtree.
#[derive(Debug, Default)]
pub(crate) struct Expression<'a> {
    pub terms: Vec<(Term<'a>, Span)>,
}

impl Expression<'_> {
    pub fn span(&self) -> Span {
        self.terms.last().expect("an expression has a term").1
    }
}

#[derive(Debug)]
pub(crate) enum Term<'a> {
    Number(f64, Option<Name<'a>>),
    /// Names joined by dots.
    Path(Vec<Name<'a>>),
    Field(Name<'a>),
    /// With its number of arguments.
    Call(Name<'a>, usize),
    Operator(Op),
    Hole {
        inside: Span,
        is_empty: bool,
    },
}

#[derive(Debug)]
pub(crate) struct File<'a> {
    pub role: Name<'a>,
    pub items: Vec<(Item<'a>, Span)>,
    pub copies: Vec<Copied<'a>>,
}

/// Another file's text within this one.
#[derive(Debug)]
pub(crate) struct Copied<'a> {
    pub path: Name<'a>,
    /// A model has a copy to itself, so that a search of used holes does not change it.
    pub is_model: bool,
    pub body: Span,
    pub file: File<'a>,
}

#[derive(Debug)]
pub(crate) struct Argument<'a> {
    pub name: Name<'a>,
    pub ty: Name<'a>,
}

#[derive(Debug)]
pub(crate) enum Item<'a> {
    Param {
        name: Name<'a>,
        value: Expression<'a>,
        range: Option<[Expression<'a>; 2]>,
    },
    Tactic {
        name: Name<'a>,
        values: Vec<(Name<'a>, Expression<'a>)>,
    },
    Let {
        name: Name<'a>,
        arguments: Vec<Argument<'a>>,
        value: Expression<'a>,
        span: Span,
    },
    Memory {
        name: Name<'a>,
        start: Expression<'a>,
        next: Expression<'a>,
        span: Span,
    },
    Order {
        name: Name<'a>,
        arguments: Vec<Argument<'a>>,
    },
    Task(Task<'a>),
    Goal(Goal<'a>),
    /// `body` is where its copy stands, once that has been found.
    Model {
        name: Name<'a>,
        file: Name<'a>,
        body: Span,
    },
    Use {
        file: Name<'a>,
        without: Vec<Name<'a>>,
    },
}

impl<'a> Item<'a> {
    /// The same for two declarations that cannot stand together.
    fn key(&self) -> (&'static str, &'a str) {
        match self {
            Item::Param { name, .. } | Item::Let { name, .. } | Item::Memory { name, .. } => {
                ("value", name.text)
            }
            Item::Tactic { name, .. } => ("tactic", name.text),
            Item::Order { name, .. } => ("order", name.text),
            Item::Task(task) => ("task", task.name.text),
            Item::Goal(goal) => ("goal", goal.name.text),
            Item::Model { name, .. } => ("model", name.text),
            Item::Use { file, .. } => ("use", file.text),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Task<'a> {
    pub name: Name<'a>,
    pub arguments: Vec<Argument<'a>>,
    pub body: Vec<Step<'a>>,
}

#[derive(Debug)]
pub(crate) struct Goal<'a> {
    pub name: Name<'a>,
    /// The item's name, then the list's.
    pub each: Option<[Name<'a>; 2]>,
    pub when: Option<Expression<'a>>,
    /// `None` in a bare `do`.
    pub desire: Option<Expression<'a>>,
    pub margin: Option<Expression<'a>>,
    pub weight: Option<Expression<'a>>,
    pub resumes: bool,
    /// The whole of its `when`, `desire`, `margin`, `weight`, `resume` and `do`.
    pub clauses: [Option<Span>; 6],
    pub body: Step<'a>,
}

#[derive(Debug)]
pub(crate) enum Step<'a> {
    Composite { kind: crate::StepKind, word: Span, children: Vec<Step<'a>> },
    Call { name: Name<'a>, arguments: Vec<Expression<'a>>, sends: bool, span: Span },
}
