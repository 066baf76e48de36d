//! The living sheep, held as columns of 32-bit floats in a fixed order.

use crate::kernel::{Columns, ColumnsMut, Tick};
use crate::lanes::{VectorPath, WIDEST};
use crate::settings::{Board, Settings};

#[derive(Clone)]
pub(crate) struct Herd {
    /// Four columns of the state, then four in which the next is worked out.
    floats: Vec<f32>,
    /// Which sheep is in each row.
    ids: Vec<u32>,
    /// Stays where it was once no sheep is left.
    pub centroid: [f32; 2],
    /// The ticks for which it goes on scattering.
    scatters_for: u64,
}

fn columns(floats: &mut [f32]) -> ColumnsMut<'_> {
    let mut columns = floats.chunks_exact_mut(floats.len() / 4);
    std::array::from_fn(|_| columns.next().expect("there are four columns"))
}

impl Herd {
    /// Each sheep is its x and y, and its velocity's x and y.
    pub fn new(sheep: &[[f32; 4]]) -> Herd {
        let mut floats = vec![0.0; 8 * sheep.len().next_multiple_of(WIDEST)];
        let half = floats.len() / 2;
        for (part, column) in columns(&mut floats[..half]).into_iter().enumerate() {
            column.iter_mut().zip(sheep).for_each(|(value, sheep)| *value = sheep[part]);
        }
        let centroid =
            [0, 1].map(|part| sheep.iter().map(|sheep| sheep[part]).sum::<f32>() / sheep.len() as f32);
        Herd { floats, ids: (0..sheep.len() as u32).collect(), centroid, scatters_for: 0 }
    }

    pub fn living(&self) -> usize {
        self.ids.len()
    }

    /// One of the eight columns, for the living.
    fn column(&self, part: usize) -> &[f32] {
        &self.floats[part * (self.floats.len() / 8)..][..self.living()]
    }

    pub fn sheep(&self) -> impl Iterator<Item = (u32, [f32; 4])> {
        self.ids.iter().enumerate().map(|(row, id)| (*id, [0, 1, 2, 3].map(|part| self.column(part)[row])))
    }

    /// The row of a living sheep.
    pub fn row_of(&self, id: u32) -> Option<usize> {
        self.ids.binary_search(&id).ok()
    }

    pub fn place(&self, row: usize) -> [f64; 2] {
        [0, 1].map(|part| self.column(part)[row].into())
    }

    /// The place of the nearest sheep, other than the one in the row `except`.
    pub fn nearest(&self, to: [f64; 2], except: Option<usize>) -> Option<[f64; 2]> {
        let [to_x, to_y] = to.map(|part| part as f32);
        let mut nearest = (f32::INFINITY, None);
        for (row, (x, y)) in self.column(0).iter().zip(self.column(1)).enumerate() {
            let squared = (x - to_x) * (x - to_x) + (y - to_y) * (y - to_y);
            if squared < nearest.0 && Some(row) != except {
                nearest = (squared, Some(row));
            }
        }
        nearest.1.map(|row| self.place(row))
    }

    pub fn spread(&self) -> f64 {
        let squares = |part: usize| -> f32 {
            self.column(part).iter().map(|at| (at - self.centroid[part]) * (at - self.centroid[part])).sum()
        };
        (f64::from(squares(0) + squares(1)) / self.living().max(1) as f64).sqrt()
    }

    /// The mean velocity.
    pub fn velocity(&self) -> [f64; 2] {
        [2, 3].map(|part| f64::from(self.column(part).iter().sum::<f32>()) / self.living().max(1) as f64)
    }

    /// Works out where the equations send each sheep, and moves none yet.
    pub fn plan(&mut self, settings: &Settings, path: VectorPath, wolf: [f32; 2]) {
        self.plan_by(settings, wolf, |tick, before, after| tick.run(path, before, after));
    }

    #[inline(always)]
    fn plan_by(
        &mut self,
        settings: &Settings,
        wolf: [f32; 2],
        kernel: impl FnOnce(&Tick, Columns, ColumnsMut),
    ) {
        let (living, is_scattering) = (self.living(), self.scatters_for > 0);
        let half = self.floats.len() / 2;
        let (state, moved) = self.floats.split_at_mut(half);
        let tick = Tick { settings, living, centroid: self.centroid, wolf, is_scattering };
        kernel(&tick, columns(state).map(|column| &*column), columns(moved));
    }

    pub fn planned_velocity(&self, row: usize) -> [f64; 2] {
        [6, 7].map(|part| self.column(part)[row].into())
    }

    /// Replaces the plan by these velocities, which are given by id.
    pub fn overrule(&mut self, velocities: &[[f32; 2]], board: &Board) {
        let half = self.floats.len() / 2;
        let (state, moved) = self.floats.split_at_mut(half);
        let (state, moved) = (columns(state), columns(moved));
        for (row, id) in self.ids.iter().enumerate() {
            for (part, size) in [board.width, board.height].into_iter().enumerate() {
                let velocity = velocities[*id as usize][part];
                moved[part][row] = (state[part][row] + velocity).clamp(0.0, size as f32);
                moved[2 + part][row] = velocity;
            }
        }
    }

    /// Moves all sheep at once as planned, and then takes out those within the wolf's reach.
    pub fn follow_plan(&mut self, settings: &Settings, wolf: [f32; 2]) {
        let living = self.living();
        let half = self.floats.len() / 2;
        let (state, moved) = self.floats.split_at_mut(half);
        state.copy_from_slice(moved);

        let reach = (settings.wolf.reach * settings.wolf.reach) as f32;
        let is_caught =
            |x: f32, y: f32| (x - wolf[0]) * (x - wolf[0]) + (y - wolf[1]) * (y - wolf[1]) < reach;
        let mut state = columns(state);
        let places = state[0][..living].iter().zip(&state[1][..living]);
        if places.fold(false, |any, (x, y)| any | is_caught(*x, *y)) {
            for row in (0..living).rev() {
                if is_caught(state[0][row], state[1][row]) {
                    state.iter_mut().for_each(|column| column.copy_within(row + 1..living, row));
                    self.ids.remove(row);
                }
            }
        }
        let living = self.ids.len();
        if living > 0 {
            let places = state[0][..living].iter().zip(&state[1][..living]);
            let sum = places.fold([0.0, 0.0], |sum, (x, y)| [sum[0] + x, sum[1] + y]);
            self.centroid = sum.map(|sum| sum / living as f32);
        }
        self.scatters_for = self.scatters_for.saturating_sub(1);
        let sheep = &settings.sheep;
        let may_scatter = sheep.scatter && self.scatters_for == 0 && living > 1;
        if may_scatter && self.spread() < sheep.packed_spacing * (living as f64).sqrt() {
            self.scatters_for = sheep.scatter_ticks;
        }
    }
}

#[cfg(test)]
mod tests;
