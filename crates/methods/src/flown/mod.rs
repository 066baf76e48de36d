//! Somebody else's recording, ACMI or captured DIS, as frames with events. Nothing is known of its pilots' minds.

mod events;

use sparrer_engine::record::{Frame, Recorder};
use sparrer_files::{Error, Result, Stop};
use sparrer_interop::tracks::{self, Track};
use sparrer_interop::{Chart, Class, Summary};
use sparrer_view::{Replay, SeatInfo};
use sparrer_world::{Backdrop, Entity, Picture, Shape};
use std::path::Path;

const PERIOD: f64 = 0.5;
const MOST_FRAMES: u64 = 100_000;
const MOST_NAMED: usize = 200;
/// The colours that recordings give two sides.
const SIDES: [&str; 2] = ["red", "blue"];

pub struct Flown {
    pub summary: Summary,
    /// The aircraft first. A track's place is its entity's id.
    tracks: Vec<Track>,
    chart: Chart,
    /// The recording's own time at the first frame, and the time between frames.
    first: f64,
    period: f64,
}

fn side_of(track: &Track) -> Option<usize> {
    SIDES.iter().position(|side| *side == track.side && !track.is_neutral())
}

impl Flown {
    /// It reads the file twice: first to learn how far apart frames must be, to keep within so many positions.
    pub fn read(path: &Path, name: &str, most_positions: u64, stop: &Stop) -> Result<Flown> {
        let summary = sparrer_interop::read_file(path, &Default::default(), stop, &mut |_| Ok(()))?;
        let (first, frames) =
            (summary.times.map_or(0.0, |times| times[0]), (summary.duration().min(1e9) / PERIOD) as u64);
        let placed = summary.objects.iter().filter(|object| object.position.is_some()).count() as u64;
        let period = PERIOD
            * (frames * placed).div_ceil(most_positions).max(frames.div_ceil(MOST_FRAMES)).max(1) as f64;
        let (summary, mut tracks) = tracks::read(path, &Default::default(), 0.9 * period, |_| true, stop)?;
        tracks.sort_by_key(|track| track.class != Class::Aircraft);
        let leader = tracks
            .first()
            .ok_or_else(|| Error::about(Path::new(name), "nothing in this recording has a position"))?;
        Ok(Flown {
            chart: Chart::around(leader.points[leader.points.len() - 1].1),
            summary,
            tracks,
            first,
            period,
        })
    }

    pub fn empty_replay(&self, title: String) -> Replay {
        let has_aircraft = self.tracks[0].class == Class::Aircraft;
        let named = self.tracks.iter().take_while(|track| track.class == Class::Aircraft || !has_aircraft);
        let seats = named.take(MOST_NAMED).map(|track| SeatInfo {
            name: track.label.clone(),
            side: side_of(track).unwrap_or(SIDES.len()),
            brain: track.id.clone(),
            tactic: String::new(),
            goals: Vec::new(),
        });
        let backdrop = Backdrop { follows_closely: true, ..Backdrop::of_flights() };
        Replay::new(title, backdrop, SIDES.map(String::from).into(), seats.collect())
    }

    pub(crate) fn neutrals(&self) -> Vec<u32> {
        self.tracks.iter().zip(0..).filter(|(track, _)| track.is_neutral()).map(|(_, id)| id).collect()
    }

    /// At one of the recording's own times. One that is no longer heard of stays where it last was.
    fn entity(&self, id: u32, time: f64) -> Option<Entity> {
        let track = &self.tracks[id as usize];
        let points = &track.points;
        if time < points[0].0 || track.end.is_some_and(|(end, _)| time > end) {
            return None;
        }
        let next = points.partition_point(|point| point.0 <= time).min(points.len() - 1);
        let [(then, from), (later, to)] =
            [next.saturating_sub(1), next].map(|index| (points[index].0, self.chart.flat(points[index].1)));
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
        Some(Entity { id, x, y, altitude, heading, speed, shape, side, ..Entity::default() })
    }

    pub fn play_to(&self, recorder: &mut dyn Recorder, stop: &Stop) -> Result<()> {
        let (all, last) = (self.events(), (self.summary.duration().min(1e9) / self.period).ceil() as u64);
        let mut untold = &all[..];
        for tick in 0..=last {
            stop.check()?;
            let (time, is_last) = (tick as f64 * self.period, tick == last);
            let entities =
                (0..self.tracks.len() as u32).filter_map(|id| self.entity(id, self.first + time)).collect();
            let events;
            (events, untold) = untold.split_at(untold.partition_point(|event| event.time <= time || is_last));
            let picture = &Picture { entities, ..Picture::default() };
            recorder.frame(&Frame { tick, time, picture, events, incoming: &[], changes: &[], is_last })?;
        }
        Ok(())
    }
}
