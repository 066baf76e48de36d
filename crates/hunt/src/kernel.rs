//! Moves every sheep by one tick. Each lane is one sheep, and adds up the others in their order,
//! so no result depends on the width of the vectors.

use crate::lanes::{Lanes, Scalar, Vector, VectorPath};
use crate::settings::Settings;
use fearless_simd::{Simd, dispatch};
use std::f32::consts::{FRAC_1_PI, FRAC_PI_2};
use std::marker::PhantomData;

/// Added to divisors, so that `unit(0)` is 0. It is far below the last bit of any other divisor.
const TINY: f32 = 1e-25;
/// How many other sheep the pair loop takes at a time.
const BATCH: usize = 48;

/// The herd's columns, each padded to a whole number of the widest vectors: x, y, and the velocity's x and y.
pub(crate) type Columns<'a> = [&'a [f32]; 4];
pub(crate) type ColumnsMut<'a> = [&'a mut [f32]; 4];

pub(crate) struct Tick<'a> {
    pub settings: &'a Settings,
    pub living: usize,
    pub centroid: [f32; 2],
    pub wolf: [f32; 2],
    pub is_scattering: bool,
}

impl Tick<'_> {
    pub fn run(&self, path: VectorPath, before: Columns, after: ColumnsMut) {
        match path.level {
            None => self.move_herd(Scalar, before, after),
            Some(level) => dispatch!(level, simd => self.move_natively(simd, before, after)),
        }
    }

    #[inline(always)]
    fn move_natively<S: Simd>(&self, simd: S, before: Columns, after: ColumnsMut) {
        self.move_herd(Vector(simd, PhantomData::<S::f32s>), before, after);
    }

    /// Two passes, so that the long chains of the second overlap from one vector to the next.
    #[inline(always)]
    pub fn move_herd<L: Lanes>(&self, lanes: L, before: Columns, mut after: ColumnsMut) {
        let mut distances = [lanes.splat(0.0); BATCH];
        for first in (0..self.living).step_by(L::WIDTH) {
            store::<L>(self.add_up_others(lanes, before, first, &mut distances), &mut after, first);
        }
        for first in (0..self.living).step_by(L::WIDTH) {
            let place = [lanes.load(&before[0][first..]), lanes.load(&before[1][first..])];
            let separation = [lanes.load(&after[0][first..]), lanes.load(&after[1][first..])];
            let alignment = [lanes.load(&after[2][first..]), lanes.load(&after[3][first..])];
            store::<L>(self.steer(lanes, place, separation, alignment), &mut after, first);
        }
    }

    /// The pair loop: the x and y of separation, then of alignment.
    /// Roots and divisions are in separate loops, whose short chains let the processor overlap many pairs.
    #[inline(always)]
    fn add_up_others<L: Lanes>(
        &self,
        lanes: L,
        [xs, ys, vxs, vys]: Columns,
        first: usize,
        distances: &mut [L::Floats; BATCH],
    ) -> [L::Floats; 4] {
        let sheep = &self.settings.sheep;
        let (zero, one, tiny) = (lanes.splat(0.0), lanes.splat(1.0), lanes.splat(TINY));
        let softening = lanes.splat(sheep.softening as f32);
        let near = lanes.splat((sheep.alignment_range * sheep.alignment_range) as f32);
        let (x, y) = (lanes.load(&xs[first..]), lanes.load(&ys[first..]));
        let (mut push_x, mut push_y) = (zero, zero);
        // A sheep is its own neighbour in the loop, so its velocity is taken off beforehand.
        let (mut flock_x, mut flock_y) = (zero - lanes.load(&vxs[first..]), zero - lanes.load(&vys[first..]));
        for start in (0..self.living).step_by(BATCH) {
            let count = BATCH.min(self.living - start);
            let (xs, ys) = (&xs[start..][..count], &ys[start..][..count]);
            let (vxs, vys) = (&vxs[start..][..count], &vys[start..][..count]);
            for other in 0..count {
                let (dx, dy) = (x - lanes.splat(xs[other]), y - lanes.splat(ys[other]));
                let squared = dx * dx + dy * dy;
                distances[other] = L::sqrt(squared);
                flock_x = flock_x + L::if_less(squared, near, lanes.splat(vxs[other]), zero);
                flock_y = flock_y + L::if_less(squared, near, lanes.splat(vys[other]), zero);
            }
            for other in 0..count {
                let softened = distances[other] + softening;
                let weight = one / (distances[other] * (softened * softened) + tiny);
                push_x = push_x + (x - lanes.splat(xs[other])) * weight;
                push_y = push_y + (y - lanes.splat(ys[other])) * weight;
            }
        }
        [push_x, push_y, flock_x, flock_y]
    }

    /// The new place and velocity.
    #[inline(always)]
    fn steer<L: Lanes>(
        &self,
        lanes: L,
        [x, y]: [L::Floats; 2],
        push: [L::Floats; 2],
        flock: [L::Floats; 2],
    ) -> [L::Floats; 4] {
        let (sheep, board) = (&self.settings.sheep, &self.settings.board);
        macro_rules! all {
            ($value:expr) => {
                lanes.splat($value as f32)
            };
        }
        let (away_x, away_y) = (x - all!(self.wolf[0]), y - all!(self.wolf[1]));
        let (in_x, in_y) = (all!(self.centroid[0]) - x, all!(self.centroid[1]) - y);
        let range = L::sqrt(away_x * away_x + away_y * away_y);
        let closeness = (all!(sheep.alarm_range) - range) * all!(1.0 / sheep.alarm_width);
        let alarm = atan(lanes, closeness) * all!(FRAC_1_PI) + all!(0.5);

        let cohesion = all!(if self.is_scattering { -sheep.cohesion } else { sheep.cohesion })
            * (all!(1.0) + all!(sheep.cohesion_alarm) * alarm)
            / (L::sqrt(in_x * in_x + in_y * in_y) + all!(TINY));
        let alignment = all!(sheep.alignment) * (all!(1.0) + all!(sheep.alignment_alarm) * alarm);
        let scaled = range * all!(1.0 / sheep.escape_scale) + all!(sheep.softening);
        let escape = all!(sheep.escape) / (range * (scaled * scaled) + all!(TINY));
        let vx = cohesion * in_x + all!(sheep.separation) * push[0] + alignment * flock[0] + escape * away_x;
        let vy = cohesion * in_y + all!(sheep.separation) * push[1] + alignment * flock[1] + escape * away_y;
        let [vx, vy] = if sheep.avoid_corners { self.off_corner(lanes, [x, y], [vx, vy]) } else { [vx, vy] };

        let (speed, cap) = (L::sqrt(vx * vx + vy * vy), all!(sheep.max_speed));
        let brake = L::if_less(cap, speed, cap / speed, all!(1.0));
        let (vx, vy) = (vx * brake, vy * brake);
        [clamp(lanes, x + vx, all!(board.width)), clamp(lanes, y + vy, all!(board.height)), vx, vy]
    }

    /// A velocity with the nearest corner's push added.
    #[inline(always)]
    fn off_corner<L: Lanes>(
        &self,
        lanes: L,
        [x, y]: [L::Floats; 2],
        [vx, vy]: [L::Floats; 2],
    ) -> [L::Floats; 2] {
        let (sheep, board) = (&self.settings.sheep, &self.settings.board);
        let (width, height) = (lanes.splat(board.width as f32), lanes.splat(board.height as f32));
        // The corner is taken to lie one pixel outside, so that it also pushes a sheep that stands right in it.
        let (zero, one) = (lanes.splat(0.0), lanes.splat(1.0));
        let dx = L::if_less(x + x, width, x + one, x - width - one);
        let dy = L::if_less(y + y, height, y + one, y - height - one);
        let distance = L::sqrt(dx * dx + dy * dy);
        let fade = one - distance * lanes.splat((1.0 / sheep.corner_range) as f32);
        let push = L::if_less(fade, zero, zero, fade) * lanes.splat(sheep.corner_push as f32) / distance;
        [vx + push * dx, vy + push * dy]
    }
}

