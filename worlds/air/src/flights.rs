//! The flight paths of a recording: which are picked, which are hostile to those, and where they lie in our world.

use crate::{Path, SIDES};
use sparrer_files::{Error, Result, Stop};
use sparrer_interop::dis::CaptureRules;
use sparrer_interop::tracks::{self, End, Track};
use sparrer_interop::{Chart, Class, Geodetic, Object};
use sparrer_lang::{Diagnostic, suggest};
use std::collections::BTreeSet;

const MOST_PICKED: usize = 2000;
const MOST_NAMED: usize = 4;
/// Between the points that are kept, in seconds.
const SPACING: f64 = 0.09;
/// Flights that begin further than this from the origin, 300 nm, are far.
const NEAR: f64 = 555_600.0;

pub struct Flights {
    name: String,
    /// Sides, names and ids, with commas between.
    wanted: String,
    /// Each has two times or more.
    tracks: Vec<Track>,
    /// The names of each object, in lower case.
    aliases: Vec<Vec<String>>,
    /// Of a capture, the one that was read.
    pub exercise: Option<u8>,
    /// What was skipped or guessed so far, with the file's name.
    pub warnings: Vec<String>,
}

fn aliases(object: &Object) -> impl Iterator<Item = &String> {
    let named =
        ["CallSign", "Callsign", "Pilot", "Name"].into_iter().filter_map(|key| object.properties.get(key));
    [&object.id, &object.name].into_iter().chain(named).filter(|name| !name.is_empty())
}

impl Flights {
    pub fn read(path: &std::path::Path, rules: &CaptureRules, wanted: &str, stop: &Stop) -> Result<Flights> {
        let wanted = wanted.trim().to_string();
        let lower = wanted.to_lowercase();
        let may_fly = |object: &Object| {
            object.class == Class::Aircraft
                || object.class_is_guessed
                || (!lower.is_empty() && aliases(object).any(|alias| lower.contains(&alias.to_lowercase())))
        };
        let (summary, mut tracks) = tracks::read(path, rules, SPACING, may_fly, stop)?;
        tracks.retain(|track| track.points[0].0 < track.points[track.points.len() - 1].0);
        if tracks.iter().all(|track| track.class != Class::Aircraft && wanted.is_empty()) {
            let skipped = summary.warnings.first().map(|warning| format!("; {warning}")).unwrap_or_default();
            return Err(Error::about(path, format!("no aircraft moves in this recording{skipped}")).help(
                "`sparrer inspect` lists what it holds, and anything that moves can be picked by its id",
            ));
        }
        let name = path.display().to_string();
        let warnings = summary.warnings.iter().map(|warning| format!("{name}: {warning}")).collect();
        let lower_aliases = |object| aliases(object).map(|alias| alias.to_lowercase()).collect();
        Ok(Flights {
            name,
            wanted,
            exercise: summary.properties.get("exercise").and_then(|number| number.parse().ok()),
            tracks,
            aliases: summary.objects.iter().map(lower_aliases).collect(),
            warnings,
        })
    }

    fn those(&self, are: impl Fn(&Track) -> bool) -> Vec<usize> {
        (0..self.tracks.len()).filter(|index| are(&self.tracks[*index])).collect()
    }

    /// A name means aircraft before all else: a pilot's parachute, say, has the pilot's name too.
    fn going_by(&self, name: &str) -> Vec<usize> {
        let name = name.trim().to_lowercase();
        let is_of_side = |track: &Track| !name.is_empty() && (track.side == name || track.coalition == name);
        let is_named =
            |track: &Track| self.aliases[track.number].contains(&name) || track.label.to_lowercase() == name;
        let is_aircraft = |track: &Track| track.class == Class::Aircraft;
        let choices: [&dyn Fn(&Track) -> bool; 4] = [
            &|track| is_aircraft(track) && (is_named(track) || (is_of_side(track) && !track.is_neutral())),
            &|track| is_aircraft(track) && is_of_side(track),
            &is_named,
            &|track| track.class_is_guessed && is_of_side(track),
        ];
        choices
            .into_iter()
            .map(|choice| self.those(choice))
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    }

    /// Those that are wanted. If none is named: all aircraft if they are of one side, or else those of the usual one.
    pub fn pick(&self, usual: &str) -> std::result::Result<Vec<usize>, Diagnostic> {
        let aircraft = self.those(|track| track.class == Class::Aircraft);
        let sides: BTreeSet<_> =
            aircraft.iter().map(|index| (self.side_of(*index), self.tracks[*index].is_neutral())).collect();
        let wanted = if self.wanted.is_empty() { usual } else { &self.wanted };
        // A name may have a comma in it.
        let mut picked =
            if self.wanted.is_empty() && sides.len() == 1 { aircraft } else { self.going_by(wanted) };
        if picked.is_empty() {
            for name in wanted.split(',').map(str::trim) {
                let found = self.going_by(name);
                if found.is_empty() {
                    return Err(self.unknown(name));
                }
                picked.extend(found);
            }
        }
        picked.sort_unstable();
        picked.dedup();
        if picked.len() > MOST_PICKED {
            return Err(Diagnostic::new(format!(
                "at most {MOST_PICKED} aircraft can be taken from a recording"
            )));
        }
        Ok(picked)
    }

    fn unknown(&self, name: &str) -> Diagnostic {
        let known = self.tracks.iter().flat_map(|track| [&track.side, &track.name, &track.id]);
        let known: BTreeSet<&str> = known.map(String::as_str).filter(|label| !label.is_empty()).collect();
        Diagnostic::new(format!("{} has no aircraft that goes by `{name}`", self.name))
            .help(suggest(name, known))
    }

