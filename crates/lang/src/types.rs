//! The types of values: truth, quantities with whole powers of length, time and angle, and handles.

use itertools::Itertools;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Bool,
    /// The powers of length, time and angle.
    Quantity([i8; 3]),
    /// A thing with fields, by the index of its kind.
    Handle(u16),
}

const BASES: [&str; 3] = ["length", "duration", "angle"];

impl Type {
    pub const NUMBER: Type = Type::Quantity([0, 0, 0]);
    pub const LENGTH: Type = Type::Quantity([1, 0, 0]);
    pub const DURATION: Type = Type::Quantity([0, 1, 0]);
    pub const ANGLE: Type = Type::Quantity([0, 0, 1]);
    pub const SPEED: Type = Type::Quantity([1, -1, 0]);

    pub const NAMED: [(&'static str, Type); 6] = [
        ("bool", Type::Bool),
        ("number", Type::NUMBER),
        ("length", Type::LENGTH),
        ("duration", Type::DURATION),
        ("speed", Type::SPEED),
        ("angle", Type::ANGLE),
    ];

    pub fn is_quantity(self) -> bool {
        matches!(self, Type::Quantity(_))
    }

    /// A reading that is not known: a bool is false, and all else is NaN.
    pub fn unknown(self) -> f64 {
        if self == Type::Bool { 0.0 } else { f64::NAN }
    }

    /// The type of a product (`power` 1) or a quotient (`power` -1).
    pub fn times(self, other: Type, power: i8) -> Option<Type> {
        let (Type::Quantity(mut powers), Type::Quantity(others)) = (self, other) else { return None };
        for (own, other) in powers.iter_mut().zip(others) {
            *own = own.checked_add(other.checked_mul(power)?)?;
        }
        Some(Type::Quantity(powers))
    }

    pub(crate) fn root(self) -> Option<Type> {
        let Type::Quantity(powers) = self else { return None };
        powers.iter().all(|power| power % 2 == 0).then(|| Type::Quantity(powers.map(|power| power / 2)))
    }

    /// Reads what `Display` writes, such as `speed` or `length*duration^-2`.
    pub(crate) fn parse(text: &str) -> Option<Type> {
        let named = |name: &str| Type::NAMED.iter().find(|pair| pair.0 == name.trim()).map(|pair| pair.1);
        named(text).or_else(|| {
            text.split('*').try_fold(Type::NUMBER, |product, factor| {
                let (name, power) = factor.split_once('^').unwrap_or((factor, "1"));
                product.times(named(name)?, power.trim().parse().ok()?)
            })
        })
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some((name, _)) = Type::NAMED.iter().find(|pair| pair.1 == *self) {
            return out.write_str(name);
        }
        let Type::Quantity(powers) = self else { return out.write_str("handle") };
        let factors = BASES
            .iter()
            .zip(powers)
            .filter(|(_, power)| **power != 0)
            .map(|(base, power)| if *power == 1 { base.to_string() } else { format!("{base}^{power}") });
        write!(out, "{}", factors.format("*"))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Binding {
    pub name: String,
    pub ty: Type,
}
