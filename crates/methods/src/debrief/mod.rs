//! The debrief of a recording: its verdict, what happened when, each shot, what the trainee could see, and why the opponent acted.
//! It goes by entities, events and traces, so it serves any world, and recordings that other programs made.

mod choices;
mod log;
mod shots;
mod sight;
mod verdict;
mod wording;

pub use verdict::verdict;

use crate::flown::Flown;
use itertools::Itertools;
use log::{Log, Trainee};
use sparrer_engine::record::{Packer, Stored};
use sparrer_engine::run::play_script;
use sparrer_engine::setup::Setup;
use sparrer_files::{self as files, Error, Result, Stop};
use sparrer_lang::suggest;
use sparrer_view::{Debrief, DebriefPage, Replay, SeatInfo};
use sparrer_world::{Breach, Summary};
use std::path::Path;

/// A page of a recording that another program made keeps about so many.
const MOST_POSITIONS: u64 = 400_000;

/// `name` is the file's, as people know it. `seat` is the trainee's, if it is not the usual one.
pub fn debrief(path: &Path, name: &str, seat: Option<&str>, stop: &Stop) -> Result<DebriefPage> {
    match crate::inspect::is_ours(path)? {
        true => of_ours(&Stored::read(path, name)?, seat, stop),
        false => of_flown(&Flown::read(path, name, MOST_POSITIONS, stop)?, name, seat, stop),
    }
}

fn find_seat(seats: &[SeatInfo], wanted: Option<&str>) -> Result<Option<usize>> {
    let found = wanted.map(|wanted| {
        seats.iter().position(|seat| seat.name == wanted).ok_or_else(|| {
            let help = suggest(wanted, seats.iter().map(|seat| seat.name.as_str()));
            Error::new(format!("this recording has no seat `{wanted}`")).help(help)
        })
    });
    found.transpose()
}

/// It is played again where that gives the same states, since that knows all that a brief recording leaves out.
fn of_ours(stored: &Stored, seat: Option<&str>, stop: &Stop) -> Result<DebriefPage> {
    let (header, (seats, roles), again) = (&stored.header, stored.seats()?, stored.reproduce(stop));
    stop.check()?;
    let staged = again.as_ref().ok().cloned().or_else(|| stored.staging().ok());
    let played_seat = header.player.as_ref().map(|player| player.id).filter(|id| *id < seats.len());
    let usual = staged.as_ref().map_or(0, |(setup, _)| setup.mission.trainees_seat(&setup.scenario));
    let seat = find_seat(&seats, seat)?.or(played_seat).unwrap_or(usual);
    let trainee =
        seats.get(seat).map(|info| Trainee { seat, side: info.side, role: Some(roles[seat].clone()) });
    let (result, side) =
        (stored.result.clone().unwrap_or_default(), seats.get(seat).map_or(0, |seat| seat.side));
    let (log, breaches, note) = match &again {
        Ok((setup, script)) => {
            let mut log = Log::new(Packer::of(String::new(), setup, 1).bounded(), trainee);
            let played = play_script(setup, header.seed, script, &mut [&mut log], stop)?;
            (log, played.outcome.breaches, None)
        }
        Err(cause) => {
            let sides = header.sides.iter().map(|side| side.name.clone()).collect();
            let replay = Replay::new(String::new(), header.full_backdrop(), sides, seats);
            let mut log = Log::new(Packer::new(replay, roles.clone(), 1).bounded(), trainee);
            stored.play_to(&mut log, &roles, stop)?;
            let breaches: Vec<Breach> =
                serde_json::from_value(result["breaches"].clone()).unwrap_or_default();
            (
                log,
                breaches,
                Some(format!("This goes by the stored states: {}.", cause.diagnostics[0].message)),
            )
        }
    };
    let metrics = |setup: &Setup| {
        setup
            .metric_names()
            .iter()
            .map(|name| result["metrics"][name].as_f64().unwrap_or(f64::NAN))
            .collect_vec()
    };
    let mut page = log.finish(&breaches);
    let text = |key: &str| {
        header.scenario.get(key).and_then(|text| text.as_str()).map(|text| text.trim().to_string())
    };
    page.debrief = Debrief {
        title: text("title").unwrap_or_else(|| files::label(&stored.name).into()),
        briefing: text("briefing"),
        verdict: match staged.filter(|_| stored.result.is_some()) {
            Some((setup, script)) => {
                verdict(&setup, side, &metrics(&setup), script.last_tick.is_some() && !header.live)
            }
            None => by_losses(
                &page.debrief,
                result["verdict"].as_str().unwrap_or("Its world is not at hand to judge it."),
            ),
        },
        metrics: serde_json::from_value(result["metrics"].clone()).unwrap_or_default(),
        notes: note.into_iter().chain(page.debrief.notes).collect(),
        ..page.debrief
    };
    Ok(page)
}

fn of_flown(flown: &Flown, name: &str, seat: Option<&str>, stop: &Stop) -> Result<DebriefPage> {
    let replay = flown.empty_replay(String::new());
    let seats: Vec<SeatInfo> = replay.seats().cloned().collect();
    let trainee = find_seat(&seats, seat)?.map(|seat| Trainee { seat, side: seats[seat].side, role: None });
    let mut log = Log::new(Packer::new(replay, Vec::new(), 1), trainee).of_another_program(flown.neutrals());
    flown.play_to(&mut log, stop)?;
    let (mut page, format) = (log.finish(&[]), &flown.summary.format);
    let note =
        format!("A recording in {format} holds no rules, and nothing of what anybody saw or why they acted.");
    page.debrief = Debrief {
        title: flown.summary.properties.get("Title").map_or(files::label(name), String::as_str).into(),
        verdict: by_losses(&page.debrief, "The recording names no winner."),
        notes: [note]
            .into_iter()
            .chain(flown.guess())
            .chain(flown.summary.warnings.clone())
            .chain(page.debrief.notes)
            .collect(),
        ..page.debrief
    };
    Ok(page)
}

fn by_losses(debrief: &Debrief, reason: &str) -> Summary {
    let counts = debrief.losses.iter().map(|loss| &loss.side).sorted().dedup_with_count();
    let title = counts.map(|(count, side)| format!("{side} lost {count}")).join(", ");
    Summary {
        title: if title.is_empty() { "Nobody was lost".into() } else { format!("Losses: {title}") },
        reason: Some(reason.into()),
        figures: vec![
            ("shots".into(), debrief.shots.len() as f64),
            ("losses".into(), debrief.losses.len() as f64),
        ],
    }
}
