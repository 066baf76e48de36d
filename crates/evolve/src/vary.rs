//! Bold changes to a genome, for a search that wants variety more than small gains.

use crate::operators::Breeder;
use crate::{Genome, Search};
use rand::{Rng, RngExt};

/// A child differs from its parent in up to so many holes, beside what its mate gave it.
const MOST_CHANGES: usize = 3;

impl Search<'_> {
    /// A third of the children take each hole from either parent. A changed param is as often drawn anew as nudged.
    pub fn varied(&self, parent: &Genome, mate: &Genome, rng: &mut impl Rng) -> Genome {
        let mut child = parent.clone();
        if rng.random_ratio(1, 3) {
            self.open.iter().filter(|_| rng.random()).for_each(|hole| child[*hole] = mate[*hole].clone());
        }
        for _ in 0..rng.random_range(1..=MOST_CHANGES) {
            let hole = self.open[rng.random_range(0..self.open.len())];
            child[hole] = match &self.breeders[hole] {
                breeder @ Breeder::Constant(..) if rng.random() => breeder.random(rng),
                breeder => breeder.mutate(&child[hole], rng),
            };
        }
        self.tidied(child)
    }
}
