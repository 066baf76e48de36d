//! A door opens for whoever comes within a metre or so, and shuts a while after the last has left.

use crate::geometry::Point;
use crate::map::{Block, Cell, Grid, Map, cell_at};
use glam::IVec2;
use std::sync::Arc;

/// In cells.
const REACH: i32 = 2;
const STAYS_OPEN_S: f64 = 2.0;
const FAR: u32 = u32::MAX;
const NEAR: u32 = FAR - 1;

#[derive(Clone)]
pub struct Doors {
    /// For each cell, the door that it is of, or else whether one is near.
    by_cell: Arc<[u32]>,
    shuts_at: Vec<f64>,
    pub open: Vec<usize>,
}

impl Doors {
    pub fn new(Map { grid, doors, .. }: &Map) -> Doors {
        let mut by_cell = grid.table(FAR);
        doors
            .iter()
            .flat_map(|door| door.grown(REACH).cells())
            .for_each(|cell| by_cell[grid.index(cell)] = NEAR);
        for (index, door) in (0..).zip(doors) {
            door.cells().for_each(|cell| by_cell[grid.index(cell)] = index);
        }
        Doors { by_cell: by_cell.into(), shuts_at: vec![0.0; doors.len()], open: Vec::new() }
    }

    /// `grid` is the episode's own.
    pub fn swing(&mut self, map: &Map, grid: &mut Grid, people: impl Iterator<Item = Point>, now: f64) {
        for own in people.map(cell_at).filter(|cell| self.by_cell[map.grid.index(*cell)] != FAR) {
            let around = Block::new(own, IVec2::ONE).grown(REACH).cells();
            for door in around.map(|cell| self.by_cell[map.grid.index(cell)]).filter(|door| *door < NEAR) {
                let door = door as usize;
                self.shuts_at[door] = now + STAYS_OPEN_S;
                if grid.get(map.doors[door].low) == Cell::Door {
                    grid.fill(map.doors[door], Cell::OpenDoor);
                    self.open.push(door);
                }
            }
        }
        self.open
            .extract_if(.., |door| self.shuts_at[*door] <= now)
            .for_each(|door| grid.fill(map.doors[door], Cell::Door));
    }
}
