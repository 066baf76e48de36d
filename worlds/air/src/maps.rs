//! The pairs of sensors over which a pilot's goals are worth mapping.

use crate::readings::CONTACT;
use crate::role::fighter_role;
use sparrer_world::{ActionMap, MapAxis};

/// A field of the first of `hostiles`, which is the nearest.
fn of_nearest(label: &'static str, unit: &'static str, field: &str) -> MapAxis {
    let offset = 1 + CONTACT.iter().position(|row| row.name == field).expect("a contact has this field");
    MapAxis::new(label, unit, move |senses| {
        senses.readings[senses.lists[0].clone()].get(offset).copied().unwrap_or(f64::NAN)
    })
}

pub(crate) fn of_fighter() -> Vec<ActionMap> {
    let range = || of_nearest("range to the nearest hostile", "nm", "range");
    let altitude = usize::from(fighter_role().sensor("self.altitude").expect("a fighter has one").slot);
    let map = |title, y| ActionMap { title, x: range(), y, name: None };
    vec![
        map("Its goal, by the hostile's aspect", of_nearest("its aspect; 0 is head-on", "deg", "aspect")),
        map(
            "Its goal, by its own altitude",
            MapAxis::new("altitude", "ft", move |senses| senses.readings[altitude]),
        ),
    ]
}
