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

/// One block of the ring.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(crate) struct Link {
    sheep: Block,
    /// The x and y of separation, then of alignment.
    pub sums: Block,
    /// To the block that it last met.
    distances: Row,
}

/// Room for one tick's work: the herd's blocks, and then the same with their lanes turned by one, by two, and so on.
#[derive(Default)]
pub(crate) struct Ring(Vec<Link>);

impl Ring {
    /// A link for each block of the herd, given the softening and the range of alignment.
    #[inline(always)]
    pub fn add_up<L: Lanes>(
        &mut self,
        lanes: L,
        lengths: [f32; 2],
        herd: &[Block],
        living: usize,
    ) -> &[Link] {
        let (count, half) = (herd.len(), TURNS * herd.len());
        if self.0.len() < count + half {
            self.0.resize(count + half, Link::default());
        }
        let links = &mut self.0[..count + half];
        lay_out(lanes, links, herd, living);
        for start in (1..count + half).step_by(STRETCH) {
            for own in start.saturating_sub(half)..count.min(start + STRETCH - 1) {
                let (from, to) = (start.max(own + 1), (start + STRETCH).min(own + half + 1));
                let (earlier, others) = links[..to].split_at_mut(from);
                for lane in (0..LANES).step_by(L::WIDTH) {
                    meet(lanes, lengths, &mut earlier[own], others, lane);
                }
                // Opposite sheep meet twice, once from each side. Nothing else has been added to these sums yet.
                if to > own + half {
                    links[own + half].sums = Block::default();
                }
            }
        }
        gather(lanes, links, count);
        &links[..count]
    }
}

#[inline(always)]
fn lay_out<L: Lanes>(lanes: L, links: &mut [Link], herd: &[Block], living: usize) {
    for (index, mut sheep) in herd.iter().copied().enumerate() {
        sheep.0[0] = lanes.first(living - index * LANES, sheep.0[0], FAR);
        for turn in 0..=TURNS {
            let link = &mut links[turn * herd.len() + index];
            (link.sheep, link.sums) = (sheep, Block::default());
            for row in &mut sheep.0 {
                *row = lanes.turn_left(*row);
            }
        }
    }
}

/// Roots and divisions are in separate loops, whose short chains let the processor overlap many pairs.
#[inline(always)]
fn meet<L: Lanes>(lanes: L, [softening, range]: [f32; 2], own: &mut Link, others: &mut [Link], lane: usize) {
    let (one, tiny) = (lanes.splat(1.0), lanes.splat(TINY));
    let (softening, near) = (lanes.splat(softening), lanes.splat(range * range));
    let [x, y, vx, vy] = lanes.load_all(&own.sheep, lane);
    let [mut push_x, mut push_y, mut flock_x, mut flock_y] = lanes.load_all(&own.sums, lane);
    for Link { sheep, sums: Block([_, _, theirs_x, theirs_y]), distances } in &mut *others {
        let [other_x, other_y, other_vx, other_vy] = lanes.load_all(sheep, lane);
        let (dx, dy) = (x - other_x, y - other_y);
        let squared = dx * dx + dy * dy;
        L::store(L::sqrt(squared), distances, lane);
        let is_near = L::flag_less(squared, near);
        (flock_x, flock_y) = (L::add_if(is_near, other_vx, flock_x), L::add_if(is_near, other_vy, flock_y));
        L::store(L::add_if(is_near, vx, lanes.load(theirs_x, lane)), theirs_x, lane);
        L::store(L::add_if(is_near, vy, lanes.load(theirs_y, lane)), theirs_y, lane);
    }
    for Link { sheep, sums: Block([theirs_x, theirs_y, ..]), distances } in others {
        let ([other_x, other_y, ..], distance) = (lanes.load_all(sheep, lane), lanes.load(distances, lane));
        let softened = distance + softening;
        let weight = one / (distance * (softened * softened) + tiny);
        let (on_own_x, on_own_y) = ((x - other_x) * weight, (y - other_y) * weight);
        (push_x, push_y) = (push_x + on_own_x, push_y + on_own_y);
        L::store(lanes.load(theirs_x, lane) - on_own_x, theirs_x, lane);
        L::store(lanes.load(theirs_y, lane) - on_own_y, theirs_y, lane);
    }
    L::store_all([push_x, push_y, flock_x, flock_y], &mut own.sums, lane);
}

/// Turns the sums back, and adds each sheep's five into its first.
#[inline(always)]
fn gather<L: Lanes>(lanes: L, links: &mut [Link], count: usize) {
    for index in 0..count {
        let mut totals = links[TURNS * count + index].sums;
        for turn in (0..TURNS).rev() {
            for (total, part) in totals.0.iter_mut().zip(&links[turn * count + index].sums.0) {
                *total = lanes.turn_right(*total);
                for lane in (0..LANES).step_by(L::WIDTH) {
                    L::store(lanes.load(total, lane) + lanes.load(part, lane), total, lane);
                }
            }
        }
        links[index].sums = totals;
    }
}
