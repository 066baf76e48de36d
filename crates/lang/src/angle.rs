//! Angle arithmetic that brains and worlds share, with the same bits on every machine.

use std::f64::consts::{PI, TAU};

/// Brings an angle into [-pi, pi].
#[inline]
pub fn norm(angle: f64) -> f64 {
    let size = angle.abs();
    if size <= PI {
        angle
    } else if size < 3.0 * PI {
        angle - TAU.copysign(angle)
    } else {
        libm::remainder(angle, TAU)
    }
}

/// The shortest turn that leads from one angle to another.
#[inline]
pub fn dist(from: f64, to: f64) -> f64 {
    norm(to - from)
}
