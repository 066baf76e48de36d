//! Units and directions. Inside the world, all is in metres, seconds and radians; x is east, y north and z up.

use glam::DVec3;
use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::hint::select_unpredictable;

pub(crate) const NM: f64 = 1852.0;
pub(crate) const FT: f64 = 0.3048;
pub(crate) const KT: f64 = NM / 3600.0;
pub(crate) const G: f64 = 9.81;

/// The same direction, from 0 up to a full turn.
pub(crate) fn compass(angle: f64) -> f64 {
    let angle = sparrer_lang::angle::norm(angle);
    if angle < 0.0 { angle + TAU } else { angle }
}

/// Clockwise from north.
pub(crate) fn bearing(way: DVec3) -> f64 {
    compass(libm::atan2(way.x, way.y))
}

/// As [`bearing`] to within 1e-7, with no branch to mispredict. It is for contacts, of which a pilot can have many.
pub(crate) fn quick_bearing(way: DVec3) -> f64 {
    let [lower @ .., highest] = sparrer_lang::angle::ATAN_SERIES;
    let (east, north) = (way.x.abs(), way.y.abs());
    let slope = east.min(north) / east.max(north).max(f64::MIN_POSITIVE);
    let angle = slope * lower.iter().rfold(highest, |series, next| series * (slope * slope) + next);
    let angle = select_unpredictable(east > north, FRAC_PI_2 - angle, angle);
    let angle = select_unpredictable(way.y < 0.0, PI - angle, angle);
    select_unpredictable(way.x < 0.0, TAU - angle, angle)
}

/// The level unit vector of a heading.
pub(crate) fn ahead(heading: f64) -> DVec3 {
    let (sin, cos) = libm::sincos(heading);
    DVec3::new(sin, cos, 0.0)
}

/// A quarter turn clockwise.
pub(crate) fn right_of(way: DVec3) -> DVec3 {
    DVec3::new(way.y, -way.x, 0.0)
}

/// Over the ground, whatever the difference in altitude.
pub(crate) fn ground_range(way: DVec3) -> f64 {
    way.truncate().length()
}

/// Where something is and how it moves, at some moment.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Motion {
    pub position: DVec3,
    pub velocity: DVec3,
}

impl Motion {
    pub fn after(self, time: f64) -> Motion {
        Motion { position: self.position + self.velocity * time, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_bearing_agrees_with_the_exact_one() {
        for way in (0..3600).map(|step| ahead(f64::from(step) * TAU / 3600.0) * 5e4).chain([DVec3::ZERO]) {
            assert!(sparrer_lang::angle::dist(quick_bearing(way), bearing(way)).abs() < 1e-7, "{way}");
        }
    }
}
