//! Expressions over lists, such as `count(c for c in hostiles when c.range < 30 nm)`: their table, and their values.

use crate::functions::{greatest, least};
use crate::{Node, Type};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fold {
    Count,
    Any,
    All,
    Sum,
    Mean,
    Min,
    Max,
    ArgMin,
    ArgMax,
}

/// Name, meaning, and the value for no items.
const TABLE: [[&str; 3]; 9] = [
    ["count", "How many items there are; or, of a bool, for how many it is true", "0"],
    ["any", "Whether it is true for some item", "false"],
    ["all", "Whether it is true for every item", "true"],
    ["sum", "The sum; NaN if any value is", "0"],
    ["mean", "The mean; NaN if any value is", "NaN"],
    ["min", "The smallest value; NaN if any is", "NaN"],
    ["max", "The largest value; NaN if any is", "NaN"],
    ["argmin", "The first item with the smallest value, passing over NaN", "an item that is not `.known`"],
    ["argmax", "The first item with the largest value, passing over NaN", "an item that is not `.known`"],
];

impl Fold {
    pub const ALL: [Fold; 9] = {
        use Fold::*;
        [Count, Any, All, Sum, Mean, Min, Max, ArgMin, ArgMax]
    };

    pub fn named(name: &str) -> Option<Fold> {
        Fold::ALL.into_iter().find(|fold| fold.name() == name)
    }

    pub fn name(self) -> &'static str {
        TABLE[self as usize][0]
    }

    pub fn help(self) -> &'static str {
        TABLE[self as usize][1]
    }

    pub fn if_empty(self) -> &'static str {
        TABLE[self as usize][2]
    }

    /// The result's type, if it takes values of this type from items of this kind.
    pub fn result(self, value: Type, kind: u16) -> Option<Type> {
        match self {
            Fold::Count => (!value.is_quantity()).then_some(Type::NUMBER),
            Fold::Any | Fold::All => (value == Type::Bool).then_some(value),
            Fold::ArgMin | Fold::ArgMax => value.is_quantity().then_some(Type::Handle(kind)),
            _ => value.is_quantity().then_some(value),
        }
    }

    /// Of the items that count, each as its handle and its value. To `count`, a value other than 0 is true.
    #[inline]
    pub(crate) fn over(self, items: impl Iterator<Item = (f64, f64)>) -> f64 {
        let best = |items: &mut dyn Iterator<Item = (f64, f64)>, sign: f64| {
            let known = items.filter(|item| !item.1.is_nan());
            known.reduce(|best, other| if sign * other.1 < sign * best.1 { other } else { best })
        };
        let (mut items, add) =
            (items, |(count, sum): (f64, f64), (_, value): (f64, f64)| (count + 1.0, sum + value));
        match self {
            Fold::Count => items.filter(|item| item.1 != 0.0).count() as f64,
            Fold::Any => items.any(|item| item.1 != 0.0).into(),
            Fold::All => items.all(|item| item.1 != 0.0).into(),
            Fold::Sum => items.fold((0.0, 0.0), add).1,
            Fold::Mean => {
                let (count, sum) = items.fold((0.0, 0.0), add);
                sum / count
            }
            Fold::Min => items.map(|item| item.1).reduce(least).unwrap_or(f64::NAN),
            Fold::Max => items.map(|item| item.1).reduce(greatest).unwrap_or(f64::NAN),
            Fold::ArgMin => best(&mut items, 1.0).map_or(f64::NAN, |item| item.0),
            Fold::ArgMax => best(&mut items, -1.0).map_or(f64::NAN, |item| item.0),
        }
    }
}

/// The root of an expression over a list. Its operands are the value and, if it is filtered, the condition.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Over {
    pub fold: Fold,
    /// Among the role's lists, and then the brain's orders.
    pub list: u16,
    /// Within the operands, the local of this index is the item.
    pub local: u8,
    pub is_filtered: bool,
    pub name: ItemName,
}

/// The start of what the text calls an item. It only helps a reader, so any two are equal.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ItemName([u8; 8]);

impl PartialEq for ItemName {
    fn eq(&self, _: &ItemName) -> bool {
        true
    }
}

impl ItemName {
    pub fn new(name: &str) -> ItemName {
        let (mut bytes, length) = ([0; 8], name.floor_char_boundary(8));
        bytes[..length].copy_from_slice(&name.as_bytes()[..length]);
        ItemName(bytes)
    }

    pub fn text(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or("it").trim_end_matches('\0')
    }
}

/// For each node, the place of the innermost expression over a list that it is an operand of.
pub fn enclosing(code: &[Node]) -> Vec<Option<usize>> {
    let (mut found, mut pending) = (vec![None; code.len()], vec![None]);
    for (at, node) in code.iter().enumerate().rev() {
        found[at] = pending.pop().expect("the code is balanced");
        let inner = if let Node::Over(_) = node { Some(at) } else { found[at] };
        pending.extend(std::iter::repeat_n(inner, node.arity()));
    }
    found
}

/// The place of the expression that gives this local its item at `at`, if one within the code does.
pub fn binder(code: &[Node], enclosing: &[Option<usize>], at: usize, local: u8) -> Option<usize> {
    std::iter::successors(enclosing[at], |outer| enclosing[*outer])
        .find(|outer| matches!(code[*outer], Node::Over(over) if over.local == local))
}
