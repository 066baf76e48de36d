//! A radar's lock, and what a warning receiver tells of locks, scans and missiles.

use crate::geometry::bearing;
use glam::DVec3;

#[derive(Clone, Copy)]
pub(crate) struct Lock {
    pub target: u32,
    pub since: f64,
    /// False while it is still being made.
    pub is_held: bool,
}

/// A receiver tells only bearings. Of several sources it tells the nearest, as the loudest.
#[derive(Clone, Copy)]
pub(crate) struct Warning {
    pub bearing: f64,
    range: f64,
}

impl From<DVec3> for Warning {
    fn from(way_to_source: DVec3) -> Warning {
        Warning { bearing: bearing(way_to_source), range: way_to_source.length() }
    }
}

impl Warning {
    pub fn hear(heard: &mut Option<Warning>, way_to_source: DVec3) {
        if heard.is_none_or(|louder| way_to_source.length() < louder.range) {
            *heard = Some(way_to_source.into());
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Warnings {
    /// A missile that guides itself.
    pub threat: Option<Warning>,
    /// A lock.
    pub spike: Option<Warning>,
    /// A scan, which is remembered until the next would be due.
    pub paint: Option<Warning>,
    pub painted_at: f64,
}
