//! The `evolve(...)` parts of a brain, and what may stand in each.

use crate::{Binding, Code, Node, Op, Over, Span, Type};

#[derive(Clone, Debug)]
pub struct Hole {
    /// What lies between the brackets.
    pub inside: Span,
    pub ty: Type,
    /// `None` while the hole is empty.
    pub code: Option<Code>,
    pub kind: HoleKind,
}

#[derive(Clone, Debug)]
pub enum HoleKind {
    Expression(std::sync::Arc<Scope>),
    /// The value of the param with this index, as written or in a tactic.
    Constant(usize),
}

/// What an expression in a hole can name.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub locals: Vec<Binding>,
    pub leaves: Vec<Leaf>,
    /// The built-in functions that the file's own names do not hide.
    pub functions: Vec<Op>,
    /// The lets above the hole that take arguments, by index.
    pub lets: Vec<u16>,
    /// The lists that a new expression may go over.
    pub lists: Vec<Listed>,
}

#[derive(Clone, Debug)]
pub struct Listed {
    pub name: String,
    /// The root of a `count` over it.
    pub over: Over,
    /// The item's fields, named as in `hostiles.range`, and then the item.
    pub leaves: Vec<Leaf>,
}

#[derive(Clone, Debug)]
pub struct Leaf {
    pub name: String,
    pub ty: Type,
    pub range: Option<[f64; 2]>,
    /// A search takes it only when it is asked to.
    pub is_optional: bool,
    /// One node, or a handle followed by fields.
    pub code: Vec<Node>,
}

impl Hole {
    pub fn locals(&self) -> &[Binding] {
        match &self.kind {
            HoleKind::Expression(scope) => &scope.locals,
            HoleKind::Constant(_) => &[],
        }
    }
}
