//! The living sheep, held as 32-bit floats in blocks of eight, in a fixed order.

use crate::kernel::{Kernel, Tick};
use crate::lanes::{Block, LANES};
use crate::settings::{Board, Settings};

/// Its x and y, and its velocity's x and y.
type Sheep = [f32; 4];

#[derive(Clone)]
pub(crate) struct Herd {
    /// The empty lanes of the last one are at (0, 0), so that they add nothing to the centroid.
    blocks: Vec<Block>,
    /// Where they will be next, between planning and following the plan.
    planned: Vec<Block>,
    /// Which sheep is in each row.
    ids: Vec<u32>,
    /// Stays where it was once no sheep is left.
    pub centroid: [f32; 2],
    /// The ticks for which it goes on scattering.
    scatters_for: u64,
}

fn get(blocks: &[Block], row: usize) -> Sheep {
    blocks[row / LANES].0.each_ref().map(|part| part.0[row % LANES])
}

fn set(blocks: &mut [Block], row: usize, sheep: Sheep) {
    blocks[row / LANES].0.iter_mut().zip(sheep).for_each(|(part, value)| part.0[row % LANES] = value);
}

impl Herd {
    pub fn new(sheep: &[Sheep]) -> Herd {
        let mut blocks = vec![Block::default(); sheep.len().div_ceil(LANES)];
        sheep.iter().enumerate().for_each(|(row, sheep)| set(&mut blocks, row, *sheep));
        let ids = (0..sheep.len() as u32).collect();
        let mut herd = Herd { blocks, planned: Vec::new(), ids, centroid: [0.0; 2], scatters_for: 0 };
        herd.find_centroid();
        herd
    }

    /// On the heap, in a copy of a herd of so many.
    pub fn bytes(count: usize) -> usize {
        count.div_ceil(LANES) * size_of::<Block>() + count * size_of::<u32>()
    }

    pub fn living(&self) -> usize {
        self.ids.len()
    }

    /// One of the four numbers of each living sheep.
    fn column(&self, part: usize) -> impl Iterator<Item = f32> {
        (0..self.living()).map(move |row| self.blocks[row / LANES].0[part].0[row % LANES])
    }

    pub fn sheep(&self) -> impl Iterator<Item = (u32, Sheep)> {
        self.ids.iter().enumerate().map(|(row, id)| (*id, get(&self.blocks, row)))
    }

    /// The row of a living sheep.
    pub fn row_of(&self, id: u32) -> Option<usize> {
        self.ids.binary_search(&id).ok()
    }

    pub fn place(&self, row: usize) -> [f64; 2] {
        let [x, y, ..] = get(&self.blocks, row);
        [x.into(), y.into()]
    }

    /// The place of the nearest sheep, other than the one in the row `except`.
    pub fn nearest(&self, to: [f64; 2], except: Option<usize>) -> Option<[f64; 2]> {
        let mut nearest = (f32::INFINITY, None);
        for (index, block) in self.blocks.iter().enumerate() {
            for (row, squared) in (index * LANES..).zip(squared_distances(block, to.map(|part| part as f32)))
            {
                if squared < nearest.0 && Some(row) != except && row < self.living() {
                    nearest = (squared, Some(row));
                }
            }
        }
        nearest.1.map(|row| self.place(row))
    }

    pub fn spread(&self) -> f64 {
        let squares = |part: usize| -> f32 {
            self.column(part).map(|at| (at - self.centroid[part]) * (at - self.centroid[part])).sum()
        };
        (f64::from(squares(0) + squares(1)) / self.living().max(1) as f64).sqrt()
    }

    /// The mean velocity.
    pub fn velocity(&self) -> [f64; 2] {
        [2, 3].map(|part| f64::from(self.column(part).sum::<f32>()) / self.living().max(1) as f64)
    }

