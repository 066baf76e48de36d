//! What an adaptation leaves in its folder: the state, and from that the learned brain and a report.

use super::Adaptation;
use super::state::Encounter;
use sparrer_engine::cast::Seat;
use sparrer_files::{self as files, Result};
use sparrer_view::{AdaptationReport, RuleRecord, counted, summed_up};
use sparrer_world::stats::{Bounds, Summary};
use std::path::PathBuf;

/// Where the learned brain and the report went.
pub struct Saved {
    pub learned: PathBuf,
    pub report: PathBuf,
    /// Of edited files that were left alone.
    pub warnings: Vec<String>,
}

impl Adaptation {
    pub fn save_state(&self) -> Result<()> {
        self.state.save(&self.folder.path.join(Self::STATE))
    }

    /// Writes all three.
    pub fn save(&self) -> Result<Saved> {
        self.save_state()?;
        let report =
            self.folder.renew(Self::REPORT, &files::sealed_page(&self.report()), files::is_own_page)?;
        let heading = format!(
            "{} with the weights that it has learned in {}, at full strength.",
            self.seat.source.label(),
            counted(self.state.encounters as usize, "encounter")
        );
        let text = files::sealed(&files::under_comments([heading], &self.text(None)));
        // The rule base, its opponent or a file that either uses may be a brain that was learned here.
        let inputs = self.inputs_in_folder();
        let is_input = |old: &str| old == self.seat.source.text || inputs.iter().any(|input| input == old);
        let learned =
            self.folder.renew(Self::LEARNED, &text, |old| files::is_sealed(old) && !is_input(old))?;
        Ok(Saved { learned, report, warnings: self.folder.warnings() })
    }

    /// The texts of the files in its folder that the scenario was read from.
    fn inputs_in_folder(&self) -> Vec<String> {
        let folder = self.folder.path.canonicalize().ok();
        let inputs = self.setup.inputs().into_iter().filter_map(|input| input.canonicalize().ok());
        let here = inputs.filter(|input| input.parent() == folder.as_deref());
        here.filter_map(|input| std::fs::read_to_string(input).ok()).collect()
    }

    /// The later half of the latest results against this opponent, at this target. The first half is spent on learning.
    pub fn latest(&self) -> Vec<f64> {
        let is_alike = |past: &&Encounter| past.against == self.opponent && past.target == self.target;
        let mut results: Vec<f64> =
            self.state.history.iter().rev().take_while(is_alike).map(|past| past.won).collect();
        results.truncate(results.len().div_ceil(2));
        results
    }

    /// How it has fared in those.
    pub fn sentence(&self) -> String {
        let (latest, Seat { source, cast_by, .. }) = (self.latest(), &self.seat);
        let against = self.opponent.as_ref().map_or(String::new(), |opponent| format!(" against {opponent}"));
        format!(
            "{}, as {cast_by}, has a win rate of {}{against} in the last {} of {}, with {}.",
            source.label(),
            summed_up(&Summary::of(&latest, Bounds::SHARE)),
            latest.len(),
            counted(self.state.encounters as usize, "encounter"),
            counted(latest.iter().filter(|won| **won == 0.5).count(), "draw")
        )
    }

    fn report(&self) -> String {
        let (state, ceiling) = (&self.state, self.ceiling());
        let rules = state.rules.iter().map(|rule| RuleRecord {
            name: rule.name.clone(),
            written: rule.written,
            weight: rule.weight * self.scale(),
            is_culled: ceiling.is_some_and(|ceiling| rule.weight > ceiling),
            results: state
                .history
                .iter()
                .filter(|past| past.ran.contains(&rule.name))
                .map(|past| past.won)
                .collect(),
        });
        let report = AdaptationReport {
            title: format!(
                "{} in {}, for {}",
                self.seat.source.label(),
                files::label(&self.setup.name),
                self.trainee()
            ),
            sentence: self.sentence(),
            latest: self.latest(),
            encounters: state.encounters,
            results: state.history.iter().map(|past| past.won).collect(),
            targets: state.history.iter().map(|past| past.target).collect(),
            culled: state.history.iter().map(|past| past.culled).collect(),
            rules: rules.collect(),
        };
        report.page()
    }
}
