//! Sensors by name, laid out as a brain reads them. A name that the role lacks, or a value that is not finite, is an error.

use super::Failure;
use sparrer_lang::{Role, Type, suggest};
use std::sync::Arc;

/// What one agent senses at one update. Values are in base units, and a bool is 0 or 1.
pub struct Senses {
    role: Arc<Role>,
    /// Those before the lists. NaN is not set.
    readings: Vec<f64>,
    lists: Vec<Vec<f64>>,
}

fn finite(name: &str, value: f64) -> Result<f64, Failure> {
    if value.is_finite() { Ok(value) } else { Err(format!("the sensor `{name}` is {value}").into()) }
}

impl Senses {
    pub fn new(role: &Arc<Role>) -> Senses {
        let mut senses =
            Senses { role: role.clone(), readings: Vec::new(), lists: vec![Vec::new(); role.lists.len()] };
        senses.clear();
        senses
    }

    pub fn clear(&mut self) {
        self.readings.clear();
        for sensor in &self.role.sensors {
            self.readings.push(f64::NAN);
            if let Type::Handle(kind) = sensor.ty {
                let fields = self.role.kinds[usize::from(kind)].fields.iter();
                self.readings.extend(fields.map(|field| if field.ty == Type::Bool { 0.0 } else { f64::NAN }));
            }
        }
        self.lists.iter_mut().for_each(Vec::clear);
    }

    /// Sets a sensor that is a bool or a quantity.
    pub fn set(&mut self, sensor: &str, value: f64) -> Result<(), Failure> {
        let own = &self.role.sensors[Role::COMMON_SLOTS..];
        match own.iter().find(|known| known.name == sensor) {
            Some(known) if matches!(known.ty, Type::Handle(_)) => {
                Err(format!("`{sensor}` is a thing, with fields").into())
            }
            Some(known) => finite(sensor, value).map(|value| self.readings[usize::from(known.slot)] = value),
            None => {
                let help = suggest(sensor, own.iter().map(|known| known.name.as_str()));
                Err(format!("the role has no sensor `{sensor}`; {help}").into())
            }
        }
    }

    /// Adds an item to a list, or sets a sensor that names a thing, with all of its fields.
    /// The id stands for the same thing at every update. A thing that is never set is not known.
    pub fn add(&mut self, name: &str, id: u32, fields: &[(&str, f64)]) -> Result<(), Failure> {
        let role = &self.role;
        let list = role.lists.iter().position(|list| list.0 == name);
        let (kind, slot) = match (list, role.sensor(name).map(|sensor| (sensor.ty, sensor.slot))) {
            (Some(list), _) => (role.lists[list].1, 0),
            (None, Some((Type::Handle(kind), slot))) => (kind, usize::from(slot)),
            _ => {
                let things = role.sensors.iter().filter(|sensor| matches!(sensor.ty, Type::Handle(_)));
                let known = role
                    .lists
                    .iter()
                    .map(|list| list.0.as_str())
                    .chain(things.map(|thing| thing.name.as_str()));
                return Err(
                    format!("the role has no list or thing `{name}`; {}", suggest(name, known)).into()
                );
            }
        };
        let wanted = &role.kinds[usize::from(kind)].fields;
        if let Some((field, _)) =
            fields.iter().find(|(field, _)| wanted.iter().all(|known| known.name != *field))
        {
            let help = suggest(field, wanted.iter().map(|known| known.name.as_str()));
            return Err(format!("`{name}` has no field `{field}`; {help}").into());
        }
        let values = wanted.iter().map(|field| match fields.iter().find(|given| given.0 == field.name) {
            Some((_, value)) if value.is_finite() => Ok(*value),
            Some((_, value)) => finite(&format!("{name}.{}", field.name), *value),
            None => Err(format!("`{name}` lacks its field `{}`", field.name).into()),
        });
        let thing: Vec<f64> = [Ok(f64::from(id))].into_iter().chain(values).collect::<Result<_, _>>()?;
        match list.map(|list| &mut self.lists[list]) {
            Some(items) if items.iter().step_by(thing.len()).any(|other| *other == thing[0]) => {
                return Err(format!("`{name}` has two items with the id {id}").into());
            }
            Some(items) => items.extend(thing),
            None => self.readings[slot..][..thing.len()].copy_from_slice(&thing),
        }
        Ok(())
    }

    /// Of the plain sensors whose slots are wanted.
    pub fn check_complete(&self, is_wanted: impl Fn(usize) -> bool) -> Result<(), Failure> {
        let mut own = self.role.sensors[Role::COMMON_SLOTS..]
            .iter()
            .filter(|sensor| !matches!(sensor.ty, Type::Handle(_)));
        let unset = own
            .find(|sensor| self.readings[usize::from(sensor.slot)].is_nan() && is_wanted(sensor.slot.into()));
        unset.map_or(Ok(()), |sensor| Err(format!("the sensor `{}` was not set", sensor.name).into()))
    }

    pub fn values(&self) -> impl Iterator<Item = f64> {
        self.readings[Role::COMMON_SLOTS..].iter().chain(self.lists.iter().flatten()).copied()
    }

    /// After the readings that every role has.
    pub fn append_to(&self, senses: &mut sparrer_world::Senses) {
        senses.readings.extend(&self.readings[Role::COMMON_SLOTS..]);
        self.lists.iter().for_each(|items| senses.list(|senses| senses.readings.extend(items)));
    }
}
