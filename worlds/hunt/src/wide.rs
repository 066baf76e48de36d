//! Arithmetic on two rows side by side, which AVX-512 holds in one register. Narrower paths take them in turn.
//! Each lane gets the result that it would get alone.

use crate::lanes::{Lanes, Row, Scalar, Vector};
use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x16};
use std::ops::{Add, Div, Mul, Sub};

pub(crate) trait Wide: Lanes {
    /// Some lanes of one row, and the same lanes of another.
    type Double: Copy
        + Add<Output = Self::Double>
        + Sub<Output = Self::Double>
        + Mul<Output = Self::Double>
        + Div<Output = Self::Double>;

    fn splat_both(self, value: f32) -> Self::Double;
    fn load_both(self, from: &[Row; 2], lane: usize) -> Self::Double;
    fn store_both(values: Self::Double, to: &mut [Row; 2], lane: usize);
    fn sqrt_both(values: Self::Double) -> Self::Double;
    /// 1 if `a < b`, or else 0.
    fn flag_less(a: Self::Double, b: Self::Double) -> Self::Double;
    /// `flag * value + sum`, where the flag is 0 or 1. That product is exact, so a path may fuse it.
    fn add_if(flag: Self::Double, value: Self::Double, sum: Self::Double) -> Self::Double;
    /// The first rows of the two, and their second rows.
    fn regroup(a: Self::Double, b: Self::Double) -> [Self::Double; 2];
}

#[derive(Clone, Copy)]
pub(crate) struct TwoFloats(f32, f32);

macro_rules! on_both {
    ($($name:ident $apply:ident),*) => {$(
        impl $name for TwoFloats {
            type Output = TwoFloats;
            #[inline(always)]
            fn $apply(self, other: TwoFloats) -> TwoFloats {
                TwoFloats(self.0.$apply(other.0), self.1.$apply(other.1))
            }
        }
    )*};
}
on_both!(Add add, Sub sub, Mul mul, Div div);

impl Wide for Scalar {
    type Double = TwoFloats;

    #[inline(always)]
    fn splat_both(self, value: f32) -> TwoFloats {
        TwoFloats(value, value)
    }
    #[inline(always)]
    fn load_both(self, [first, second]: &[Row; 2], lane: usize) -> TwoFloats {
        TwoFloats(first[lane], second[lane])
    }
    #[inline(always)]
    fn store_both(values: TwoFloats, [first, second]: &mut [Row; 2], lane: usize) {
        TwoFloats(first[lane], second[lane]) = values;
    }
    #[inline(always)]
    fn sqrt_both(values: TwoFloats) -> TwoFloats {
        TwoFloats(values.0.sqrt(), values.1.sqrt())
    }
    #[inline(always)]
    fn flag_less(a: TwoFloats, b: TwoFloats) -> TwoFloats {
        TwoFloats(Self::if_less(a.0, b.0, 1.0, 0.0), Self::if_less(a.1, b.1, 1.0, 0.0))
    }
    #[inline(always)]
    fn add_if(flag: TwoFloats, value: TwoFloats, sum: TwoFloats) -> TwoFloats {
        flag * value + sum
    }
    #[inline(always)]
    fn regroup(a: TwoFloats, b: TwoFloats) -> [TwoFloats; 2] {
        [TwoFloats(a.0, b.0), TwoFloats(a.1, b.1)]
    }
}

impl<S: Simd> Wide for Vector<S> {
    type Double = f32x16<S>;

    #[inline(always)]
    fn splat_both(self, value: f32) -> f32x16<S> {
        f32x16::splat(self.0, value)
    }
    #[inline(always)]
    fn load_both(self, from: &[Row; 2], _: usize) -> f32x16<S> {
        f32x16::from_slice(self.0, from.as_flattened())
    }
    #[inline(always)]
    fn store_both(values: f32x16<S>, to: &mut [Row; 2], _: usize) {
        values.store_slice(to.as_flattened_mut());
    }
    #[inline(always)]
    fn sqrt_both(values: f32x16<S>) -> f32x16<S> {
        values.sqrt()
    }
    #[inline(always)]
    fn flag_less(a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
        (a.simd_lt(b).to_vector() & 1f32.to_bits().cast_signed()).bitcast()
    }
    #[inline(always)]
    fn add_if(flag: f32x16<S>, value: f32x16<S>, sum: f32x16<S>) -> f32x16<S> {
        flag.mul_add(value, sum)
    }
    #[inline(always)]
    fn regroup(a: f32x16<S>, b: f32x16<S>) -> [f32x16<S>; 2] {
        let (a, b) = (a.split(), b.split());
        [a.0.combine(b.0), a.1.combine(b.1)]
    }
}
