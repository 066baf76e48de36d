//! One moment of a recording, and the words and measures in which a debrief tells of it.

use sparrer_view::{SeatInfo, figure};
use sparrer_world::{Backdrop, Entity, Senses, Shape};

#[derive(Clone, Default)]
pub(super) struct Moment {
    pub time: f64,
    pub entities: Vec<Entity>,
    /// The trainee's.
    pub senses: Option<Senses>,
}

impl Moment {
    pub fn entity(&self, id: u32) -> Option<Entity> {
        self.entities.iter().find(|entity| entity.id == id).copied()
    }
}

pub(super) fn range(one: &Entity, other: &Entity) -> f64 {
    (one.x - other.x).hypot(one.y - other.y).hypot(one.altitude - other.altitude)
}

pub(super) fn degrees(angle: f64) -> String {
    format!("{:.0}°", angle.to_degrees())
}

pub(super) struct Wording {
    pub backdrop: Backdrop,
    pub sides: Vec<String>,
    pub seats: Vec<SeatInfo>,
    /// In another program's recording, one that is on neither side need not be neutral. These are.
    pub neutrals: Option<Vec<u32>>,
}

impl Wording {
    /// As the map has it.
    pub fn name(&self, id: u32, shape: Option<Shape>) -> String {
        let (seat, groups) = (self.seats.get(id as usize), &self.backdrop.groups);
        let own = seat
            .map(|seat| seat.name.clone())
            .or_else(|| groups.iter().find_map(|group| group.name_of(id as usize)));
        own.unwrap_or_else(|| match shape {
            Some(Shape::Site) => format!("site {}", id as usize - self.seats.len() + 1),
            shape => format!("{} {id}", shape.map_or("item", Shape::name)),
        })
    }

    pub fn name_of(&self, entity: &Entity) -> String {
        self.name(entity.id, Some(entity.shape))
    }

    pub fn group_of(&self, id: u32) -> Option<String> {
        self.backdrop
            .groups
            .iter()
            .find(|group| group.ids.contains(&(id as usize)))
            .map(|group| group.name.clone())
    }

    pub fn is_neutral(&self, entity: &Entity) -> bool {
        let is_bystander = self.backdrop.look_of(entity.shape).is_some_and(|look| look.is_neutral);
        self.neutrals.as_ref().map_or(entity.side.is_none() || is_bystander, |all| all.contains(&entity.id))
    }

    pub fn side_of(&self, entity: &Entity) -> String {
        let own = entity.side.and_then(|side| self.sides.get(usize::from(side)));
        own.map_or(if self.is_neutral(entity) { "neutral" } else { "other" }, String::as_str).into()
    }

    /// How far the first must turn to point at the second.
    pub fn off_nose(&self, own: &Entity, other: &Entity) -> f64 {
        let ([zero, quarter], (sin, cos)) = (self.backdrop.axes.headings, own.heading.sin_cos());
        let ([east, north], [dx, dy]) =
            ([0, 1].map(|axis| zero[axis] * cos + quarter[axis] * sin), [other.x - own.x, other.y - own.y]);
        (east * dy - north * dx).atan2(east * dx + north * dy).abs()
    }

    pub fn length(&self, length: f64) -> String {
        let units = &self.backdrop.length_units;
        let unit = units.iter().find(|(_, size)| length >= size / 2.0).or(units.last());
        let (name, size) = unit.map_or(("", 1.0), |(name, size)| (name.as_str(), *size));
        let decimals = usize::from(length / size < 100.0);
        format!("{:.decimals$} {name}", length / size).trim_end().into()
    }

    pub fn duration(&self, time: f64) -> String {
        let rounded = if time < 1.0 { time } else { time.round() };
        format!("{} {}", figure((rounded * 10.0).round() / 10.0), self.backdrop.time_unit).trim_end().into()
    }

    pub fn clock(&self, time: f64) -> String {
        sparrer_view::clock(&self.backdrop, time)
    }
}
