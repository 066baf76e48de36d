//! Where a recording's objects went. An object has a new track whenever it comes back, or changes its class or its side.

use crate::dis::CaptureRules;
use crate::{Change, Class, Geodetic, Object, Summary};
use itertools::Itertools;
use sparrer_files::{Result, Stop};
use std::collections::HashMap;
use std::path::Path;

const MOST_POINTS: usize = 10_000_000;

#[derive(Default)]
pub struct Track {
    /// Of its object.
    pub number: usize,
    pub id: String,
    pub name: String,
    /// Its name, with its id if another object has that name too.
    pub label: String,
    pub class: Class,
    pub class_is_guessed: bool,
    pub side: String,
    /// In lower case; empty if it has none.
    pub coalition: String,
    /// In the order of time. There is at least one.
    pub points: Vec<(f64, Geodetic)>,
    pub end: Option<(f64, End)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Removed,
    Destroyed,
    /// It goes on as its object's next track.
    Changed,
}

impl Track {
    fn new(number: usize, object: &Object, points: Vec<(f64, Geodetic)>) -> Track {
        let id = object.id.clone();
        let mut track = Track { number, id, class_is_guessed: true, points, ..Track::default() };
        track.fill_in(object);
        track
    }

    /// What is first said of an object holds for the time before, too.
    fn fill_in(&mut self, object: &Object) {
        if self.class_is_guessed {
            (self.class, self.class_is_guessed) = (object.class, object.class_is_guessed);
        }
        if self.side.is_empty() {
            self.side.clone_from(&object.side);
        }
        if let (true, Some(coalition)) = (self.coalition.is_empty(), object.properties.get("Coalition")) {
            self.coalition = coalition.to_lowercase();
        }
    }

    /// Its last point moves on until it is `spacing` after the one before, so that the track ends where the object did.
    fn add(&mut self, point: (f64, Geodetic), spacing: f64) -> bool {
        match &mut self.points[..] {
            [.., before, last] if (last.0 - before.0).abs() < spacing => {
                *last = point;
                false
            }
            _ => {
                self.points.push(point);
                true
            }
        }
    }

    pub fn is_neutral(&self) -> bool {
        let has_no_colour = matches!(self.side.as_str(), "grey" | "gray") && self.coalition.is_empty();
        has_no_colour || [&self.side, &self.coalition].iter().any(|name| name.starts_with("neutral"))
    }
}

/// Only the moves of objects that are `wanted` are kept. The tracks are in the order of their objects, then of time.
pub fn read(
    path: &Path,
    rules: &CaptureRules,
    spacing: f64,
    wanted: impl Fn(&Object) -> bool,
    stop: &Stop,
) -> Result<(Summary, Vec<Track>)> {
    let (mut tracks, mut latest, mut count) = (Vec::<Track>::new(), HashMap::<usize, usize>::new(), 0);
    let summary = crate::read_file(path, rules, stop, &mut |change| {
        let (Change::Moved { time, number, .. }
        | Change::Removed { time, number }
        | Change::Destroyed { time, number }) = change;
        let track = latest.get(&number).map(|index| &mut tracks[*index]).filter(|track| track.end.is_none());
        let Change::Moved { object, .. } = change else {
            let end = if matches!(change, Change::Destroyed { .. }) { End::Destroyed } else { End::Removed };
            track.into_iter().for_each(|track| track.end = Some((time, end)));
            return Ok(());
        };
        let Some(place) = object.position.filter(|place| place.altitude.abs() < 1e6) else { return Ok(()) };
        let mut first = (time, place);
        if let Some(track) = track {
            track.fill_in(object);
            if (track.class, &track.side) == (object.class, &object.side) {
                count += usize::from(track.add(first, spacing));
                return check_count(count);
            }
            first = between(track.points[track.points.len() - 1], first, object.since);
            track.points.push(first);
            track.end = Some((first.0, End::Changed));
        }
        if wanted(object) {
            latest.insert(number, tracks.len());
            tracks.push(Track::new(
                number,
                object,
                [first].into_iter().chain((first.0 < time).then_some((time, place))).collect(),
            ));
            // A track takes the room of about so many points.
            count += 10;
        }
        check_count(count)
    })?;

    for track in &mut tracks {
        let object = &summary.objects[track.number];
        track.fill_in(object);
        track.name.clone_from(&object.name);
        track.points.sort_by(|a, b| a.0.total_cmp(&b.0));
    }
    tracks.sort_by_key(|track| track.number);
    label(&mut tracks);
    Ok((summary, tracks))
}

fn check_count(points: usize) -> Result<(), String> {
    if points > MOST_POINTS {
        Err(format!("its paths pass the limit of {MOST_POINTS} points"))
    } else {
        Ok(())
    }
}

/// The point at a time, or at the nearer end.
fn between((then, from): (f64, Geodetic), (later, to): (f64, Geodetic), time: f64) -> (f64, Geodetic) {
    if time >= later {
        (later, to)
    } else if time <= then {
        (then, from)
    } else {
        (time, Geodetic::from_ecef(from.to_ecef().lerp(to.to_ecef(), (time - then) / (later - then))))
    }
}

fn label(tracks: &mut [Track]) {
    let ids = tracks.iter().map(|it| (it.name.clone(), it.id.clone())).unique().into_group_map();
    let mut counts = HashMap::<String, usize>::new();
    for track in tracks {
        let label = match ids[&track.name].len() {
            _ if track.name.is_empty() => track.id.clone(),
            1 => track.name.clone(),
            _ => format!("{} {}", track.name, track.id),
        };
        let count = counts.entry(label.clone()).and_modify(|count| *count += 1).or_insert(1);
        track.label = if *count == 1 { label } else { format!("{label} ({count})") };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_tracks_have_one_label() {
        let lines = "#0\nA1,T=5|52|9,Name=F16\nB1,T=5|52|9,Name=F16\n3,T=5|52|9,Name=F16,Pilot=Lead\n4,T=5|52|9\n#1\n-3\n#2\n3,T=6||";
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, format!("FileType=text/acmi/tacview\nFileVersion=2.2\n{lines}\n")).unwrap();
        let (_, tracks) =
            read(file.path(), &CaptureRules::default(), 0.0, |_| true, &Stop::default()).unwrap();
        let labels: Vec<String> = tracks.into_iter().map(|track| track.label).collect();
        assert_eq!(labels, ["F16 A1", "F16 B1", "Lead", "Lead (2)", "4"]);
    }
}
