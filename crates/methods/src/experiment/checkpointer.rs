//! A running search's state, what is left of its budget, and when it is saved. That is after each generation, unless the history is so long that
//! saving it would take more time than the generation did.

use super::{Experiment, Folder, State};
use crate::search::{Lineage, Spent};
use sparrer_files::Result;
use std::time::Instant;

/// Playing one brain is taken to be worth the saving of so many rows of a lineage.
const ROWS_FOR_A_BRAIN: usize = 20;

/// Of what a budget leaves for generations and tuning together. With no tuning, the rest is kept for picking the champion, whose episodes can cost far more.
const FOR_BREEDING: f64 = 0.75;

#[derive(Clone, Copy)]
pub(super) enum Stage {
    Breeding,
    Tuning,
    Shortening,
}

pub(super) struct Checkpointer<'a> {
    pub state: State,
    experiment: &'a Experiment,
    folder: &'a Folder,
    /// When this run began, and the seconds that the search had taken until then.
    began: (Instant, f64),
    /// Played since the last save.
    unsaved_brains: usize,
}

impl<'a> Checkpointer<'a> {
    pub fn new(state: State, experiment: &'a Experiment, folder: &'a Folder) -> Self {
        Checkpointer { began: (Instant::now(), state.seconds), state, experiment, folder, unsaved_brains: 0 }
    }

    /// Of the budget, that is spent. With none, it is 0.
    pub fn share(&self) -> f64 {
        let State { ticks, seconds, .. } = self.state;
        self.experiment.settings.budget.share_of(Spent { ticks, seconds, episodes: 0 })
    }

    /// Whether the budget pays for one more step of this stage, and for all that must follow. An episode is taken to cost twice
    /// what they have so far, since good brains may play longer, and share less.
    pub fn has_room(&self, stage: Stage) -> bool {
        let (settings, lineage) = (&self.experiment.settings, &self.state.lineage);
        let (method, sides) = (&settings.method, 1.0 + f64::from(self.state.rival.is_some()));
        let race = |brains: usize, rounds: &[usize], keep: f64| -> f64 {
            let entrants =
                std::iter::successors(Some(brains as f64), |left| Some((left * keep).ceil() + 1.0));
            rounds.iter().zip(entrants).map(|(starts, entrants)| *starts as f64 * entrants).sum()
        };
        let generation =
            sides * race(method.search.population, &method.training.starts, method.training.keep);
        let tuning = (method.tuning_population(20) * method.tuning_starts()) as f64;
        let [picking, tuned] = [(method.validation.finalists, method.validation.keep), (4, 0.5)]
            .map(|(brains, keep)| sides * race(brains, &method.validation.starts, keep));
        let played = generation * lineage.history.len() as f64 + tuning * lineage.tuning.len() as f64;
        let ticks = lineage.tuning.last().map_or(0, |last| last.ticks);
        let in_tuning = settings.budget.share_of(Spent { ticks, ..Spent::default() }) / tuning;
        let of = |episodes: f64| episodes * f64::max(2.0 * self.share() / played.max(1.0), 1.3 * in_tuning);
        let shortening = settings.report.front as f64 * race(48, &method.shortening_rounds(), 0.25);
        match stage {
            _ if lineage.history.is_empty() => true,
            Stage::Breeding if method.tuning_generations() == 0 => {
                self.share() + of(generation) + of(picking).max(1.0 - FOR_BREEDING) <= 1.0
            }
            Stage::Breeding => self.share() + of(generation) <= FOR_BREEDING * (1.0 - of(picking + tuned)),
            Stage::Tuning => {
                self.share() + of(tuning + tuned + if lineage.tuning.is_empty() { picking } else { 0.0 })
                    <= 1.0
            }
            Stage::Shortening => self.share() + of(2.0 * shortening) <= 1.0,
        }
    }

    /// Of one step of a side, which played so many brains and simulated so many ticks. Side 1 is the rival.
    pub fn note(&mut self, side: usize, lineage: &Lineage, brains: usize, ticks: u64) {
        let kept = if side == 0 { &mut self.state.lineage } else { self.state.rival.get_or_insert_default() };
        kept.catch_up(lineage);
        self.unsaved_brains += brains;
        self.state.is_unfinished = true;
        self.state.ticks += ticks;
        self.state.seconds = self.began.1 + self.began.0.elapsed().as_secs_f64();
    }

    pub fn save_if_due(&mut self) -> Result<()> {
        if self.unsaved_brains * ROWS_FOR_A_BRAIN < self.state.lineage.rows() { Ok(()) } else { self.save() }
    }

    /// Whatever is not saved yet.
    pub fn save(&mut self) -> Result<()> {
        if std::mem::take(&mut self.unsaved_brains) == 0 {
            return Ok(());
        }
        self.folder.save(&self.state)?;
        let sketch = &self.experiment.sketch;
        let best = self.state.lineage.history.last().and_then(|last| sketch.parse_holes(&last.best).ok());
        best.map_or(Ok(()), |best| self.folder.save_best(&sketch.text_with(&best)))
    }
}
