//! Writes code as text that parses back to the same code, to the last bit.

use crate::functions::{COMPARISON, Notation};
use crate::{Binding, Brain, Node, Op};

const ATOM: u8 = u8::MAX;
/// A part that is longer than this goes on several lines.
const WIDTH: usize = 72;

struct Part {
    text: String,
    precedence: u8,
}

impl Part {
    fn atom(text: String) -> Part {
        Part { text, precedence: ATOM }
    }

    /// The text, in brackets unless it binds at least this tightly.
    fn binding(self, precedence: u8) -> String {
        if self.precedence >= precedence {
            self.text
        } else {
            format!("({})", self.text.replace('\n', "\n "))
        }
    }
}

impl Brain {
    /// Code that stands in a hole, on one line.
    pub fn print(&self, hole: usize, code: &[Node]) -> String {
        self.print_with(self.holes[hole].locals(), code)
    }

    /// Any code, on one line.
    pub fn print_with(&self, locals: &[Binding], code: &[Node]) -> String {
        self.write(locals, code, usize::MAX)
    }

    pub(crate) fn lay_out(&self, hole: usize, code: &[Node]) -> String {
        self.write(self.holes[hole].locals(), code, WIDTH)
    }

    /// What a node of a hole's code is called, without its arguments.
    pub fn label(&self, hole: usize, node: Node) -> String {
        self.label_with(self.holes[hole].locals(), node)
    }

    fn label_with(&self, locals: &[Binding], node: Node) -> String {
        match node {
            Node::Literal { number, unit } => {
                let is_plain = number == 0.0 || (1e-5..1e16).contains(&number.abs());
                let number = if is_plain { number.to_string() } else { format!("{number:e}") };
                format!("{number} {}", self.role.units[usize::from(unit)].name).trim_end().into()
            }
            Node::Truth(holds) => holds.to_string(),
            Node::Pi => "pi".into(),
            Node::Sensor(slot) | Node::Thing(slot) => self.role.sensor_at(slot).name.clone(),
            Node::Param(index) => self.params[usize::from(index)].name.clone(),
            Node::Memory(index) => self.memories[usize::from(index)].name.clone(),
            Node::Local(index) => locals[usize::from(index)].name.clone(),
            Node::Field { kind, index } => {
                format!(".{}", self.kinds[usize::from(kind)].fields[usize::from(index)].name)
            }
            Node::Same { equal } => if equal { Op::Equal } else { Op::Unequal }.function().name.into(),
            Node::Let { index, .. } => self.lets[usize::from(index)].name.clone(),
            Node::Hole(index) => {
                let code = self.holes[usize::from(index)].code.as_ref();
                format!("evolve({})", code.map(|code| self.print(index.into(), code)).unwrap_or_default())
            }
            Node::Op(op) => op.function().name.into(),
        }
    }

    fn write(&self, locals: &[Binding], code: &[Node], width: usize) -> String {
        let mut stack: Vec<Part> = Vec::new();
        for &node in code {
            let mut arguments = stack.split_off(stack.len() - node.arity());
            let name = self.label_with(locals, node);
            let notation = match node {
                Node::Op(op) => op.function().notation,
                Node::Same { .. } => Notation::Infix(COMPARISON),
                _ => Notation::Call,
            };
            stack.push(match (node, notation) {
                (Node::Field { .. }, _) => Part::atom(arguments.remove(0).binding(ATOM) + &name),
                (Node::Op(op), Notation::Prefix(precedence)) => prefix(op, precedence, arguments.remove(0)),
                (_, Notation::Infix(precedence)) => {
                    infix(&name, precedence, arguments.remove(0), arguments.remove(0), width)
                }
                _ if arguments.is_empty() => Part::atom(name),
                _ => call(&name, arguments, width),
            });
        }
        stack.remove(0).text
    }
}

fn prefix(op: Op, precedence: u8, operand: Part) -> Part {
    // A minus straight before a number would become part of that number.
    let would_merge = op == Op::Negate && operand.text.starts_with(|c: char| c.is_ascii_digit() || c == '-');
    let operand = if would_merge { format!("({})", operand.text) } else { operand.binding(precedence) };
    Part { text: op.function().prefix() + &operand, precedence }
}

fn infix(name: &str, precedence: u8, left: Part, right: Part, width: usize) -> Part {
    let mut text = left.binding(precedence + u8::from(precedence == COMPARISON));
    let right = right.binding(precedence + 1);
    let gap = if text.len() + right.len() > width { '\n' } else { ' ' };
    text += &format!("{gap}{name} {right}");
    Part { text, precedence }
}

fn call(name: &str, arguments: Vec<Part>, width: usize) -> Part {
    let texts: Vec<String> = arguments.into_iter().map(|part| part.text).collect();
    Part::atom(if texts.iter().map(String::len).sum::<usize>() > width {
        format!("{name}(\n    {}\n)", texts.join(",\n").replace('\n', "\n    "))
    } else {
        format!("{name}({})", texts.join(", "))
    })
}
