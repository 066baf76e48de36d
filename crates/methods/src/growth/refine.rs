//! Improves the winner's structure and its numbers in turn.

use super::lines::Line;
use super::{Candidate, Growth};
use crate::revision::{Survey, Tuning};
use itertools::Itertools;
use sparrer_evolve::{Cma, FeatureSet};
use sparrer_files::Result;

/// For each turn, the first step of CMA-ES, and the kinds of terms that sums may gain. A brain that plays well bears only small steps.
const TURNS: [(f64, FeatureSet); 2] = [(0.25, FeatureSet::Plain), (0.17, FeatureSet::Curved)];
/// Shares of the budget for the races of other headings, before each turn.
const ANGLES: [f64; 2] = [0.1, 0.08];
/// The share of the budget that is spent when the last turn ends.
const END: f64 = 0.86;
/// Of a turn, for the contest that ends it.
const CONTEST: f64 = 0.08;
/// A tuning of a text has about so many generations, and as many starts in each as it can then pay for.
const GENERATIONS: usize = 18;

impl Growth<'_> {
    pub(super) fn refine(&mut self, mut line: Line) -> Result<()> {
        self.stage = format!("refining the shape `{}`", line.shape.in_words()[0]);
        let mut best = self.reckoned_anew(line.ranked[0].clone(), ANGLES[0])?;
        // Sums that must lose terms need one long turn.
        let turns = if self.fits(&best) { TURNS.len() } else { 1 };
        for (turn, (step, kinds)) in TURNS.into_iter().enumerate().take(turns) {
            if turn > 0 {
                best = self.reckoned_anew(best, ANGLES[1])?;
            }
            let whole = (END - self.share()) / (turns - turn) as f64;
            let share = (1.0 - CONTEST) * whole;
            let mut found = if line.is_tuned() && !self.fits(&best) {
                self.thin(&mut line, share)?;
                line.finalists()
            } else if best.sums.is_some() && (line.is_tuned() || turn > 0) {
                self.with_other_terms(&best, kinds, step, share)?
            } else {
                self.bred_and_tuned(&mut line, step, share)?
            };
            found.extend(self.fits(&best).then(|| best.clone()));
            let ranked = self.contest(found, CONTEST * whole)?;
            let is_own = |it: &Candidate| it.shape == line.shape && self.fits(it);
            best = ranked.into_iter().map(|it| it.0).find(is_own).unwrap_or(best);
            line.ranked.insert(0, best.clone());
            if self.is_flawless(true)? {
                break;
            }
        }
        Ok(())
    }

    fn bred_and_tuned(&mut self, line: &mut Line, step: f64, share: f64) -> Result<Vec<Candidate>> {
        const BREEDING: f64 = 0.5;
        const PICKING: f64 = 0.1;
        let until = self.share() + share;
        self.run(line, self.share() + BREEDING * share, false)?;
        let (bred, _) = self.rank(line.finalists(), PICKING * share)?.swap_remove(0);
        let tuned = self.with_other_numbers(bred.clone(), step, until - self.share())?;
        Ok([vec![bred], tuned].concat())
    }

    /// New terms are tuned along with the old, and then those go that matter least.
    fn with_other_terms(
        &mut self,
        best: &Candidate,
        kinds: FeatureSet,
        step: f64,
        share: f64,
    ) -> Result<Vec<Candidate>> {
        self.look_again(best)?;
        let until = self.share() + share;
        let wide = self.widened(best, kinds, share)?;
        self.of_sums(wide, best.shape)
            .map_or(Ok(Vec::new()), |wide| self.with_other_numbers(wide, step, until - self.share()))
    }

    /// The senses spread otherwise once a brain plays well.
    pub(super) fn look_again(&mut self, at: &Candidate) -> Result<()> {
        let seed = self.next_seed();
        if self.affords(8) {
            let Survey { observed, spent, .. } =
                self.task.survey(std::slice::from_ref(&at.brain), seed, self.stop)?;
            self.revision.races.spent += spent;
            self.features = self.features.seen_in(&observed);
        }
        Ok(())
    }

    /// In so many ways, each to at most so many nodes. The first way is the likeliest, and also goes further.
    pub(super) fn prunings(&mut self, whole: &Candidate, most: usize, ways: usize) -> Vec<Candidate> {
        let (seed, mut draws, mut found) = (self.next_seed(), 0.., Vec::new());
        let Some(first) = whole.sums.as_ref().map(|sums| sums.pruning(&self.features)) else { return found };
        for way in 0..ways {
            let (mut pruning, chance) = (first.clone(), if way == 0 { 0.0 } else { 1.5 });
            let mut luck = || libm::exp(chance * (2.0 * seed.at(draws.next().unwrap_or(0)).fraction() - 1.0));
            while pruning.nodes() > most && pruning.drop_one(&mut luck).is_some() {}
            for _ in 0..if way == 0 { ways } else { 1 } {
                found.extend(self.of_sums(pruning.sums.clone(), whole.shape));
                (0..pruning.sums.terms().div_ceil(12)).for_each(|_| _ = pruning.drop_one(&mut luck));
            }
        }
        // A goal that never wins may have large weights all the same.
        let emptied = (0..first.sums.outputs().len()).filter(|_| ways > 1).map(|sum| first.sums.without(sum));
        let emptied = emptied.filter_map(|sums| self.of_sums(sums, whole.shape));
        found.extend(emptied.filter(|it| it.brain.nodes() <= most).take(ways));
        found
    }

    /// What CMA-ES comes to, the likeliest first.
    pub(super) fn with_other_numbers(
        &mut self,
        first: Candidate,
        step: f64,
        share: f64,
    ) -> Result<Vec<Candidate>> {
        if let Some(sums) = &first.sums {
            let Some(mut line) = (sums.terms() > 0).then(|| self.tuned(first.clone(), step)) else {
                return Ok(Vec::new());
            };
            return self.thin(&mut line, share).map(|()| line.finalists());
        }
        let population = 2 * Cma::usual_population(self.revision.reviser.dials(&first.brain).count().max(1));
        let starts = (self.episodes_in(share) / (GENERATIONS * population)).clamp(1, 40);
        let how = Tuning {
            generations: self.episodes_in(share) / (population * starts),
            population,
            starts,
            step: 4.0 * step,
        };
        let how =
            if self.affords(how.generations * population * starts) { how } else { return Ok(Vec::new()) };
        let seed = self.next_seed();
        let tuned = self.revision.tune(&first.brain, self.task.arenas[0], how, seed)?;
        Ok(tuned.into_iter().map(|brain| Candidate::of(brain, first.shape)).collect_vec())
    }
}
