//! The living sheep, held as 32-bit floats in blocks of eight, in a fixed order.

use crate::kernel::{Kernel, Tick};
use crate::lanes::{Block, LANES};
use crate::neighbours::{Neighbours, squared_distance};
use crate::path::VectorPath;
use crate::settings::{Board, Settings};
use crate::survey::survey;
use std::cell::RefCell;

/// Its x and y, and its velocity's x and y.
type Sheep = [f32; 4];

#[derive(Clone)]
pub(crate) struct Herd {
    /// The empty lanes of the last one are at (0, 0), so that they add nothing to the centroid.
    blocks: Vec<Block>,
    /// Where the equations send them next. This and their neighbours are empty until they are asked for.
    planned: RefCell<Vec<Block>>,
    neighbours: RefCell<Neighbours>,
    /// Which sheep is in each row.
    ids: Vec<u32>,
    /// Stays where it was once no sheep is left.
    pub centroid: [f32; 2],
    /// The ticks for which it goes on scattering.
    scatters_for: u64,
}

fn get(blocks: &[Block], row: usize) -> Sheep {
    blocks[row / LANES].0.each_ref().map(|part| part[row % LANES])
}

fn set(blocks: &mut [Block], row: usize, sheep: Sheep) {
    blocks[row / LANES].0.iter_mut().zip(sheep).for_each(|(part, value)| part[row % LANES] = value);
}

impl Herd {
    pub fn new(sheep: &[Sheep]) -> Herd {
        let mut blocks = vec![Block::default(); sheep.len().div_ceil(LANES)];
        sheep.iter().enumerate().for_each(|(row, sheep)| set(&mut blocks, row, *sheep));
        let ids = (0..sheep.len() as u32).collect();
        let (planned, neighbours) = Default::default();
        let mut herd = Herd { blocks, planned, neighbours, ids, centroid: [0.0; 2], scatters_for: 0 };
        herd.find_centroid(survey(VectorPath::SCALAR, &herd.blocks, [0.0; 2]).summed_place);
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
        (0..self.living()).map(move |row| self.blocks[row / LANES].0[part][row % LANES])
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
        let mut neighbours = self.neighbours.borrow_mut();
        if neighbours.is_empty() {
            neighbours.fill(self.column(0).zip(self.column(1)).map(<[f32; 2]>::from));
        }
        neighbours.nearest(to.map(|part| part as f32), except).map(|place| place.map(f64::from))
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

    /// For when the wolf will be somewhere else than was thought.
    pub fn forget_plan(&mut self) {
        self.planned.get_mut().clear();
    }

    fn plan(&self, kernel: &Kernel, wolf: [f32; 2]) {
        let mut planned = self.planned.borrow_mut();
        if planned.is_empty() {
            let (living, is_scattering) = (self.living(), self.scatters_for > 0);
            planned.resize(self.blocks.len(), Block::default());
            kernel.run(
                Tick { living, centroid: self.centroid, wolf, is_scattering },
                &self.blocks,
                &mut planned,
            );
        }
    }

    /// The velocity that the equations would give a sheep.
    pub fn urge(&self, row: usize, kernel: &Kernel, wolf: [f32; 2]) -> [f64; 2] {
        self.plan(kernel, wolf);
        let [.., vx, vy] = get(&self.planned.borrow(), row);
        [vx.into(), vy.into()]
    }

    /// Moves all sheep at once by the equations.
    pub fn flock(&mut self, kernel: &Kernel, wolf: [f32; 2]) {
        self.plan(kernel, wolf);
        std::mem::swap(&mut self.blocks, self.planned.get_mut());
    }

    /// Moves them by these velocities instead, which are given by id.
    pub fn run(&mut self, velocities: &[[f32; 2]], board: &Board) {
        for (row, id) in self.ids.iter().enumerate() {
            let ([x, y, ..], [vx, vy]) = (get(&self.blocks, row), velocities[*id as usize]);
            let (x, y) = ((x + vx).clamp(0.0, board.width as f32), (y + vy).clamp(0.0, board.height as f32));
            set(&mut self.blocks, row, [x, y, vx, vy]);
        }
    }

    /// Ends a tick in which they have moved, and takes out those within the wolf's reach.
    pub fn settle(&mut self, settings: &Settings, path: VectorPath, wolf: [f32; 2]) {
        self.forget_plan();
        self.neighbours.get_mut().clear();
        let (mut found, reach) =
            (survey(path, &self.blocks, wolf), (settings.wolf.reach * settings.wolf.reach) as f32);
        if found.least_squared_distance < reach {
            self.catch(wolf, reach);
            found = survey(path, &self.blocks, wolf);
        }
        self.find_centroid(found.summed_place);
        self.scatters_for = self.scatters_for.saturating_sub(1);
        let (sheep, living) = (&settings.sheep, self.living());
        let may_scatter = sheep.scatter && self.scatters_for == 0 && living > 1;
        if may_scatter && self.spread() < sheep.packed_spacing * (living as f64).sqrt() {
            self.scatters_for = sheep.scatter_ticks;
        }
    }

    fn catch(&mut self, wolf: [f32; 2], squared_reach: f32) {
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

    fn find_centroid(&mut self, summed_place: [f32; 2]) {
        if self.living() > 0 {
            self.centroid = summed_place.map(|sum| sum / self.living() as f32);
        }
    }
}

#[cfg(test)]
mod tests;
