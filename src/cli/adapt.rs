//! `sparrer adapt`

use super::host::Host;
use super::output::Output;
use super::sparring::Sparring;
use crate::adapt::{Assignment, Coach};
use crate::error::Result;
use crate::files;
use crate::run::play;
use crate::setup::Setup;
use clap::{Args, value_parser};
use serde_json::json;
use sparrer_sim::Seed;
use sparrer_sim::stats::Summary;
use sparrer_view::{counted, figure, summed_up};
use std::path::PathBuf;
use std::time::{Duration, Instant};

const BETWEEN_SAVES: Duration = Duration::from_secs(2);
const FEWEST_FOR_A_RATE: usize = 10;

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
        host.note(&format!("going on from the {} encounters in {folder}", coach.encounters()));
    }
    if let Some(target) = coach.dropped_target() {
        host.note(&format!(
            "it held a win rate of {target} last time; with no --target, it now plays to win"
        ));
    }
    coach.edits.iter().for_each(|edit| host.note(&format!("warning: {edit}")));
    Ok(coach)
}

/// Tells its warning, and gives it too.
pub fn save(coach: &Coach, host: &Host) -> Result<Option<String>> {
    Ok(coach.save()?.inspect(|warning| host.note(&format!("warning: {warning}"))))
}

pub fn adapt(flags: &Adapt, host: &Host) -> Result<Output> {
    let ((mut scenario, cast_by), seed) = (flags.sparring.scenario()?, Seed(flags.sparring.staging.seed));
    let (settings, setup) = (scenario.take_table("adapt"), Setup::new(&scenario)?);
    let folder =
        flags.out.clone().unwrap_or_else(|| files::free_run_folder(&format!("adapt-seed{}", seed.0)));
    let against = setup.opponents_of(&cast_by);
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
    let left_alone = if won.is_empty() { None } else { save(&coach, host)? };
    played?;

    let late = &won[won.len() / 2..];
    let (summary, draws) = (Summary::of(late), late.iter().filter(|won| **won == 0.5).count());
    // Results are from 0 to 1, so chance alone seldom puts their mean further off than this.
    let is_missed =
        |target: &f64| (summary.mean - target).abs() > (1.0 / (late.len() as f64).sqrt()).max(0.1);
    let missed = flags.target.filter(is_missed).map(|target| {
        let kind = if summary.mean < target { "strong" } else { "weak" };
        format!("the target of {target} is not held; the rule base may have no scripts that are {kind} enough against {against}")
    });
    let breached = (breaching > 0)
        .then(|| format!("it broke the scenario's rules in {breaching} of {} encounters", won.len()));
    missed.iter().chain(&breached).for_each(|warning| host.note(&format!("warning: {warning}")));
    let [state, brain, report] =
        [Coach::STATE, Coach::LEARNED, Coach::REPORT].map(|name| folder.join(name).display().to_string());
    let results = if late.len() < FEWEST_FOR_A_RATE {
        format!("results: {}", won.iter().map(|won| figure(*won)).collect::<Vec<_>>().join(", "))
    } else {
        format!("win rate in the last {}: {}, with {draws} draws", late.len(), summed_up(&summary))
    };
    let strength =
        if flags.target.is_some() { ". It plays at full strength; only adapting holds a target" } else { "" };
    let text = format!(
        "{} against {against}, {} in all\n{results}\nThe learned brain is {brain}{strength}\nOpen the report: {report}",
        counted(won.len(), "encounter"),
        coach.encounters(),
    );
    let json = json!({
        "won": won,
        "encounters": coach.encounters(),
        "target": flags.target,
        "last_half": { "mean": summary.mean, "ci95": summary.ci95, "draws": draws },
        "state": state,
        "learned": brain,
        "report": report,
        "warnings": coach.edits.iter().chain(&left_alone).chain(&missed).chain(&breached).collect::<Vec<_>>(),
    });
    Ok(Output { text, json })
}
