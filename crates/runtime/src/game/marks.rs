//! What a game draws into its recording, in the form that recordings have.

use super::{Error, Result};
use serde_json::{Value, json};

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
    pub(super) fn to_mark(self, label: &str) -> Result<Value> {
        let mark = |[x, y]: [f64; 2], outline: Value| {
            check_finite(&[x, y]).map(|()| json!({ "label": label, "x": x, "y": y, "outline": outline }))
        };
        let middle = |points: &[[f64; 2]]| {
            [0, 1].map(|axis| points.iter().map(|point| point[axis] / points.len() as f64).sum())
        };
        match self {
            Outline::Line([]) | Outline::Polygon([]) => Err(Error::new("a line or a polygon needs a point")),
            Outline::Point(place) => mark(place, "point".into()),
            Outline::Line(points) => mark(middle(points), json!({ "line": points })),
            Outline::Polygon(corners) => mark(middle(corners), json!({ "polygon": corners })),
            Outline::Circle { centre, radius } => {
                Outline::Sector { centre, radius, heading: 0.0, half_angle: std::f64::consts::PI }
                    .to_mark(label)
            }
            Outline::Sector { radius, .. } if radius < 0.0 => Err(Error::new("a radius must be at least 0")),
            Outline::Sector { centre, radius, heading, half_angle } => {
                check_finite(&[radius, heading, half_angle])?;
                mark(
                    centre,
                    json!({ "sector": { "radius": radius, "heading": heading, "half_angle": half_angle } }),
                )
            }
        }
    }
}
