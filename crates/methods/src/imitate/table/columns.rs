//! What each heading of a table can stand for, given a sketch, and which values it can hold.

use super::Read;
use Meaning::*;
use sparrer_lang::{Brain, Role, Source, Type, suggest};
use std::cell::Cell;

/// A table names at most this many items of one list.
const MOST_ITEMS: usize = 16;

/// `Choice` is which action was issued, and `Action` whether one was. Items count from 0, and fields from the item's id.
#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Tick,
    Seat,
    Goal,
    Item,
    Choice,
    Sensor { slot: usize },
    Field { list: usize, item: usize, offset: usize },
    Action(usize),
    Argument { action: usize, index: usize },
}

#[derive(Clone)]
pub struct Column {
    pub name: String,
    pub meaning: Meaning,
    pub ty: Type,
    /// Its usual values.
    pub range: Option<[f64; 2]>,
    /// Of the unit in its heading.
    pub scale: Option<f64>,
    pub bare: Cell<Bare>,
}

/// Of a column's numbers that have no unit.
#[derive(Clone, Copy, Default)]
pub struct Bare {
    largest: f64,
    /// By how many those above its range outnumber the others.
    lead: i64,
    /// How many are far too small for its range, and how many are not. Zero is neither.
    tiny: usize,
    others: usize,
}

impl Column {
    pub fn is_quantity(&self) -> bool {
        matches!(self.ty, Type::Quantity(_)) && !matches!(self.meaning, Seat | Goal)
    }

    pub fn is_answer(&self) -> bool {
        matches!(self.meaning, Goal | Choice | Action(_) | Argument { .. })
    }

    /// One of this unit, in base units.
    pub fn scale_of(&self, unit: &str, role: &Role) -> Read<f64> {
        let (name, ty) =
            (unit.trim_matches(['(', ')', '[', ']', '（', '）', ' ']).replace('°', "deg"), self.ty);
        let fitting = || role.units[1..].iter().filter(move |unit| unit.ty == ty);
        let found = fitting().find(|unit| unit.name.eq_ignore_ascii_case(&name)).map(|unit| unit.scale);
        found.or((name == "%" && ty == Type::NUMBER).then_some(0.01)).ok_or_else(|| {
            format!("`{name}` is no unit of {ty}; {}", suggest(&name, fitting().map(|unit| &*unit.name)))
        })
    }

    pub fn set_unit(&mut self, unit: &str, role: &Role) -> Read<()> {
        let refuse = |cause| format!("in the column `{}`, {cause}", self.name);
        self.scale = Some(self.scale_of(unit, role).map_err(refuse)?);
        Ok(())
    }

    pub fn note_bare(&self, number: f64) -> f64 {
        let is_high = self.range.is_some_and(|range| number > 1.1 * range[1]);
        let is_tiny = self.range.is_some_and(|range| number.abs() < range[1] / 200.0);
        self.bare.update(|bare| Bare {
            largest: bare.largest.max(number.abs()),
            lead: bare.lead + if is_high { 1 } else { -1 },
            tiny: bare.tiny + usize::from(is_tiny && number != 0.0),
            others: bare.others + usize::from(!is_tiny),
        });
        number
    }

    /// A bare number is in base units, unless that makes the column too small or too large to be meant.
    pub fn check_bare(&self, role: &Role) -> Read<()> {
        let (name, Bare { largest, lead, tiny, others }) = (&self.name, self.bare.get());
        let units: Vec<_> = role.units.iter().filter(|unit| unit.ty == self.ty).collect();
        // A few large ones, such as 9999 for "far away", do not make the rest metres.
        let is_small = tiny > 3 * others && units.first().is_some_and(|usual| usual.scale != 1.0);
        let is_odd = match self.ty {
            Type::ANGLE => largest > 4.0 * std::f64::consts::PI,
            Type::NUMBER => lead > 0 && self.range == Some([0.0, 1.0]),
            _ => is_small || (lead > 0 && units.iter().any(|unit| unit.scale < 1.0)),
        };
        let units = units.iter().map(|unit| if self.ty == Type::NUMBER { "%" } else { &unit.name });
        let headings = units.map(|unit| format!("`{name} ({unit})`")).collect::<Vec<_>>().join(" or ");
        let sign = match self.range.filter(|_| is_small && others > 0) {
            Some(range) => format!("most of it is below {}", role.show(range[1] / 200.0, self.ty)),
            None => format!("its largest is {}", role.show(largest, self.ty)),
        };
        let error = format!("`{name}` needs a unit: as it is, {sign}; head it {headings}");
        if is_odd { Err(error) } else { Ok(()) }
    }
}

pub fn known(sketch: &Brain) -> Vec<Column> {
    let (role, sensors, mut columns) = (&sketch.role, sketch.role.columns(), Vec::new());
    let mut add = |name: &str, meaning, ty, range| {
        columns.push(Column { name: name.into(), meaning, ty, range, scale: None, bare: Cell::default() })
    };
    for (name, meaning) in [("tick", Tick), ("seat", Seat), ("goal", Goal), ("item", Item)] {
        add(name, meaning, Type::NUMBER, None);
    }
    sensors.iter().for_each(|(field, slot)| add(&field.name, Sensor { slot: *slot }, field.ty, field.range));
    for (action, row) in role.actions.iter().enumerate() {
        add(&row.name, Action(action), Type::Bool, None);
        for (index, argument) in row.arguments.iter().enumerate() {
            // An agent is told to have such a speed or altitude as it can have.
            let own = sensors.iter().find(|own| own.0.name == format!("self.{}", argument.name));
            let name = format!("{}.{}", row.name, argument.name);
            add(&name, Argument { action, index }, argument.ty, own.and_then(|own| own.0.range));
        }
    }
    let types: Vec<_> = role.actions.iter().flat_map(|row| &row.arguments).map(|one| one.ty).collect();
    let is_one_control = role.actions.len() == 1 && types == [Type::NUMBER];
    add("action", if is_one_control { Action(0) } else { Choice }, Type::Bool, None);
    for (list, (name, kind)) in role.lists.iter().enumerate() {
        let source = Some(Source::Sensed(list));
        let goals = sketch.goals.iter().filter(|goal| goal.list.map(|of| of.source) == source);
        let items = goals.flat_map(|goal| &goal.item);
        let firsts = items.map(|item| &item.name).chain([name]).map(|prefix| (prefix.clone(), 0));
        let numbered = (0..MOST_ITEMS).map(|item| (format!("{name}.{}", item + 1), item));
        for (prefix, item) in firsts.chain(numbered) {
            for (field, offset) in role.kinds[usize::from(*kind)].fields.iter().zip(1..) {
                add(&format!("{prefix}.{}", field.name), Field { list, item, offset }, field.ty, field.range);
            }
        }
    }
    columns
}
