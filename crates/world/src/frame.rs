//! What a world draws with: entities, marks and events. They go into recordings and pages, and brains never see them.
//! Lengths and times are in the world's base units, and angles in radians. Its [`Backdrop`](crate::Backdrop) says which way they point.

use serde::{Deserialize, Deserializer, Serialize};
use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

/// One moment of a world.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Picture {
    pub entities: Vec<Entity>,
    pub marks: Vec<Mark>,
    /// What differs between episodes but stays still in one, as the walls of a generated map do. Only the first picture's is kept.
    /// It lies under all else, and a player sees it too.
    pub scenery: std::sync::Arc<[Mark]>,
    /// What a world that draws neither has rendered.
    #[doc(hidden)]
    pub image: Option<std::sync::Arc<str>>,
}

/// A word of a world's own, for a shape or a kind of event.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Name(pub &'static str);

/// Each word that is read is kept once, so that entities and events stay cheap to copy.
impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Name, D::Error> {
        static KEPT: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
        let word = String::deserialize(deserializer)?;
        let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        let word = kept.get(&*word).copied().unwrap_or_else(|| word.leak());
        kept.insert(word);
        Ok(Name(word))
    }
}

/// What kind of thing an entity is: any word, as in `"runner".into()`. ACMI and DIS know the first three.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    #[default]
    Aircraft,
    Missile,
    Site,
    #[serde(untagged)]
    Named(Name),
}

impl Shape {
    pub fn name(self) -> &'static str {
        match self {
            Shape::Aircraft => "aircraft",
            Shape::Missile => "missile",
            Shape::Site => "site",
            Shape::Named(name) => name.0,
        }
    }
}

impl From<&'static str> for Shape {
    fn from(name: &'static str) -> Shape {
        let known = [Shape::Aircraft, Shape::Missile, Shape::Site];
        known.into_iter().find(|shape| shape.name() == name).unwrap_or(Shape::Named(Name(name)))
    }
}

/// A thing that is followed from moment to moment, and drawn as a glyph with a trail.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entity {
    /// A seat's entity has the seat's index. Any other keeps a higher number for as long as it lasts.
    pub id: u32,
    pub shape: Shape,
    /// The index of its side, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side: Option<u8>,
    pub x: f64,
    pub y: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub altitude: f64,
    pub heading: f64,
    pub speed: f64,
    /// The entity that it aims at. A dashed line joins the two.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub missiles: Option<u32>,
    /// The share of its fuel that is left.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fuel: Option<f64>,
    /// True for a missile that guides itself.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seeking: bool,
    /// The key of one that somebody else simulates.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outside: Option<u64>,
}

impl Entity {
    pub fn new(id: usize, shape: impl Into<Shape>, [x, y]: [f64; 2]) -> Entity {
        Entity { id: id as u32, shape: shape.into(), x, y, ..Entity::default() }
    }

    /// Gives it the colour of the side with this index.
    pub fn side(self, side: usize) -> Entity {
        Entity { side: Some(side as u8), ..self }
    }

    pub fn heading(self, heading: f64) -> Entity {
        Entity { heading, ..self }
    }

    pub fn speed(self, speed: f64) -> Entity {
        Entity { speed, ..self }
    }
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A point, line, polygon, circle or sector. One in a [`Picture`] lasts for that moment, and one in the backdrop for good.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    #[serde(default, skip_serializing_if = "is_default")]
    pub label: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side: Option<u8>,
    /// Its centre, where its label stands.
    pub x: f64,
    pub y: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub outline: Outline,
    /// The entity that stands here, and the radius of a ring that is drawn while it lasts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ring: Option<(u32, f64)>,
    /// As `#rrggbb`, in place of its side's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub colour: Option<String>,
    /// It hides what lies under it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_solid: bool,
    /// Between two pictures it moves towards the mark with the same id. Where no mark has one, their order pairs them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outline {
    #[default]
    Point,
    Line(Vec<[f64; 2]>),
    Polygon(Vec<[f64; 2]>),
    Sector {
        radius: f64,
        heading: f64,
        half_angle: f64,
    },
}

impl Mark {
    pub fn point([x, y]: [f64; 2]) -> Mark {
        Mark { x, y, ..Mark::default() }
    }

    pub fn line(points: impl IntoIterator<Item = [f64; 2]>) -> Mark {
        Mark::through(points.into_iter().collect(), Outline::Line)
    }

    pub fn polygon(corners: impl IntoIterator<Item = [f64; 2]>) -> Mark {
        Mark::through(corners.into_iter().collect(), Outline::Polygon)
    }

    pub fn circle(centre: [f64; 2], radius: f64) -> Mark {
        Mark::sector(centre, radius, 0.0, std::f64::consts::PI)
    }

    /// It reaches `half_angle` to each side of the heading.
    pub fn sector(centre: [f64; 2], radius: f64, heading: f64, half_angle: f64) -> Mark {
        Mark { outline: Outline::Sector { radius, heading, half_angle }, ..Mark::point(centre) }
    }

    fn through(points: Vec<[f64; 2]>, outline: fn(Vec<[f64; 2]>) -> Outline) -> Mark {
        let mean = |axis: usize| points.iter().map(|point| point[axis] / points.len() as f64).sum();
        Mark { x: mean(0), y: mean(1), outline: outline(points), ..Mark::default() }
    }

    pub fn label(self, label: impl Into<String>) -> Mark {
        Mark { label: label.into(), ..self }
    }

    /// Gives it the colour of the side with this index.
    pub fn side(self, side: usize) -> Mark {
        Mark { side: Some(side as u8), ..self }
    }

    pub fn colour(self, colour: &str) -> Mark {
        Mark { colour: Some(colour.into()), ..self }
    }

    pub fn solid(self) -> Mark {
        Mark { is_solid: true, ..self }
    }

    pub fn id(self, id: usize) -> Mark {
        Mark { id: Some(id as u32), ..self }
    }
}

/// What happened: one of these, or any word, as in `"tag".into()`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    Shot,
    Strike,
    /// The target is gone, and a cross stays where it was.
    Kill,
    /// A weapon reached an entity that lives on, or an outside one, whose owner decides what comes of that.
    Hit,
    /// A missile ran out of speed.
    Outrun,
    /// A missile lost its shooter's track before its seeker took over.
    Unsupported,
    /// A missile passed its target, or the target was already gone.
    Miss,
    OutOfFuel,
    /// The target's cover stopped a shot.
    HitCover,
    #[serde(untagged)]
    Named(Name),
}

impl From<&'static str> for EventKind {
    fn from(name: &'static str) -> EventKind {
        EventKind::Named(Name(name))
    }
}

/// It shows on the map where its target is, and on the timeline in its actor's row.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub time: f64,
    pub kind: EventKind,
    /// Entity ids: who did it, and to whom.
    pub actor: u32,
    pub target: u32,
    /// The same number in a shot and in what comes of it. It is that of the weapon's entity, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weapon: Option<u32>,
}

impl Event {
    pub fn new(time: f64, kind: impl Into<EventKind>, actor: usize, target: usize) -> Event {
        Event { time, kind: kind.into(), actor: actor as u32, target: target as u32, weapon: None }
    }
}
