//! Writes a control that stays beyond its limit as plainly as it can be, where that plays just the same.

use super::{Candidate, Growth};
use itertools::Itertools;
use sparrer_files::Result;

/// Show where a control has its limit.
const FEW_STARTS: usize = 3;
/// A control may matter only on rare starts, so a change is confirmed on many: what this share of the budget pays for, within these bounds.
const CONFIRMING: f64 = 0.015;
const MANY_STARTS: [usize; 2] = [60, 300];

impl Growth<'_> {
    pub(super) fn within_limits(&mut self, mut leader: Candidate) -> Result<Candidate> {
        let outputs = leader.sums.as_ref().map_or(0, |sums| sums.outputs().len());
        for sum in 0..outputs {
            let Some(sums) = leader.sums.clone() else { break };
            let constants = sums.with_constants(&self.features, sum).into_iter();
            let constants = constants.filter_map(|sums| self.of_sums(sums, leader.shape)).collect_vec();
            let switch = sums.with_tamer_switch(&self.features, sum);
            let switch = switch.and_then(|sums| self.of_sums(sums, leader.shape));
            let starts = (self.episodes_in(CONFIRMING) / (2 * outputs)).clamp(MANY_STARTS[0], MANY_STARTS[1]);
            for plainer in self.least_alike(&constants, &leader)?.cloned().into_iter().chain(switch) {
                if self.is_alike(&plainer, &leader, starts)? {
                    leader = plainer;
                    break;
                }
            }
        }
        Ok(leader)
    }

    /// The first from which on they play as the leader does.
    fn least_alike<'f>(
        &mut self,
        forms: &'f [Candidate],
        leader: &Candidate,
    ) -> Result<Option<&'f Candidate>> {
        // Most controls matter, which one start shows of the last form.
        let Some(last) = forms.last() else { return Ok(None) };
        if !self.is_alike(last, leader, 1)? {
            return Ok(None);
        }
        let (mut low, mut high) = (0, forms.len() - 1);
        while low < high {
            let middle = low.midpoint(high);
            if self.is_alike(&forms[middle], leader, FEW_STARTS)? { high = middle } else { low = middle + 1 }
        }
        // Where the least does as well, the control had no part in those starts.
        Ok((low > 0).then(|| &forms[low]))
    }

    /// False if that cannot be paid for.
    fn is_alike(&mut self, form: &Candidate, leader: &Candidate, starts: usize) -> Result<bool> {
        if !self.affords(2 * starts) {
            return Ok(false);
        }
        let placed = self.side_by_side(&vec![form.brain.clone(), leader.brain.clone()], starts)?;
        Ok(placed[0].behaviour == placed[1].behaviour)
    }
}
