//! The instruction sets that can move the herd, and the choice between them.

use fearless_simd::Level;

/// Which instructions move the herd.
#[derive(Clone, Copy, Debug)]
pub struct VectorPath {
    pub name: &'static str,
    /// `None` is the scalar path.
    pub(crate) level: Option<Level>,
}

impl VectorPath {
    pub(crate) const SCALAR: VectorPath = VectorPath { name: "scalar", level: None };

    /// The paths that this machine can run, slowest first.
    pub fn available() -> Vec<VectorPath> {
        let mut paths = vec![Self::SCALAR];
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
