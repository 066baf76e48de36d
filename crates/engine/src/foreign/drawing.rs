//! What a game draws, as it writes that: sides by their names, and each mark by its kind.

use super::{Description, read};
use serde::Deserialize;
use serde_json::Value;
use sparrer_world::{Axes, Backdrop, Entity, Event, EventKind, Failure, Look, Mark, Picture, Shape, Side};
use std::sync::Arc;

type Point = [f64; 2];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Drawing {
    #[serde(default)]
    entities: Vec<DrawnEntity>,
    #[serde(default)]
    marks: Vec<DrawnMark>,
    #[serde(default)]
    scenery: Vec<DrawnMark>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct DrawnEntity {
    id: u32,
    shape: Shape,
    x: f64,
    y: f64,
    #[serde(default)]
    heading: f64,
    side: Option<String>,
    target: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct DrawnMark {
    point: Option<Point>,
    line: Option<Vec<Point>>,
    polygon: Option<Vec<Point>>,
    circle: Option<Point>,
    sector: Option<Point>,
    radius: Option<f64>,
    heading: Option<f64>,
    half_angle: Option<f64>,
    #[serde(default)]
    label: String,
    side: Option<String>,
    colour: Option<String>,
    #[serde(default)]
    is_solid: bool,
    id: Option<u32>,
}

/// An event, which gets its time from the step that tells of it.
#[derive(PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Happening {
    kind: EventKind,
    actor: u32,
    target: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Scenery {
    board: Option<[Point; 2]>,
    axes: Convention,
    marks: Vec<DrawnMark>,
    looks: Vec<Look>,
    colours: Vec<String>,
    caption: String,
    room: Option<f64>,
    pace: Option<f64>,
    trail: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Convention {
    #[default]
    Graph,
    Screen,
    Compass,
}

fn side_named(name: Option<String>, sides: &[Side]) -> Result<Option<u8>, Failure> {
    let place = |name: String| {
        sides
            .iter()
            .position(|side| side.name == name)
            .ok_or_else(|| format!("it drew for `{name}`, which is none of its sides"))
    };
    Ok(name.map(place).transpose()?.map(|place| place as u8))
}

fn check_colours<'a>(colours: impl IntoIterator<Item = &'a String>) -> Result<(), Failure> {
    let is_colour = |text: &&String| {
        text.len() == 7 && text.starts_with('#') && text[1..].bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    match colours.into_iter().find(|colour| !is_colour(colour)) {
        Some(wrong) => Err(format!("a colour is written as `#rrggbb`, which `{wrong}` is not").into()),
        None => Ok(()),
    }
}

fn marks_of(drawn: Vec<DrawnMark>, sides: &[Side]) -> Result<Vec<Mark>, Failure> {
    drawn.into_iter().map(|mark| mark.into_mark(sides)).collect()
}

impl DrawnMark {
    fn into_mark(self, sides: &[Side]) -> Result<Mark, Failure> {
        let mark = match (self.point, self.line, self.polygon, self.circle, self.sector, self.radius, self.heading.zip(self.half_angle)) {
            (Some(at), None, None, None, None, ..) => Mark::point(at),
            (None, Some(points), None, None, None, ..) if !points.is_empty() => Mark::line(points),
            (None, None, Some(corners), None, None, ..) if !corners.is_empty() => Mark::polygon(corners),
            (None, None, None, Some(at), None, Some(radius @ 0.0..), _) => Mark::circle(at, radius),
            (None, None, None, None, Some(at), Some(radius @ 0.0..), Some((heading, half))) => Mark::sector(at, radius, heading, half),
            _ => return Err("a mark is one `point`, `line`, `polygon`, `circle` with a `radius`, or `sector` with `radius`, `heading` and `half_angle`".into()),
        };
        check_colours(&self.colour)?;
        let DrawnMark { label, colour, is_solid, id, .. } = self;
        Ok(Mark { label, side: side_named(self.side, sides)?, colour, is_solid, id, ..mark })
    }
}

impl Drawing {
    pub fn read(drawn: Value) -> Result<Drawing, Failure> {
        read(drawn)
    }

    pub(super) fn into_picture(self, game: &Description) -> Result<Picture, Failure> {
        let entities =
            self.entities.into_iter().map(|DrawnEntity { id, shape, x, y, heading, side, target }| {
                let side =
                    side_named(side, &game.sides)?.or(game.side_of(id as usize).map(|side| side as u8));
                Ok(Entity { id, shape, x, y, heading, side, target, ..Entity::default() })
            });
        Ok(Picture {
            entities: entities.collect::<Result<_, Failure>>()?,
            marks: marks_of(self.marks, &game.sides)?,
            scenery: marks_of(self.scenery, &game.sides)?.into(),
            image: None,
        })
    }
}

/// Pages load it, so it must be a picture that is whole in itself.
pub(super) fn checked_image(address: String) -> Result<Arc<str>, Failure> {
    let code =
        ["png", "jpeg"].iter().find_map(|kind| address.strip_prefix(&format!("data:image/{kind};base64,")));
    match code.is_some_and(|code| code.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte))) {
        true => Ok(address.into()),
        false => Err("an image is `data:image/png;base64,` or `data:image/jpeg;base64,`, and then its code on one line".into()),
    }
}

impl Happening {
    pub fn read_all(events: Value) -> Result<Vec<Happening>, Failure> {
        read(events).map_err(|cause| format!("in its events, {cause}").into())
    }

    pub(super) fn at(&self, time: f64) -> Event {
        Event {
            time,
            kind: self.kind,
            actor: self.actor,
            target: self.target.unwrap_or(self.actor),
            weapon: None,
        }
    }
}

impl Scenery {
    pub(super) fn into_backdrop(self, sides: &[Side]) -> Result<Backdrop, Failure> {
        let Scenery { board, axes, marks, looks, colours, caption, room, pace, trail } = self;
        check_colours(colours.iter().chain(looks.iter().flat_map(|look| &look.colour)))?;
        if [room, pace, trail].iter().flatten().any(|value| *value < 0.0) || pace == Some(0.0) {
            return Err("a backdrop's `pace` must be above 0, and its `room` and `trail` at least 0".into());
        }
        let axes = match axes {
            Convention::Graph => Axes::GRAPH,
            Convention::Screen => Axes::SCREEN,
            Convention::Compass => Axes::COMPASS,
        };
        let marks = marks_of(marks, sides)?;
        let ground = board.map(|[from, to]| Backdrop::board(from, to)).unwrap_or_default();
        Ok(Backdrop { axes, marks, looks, colours, caption, room, pace, trail, ..ground })
    }
}
