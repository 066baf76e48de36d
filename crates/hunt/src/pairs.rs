//! What the sheep do to each other: separation and alignment, with each pair worked out once.
//! The sheep stand in a ring, and each meets those in the half that follows it. The order of every sum is fixed by
//! the ring, which has eight lanes on every path.

use crate::lanes::{Block, LANES, Lanes, Row, TINY};

/// Where the empty lanes are put. The cube of this distance is infinite, so they push nobody.
const FAR: f32 = 1e18;
/// Turning the lanes so often brings the opposite side of the ring alongside.
const TURNS: usize = LANES / 2;
/// So many blocks of the ring are met at a time, since they and their sums fit in the nearest cache.
const STRETCH: usize = 64;

/// Room for one tick's work.
#[derive(Default)]
pub(crate) struct Ring {
    /// The herd's blocks, and then the same with their lanes turned by one, by two, and so on.
    blocks: Vec<Block>,
    /// For each of those: the x and y of separation, then of alignment.
    sums: Vec<Block>,
    distances: Vec<Row>,
}

impl Ring {
    /// The sums for each block of the herd, given the softening and the range of alignment.
    #[inline(always)]
    pub fn add_up<L: Lanes>(
        &mut self,
        lanes: L,
        lengths: [f32; 2],
        herd: &[Block],
        living: usize,
    ) -> &[Block] {
        let (count, half) = (herd.len(), TURNS * herd.len());
        self.lay_out(lanes, herd, living);
        for start in (1..count + half).step_by(STRETCH) {
            for own in start.saturating_sub(half)..count.min(start + STRETCH - 1) {
                let others = start.max(own + 1)..(start + STRETCH).min(own + half + 1);
                for lane in (0..LANES).step_by(L::WIDTH) {
                    self.meet(lanes, lengths, (own, lane), others.clone());
                }
                // Opposite sheep meet twice, once from each side. Nothing else has been added to this sum yet.
                if others.end > own + half {
                    self.sums[own + half] = Block::default();
                }
            }
        }
        self.gather(lanes, count);
        &self.sums[..count]
    }

    #[inline(always)]
    fn lay_out<L: Lanes>(&mut self, lanes: L, herd: &[Block], living: usize) {
        let (count, length) = (herd.len(), (1 + TURNS) * herd.len());
        self.blocks.resize(length, Block::default());
        self.sums.resize(length, Block::default());
        self.distances.resize(STRETCH, Row::default());
        let (blocks, sums) = (&mut self.blocks[..length], &mut self.sums[..length]);
        for (index, block) in herd.iter().enumerate() {
            let mut block = *block;
            block.0[0] = lanes.first(living - index * LANES, block.0[0], FAR);
            for turn in 0..=TURNS {
                (blocks[turn * count + index], sums[turn * count + index]) = (block, Block::default());
                for row in &mut block.0 {
                    *row = lanes.turn_left(*row);
                }
            }
        }
    }

    /// Roots and divisions are in separate loops, whose short chains let the processor overlap many pairs.
    #[inline(always)]
    fn meet<L: Lanes>(
        &mut self,
        lanes: L,
        [softening, range]: [f32; 2],
        (own, lane): (usize, usize),
        others: std::ops::Range<usize>,
    ) {
        let (zero, one, tiny) = (lanes.splat(0.0), lanes.splat(1.0), lanes.splat(TINY));
        let (softening, near) = (lanes.splat(softening), lanes.splat(range * range));
        let [x, y, vx, vy] = lanes.load_all(&self.blocks[own], lane);
        let [mut push_x, mut push_y, mut flock_x, mut flock_y] = lanes.load_all(&self.sums[own], lane);
        let (blocks, sums) = (&self.blocks[others.clone()], &mut self.sums[others]);
        let distances = &mut self.distances[..blocks.len()];

        for at in 0..blocks.len() {
            let [other_x, other_y, other_vx, other_vy] = lanes.load_all(&blocks[at], lane);
            let (dx, dy) = (x - other_x, y - other_y);
            let squared = dx * dx + dy * dy;
            L::store(L::sqrt(squared), &mut distances[at], lane);
            let is_near = L::if_less(squared, near, one, zero);
            flock_x = L::add_if(is_near, other_vx, flock_x);
            flock_y = L::add_if(is_near, other_vy, flock_y);
            let [_, _, theirs_x, theirs_y] = &mut sums[at].0;
            L::store(L::add_if(is_near, vx, lanes.load(theirs_x, lane)), theirs_x, lane);
            L::store(L::add_if(is_near, vy, lanes.load(theirs_y, lane)), theirs_y, lane);
        }
        for at in 0..blocks.len() {
            let [other_x, other_y, _, _] = lanes.load_all(&blocks[at], lane);
            let distance = lanes.load(&distances[at], lane);
            let softened = distance + softening;
            let weight = one / (distance * (softened * softened) + tiny);
            let (on_them_x, on_them_y) = ((other_x - x) * weight, (other_y - y) * weight);
            (push_x, push_y) = (push_x - on_them_x, push_y - on_them_y);
            let [theirs_x, theirs_y, _, _] = &mut sums[at].0;
            L::store(on_them_x + lanes.load(theirs_x, lane), theirs_x, lane);
            L::store(on_them_y + lanes.load(theirs_y, lane), theirs_y, lane);
        }
        L::store_all([push_x, push_y, flock_x, flock_y], &mut self.sums[own], lane);
    }

    /// Turns the sums back, and adds each sheep's five into its first.
    #[inline(always)]
    fn gather<L: Lanes>(&mut self, lanes: L, count: usize) {
        let sums = &mut self.sums[..(1 + TURNS) * count];
        for index in 0..count {
            let mut total = sums[TURNS * count + index];
            for turn in (0..TURNS).rev() {
                for (total, part) in total.0.iter_mut().zip(&sums[turn * count + index].0) {
                    *total = lanes.turn_right(*total);
                    for lane in (0..LANES).step_by(L::WIDTH) {
                        L::store(lanes.load(total, lane) + lanes.load(part, lane), total, lane);
                    }
                }
            }
            sums[index] = total;
        }
    }
}
