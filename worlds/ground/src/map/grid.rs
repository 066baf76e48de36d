//! The map as square cells, and all that goes in a straight line over them: sight, fire and a walker's next stretch.

use crate::geometry::{Area, Point};
use glam::IVec2;

/// The side of a cell. A body fits through a gap of one.
pub const CELL: f64 = 0.5;
/// The radius of a body.
pub const BODY: f64 = 0.2;
/// Low cover shields those who are so close behind it, from those who are too far off to look over it.
const COVER_REACH: f64 = 1.5;
const LOOKS_OVER: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    Floor,
    OpenDoor,
    /// It opens for whoever comes near.
    Door,
    Cover,
    Window,
    Wall,
}

impl Cell {
    pub fn is_passable(self) -> bool {
        matches!(self, Cell::Floor | Cell::OpenDoor | Cell::Door)
    }

    pub fn is_low(self) -> bool {
        matches!(self, Cell::Cover | Cell::Window)
    }

    fn is_opaque(self) -> bool {
        matches!(self, Cell::Door | Cell::Wall)
    }
}

/// Cells from `low` up to, but without, `high`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block {
    pub low: IVec2,
    pub high: IVec2,
}

impl Block {
    pub fn new(low: IVec2, size: IVec2) -> Block {
        Block { low, high: low + size }
    }

    pub fn size(self) -> IVec2 {
        self.high - self.low
    }

    pub fn grown(self, margin: i32) -> Block {
        Block { low: self.low - margin, high: self.high + margin }
    }

    pub fn cells(self) -> impl Iterator<Item = IVec2> {
        (self.low.y..self.high.y).flat_map(move |y| (self.low.x..self.high.x).map(move |x| IVec2::new(x, y)))
    }

    pub fn area(self) -> Area {
        Area { low: self.low.as_dvec2() * CELL, high: self.high.as_dvec2() * CELL }
    }
}

pub fn cell_at(point: Point) -> IVec2 {
    // Casting rounds towards zero, and is much faster than the portable `floor`.
    ((point / CELL).max(Point::NEG_ONE) + 1.0).as_ivec2() - 1
}

pub fn centre_of(cell: IVec2) -> Point {
    (cell.as_dvec2() + 0.5) * CELL
}

/// A line that no wall or shut door breaks: whether low cover shields its start, and its end.
#[derive(Clone, Copy, Default)]
pub struct Line {
    pub covers_start: bool,
    pub covers_end: bool,
}

/// All beyond its edge is wall.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    pub size: IVec2,
    /// With a rim of wall, which ends every line.
    cells: Vec<Cell>,
}

impl Grid {
    pub fn new(size: IVec2) -> Grid {
        let mut grid = Grid { size, cells: vec![Cell::Wall; (size + 2).element_product() as usize] };
        grid.fill(grid.whole(), Cell::Floor);
        grid
    }

    pub fn whole(&self) -> Block {
        Block::new(IVec2::ZERO, self.size)
    }

    pub fn extent(&self) -> Point {
        self.size.as_dvec2() * CELL
    }

    /// Of any cell, in a table of [`Grid::table`].
    #[inline]
    pub fn index(&self, cell: IVec2) -> usize {
        let cell = cell.max(IVec2::NEG_ONE).min(self.size) + 1;
        (cell.y * (self.size.x + 2) + cell.x) as usize
    }

    pub fn table<T: Clone>(&self, value: T) -> Vec<T> {
        vec![value; self.cells.len()]
    }

    #[inline]
    pub fn get(&self, cell: IVec2) -> Cell {
        self.cells[self.index(cell)]
    }

    pub fn clip(&self, block: Block) -> Block {
        let low = block.low.clamp(IVec2::ZERO, self.size);
        Block { low, high: block.high.clamp(low, self.size) }
    }

    /// What lies within this reach of a point along both axes, as far as the walls and windows round it.
    pub fn room_around(&self, point: Point, reach: f64) -> Area {
        let (square, mut room) = (Area::around(point, reach), Block::new(cell_at(point), IVec2::ONE));
        let is_shut = |cell: IVec2| matches!(self.get(cell), Cell::Wall | Cell::Window);
        for _ in 0..(reach / CELL).ceil() as usize {
            for way in [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y] {
                let wider = Block { low: room.low.min(room.low + way), high: room.high.max(room.high + way) };
                let is_new = |cell: &IVec2| cell.cmplt(room.low).any() || cell.cmpge(room.high).any();
                if !wider.cells().filter(is_new).any(is_shut) {
                    room = wider;
                }
            }
        }
        Area { low: square.low.max(room.area().low), high: square.high.min(room.area().high) }
    }

    pub fn fill(&mut self, block: Block, with: Cell) {
        let Block { low, high } = self.clip(block);
        for y in low.y..high.y {
            let first = self.index(IVec2::new(low.x, y));
            self.cells[first..][..(high.x - low.x) as usize].fill(with);
        }
    }

