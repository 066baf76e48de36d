//! Shorter forms of a genome, made by lifting parts over what holds them.

use crate::{Genome, Search};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use sparrer_lang::subtree;

pub fn nodes(genome: &Genome) -> usize {
    genome.iter().map(|code| code.len()).sum()
}

impl Search<'_> {
    /// A random pruning of at most so many nodes, if one is found. It tries not to cut far more than it must.
    pub fn pruned(&self, genome: &Genome, most: usize, rng: &mut impl Rng) -> Option<Genome> {
        const TRIES: usize = 200;
        let mut genome = genome.clone();
        for attempt in 0..TRIES {
            let Some(excess) = nodes(&genome).checked_sub(most).filter(|excess| *excess > 0) else { break };
            let hole = *self.open.choose(rng)?;
            let code = &genome[hole];
            let (at, types) = (rng.random_range(0..code.len()), self.brain.types(hole, code));
            let old = subtree(code, at);
            let inside: Vec<usize> = (old.start..at).filter(|inner| types[*inner] == types[at]).collect();
            let Some(lifted) = inside.choose(rng).map(|inner| subtree(code, *inner)) else { continue };
            if old.len() - lifted.len() <= excess + most / 4 || attempt > TRIES / 2 {
                genome[hole] = [&code[..old.start], &code[lifted], &code[old.end..]].concat().into();
            }
        }
        (nodes(&genome) <= most).then_some(genome)
    }
}
