//! Names each opponent by the measures in which it stands out most from the middle of its roster.

use super::profile::{Contrast, Profile};
use itertools::Itertools;
use sparrer_engine::style::Measure;
use sparrer_world::stats::sorted_known;

/// In steps from the middle. Less is not worth a word.
const NOTABLE: f64 = 0.4;
const USUAL_TRAITS: usize = 2;

/// No two are the same.
pub fn labels(profiles: &[&Profile], measures: &[Measure], steps: &[f64]) -> Vec<String> {
    let traits: Vec<Vec<&str>> =
        profiles.iter().map(|profile| traits(profile, profiles, measures, steps)).collect();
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
        let contrast = twin
            .map(|twin| profiles[index].contrast(profiles[twin], steps))
            .filter(|contrast| contrast.gap > 0.0);
        if let Some(Contrast { measure, .. }) = contrast {
            let (Measure { name, unit, .. }, value) =
                (&measures[measure], profiles[index].measures[measure].mean);
            words += &format!(
                " ({})",
                format!(
                    "{name} {value:.*} {unit}",
                    [10.0, 0.5, 0.05].iter().filter(|it| steps[measure] < **it).count()
                )
                .trim_end()
            );
        }
        let numbered =
            (1..).map(|number| if number == 1 { words.clone() } else { format!("{words} ({number})") });
        labels.extend(numbered.into_iter().find(|label| !labels.contains(label)));
    }
    labels
}

/// The most marked comes first. The middle must lie outside the measure's interval.
fn traits<'a>(profile: &Profile, all: &[&Profile], measures: &'a [Measure], steps: &[f64]) -> Vec<&'a str> {
    let offsets = measures.iter().zip(&profile.measures).enumerate().filter_map(|(index, (measure, own))| {
        let means = sorted_known(all.iter().map(|other| other.measures[index].mean));
        let middle = (means.get(means.len() / 2)? + means[(means.len() - 1) / 2]) / 2.0;
        let offset = own.mean - middle;
        (offset.abs() > own.ci95() && offset.abs() > NOTABLE * steps[index])
            .then(|| (offset.abs() / steps[index], measure.words[usize::from(offset > 0.0)].as_str()))
    });
    offsets.sorted_by(|a, b| b.0.total_cmp(&a.0)).map(|offset| offset.1).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::roster::profile::Fight;

    #[test]
    fn each_label_says_how_its_opponent_stands_out() {
        let profiles = [(18.0, 1000.0), (18.0, 9000.0), (18.0, 25_000.0), (18.0, 25_000.0), (25.0, 40_000.0)]
            .map(|(range, altitude)| {
                let fight = Fight { measures: vec![range, altitude], won: 1.0, has_breach: false };
                Profile::of(&[fight.clone(), fight])
            });
        let expected = [
            "flies low (altitude 1000 ft)",
            "flies low (altitude 9000 ft)",
            "fights like most",
            "fights like most (2)",
            "flies high, shoots from afar",
        ];
        let measures = [
            ("range", "nm", ["shoots from close in", "shoots from afar"]),
            ("altitude", "ft", ["flies low", "flies high"]),
        ]
        .map(|(name, unit, words)| Measure {
            name: name.into(),
            unit: unit.into(),
            help: String::new(),
            step: None,
            words: words.map(String::from),
        });
        assert_eq!(labels(&profiles.each_ref(), &measures, &[3.0, 6000.0]), expected);
    }
}
