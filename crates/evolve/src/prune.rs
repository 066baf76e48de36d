//! Shorter forms of a genome: with its constants folded, or with parts lifted over what holds them.

use crate::operators::Breeder;
use crate::{Genome, Search};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use sparrer_lang::{HoleKind, Node, subtree};

pub fn nodes(genome: &Genome) -> usize {
    genome.iter().map(|code| code.len()).sum()
}

impl Search<'_> {
    /// With each evolved tree simplified, and the constants that this folds cut to four digits. It acts almost the same.
    pub fn tidied(&self, mut genome: Genome) -> Genome {
        for (code, hole) in
            genome.iter_mut().zip(&self.brain.holes).filter(|(code, hole)| hole.code.as_ref() != Some(code))
        {
            let HoleKind::Expression(scope) = &hole.kind else { continue };
            let mut short = self.brain.rewritten(&scope.locals, code, false);
            for node in short.iter_mut().filter(|node| !code.contains(node)) {
                if let Node::Literal { number, .. } = node {
                    *number = format!("{number:.3e}")
                        .parse()
                        .ok()
                        .filter(|cut: &f64| cut.is_finite())
                        .unwrap_or(*number);
                }
            }
            *code = short.into();
        }
        genome
    }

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
            let shorter = [&code[..old.start], &code[lifted.clone()], &code[old.end..]].concat();
            let is_whole =
                matches!(&self.breeders[hole], Breeder::Tree(trees) if trees.keeps_to_lists(&shorter, code));
            if is_whole && (old.len() - lifted.len() <= excess + most / 4 || attempt > TRIES / 2) {
                genome[hole] = shorter.into();
            }
        }
        (nodes(&genome) <= most).then_some(genome)
    }
}
