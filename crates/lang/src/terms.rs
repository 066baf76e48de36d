//! Takes an expression apart at one moment: each term with its text and value, down through lets and holes.

use crate::{Binding, Brain, Node, Op, Over, Type, id_of};
use std::collections::VecDeque;
use std::ops::Range;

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
#[derive(Clone, Copy, Default)]
pub struct Values<'a> {
    pub readings: &'a [f64],
    /// The params, then the memories.
    pub own: &'a [f64],
    /// Where the role's lists, and the brain's orders, lie in the readings.
    pub lists: &'a [Range<usize>],
    pub orders: &'a [Range<usize>],
}

/// Code, with the names and values of its locals.
#[derive(Clone)]
struct Part {
    code: Vec<Node>,
    names: Vec<Binding>,
    locals: Vec<f64>,
    /// If it is an item of a list: what is worked out for each.
    for_item: Vec<Vec<Node>>,
}

impl Part {
    fn new(code: Vec<Node>, names: &[Binding], locals: &[f64]) -> Part {
        Part { code, names: names.into(), locals: locals.into(), for_item: Vec::new() }
    }
}

impl Brain {
    /// The whole expression, and then its terms, level by level. The brain must be runnable.
    pub fn terms(&self, code: &[Node], names: &[Binding], locals: &[f64], values: Values) -> Vec<Term> {
        let whole = Part::new(self.without_holes(code), names, locals);
        let (mut terms, mut pending) = (Vec::new(), VecDeque::from([(whole, None)]));
        while let Some((part, parent)) = pending.pop_front() {
            let parts = self.parts(&part, values);
            let is_cut = terms.len() + pending.len() + parts.len() >= MOST_TERMS;
            let room = MOST_TERMS.saturating_sub(terms.len() + pending.len() + 1);
            pending.extend(parts.into_iter().take(room).map(|part| (part, Some(terms.len()))));
            terms.push(Term { parent, is_cut, ..self.whole(&part, values) });
        }
        terms
    }

    /// Of a leaf that reads no local, without its parts.
    pub fn term(&self, leaf: Node, values: Values) -> Term {
        self.whole(&Part::new(vec![leaf], &[], &[]), values)
    }

    fn whole(&self, part: &Part, values: Values) -> Term {
        let value = self.value_of(&part.code, &part.locals, values);
        let ty = self.types_with(&part.names, &part.code)[part.code.len() - 1];
        Term {
            text: self.print_with(&part.names, &part.code),
            value: if let Type::Handle(_) = ty { id_of(value, values.readings) } else { value },
            ty,
            unit: match part.code[..] {
                [Node::Param(index)] => Some(self.params[usize::from(index)].unit),
                _ => self.role.usual_unit(ty),
            },
            parent: None,
            is_cut: false,
        }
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

    /// Each item of the list that the part's root goes over.
    fn items(&self, over: Over, part: &Part, values: Values) -> Vec<Part> {
        let (kind, local) = (self.list(over.list).kind, usize::from(over.local));
        let (item, name) =
            (Node::Item { local: over.local, kind }, self.names(&part.names, &part.code).pop());
        let binding = Binding { name: name.unwrap_or_default(), ty: Type::Handle(kind) };
        let mut each = Part::new(vec![item], &part.names, &part.locals);
        each.names.resize(each.names.len().max(local + 1), binding.clone());
        each.names[local] = binding;
        each.locals.resize(each.names.len(), f64::NAN);
        each.for_item =
            operands(&part.code).into_iter().rev().filter(|code| **code != [item]).map(Vec::from).collect();
        let slots =
            values.lists.iter().chain(values.orders).nth(over.list.into()).cloned().unwrap_or_default();
        let items = slots.step_by(self.kinds[usize::from(kind)].width()).take(MOST_TERMS).map(|slot| {
            each.locals[local] = slot as f64;
            each.clone()
        });
        items.collect()
    }

    /// A let's body, a list's items, or an operator's operands. A chain such as `a * b * c` is one level, and constants explain nothing.
    fn parts(&self, part: &Part, values: Values) -> Vec<Part> {
        let (mut found, mut code) = (Vec::new(), &part.code[..]);
        let root = code[code.len() - 1];
        if let Node::Over(over) = root {
            return self.items(over, part, values);
        }
        if let Node::Let { index, .. } = root {
            let body = &self.lets[usize::from(index)];
            let locals: Vec<f64> =
                operands(code).iter().map(|code| self.value_of(code, &part.locals, values)).collect();
            return vec![Part::new(self.without_holes(&body.code), &body.arguments, &locals)];
        }
        let chains = matches!(root, Node::Op(Op::And | Op::Or | Op::Add | Op::Multiply));
        while chains && code[code.len() - 1] == root {
            let both = operands(code);
            found.push(both[1]);
            code = both[0];
        }
        match root {
            _ if chains => found.extend([code]),
            Node::Item { .. } => found.extend(part.for_item.iter().rev().map(Vec::as_slice)),
            Node::Field { .. } | Node::Known
                if matches!(
                    code[code.len() - 2],
                    Node::Thing(_) | Node::Local(_) | Node::Item { .. } | Node::Field { .. }
                ) => {}
            _ => found.extend(operands(code).into_iter().rev()),
        }
        let varies = |code: &&[Node]| !matches!(code, [Node::Literal { .. } | Node::Truth(_) | Node::Pi]);
        let as_part = |code: &[Node]| Part::new(code.into(), &part.names, &part.locals);
        found.into_iter().rev().filter(varies).take(MOST_TERMS).map(as_part).collect()
    }
}

/// The root's operands, in written order.
fn operands(code: &[Node]) -> Vec<&[Node]> {
    crate::operands(code, code.len() - 1).into_iter().map(|nodes| &code[nodes]).collect()
}