#[inline(always)]
fn store<L: Lanes>(values: [L::Floats; 4], columns: &mut ColumnsMut, first: usize) {
    for (values, column) in values.into_iter().zip(columns) {
        L::store(values, &mut column[first..]);
    }
}

#[inline(always)]
fn clamp<L: Lanes>(lanes: L, value: L::Floats, high: L::Floats) -> L::Floats {
    let zero = lanes.splat(0.0);
    L::if_less(value, zero, zero, L::if_less(high, value, high, value))
}

/// By the polynomial 4.4.49 of Abramowitz and Stegun, whose error is below that of a 32-bit float.
#[inline(always)]
fn atan<L: Lanes>(lanes: L, value: L::Floats) -> L::Floats {
    const COEFFICIENTS: [f32; 8] = [
        -0.016_165_737,
        0.042_909_615,
        -0.075_289_64,
        0.106_562_64,
        -0.142_089,
        0.199_935_51,
        -0.333_331_45,
        1.0,
    ];
    let (zero, one) = (lanes.splat(0.0), lanes.splat(1.0));
    let size = L::if_less(value, zero, zero - value, value);
    let reduced = L::if_less(one, size, one / size, size);
    let mut series = lanes.splat(0.002_866_225_7);
    for coefficient in COEFFICIENTS {
        series = series * (reduced * reduced) + lanes.splat(coefficient);
    }
    let angle = L::if_less(one, size, lanes.splat(FRAC_PI_2) - series * reduced, series * reduced);
    L::if_less(value, zero, zero - angle, angle)
}
