//! Ever shorter forms of a champion, each the best that was found at its size.

use super::{Arena, Searcher};
use sparrer_evolve::{Genome, nodes};
use sparrer_files::Result;
use sparrer_world::Stream;

/// Of each source: prunings of the last form, and brains of the lineage.
const CANDIDATES: usize = 24;

impl Searcher<'_> {
    /// At most `count` of them, from the longest down, at sizes that fall by like shares.
    pub fn shorter_forms(
        &mut self,
        champion: &Genome,
        count: usize,
        arena: &dyn Arena,
    ) -> Result<Vec<Genome>> {
        let (seed, rounds) = (self.seed.derive("front"), self.method.shortening_rounds());
        let bests = self.lineage.history.iter().rev().map(|generation| self.genome(&generation.best));
        let mut last = self.last.clone();
        last.sort_by_key(|ranked| ranked.rank);
        let known = bests.chain(last.into_iter().map(|ranked| ranked.genome));
        let known: Vec<Genome> = known.map(|genome| self.search.tidied(genome)).collect();

        let (mut forms, least) = (vec![champion.clone()], champion.len() as f64);
        for step in 0..count {
            let (longer, mut rng) = (&forms[step], seed.at(step as u64).rng());
            let extra = nodes(longer) as f64 - least;
            // The last step aims at about three nodes more than one leaf in each hole.
            let share = libm::pow(3.0 / extra, 1.0 / (count - step) as f64).min(0.8);
            let most = (least + extra * share) as usize;
            let prunings = (0..CANDIDATES)
                .filter_map(|_| self.search.pruned(longer, most, &mut rng))
                .map(|genome| self.search.tidied(genome));
            let small = known.iter().filter(|genome| nodes(genome) <= most).take(CANDIDATES).cloned();
            let candidates: Vec<Genome> =
                prunings.chain(small).filter(|genome| nodes(genome) < nodes(longer)).collect();
            if candidates.is_empty() {
                break;
            }
            forms.push(self.validate(candidates, 0, (seed, &rounds, 0.25), arena)?);
        }
        Ok(forms.split_off(1))
    }
}
