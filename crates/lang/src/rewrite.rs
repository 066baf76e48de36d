//! Shortens an expression by rules that hold to the last bit, for NaN, infinities and signed zeros too.
//! The one freedom is the sign of a zero that no `atan2`, power or division can come to see.

use crate::bounds::{self, Bounds, FINITE, excludes_zero};
use crate::{Binding, Brain, Node, Op, Role, Type, subtree};
use itertools::Itertools;
use std::f64::consts::PI;

struct Part {
    code: Vec<Node>,
    ty: Type,
    /// Known if it reads nothing.
    value: Option<f64>,
    bounds: Option<Bounds>,
    /// The same, but it may be NaN too.
    limits: Option<Bounds>,
}

impl Part {
    fn root(&self) -> Option<Op> {
        if let Some(Node::Op(op)) = self.code.last() { Some(*op) } else { None }
    }

    fn is(&self, value: f64) -> bool {
        self.value == Some(value)
    }

    /// To the sign of each zero.
    fn is_written_as(&self, other: &[Node]) -> bool {
        let sign = |node: &Node| matches!(node, Node::Literal { number, .. } if number.is_sign_negative());
        self.code == other && self.code.iter().map(sign).eq(other.iter().map(sign))
    }

    /// Which of the other's two operands it is, if the other's root is this function.
    fn place_in(&self, other: &Part, op: Op) -> Option<usize> {
        let operands = other.code.strip_suffix(&[Node::Op(op)])?;
        let (first, second) = split_last(operands);
        [first, second].into_iter().position(|operand| self.is_written_as(operand))
    }

    /// The condition and the two branches, if its root is `if`.
    fn branches(&self) -> Option<[&[Node]; 3]> {
        let operands = self.code.strip_suffix(&[Node::Op(Op::If)])?;
        let (rest, otherwise) = split_last(operands);
        let (condition, then) = split_last(rest);
        Some([condition, then, otherwise])
    }

    fn asks(&self, condition: &Part) -> bool {
        self.branches().is_some_and(|[own, ..]| condition.is_written_as(own))
    }

    fn is_plain(&self, number: f64) -> bool {
        self.ty == Type::NUMBER && self.is(number)
    }

    fn is_below(&self, other: &Part) -> bool {
        self.bounds.zip(other.bounds).is_some_and(|(own, other)| own[1] < other[0])
    }

    /// Whether it cannot be less than the other; or with `or_equal`, not even equal.
    fn is_never_below(&self, other: &Part, or_equal: bool) -> bool {
        let ends = self.limits.zip(other.limits);
        ends.is_some_and(|(own, other)| own[0] > other[1] || (own[0] == other[1] && !or_equal))
    }

    fn is_at_least(&self, other: &Part) -> bool {
        self.bounds.zip(other.bounds).is_some_and(|(own, other)| own[0] >= other[1])
    }

    /// What a root of `not` or `-` applies to.
    fn operand(mut self) -> Part {
        self.code.pop();
        let bounds = self.bounds.map(|[low, high]| [-high, -low]);
        Part { value: None, bounds, limits: bounds, ..self }
    }
}

/// Some operands, and the last one.
fn split_last(operands: &[Node]) -> (&[Node], &[Node]) {
    operands.split_at(subtree(operands, operands.len() - 1).start)
}

