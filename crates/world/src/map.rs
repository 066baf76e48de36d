//! How a world would have a side's play laid out: two measures of a situation, and a name for what is done in it.

use crate::{Command, Senses};

type Namer = Box<dyn Fn(&Senses, &Command) -> &'static str + Send + Sync>;

pub struct ActionMap {
    pub title: &'static str,
    pub x: MapAxis,
    pub y: MapAxis,
    /// Names an update's last command. With none, the running goal's name is mapped.
    pub name: Option<Namer>,
}

pub struct MapAxis {
    pub label: &'static str,
    /// The name of one of the role's units.
    pub unit: &'static str,
    /// NaN leaves the situation off the map.
    pub read: Box<dyn Fn(&Senses) -> f64 + Send + Sync>,
}

impl MapAxis {
    pub fn new(
        label: &'static str,
        unit: &'static str,
        read: impl Fn(&Senses) -> f64 + Send + Sync + 'static,
    ) -> Self {
        MapAxis { label, unit, read: Box::new(read) }
    }
}
