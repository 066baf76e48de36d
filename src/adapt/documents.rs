//! What a coach leaves in its folder: the state, and from that the learned brain and a report.

use super::Coach;
use super::state::Encounter;
use crate::cast::Seat;
use crate::error::Result;
use crate::files;
use sparrer_lang::limits;
use sparrer_sim::Digest;
use sparrer_sim::stats::{Bounds, Summary};
use sparrer_view::{AdaptationReport, RuleRecord, counted, summed_up};

const SEAL: &str = "# `adapt` writes this file anew, unless it has been edited. Checksum: ";

impl Coach {
    pub fn save_state(&self) -> Result<()> {
        self.state.save(&self.folder.path.join(Self::STATE))
    }

    /// Writes all three. Gives a warning if the learned brain has been edited, and is therefore left alone.
    pub fn save(&self) -> Result<Option<String>> {
        self.save_state()?;
        self.folder.write(Self::REPORT, &self.report())?;
        let path = self.folder.path.join(Self::LEARNED);
        if path.exists()
            && !files::read_text(&path, 2 * limits::FILE_BYTES).is_ok_and(|text| is_sealed(&text))
        {
            return Ok(Some(format!(
                "{} has been edited, so it is left as it is; move it away to get a new one",
                path.display()
            )));
        }
        let heading = format!(
            "{} with the weights that it has learned in {}, at full strength.",
            self.seat.source.label(),
            counted(self.state.encounters as usize, "encounter")
        );
        let mut text = files::under_comments([heading], &self.text(None));
        let line_break = if text.contains("\r\n") { "\r\n" } else { "\n" };
        text += if text.ends_with('\n') { "" } else { line_break };
        files::write(&path, &format!("{text}{SEAL}{}{line_break}", checksum(&text))).map(|()| None)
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
                self.folder.name()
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

/// Line breaks do not count, since tools change them unasked.
fn checksum(text: &str) -> String {
    Digest::of_text(&text.replace('\r', "")).to_string()
}

fn is_sealed(text: &str) -> bool {
    text.rsplit_once(SEAL).is_some_and(|(sealed, sum)| sum.trim() == checksum(sealed))
}