    /// Covers the cells that are wanted with blocks of one kind each, of at most this side.
    pub fn blocks(&self, longest: i32, is_wanted: impl Fn(Cell) -> bool) -> Vec<(Block, Cell)> {
        let mut left: Vec<Option<Cell>> =
            self.cells.iter().map(|cell| is_wanted(*cell).then_some(*cell)).collect();
        let (mut blocks, stride) = (Vec::new(), self.size.x as usize + 2);
        for y in 0..self.size.y {
            for x in 0..self.size.x {
                let first = (y as usize + 1) * stride + x as usize + 1;
                let Some(kind) = left[first] else { continue };
                let room = (self.size - IVec2::new(x, y))
                    .min(IVec2::splat(longest))
                    .to_array()
                    .map(|cells| cells as usize);
                let run = |row: usize, most: usize| {
                    left[first + row * stride..][..most]
                        .iter()
                        .take_while(|cell| **cell == Some(kind))
                        .count()
                };
                let width = run(0, room[0]);
                let height = (0..room[1]).take_while(|row| run(*row, width) == width).count();
                (0..height).for_each(|row| left[first + row * stride..][..width].fill(None));
                blocks.push((Block::new(IVec2::new(x, y), IVec2::new(width as i32, height as i32)), kind));
            }
        }
        blocks
    }

    /// The share of the way at which a line first meets a cell that `stops` it, as each wall must. Floors are not asked.
    /// It steps along one axis at a time, so it cannot slip between two cells that touch at a corner.
    #[inline]
    fn cast(&self, from: Point, to: Point, mut stops: impl FnMut(Cell, f64) -> bool) -> Option<f64> {
        let (start, way) = (cell_at(from), to - from);
        let along = |axis: usize, stride: isize| {
            let edge = f64::from(start[axis] + i32::from(way[axis] > 0.0)) * CELL;
            let first = if way[axis] == 0.0 { f64::INFINITY } else { (edge - from[axis]) / way[axis] };
            (first, CELL / way[axis].abs(), if way[axis] > 0.0 { stride } else { -stride })
        };
        let ((mut next_x, each_x, step_x), (mut next_y, each_y, step_y)) =
            (along(0, 1), along(1, self.size.x as isize + 2));
        let (mut index, mut share) = (self.index(start), 0.0);
        while share <= 1.0 {
            let cell = self.cells[index];
            if cell != Cell::Floor && stops(cell, share) {
                return Some(share);
            }
            if next_x < next_y {
                (share, next_x, index) = (next_x, next_x + each_x, index.wrapping_add_signed(step_x));
            } else {
                (share, next_y, index) = (next_y, next_y + each_y, index.wrapping_add_signed(step_y));
            }
        }
        None
    }

    pub fn line(&self, from: Point, to: Point) -> Option<Line> {
        let (mut line, length) = (Line::default(), from.distance(to));
        let stop = self.cast(from, to, |cell, share| {
            if cell.is_low() && length > LOOKS_OVER {
                line.covers_start |= share * length < COVER_REACH;
                line.covers_end |= (1.0 - share) * length < COVER_REACH + CELL;
            }
            cell.is_opaque()
        });
        stop.is_none().then_some(line)
    }

    /// Where a look or a burst ends.
    pub fn end_of_line(&self, from: Point, to: Point) -> Point {
        from.lerp(to, self.cast(from, to, |cell, _| cell.is_opaque()).unwrap_or(1.0))
    }

    /// For a point.
    pub fn is_open(&self, from: Point, to: Point) -> bool {
        self.cast(from, to, |cell, _| !cell.is_passable()).is_none()
    }

    /// For a body. No cell fits between the lines of its shoulders.
    pub fn is_walkable(&self, from: Point, to: Point) -> bool {
        let shoulder = (to - from).normalize_or_zero().perp() * 0.9 * BODY;
        self.is_open(from + shoulder, to + shoulder) && self.is_open(from - shoulder, to - shoulder)
    }

    /// Where a body ends that tries this move, and slides along what it meets.
    pub fn slide(&self, from: Point, way: Point) -> Point {
        // No part of the move may take its centre into a wall.
        let parts = (way.length() / (0.9 * BODY)) as usize + 1;
        (0..parts).fold(from, |at, _| {
            let mut at = at + way / parts as f64;
            let own = cell_at(at);
            let toward = IVec2::select(at.cmplt(centre_of(own)), IVec2::NEG_ONE, IVec2::ONE);
            for cell in [IVec2::X, IVec2::Y, IVec2::ONE].map(|step| own + step * toward) {
                if !self.get(cell).is_passable() {
                    let off = at - Block::new(cell, IVec2::ONE).area().nearest_to(at);
                    at += off.normalize_or_zero() * (BODY - off.length()).max(0.0);
                }
            }
            at
        })
    }
}
