//! `sparrer verify`

use super::host::Host;
use super::output::{Output, table};
use super::staging::Staging;
use clap::{Args, value_parser};
use serde_json::{Value, json};
use sparrer_engine::cast;
use sparrer_engine::evaluate::try_repeating;
use sparrer_engine::live::Script;
use sparrer_engine::record;
use sparrer_engine::rules;
use sparrer_engine::setup::Setup;
use sparrer_files::{self as files, Error, Result};
use sparrer_lang::Type;
use sparrer_methods::verify::{Finding, Inspection, Verdict};
use sparrer_view::counted;
use sparrer_world::stats::Summary;
use sparrer_world::{Breach, Seed};
use std::path::PathBuf;

#[derive(Args)]
pub struct Verify {
    #[command(flatten)]
    staging: Staging,
    /// How many starts
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..=1_000_000))]
    runs: u32,
    /// Count only the breaches of this side or seat [default: all]
    #[arg(long)]
    side: Option<String>,
    /// Stop at the first start with a breach
    #[arg(long)]
    first: bool,
    /// Where to record the first start with a breach, as for `run` [default: breach.html in a new folder under ./runs]
    #[arg(long, value_name = "FILE")]
    record: Vec<PathBuf>,
}

pub fn verify(flags: &Verify, host: &Host) -> Result<Output> {
    let stop = &host.stop;
    let mut setup = Setup::new(&flags.staging.scenario()?)?;
    try_repeating(&mut [&mut setup], 1, stop)?;
    let inspection =
        Inspection { seats: bound_seats(flags, &setup)?, setup: &setup, stops_at_first: flags.first };
    flags.record.iter().try_for_each(|path| record::check_path(path, &setup))?;
    let starts = setup.test_starts(Seed(flags.staging.seed), flags.runs as usize);
    let bar = host.meter(0, starts.len(), "episodes");
    let verdict = inspection.run(&starts, stop, || bar.add(1))?;
    drop(bar);

    let (runs, found) = (verdict.runs, verdict.findings.len());
    let [low, high] = Summary::of_rate(found, runs).interval();
    let breaches = verdict.findings.iter().flat_map(|Finding { seed, breaches }| {
        let to_json = |breach: &Breach| {
            json!({ "seed": *seed, "rule": breach.rule, "seat": setup.seats[breach.seat].name, "time": breach.time })
        };
        breaches.iter().map(to_json).collect::<Vec<_>>()
    });
    let has_rate = !flags.first || found == 0;
    let mut json = json!({
        "scenario": setup.name,
        "seed": flags.staging.seed,
        "breaches": breaches.collect::<Value>(),
        "runs": runs,
        "rate": has_rate.then(|| found as f64 / runs as f64),
        "rate_interval": has_rate.then_some([low, high]),
        "replay": null,
        "retries": setup.retries(),
        "warnings": setup.all_warnings(),
    });
    let Some(first) = verdict.findings.first() else {
        let text = format!(
            "no breach on {}; at 95%, fewer than {} of starts have one",
            counted(runs, "start"),
            percent(high)
        );
        return Ok(Output { text, json });
    };

    let mut records = flags.record.clone();
    if records.is_empty() {
        records
            .push(files::free_run_folder(&format!("verify-seed{}", flags.staging.seed)).join("breach.html"));
    }
    record::save(&records, &setup, first.seed, &Script::default(), stop)?;
    let headline = if has_rate {
        let rate = percent(found as f64 / runs as f64);
        format!(
            "a rule is broken on {found} of {}: {rate}, with a 95% interval of {} to {}",
            counted(runs, "start"),
            percent(low),
            percent(high)
        )
    } else {
        format!("a rule is broken on start {runs}")
    };
    let mut text = format!("{headline}\n{}\n", by_rule(&verdict, &setup));
    text.extend(records.iter().map(|path| format!("wrote {}\n", path.display())));
    json["replay"] = json!(records[0].display().to_string());
    json["errors"] = Error::new(headline).to_json().into();
    Ok(Output { text, json })
}

fn percent(share: f64) -> String {
    format!("{:.*}%", if share < 0.001 { 4 } else { 2 }, 100.0 * share)
}

/// The seats that are asked for and have rules. With none, a pass would mean nothing.
fn bound_seats(flags: &Verify, setup: &Setup) -> Result<Vec<usize>> {
    let sides = setup.scenario.sides();
    let asked =
        flags.side.as_deref().map(|side| cast::select(sides, side)).transpose().map_err(Error::in_no_file)?;
    let (side, seats) = asked.unwrap_or((&sides[0], 0..setup.seats.len()));
    let seats: Vec<usize> =
        seats.filter(|seat| setup.side_metric(setup.seats[*seat].side, rules::BREACHES).is_some()).collect();
    if seats.is_empty() {
        let whose = flags.side.as_ref().map_or("any seat".into(), |side| format!("`{side}`"));
        let error = Error::new(format!(
            "`{}` states no rules for {whose}, so there is nothing to verify",
            setup.name
        ));
        return Err(
            error.help(format!("add conditions that must always hold, under `[{}.rules]`", side.name))
        );
    }
    Ok(seats)
}

/// A row for each rule that was broken, with its first breach.
fn by_rule(verdict: &Verdict, setup: &Setup) -> String {
    let key = |breach: &Breach| (setup.seats[breach.seat].side, breach.rule.clone());
    let (mut seen, mut rows) = (Vec::new(), Vec::new());
    rows.push(["rule", "first by", "on seed", "at", "starts"].map(String::from).to_vec());
    for Finding { seed, breaches } in &verdict.findings {
        for breach in breaches {
            if seen.contains(&key(breach)) {
                continue;
            }
            seen.push(key(breach));
            let has_it = |finding: &&Finding| finding.breaches.iter().any(|other| key(other) == key(breach));
            let (seat, starts) = (&setup.seats[breach.seat], verdict.findings.iter().filter(has_it).count());
            let time = seat.brain.role.show(breach.time, Type::DURATION);
            rows.push(vec![
                breach.rule.clone(),
                seat.name.clone(),
                seed.0.to_string(),
                time,
                starts.to_string(),
            ]);
        }
    }
    table(rows, 2)
}
