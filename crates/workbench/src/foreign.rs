//! Somebody else's recording, ACMI or captured DIS, as frames to watch. Nothing is known of its pilots' minds.

use super::playback::Playback;
use super::runs::About;
use super::simulation::stride_for;

use sparrer_files::{Error, Result, Stop};
use sparrer_interop::tracks::{self, Track};
use sparrer_interop::{Chart, Class};
use sparrer_view::{Replay, SeatInfo};
use sparrer_world::{Backdrop, Entity, Picture, Shape};
use std::path::Path;

const PERIOD: f64 = 0.5;
const MOST_NAMED: usize = 200;

/// One that is no longer heard of stays where it last was.
fn entity(track: &Track, chart: &Chart, time: f64) -> Option<Entity> {
    let points = &track.points;
    if time < points[0].0 || track.end.is_some_and(|(end, _)| time > end) {
        return None;
    }
    let next = points.partition_point(|point| point.0 <= time).min(points.len() - 1);
    let [(then, from), (later, to)] =
        [next.saturating_sub(1), next].map(|index| (points[index].0, chart.flat(points[index].1)));
    let share = if later > then { ((time - then) / (later - then)).clamp(0.0, 1.0) } else { 0.0 };
    let (way, [x, y, altitude]) = (to - from, from.lerp(to, share).to_array());
    let speed = if later > then && time <= later { way.length() / (later - then) } else { 0.0 };
    let heading = way.x.atan2(way.y).rem_euclid(std::f64::consts::TAU);
    let shape = match track.class {
        Class::Aircraft => Shape::Aircraft,
        Class::Weapon => Shape::Missile,
        Class::Other => Shape::Site,
    };
    let side = side_of(track).map(|side| side as u8);
    Some(Entity { x, y, altitude, heading, speed, shape, side, ..Entity::default() })
}

/// The colours that recordings give two sides.
const SIDES: [&str; 2] = ["red", "blue"];

fn side_of(track: &Track) -> Option<usize> {
    SIDES.iter().position(|side| *side == track.side && !track.is_neutral())
}

/// It reads the file twice: first to learn how large it is.
pub fn open(path: &Path, name: &str, stop: &Stop) -> Result<Playback> {
    let summary = sparrer_interop::read_file(path, &Default::default(), stop, &mut |_| Ok(()))?;
    let (first, duration) = (summary.times.map_or(0.0, |times| times[0]), summary.duration().min(1e9));
    let placed = summary.objects.iter().filter(|object| object.position.is_some()).count();
    let period = PERIOD * stride_for([(duration / PERIOD) as u64, placed as u64]) as f64;
    let (summary, mut tracks) = tracks::read(path, &Default::default(), 0.9 * period, |_| true, stop)?;
    tracks.sort_by_key(|track| track.class != Class::Aircraft);
    let leader = tracks
        .first()
        .ok_or_else(|| Error::about(Path::new(name), "nothing in this recording has a position"))?;
    let chart = Chart::around(leader.points[leader.points.len() - 1].1);

    let named =
        tracks.iter().take_while(|track| track.class == Class::Aircraft || leader.class != Class::Aircraft);
    let seats = named.take(MOST_NAMED).map(|track| SeatInfo {
        name: track.label.clone(),
        side: side_of(track).unwrap_or(SIDES.len()),
        brain: track.id.clone(),
        tactic: String::new(),
        goals: Vec::new(),
    });
    let backdrop = Backdrop { follows_closely: true, ..Backdrop::of_flights() };
    let mut tape = Replay::new(name.into(), backdrop, SIDES.map(String::from).into(), seats.collect());
    for time in (0..=(duration / period).ceil() as u64).map(|frame| frame as f64 * period) {
        let entities = tracks
            .iter()
            .zip(0..)
            .filter_map(|(track, id)| Some(Entity { id, ..entity(track, &chart, first + time)? }));
        tape.add_frame(time, &Picture { entities: entities.collect(), ..Picture::default() });
    }
    let warnings: String =
        summary.warnings.iter().map(|warning| format!(" Warning: {}.", warning.replace('`', ""))).collect();
    let note = format!(
        "A recording in {}. It holds no brains, so it can only be watched.{warnings}",
        summary.format
    );
    Ok(Playback::new(tape, About { note: Some(note), ..About::default() }))
}