enum Outcome {
    Value(f64),
    Argument(usize),
    /// The operand of that argument.
    Inside(usize),
    /// That branch asks the same condition again, so its own branch of that number takes its place.
    Decided(usize),
    /// Another function of these arguments, each with whether to take its operand.
    Call(Op, &'static [(usize, bool)]),
}

/// For each node, whether the sign of a zero there could change the result.
fn where_signs_show(code: &[Node], at_root: bool) -> Vec<bool> {
    let mut pending = vec![at_root];
    let shows = code.iter().rev().map(|node| {
        let shows = pending.pop().expect("the code is balanced");
        pending.extend((0..node.arity()).map(|argument| match node {
            Node::Op(Op::Atan2 | Op::Pow | Op::Logistic) | Node::Let { .. } => true,
            Node::Op(Op::Divide) => shows || argument == 1,
            _ => shows,
        }));
        shows
    });
    shows.collect_vec().into_iter().rev().collect()
}

fn rule(op: Op, arguments: &[Part], sign_shows: bool) -> Option<Outcome> {
    use Outcome::{Argument, Call, Decided, Inside, Value};
    let (a, b) = (&arguments[0], &arguments[arguments.len().min(2) - 1]);
    let (is_same, is_finite) =
        (arguments.len() == 2 && a.is_written_as(&b.code), a.bounds.is_some() && b.bounds.is_some());
    let vanishes = |part: &Part| part.is(0.0) && !sign_shows;
    let is_negated = |part: &Part| part.root() == Some(Op::Negate);
    Some(match op {
        Op::If if a.value.is_some() => Argument(if a.is(0.0) { 2 } else { 1 }),
        Op::If if b.is_written_as(&arguments[2].code) => Argument(1),
        Op::If if a.root() == Some(Op::Not) => Call(op, &[(0, true), (2, false), (1, false)]),
        Op::If if b.asks(a) => Decided(1),
        Op::If if arguments[2].asks(a) => Decided(2),
        Op::And | Op::Or if a.value.is_some() => Argument(usize::from(a.is(0.0) == (op == Op::Or))),
        Op::And | Op::Or if b.value.is_some() => Argument(usize::from(b.is(0.0) != (op == Op::Or))),
        Op::And | Op::Or | Op::Min | Op::Max if is_same => Argument(0),
        Op::And | Op::Or | Op::Min | Op::Max if b.place_in(a, op).is_some() => Argument(0),
        // Of two zeros the first is taken, so `min(x, min(y, x))` can have the other sign than `min(y, x)`.
        Op::And | Op::Or | Op::Min | Op::Max
            if a.place_in(b, op).is_some_and(|at| at == 0 || !sign_shows) =>
        {
            Argument(1)
        }
        Op::Not | Op::Negate if a.root() == Some(op) => Inside(0),

        Op::Less | Op::Greater | Op::Unequal if is_same => Value(0.0),
        Op::AtMost | Op::AtLeast | Op::Equal if is_same && is_finite => Value(1.0),
        Op::Less | Op::AtMost if a.is_never_below(b, op == Op::AtMost) => Value(0.0),
        Op::Greater | Op::AtLeast if b.is_never_below(a, op == Op::AtLeast) => Value(0.0),
        Op::Less if a.is_below(b) => Value(1.0),
        Op::Greater if b.is_below(a) => Value(1.0),
        Op::AtMost if b.is_at_least(a) => Value(1.0),
        Op::AtLeast if a.is_at_least(b) => Value(1.0),
        Op::Equal | Op::Unequal if a.is_below(b) || b.is_below(a) => Value((op == Op::Unequal).into()),
        Op::Min | Op::Max if a.is_below(b) || b.is_below(a) => {
            Argument(usize::from(a.is_below(b) == (op == Op::Max)))
        }
        Op::Clamp if b.is_below(a) && a.is_below(&arguments[2]) => Argument(0),

        Op::Abs
            if a.root() == Some(op)
                || a.bounds.is_some_and(|[low, _]| low > 0.0 || (low == 0.0 && !sign_shows)) =>
        {
            Argument(0)
        }
        Op::Abs if is_negated(a) => Call(op, &[(0, true)]),
        Op::Norm if matches!(a.root(), Some(Op::Norm | Op::Dist | Op::Atan2)) => Argument(0),
        Op::Norm if a.bounds.is_some_and(|[low, high]| -PI <= low && high <= PI) => Argument(0),
        Op::Subtract | Op::Dist if is_same && is_finite => Value(0.0),

        Op::Add | Op::Subtract if vanishes(b) => Argument(0),
        Op::Add if vanishes(a) => Argument(1),
        Op::Subtract if vanishes(a) => Call(Op::Negate, &[(1, false)]),
        Op::Dist if vanishes(a) => Call(Op::Norm, &[(1, false)]),
        Op::Add if is_negated(b) => Call(Op::Subtract, &[(0, false), (1, true)]),
        Op::Add if is_negated(a) => Call(Op::Subtract, &[(1, false), (0, true)]),
        Op::Subtract if is_negated(b) => Call(Op::Add, &[(0, false), (1, true)]),

        Op::Multiply | Op::Divide if b.is_plain(1.0) => Argument(0),
        Op::Multiply | Op::Divide if b.is_plain(-1.0) => Call(Op::Negate, &[(0, false)]),
        Op::Multiply if a.is_plain(1.0) => Argument(1),
        Op::Multiply if a.is_plain(-1.0) => Call(Op::Negate, &[(1, false)]),
        Op::Multiply if is_finite && (vanishes(a) || vanishes(b)) => Value(0.0),
        Op::Divide if (is_same || vanishes(a)) && b.bounds.is_some_and(excludes_zero) => {
            Value(is_same.into())
        }
        _ => return None,
    })
}

impl Brain {
    /// `sign_shows` is whether the result goes on into another expression.
    pub fn rewritten(&self, locals: &[Binding], code: &[Node], sign_shows: bool) -> Vec<Node> {
        let mut stack: Vec<Part> = Vec::new();
        let types = self.types_with(locals, code);
        for ((&node, ty), sign_shows) in code.iter().zip(types).zip(where_signs_show(code, sign_shows)) {
            let arguments = stack.split_off(stack.len() - node.arity());
            stack.push(match node {
                Node::Op(op) => self.applied(op, arguments, ty, sign_shows),
                Node::Field { kind, index } => Part {
                    limits: self.kinds[usize::from(kind)].fields[usize::from(index)].bounds,
                    ..joined(arguments, node, ty, None, None)
                },
                _ => {
                    let is_constant = matches!(node, Node::Literal { .. } | Node::Truth(_) | Node::Pi);
                    joined(
                        arguments,
                        node,
                        ty,
                        is_constant.then(|| self.constant(&[node])),
                        self.bounds_of(node),
                    )
                }
            });
        }
        stack.remove(0).code
    }

