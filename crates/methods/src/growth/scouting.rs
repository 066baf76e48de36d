//! Picks the terms that sums are to gain, and the headings that their angles start from.

use super::{Candidate, Growth};
use crate::revision::{GROUP, GroupedPlay};
use itertools::Itertools;
use sparrer_evolve::{FeatureSet, Scout, Sums};
use sparrer_files::Result;
use sparrer_world::Stream;

/// Where there are no more terms than this to pick from, a few at random are as good, and cost nothing.
const FEW: usize = 60;
/// Shares of a turn's budget: for trying terms, and for picking among the last few.
const TRYING: f64 = 0.55;
const PICKING: f64 = 0.14;
/// A share of how far a term moves its sum.
const STEP: f64 = 0.5;
/// After each round, half of the terms drop out, until so many are left.
const GAINED: usize = 4;
/// So many groups play between two looks at the budget.
const GROUPS: usize = 4;

impl Growth<'_> {
    /// `share` is that of the whole turn.
    pub(super) fn widened(&mut self, best: &Candidate, kinds: FeatureSet, share: f64) -> Result<Sums> {
        let (sums, shape) = (best.sums.as_ref().expect("it is one of sums"), best.shape);
        let [usual, widest] =
            [kinds, FeatureSet::Curved].map(|kinds| sums.lacking(&self.features, kinds).count());
        if widest <= FEW {
            let (count, rng) = ((sums.terms() / 2).clamp(3, 12), &mut self.next_seed().rng());
            return Ok(sums.widened(&self.features, count, rng));
        }
        let kinds = if usual >= 2 * GAINED { kinds } else { FeatureSet::Curved };
        let mut scout = Scout::new(sums, &self.features, kinds, STEP);
        let (began, rounds) = (self.share(), (scout.terms() / GAINED).ilog2());
        for round in 1..=rounds {
            let until = began + TRYING * share * f64::from(round) / f64::from(rounds);
            while self.share() < until && self.affords(GROUPS * GROUP) && self.try_terms(&mut scout)? {}
            scout.keep(GAINED << (rounds - round));
        }
        let found = scout.found().into_iter().filter_map(|sums| self.of_sums(sums, shape)).collect();
        let ranked = self.rank(found, PICKING * share)?;
        Ok(ranked.into_iter().find_map(|(best, _)| best.sums).unwrap_or_else(|| sums.clone()))
    }

    /// Each angle in turn races against every fresh beginning. The first heading that paid need not be the best, once the other controls are right.
    pub(super) fn reckoned_anew(&mut self, mut best: Candidate, share: f64) -> Result<Candidate> {
        let outputs = best.sums.as_ref().filter(|_| self.fits(&best)).map_or(0, |sums| sums.outputs().len());
        for sum in 0..outputs {
            let ways = best.sums.iter().flat_map(|sums| sums.reckoned_anew(&self.features, sum));
            let ways = ways.filter_map(|sums| self.of_sums(sums, best.shape)).collect_vec();
            if !ways.is_empty() {
                let share = share / outputs as f64;
                let (rival, _) = self.rank([vec![best.clone()], ways].concat(), share)?.swap_remove(0);
                // The first of so many may owe its place to luck.
                if rival.brain.text != best.brain.text {
                    best = self.rank(vec![best, rival], share / 2.0)?.swap_remove(0).0;
                }
            }
        }
        Ok(best)
    }

    /// False if none of its brains could be written.
    fn try_terms(&mut self, scout: &mut Scout) -> Result<bool> {
        let seed = self.next_seed();
        let asked = scout.ask(GROUPS * GROUP / 2, &mut seed.rng());
        let seeds = (0..GROUPS as u64).map(|group| seed.at(group)).collect_vec();
        let played = GroupedPlay::play(&asked, self.trial(), &seeds, 1)?;
        scout.tell((0..asked.len()).tuples().map(|(one, other)| f64::from(played.compare(other, one) as i8)));
        self.note_groups(&played).map(|()| !played.brains.is_empty())
    }
}
