//! Makes the leader read as if someone had written it, and finds its shorter forms. Whatever could change its play is tested.

use super::{Candidate, Growth};
use crate::revision::{Brains, Placed, without_holes};
use itertools::Itertools;
use sparrer_evolve::{compact, with_digits};
use sparrer_files::Result;
use sparrer_lang::Brain;
use sparrer_world::Starts;
use std::sync::Arc;

/// Shares of the budget: for cutting the leader down, for tuning what is left, for the test of its neater forms, and for all shorter forms.
const CUTTING: f64 = 0.028;
const RETUNING: f64 = 0.035;
const TESTING: f64 = 0.018;
const SHORTER_FORMS: f64 = 0.012;
/// Of that tuning.
const LAST_STEP: f64 = 0.12;
/// A neater form may lose this share of all that the search has gained.
const FOR_NEATNESS: f64 = 0.002;

impl Growth<'_> {
    pub(super) fn polish(&mut self) -> Result<Candidate> {
        self.stage = "tidying the best brain".into();
        // A search that has ended early can test more.
        let plenty = if self.share() < 0.6 { 2.0 } else { 1.0 };
        self.cut_down(plenty * CUTTING)?;
        let leader = self.within_limits(self.leader.0.clone())?;
        let is_written = self.task.has_open_goals;
        let exact = (leader.sums.is_none() && !is_written)
            .then(|| compact(&without_holes(&leader.brain)?.simplified()))
            .flatten();
        let exact =
            exact.map(Arc::new).filter(|it| it.nodes() <= self.most_nodes).unwrap_or(leader.brain.clone());
        let (gathered, rounded) = match &leader.sums {
            _ if is_written => (None, None),
            Some(sums) => (None, sums.brain(&self.features, 2)),
            None => {
                let gathered = exact.gathered().simplified();
                (Some(gathered.clone()), with_digits(&gathered, 2))
            }
        };
        let forms = [rounded, gathered].into_iter().flatten().map(Arc::new).chain([exact.clone()]);
        let forms = forms.filter(|form| form.nodes() <= exact.nodes()).unique_by(|it| it.text.clone());
        let brain = self.first_as_good(forms.collect(), plenty * TESTING)?.unwrap_or(exact);
        let named = Some(brain.with_names()).filter(|named| !is_written && named.nodes() <= brain.nodes());
        Ok(Candidate { brain: named.map_or(brain, Arc::new), ..leader })
    }

    /// A race of many does not show a rare failure, so what is left must beat the leader in a race of few.
    fn cut_down(&mut self, share: f64) -> Result<()> {
        let (leader, arena, seed) = (self.leader.0.clone(), self.task.arenas[0], self.next_seed());
        let episodes = self.episodes_in(share / 2.0);
        let shorter = if leader.sums.is_some() {
            self.look_again(&leader)?;
            let prunings = self.prunings(&leader, leader.brain.nodes().saturating_sub(1), 4);
            let (best, _) = self.rank([vec![leader], prunings].concat(), CUTTING)?.swap_remove(0);
            let tuned = self.with_other_numbers(best.clone(), LAST_STEP, RETUNING)?;
            [best].into_iter().chain(tuned.into_iter().take(1)).collect()
        } else if self.affords(2 * episodes + 120) {
            // Both may play a few episodes more than they are asked to.
            let pruned = self.revision.prune(&leader.brain, arena, episodes, seed)?;
            let short = self.revision.shorten(&pruned, arena, (episodes, self.node_cost()), seed.at(0))?;
            [short, pruned].map(|brain| Candidate::of(brain, leader.shape)).into()
        } else {
            return Ok(());
        };
        self.contest(shorter, 1.5 * share).map(drop)
    }

    /// How each does on the same validation starts, in their own order.
    pub(super) fn side_by_side(&mut self, forms: &Brains, starts: usize) -> Result<Vec<Placed>> {
        let starts = (self.next_seed(), Starts::Validation, &[starts][..]);
        let mut placed = self.revision.races.run(forms, self.task.arenas[1], starts, 1.0, 0)?;
        placed.sort_by_key(|placed| placed.entrant);
        Ok(placed)
    }

    /// The first that does about as well as the last, on the same starts.
    fn first_as_good(&mut self, forms: Brains, share: f64) -> Result<Option<Arc<Brain>>> {
        let starts = (self.episodes_in(share) / forms.len().max(1)).clamp(1, 300);
        if forms.len() < 2 || !self.affords(starts * forms.len()) {
            return Ok(None);
        }
        let placed = self.side_by_side(&forms, starts)?;
        let last = &placed[placed.len() - 1];
        let most = last.cost + FOR_NEATNESS * self.gain();
        Ok(placed
            .iter()
            .find(|it| it.cost <= most && it.breaches <= last.breaches)
            .map(|it| forms[it.entrant].clone()))
    }

    /// Each is the best of some prunings of the one before, with at most two thirds of its nodes.
    pub(super) fn shorter_forms(&mut self, champion: &Candidate) -> Result<Brains> {
        self.stage = "looking for shorter forms".into();
        let (mut longer, mut forms, count) = (champion.clone(), Vec::new(), self.task.shorter_forms);
        for _ in 0..count {
            let most = 2 * longer.brain.nodes() / 3;
            let mut prunings = self.prunings(&longer, most, 3);
            prunings.extend(
                (0..6).filter(|_| longer.sums.is_none()).filter_map(|_| self.cut_at_random(&longer, most)),
            );
            prunings.retain(|it| it.brain.nodes() <= most);
            let ranked = if prunings.is_empty() {
                Vec::new()
            } else {
                // A pruned brain's episodes may be far longer than any lately.
                self.rank(prunings, (SHORTER_FORMS / count as f64).min((1.0 - self.share()) / 5.0))?
            };
            let Some((best, _)) = ranked.into_iter().next() else { break };
            forms.push(best.brain.clone());
            longer = best;
        }
        Ok(forms)
    }

    fn cut_at_random(&mut self, whole: &Candidate, most: usize) -> Option<Candidate> {
        let mut brain = whole.brain.clone();
        while brain.nodes() > most {
            let cuts = self.revision.reviser.cuts(&brain);
            let cut = cuts.get((self.next_seed().fraction() * cuts.len() as f64) as usize)?;
            let shorter = self.revision.reviser.cut(&brain, std::slice::from_ref(cut))?;
            brain = Some(Arc::new(shorter)).filter(|shorter| shorter.text.len() < brain.text.len())?;
        }
        Some(Candidate::of(brain, whole.shape))
    }
}