    /// Works out where the equations send each sheep, and moves none yet.
    pub fn plan(&mut self, kernel: &Kernel, wolf: [f32; 2]) {
        let (living, is_scattering) = (self.living(), self.scatters_for > 0);
        let tick = Tick { living, centroid: self.centroid, wolf, is_scattering };
        self.planned.resize(self.blocks.len(), Block::default());
        kernel.run(tick, &self.blocks, &mut self.planned);
    }

    pub fn planned_velocity(&self, row: usize) -> [f64; 2] {
        let [.., vx, vy] = get(&self.planned, row);
        [vx.into(), vy.into()]
    }

    /// Replaces the plan by these velocities, which are given by id.
    pub fn overrule(&mut self, velocities: &[[f32; 2]], board: &Board) {
        for (row, id) in self.ids.iter().enumerate() {
            let ([x, y, ..], [vx, vy]) = (get(&self.blocks, row), velocities[*id as usize]);
            let (x, y) = ((x + vx).clamp(0.0, board.width as f32), (y + vy).clamp(0.0, board.height as f32));
            set(&mut self.planned, row, [x, y, vx, vy]);
        }
    }

    /// Moves all sheep at once as planned, and then takes out those within the wolf's reach.
    pub fn follow_plan(&mut self, settings: &Settings, wolf: [f32; 2]) {
        std::mem::swap(&mut self.blocks, &mut self.planned);
        self.planned.clear();
        self.catch(wolf, (settings.wolf.reach * settings.wolf.reach) as f32);
        self.find_centroid();
        self.scatters_for = self.scatters_for.saturating_sub(1);
        let (sheep, living) = (&settings.sheep, self.living());
        let may_scatter = sheep.scatter && self.scatters_for == 0 && living > 1;
        if may_scatter && self.spread() < sheep.packed_spacing * (living as f64).sqrt() {
            self.scatters_for = sheep.scatter_ticks;
        }
    }

    fn catch(&mut self, wolf: [f32; 2], squared_reach: f32) {
        // Most ticks catch nothing, which whole blocks tell faster than single sheep.
        let nearest = self.blocks.iter().fold([f32::INFINITY; LANES], |nearest, block| {
            let squared = squared_distances(block, wolf);
            std::array::from_fn(
                |lane| if squared[lane] < nearest[lane] { squared[lane] } else { nearest[lane] },
            )
        });
        if !nearest.iter().fold(false, |any, squared| any | (*squared < squared_reach)) {
            return;
        }
        let mut kept = 0;
        for row in 0..self.living() {
            let sheep @ [x, y, ..] = get(&self.blocks, row);
            set(&mut self.blocks, row, Sheep::default());
            if squared_distance([x, y], wolf) >= squared_reach {
                set(&mut self.blocks, kept, sheep);
                self.ids[kept] = self.ids[row];
                kept += 1;
            }
        }
        self.ids.truncate(kept);
        self.blocks.truncate(kept.div_ceil(LANES));
    }

    fn find_centroid(&mut self) {
        if self.living() > 0 {
            self.centroid = [0, 1].map(|part| {
                let add = |sums: [f32; LANES], block: &Block| {
                    std::array::from_fn(|lane| sums[lane] + block.0[part].0[lane])
                };
                let [a, b, c, d, e, f, g, h] = self.blocks.iter().fold([0.0; LANES], add);
                (((a + e) + (c + g)) + ((b + f) + (d + h))) / self.living() as f32
            });
        }
    }
}

#[inline(always)]
fn squared_distance([x, y]: [f32; 2], [to_x, to_y]: [f32; 2]) -> f32 {
    (x - to_x) * (x - to_x) + (y - to_y) * (y - to_y)
}

#[inline(always)]
fn squared_distances(Block([xs, ys, ..]): &Block, to: [f32; 2]) -> [f32; LANES] {
    std::array::from_fn(|lane| squared_distance([xs.0[lane], ys.0[lane]], to))
}

#[cfg(test)]
mod tests;
