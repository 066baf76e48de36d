//! `sparrer roster`

use super::host::Host;
use super::output::{Output, table};
use super::results::estimate_json;
use super::sparring::Sparring;
use clap::Args;
use serde_json::{Value, json};
use sparrer_engine::setup::Setup;
use sparrer_files::{self as files, OutFolder, Result};
use sparrer_lang::Brain;
use sparrer_methods::roster::{MEASURES, Opponent, Scout, Settings};
use sparrer_view::{counted, figure, interval, summed_up};
use sparrer_world::Seed;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

const GALLERY: &str = "gallery.html";

#[derive(Args)]
pub struct Roster {
    #[command(flatten)]
    sparring: Sparring,
    /// A new or empty folder for the opponents and their gallery [default: a new one under ./runs]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn roster(flags: &Roster, host: &Host) -> Result<Output> {
    let stop = &host.stop;
    let (mut scenario, side) = flags.sparring.scenario()?;
    let (settings, seed) = (Settings::take(&mut scenario)?, Seed(flags.sparring.staging.seed));
    let setup = Setup::with_sketches(&scenario)?;
    let scout = Scout::new(&setup, &side, &settings, seed, stop)?;
    let out = flags.out.clone().unwrap_or_else(|| files::free_run_folder(&format!("roster-seed{}", seed.0)));
    let folder = OutFolder::claim_empty(&out)?;

    let (bar, so_far) = (host.meter(0, settings.fights(), "fights"), Mutex::new((0, "")));
    let roster = scout.find(&|stage| {
        let (fights, last_stage) = &mut *so_far.lock().expect("no fight has panicked");
        *fights += 1;
        bar.add(1);
        if std::mem::replace(last_stage, stage) != stage {
            bar.say(stage, Some(stage));
        }
    })?;
    let fights = so_far.into_inner().expect("no fight has panicked").0;
    drop(bar);

    let changes = flags.sparring.staging.set.iter().filter(|given| !given.starts_with("roster."));
    let changes: String = changes.map(|given| format!(", with {given}")).collect();
    let against = setup.opponents_of(&side).map(|them| format!(", against {them}")).unwrap_or_default();
    let setting = format!("as {side} in {}{against}{changes}", files::label(&setup.name));
    let gallery = roster.gallery(&setup, &side, &settings, format!("A roster {setting}"), stop)?;
    let tactic = setup.seat_of(&side).map(|seat| seat.tactic.as_str()).filter(|name| *name != Brain::NEUTRAL);
    let setting = setting + &tactic.map(|name| format!(", with the tactic {name}")).unwrap_or_default();
    let brains = roster
        .opponents
        .iter()
        .zip(1..)
        .map(|(one, number)| (one.file_name(number), with_heading(one, &setting)));
    let mut results: Vec<(String, String)> = brains.collect();
    let paths: Vec<PathBuf> = results.iter().map(|(name, _)| out.join(name)).collect();
    results.push((GALLERY.into(), gallery));
    folder.fill(&results)?;

    let warnings = [setup.warnings.clone(), roster.warnings(&settings)].concat();
    let rows = roster.opponents.iter().zip(1..).map(|(one, number)| {
        let (won, draws) = (&one.profile.win_rate, format!("{:.0}%", 100.0 * one.profile.draws));
        vec![number.to_string(), one.label.clone(), figure(won.mean), interval(won.interval()), draws]
    });
    let heading = ["", "opponent", "win rate", "95% CI", "draws"].map(String::from).to_vec();
    let text = format!(
        "{} {setting}, on {}\n{}\nOpen the gallery: {}",
        counted(roster.opponents.len(), "opponent"),
        counted(roster.starts.len(), "unseen start"),
        table([heading].into_iter().chain(rows), 2),
        out.join(GALLERY).display()
    );
    let pairs = roster.pairs().map(|(pair, contrast)| {
        json!({ "opponents": pair.map(|place| place + 1), "measure": (contrast.gap > 0.0).then_some(MEASURES[contrast.measure].name) })
    });
    let json = json!({
        "opponents": roster.opponents.iter().zip(&paths).map(|(one, path)| to_json(one, path)).collect::<Value>(),
        "pairs": pairs.collect::<Value>(),
        "gallery": out.join(GALLERY).display().to_string(),
        "elites": roster.archive.len(),
        "fights": fights,
        "warnings": warnings,
    });
    Ok(Output { text, json })
}

/// Its text, under comments that say how it fights.
fn with_heading(opponent: &Opponent, setting: &str) -> String {
    let Opponent { brain, label, profile, .. } = opponent;
    let known = MEASURES.iter().zip(&profile.measures).filter(|(_, value)| value.mean.is_finite());
    let measures =
        known.map(|(measure, value)| format!("  {}: {} {}", measure.name, summed_up(value), measure.unit));
    let lines = [
        format!("An opponent that {label}."),
        format!("Its win rate is {} {setting}.", summed_up(&profile.win_rate)),
    ];
    files::under_comments(lines.into_iter().chain(measures), &brain.text)
}

fn to_json(Opponent { label, profile, .. }: &Opponent, path: &Path) -> Value {
    let measures = MEASURES.iter().zip(&profile.measures).map(|(measure, value)| {
        (measure.name.to_string(), estimate_json(value, json!({ "unit": measure.unit })))
    });
    json!({
        "path": path.display().to_string(),
        "label": label,
        "win_rate": profile.win_rate.mean,
        "ci95": profile.win_rate.ci95(),
        "interval": profile.win_rate.interval(),
        "draw_rate": profile.draws,
        "measures": Value::Object(measures.collect()),
    })
}
