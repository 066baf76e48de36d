//! Adds up the herd's places, and finds how near the wolf has come, in one pass over the blocks.

use crate::lanes::{Block, LANES, Lanes, Row, Scalar, Vector};
use crate::path::VectorPath;
use fearless_simd::dispatch;

pub(crate) struct Survey {
    pub summed_place: [f32; 2],
    /// The empty lanes count too, at (0, 0).
    pub least_squared_distance: f32,
}

pub(crate) fn survey(path: VectorPath, blocks: &[Block], wolf: [f32; 2]) -> Survey {
    match path.level {
        None => survey_by(Scalar, blocks, wolf),
        Some(level) => dispatch!(level, simd => survey_by(Vector(simd), blocks, wolf)),
    }
}

#[inline(always)]
fn survey_by<L: Lanes>(lanes: L, blocks: &[Block], wolf: [f32; 2]) -> Survey {
    let mut totals = Block::default();
    for lane in (0..LANES).step_by(L::WIDTH) {
        let (mut sum_x, mut sum_y, mut least) =
            (lanes.splat(0.0), lanes.splat(0.0), lanes.splat(f32::INFINITY));
        for block in blocks {
            let [x, y, ..] = lanes.load_all(block, lane);
            let (dx, dy) = (x - lanes.splat(wolf[0]), y - lanes.splat(wolf[1]));
            let squared = dx * dx + dy * dy;
            (sum_x, sum_y, least) = (sum_x + x, sum_y + y, L::if_less(squared, least, squared, least));
        }
        L::store_all([sum_x, sum_y, least, least], &mut totals, lane);
    }
    let Block([xs, ys, least, _]) = totals;
    Survey {
        summed_place: [across(xs, |a, b| a + b), across(ys, |a, b| a + b)],
        least_squared_distance: across(least, |a, b| if a < b { a } else { b }),
    }
}

#[inline(always)]
fn across([a, b, c, d, e, f, g, h]: Row, join: impl Fn(f32, f32) -> f32) -> f32 {
    join(join(join(a, e), join(c, g)), join(join(b, f), join(d, h)))
}
