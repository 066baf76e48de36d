//! The living sheep, held as columns of 32-bit floats in a fixed order.

use crate::kernel::{Columns, ColumnsMut, Tick};
use crate::lanes::{VectorPath, WIDEST};
use crate::settings::Settings;

#[derive(Clone)]
pub(crate) struct Herd {
    /// Four columns of the state, then four in which the next is worked out.
    floats: Vec<f32>,
    /// Which sheep is in each row.
    ids: Vec<u32>,
    /// Stays where it was once no sheep is left.
    pub centroid: [f32; 2],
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
        Herd { floats, ids: (0..sheep.len() as u32).collect(), centroid }
    }

    pub fn living(&self) -> usize {
        self.ids.len()
    }

    pub fn sheep(&self) -> impl Iterator<Item = (u32, [f32; 4])> {
        let rows = self.floats.len() / 8;
        self.ids
            .iter()
            .enumerate()
            .map(move |(row, id)| (*id, [0, 1, 2, 3].map(|part| self.floats[part * rows + row])))
    }

    /// Moves all sheep at once, and then takes out those within the wolf's reach.
    pub fn step(&mut self, settings: &Settings, path: VectorPath, wolf: [f32; 2]) {
        self.step_by(settings, wolf, |tick, before, after| tick.run(path, before, after));
    }

    #[inline(always)]
    fn step_by(
        &mut self,
        settings: &Settings,
        wolf: [f32; 2],
        kernel: impl FnOnce(&Tick, Columns, ColumnsMut),
    ) {
        let living = self.living();
        let half = self.floats.len() / 2;
        let (state, moved) = self.floats.split_at_mut(half);
        let tick = Tick { settings, living, centroid: self.centroid, wolf };
        kernel(&tick, columns(state).map(|column| &*column), columns(moved));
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
    }
}

#[cfg(test)]
mod tests;
