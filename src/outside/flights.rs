//! The flight paths of a recording's aircraft, and the ways of picking some of them.

use crate::error::{Error, Result};
use crate::evaluate::Stop;
use sparrer_air::Path;
use sparrer_interop::{Change, Chart, Class, Geodetic, Object, Summary};
use sparrer_lang::{Diagnostic, suggest};
use std::collections::{BTreeMap, BTreeSet};

const MOST_POINTS: usize = 10_000_000;
const MOST_PICKED: usize = 2000;
/// Of points that are closer in time than this, only the first is kept.
const SPACING: f64 = 0.09;
/// Flights that begin further than this from the origin, 300 nm, are far.
const NEAR: f64 = 555_600.0;

pub struct Flights {
    name: String,
    summary: Summary,
    /// By the object's number. Each has two times or more. An id that comes back after its removal is a new object.
    points: BTreeMap<usize, Vec<(f64, Geodetic)>>,
}

impl Flights {
    pub fn read(path: &std::path::Path, stop: &Stop) -> Result<Flights> {
        let (mut lives, mut removals, mut count) =
            (BTreeMap::<(usize, u64), Vec<(f64, Geodetic)>>::new(), BTreeMap::<usize, u64>::new(), 0);
        let mut summary = super::read(path, stop, &mut |change| {
            match change {
                Change::Removed { number, .. } => *removals.entry(number).or_default() += 1,
                Change::Moved { time, number, object } if object.class == Class::Aircraft => {
                    let kept =
                        lives.entry((number, removals.get(&number).copied().unwrap_or(0))).or_default();
                    if kept.last().is_none_or(|last| (time - last.0).abs() >= SPACING) {
                        kept.extend(
                            object
                                .position
                                .filter(|place| place.altitude.abs() < 1e6)
                                .map(|place| (time, place)),
                        );
                        count += 1;
                    }
                }
                Change::Moved { .. } => {}
            }
            if count > MOST_POINTS {
                Err(format!("its flight paths pass the limit of {MOST_POINTS} points"))
            } else {
                Ok(())
            }
        })?;
        let mut points = BTreeMap::new();
        for ((mut number, _), mut kept) in lives {
            // What ACMI says before its first frame has time 0, however late the frames begin.
            let first = summary.times.map_or(0.0, |times| times[0]);
            kept.iter_mut()
                .for_each(|point| *point = (point.0.max(first), point.1.shifted(summary.late_shift)));
            kept.sort_by(|a, b| a.0.total_cmp(&b.0));
            let Object { id, name, side, class, .. } = &summary.objects[number];
            if *class != Class::Aircraft || kept.first().zip(kept.last()).is_none_or(|(a, b)| a.0 >= b.0) {
                continue;
            }
            if points.contains_key(&number) {
                let [id, name, side] = [id, name, side].map(Clone::clone);
                number = summary.objects.len();
                summary.objects.push(Object { id, name, side, class: Class::Aircraft, ..Object::default() });
            }
            points.insert(number, kept);
        }
        if points.is_empty() {
            return Err(Error::about(path, "no aircraft moves in this recording")
                .help("`sparrer inspect` lists what it holds"));
        }
        Ok(Flights { name: path.display().to_string(), summary, points })
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.summary.warnings.iter().map(|warning| format!("{}: {warning}", self.name))
    }

    fn aircraft(&self) -> impl Iterator<Item = (usize, &Object)> {
        self.points.keys().map(|number| (*number, &self.summary.objects[*number]))
    }

    /// Those that `wanted` names. If it is empty: those of the usual colour, or all if they are of one colour.
    pub fn pick(&self, wanted: &str, usual: &str) -> std::result::Result<Vec<usize>, Diagnostic> {
        let labels = |object: &'_ Object| [object.side.clone(), object.name.clone(), object.id.clone()];
        let is_one_side =
            self.aircraft().zip(self.aircraft().skip(1)).all(|(one, next)| one.1.side == next.1.side);
        let mut picked = Vec::new();
        for name in if wanted.is_empty() { usual } else { wanted }.split(',').map(str::trim) {
            let is_named = |object: &Object| {
                (wanted.is_empty() && is_one_side)
                    || labels(object).iter().any(|label| label.eq_ignore_ascii_case(name))
            };
            let before = picked.len();
            picked.extend(self.aircraft().filter(|(_, object)| is_named(object)).map(|(number, _)| number));
            if picked.len() == before {
                let known: Vec<String> = self
                    .aircraft()
                    .flat_map(|(_, object)| labels(object))
                    .filter(|label| !label.is_empty())
                    .collect();
                let error = Diagnostic::new(format!("{} has no aircraft that goes by `{name}`", self.name));
                return Err(error.help(suggest(name, known.iter().map(String::as_str))));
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

    /// The aircraft that are of another colour than any of these.
    pub fn opposed_to(&self, picked: &[usize]) -> Vec<usize> {
        let own: BTreeSet<&str> = picked.iter().map(|number| self.side_of(*number)).collect();
        let is_opposed = |object: &Object| !own.contains(object.side.as_str()) && object.side != "neutral";
        self.aircraft()
            .filter(|(_, object)| is_opposed(object))
            .map(|(number, _)| number)
            .take(MOST_PICKED)
            .collect()
    }

    pub fn side_of(&self, number: usize) -> &str {
        &self.summary.objects[number].side
    }

    fn first_point(&self, picked: &[usize]) -> (f64, Geodetic) {
        picked
            .iter()
            .map(|number| self.points[number][0])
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
    pub fn paths(&self, picked: &[usize], chart: &Chart, beginning: f64) -> Vec<Path> {
        let lasting = picked
            .iter()
            .map(|number| &self.points[number])
            .filter(|points| points[points.len() - 1].0 > beginning);
        lasting
            .filter_map(|points| {
                Path::new(
                    points.iter().map(|(time, place)| (time - beginning, chart.flat(*place).to_array())),
                )
            })
            .collect()
    }
}
