//! Names each opponent by the measures in which it stands out most from the middle of its roster.

use super::profile::{Contrast, Profile};
use itertools::Itertools;
use sparrer_engine::style::{MEASURES, Measure};
use sparrer_world::stats::sorted_known;

/// In steps from the middle. Less is not worth a word.
const NOTABLE: f64 = 0.4;
const USUAL_TRAITS: usize = 2;

/// No two are the same.
pub fn labels(profiles: &[&Profile]) -> Vec<String> {
    let traits: Vec<Vec<&str>> = profiles.iter().map(|profile| traits(profile, profiles)).collect();
    let mut labels: Vec<String> = Vec::new();
    for (index, own) in traits.iter().enumerate() {
        let is_shared = |count: usize| {
            let has_all = |other: &[&str]| {
                own[..count].iter().all(|word| other.iter().take(count).any(|has| has == word))
            };
            traits.iter().enumerate().any(|(other, words)| other != index && has_all(words))
        };
        let is_twin = |other: &usize| {
            *other != index
                && traits[*other].len() == own.len()
                && own.iter().all(|word| traits[*other].contains(word))
        };
        let twin = (0..traits.len()).find(is_twin);
        let count =
            (USUAL_TRAITS..own.len()).find(|count| twin.is_some() || !is_shared(*count)).unwrap_or(own.len());
        let mut words = if count == 0 { "fights like most".into() } else { own[..count].join(", ") };
        // Two that stand out in the same ways still differ in how far.
        let contrast =
            twin.map(|twin| profiles[index].contrast(profiles[twin])).filter(|contrast| contrast.gap > 0.0);
        if let Some(Contrast { measure, .. }) = contrast {
            let (Measure { name, unit, step, .. }, value) =
                (&MEASURES[measure], profiles[index].measures[measure].mean);
            words +=
                &format!(" ({})", format!("{name} {value:.*} {unit}", usize::from(*step < 10.0)).trim_end());
        }
        let numbered =
            (1..).map(|number| if number == 1 { words.clone() } else { format!("{words} ({number})") });
        labels.extend(numbered.into_iter().find(|label| !labels.contains(label)));
    }
    labels
}

/// The most marked comes first. The middle must lie outside the measure's interval.
fn traits(profile: &Profile, all: &[&Profile]) -> Vec<&'static str> {
    let offsets = MEASURES.iter().zip(&profile.measures).enumerate().filter_map(|(index, (measure, own))| {
        let means = sorted_known(all.iter().map(|other| other.measures[index].mean));
        let middle = (means.get(means.len() / 2)? + means[(means.len() - 1) / 2]) / 2.0;
        let offset = own.mean - middle;
        (offset.abs() > own.ci95() && offset.abs() > NOTABLE * measure.step)
            .then(|| (offset.abs() / measure.step, measure.words[usize::from(offset > 0.0)]))
    });
    offsets.sorted_by(|a, b| b.0.total_cmp(&a.0)).map(|offset| offset.1).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::roster::profile::{Fight, Scoring};

    #[test]
    fn each_label_says_how_its_opponent_stands_out() {
        let profiles = [(18.0, 1000.0), (18.0, 9000.0), (18.0, 25_000.0), (18.0, 25_000.0), (25.0, 40_000.0)]
            .map(|(range, altitude)| {
                let mut fight = Fight { measures: [1.0; MEASURES.len()], metrics: vec![1.0] };
                fight.measures[..2].copy_from_slice(&[range, altitude]);
                Profile::of(&[fight.clone(), fight], Scoring { won: 0, breaches: None })
            });
        let expected = [
            "flies low (altitude 1000 ft)",
            "flies low (altitude 9000 ft)",
            "fights like most",
            "fights like most (2)",
            "flies high, shoots from afar",
        ];
        assert_eq!(labels(&profiles.each_ref()), expected);
    }
}
