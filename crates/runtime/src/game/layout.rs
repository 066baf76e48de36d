//! Takes a game's senses, which are one run of numbers, and checks them against the role.
//! They are the sensors in order, and then for each list the count of its items, and those. A thing is its id, then its fields.

use super::{Error, Result};
use crate::{Digest, Senses};
use sparrer_lang::{Kind, Role, Type};
use std::ops::Range;

const MOST_NUMBERS: usize = 1_000_000;

pub struct Layout {
    /// The name of each number before the lists.
    pub sensors: Vec<String>,
    /// The slots of the bools among those.
    bools: Vec<usize>,
    /// The slots of each sensor that names a thing.
    things: Vec<Range<usize>>,
    lists: Vec<List>,
    /// Stands for all that a game's code depends on: the order, names and types of senses and actions.
    pub digest: String,
}

struct List {
    name: String,
    width: usize,
    /// Where the bools lie within an item.
    bools: Vec<usize>,
}

#[inline]
fn is_whole(number: f64) -> bool {
    f64::from(number as u32) == number
}

#[inline]
fn settle_bools(bools: &[usize], readings: &mut [f64]) {
    for &slot in bools {
        if readings[slot].is_nan() {
            readings[slot] = 0.0;
        }
    }
}

#[doc(hidden)]
pub fn layout_of(role: &Role) -> String {
    let type_name = |ty: Type| match ty {
        Type::Handle(kind) => role.kinds[usize::from(kind)].name.clone(),
        _ => ty.to_string(),
    };
    let mut digest = Digest::of_text(role.name());
    let mut note = |what: &str, name: &str, ty: Type| {
        digest.word(Digest::of_text(&format!("{what} {name}: {}", type_name(ty))).0);
    };
    for Kind { name, fields } in &role.kinds {
        fields.iter().for_each(|field| note(name, &field.name, field.ty));
    }
    role.sensors[Role::COMMON_SLOTS..].iter().for_each(|sensor| note("sensor", &sensor.name, sensor.ty));
    role.lists.iter().for_each(|(name, kind)| note("list", name, Type::Handle(*kind)));
    for action in &role.actions {
        note("action", &action.name, Type::Bool);
        action.arguments.iter().for_each(|argument| note("argument", "", argument.ty));
    }
    digest.to_string()
}

impl Layout {
    pub fn of(role: &Role) -> Layout {
        let (mut sensors, mut bools, mut things) =
            (vec![String::new(); role.sensor_slots], Vec::new(), Vec::new());
        for (field, slot) in role.columns() {
            bools.extend((field.ty == Type::Bool).then_some(slot));
            sensors[slot] = field.name;
        }
        for sensor in &role.sensors {
            if let (Type::Handle(kind), slot) = (sensor.ty, usize::from(sensor.slot)) {
                sensors[slot].clone_from(&sensor.name);
                things.push(slot..slot + role.kinds[usize::from(kind)].width());
            }
        }
        let lists = role.lists.iter().map(|(name, kind)| {
            let kind = &role.kinds[usize::from(*kind)];
            let bools = (1..).zip(&kind.fields).filter(|(_, field)| field.ty == Type::Bool);
            List { name: name.clone(), width: kind.width(), bools: bools.map(|(at, _)| at).collect() }
        });
        let sensors = sensors.split_off(Role::COMMON_SLOTS);
        Layout { sensors, bools, things, lists: lists.collect(), digest: layout_of(role) }
    }

    /// Adds them to senses that have just been begun. `ids` is room to work in.
    #[inline]
    pub fn read(&self, numbers: &[f64], senses: &mut Senses, ids: &mut Vec<u32>) -> Result<()> {
        let fitting = numbers.split_at_checked(self.sensors.len()).filter(|_| numbers.len() <= MOST_NUMBERS);
        let (sensors, mut rest) = fitting.ok_or_else(|| self.miscount(numbers))?;
        let Senses { readings, lists, .. } = senses;
        readings.extend_from_slice(sensors);
        for slots in &self.things {
            match readings[slots.start] {
                id if id.is_nan() => readings[slots.clone()].fill(f64::NAN),
                id if is_whole(id) => {}
                id => return Err(bad_id(&self.sensors[slots.start - Role::COMMON_SLOTS], id)),
            }
        }
        settle_bools(&self.bools, readings);
        for list in &self.lists {
            let (&count, after) = rest.split_first().ok_or_else(|| self.miscount(numbers))?;
            let length = (count as usize).checked_mul(list.width).filter(|_| is_whole(count));
            let split = length.and_then(|length| after.split_at_checked(length));
            let (items, after) = split.ok_or_else(|| list.miscount(count, after.len()))?;
            let start = readings.len();
            if !items.is_empty() {
                list.check_ids(items, ids)?;
                readings.extend_from_slice(items);
                readings[start..]
                    .chunks_exact_mut(list.width)
                    .for_each(|item| settle_bools(&list.bools, item));
            }
            lists.push(start..readings.len());
            rest = after;
        }
        if rest.is_empty() { Ok(()) } else { Err(self.miscount(numbers)) }
    }

    #[cold]
    fn miscount(&self, numbers: &[f64]) -> Error {
        let (given, sensors) = (numbers.len(), self.sensors.len());
        if given > MOST_NUMBERS {
            return Error::new(format!("the senses may be at most {MOST_NUMBERS} numbers"));
        }
        let lists = self
            .lists
            .iter()
            .map(|list| format!(", then the count of `{}` and {} for each", list.name, list.width));
        let lists: String = lists.collect();
        Error::new(format!(
            "the senses are {given} numbers, but the role takes {sensors} for its sensors{lists}"
        ))
    }
}

impl List {
    #[inline]
    fn check_ids(&self, items: &[f64], ids: &mut Vec<u32>) -> Result<()> {
        ids.clear();
        for &id in items.iter().step_by(self.width) {
            ids.push(if is_whole(id) { id as u32 } else { return Err(bad_id(&self.name, id)) });
        }
        ids.sort_unstable();
        let twice = ids.windows(2).find(|pair| pair[0] == pair[1]);
        twice.map_or(Ok(()), |pair| {
            Err(Error::new(format!("`{}` has two items with the id {}", self.name, pair[0])))
        })
    }

    #[cold]
    fn miscount(&self, count: f64, left: usize) -> Error {
        let List { name, width, .. } = self;
        Error::new(format!(
            "the senses count {count} items of `{name}`, with {width} numbers each, but {left} numbers follow"
        ))
    }
}

#[cold]
fn bad_id(name: &str, id: f64) -> Error {
    Error::new(format!("an id in `{name}` is {id}, but must be a whole number from 0 to {}", u32::MAX))
}
