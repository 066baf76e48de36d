//! Bins sampled play into grids, each cell with what was done there most often.

use super::watch::Seen;
use sparrer_lang::Role;
use sparrer_view::{Cell, GridAxis, SituationMap};
use sparrer_world::MapAxis;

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
    let maps =
        seen.maps.iter().zip(&seen.points).filter(|(_, points)| !points.is_empty()).map(|(map, points)| {
            let axes = [(&map.x, 0), (&map.y, 1)].map(|(along, part)| {
                axis(along, role, CELLS[part], points.iter().map(|point| point.0[part]).collect())
            });
            let mut names: Vec<&str> = points.iter().map(|point| point.1.as_str()).collect();
            names.sort_unstable();
            names.dedup();
            let mut counts = vec![vec![0; names.len()]; CELLS[0] * CELLS[1]];
            for (place, name) in points {
                let [column, row] = [0, 1].map(|part| {
                    let (GridAxis { ends: [low, high], cells, .. }, scale) = &axes[part];
                    let share = (place[part] / scale - low) / (high - low);
                    (0.0..=1.0).contains(&share).then(|| ((share * *cells as f64) as usize).min(cells - 1))
                });
                if let (Some(column), Some(row), Ok(name)) =
                    (column, row, names.binary_search(&name.as_str()))
                {
                    counts[row * CELLS[0] + column][name] += 1;
                }
            }
            let cells = counts.iter().enumerate().filter_map(|(at, counts): (usize, &Vec<usize>)| {
                let (samples, (action, most)) =
                    (counts.iter().sum(), counts.iter().enumerate().max_by_key(|pair| pair.1)?);
                (samples > 0).then(|| Cell {
                    column: at % CELLS[0],
                    row: at / CELLS[0],
                    action,
                    share: *most as f64 / samples as f64,
                    samples,
                })
            });
            let [x, y] = axes.map(|axis| axis.0);
            SituationMap {
                title: map.title.into(),
                x,
                y,
                cells: cells.collect(),
                actions: names.into_iter().map(String::from).collect(),
            }
        });
    maps.collect()
}
