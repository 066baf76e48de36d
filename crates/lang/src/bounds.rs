//! What is certain of a value, whatever is sensed: that it is finite, and lies between two ends.
//! Rounding never reverses an order, so the ends of a result can be worked out from the ends of its arguments.

use crate::Op;
use std::f64::consts::PI;

pub(crate) type Bounds = [f64; 2];

pub(crate) const FINITE: Bounds = [f64::MIN, f64::MAX];

fn hull(values: &[f64]) -> Option<Bounds> {
    let ends =
        values.iter().fold([f64::MAX, f64::MIN], |[low, high], value| [low.min(*value), high.max(*value)]);
    values.iter().all(|value| value.is_finite()).then_some(ends)
}

pub(crate) fn excludes_zero([low, high]: Bounds) -> bool {
    low > 0.0 || high < 0.0
}

/// Of a function's result, if that is a quantity.
pub(crate) fn of_result(op: Op, arguments: &[Option<Bounds>]) -> Option<Bounds> {
    let quantities = &arguments[usize::from(op == Op::If)..];
    let all: Vec<Bounds> = quantities.iter().copied().collect::<Option<_>>()?;
    let at_corners = |op: Op| {
        let corners = (0..1 << all.len()).map(|corner| op.apply(|index| all[index][corner >> index & 1]));
        hull(&corners.collect::<Vec<_>>())
    };
    let size = || all.iter().flatten().map(|end| end.abs()).sum::<f64>();
    match op {
        Op::Divide if !excludes_zero(all[1]) => None,
        Op::Add | Op::Subtract | Op::Multiply | Op::Divide | Op::Negate | Op::Sqrt => at_corners(op),
        Op::Min | Op::Max | Op::Clamp | Op::Deg2Rad | Op::Rad2Deg => at_corners(op),
        Op::If => hull(all.as_flattened()),
        Op::Abs if excludes_zero(all[0]) => at_corners(op),
        Op::Abs => hull(&[0.0, all[0][0].abs(), all[0][1].abs()]),
        Op::Hypot => hull(&[0.0, 2.0 * size()]),
        Op::Exp => hull(&[0.0, 2.0 * libm::exp(all[0][1])]),
        Op::Tanh | Op::Sin | Op::Cos => Some([-1.0, 1.0]),
        Op::Atan2 | Op::Norm => Some([-PI, PI]),
        Op::Dist => at_corners(Op::Subtract).map(|_| [-PI, PI]),
        _ => None,
    }
}

/// Of a comparison or a join of bools, as 0 and 1.
pub(crate) fn of_test(op: Op, arguments: &[Option<Bounds>]) -> Option<Bounds> {
    let [[a_low, a_high], [b_low, b_high]] =
        [arguments.first()?.as_ref()?, arguments.last()?.as_ref()?].map(|ends| *ends);
    let (may_meet, are_one) = (a_low <= b_high && b_low <= a_high, a_low == b_high && a_high == b_low);
    let must_and_may = match op {
        Op::Or => [a_low + b_low > 0.0, a_high + b_high > 0.0],
        Op::And => [a_low * b_low > 0.0, a_high * b_high > 0.0],
        Op::Not => [a_high == 0.0, a_low == 0.0],
        Op::Less => [a_high < b_low, a_low < b_high],
        Op::AtMost => [a_high <= b_low, a_low <= b_high],
        Op::Greater => [a_low > b_high, a_high > b_low],
        Op::AtLeast => [a_low >= b_high, a_high >= b_low],
        Op::Equal => [are_one, may_meet],
        Op::Unequal => [!may_meet, !are_one],
        _ => return None,
    };
    Some(must_and_may.map(f64::from))
}
