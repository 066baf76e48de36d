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

/// The coefficients of x, x^3, x^5 and so on in a polynomial that is within 2e-8 of atan(x) from -1 to 1.
/// It is 4.4.49 of Abramowitz and Stegun.
pub const ATAN_SERIES: [f64; 9] = [
    1.0,
    -0.333_331_452_8,
    0.199_935_508_5,
    -0.142_088_994_4,
    0.106_562_639_3,
    -0.075_289_64,
    0.042_909_613_8,
    -0.016_165_736_7,
    0.002_866_225_7,
];
