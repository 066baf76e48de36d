//! An expression is a flat array in postfix order, so a subtree is a slice. Its names have become indices.

use crate::{Op, Over};
use std::ops::Range;
use std::sync::Arc;

pub type Code = Arc<[Node]>;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Node {
    /// The number and the unit as they were written.
    Literal {
        #[serde(with = "bits")]
        number: f64,
        unit: u8,
    },
    Truth(bool),
    Pi,
    /// The reading in this slot.
    Sensor(u16),
    /// A handle to the thing whose readings start at this slot.
    Thing(u16),
    Param(u16),
    Memory(u16),
    /// A goal's item, or an argument of a let or task.
    Local(u8),
    /// Reads a field of the handle before it.
    Field {
        kind: u16,
        index: u8,
    },
    /// Compares two handles by identity.
    Same {
        equal: bool,
    },
    Let {
        index: u16,
        arity: u8,
    },
    Hole(u16),
    Op(Op),
    /// A local that is the item of an expression over a list.
    Item {
        local: u8,
        kind: u16,
    },
    Over(Over),
    /// Whether the handle before it names anything, for a kind that has no such field.
    Known,
    /// Between two things of these kinds, over the ground.
    Distance([u16; 2]),
    /// Its operands are a value, and both halves of each of so many points.
    Curve(u8),
}

impl Node {
    pub fn arity(self) -> usize {
        match self {
            Node::Op(op) => op.function().arity(),
            Node::Let { arity, .. } => usize::from(arity),
            Node::Field { .. } | Node::Known => 1,
            Node::Same { .. } | Node::Distance(_) => 2,
            Node::Over(over) => 1 + usize::from(over.is_filtered),
            Node::Curve(points) => 1 + 2 * usize::from(points),
            _ => 0,
        }
    }
}

/// The nodes of the subtree whose root is at `root`.
pub fn subtree(code: &[Node], root: usize) -> Range<usize> {
    let (mut start, mut missing) = (root, code[root].arity());
    while missing > 0 {
        start -= 1;
        missing = missing - 1 + code[start].arity();
    }
    start..root + 1
}

/// The nodes of each operand of the node at `root`, in written order.
pub fn operands(code: &[Node], root: usize) -> Vec<Range<usize>> {
    let (mut found, mut end) = (Vec::new(), root);
    for _ in 0..code[root].arity() {
        found.insert(0, subtree(code, end - 1));
        end = found[0].start;
    }
    found
}

/// A lone leaf has depth 1, and so has a field of one.
pub fn depth(code: &[Node]) -> usize {
    let mut depths: Vec<usize> = Vec::new();
    for node in code {
        let below = depths.drain(depths.len() - node.arity()..).max().unwrap_or(0);
        depths.push(below + usize::from(!matches!(node, Node::Field { .. })));
    }
    depths[0]
}

/// JSON has no NaN, which a sensor that is held at its usual value can be.
mod bits {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(value: &f64, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_u64(value.to_bits())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
        u64::deserialize(from).map(f64::from_bits)
    }
}
