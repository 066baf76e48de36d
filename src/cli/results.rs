//! A comparison as a table and as JSON, for `compare` and for the test that ends a search.

use super::output::table;
use serde_json::{Value, json};
use sparrer_methods::compare::Comparison;
use sparrer_view::{counted, figure, interval};
use sparrer_world::stats::{Difference, Summary};

pub fn results_table(comparison: &Comparison) -> String {
    let (standings, starts) = (comparison.standings(), counted(comparison.starts.len(), "start"));
    let heading = ["brain", "mean", "95% CI", "std", "min", "max", "timeouts"].map(String::from).to_vec();
    let rows = standings.samples.iter().zip(comparison.labels()).map(|(sample, label)| {
        let summary @ Summary { mean, std, min, max, .. } = sample.summary();
        let [mean, std, min, max] = [mean, std, min, max].map(figure);
        vec![label.clone(), mean, interval(summary.interval()), std, min, max, sample.timeouts().to_string()]
    });
    let mut text = format!(
        "{}\n\n{} on {starts}{}\n{}\n",
        standings.sentences().join("\n"),
        standings.metric.name,
        standings.direction().replace(';', ","),
        table([heading].into_iter().chain(rows), 1)
    );
    for paired in standings.paired.iter().filter(|paired| paired.ratio.is_finite()) {
        text += &format!("{} against {}: ratio {}\n", paired.name, paired.baseline, figure(paired.ratio));
    }
    for (entrant, count) in comparison.entrants.iter().zip(comparison.starts_with_breach()) {
        text += &format!("{} breaks a rule on {count} of {starts}\n", entrant.name);
    }
    text
}

/// A mean with its interval, and any other keys.
pub fn estimate_json(summary: &Summary, others: Value) -> Value {
    let mut json = json!({ "mean": summary.mean, "ci95": summary.ci95(), "interval": summary.interval() });
    others.as_object().into_iter().flatten().for_each(|(key, value)| json[key] = value.clone());
    json
}

pub fn results_json(comparison: &Comparison) -> Value {
    let names = comparison.entrants[0].setup.metric_names();
    let all: Vec<_> = (0..names.len()).map(|metric| comparison.samples_of(metric)).collect();
    let results = all[comparison.metric.index].iter().enumerate().map(|(entrant, sample)| {
        let summary = sample.summary();
        let metrics = names.iter().zip(&all);
        let metrics = metrics
            .map(|(name, samples)| (name.clone(), estimate_json(&samples[entrant].summary(), Value::Null)));
        let others = json!({
            "brain": sample.name,
            "metric": comparison.metric.name,
            "std": summary.std,
            "min": summary.min,
            "max": summary.max,
            "timeouts": sample.timeouts(),
            "starts_with_breach": comparison.starts_with_breach().get(entrant),
            "metrics": Value::Object(metrics.collect()),
            "values": sample.values,
        });
        estimate_json(&summary, others)
    });
    results.collect()
}

/// In a world that does not repeat, the interval is not a paired one, and has a key of its own.
pub fn difference_json(difference: &Difference) -> Value {
    let starts = difference.values.len();
    match difference.paired() {
        Some(summary) => estimate_json(summary, json!({ "starts": starts })),
        None => {
            json!({ "mean": difference.mean(), "ci95": null, "interval": null, "starts": starts, "unpaired_interval": difference.interval() })
        }
    }
}

pub fn paired_json(comparison: &Comparison) -> Value {
    let standings = comparison.standings();
    let pairs = standings.paired.iter().map(|paired| {
        json!({
            "brain": paired.name,
            "baseline": paired.baseline,
            "verdict": standings.verdict(paired),
            "ratio": paired.ratio,
            "difference": difference_json(&paired.difference),
            "without_timeouts": difference_json(&paired.finished),
        })
    });
    pairs.collect()
}
