//! What a world states about its picture, as data. All of it may be left out: pages then go by its roles' units, and by what moves.

use crate::frame::{Mark, Shape, is_default};
use serde::{Deserialize, Serialize};
use sparrer_lang::{Role, Type};

/// What stays still during an episode.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Backdrop {
    /// Sparrer fills it in.
    pub world: String,
    pub axes: Axes,
    /// The width and height of the ground, all of which stays in view. Without it, the ground is a grid.
    #[serde(skip_serializing_if = "is_default")]
    pub board: Option<[f64; 2]>,
    /// The board's least x and y.
    #[serde(skip_serializing_if = "is_default")]
    pub corner: [f64; 2],
    /// The sector that each seat's entity senses.
    #[serde(skip_serializing_if = "is_default")]
    pub radar: Option<Radar>,
    #[serde(skip_serializing_if = "is_default")]
    pub marks: Vec<Mark>,
    /// How shapes are drawn. One that has no look is an arrow if it has a heading, and else a dot.
    pub looks: Vec<Look>,
    /// One for each side, as `#rrggbb`.
    pub colours: Vec<String>,
    /// For the map's scale, each with its size in base units, the longest first.
    pub length_units: Vec<(String, f64)>,
    /// The name of the base unit of time. `s` is shown as minutes and seconds.
    pub time_unit: String,
    /// How much of the world's time a replay plays in a second.
    pub pace: Option<f64>,
    /// How much of the world's time a trail shows.
    pub trail: Option<f64>,
    /// What is kept in view around the board, or else around each entity as it moves. With neither, the map holds the whole episode.
    pub room: Option<f64>,
    /// The map then follows only those that are there now, and takes less room while they are near and slow.
    #[serde(skip_serializing_if = "is_default")]
    pub follows_closely: bool,
    /// A line at the foot of the map.
    pub caption: String,
    pub cockpit: Cockpit,
    /// Sparrer fills them in.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "is_default")]
    pub groups: Vec<crate::Group>,
}

impl Backdrop {
    /// A ground from its least x and y to its greatest.
    pub fn board(from: [f64; 2], to: [f64; 2]) -> Backdrop {
        Backdrop { board: Some([to[0] - from[0], to[1] - from[1]]), corner: from, ..Backdrop::default() }
    }

    /// For aircraft, missiles and sites as ACMI and DIS have them: in metres and seconds, with north up.
    pub fn of_flights() -> Backdrop {
        const NM: f64 = 1852.0;
        Backdrop {
            axes: Axes::COMPASS,
            looks: vec![Look::new(Shape::Aircraft, Glyph::Aircraft)],
            length_units: vec![("nm".into(), NM), ("m".into(), 1.0)],
            time_unit: "s".into(),
            pace: Some(1.0),
            trail: Some(60.0),
            room: Some(14.0 * NM),
            ..Backdrop::default()
        }
    }

    pub fn axes(self, axes: Axes) -> Backdrop {
        Backdrop { axes, ..self }
    }

    pub fn mark(mut self, mark: Mark) -> Backdrop {
        self.marks.push(mark);
        self
    }

    pub fn look(mut self, look: Look) -> Backdrop {
        self.looks.push(look);
        self
    }

    /// With what was left out taken from a role's units and period.
    pub fn completed(mut self, role: &Role) -> Backdrop {
        if self.length_units.is_empty() {
            let usual = role.usual_unit(Type::LENGTH).map(|unit| &role.units[usize::from(unit)]);
            self.length_units.extend(usual.map(|unit| (unit.name.clone(), unit.scale)));
        }
        if self.time_unit.is_empty() {
            let base = role.units.iter().find(|unit| unit.ty == Type::DURATION && unit.scale == 1.0);
            self.time_unit.extend(base.map(|unit| &*unit.name));
        }
        let period = role.table.period;
        self.pace.get_or_insert(if self.time_unit == "s" { (10.0 * period).max(1.0) } else { 20.0 * period });
        self
    }

    pub fn look_of(&self, shape: Shape) -> Option<&Look> {
        self.looks.iter().find(|look| look.shape == shape)
    }
}

