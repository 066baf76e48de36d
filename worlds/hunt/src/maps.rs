//! The pairs of sensors over which a wolf's or a sheep's actions are worth mapping.

use crate::role::{SHEEP, WOLF, length, slot};
use crate::settings::{Settings, Wolf};
use sparrer_lang::angle;
use sparrer_world::{ActionMap, Command, MapAxis};
use std::f64::consts::FRAC_PI_4;

pub(crate) const HEADING: usize = slot(WOLF, "self.heading");
const HERD_X: usize = slot(WOLF, "herd.x");
const HERD_Y: usize = slot(WOLF, "herd.y");
const HERD_BEARING: usize = slot(WOLF, "herd.bearing");
const HERD_RANGE: usize = slot(WOLF, "herd.range");

/// Pages draw +y downward, so a turn from +x toward +y is to the right.
pub(crate) fn turn(wolf: &Wolf, readings: &[f64], steer: &Command) -> Option<&'static str> {
    let heading = Some(readings[HEADING]).filter(|heading| heading.is_finite())?;
    Some(["left", "straight", "right"][(wolf.turn_toward(heading, steer.arguments[0]) + 1) as usize])
}

pub(crate) fn of_wolf(settings: &Settings) -> Vec<ActionMap> {
    let (wolf, board) = (settings.wolf, settings.board);
    let range = || MapAxis::new("range to the herd", "px", |senses| senses.readings[HERD_RANGE]);
    let turns = ActionMap {
        title: "Which way it turns",
        x: MapAxis::new("the herd, to the right of its nose", "deg", |senses| {
            angle::dist(senses.readings[HEADING], senses.readings[HERD_BEARING])
        }),
        y: range(),
        name: Some(Box::new(move |senses, steer| turn(&wolf, &senses.readings, steer).unwrap_or("straight"))),
    };
    let aims = ActionMap {
        title: "Where it aims",
        x: MapAxis::new("from the herd to its nearest corner", "px", move |senses| {
            length(board.to_corner([senses.readings[HERD_X], senses.readings[HERD_Y]]))
        }),
        y: range(),
        name: Some(Box::new(|senses, steer| {
            match angle::dist(senses.readings[HERD_BEARING], steer.arguments[0]).to_degrees() {
                off if off.abs() <= 15.0 => "at the herd",
                off if off.abs() > 110.0 => "away from it",
                off if off < 0.0 => "to its left",
                _ => "to its right",
            }
        })),
    };
    vec![turns, aims]
}

pub(crate) fn of_sheep() -> Vec<ActionMap> {
    const WOLF_BEARING: usize = slot(SHEEP, "wolf.bearing");
    let map =
        |title, label, across: usize| ActionMap {
            title,
            x: MapAxis::new(label, "px", move |senses| senses.readings[across]),
            y: MapAxis::new("range to the wolf", "px", |senses| {
                senses.readings[const { slot(SHEEP, "wolf.range") }]
            }),
            name: Some(Box::new(|senses, run| {
                match angle::dist(senses.readings[WOLF_BEARING], run.arguments[0]) {
                    _ if run.arguments[1] <= 0.0 => "stands",
                    off if off.abs() <= FRAC_PI_4 => "toward the wolf",
                    off if off.abs() >= 3.0 * FRAC_PI_4 => "away from it",
                    off if off < 0.0 => "to its left",
                    _ => "to its right",
                }
            })),
        };
    vec![
        map("Where it runs, by the herd", "range to the herd", slot(SHEEP, "herd.range")),
        map("Where it runs, by the corner", "range to the nearest corner", slot(SHEEP, "corner.range")),
    ]
}
