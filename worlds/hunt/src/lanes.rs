//! The few operations that the herd's kernel needs, on one float or on a vector of eight.
//! Each is exactly rounded in every lane, which is why all paths give the same bits.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x8};
use std::ops::{Add, Div, Mul, Sub};

pub(crate) const LANES: usize = 8;
/// Added to divisors, so that `unit(0)` is 0. It is far below the last bit of any other divisor.
pub(crate) const TINY: f32 = 1e-25;

/// One number for each of eight sheep.
pub(crate) type Row = [f32; LANES];

/// Four numbers for each of eight sheep. In a herd they are x, y, and the velocity's x and y.
#[derive(Clone, Copy, Default)]
pub(crate) struct Block(pub [Row; 4]);

pub(crate) trait Lanes: Copy {
    type Floats: Copy
        + Add<Output = Self::Floats>
        + Sub<Output = Self::Floats>
        + Mul<Output = Self::Floats>
        + Div<Output = Self::Floats>;
    /// How many lanes of a row it takes at a time.
    const WIDTH: usize;

    fn splat(self, value: f32) -> Self::Floats;
    fn load(self, from: &Row, lane: usize) -> Self::Floats;
    fn store(values: Self::Floats, to: &mut Row, lane: usize);
    fn sqrt(values: Self::Floats) -> Self::Floats;
    /// `if a < b { yes } else { no }`, in each lane.
    fn if_less(a: Self::Floats, b: Self::Floats, yes: Self::Floats, no: Self::Floats) -> Self::Floats;
    fn turn_left(self, row: Row) -> Row;
    fn turn_right(self, row: Row) -> Row;

    #[inline(always)]
    fn load_all(self, Block([a, b, c, d]): &Block, lane: usize) -> [Self::Floats; 4] {
        [self.load(a, lane), self.load(b, lane), self.load(c, lane), self.load(d, lane)]
    }

    #[inline(always)]
    fn store_all(values: [Self::Floats; 4], to: &mut Block, lane: usize) {
        for (values, row) in values.into_iter().zip(&mut to.0) {
            Self::store(values, row, lane);
        }
    }

    /// So many lanes of a row, and the filling in the others.
    #[inline(always)]
    fn first(self, count: usize, mut row: Row, filling: f32) -> Row {
        const NUMBERS: Row = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0];
        let (count, filling) = (self.splat(count as i32 as f32), self.splat(filling));
        for lane in (0..LANES).step_by(Self::WIDTH) {
            let kept = Self::if_less(self.load(&NUMBERS, lane), count, self.load(&row, lane), filling);
            Self::store(kept, &mut row, lane);
        }
        row
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Scalar;

impl Lanes for Scalar {
    type Floats = f32;
    const WIDTH: usize = 1;

    #[inline(always)]
    fn splat(self, value: f32) -> f32 {
        value
    }
    #[inline(always)]
    fn load(self, from: &Row, lane: usize) -> f32 {
        from[lane]
    }
    #[inline(always)]
    fn store(value: f32, to: &mut Row, lane: usize) {
        to[lane] = value;
    }
    #[inline(always)]
    fn sqrt(value: f32) -> f32 {
        value.sqrt()
    }
    #[inline(always)]
    fn if_less(a: f32, b: f32, yes: f32, no: f32) -> f32 {
        std::hint::select_unpredictable(a < b, yes, no)
    }
    #[inline(always)]
    fn turn_left(self, row: Row) -> Row {
        std::array::from_fn(|lane| row[(lane + 1) % LANES])
    }
    #[inline(always)]
    fn turn_right(self, row: Row) -> Row {
        std::array::from_fn(|lane| row[(lane + LANES - 1) % LANES])
    }
}

/// Whole rows, on the instruction set `S`.
#[derive(Clone, Copy)]
pub(crate) struct Vector<S>(pub S);

impl<S: Simd> Lanes for Vector<S> {
    type Floats = f32x8<S>;
    const WIDTH: usize = LANES;

    #[inline(always)]
    fn splat(self, value: f32) -> f32x8<S> {
        f32x8::splat(self.0, value)
    }
    #[inline(always)]
    fn load(self, from: &Row, _: usize) -> f32x8<S> {
        f32x8::load_array_ref(self.0, from)
    }
    #[inline(always)]
    fn store(values: f32x8<S>, to: &mut Row, _: usize) {
        values.store_array(to);
    }
    #[inline(always)]
    fn sqrt(values: f32x8<S>) -> f32x8<S> {
        values.sqrt()
    }
    #[inline(always)]
    fn if_less(a: f32x8<S>, b: f32x8<S>, yes: f32x8<S>, no: f32x8<S>) -> f32x8<S> {
        a.simd_lt(b).select(yes, no)
    }
    #[inline(always)]
    fn turn_left(self, row: Row) -> Row {
        self.load(&row, 0).rotate_elements_left::<1>().to_array()
    }
    #[inline(always)]
    fn turn_right(self, row: Row) -> Row {
        self.load(&row, 0).rotate_elements_right::<1>().to_array()
    }
}
