//! `sparrer adapt`

use super::host::Host;
use super::output::Output;
use super::results::estimate_json;
use super::sparring::Sparring;
use clap::{Args, value_parser};
use serde_json::json;
use sparrer_engine::run::play;
use sparrer_engine::setup::Setup;
use sparrer_files::{self as files, Result};
use sparrer_methods::adapt::{Assignment, Coach};
use sparrer_view::counted;
use sparrer_world::Seed;
use sparrer_world::stats::{Bounds, Summary};
use std::path::PathBuf;
use std::time::{Duration, Instant};

const BETWEEN_SAVES: Duration = Duration::from_secs(2);
/// A target is held by a win rate this near to it.
const NEAR_ENOUGH: f64 = 0.1;

#[derive(Args)]
pub struct Adapt {
    #[command(flatten)]
    sparring: Sparring,
    /// How many more encounters to play
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = value_parser!(u32).range(1..=1_000_000))]
    encounters: u32,
    /// Hold this win rate, from 0 to 1 [default: learn to win]
    #[arg(long, value_name = "P", value_parser = win_rate)]
    target: Option<f64>,
    /// The folder of what it has learned. If that holds a state, it goes on from there [default: a new one under ./runs]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn win_rate(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse().ok().filter(|rate| (0.0..=1.0).contains(rate)).ok_or("it must be from 0 to 1")
}

/// Opens it, and says what it found.
pub fn open_coach(setup: &Setup, assignment: Assignment, host: &Host) -> Result<Coach> {
    let folder = assignment.folder.display().to_string();
    let coach = Coach::open(setup, assignment)?;
    if coach.encounters() > 0 {
        host.note(&format!(
            "going on from the {} in {folder}",
            counted(coach.encounters() as usize, "encounter")
        ));
    }
    if let Some(target) = coach.dropped_target() {
        host.note(&format!(
            "it held a win rate of {target} last time; with no --target, it now plays to win"
        ));
    }
    Ok(coach)
}

pub fn adapt(flags: &Adapt, host: &Host) -> Result<Output> {
    let ((mut scenario, cast_by), seed) = (flags.sparring.scenario()?, Seed(flags.sparring.staging.seed));
    let (settings, setup) = (scenario.take_table("adapt"), Setup::new(&scenario)?);
    let folder =
        flags.out.clone().unwrap_or_else(|| files::free_run_folder(&format!("adapt-seed{}", seed.0)));
    let mut coach = open_coach(
        &setup,
        Assignment { folder: folder.clone(), cast_by, target: flags.target, settings },
        host,
    )?;

    let (bar, mut won, mut saved_at) =
        (host.meter(0, flags.encounters as usize, "encounters"), Vec::new(), Instant::now());
    let mut breaching = 0;
    let played: Result<()> = (0..flags.encounters).try_for_each(|_| {
        let played = play(&coach.cast()?, coach.next_start(seed), &host.stop)?;
        won.push(coach.learn(&played)?);
        breaching += usize::from(coach.has_breach(&played));
        bar.add(1);
        if saved_at.elapsed() > BETWEEN_SAVES {
            coach.save_state()?;
            saved_at = Instant::now();
        }
        Ok(())
    });
    drop(bar);
    // What was learned before Ctrl-C is kept.
    let saved = (!won.is_empty()).then(|| coach.save()).transpose()?;
    played?;
    let saved = saved.expect("an encounter was played");

    let late = coach.latest();
    let (summary, draws) =
        (Summary::of(&late, Bounds::SHARE), late.iter().filter(|won| **won == 0.5).count());
    let [low, high] = summary.interval();
    let is_missed =
        |target: &f64| !(low..=high).contains(target) && (summary.mean - target).abs() > NEAR_ENOUGH;
    let missed = flags.target.filter(is_missed).map(|target| {
        let kind = if summary.mean < target { "strong" } else { "weak" };
        format!(
            "the target of {target} is not held; the rule base may have no scripts that are {kind} enough"
        )
    });
    let breached = (breaching > 0).then(|| {
        format!("it broke the scenario's rules in {breaching} of {}", counted(won.len(), "encounter"))
    });
    let [state, brain, report] =
        [&folder.join(Coach::STATE), &saved.learned, &saved.report].map(|path| path.display().to_string());
    let strength =
        if flags.target.is_some() { ". It plays at full strength; only adapting holds a target" } else { "" };
    let text = format!(
        "{}{}, {} in all\n{}\nThe learned brain is {brain}{strength}\nOpen the report: {report}",
        counted(won.len(), "encounter"),
        coach.opponent.as_ref().map(|opponent| format!(" against {opponent}")).unwrap_or_default(),
        coach.encounters(),
        coach.sentence()
    );
    let json = json!({
        "summary": coach.sentence(),
        "won": won,
        "encounters": coach.encounters(),
        "target": flags.target,
        "last_half": estimate_json(&summary, json!({ "draws": draws, "encounters": late.len() })),
        "state": state,
        "learned": brain,
        "report": report,
        "retries": setup.retries(),
        "warnings": setup.all_warnings().iter().chain(&coach.edits).chain(&saved.warnings).chain(&missed).chain(&breached).collect::<Vec<_>>(),
    });
    Ok(Output { text, json })
}
