//! The few operations that the herd's kernel needs, on one float or on a vector of them.
//! Each is exactly rounded in every lane, which is why all paths give the same bits.

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd};
use std::ops::{Add, Div, Mul, Sub};

/// The widest vector of any path, in floats.
pub(crate) const WIDEST: usize = 16;

pub(crate) trait Lanes: Copy {
    type Floats: Copy
        + Add<Output = Self::Floats>
        + Sub<Output = Self::Floats>
        + Mul<Output = Self::Floats>
        + Div<Output = Self::Floats>;
    const WIDTH: usize;

    fn splat(self, value: f32) -> Self::Floats;
    fn load(self, from: &[f32]) -> Self::Floats;
    fn store(values: Self::Floats, to: &mut [f32]);
    fn sqrt(values: Self::Floats) -> Self::Floats;
    /// `if a < b { yes } else { no }`, in each lane.
    fn if_less(a: Self::Floats, b: Self::Floats, yes: Self::Floats, no: Self::Floats) -> Self::Floats;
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
    fn load(self, from: &[f32]) -> f32 {
        from[0]
    }
    #[inline(always)]
    fn store(value: f32, to: &mut [f32]) {
        to[0] = value;
    }
    #[inline(always)]
    fn sqrt(value: f32) -> f32 {
        value.sqrt()
    }
    #[inline(always)]
    fn if_less(a: f32, b: f32, yes: f32, no: f32) -> f32 {
        std::hint::select_unpredictable(a < b, yes, no)
    }
}

/// Vectors of type `V`, on the instruction set `S`.
#[derive(Clone, Copy)]
pub(crate) struct Vector<S, V>(pub S, pub std::marker::PhantomData<V>);

impl<S: Simd, V: SimdFloat<S, Element = f32>> Lanes for Vector<S, V> {
    type Floats = V;
    const WIDTH: usize = V::LEN;

    #[inline(always)]
    fn splat(self, value: f32) -> V {
        V::splat(self.0, value)
    }
    #[inline(always)]
    fn load(self, from: &[f32]) -> V {
        V::from_slice(self.0, &from[..V::LEN])
    }
    #[inline(always)]
    fn store(values: V, to: &mut [f32]) {
        values.store_slice(&mut to[..V::LEN]);
    }
    #[inline(always)]
    fn sqrt(values: V) -> V {
        values.sqrt()
    }
    #[inline(always)]
    fn if_less(a: V, b: V, yes: V, no: V) -> V {
        a.simd_lt(b).select(yes, no)
    }
}

/// Which instructions move the herd.
#[derive(Clone, Copy, Debug)]
pub struct VectorPath {
    pub name: &'static str,
    /// `None` is the scalar path.
    pub(crate) level: Option<Level>,
}

impl VectorPath {
    /// The paths that this machine can run, slowest first.
    pub fn available() -> Vec<VectorPath> {
        let mut paths = vec![VectorPath { name: "scalar", level: None }];
        let mut add = |name, level: Option<Level>| paths.extend(level.map(|_| VectorPath { name, level }));
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        {
            let best = Level::new();
            add("sse2", best.as_sse2().map(Level::Sse2));
            add("sse4.2", best.as_sse4_2().map(Level::Sse4_2));
            add("avx2", best.as_avx2().map(Level::Avx2));
            add("avx512", best.as_avx512().map(Level::Avx512));
        }
        #[cfg(target_arch = "aarch64")]
        add("neon", Level::new().as_neon().map(Level::Neon));
        paths
    }

    /// The path that `SPARRER_SIMD` names, or else the fastest.
    pub fn chosen() -> Result<VectorPath, String> {
        let paths = Self::available();
        let wanted = std::env::var("SPARRER_SIMD").unwrap_or_default().trim().to_lowercase();
        let is_wanted = |path: &&VectorPath| matches!(&*wanted, "" | "auto") || path.name == wanted;
        paths.iter().rfind(is_wanted).copied().ok_or_else(|| {
            let names: Vec<&str> = paths.iter().map(|path| path.name).collect();
            format!("SPARRER_SIMD is `{wanted}`, but this machine has only: {}", names.join(", "))
        })
    }
}
