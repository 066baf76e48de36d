//! Desirability against range.

use crate::plot::{Axis, Plot, lines};
use maud::{Markup, html};

#[derive(Clone)]
pub struct DesireCurves {
    pub title: String,
    pub range_unit: String,
    /// For each goal, pairs of range and desire; NaN where it is not eligible.
    pub goals: Vec<(String, Vec<[f64; 2]>)>,
}

impl DesireCurves {
    /// Goals take their colours from their places in `all_goals`, as they do on the timeline.
    pub(crate) fn draw(&self, all_goals: &[&str]) -> Markup {
        let points = || self.goals.iter().flat_map(|goal| &goal.1);
        let x = Axis::over(&format!("range ({})", self.range_unit), points().map(|point| point[0]));
        let plot = Plot::new(x, Axis::log("desire", points().map(|point| point[1])));
        let points_of = |name: &str| Some(self.goals.iter().find(|goal| goal.0 == name)?.1.clone());
        let goals: Vec<_> =
            all_goals.iter().map(|name| (*name, points_of(name).unwrap_or_default())).collect();
        html! { figure { figcaption { (self.title) } (lines("Desirability against range", &plot, &goals)) } }
    }
}
