//! What a coach leaves in its folder: the state, and from that the learned brain and a report.

use super::Coach;
use crate::error::Result;
use crate::files;
use sparrer_lang::limits;
use sparrer_sim::Digest;
use sparrer_view::{AdaptationReport, RuleRecord};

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
            "{} with the weights that it has learned in {} encounters, at full strength.",
            self.seat.source.name, self.state.encounters
        );
        let mut text = files::under_comments([heading], &self.text(None));
        let line_break = if text.contains("\r\n") { "\r\n" } else { "\n" };
        text += if text.ends_with('\n') { "" } else { line_break };
        files::write(&path, &format!("{text}{SEAL}{}{line_break}", checksum(&text))).map(|()| None)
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
            title: format!("{} as {} in {}", self.seat.source.name, self.seat.cast_by, self.setup.name),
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
    Digest::of_text(&text.replace(['\r', '\u{feff}'], "")).to_string()
}

fn is_sealed(text: &str) -> bool {
    text.rsplit_once(SEAL).is_some_and(|(sealed, sum)| sum.trim() == checksum(sealed))
}
