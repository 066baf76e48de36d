//! Takes an expression apart at one moment: each term with its text and value, down through lets and holes.

use crate::{Binding, Brain, Node, Op, Type};
use std::collections::VecDeque;

/// The largest terms come first, so that a program of thousands of nodes still shows its outline.
const MOST_TERMS: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub text: String,
    /// In base units. For a handle, the id of its thing.
    pub value: f64,
    pub ty: Type,
    /// The unit in which a reader expects it.
    pub unit: Option<u8>,
    /// The term that it is part of, which comes earlier.
    pub parent: Option<usize>,
    /// True if some of its parts were left out.
    pub is_cut: bool,
}

/// All that expressions read at one update.
#[derive(Clone, Copy)]
pub struct Values<'a> {
    pub readings: &'a [f64],
    /// The params, then the memories.
    pub own: &'a [f64],
}

/// Code, with the names and values of its locals.
#[derive(Clone)]
struct Part<'a> {
    code: Vec<Node>,
    names: &'a [Binding],
    locals: Vec<f64>,
}

impl Brain {
    /// The whole expression, and then its terms, level by level. The brain must be runnable.
    pub fn terms(&self, code: &[Node], names: &[Binding], locals: &[f64], values: Values) -> Vec<Term> {
        let whole = Part { code: self.without_holes(code), names, locals: locals.into() };
        let (mut terms, mut pending) = (Vec::new(), VecDeque::from([(whole, None)]));
        while let Some((part, parent)) = pending.pop_front() {
            let parts = self.parts(&part, values);
            let is_cut = terms.len() + pending.len() + parts.len() >= MOST_TERMS;
            let room = MOST_TERMS.saturating_sub(terms.len() + pending.len() + 1);
            pending.extend(parts.into_iter().take(room).map(|part| (part, Some(terms.len()))));
            let value = self.value_of(&part.code, &part.locals, values);
            let ty = self.types_with(part.names, &part.code)[part.code.len() - 1];
            terms.push(Term {
                text: self.print_with(part.names, &part.code),
                value: if let Type::Handle(_) = ty { values.readings[value as usize] } else { value },
                ty,
                unit: match part.code[..] {
                    [Node::Param(index)] => Some(self.params[usize::from(index)].unit),
                    _ => self.role.usual_unit(ty),
                },
                parent,
                is_cut,
            });
        }
        terms
    }

    fn without_holes(&self, code: &[Node]) -> Vec<Node> {
        let filled = code.iter().flat_map(|node| match node {
            Node::Hole(index) => {
                self.holes[usize::from(*index)].code.as_deref().expect("the brain is runnable")
            }
            _ => std::slice::from_ref(node),
        });
        filled.copied().collect()
    }

    /// A let's body, or an operator's operands. A chain such as `a * b * c` is one level, and constants explain nothing.
    fn parts<'a>(&'a self, part: &Part<'a>, values: Values) -> Vec<Part<'a>> {
        let (mut found, mut code) = (Vec::new(), &part.code[..]);
        let root = code[code.len() - 1];
        if let Node::Let { index, .. } = root {
            let body = &self.lets[usize::from(index)];
            let locals =
                operands(code).iter().map(|code| self.value_of(code, &part.locals, values)).collect();
            return vec![Part { code: self.without_holes(&body.code), names: &body.arguments, locals }];
        }
        let chains = matches!(root, Node::Op(Op::And | Op::Or | Op::Add | Op::Multiply));
        while chains && code[code.len() - 1] == root {
            let both = operands(code);
            found.push(both[1]);
            code = both[0];
        }
        match root {
            _ if chains => found.extend([code]),
            Node::Field { .. } => {}
            _ => found.extend(operands(code).into_iter().rev()),
        }
        let varies = |code: &&[Node]| !matches!(code, [Node::Literal { .. } | Node::Truth(_) | Node::Pi]);
        let as_part =
            |code: &[Node]| Part { code: code.into(), names: part.names, locals: part.locals.clone() };
        found.into_iter().rev().filter(varies).take(MOST_TERMS).map(as_part).collect()
    }
}

/// The root's operands, in written order.
fn operands(code: &[Node]) -> Vec<&[Node]> {
    crate::operands(code, code.len() - 1).into_iter().map(|nodes| &code[nodes]).collect()
}
