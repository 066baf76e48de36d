//! A running search's state, and when it is saved. That is after each generation, unless the history is so long that
//! saving it would take more time than the generation did.

use super::{Folder, State};
use crate::search::Lineage;
use sparrer_files::Result;
use std::time::Instant;

/// Playing one brain is taken to be worth the saving of so many rows of a lineage.
const ROWS_FOR_A_BRAIN: usize = 20;

pub(super) struct Checkpointer<'a> {
    pub state: State,
    folder: &'a Folder,
    /// When this run began, and the seconds that the search had taken until then.
    began: (Instant, f64),
    /// Played since the last save.
    unsaved_brains: usize,
}

impl<'a> Checkpointer<'a> {
    pub fn new(state: State, folder: &'a Folder) -> Self {
        Checkpointer { began: (Instant::now(), state.seconds), state, folder, unsaved_brains: 0 }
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
        if std::mem::take(&mut self.unsaved_brains) == 0 { Ok(()) } else { self.folder.save(&self.state) }
    }
}
