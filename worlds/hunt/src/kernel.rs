//! Moves every sheep by one tick: the pairs' sums, and then what the centroid and the wolf add to them.
//! One generic function serves the scalar path and every vector path.

use crate::lanes::{Block, LANES, Lanes, Scalar, TINY, Vector};
use crate::pairs::Ring;
use crate::path::VectorPath;
use crate::settings::Settings;
use crate::wide::Wide;
use fearless_simd::dispatch;
use std::cell::RefCell;
use std::f32::consts::FRAC_1_PI;

thread_local! {
    /// A thread's herds share it, so that a fork copies only the sheep.
    static RING: RefCell<Ring> = RefCell::default();
}

/// The herd's settings in 32 bits, and the instructions that apply them.
pub(crate) struct Kernel {
    pub path: VectorPath,
    board: [f32; 2],
    max_speed: f32,
    alarm_range: f32,
    alarm_width: f32,
    /// Each is a weight in calm, and what full alarm adds to it.
    cohesion: [f32; 2],
    alignment: [f32; 2],
    alignment_range: f32,
    separation: f32,
    escape: f32,
    per_escape_scale: f32,
    softening: f32,
    /// The push in a corner, and the reciprocal of its range.
    corners: Option<[f32; 2]>,
}

/// What one tick depends on, beside the sheep.
#[derive(Clone, Copy)]
pub(crate) struct Tick {
    pub living: usize,
    pub centroid: [f32; 2],
    pub wolf: [f32; 2],
    pub is_scattering: bool,
}

impl Kernel {
    pub fn new(Settings { sheep, board, .. }: &Settings, path: VectorPath) -> Kernel {
        let short = |values: [f64; 2]| values.map(|value| value as f32);
        Kernel {
            path,
            board: short([board.width, board.height]),
            max_speed: sheep.max_speed as f32,
            alarm_range: sheep.alarm_range as f32,
            alarm_width: sheep.alarm_width as f32,
            cohesion: short([sheep.cohesion, sheep.cohesion * sheep.cohesion_alarm]),
            alignment: short([sheep.alignment, sheep.alignment * sheep.alignment_alarm]),
            alignment_range: sheep.alignment_range as f32,
            separation: sheep.separation as f32,
            escape: sheep.escape as f32,
            per_escape_scale: (1.0 / sheep.escape_scale) as f32,
            softening: sheep.softening as f32,
            corners: sheep.avoid_corners.then(|| short([sheep.corner_push, 1.0 / sheep.corner_range])),
        }
    }

    /// The empty lanes of the last block get the place (0, 0).
    pub fn run(&self, tick: Tick, before: &[Block], after: &mut [Block]) {
        RING.with_borrow_mut(|ring| match self.path.level {
            None => self.move_herd(Scalar, tick, ring, before, after),
            Some(level) => dispatch!(level, simd => self.move_herd(Vector(simd), tick, ring, before, after)),
        });
    }

    /// Each stage is a pass over the herd, so that its chain of results overlaps from one block to the next.
    /// `after` carries what one stage leaves for the next.
    #[inline(always)]
    fn move_herd<L: Wide>(
        &self,
        lanes: L,
        tick: Tick,
        ring: &mut Ring,
        before: &[Block],
        after: &mut [Block],
    ) {
        let count = before.len();
        let after = &mut after[..count];
        macro_rules! stage {
            (|$index:ident, $lane:ident, $place:ident, $carried:pat_param| $work:expr) => {
                for $index in 0..count {
                    for $lane in (0..LANES).step_by(L::WIDTH) {
                        let [x, y, ..] = lanes.load_all(&before[$index], $lane);
                        let ($place, $carried) = ([x, y], lanes.load_all(&after[$index], $lane));
                        L::store_all($work, &mut after[$index], $lane);
                    }
                }
            };
        }
        stage!(|index, lane, place, _| self.measure(lanes, tick, place));
        let links = ring.add_up(lanes, [self.softening, self.alignment_range], before, tick.living);
        stage!(|index, lane, place, measures| {
            self.urge(lanes, tick, place, measures, lanes.load_all(&links[index].sums(), lane))
        });
        stage!(|index, lane, place, [.., vx, vy]| self.advance(lanes, place, [vx, vy]));
        if let [full @ .., Block([xs, ys, ..])] = after {
            let filled = tick.living - full.len() * LANES;
            (*xs, *ys) = (lanes.first(filled, *xs, 0.0), lanes.first(filled, *ys, 0.0));
        }
    }

    /// The weight of the escape; the reciprocal of the distance to the centroid; and for the alarm,
    /// whose atan(c) is pi / 4 + atan((c - 1) / (c + 1)) for a positive c, that quotient and the sign of c.
    #[inline(always)]
    fn measure<L: Lanes>(&self, lanes: L, tick: Tick, place: [L::Floats; 2]) -> [L::Floats; 4] {
        let (zero, one, tiny) = (lanes.splat(0.0), lanes.splat(1.0), lanes.splat(TINY));
        let range = length::<L>(from(lanes, tick.wolf, place));
        let scaled = range * lanes.splat(self.per_escape_scale) + lanes.splat(self.softening);
        let escape = lanes.splat(self.escape) / (range * (scaled * scaled) + tiny);
        let per_inward = one / (length::<L>(from(lanes, tick.centroid, place)) + tiny);
        let (closeness, width) = (lanes.splat(self.alarm_range) - range, lanes.splat(self.alarm_width));
        let sign = L::if_less(closeness, zero, zero - one, one);
        [escape, per_inward, (sign * closeness - width) / (sign * closeness + width), sign]
    }

