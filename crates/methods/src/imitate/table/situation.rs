//! One row as a situation: what was sensed, and what was done in it.

use super::columns::{Column, Meaning, Meaning::*};
use super::{Heading, Read};
use crate::imitate::demo::Shown;
use sparrer_files::table::{Numeral, Row, clean, truth};
use sparrer_lang::{Brain, Type, suggest};
use sparrer_world::{Command, Senses};
use std::collections::BTreeMap;

pub struct Reader<'a> {
    pub sketch: &'a Brain,
    pub heading: &'a Heading,
    /// The decimal marks that the table's numbers tell.
    pub marks: Vec<char>,
    pub separator: u8,
}

fn refusal(column: &Column, text: &str, wanted: &str) -> String {
    format!("`{}` must be {wanted}, not `{text:.40}`", column.name)
}

impl Reader<'_> {
    /// With its time, or NaN.
    pub fn situation(&self, row: &Row) -> Read<(Shown, f64)> {
        let width = self.heading.columns.len();
        if row.cells.iter().skip(width).any(|text| !clean(text).is_empty()) {
            return Err(format!("this row has {} cells, but the heading has {width}", row.cells.len()));
        }
        let (mut values, mut goal, mut item_cells) = (Vec::new(), None, Vec::new());
        let (role, is_typed) = (&self.sketch.role, !self.heading.is_ours);
        for (text, column) in self.heading.cells(&row.cells) {
            let refuse = |wanted: String| refusal(column, text, &wanted);
            match (column.meaning, column.ty, truth(text)) {
                (Seat, ..) => {}
                (Goal, ..) => goal = self.goal(text)?,
                (Choice, ..) => values.extend(self.choice(text).map_err(refuse)?),
                (Argument { action, .. }, Type::Handle(_), Some(is_issued)) if is_typed && text != "1" => {
                    values.extend([(Action(action), is_issued.into()), (column.meaning, f64::NAN)])
                }
                (meaning, Type::Bool, Some(truth)) => values.push((meaning, truth.into())),
                (_, Type::Bool, None) => return Err(refuse("true or false, or 1 or 0".into())),
                (meaning, ty, _) => {
                    let number = self.number(text, column).map_err(refuse)?;
                    let is_item = meaning == Item || role.lists.iter().any(|list| ty == Type::Handle(list.1));
                    item_cells.extend((is_item && is_typed).then_some((number, column, text)));
                    values.push((meaning, number));
                }
            }
        }
        let value_of = |meaning: Meaning| values.iter().find(|pair| pair.0 == meaning).map(|pair| pair.1);
        let (senses, items) = self.senses(&values);
        let stray = item_cells.into_iter().find(|cell| !items.is_empty() && !items.contains(&cell.0));
        if let Some((_, column, text)) = stray {
            return Err(refusal(column, text, "the number of one of this row's items"));
        }
        let item = value_of(Item).filter(|_| !items.is_empty()).map(|item| item as u32);
        let goal = goal.map(|goal| (goal, item.filter(|_| self.sketch.goals[goal].list.is_some())));
        let (mut commands, mut withheld) = (Vec::new(), Vec::new());
        for (action, own) in role.actions.iter().enumerate() {
            let meanings = || (0..own.arguments.len()).map(|index| Argument { action, index });
            let is_empty = |meaning| value_of(meaning).is_none();
            if value_of(Action(action)) == Some(0.0) {
                withheld.extend(is_typed.then_some(action as u16));
            } else if !(is_empty(Action(action)) && meanings().all(is_empty)) {
                if let Some(at) = meanings().position(|one| is_empty(one) && self.heading.has(one)) {
                    let name = format!("{}.{}", own.name, own.arguments[at].name);
                    return Err(format!("`{name}` is empty, though this row has the action"));
                }
                let arguments = meanings().map(|meaning| value_of(meaning).unwrap_or(f64::NAN));
                commands.push(Command::new(action as u16, &arguments.collect::<Vec<_>>()));
            }
        }
        let time = value_of(Tick).or(value_of(Sensor { slot: 0 })).unwrap_or(f64::NAN);
        Ok((Shown { senses, commands, withheld, goal, line: Some(row.line) }, time))
    }

    /// An error says what the cell must be.
    fn number(&self, text: &str, column: &Column) -> Read<f64> {
        let (role, numeral) = (&self.sketch.role, Numeral::of(text).ok_or("a number")?);
        let number = numeral.value(&self.marks, self.separator)?;
        let value = match (numeral.unit, column.scale) {
            ("", None) => column.note_bare(number),
            ("", Some(scale)) => number * scale,
            (unit, _) => number * column.scale_of(unit, role).map_err(|why| format!("a number ({why})"))?,
        };
        let sensor = role.sensors.iter().find(|sensor| column.meaning == Sensor { slot: sensor.slot.into() });
        // Rounding may take a value just past its bounds, and an angle wraps.
        let is_bound = !self.heading.is_ours && column.ty != Type::ANGLE;
        match sensor.and_then(|sensor| sensor.bounds).filter(|_| is_bound) {
            Some([low, high]) if value < low - 0.01 * low.abs() || value > high + 0.01 * high.abs() => {
                Err(format!("from {} to {}", role.show(low, column.ty), role.show(high, column.ty)))
            }
            _ => Ok(value),
        }
    }

    /// Whether each action is issued. Those of a discrete space go by their numbers, too.
    fn choice(&self, text: &str) -> Read<impl Iterator<Item = (Meaning, f64)>> {
        let actions = &self.sketch.role.actions;
        let is_discrete = actions.iter().all(|action| action.arguments.is_empty());
        let number = text.replace(',', ".").parse::<f64>().ok().filter(|_| is_discrete);
        let name = text.replace(' ', "_");
        let is_meant =
            |at: &usize| actions[*at].name.eq_ignore_ascii_case(&name) || number == Some(*at as f64);
        let chosen = (0..actions.len()).find(is_meant).ok_or_else(|| {
            let names: Vec<&str> = actions.iter().map(|action| action.name.as_str()).collect();
            format!("one of {}{}", names.join(", "), if is_discrete { ", or its number from 0" } else { "" })
        })?;
        // A control may be set beside the chosen action, but no other choice is taken.
        let told = (0..actions.len())
            .filter(move |action| actions[*action].arguments.is_empty() || *action == chosen);
        Ok(told.map(move |action| (Action(action), (action == chosen).into())))
    }

    /// In our own recording, a goal that the sketch lacks is just not known; in an expert's table it is a slip.
    fn goal(&self, name: &str) -> Read<Option<usize>> {
        let goals = || self.sketch.goals.iter().map(|goal| goal.name.as_str());
        match goals().position(|goal| goal.eq_ignore_ascii_case(&name.replace(' ', "_"))) {
            None if !self.heading.is_ours && goals().len() > 1 => {
                Err(format!("the sketch has no goal `{name}`; {}", suggest(name, goals())))
            }
            found => Ok(found),
        }
    }

    /// With the numbers of its items.
    fn senses(&self, values: &[(Meaning, f64)]) -> (Senses, Vec<f64>) {
        let (role, mut senses) = (&self.sketch.role, Senses::default());
        let blanks = |kind| role.kinds[usize::from(kind)].unknown();
        for sensor in &role.sensors {
            senses.readings.push(if sensor.name == "dt" { role.table.period } else { sensor.ty.unknown() });
            if let Type::Handle(kind) = sensor.ty {
                senses.readings.extend(blanks(kind));
            }
        }
        let mut items: BTreeMap<(usize, usize), Vec<f64>> = BTreeMap::new();
        for &(meaning, value) in values {
            match meaning {
                Sensor { slot } => senses.readings[slot] = value,
                Field { list, item, offset } => {
                    let new = || [item as f64 + 1.0].into_iter().chain(blanks(role.lists[list].1)).collect();
                    items.entry((list, item)).or_insert_with(new)[offset] = value;
                }
                _ => {}
            }
        }
        // A spreadsheet fills a column of FALSE to the bottom, so that alone does not make an item.
        items.retain(|_, item| item[1..].iter().any(|value| *value != 0.0 && !value.is_nan()));
        for list in 0..role.lists.len() {
            let readings = items.range((list, 0)..(list + 1, 0)).flat_map(|item| item.1);
            senses.list(|senses| senses.readings.extend(readings));
        }
        (senses, items.values().map(|item| item[0]).collect())
    }
}
