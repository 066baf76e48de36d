//! Cuts from a brain what changes nothing at all in its episodes.

use super::{Brains, Revision};
use crate::search::Arena;
use sparrer_evolve::Edit;
use sparrer_files::Result;
use sparrer_lang::Brain;
use sparrer_world::{Seed, Starts};
use std::sync::Arc;

/// Each cut plays the first few starts alone. Those that pass play the others together.
const STARTS: [usize; 2] = [3, 20];

impl Revision<'_> {
    /// It tries the largest cuts, on about so many episodes.
    pub fn prune(
        &mut self,
        brain: &Arc<Brain>,
        arena: &dyn Arena,
        episodes: usize,
        seed: Seed,
    ) -> Result<Arc<Brain>> {
        let cuts: Vec<Edit> = self.reviser.cuts(brain).into_iter().take(episodes / (3 * STARTS[0])).collect();
        let each =
            cuts.iter().filter_map(|cut| self.reviser.cut(brain, std::slice::from_ref(cut)).map(Arc::new));
        let alone = self.behaviours([brain.clone()].into_iter().chain(each).collect(), arena, seed, 0)?;
        let idle: Vec<Edit> = cuts
            .into_iter()
            .zip(&alone[1..])
            .filter(|(_, own)| **own == alone[0])
            .map(|(cut, _)| cut)
            .collect();
        if idle.is_empty() {
            return Ok(brain.clone());
        }
        let wanted = self.behaviours(vec![brain.clone()], arena, seed, 1)?;
        let (mut pruned, mut made, mut groups) = (brain.clone(), Vec::new(), vec![&idle[..]]);
        for _ in 0..2 * episodes / (3 * STARTS[1]) {
            let Some(group) = groups.pop() else { break };
            let tried = [&made, group].concat();
            match self.reviser.cut(brain, &tried).map(Arc::new) {
                Some(shorter)
                    if shorter.text == pruned.text
                        || self.behaviours(vec![shorter.clone()], arena, seed, 1)? == wanted =>
                {
                    (pruned, made) = (shorter, tried);
                }
                _ if group.len() > 1 => groups.extend(group.chunks(group.len().div_ceil(2)).rev()),
                _ => {}
            }
        }
        Ok(pruned)
    }

    fn behaviours(
        &mut self,
        brains: Brains,
        arena: &dyn Arena,
        seed: Seed,
        round: usize,
    ) -> Result<Vec<u64>> {
        let mut placed = self.races.run(
            &brains,
            arena,
            (seed.at(round as u64), Starts::Training, &STARTS[round..=round]),
            1.0,
            0,
        )?;
        placed.sort_by_key(|placed| placed.entrant);
        Ok(placed.iter().map(|placed| placed.behaviour).collect())
    }
}
