//! A comparison as a table and as JSON, for `compare` and for the test that ends a search.

use super::output::table;
use crate::compare::Comparison;
use serde_json::{Value, json};
use sparrer_sim::stats::Summary;
use sparrer_view::{counted, figure};

pub fn results_table(comparison: &Comparison) -> String {
    let metric = &comparison.metric;
    let mut text = format!("{} on {}", metric.name, counted(comparison.starts.len(), "start"));
    text.extend(
        metric.higher_is_better.map(|higher| if higher { ", higher is better" } else { ", lower is better" }),
    );
    let heading = ["brain", "mean", "95% CI", "std", "min", "max", "timeouts"].map(String::from).to_vec();
    let rows = comparison.samples().into_iter().map(|sample| {
        let Summary { mean, std, min, max, ci95 } = Summary::of(&sample.values);
        let timeouts = sample.timeouts().to_string();
        vec![
            sample.name,
            figure(mean),
            format!("± {}", figure(ci95)),
            figure(std),
            figure(min),
            figure(max),
            timeouts,
        ]
    });
    text += &format!("\n{}\n", table([heading].into_iter().chain(rows), 1));
    for paired in comparison.paired() {
        let Summary { mean, ci95, .. } = Summary::of(&paired.differences);
        let (name, baseline, [mean, ci95, ratio]) =
            (paired.name, paired.baseline, [mean, ci95, paired.ratio].map(figure));
        text += &format!("{name} against {baseline}: ratio {ratio}, paired difference {mean} ± {ci95}\n");
    }
    for (entrant, count) in comparison.entrants.iter().zip(comparison.starts_with_breach()) {
        text += &format!("{} breaks a rule on {count} of {} starts\n", entrant.name, comparison.starts.len());
    }
    text
}

pub fn results_json(comparison: &Comparison) -> Value {
    let names = comparison.entrants[0].setup.metric_names();
    let all: Vec<_> = (0..names.len()).map(|metric| comparison.samples_of(metric)).collect();
    let results = comparison.samples().into_iter().enumerate().map(|(entrant, sample)| {
        let Summary { mean, std, min, max, ci95 } = Summary::of(&sample.values);
        let metrics = names.iter().zip(&all).map(|(name, samples)| {
            let Summary { mean, ci95, .. } = Summary::of(&samples[entrant].values);
            (name.clone(), json!({ "mean": mean, "ci95": ci95 }))
        });
        json!({
            "brain": sample.name,
            "metric": comparison.metric.name,
            "mean": mean,
            "std": std,
            "min": min,
            "max": max,
            "ci95": ci95,
            "timeouts": sample.timeouts(),
            "starts_with_breach": comparison.starts_with_breach().get(entrant),
            "metrics": Value::Object(metrics.collect()),
            "values": sample.values,
        })
    });
    results.collect()
}

pub fn paired_json(comparison: &Comparison) -> Value {
    let pairs = comparison.paired().into_iter().map(|paired| {
        let [all, finished] = [&paired.differences, &paired.finished].map(|differences| {
            let Summary { mean, ci95, .. } = Summary::of(differences);
            json!({ "starts": differences.len(), "mean": mean, "ci95": ci95 })
        });
        json!({ "brain": paired.name, "baseline": paired.baseline, "ratio": paired.ratio, "difference": all, "without_timeouts": finished })
    });
    pairs.collect()
}