    /// The aircraft that are not neutral, and share neither a colour nor a coalition with any of these.
    pub fn opposed_to(&mut self, picked: &[usize]) -> Vec<usize> {
        let own = || picked.iter().map(|index| &self.tracks[*index]);
        let sides: BTreeSet<&String> = own().map(|track| &track.side).collect();
        let coalitions: BTreeSet<&String> =
            own().map(|track| &track.coalition).filter(|name| !name.is_empty()).collect();
        let mut opposed = self.those(|track| {
            let is_allied = sides.contains(&track.side) || coalitions.contains(&track.coalition);
            track.class == Class::Aircraft && !is_allied && !track.is_neutral()
        });
        let is_plain = |index: &usize| {
            let Track { side, coalition, .. } = &self.tracks[*index];
            SIDES.contains(&side.as_str()) || !(coalition.is_empty() || coalitions.is_empty())
        };
        let guessed: Vec<usize> = opposed.iter().copied().filter(|index| !is_plain(index)).collect();
        self.warn_of(&guessed, "taken to be hostile, though neither red nor blue, and of no known coalition");
        self.warn_of(
            &opposed.split_off(opposed.len().min(MOST_PICKED)),
            "left out, past the limit on aircraft",
        );
        opposed
    }

    /// A score that counts these is not all the brains' doing.
    pub fn warn_of_wrecks(&mut self, picked: &[usize], side: &str) {
        let is_wreck = |index: &usize| matches!(self.tracks[*index].end, Some((_, End::Destroyed)));
        let wrecks: Vec<usize> = picked.iter().copied().filter(is_wreck).collect();
        self.warn_of(
            &wrecks,
            &format!(
                "destroyed in the recording, and then counted in `{side}.losses` whatever the brains do"
            ),
        );
    }

    fn warn_of(&mut self, tracks: &[usize], what: &str) {
        let labels = tracks
            .iter()
            .take(MOST_NAMED)
            .map(|index| self.tracks[*index].label.replace(char::is_control, " "));
        let more = tracks.get(MOST_NAMED).map(|_| format!(" and {} more", tracks.len() - MOST_NAMED));
        let (labels, more) = (labels.collect::<Vec<_>>().join(", "), more.unwrap_or_default());
        self.warnings.extend((!tracks.is_empty()).then(|| format!("{}: {what}: {labels}{more}", self.name)));
    }

    pub fn side_of(&self, index: usize) -> &str {
        &self.tracks[index].side
    }

    fn first_point(&self, picked: &[usize]) -> (f64, Geodetic) {
        picked
            .iter()
            .map(|index| self.tracks[*index].points[0])
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .expect("an aircraft is picked")
    }

    pub fn beginning(&self, picked: &[usize]) -> f64 {
        self.first_point(picked).0
    }

    pub fn is_near(&self, picked: &[usize], chart: &Chart) -> bool {
        chart.flat(self.first_point(picked).1).truncate().length() <= NEAR
    }

    pub fn chart_around(&self, picked: &[usize]) -> Chart {
        Chart::around(self.first_point(picked).1)
    }

    /// With this time as 0. Those that have ended by then are left out.
    pub fn paths(&mut self, picked: &[usize], chart: &Chart, beginning: f64) -> Vec<Path> {
        let (mut paths, mut jumpers) = (Vec::new(), Vec::new());
        let goes_on = |one: &usize, next: &usize| {
            let [one, next] = [one, next].map(|index| &self.tracks[*index]);
            one.number == next.number && one.end == Some((next.points[0].0, End::Changed))
        };
        for joined in picked.chunk_by(goes_on) {
            let points: Vec<_> =
                joined.iter().flat_map(|index| &self.tracks[*index].points).copied().collect();
            let flights = split_at_jumps(&points);
            jumpers.extend((flights.len() > 1).then_some(joined[0]));
            let is_destroyed = matches!(self.tracks[joined[joined.len() - 1]].end, Some((_, End::Destroyed)));
            for (flight, number) in
                flights.iter().zip(1..).filter(|(flight, _)| flight[flight.len() - 1].0 > beginning)
            {
                let path = Path::new(
                    flight.iter().map(|(time, place)| (time - beginning, chart.flat(*place).to_array())),
                );
                paths.extend(path.map(|path| {
                    if is_destroyed && number == flights.len() { path.ending_in_a_wreck() } else { path }
                }));
            }
        }
        self.warn_of(&jumpers, "cut into separate flights, at each jump that no aircraft could fly");
        if paths.len() > MOST_PICKED {
            paths.truncate(MOST_PICKED);
            self.warnings.push(format!("{}: only the first {MOST_PICKED} flights are taken", self.name));
        }
        paths
    }
}

/// A simulator that starts an episode again, or a pilot who respawns, may keep both the id and the clock.
fn split_at_jumps(points: &[(f64, Geodetic)]) -> Vec<&[(f64, Geodetic)]> {
    /// In metres, and in metres a second.
    const SHORTEST_JUMP: f64 = 1000.0;
    const FASTEST_FLIGHT: f64 = 1500.0;
    let distance = |from: &(f64, Geodetic), to: &(f64, Geodetic)| from.1.to_ecef().distance(to.1.to_ecef());
    let mut speeds: Vec<f64> = points
        .windows(2)
        .filter(|pair| pair[0].0 < pair[1].0)
        .map(|pair| distance(&pair[0], &pair[1]) / (pair[1].0 - pair[0].0))
        .collect();
    // An exercise that ran faster than the clock is too fast all along.
    let middle = (speeds.len() - 1) / 2;
    let limit = FASTEST_FLIGHT.max(5.0 * *speeds.select_nth_unstable_by(middle, f64::total_cmp).1);
    points.chunk_by(|from, to| distance(from, to) <= SHORTEST_JUMP + limit * (to.0 - from.0)).collect()
}
