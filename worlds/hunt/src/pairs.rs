//! What the sheep do to each other: separation and alignment, with each pair worked out once.
//! The sheep stand in a ring, and each meets those in the half that follows it. The order of every sum is fixed by
//! the ring, which has eight lanes on every path.

use crate::lanes::{Block, LANES, Lanes, Row, TINY};
use crate::wide::Wide;

/// Where the empty lanes are put. The cube of this distance is infinite, so they push nobody.
const FAR: f32 = 1e18;
/// Turning the lanes so often brings the opposite side of the ring alongside.
const TURNS: usize = LANES / 2;
/// So many blocks of the ring are met at a time, since they and their sums fit in the nearest cache.
const STRETCH: usize = 64;

/// An x and a y for each of eight sheep.
type Vectors = [Row; 2];

/// One block of the ring.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(crate) struct Link {
    place: Vectors,
    velocity: Vectors,
    separation: Vectors,
    alignment: Vectors,
    /// Of this block and the next, to the block that they last met.
    distances: [Row; 2],
}

/// Room for one tick's work: the herd's blocks, and then the same with their lanes turned by one, by two, and so on.
#[derive(Default)]
pub(crate) struct Ring(Vec<Link>);

impl Ring {
    /// A link for each block of the herd, given the softening and the range of alignment.
    #[inline(always)]
    pub fn add_up<L: Wide>(&mut self, lanes: L, lengths: [f32; 2], herd: &[Block], living: usize) -> &[Link] {
        let (count, half) = (herd.len(), TURNS * herd.len());
        if self.0.len() < count + half {
            self.0.resize(count + half, Link::default());
        }
        let links = &mut self.0[..count + half];
        lay_out(lanes, links, herd, living);
        for start in (0..half).step_by(STRETCH).rev() {
            let end = half.min(start + STRETCH);
            for own in 0..count {
                let (earlier, later) = links.split_at_mut(own + 1);
                // `TURNS` and `STRETCH` are even, so none is left over.
                let (others, _) = later[start..end].as_chunks_mut();
                for lane in (0..LANES).step_by(L::WIDTH) {
                    meet(lanes, lengths, &mut earlier[own], others, lane);
                }
                // Opposite sheep meet twice, once from each side. Nothing else has been added to these sums yet.
                if end == half {
                    let opposite = &mut links[own + half];
                    (opposite.separation, opposite.alignment) = Default::default();
                }
            }
        }
        gather(lanes, links, count);
        &links[..count]
    }
}

#[inline(always)]
fn lay_out<L: Lanes>(lanes: L, links: &mut [Link], herd: &[Block], living: usize) {
    for (index, Block(mut rows)) in herd.iter().copied().enumerate() {
        rows[0] = lanes.first(living - index * LANES, rows[0], FAR);
        for turn in 0..=TURNS {
            let (link, [x, y, vx, vy]) = (&mut links[turn * herd.len() + index], rows);
            (link.place, link.velocity) = ([x, y], [vx, vy]);
            (link.separation, link.alignment) = Default::default();
            for row in &mut rows {
                *row = lanes.turn_left(*row);
            }
        }
    }
}

/// An x and its y are worked out side by side, and so are the distances to two others.
/// Roots and divisions are in separate loops, whose short chains let the processor overlap many pairs.
#[inline(always)]
fn meet<L: Wide>(
    lanes: L,
    [softening, range]: [f32; 2],
    own: &mut Link,
    others: &mut [[Link; 2]],
    lane: usize,
) {
    let (one, tiny) = (lanes.splat_both(1.0), lanes.splat_both(TINY));
    let (softening, near) = (lanes.splat_both(softening), lanes.splat_both(range * range));
    let load = |rows: &[Row; 2]| lanes.load_both(rows, lane);
    let (place, velocity) = (load(&own.place), load(&own.velocity));
    let (mut separation, mut alignment) = (load(&own.separation), load(&own.alignment));
    for pair in &mut *others {
        let (from_first, from_second) = (place - load(&pair[0].place), place - load(&pair[1].place));
        let [across, down] = L::regroup(from_first * from_first, from_second * from_second);
        let squared = across + down;
        L::store_both(L::sqrt_both(squared), &mut pair[0].distances, lane);
        let flags = L::flag_less(squared, near);
        for (other, is_near) in pair.iter_mut().zip(L::regroup(flags, flags)) {
            alignment = L::add_if(is_near, load(&other.velocity), alignment);
            L::store_both(L::add_if(is_near, velocity, load(&other.alignment)), &mut other.alignment, lane);
        }
    }
    for pair in others {
        let distances = load(&pair[0].distances);
        let softened = distances + softening;
        let weights = one / (distances * (softened * softened) + tiny);
        for (other, weight) in pair.iter_mut().zip(L::regroup(weights, weights)) {
            let on_own = (place - load(&other.place)) * weight;
            separation = separation + on_own;
            L::store_both(load(&other.separation) - on_own, &mut other.separation, lane);
        }
    }
    L::store_both(separation, &mut own.separation, lane);
    L::store_both(alignment, &mut own.alignment, lane);
}

impl Link {
    /// The x and y of separation, then of alignment.
    #[inline(always)]
    pub fn sums(&self) -> Block {
        let ([push_x, push_y], [flock_x, flock_y]) = (self.separation, self.alignment);
        Block([push_x, push_y, flock_x, flock_y])
    }
}

/// Turns the sums back, and adds each sheep's five into its first.
#[inline(always)]
fn gather<L: Lanes>(lanes: L, links: &mut [Link], count: usize) {
    for index in 0..count {
        let Block(mut totals) = links[TURNS * count + index].sums();
        for turn in (0..TURNS).rev() {
            for (total, part) in totals.iter_mut().zip(&links[turn * count + index].sums().0) {
                *total = lanes.turn_right(*total);
                for lane in (0..LANES).step_by(L::WIDTH) {
                    L::store(lanes.load(total, lane) + lanes.load(part, lane), total, lane);
                }
            }
        }
        let [push_x, push_y, flock_x, flock_y] = totals;
        (links[index].separation, links[index].alignment) = ([push_x, push_y], [flock_x, flock_y]);
    }
}