/// Which way y and headings point.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axes {
    pub y_is_down: bool,
    /// The x and y of a step at a heading of zero, and of one at a quarter turn.
    pub headings: [[f64; 2]; 2],
}

impl Axes {
    /// The default: y is up, and headings turn from x towards y, as `atan2(y, x)` does.
    pub const GRAPH: Axes = Axes { y_is_down: false, headings: [[1.0, 0.0], [0.0, 1.0]] };
    /// The same with y down.
    pub const SCREEN: Axes = Axes { y_is_down: true, ..Axes::GRAPH };
    /// y is north and up, and headings turn from north towards east.
    pub const COMPASS: Axes = Axes { y_is_down: false, headings: [[0.0, 1.0], [1.0, 0.0]] };
}

impl Default for Axes {
    fn default() -> Axes {
        Axes::GRAPH
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Radar {
    pub range: f64,
    /// To each side of the heading.
    pub half_angle: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Glyph {
    #[default]
    Dot,
    Ring,
    Arrow,
    Aircraft,
    Missile,
    Site,
}

/// How the entities of one shape are drawn, and what they count as.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Look {
    pub shape: Shape,
    pub glyph: Glyph,
    /// As `#rrggbb`, in place of its side's.
    pub colour: Option<String>,
    /// Of a dot or a ring, in the world's lengths. Any other glyph is about so large, within what can be seen.
    pub radius: Option<f64>,
    /// It shows only where it is, with no label or trail, and leaves a speck when it goes. That suits a crowd.
    pub is_plain: bool,
    /// It is a bystander, though it may have a side and a brain. A debrief counts a shot at it as a breach.
    #[serde(skip_serializing_if = "is_default")]
    pub is_neutral: bool,
    /// What their number is called, as `living runners`. The map then tells it, and pages plot it over time.
    pub counted_as: Option<String>,
    /// What its path is called. Pages then plot it from start to end.
    pub tracked_as: Option<String>,
    /// What the map says while some of those that are counted are left, and once none is. `{count}` and `{time}` are filled in.
    pub standing: Option<[String; 2]>,
    /// The things and lists among a role's sensors that are of this shape, for the map of what a seat knows.
    pub sensed_as: Vec<String>,
}

impl Look {
    pub fn new(shape: impl Into<Shape>, glyph: Glyph) -> Look {
        Look { shape: shape.into(), glyph, ..Look::default() }
    }

    pub fn colour(self, colour: &str) -> Look {
        Look { colour: Some(colour.into()), ..self }
    }

    pub fn radius(self, radius: f64) -> Look {
        Look { radius: Some(radius), ..self }
    }

    pub fn plain(self) -> Look {
        Look { is_plain: true, ..self }
    }

    pub fn neutral(self) -> Look {
        Look { is_neutral: true, ..self }
    }

    pub fn counted_as(self, name: &str) -> Look {
        Look { counted_as: Some(name.into()), ..self }
    }

    pub fn tracked_as(self, name: &str) -> Look {
        Look { tracked_as: Some(name.into()), ..self }
    }

    pub fn sensed_as(mut self, name: &str) -> Look {
        self.sensed_as.push(name.into());
        self
    }
}

/// What somebody who takes a seat is shown of its sensors, beside the time and the heading.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cockpit {
    pub dials: Vec<Dial>,
    /// Sensed things with the fields `known` and `bearing`, each with its word, the gravest first.
    pub alarms: Vec<(String, String)>,
    /// How much of the world's time a game may play in a second, the usual first.
    pub paces: Vec<f64>,
    /// The lists of contacts that are not known to be hostile, each with its word. The first is of those that are not known at all.
    #[serde(skip_serializing_if = "is_default")]
    pub identities: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dial {
    pub label: String,
    pub sensor: String,
    /// What follows the number, and its size in base units.
    pub unit: (String, f64),
}

impl Dial {
    pub fn new(label: &str, sensor: &str, (unit, size): (&str, f64)) -> Dial {
        Dial { label: label.into(), sensor: sensor.into(), unit: (unit.into(), size) }
    }
}
