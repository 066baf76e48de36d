//! What a game draws into its recording, in the form that recordings have.

use super::sealed::json;
use super::{Error, Result};

/// The figure of a mark. Lengths are in the role's base unit, and angles in radians.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Outline<'a> {
    Point([f64; 2]),
    Line(&'a [[f64; 2]]),
    Polygon(&'a [[f64; 2]]),
    Circle {
        centre: [f64; 2],
        radius: f64,
    },
    /// It reaches `half_angle` to each side of the heading.
    Sector {
        centre: [f64; 2],
        radius: f64,
        heading: f64,
        half_angle: f64,
    },
}

pub(super) fn check_finite(numbers: &[f64]) -> Result<()> {
    let refusal = || Error::new("all that is drawn must be finite");
    numbers.iter().all(|number| number.is_finite()).then_some(()).ok_or_else(refusal)
}

impl Outline<'_> {
    /// As JSON.
    pub(super) fn to_mark(self, label: &str) -> Result<String> {
        let through = |name: &str, points: &[[f64; 2]]| {
            let mean = |axis: usize| points.iter().map(|point| point[axis] / points.len() as f64).sum();
            ([mean(0), mean(1)], format!(r#"{{"{name}":{}}}"#, json(&points)))
        };
        let ([x, y], outline) = match self {
            Outline::Line([]) | Outline::Polygon([]) => {
                return Err(Error::new("a line or a polygon needs a point"));
            }
            Outline::Point(place) => (place, json(&"point")),
            Outline::Line(points) => through("line", points),
            Outline::Polygon(corners) => through("polygon", corners),
            Outline::Circle { centre, radius } => {
                return Outline::Sector { centre, radius, heading: 0.0, half_angle: std::f64::consts::PI }
                    .to_mark(label);
            }
            Outline::Sector { radius, .. } if radius < 0.0 => {
                return Err(Error::new("a radius must be at least 0"));
            }
            Outline::Sector { centre, radius, heading, half_angle } => {
                check_finite(&[radius, heading, half_angle])?;
                (
                    centre,
                    format!(
                        r#"{{"sector":{{"radius":{radius:?},"heading":{heading:?},"half_angle":{half_angle:?}}}}}"#
                    ),
                )
            }
        };
        check_finite(&[x, y])?;
        Ok(format!(r#"{{"label":{},"x":{x:?},"y":{y:?},"outline":{outline}}}"#, json(&label)))
    }
}
