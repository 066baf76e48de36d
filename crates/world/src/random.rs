//! A seed as a stream of random numbers, with the same bits on every machine.

use crate::Seed;
use rand::SeedableRng;

pub type Rng = rand_chacha::ChaCha8Rng;

pub trait Stream {
    fn rng(self) -> Rng;
}

impl Stream for Seed {
    fn rng(self) -> Rng {
        Rng::seed_from_u64(self.0)
    }
}
