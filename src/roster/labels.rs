//! Names each opponent by the measures in which it stands out most from the middle of its roster.

use super::measures::MEASURES;
use super::profile::Profile;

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
        let count = (USUAL_TRAITS..own.len()).find(|count| !is_shared(*count)).unwrap_or(own.len());
        let words = if count == 0 { "keeps to the middle".into() } else { own[..count].join(", ") };
        let numbered =
            (1..).map(|number| if number == 1 { words.clone() } else { format!("{words} ({number})") });
        labels.extend(numbered.into_iter().find(|label| !labels.contains(label)));
    }
    labels
}

/// The most marked comes first. The middle must lie outside the measure's interval.
fn traits(profile: &Profile, all: &[&Profile]) -> Vec<&'static str> {
    let offsets = MEASURES.iter().zip(&profile.measures).enumerate().filter_map(|(index, (measure, own))| {
        let mut means: Vec<f64> =
            all.iter().map(|other| other.measures[index].mean).filter(|mean| mean.is_finite()).collect();
        means.sort_by(f64::total_cmp);
        let middle = (means.get(means.len() / 2)? + means[(means.len() - 1) / 2]) / 2.0;
        let offset = own.mean - middle;
        (offset.abs() > own.ci95 && offset.abs() > NOTABLE * measure.step)
            .then(|| (offset.abs() / measure.step, measure.words[usize::from(offset > 0.0)]))
    });
    let mut offsets: Vec<(f64, &str)> = offsets.collect();
    offsets.sort_by(|a, b| b.0.total_cmp(&a.0));
    offsets.into_iter().map(|offset| offset.1).collect()
}
