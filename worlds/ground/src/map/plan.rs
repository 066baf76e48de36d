//! A map as it is drawn or generated: cells, places and a route. Also its form as rows of letters.

use super::grid::{Block, CELL, Cell, Grid};
use crate::geometry::{Area, Point};
use crate::settings::{LONGEST_SIDE_M, Purpose};
use glam::IVec2;
use itertools::Itertools;

pub const MOST_PLACES: usize = 5000;
const LETTERS: [(char, Cell); 5] =
    [('.', Cell::Floor), ('#', Cell::Wall), ('+', Cell::Door), ('=', Cell::Window), ('o', Cell::Cover)];

#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// A generated one has none.
    pub name: String,
    pub purpose: Purpose,
    pub area: Area,
}

impl Purpose {
    pub fn word(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

impl Place {
    /// One that is drawn as a point gets the room that its kind needs, on its own side of the walls.
    pub fn new(name: String, purpose: Purpose, area: Area, grid: &Grid) -> Place {
        let reach = match purpose {
            Purpose::Objective => 5.0,
            Purpose::Ammo | Purpose::Exit | Purpose::Alarm => 1.0,
            _ => 2.0,
        };
        let is_point = area.size() == Point::ZERO && grid.whole().area().contains(area.low);
        let least = if is_point {
            grid.room_around(area.low, reach)
        } else {
            Area::around(area.centre(), CELL / 2.0)
        };
        Place { name, purpose, area: Area { low: area.low.min(least.low), high: area.high.max(least.high) } }
    }

    pub fn is_start(&self) -> bool {
        matches!(self.purpose, Purpose::Red | Purpose::Blue | Purpose::Civilians)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub grid: Grid,
    pub places: Vec<Place>,
    pub route: Vec<Point>,
}

/// All floor.
pub fn empty_grid(extent: Point) -> Result<Grid, String> {
    if extent.min_element() < 2.0 || extent.max_element() > LONGEST_SIDE_M || !extent.is_finite() {
        let [width, height] = extent.to_array().map(|side| (side * 100.0).round() / 100.0);
        return Err(format!(
            "it is {width} by {height} m, and each side must be from 2 to {LONGEST_SIDE_M} m"
        ));
    }
    Ok(Grid::new(cells_under(Area { low: Point::ZERO, high: extent }).high))
}

/// Those that it overlaps by more than a hair.
pub fn cells_under(area: Area) -> Block {
    let Area { low, high } = area.grown(-0.02);
    let [low, high] = [low, high].map(|corner| super::grid::cell_at(corner.min(Point::splat(1e6))));
    Block { low, high: high + 1 }
}

/// Blank lines around the rows, and their indentation, are left out.
pub fn from_rows(text: &str, tile: f64) -> Result<Grid, String> {
    let rows: Vec<&str> = text.trim().lines().map(str::trim).collect();
    let width = rows.first().map_or(0, |row| row.chars().count());
    let mut grid = empty_grid(Point::new(width as f64, rows.len() as f64) * tile)?;
    let mut tiles = Vec::new();
    for (row, y) in rows.iter().zip(0..) {
        for (letter, x) in row.chars().zip(0..) {
            let Some((_, cell)) = LETTERS.iter().find(|known| known.0 == letter) else {
                return Err(format!(
                    "row {} has `{letter}` in column {}, which is none of . # + = o",
                    y + 1,
                    x + 1
                ));
            };
            tiles.extend((*cell != Cell::Floor).then_some((IVec2::new(x, y).as_dvec2() * tile, *cell)));
        }
        if row.len() != width {
            return Err(format!("row {} has {} tiles, and the first has {width}", y + 1, row.len()));
        }
    }
    tiles.sort_by_key(|tile| rank(tile.1));
    tiles.into_iter().for_each(|(low, cell)| grid.fill(cells_under(Area { low, high: low + tile }), cell));
    Ok(grid)
}

/// What is drawn on one cell is laid down in this order, so that a door cuts its wall.
pub fn rank(cell: Cell) -> Option<usize> {
    [Cell::Cover, Cell::Wall, Cell::Window, Cell::Door].iter().position(|known| *known == cell)
}

/// With a letter for each cell.
pub fn to_rows(grid: &Grid) -> String {
    let letter =
        |x, y| LETTERS.iter().find(|known| known.1 == grid.get(IVec2::new(x, y))).map_or('+', |it| it.0);
    (0..grid.size.y).map(|y| (0..grid.size.x).map(|x| letter(x, y)).collect::<String>()).join("\n")
}
