//! A roster: variants of one sketch that fight visibly differently, each graded by its win rate.
//! Every figure in it comes from starts that neither the search nor the picking saw.

mod archive;
mod gallery;
mod labels;
mod pick;
mod profile;
mod scale;
mod search;
mod settings;

pub use search::RosterSearch;
pub use settings::{Settings, Table};

use itertools::Itertools;
use profile::{Contrast, Fight, Profile};
use sparrer_lang::Brain;
use sparrer_world::Seed;
use std::sync::Arc;

/// A grade is met by a win rate this near to it.
const NEAR_ENOUGH: f64 = 0.1;

pub struct Opponent {
    pub brain: Arc<Brain>,
    pub label: String,
    pub profile: Profile,
    fights: Vec<Fight>,
}

pub struct Roster {
    /// From the weakest up.
    pub opponents: Vec<Opponent>,
    /// Every elite, as its few training starts showed it.
    pub archive: Vec<Profile>,
    pub starts: Vec<Seed>,
    pub scale: scale::Scale,
}

impl Opponent {
    /// `number` counts from 1.
    pub fn file_name(&self, number: usize) -> String {
        format!("{number:02}-{}.spar", sparrer_files::dashed(&self.label))
    }
}

impl Roster {
    /// Each pair of places, the lower first.
    pub fn pairs(&self) -> impl Iterator<Item = ([usize; 2], Contrast)> {
        let all = &self.opponents;
        let pairs = (0..all.len()).array_combinations();
        pairs.map(|[one, other]| {
            ([one, other], all[one].profile.contrast(&all[other].profile, &self.scale.steps))
        })
    }

    /// Where it falls short of what was asked for.
    pub fn warnings(&self, settings: &Settings) -> Vec<String> {
        const MOST_NAMED: usize = 10;
        const MEND: &str = "give the sketch more holes or wider ranges, or raise `roster.generations`";
        let (mut warnings, found) = (Vec::from_iter(self.scale.warning.clone()), self.opponents.len());
        if found < settings.size {
            warnings.push(format!("the sketch gave only {found} of {} opponents; {MEND}", settings.size));
        }
        let alike = self.pairs().filter(|(_, contrast)| contrast.gap <= 0.0);
        let alike: Vec<String> =
            alike.map(|([one, other], _)| format!("{} and {}", one + 1, other + 1)).collect();
        if !alike.is_empty() {
            let more = if alike.len() > MOST_NAMED { ", ..." } else { "" };
            let named = alike[..alike.len().min(MOST_NAMED)].join(", ");
            warnings
                .push(format!("no measure tells these apart beyond its intervals: {named}{more}; {MEND}"));
        }
        for grade in &settings.win_rates {
            if self.opponents.iter().all(|one| (one.profile.win_rate.mean - grade).abs() > NEAR_ENOUGH + 1e-9)
            {
                warnings.push(format!("no opponent's win rate is within {NEAR_ENOUGH} of {grade}; {MEND}"));
            }
        }
        for (opponent, number) in
            self.opponents.iter().zip(1..).filter(|(one, _)| one.profile.breaching > 0.0)
        {
            let share = 100.0 * opponent.profile.breaching;
            warnings
                .push(format!("opponent {number} breaks the scenario's rules in {share:.1}% of its fights"));
        }
        warnings
    }
}
