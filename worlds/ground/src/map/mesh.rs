//! The floor as rectangles and the gates between them, over which paths are found.

use super::grid::{Block, CELL, Cell, Grid, cell_at, centre_of};
use crate::geometry::{Area, Point};
use glam::IVec2;
use itertools::Itertools;
use pathfinding::prelude::{astar, dijkstra_all};
use std::ops::Range;

/// In cells. A path is chosen by the middles of gates, which must not be far from where it really passes.
const LONGEST_ROOM: i32 = 14;
const NONE: u32 = u32::MAX;
/// A start or a goal, among the indices of gates.
const OUTSIDE: usize = usize::MAX;

/// A way out of a room.
struct Gate {
    /// The centres of its cells on the near side, and the step that crosses it.
    span: Area,
    step: Point,
    middle: Point,
    into: usize,
}

struct Room {
    block: Block,
    gates: Range<usize>,
    /// Rooms that can reach each other have the same.
    region: usize,
}

pub struct Mesh {
    rooms: Vec<Room>,
    gates: Vec<Gate>,
    room_of: Vec<u32>,
    /// The number of cells in each region.
    pub regions: Vec<usize>,
}

/// In centimetres.
fn cost(from: Point, to: Point) -> u32 {
    (100.0 * from.distance(to)) as u32
}

impl Mesh {
    pub fn new(grid: &Grid) -> Mesh {
        let (blocks, mut room_of) = (grid.blocks(LONGEST_ROOM, Cell::is_passable), grid.table(NONE));
        for (room, (block, _)) in (0..).zip(&blocks) {
            for y in block.low.y..block.high.y {
                room_of[grid.index(block.low.with_y(y))..][..block.size().x as usize].fill(room);
            }
        }
        let mut gates = Vec::new();
        let rooms = blocks.into_iter().map(|(block, _)| {
            let (first, size) = (gates.len(), block.size());
            for (step, corner, along) in [
                (IVec2::NEG_X, block.low, IVec2::Y),
                (IVec2::NEG_Y, block.low, IVec2::X),
                (IVec2::X, block.low.with_x(block.high.x - 1), IVec2::Y),
                (IVec2::Y, block.low.with_y(block.high.y - 1), IVec2::X),
            ] {
                let beyond = (0..size.dot(along)).map(|at| room_of[grid.index(corner + along * at + step)]);
                let mut at = 0;
                for (count, into) in beyond.dedup_with_count() {
                    let [low, high] = [at, at + count as i32 - 1].map(|at| centre_of(corner + along * at));
                    let (span, step) = (Area { low, high }, step.as_dvec2() * CELL);
                    let gate = Gate { span, step, middle: span.centre() + step / 2.0, into: into as usize };
                    gates.extend((into != NONE).then_some(gate));
                    at += count as i32;
                }
            }
            Room { block, gates: first..gates.len(), region: OUTSIDE }
        });
        let mut mesh = Mesh { rooms: rooms.collect(), gates, room_of, regions: Vec::new() };
        (0..mesh.rooms.len()).for_each(|room| mesh.flood(room));
        mesh
    }

    fn flood(&mut self, first: usize) {
        let (mut pending, mut cells) = (vec![first], 0);
        while let Some(index) = pending.pop() {
            let room = &mut self.rooms[index];
            if room.region == OUTSIDE {
                room.region = self.regions.len();
                cells += room.block.size().element_product() as usize;
                pending.extend(self.gates[room.gates.clone()].iter().map(|gate| gate.into));
            }
        }
        self.regions.extend((cells > 0).then_some(cells));
    }

    pub fn room_at(&self, grid: &Grid, point: Point) -> Option<usize> {
        Some(self.room_of[grid.index(cell_at(point))]).filter(|room| *room != NONE).map(|room| room as usize)
    }

    pub fn region_at(&self, grid: &Grid, point: Point) -> Option<usize> {
        self.room_at(grid, point).map(|room| self.rooms[room].region)
    }

    fn onward(&self, room: usize, from: Point) -> impl Iterator<Item = (usize, u32)> + use<'_> {
        self.rooms[room].gates.clone().map(move |gate| (gate, cost(from, self.gates[gate].middle)))
    }

    /// Points that a body can walk between in turn, with the goal first and the start left out.
    pub fn path(&self, grid: &Grid, from: Point, to: Point) -> Option<Vec<Point>> {
        const GOAL: usize = OUTSIDE - 1;
        let (first, last) = (self.room_at(grid, from)?, self.room_at(grid, to)?);
        let after = |node: usize| match node {
            OUTSIDE => (first, from),
            GOAL => (last, to),
            gate => (self.gates[gate].into, self.gates[gate].middle),
        };
        let next = |node: &usize| {
            let (room, at) = after(*node);
            self.onward(room, at).chain((room == last).then(|| (GOAL, cost(at, to))))
        };
        // Middles make a way seem longer than it is, so the guess may be a little long too. That saves most of the search.
        let (nodes, _) =
            astar(&OUTSIDE, next, |node| cost(after(*node).1, to) * 9 / 8, |node| *node == GOAL)?;
        let gates: Vec<&Gate> = nodes[1..nodes.len() - 1].iter().map(|gate| &self.gates[*gate]).collect();
        let mut points: Vec<Point> = nodes.iter().map(|node| after(*node).1).collect();
        for place in (0..2).flat_map(|_| (0..gates.len()).rev().chain(0..gates.len())) {
            points[place + 1] = gates[place].crossing(points[place], points[place + 2]);
        }
        let crossings = gates.iter().zip(&points[1..]).rev().flat_map(|(gate, at)| [*at + gate.step, *at]);
        Some([to].into_iter().chain(crossings).collect())
    }

    /// For each room, which of these goals is the shortest walk away.
    pub fn nearest_by_room(&self, grid: &Grid, goals: &[(usize, Point)]) -> Vec<Option<usize>> {
        let goal_of = |node: usize| node.checked_sub(self.gates.len()).map(|place| goals[place]);
        let next = |&node: &usize| -> Vec<(usize, u32)> {
            match (node != OUTSIDE).then(|| goal_of(node)) {
                None => (0..goals.len()).map(|place| (self.gates.len() + place, 0)).collect(),
                Some(Some((_, at))) => {
                    self.room_at(grid, at).into_iter().flat_map(|room| self.onward(room, at)).collect()
                }
                Some(None) => self.onward(self.gates[node].into, self.gates[node].middle).collect(),
            }
        };
        let mut nearest = vec![None; self.rooms.len()];
        let mut source = vec![0; self.gates.len()];
        goals.iter().for_each(|(goal, at)| {
            self.room_at(grid, *at).into_iter().for_each(|room| nearest[room] = Some(*goal))
        });
        // Each gate is some way from the last, so a parent comes before its children.
        let reached =
            dijkstra_all(&OUTSIDE, |node| next(node).into_iter().map(|(next, cost)| (next, cost + 1)));
        let by_cost =
            reached.into_iter().map(|(node, (parent, cost))| (cost, node, parent)).sorted_unstable();
        for (_, gate, parent) in by_cost.filter(|(_, node, _)| *node < self.gates.len()) {
            source[gate] = goal_of(parent).map_or_else(|| source[parent], |goal| goal.0);
            nearest[self.gates[gate].into].get_or_insert(source[gate]);
        }
        nearest
    }
}

impl Gate {
    /// The point of it that makes the shortest way between these two.
    fn crossing(&self, before: Point, after: Point) -> Point {
        let [near, far] = [before, after].map(|point| (point - self.middle).dot(self.step).abs() + 1e-9);
        self.span.nearest_to(before.lerp(after, near / (near + far)))
    }
}
