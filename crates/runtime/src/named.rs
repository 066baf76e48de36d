//! Sensors by name. A name that the role lacks, or a value that is not finite, is an error.

use crate::Senses;
use sparrer_lang::{Role, Type, suggest};
use std::sync::Arc;

/// Any error. Its text is for people, and may change.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

const NO_ROLE: &str = "these senses are for no role";

fn finite(name: &str, value: f64) -> Result<f64, Failure> {
    if value.is_finite() { Ok(value) } else { Err(format!("the sensor `{name}` is {value}").into()) }
}

impl Senses {
    /// The seat that senses. Seats count from 0, through all sides in their order.
    pub fn seat(&self) -> usize {
        self.seat
    }

    /// Sets a sensor that is a bool or a quantity.
    pub fn set(&mut self, sensor: &str, value: f64) -> Result<(), Failure> {
        self.lay_out();
        let own = &self.role.as_ref().ok_or(NO_ROLE)?.sensors[Role::COMMON_SLOTS..];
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
        self.lay_out();
        let role = self.role.as_ref().ok_or(NO_ROLE)?;
        let list = role.lists.iter().position(|list| list.0 == name);
        let (kind, slot) = match (list, role.sensor(name).map(|sensor| (sensor.ty, sensor.slot))) {
            (Some(list), _) => (role.lists[list].1, 0),
            (None, Some((Type::Handle(kind), slot))) => (kind, usize::from(slot)),
            _ => {
                let things = role.sensors.iter().filter(|sensor| matches!(sensor.ty, Type::Handle(_)));
                let lists = role.lists.iter().map(|list| list.0.as_str());
                let help = suggest(name, lists.chain(things.map(|thing| thing.name.as_str())));
                return Err(format!("the role has no list or thing `{name}`; {help}").into());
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
        let (Some(list), width) = (list, thing.len()) else {
            self.readings[slot..][..thing.len()].copy_from_slice(&thing);
            return Ok(());
        };
        let items = self.lists[list].clone();
        if self.readings[items.clone()].iter().step_by(width).any(|other| *other == thing[0]) {
            return Err(format!("`{name}` has two items with the id {id}").into());
        }
        self.readings.splice(items.end..items.end, thing);
        self.lists[list].end += width;
        self.lists[list + 1..].iter_mut().for_each(|later| *later = later.start + width..later.end + width);
        Ok(())
    }
}

#[doc(hidden)]
impl Senses {
    /// Says whose names [`Senses::set`] takes.
    #[inline]
    pub fn address(&mut self, seat: usize, role: &Arc<Role>) {
        self.seat = seat;
        if !self.role.as_ref().is_some_and(|own| Arc::ptr_eq(own, role)) {
            self.role = Some(role.clone());
        }
    }

    /// Makes room for every sensor. NaN is not set.
    fn lay_out(&mut self) {
        let Some(role) = self.role.as_ref().filter(|_| !self.is_by_name) else { return };
        for sensor in &role.sensors[Role::COMMON_SLOTS..] {
            self.readings.push(f64::NAN);
            if let Type::Handle(kind) = sensor.ty {
                self.readings.extend(role.kinds[usize::from(kind)].unknown());
            }
        }
        self.lists.resize(role.lists.len(), self.readings.len()..self.readings.len());
        self.is_by_name = true;
    }

    /// Of the plain sensors whose slots are wanted. A table of readers leaves none out.
    #[inline]
    pub fn check_complete(&mut self, is_wanted: impl Fn(usize) -> bool) -> Result<(), Failure> {
        if !self.is_by_name && (self.readings.len() > Role::COMMON_SLOTS || !self.lists.is_empty()) {
            return Ok(());
        }
        self.lay_out();
        let own = self.role.as_ref().ok_or(NO_ROLE)?.sensors[Role::COMMON_SLOTS..].iter();
        let unset = own
            .filter(|sensor| !matches!(sensor.ty, Type::Handle(_)))
            .find(|sensor| self.readings[usize::from(sensor.slot)].is_nan() && is_wanted(sensor.slot.into()));
        unset.map_or(Ok(()), |sensor| Err(format!("the sensor `{}` was not set", sensor.name).into()))
    }
}
