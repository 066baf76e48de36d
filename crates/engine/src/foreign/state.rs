//! How one episode stands after a reset or a step.

use super::{Description, Happening};
use sparrer_lang::{Role, Type};
use sparrer_world::{ActionStatus, Failure, Phase, Senses};
use std::ops::Range;
use std::sync::Arc;

#[derive(PartialEq)]
pub struct State {
    /// One for each seat. At the end there may be none.
    pub seats: Vec<Sensed>,
    pub phase: Phase,
    /// One for each action, or none.
    pub statuses: Vec<ActionStatus>,
    pub events: Vec<Happening>,
}

#[derive(PartialEq)]
pub enum Sensed {
    Absent,
    Waiting,
    Now(Readings),
}

/// Those after the ones that every role has.
pub struct Readings {
    values: Vec<f64>,
    lists: Vec<Range<usize>>,
}

impl PartialEq for Readings {
    /// What is not known is NaN.
    fn eq(&self, other: &Readings) -> bool {
        self.lists == other.lists
            && self.values.iter().map(|it| it.to_bits()).eq(other.values.iter().map(|it| it.to_bits()))
    }
}

impl Readings {
    pub fn add_to(&self, senses: &mut Senses) {
        senses.readings.extend_from_slice(&self.values);
        senses.lists.clone_from(&self.lists);
    }

    /// From a role's readings in their order, with the count of its items before each list.
    pub fn in_order(role: &Role, numbers: Vec<f64>) -> Result<Readings, Failure> {
        const MISFIT: &str = "these readings are not those of the role";
        if let Some(at) = numbers.iter().position(|number| !number.is_finite()) {
            let column = role.columns().into_iter().find(|(_, slot)| *slot == Role::COMMON_SLOTS + at);
            let name = column
                .map_or("an item of a list".into(), |(field, _)| format!("the sensor `{}`", field.name));
            return Err(format!("{name} is {}", numbers[at]).into());
        }
        let (mut values, mut lists, mut end) = (numbers, Vec::new(), role.sensor_slots - Role::COMMON_SLOTS);
        for (_, kind) in &role.lists {
            let count = (end < values.len()).then(|| values.remove(end)).ok_or(MISFIT)? as usize;
            let start = end;
            end = start.saturating_add(count.saturating_mul(role.kinds[usize::from(*kind)].width()));
            lists.push(Role::COMMON_SLOTS + start..Role::COMMON_SLOTS.saturating_add(end));
        }
        if end == values.len() { Ok(Readings { values, lists }) } else { Err(MISFIT.into()) }
    }
}

impl Description {
    fn role_of(&self, seat: usize) -> Result<&Arc<Role>, Failure> {
        let side = self
            .side_of(seat)
            .ok_or_else(|| format!("it gave senses for more than its {} seats", self.seats()))?;
        Ok(&self.sides[side].role)
    }

    /// `fill` sets the seat's sensors by their names.
    pub fn sensed_by_name(
        &self,
        seat: usize,
        fill: impl FnOnce(&mut Senses) -> Result<(), Failure>,
    ) -> Result<Sensed, Failure> {
        let mut senses = Senses::default();
        senses.begin(0.0, 0.0, 0.0);
        senses.address(seat, self.role_of(seat)?);
        match fill(&mut senses).and_then(|()| senses.check_complete(|_| true)) {
            Ok(()) => Ok(Sensed::Now(Readings {
                values: senses.readings.split_off(Role::COMMON_SLOTS),
                lists: senses.lists,
            })),
            Err(cause) if self.seats() > 1 => Err(format!("for seat {seat}, {cause}").into()),
            Err(cause) => Err(cause),
        }
    }

    pub fn sensed_in_order(&self, seat: usize, numbers: Vec<f64>) -> Result<Sensed, Failure> {
        Readings::in_order(self.role_of(seat)?, numbers).map(Sensed::Now)
    }

    /// Whether each argument of an action is a bool, a thing's id, or else a quantity.
    pub(super) fn argument_types(&self, seat: usize, action: &str) -> impl Iterator<Item = Type> {
        let action =
            self.role_of(seat).ok().and_then(|role| role.actions.iter().find(|known| known.name == action));
        action.into_iter().flat_map(|action| action.arguments.iter().map(|argument| argument.ty))
    }
}
