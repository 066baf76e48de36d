//! Finds the spots at which low cover or a window shields a person.

use super::grid::{Block, Cell, Grid, centre_of};
use crate::geometry::{Point, bearing};
use glam::IVec2;

/// In cells. A longer wall gets several spots.
const LONGEST_STRETCH: usize = 7;

#[derive(Clone, Copy)]
pub struct Spot {
    pub at: Point,
    /// Towards the cover.
    pub facing: f64,
    pub is_window: bool,
}

pub fn spots(grid: &Grid) -> Vec<Spot> {
    let low: Vec<IVec2> =
        grid.blocks(i32::MAX, Cell::is_low).into_iter().flat_map(|(block, _)| block.cells()).collect();
    let mut runs = Vec::new();
    for away in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
        let (along, has_room) =
            (away.perp(), |cell: IVec2| grid.get(cell).is_low() && grid.get(cell + away) == Cell::Floor);
        for &first in low.iter().filter(|cell| has_room(**cell) && !has_room(**cell - along)) {
            runs.push((first, away, (0..).take_while(|step| has_room(first + along * *step)).count()));
        }
    }
    // The end of a thin wall is no spot, but the steps of a slanting one are.
    runs.sort_by_key(|run| run.2 == 1);
    let (mut spots, mut is_served) = (Vec::new(), grid.table(false));
    for (first, away, length) in runs {
        if length == 1 && is_served[grid.index(first)] {
            continue;
        }
        let (along, count) = (away.perp(), length.div_ceil(LONGEST_STRETCH));
        let ends = [first, first + along * (length as i32 - 1)];
        let served = Block { low: ends[0].min(ends[1]), high: ends[0].max(ends[1]) + 1 }.grown(2);
        served.cells().for_each(|cell| is_served[grid.index(cell)] = true);
        spots.extend((0..count).map(|part| {
            let offset = (part as f64 + 0.5) * length as f64 / count as f64 - 0.5;
            let at = centre_of(first + away).lerp(centre_of(first + away + along), offset);
            Spot { at, facing: bearing(-away.as_dvec2()), is_window: grid.get(first) == Cell::Window }
        }));
    }
    spots
}