    fn bounds_of(&self, node: Node) -> Option<Bounds> {
        match node {
            Node::Sensor(slot) => self.role.sensor_at(slot).bounds,
            Node::Param(index) => self.params[usize::from(index)].range.or(Some(FINITE)),
            Node::Memory(_) => Some(FINITE),
            _ => None,
        }
    }

    fn applied(&self, op: Op, mut arguments: Vec<Part>, ty: Type, sign_shows: bool) -> Part {
        let values: Option<Vec<f64>> = arguments.iter().map(|argument| argument.value).collect();
        let outcome = match values {
            Some(values) if op != Op::If => Some(Outcome::Value(op.apply(|index| values[index]))),
            _ => rule(op, &arguments, sign_shows),
        };
        match outcome {
            Some(Outcome::Value(value)) => match self.literal(value, ty, &arguments) {
                Some(literal) => joined(Vec::new(), literal, ty, Some(value), None),
                None => joined(arguments, Node::Op(op), ty, Some(value), None),
            },
            Some(Outcome::Argument(index)) => arguments.swap_remove(index),
            Some(Outcome::Inside(index)) => arguments.swap_remove(index).operand(),
            Some(Outcome::Decided(index)) => {
                let branch = &mut arguments[index];
                // The bounds of both of its branches hold for one of them.
                (branch.code, branch.value) = (branch.branches().expect("it is an `if`")[index].into(), None);
                self.applied(op, arguments, ty, sign_shows)
            }
            Some(Outcome::Call(op, picks)) => {
                let mut arguments: Vec<Option<Part>> = arguments.into_iter().map(Some).collect();
                let picked = picks.iter().flat_map(|&(index, takes_operand)| {
                    arguments[index].take().map(|part| if takes_operand { part.operand() } else { part })
                });
                self.applied(op, picked.collect(), ty, sign_shows)
            }
            None => {
                let bounds = bounds::of_result(op, &arguments.iter().map(|part| part.bounds).collect_vec());
                joined(arguments, Node::Op(op), ty, None, bounds.filter(|_| ty.is_quantity()))
            }
        }
    }

    /// The shortest that has exactly this value, best in a unit that the arguments use.
    fn literal(&self, value: f64, ty: Type, arguments: &[Part]) -> Option<Node> {
        if ty == Type::Bool {
            return Some(Node::Truth(value != 0.0));
        }
        let units = &self.role.units;
        let used = arguments.iter().filter_map(|part| match part.code[..] {
            [Node::Literal { unit, .. }] => Some(unit),
            _ => None,
        });
        let fitting =
            used.chain(Role::NO_UNIT..units.len() as u8).filter(|unit| units[usize::from(*unit)].ty == ty);
        let candidates = fitting.filter_map(|unit| {
            let scale = units[usize::from(unit)].scale;
            let rounded = |digits: usize| format!("{:.digits$e}", value / scale).parse::<f64>().ok();
            let is_exact = |number: &f64| number.is_finite() && (number * scale).to_bits() == value.to_bits();
            (0..17).find_map(|digits| {
                Some((digits / 8, Node::Literal { number: rounded(digits).filter(is_exact)?, unit }))
            })
        });
        candidates.min_by_key(|(length, _)| *length).map(|(_, literal)| literal)
    }
}

fn joined(arguments: Vec<Part>, root: Node, ty: Type, value: Option<f64>, bounds: Option<Bounds>) -> Part {
    let mut code = arguments.into_iter().map(|argument| argument.code).concat();
    code.push(root);
    let bounds = value.map_or(bounds, |value| value.is_finite().then_some([value, value]));
    Part { code, ty, value, bounds, limits: bounds }
}
