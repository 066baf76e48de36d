//! `sparrer compare`, and the table of results that `evolve` prints too.

use super::host::Host;
use super::output::{Output, table};
use super::staging::{Staging, cast_player};
use crate::compare::{Comparison, Entrant, Metric};
use crate::error::{Error, Result};
use crate::files::{self, AtomicFile};
use crate::report;
use crate::settings::Document;
use crate::setup::{Setup, world_of};
use clap::{Args, value_parser};
use serde_json::{Value, json};
use sparrer_sim::stats::Summary;
use sparrer_sim::{Seed, Starts};
use sparrer_view::figure;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Compare {
    #[command(flatten)]
    staging: Staging,
    /// The brains, each with a tactic if wanted, as in `fighter@defensive`. The last is the baseline
    #[arg(required = true, value_name = "BRAIN")]
    brains: Vec<String>,
    /// The side or seat that they play [default: `wolf` or `red`]
    #[arg(long)]
    side: Option<String>,
    /// How many starts
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..=1_000_000))]
    runs: u32,
    /// The metric to compare [default: `ticks`, or the side's `won`]
    #[arg(long, value_name = "NAME")]
    metric: Option<String>,
    /// Write a report, as one HTML file
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
}

pub fn compare(flags: &Compare, host: &Host) -> Result<Output> {
    let stop = &host.stop;
    let scenario = flags.staging.scenario()?;
    let first_side = world_of(&scenario)?.sides[0];
    let side = flags.side.as_deref().unwrap_or(first_side);
    let is_overruled = |given: &&String| given.split_once('=').map_or(first_side, |pair| pair.0) == side;
    if let Some(given) = flags.staging.brain.iter().find(is_overruled) {
        let error = Error::new(format!(
            "`--brain {given}` would have no effect, because the compared brains play `{side}`"
        ));
        return Err(error.help("name the other side, as in `--brain blue=fighter-paper`"));
    }
    let mut entrants =
        flags.brains.iter().map(|name| entrant(&scenario, side, name)).collect::<Result<Vec<_>>>()?;
    entrants.iter_mut().for_each(|entrant| entrant.setup.cluster.clone_from(&host.cluster));
    let metric =
        Metric::find(&entrants[0].setup, side, flags.metric.as_deref()).map_err(Error::in_no_file)?;
    let report = flags.report.as_deref().map(report_file).transpose()?;

    let starts = Seed(flags.staging.seed).starts(Starts::Test, flags.runs as usize);
    let bar = host.meter(0, starts.len() * entrants.len(), "episodes");
    let comparison = Comparison::run(entrants, metric, starts, stop, |count| bar.add(count))?;
    drop(bar);
    let mut text = results_table(&comparison);
    if let (Some(file), Some(path)) = (report, &flags.report) {
        file.finish_with(&report::of_comparison(&comparison, stop)?)?;
        text += &format!("\nwrote {}", path.display());
    }
    let json = json!({
        "scenario": flags.staging.scenario,
        "side": side,
        "seed": flags.staging.seed,
        "results": results_json(&comparison),
        "paired": paired_json(&comparison),
        "starts": comparison.starts,
    });
    Ok(Output { text, json })
}

/// The extension is checked, so that a slip cannot replace a brain with a page.
pub fn report_file(path: &Path) -> Result<AtomicFile> {
    match files::extension(path).as_str() {
        "html" | "htm" => AtomicFile::create(path),
        _ => Err(Error::about(path, "a report is a web page").help("end its name in .html")),
    }
}

fn entrant(scenario: &Document, side: &str, name: &str) -> Result<Entrant> {
    let mut scenario = scenario.clone();
    let tactic = cast_player(&mut scenario, side, name, "BRAIN")?;
    let setup = Setup::new(&scenario)?;
    if setup.seats.iter().all(|seat| seat.cast_by != side) {
        return Err(Error::new(format!("`{side}` has no seat for these brains")));
    }
    if tactic
        .is_some_and(|tactic| setup.seats.iter().all(|seat| seat.cast_by != side || seat.tactic != tactic))
    {
        return Err(Error::new(format!(
            "the tactic of `{name}` would have no effect, because each seat sets its own"
        )));
    }
    Ok(Entrant { name: name.into(), setup })
}

pub fn results_table(comparison: &Comparison) -> String {
    let metric = &comparison.metric;
    let mut text = format!("{} on {} starts", metric.name, comparison.starts.len());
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
