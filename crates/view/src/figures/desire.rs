//! Desirability against range.

use crate::plot::{Axis, Plot, lines};
use maud::{Markup, html};

pub struct DesireCurves {
    pub title: String,
    pub range_unit: String,
    /// For each goal, pairs of range and desire; NaN where it is not eligible.
    pub goals: Vec<(String, Vec<[f64; 2]>)>,
}

impl DesireCurves {
    pub(crate) fn draw(&self) -> Markup {
        let points = || self.goals.iter().flat_map(|goal| &goal.1);
        let x = Axis::over(&format!("range ({})", self.range_unit), points().map(|point| point[0]));
        let plot = Plot::new(x, Axis::log("desire", points().map(|point| point[1])));
        let goals: Vec<_> = self.goals.iter().map(|(name, points)| (name.as_str(), points.clone())).collect();
        html! { figure { figcaption { (self.title) } (lines("Desirability against range", &plot, &goals)) } }
    }
}
