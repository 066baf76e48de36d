//! What `bindings/check` runs once it has built the bindings. It plays an episode, has each binding make the same calls, and compares.

mod replay;
mod spy;
mod tape;

use clap::Parser;
use sparrer_engine::setup::Setup;
use sparrer_files::{self as files, Error, Result};
use sparrer_methods::calls::export::{Export, export};
use sparrer_methods::calls::{ForSide, Staging};
use sparrer_runtime::{Seed, game};
use sparrer_world::Episode;
use spy::Spy;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::sync::{Arc, Mutex};
use tape::Tape;

/// Plays an episode, and checks that C, C#, JavaScript and Rust decide as Sparrer did, bit for bit
#[derive(Parser)]
#[command(name = "bindings/check", bin_name = "bindings/check")]
struct Arguments {
    /// A built-in name or a file. It plays the first side that has its role, unless it is given as SIDE=BRAIN; BRAIN@TACTIC picks a tactic
    brain: String,
    /// A built-in name or a TOML file
    scenario: String,
    seed: u64,
    /// Override a setting, or a param with SIDE.param.NAME=VALUE
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Give the bindings this export, and not a fresh one, to check that it still is that brain
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
    /// The folder in which the players of tapes have been built
    #[arg(long, hide = true)]
    players: PathBuf,
}

/// With the side or seat that the brain plays.
fn cast(arguments: &Arguments) -> Result<(Setup, String)> {
    let Arguments { brain, scenario, seed, set, .. } = arguments;
    let staging = |brain| Staging {
        scenario: scenario.clone(),
        brain,
        tactic: Vec::new(),
        set: set.clone(),
        seed: *seed,
    };
    let (given, (empty, _)) =
        (ForSide::from(brain.as_str()), Setup::with_no_seats(&staging(Vec::new()).scenario()?)?);
    let sides = given
        .side
        .clone()
        .map_or_else(|| empty.scenario.sides().iter().map(|it| it.name.clone()).collect(), |it| vec![it]);
    let mut tried = sides.into_iter().map(|side| {
        let setup = Setup::new(&staging(vec![given.or_for(&side)]).scenario()?)?;
        Ok((setup.into_start(Seed(*seed))?, side))
    });
    let first: Result<_> = tried.next().expect("a world has a side");
    first.or_else(|error| tried.find_map(Result::ok).ok_or(error))
}

/// Leaves the brain's export at this path.
fn record(arguments: &Arguments, setup: &Setup, side: &str, path: &Path) -> Result<Tape> {
    let seats = || {
        setup.seats.iter().enumerate().filter(|(_, seat)| seat.cast_by == side && seat.own_player().is_none())
    };
    let (_, first) =
        seats().next().ok_or_else(|| Error::new(format!("no seat of `{side}` plays this brain")))?;
    export(&Export {
        is_as_written: true,
        brain: sparrer_methods::calls::Input {
            name: "brain.spar".into(),
            text: Some(first.source.whole_text().into()),
        },
        out: path.into(),
        names: Vec::new(),
        role: None,
        scenario: Some(arguments.scenario.clone()),
        set: arguments.set.clone(),
    })?;
    let brain = game::Brain::load(&read(path)?).map_err(|error| Error::about(path, error.to_string()))?;
    let (seed, tape) = (Seed(arguments.seed), Arc::new(Mutex::new(Tape::default())));
    let mut controllers = setup.controllers(seed, None);
    for (index, (seat, cast)) in seats().enumerate() {
        controllers[seat] =
            Box::new(Spy::new(controllers[seat].clone(), &brain, (index, seat, cast), seed, &tape));
    }
    let mut episode = Episode::new(&setup.scenario, setup.beginning(seed, None), controllers);
    episode.run();
    setup.check_world(&episode, seed)?;
    let tape = std::mem::take(&mut *tape.lock().expect("nothing has panicked"));
    if tape.updates.is_empty() {
        Err(Error::new("the brain is never updated in this episode"))
    } else {
        Ok(tape)
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(|error| files::io_error(path, "read it", error))
}

fn answers_of(mut player: Command, [export, calls, answers]: [&Path; 3]) -> Result<Vec<f64>, String> {
    _ = std::fs::remove_file(answers);
    let ended = player
        .args([export, calls, answers])
        .output()
        .map_err(|error| format!("cannot run {player:?}: {error}"))?;
    if !ended.status.success() {
        return Err(format!("it failed: {}", String::from_utf8_lossy(&ended.stderr).trim()));
    }
    read(answers).map(|bytes| tape::from_bytes(&bytes)).map_err(|error| error.in_short())
}

/// An error names the first update that differs.
fn judge(setup: &Setup, tape: &Tape, answers: &[f64]) -> Result<(), String> {
    let bits = |numbers: &[f64], at: usize| numbers.get(at).map(|number| number.to_bits());
    let mut places = 0..answers.len().max(tape.answers.len());
    let Some(at) = places.find(|at| bits(answers, *at) != bits(&tape.answers, *at)) else { return Ok(()) };
    let (_, seat, update) =
        tape.updates[tape.updates.partition_point(|(end, ..)| *end <= at).min(tape.updates.len() - 1)];
    let [found, wanted] =
        [answers, &tape.answers].map(|all| all.get(at).map_or("nothing".into(), |it| format!("{it:?}")));
    Err(format!(
        "differs at update {update} of {}: it gives {found} where Sparrer gave {wanted}",
        setup.seats[seat].name
    ))
}

fn compare(arguments: &Arguments) -> Result<bool> {
    let folder = tempfile::tempdir()
        .map_err(|error| Error::new(format!("cannot make a temporary folder: {error}")))?;
    let [fresh, calls, answers] = ["brain.json", "calls", "answers"].map(|name| folder.path().join(name));
    let (setup, side) = cast(arguments)?;
    let tape = record(arguments, &setup, &side, &fresh)?;
    std::fs::write(&calls, tape::to_bytes(&tape.calls))
        .map_err(|error| files::io_error(&calls, "write it", error))?;
    let Tape { updates, commands, orders, imagined, .. } = &tape;
    println!(
        "{side}: {} updates, {commands} commands, {orders} orders, {imagined} imagined updates",
        updates.len()
    );

    let export = arguments.export.as_ref().unwrap_or(&fresh);
    let played_by = |program: &Path, script: Option<&Path>| {
        let mut player = Command::new(program);
        player.args(script).env("LD_LIBRARY_PATH", &arguments.players);
        answers_of(player, [export, &calls, &answers])
    };
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("replay.js");
    let all = [
        ("Rust", replay::replay(&read(export)?, &tape.calls).map_err(|error| format!("it failed: {error}"))),
        ("C", played_by(&arguments.players.join("replay"), None)),
        ("C#", played_by(Path::new("mono"), Some(&arguments.players.join("Replay.exe")))),
        ("JavaScript", played_by(Path::new("node"), Some(&script))),
    ];
    let verdicts = all.map(|(name, answers)| {
        let verdict = answers.and_then(|answers| judge(&setup, &tape, &answers));
        println!("{name:<12}{}", verdict.as_ref().err().map_or("equal, bit for bit", String::as_str));
        verdict.is_ok()
    });
    Ok(!verdicts.contains(&false))
}

fn main() -> ExitCode {
    sparrer::embed::install();
    let verdict = compare(&Arguments::parse()).inspect_err(|error| eprintln!("{}", error.render(false)));
    if verdict.unwrap_or(false) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
