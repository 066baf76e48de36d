//! Somebody else's recording, ACMI or captured DIS, as frames to watch. Nothing is known of its pilots' minds.

use super::playback::Playback;
use super::runs::About;
use super::simulation::stride_for;
use crate::error::{Error, Result};
use crate::evaluate::Stop;
use crate::outside::{self, SIDES};
use sparrer_interop::{Change, Chart, Class, Geodetic, Object};
use sparrer_sim::{Backdrop, Entity, Shape};
use sparrer_view::{Replay, SeatInfo};
use std::path::Path;

const PERIOD: f64 = 0.5;
const MOST_NAMED: usize = 200;

/// One object's places, about one for each frame, and when it was removed.
#[derive(Clone, Default)]
struct Course {
    points: Vec<(f64, [f64; 3])>,
    removed: Option<f64>,
}

impl Course {
    /// One that is no longer heard of stays where it last was.
    fn entity(&self, time: f64) -> Option<Entity> {
        let (first, last) = (self.points.first()?, self.points.last()?);
        let next = self.points.partition_point(|point| point.0 <= time).min(self.points.len() - 1);
        let ((then, from), (later, to)) = (self.points[next.saturating_sub(1)], self.points[next]);
        let share = if later > then { ((time - then) / (later - then)).clamp(0.0, 1.0) } else { 0.0 };
        let way = [0, 1, 2].map(|axis| to[axis] - from[axis]);
        let [x, y, altitude] = [0, 1, 2].map(|axis| from[axis] + share * way[axis]);
        let speed = if later > then && time <= last.0 {
            way[0].hypot(way[1]).hypot(way[2]) / (later - then)
        } else {
            0.0
        };
        let heading = way[0].atan2(way[1]).rem_euclid(std::f64::consts::TAU);
        (time >= first.0 && self.removed.is_none_or(|removed| time <= removed)).then_some(Entity {
            x,
            y,
            altitude,
            heading,
            speed,
            ..Entity::default()
        })
    }
}

/// It reads the file twice: first to learn where and how large it is.
pub fn open(path: &Path, name: &str, stop: &Stop) -> Result<Playback> {
    let summary = outside::read(path, stop, &mut |_| Ok(()))?;
    let mut order: Vec<usize> =
        (0..summary.objects.len()).filter(|number| summary.objects[*number].position.is_some()).collect();
    order.sort_by_key(|number| summary.objects[*number].class != Class::Aircraft);
    let place: Option<Geodetic> = order.first().and_then(|number| summary.objects[*number].position);
    let chart = Chart::around(
        place.ok_or_else(|| Error::about(Path::new(name), "nothing in this recording has a position"))?,
    );
    let (first, duration) = (summary.times.map_or(0.0, |times| times[0]), summary.duration().min(1e9));
    let period = PERIOD * stride_for([(duration / PERIOD) as u64, order.len() as u64]) as f64;

    let mut courses = vec![Course::default(); summary.objects.len()];
    outside::read(path, stop, &mut |change| {
        let (Change::Moved { time, number, .. } | Change::Removed { time, number }) = change;
        let (course, time) =
            (courses.get_mut(number).ok_or("it changed while it was being read")?, (time - first).max(0.0));
        match change {
            Change::Removed { .. } => drop(course.removed.get_or_insert(time)),
            Change::Moved { object, .. }
                if course.points.last().is_none_or(|last| time >= last.0 + 0.9 * period) =>
            {
                course.points.extend(
                    object
                        .position
                        .map(|place| (time, chart.flat(place.shifted(summary.late_shift)).to_array())),
                );
                course.removed = None;
            }
            Change::Moved { .. } => {}
        }
        Ok(())
    })?;

    let objects: Vec<(&Object, &Course)> =
        order.iter().map(|number| (&summary.objects[*number], &courses[*number])).collect();
    let side_of = |object: &Object| SIDES.iter().position(|side| *side == object.side);
    let has_aircraft = objects[0].0.class == Class::Aircraft;
    let named = objects
        .iter()
        .take_while(|(object, _)| object.class == Class::Aircraft || !has_aircraft)
        .take(MOST_NAMED);
    let seats = named.map(|(object, _)| {
        let name = if object.name.is_empty() { object.id.clone() } else { object.name.clone() };
        SeatInfo {
            name,
            side: side_of(object).unwrap_or(SIDES.len()),
            brain: object.id.clone(),
            tactic: String::new(),
            goals: Vec::new(),
        }
    });
    let backdrop = Backdrop { world: "air".into(), ..Backdrop::default() };
    let mut tape = Replay::new(name.into(), backdrop, SIDES.map(String::from).into(), seats.collect());
    for time in (0..=(duration / period).ceil() as u64).map(|frame| frame as f64 * period) {
        let entities = objects.iter().zip(0..).filter_map(|((object, course), id)| {
            let shape = match object.class {
                Class::Aircraft => Shape::Aircraft,
                Class::Weapon => Shape::Missile,
                Class::Other => Shape::Site,
            };
            Some(Entity { id, shape, side: side_of(object).map(|side| side as u8), ..course.entity(time)? })
        });
        tape.add_frame(time, &entities.collect::<Vec<_>>());
    }
    let warnings: String = summary.warnings.iter().map(|warning| format!(" Warning: {warning}.")).collect();
    let note = format!(
        "A recording in {}. It holds no brains, so it can only be watched.{warnings}",
        summary.format
    );
    Ok(Playback::new(tape, About { note: Some(note), ..About::default() }))
}
