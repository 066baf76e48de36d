//! A grid of situations, each coloured by what a brain does there.

use crate::plot::{Axis, Plot, colour, legend};
use maud::{Markup, html};
use serde::Serialize;

#[derive(Serialize)]
pub struct GridAxis {
    pub label: String,
    pub ends: [f64; 2],
    pub cells: usize,
}

impl GridAxis {
    fn edge(&self, index: usize) -> f64 {
        self.ends[0] + (self.ends[1] - self.ends[0]) * index as f64 / self.cells as f64
    }
}

#[derive(Serialize)]
pub struct Cell {
    pub column: usize,
    pub row: usize,
    /// The commonest here, and its share of the samples.
    pub action: usize,
    pub share: f64,
    pub samples: usize,
}

#[derive(Serialize)]
pub struct SituationMap {
    pub title: String,
    pub x: GridAxis,
    pub y: GridAxis,
    pub actions: Vec<String>,
    pub cells: Vec<Cell>,
}

impl SituationMap {
    /// The actions that are the commonest somewhere, by their indices.
    pub fn shown(&self) -> impl Iterator<Item = (usize, &str)> {
        let actions = self.actions.iter().map(String::as_str).enumerate();
        actions.filter(|(index, _)| self.cells.iter().any(|cell| cell.action == *index))
    }

    pub(crate) fn draw(&self) -> Markup {
        let [x, y] = [&self.x, &self.y].map(|axis| Axis::over(&axis.label, axis.ends));
        let plot = Plot { size: [560.0, 380.0], x, y };
        let cells = html! {
            @for cell in &self.cells {
                @let [left, bottom] = plot.at([self.x.edge(cell.column), self.y.edge(cell.row)]);
                @let [right, top] = plot.at([self.x.edge(cell.column + 1), self.y.edge(cell.row + 1)]);
                rect x=(left) y=(top) width=(format!("{:.1}", right - left)) height=(format!("{:.1}", bottom - top))
                    fill=(colour(cell.action)) opacity=(format!("{:.2}", cell.share * cell.share * 0.8 + 0.15)) {
                    title { (self.actions[cell.action]) ": " (format!("{:.0}% of {}", 100.0 * cell.share, cell.samples)) }
                }
            }
        };
        let shown = self.shown().map(|(index, name)| (name, colour(index)));
        html! { figure { figcaption { (self.title) } (plot.draw(&self.title, cells)) (legend(shown)) } }
    }
}
