//! Bins sampled play into grids, each cell with what was done there most often.

use super::watch::Seen;
use itertools::Itertools;
use sparrer_lang::Role;
use sparrer_view::{Cell, GridAxis, SituationMap};
use sparrer_world::{ActionMap, MapAxis};

const CELLS: [usize; 2] = [30, 20];

/// From the 1st to the 99th percentile.
fn axis(axis: &MapAxis, role: &Role, cells: usize, mut values: Vec<f64>) -> (GridAxis, f64) {
    let unit = role.units.iter().find(|unit| unit.name == axis.unit).expect("a world maps in its own units");
    values.sort_by(f64::total_cmp);
    let [low, high] =
        [values.len() / 100, values.len() - 1 - values.len() / 100].map(|at| values[at] / unit.scale);
    let ends = if high > low { [low, high] } else { [low - 1.0, high + 1.0] };
    (GridAxis { label: format!("{} ({})", axis.label, unit.name), ends, cells }, unit.scale)
}

pub fn draw(seen: &Seen, role: &Role) -> Vec<SituationMap> {
    let maps = seen.maps.iter().zip(&seen.points).filter(|(_, points)| !points.is_empty());
    maps.map(|(map, points)| grid(map, points, role)).collect()
}

fn grid(map: &ActionMap, points: &[([f64; 2], String)], role: &Role) -> SituationMap {
    let axes = [(&map.x, 0), (&map.y, 1)].map(|(along, part)| {
        axis(along, role, CELLS[part], points.iter().map(|point| point.0[part]).collect())
    });
    let actions = points.iter().map(|point| &point.1).sorted().dedup().cloned().collect_vec();
    let binned = points.iter().filter_map(|(place, name)| {
        let [column, row] = [0, 1].map(|part| {
            let (GridAxis { ends: [low, high], cells, .. }, scale) = &axes[part];
            let share = (place[part] / scale - low) / (high - low);
            (0.0..=1.0).contains(&share).then(|| ((share * *cells as f64) as usize).min(cells - 1))
        });
        Some(([row?, column?], actions.binary_search(name).ok()?))
    });
    let cells = binned.into_group_map().into_iter().sorted().filter_map(|([row, column], done)| {
        let samples = done.len();
        let (most, action) = done.into_iter().sorted().dedup_with_count().max()?;
        Some(Cell { column, row, action, share: most as f64 / samples as f64, samples })
    });
    let [x, y] = axes.map(|axis| axis.0);
    SituationMap { title: map.title.into(), x, y, cells: cells.collect(), actions }
}
