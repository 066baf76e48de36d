//! Improves the winner's structure and its numbers in turn.

use super::lines::Line;
use super::{Candidate, Growth, Shape};
use crate::revision::{Survey, Tuning};
use itertools::Itertools;
use sparrer_files::Result;
use sparrer_world::Stream;

/// The first step of CMA-ES in each turn. A brain that plays well bears only small ones.
const STEPS: [f64; 2] = [0.2, 0.12];
/// Before the turns, CMA-ES goes on for this share of what is left, since a term that is dropped early may be needed late.
const GOING_ON: f64 = 0.3;
/// The share of the budget that is spent when the last turn ends.
const END: f64 = 0.93;
/// Shares of a turn: for its structure, for picking among prunings, and for its numbers. The rest is for its contest.
const STRUCTURE: f64 = 0.42;
const PICKING: f64 = 0.1;
const NUMBERS: f64 = 0.36;
/// A tuning has about so many generations, and as many starts in each as it can then pay for.
const GENERATIONS: usize = 18;

impl Growth<'_> {
    pub(super) fn refine(&mut self, mut line: Line) -> Result<()> {
        self.stage = format!("refining the shape `{}`", line.shape.in_words()[0]);
        if line.is_tuned() {
            self.run(&mut line, self.share() + GOING_ON * (END - self.share()), false)?;
        }
        let mut best = line.ranked[0].clone();
        for (turn, step) in STEPS.into_iter().enumerate() {
            let (began, share) = (self.share(), (END - self.share()) / (STEPS.len() - turn) as f64);
            let mut found = if best.sums.is_some() && (line.shape != Shape::Sparse || turn % 2 == 1) {
                self.with_other_terms(&best, step, share)?
            } else {
                self.run(&mut line, self.share() + STRUCTURE * share, false)?;
                self.rank(line.finalists(), PICKING * share)?.into_iter().take(1).map(|it| it.0).collect()
            };
            if let Some(first) = found.first().cloned() {
                found.extend(self.with_other_numbers(
                    first,
                    step,
                    began + (STRUCTURE + PICKING + NUMBERS) * share - self.share(),
                )?);
            }
            found.extend(self.fits(&best).then(|| best.clone()));
            let ranked = self.contest(found, (1.0 - STRUCTURE - PICKING - NUMBERS) * share)?;
            let is_own = |it: &Candidate| it.shape == line.shape && self.fits(it);
            best = ranked.into_iter().map(|it| it.0).find(is_own).unwrap_or(best);
            line.ranked.insert(0, best.clone());
            if self.is_flawless(true)? {
                break;
            }
        }
        Ok(())
    }

    /// New terms are tuned along with the old, and then those go that matter least. Sums that are too large lose half of their excess first.
    fn with_other_terms(&mut self, best: &Candidate, step: f64, share: f64) -> Result<Vec<Candidate>> {
        self.look_again(best)?;
        let (sums, excess) = (
            best.sums.as_ref().expect("it is one of sums"),
            best.brain.nodes().saturating_sub(self.most_nodes),
        );
        let first = if excess > 0 {
            let prunings = self.prunings(best, self.most_nodes + excess / 2, 4);
            self.rank(prunings, PICKING * share / 2.0)?.into_iter().next().map(|it| it.0)
        } else {
            let (count, rng) = ((sums.terms() / 2).clamp(3, 12), &mut self.next_seed().rng());
            self.of_sums(sums.widened(&self.features, count, rng), best.shape)
        };
        let tuned = first.map(|first| self.with_other_numbers(first, step, STRUCTURE * share)).transpose()?;
        let Some(wide) = tuned.into_iter().flatten().next() else { return Ok(Vec::new()) };
        let prunings = self.prunings(&wide, self.most_nodes, 6);
        Ok(self.rank(prunings, PICKING * share)?.into_iter().take(1).map(|it| it.0).collect())
    }

    /// The senses spread otherwise once a brain plays well.
    pub(super) fn look_again(&mut self, at: &Candidate) -> Result<()> {
        let seed = self.next_seed();
        if self.affords(8) {
            let Survey { observed, spent, .. } =
                self.ground.survey(std::slice::from_ref(&at.brain), seed, self.stop)?;
            self.revision.races.spent += spent;
            self.features = self.features.seen_in(&observed);
        }
        Ok(())
    }

    /// In so many ways, each to at most so many nodes. The first way is the likeliest, and also goes further.
    pub(super) fn prunings(&mut self, whole: &Candidate, most: usize, ways: usize) -> Vec<Candidate> {
        let (rng, mut found) = (&mut self.next_seed().rng(), Vec::new());
        let Some(first) = whole.sums.as_ref().map(|sums| sums.pruning(&self.features)) else { return found };
        for way in 0..ways {
            let (mut pruning, chance) = (first.clone(), if way == 0 { 0.0 } else { 1.5 });
            while pruning.nodes() > most && pruning.drop_one(chance, rng) {}
            for _ in 0..if way == 0 { ways } else { 1 } {
                found.extend(self.of_sums(pruning.sums.clone(), whole.shape));
                (0..pruning.sums.terms().div_ceil(12)).for_each(|_| _ = pruning.drop_one(chance, rng));
            }
        }
        // A goal that never wins may have large weights all the same.
        let emptied = (0..first.sums.outputs().len()).filter(|_| ways > 1).map(|sum| first.sums.without(sum));
        let emptied = emptied.filter_map(|sums| self.of_sums(sums, whole.shape));
        found.extend(emptied.filter(|it| it.brain.nodes() <= most).take(ways));
        found
    }

    /// What CMA-ES comes to, the likeliest first.
    fn with_other_numbers(&mut self, first: Candidate, step: f64, share: f64) -> Result<Vec<Candidate>> {
        let count = first
            .sums
            .as_ref()
            .map_or_else(|| self.revision.reviser.dials(&first.brain).count(), |sums| sums.terms());
        let population = Self::tuning_population(count);
        let starts = (self.episodes_in(share) / (GENERATIONS * population)).clamp(1, 40);
        if count == 0 {
            return Ok(Vec::new());
        }
        if first.sums.is_some() {
            let mut line = self.tuned(first, step, starts);
            self.run(&mut line, self.share() + share, false)?;
            return Ok(line.finalists());
        }
        let how = Tuning {
            generations: self.episodes_in(share) / (population * starts),
            population,
            starts,
            step: 4.0 * step,
        };
        let how =
            if self.affords(how.generations * population * starts) { how } else { return Ok(Vec::new()) };
        let seed = self.next_seed();
        let tuned = self.revision.tune(&first.brain, self.ground.arenas[0], how, seed)?;
        Ok(tuned.into_iter().map(|brain| Candidate::of(brain, first.shape)).collect_vec())
    }
}
