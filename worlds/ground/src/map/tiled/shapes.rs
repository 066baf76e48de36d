//! The outlines of Tiled's objects, and the cells that an outline covers.

use super::document::Object;
use crate::geometry::{Area, Point, ahead};
use crate::map::plan::cells_under;
use crate::map::{Block, Cell, Grid, centre_of};
use glam::IVec2;
use itertools::Itertools;

const CORNERS_OF_AN_ELLIPSE: u32 = 32;

pub struct Shape {
    pub points: Vec<Point>,
    pub is_closed: bool,
}

impl Shape {
    pub fn rectangle(low: Point, size: Point) -> Shape {
        Shape { points: Area { low, high: low + size }.corners().into(), is_closed: true }
    }

    /// In pixels. A tile's picture hangs from the point that its tileset's `alignment` names.
    pub fn of(object: &Object, alignment: &str) -> Shape {
        let size = Point::new(object.width, object.height);
        let mut shape = match object.polygon.as_ref().or(object.polyline.as_ref()) {
            Some(corners) => Shape {
                points: corners.iter().map(|it| Point::new(it.x, it.y)).collect(),
                is_closed: object.polygon.is_some(),
            },
            None if object.ellipse => {
                let angle =
                    |corner| std::f64::consts::TAU * f64::from(corner) / f64::from(CORNERS_OF_AN_ELLIPSE);
                let points =
                    (0..CORNERS_OF_AN_ELLIPSE).map(|corner| (ahead(angle(corner)) + 1.0) * size / 2.0);
                Shape { points: points.collect(), is_closed: true }
            }
            None if object.gid.is_some() => {
                let alignment =
                    if matches!(alignment, "" | "unspecified") { "bottomleft" } else { alignment };
                let share = |[less, more]: [&str; 2]| match alignment.contains(less) {
                    true => 0.0,
                    false if alignment.contains(more) => 1.0,
                    false => 0.5,
                };
                Shape::rectangle(-size * Point::from([["left", "right"], ["top", "bottom"]].map(share)), size)
            }
            None => Shape::rectangle(Point::ZERO, size),
        };
        let (origin, turn) = (Point::new(object.x, object.y), ahead(object.rotation.to_radians()));
        shape.points.iter_mut().for_each(|point| *point = origin + turn.rotate(*point));
        shape
    }

    pub fn bounds(&self) -> Area {
        bounds(self.points.iter().copied())
    }

    fn edges(&self) -> impl Iterator<Item = (Point, Point)> {
        self.points.iter().chain(self.points.first().filter(|_| self.is_closed)).copied().tuple_windows()
    }

    /// About how many steps [`Shape::paint`] takes.
    pub fn work(&self, grid: &Grid) -> f64 {
        let size = |area| grid.clip(cells_under(area)).size().as_dvec2();
        let of_edges: f64 = self.edges().map(|(from, to)| size(bounds([from, to])).element_product()).sum();
        of_edges + size(self.bounds()).y * (size(self.bounds()).x + self.points.len() as f64)
    }

    /// Every cell that it touches by more than a hair, so that a thin wall has no hole.
    pub fn paint(&self, grid: &mut Grid, with: Cell) {
        let rows = grid.clip(cells_under(self.bounds()));
        for y in (rows.low.y..rows.high.y).filter(|_| self.is_closed) {
            let level = centre_of(IVec2::splat(y)).y;
            let crossed = self.edges().filter(|(from, to)| (from.y < level) != (to.y < level));
            let crossings = crossed.map(|(from, to)| from.lerp(to, (level - from.y) / (to.y - from.y)));
            for (low, high) in crossings.sorted_by(|one, other| one.x.total_cmp(&other.x)).tuples() {
                grid.fill(cells_under(Area { low, high }), with);
            }
        }
        let has_inside = self.is_closed && self.bounds().size().min_element() > 0.05;
        for (from, to) in self.edges() {
            let (reach, across) = (bounds([from, to]), (to - from).normalize_or_zero().perp());
            for cell in grid.clip(cells_under(reach)).cells().map(|cell| Block::new(cell, IVec2::ONE)) {
                // An edge on the border of two cells leaves that to the inside, if there is one.
                let corners = cell.area().grown(if has_inside { -0.02 } else { 1e-6 }).corners();
                let sides = corners.map(|corner| (corner - from).dot(across));
                if sides.iter().any(|side| *side <= 0.0) && sides.iter().any(|side| *side >= 0.0) {
                    grid.fill(cell, with);
                }
            }
        }
    }
}

pub fn bounds(points: impl IntoIterator<Item = Point>) -> Area {
    let nothing = Area { low: Point::INFINITY, high: Point::NEG_INFINITY };
    points
        .into_iter()
        .fold(nothing, |Area { low, high }, point| Area { low: low.min(point), high: high.max(point) })
}