    /// The place, and the velocity before it is capped.
    #[inline(always)]
    fn urge<L: Lanes>(
        &self,
        lanes: L,
        tick: Tick,
        place: [L::Floats; 2],
        [escape, per_inward, quotient, sign]: [L::Floats; 4],
        [push_x, push_y, flock_x, flock_y]: [L::Floats; 4],
    ) -> [L::Floats; 4] {
        let alarm = lanes.splat(0.5) + sign * (lanes.splat(0.25) + atan_over_pi(lanes, quotient));
        let outward = if tick.is_scattering { 1.0 } else { -1.0 };
        let [calm, alarmed] = self.cohesion.map(|weight| outward * weight);
        let cohesion = (lanes.splat(calm) + lanes.splat(alarmed) * alarm) * per_inward;
        let alignment = lanes.splat(self.alignment[0]) + lanes.splat(self.alignment[1]) * alarm;
        let separation = lanes.splat(self.separation);
        let ([away_x, away_y], [out_x, out_y]) =
            (from(lanes, tick.wolf, place), from(lanes, tick.centroid, place));
        let vx = (separation * push_x + escape * away_x) + (cohesion * out_x + alignment * flock_x);
        let vy = (separation * push_y + escape * away_y) + (cohesion * out_y + alignment * flock_y);
        [place[0], place[1], vx, vy]
    }

    /// The new place and velocity.
    #[inline(always)]
    fn advance<L: Lanes>(&self, lanes: L, [x, y]: [L::Floats; 2], urge: [L::Floats; 2]) -> [L::Floats; 4] {
        let [vx, vy] = match self.corners {
            Some(corners) => self.off_corner(lanes, corners, [x, y], urge),
            None => urge,
        };
        let (speed, cap) = (length::<L>([vx, vy]), lanes.splat(self.max_speed));
        let brake = L::if_less(cap, speed, cap / speed, lanes.splat(1.0));
        let (vx, vy) = (vx * brake, vy * brake);
        [clamp(lanes, x + vx, self.board[0]), clamp(lanes, y + vy, self.board[1]), vx, vy]
    }

    /// A velocity with the nearest corner's push added.
    #[inline(always)]
    fn off_corner<L: Lanes>(
        &self,
        lanes: L,
        [strength, per_range]: [f32; 2],
        [x, y]: [L::Floats; 2],
        [vx, vy]: [L::Floats; 2],
    ) -> [L::Floats; 2] {
        let (width, height) = (lanes.splat(self.board[0]), lanes.splat(self.board[1]));
        // The corner is taken to lie one pixel outside, so that it also pushes a sheep that stands right in it.
        let (zero, one) = (lanes.splat(0.0), lanes.splat(1.0));
        let dx = L::if_less(x + x, width, x + one, x - width - one);
        let dy = L::if_less(y + y, height, y + one, y - height - one);
        let distance = length::<L>([dx, dy]);
        let fade = one - distance * lanes.splat(per_range);
        let push = L::if_less(fade, zero, zero, fade) * lanes.splat(strength) / distance;
        [vx + push * dx, vy + push * dy]
    }
}

/// The way from a point to these places.
#[inline(always)]
fn from<L: Lanes>(lanes: L, point: [f32; 2], [x, y]: [L::Floats; 2]) -> [L::Floats; 2] {
    [x - lanes.splat(point[0]), y - lanes.splat(point[1])]
}

#[inline(always)]
fn length<L: Lanes>([x, y]: [L::Floats; 2]) -> L::Floats {
    L::sqrt(x * x + y * y)
}

#[inline(always)]
fn clamp<L: Lanes>(lanes: L, value: L::Floats, high: f32) -> L::Floats {
    let (zero, high) = (lanes.splat(0.0), lanes.splat(high));
    L::if_less(value, zero, zero, L::if_less(high, value, high, value))
}

/// For values from -1 to 1. The even and the odd terms are two chains, which the processor runs side by side.
#[inline(always)]
fn atan_over_pi<L: Lanes>(lanes: L, value: L::Floats) -> L::Floats {
    let series = sparrer_lang::angle::ATAN_SERIES.map(|coefficient| coefficient as f32 * FRAC_1_PI);
    let (second, mut even, mut odd) = (value * value, lanes.splat(series[8]), lanes.splat(series[7]));
    let fourth = second * second;
    for term in [6, 4, 2] {
        (even, odd) =
            (even * fourth + lanes.splat(series[term]), odd * fourth + lanes.splat(series[term - 1]));
    }
    (even * fourth + (odd * second + lanes.splat(series[0]))) * value
}
