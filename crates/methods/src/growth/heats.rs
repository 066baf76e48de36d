//! The race of the shapes. After each heat the weaker ones drop out.
//! CMA-ES starts more slowly than breeding and ends higher, so its shapes have twice the share, and the best of them stays to the last heat.

use super::contest::Ranking;
use super::lasting::Lasting;
use super::lines::Line;
use super::{Candidate, Growth, Shape};
use crate::revision::{Brains, Placed};
use itertools::Itertools;
use sparrer_files::{Error, Result};
use sparrer_view::ShapeResult;

/// Shares of the budget: for each heat, and for the contest that ends it.
const HEATS: [f64; 3] = [0.15, 0.12, 0.11];
pub(super) const CONTEST: f64 = 0.012;
/// A shape that has no rival takes this share of each heat.
const ALONE: f64 = 0.5;
/// For each shape's first best, so that there is a leader early on.
const GLANCE: f64 = 0.001;

impl Growth<'_> {
    /// Gives the line that won, unless nothing is left to gain, and how each shape did.
    pub(super) fn heats(
        &mut self,
        given: Brains,
        lengths_differ: bool,
    ) -> Result<(Option<Line>, Vec<ShapeResult>)> {
        let (asked, is_from_nothing) = (&self.task.settings.shapes, given.is_empty());
        let is_wanted =
            |shape: &Shape| !self.task.has_open_goals && (asked.is_empty() || asked.contains(shape));
        let shapes = Shape::ALL.into_iter().filter(is_wanted).collect_vec();
        let mut lines = shapes.into_iter().filter_map(|shape| self.line(shape)).collect_vec();
        let given = given.into_iter().map(|brain| Candidate::of(brain, Shape::Given)).collect_vec();
        lines.extend((!given.is_empty()).then(|| Line::bred(Shape::Given, given)));
        if lines.is_empty() {
            let error = Error::new("none of `growth.shapes` suits this role within `growth.max_nodes`");
            return Err(error.help("leave out the shapes, allow more nodes, or give a sketch with --brain"));
        }
        let (_, first) = self.contest(Vec::new(), GLANCE / 4.0)?.swap_remove(0);
        if is_from_nothing && lengths_differ && is_wanted(&Shape::Sums) {
            self.lasting = Lasting::after(first);
        }
        let haste = if is_from_nothing && lines.len() == 1 { ALONE } else { 1.0 };
        let mut results = Vec::new();
        for (heat, share) in HEATS.into_iter().enumerate() {
            let parts = |line: &Line| if line.is_tuned() { 2.0 } else { 1.0 };
            let (mut until, part) = (self.share(), haste * share / lines.iter().map(parts).sum::<f64>());
            for line in &mut lines {
                until += part * parts(line);
                self.stage = format!("heat {}, shape `{}`", heat + 1, line.shape.in_words()[0]);
                self.run(line, until, heat == 0)?;
                if heat == 0 {
                    let fitting = line.finalists().into_iter().filter(|it| self.fits(it));
                    self.contest(fitting.take(1).collect(), GLANCE)?;
                }
            }
            let finalists = self.entrants(&lines);
            let ranked = self.contest(finalists, CONTEST)?;
            lines.sort_by_key(|line| ranked.iter().position(|(it, _)| it.shape == line.shape));
            self.note_results(&lines, &ranked, heat + 1, &mut results);
            if self.is_flawless(heat + 1 == HEATS.len())? {
                return Ok((None, results));
            }
            if let Some((line, ranked)) = self.past_standing_still(&ranked)? {
                self.note_results(std::slice::from_ref(&line), &ranked, heat + 2, &mut results);
                return Ok((Some(line), results));
            }
            let staying = HEATS.len() - heat;
            if let Some(tuned) =
                lines.iter().position(Line::is_tuned).filter(|place| staying > 1 && *place >= staying)
            {
                lines.swap(staying - 1, tuned);
            }
            lines.truncate(staying);
        }
        Ok((lines.into_iter().next(), results))
    }

    /// Their finalists, and a pruning of each shape's first that is too large.
    pub(super) fn entrants(&mut self, lines: &[Line]) -> Vec<Candidate> {
        let mut finalists = lines.iter().flat_map(Line::finalists).collect_vec();
        let too_large = finalists.iter().filter(|it| !self.fits(it)).unique_by(|it| it.shape as u8).cloned();
        for finalist in too_large.collect_vec() {
            finalists.extend(self.prunings(&finalist, self.most_nodes, 1).into_iter().take(1));
        }
        finalists
    }

    /// Those of these lines come first, in place of their earlier ones.
    fn note_results(&self, lines: &[Line], ranked: &Ranking, heats: usize, results: &mut Vec<ShapeResult>) {
        results.retain(|old| lines.iter().all(|line| line.shape.in_words()[0] != old.name));
        let latest = lines.iter().filter_map(|line| {
            let (best, Placed { cost, .. }) = ranked.iter().find(|(it, _)| it.shape == line.shape)?;
            let ([name, meaning], nodes) = (line.shape.in_words(), best.brain.nodes());
            Some(ShapeResult { name, meaning, heats, fitness: self.task.sign * cost + 0.0, nodes })
        });
        results.splice(..0, latest);
    }
}
