//! Reads a CSV table as a demonstration: a row for each situation, with its sensors and the action or goal that it calls for.

mod cell;
mod columns;
mod heading;
mod sheet;

use super::demo::{Demos, Shown, is_wanted};
use crate::error::Result;
use crate::evaluate::Stop;
use cell::Numeral;
use columns::{Column, Meaning};
use csv::StringRecord;
use heading::Heading;
use sheet::Sheet;
use sparrer_lang::{Brain, Type, suggest};
use sparrer_sim::{Command, Senses};
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

/// The rows in which to look for the decimal mark.
const TELLING_ROWS: usize = 10_000;

type Read<T> = std::result::Result<T, String>;

struct Reader<'a> {
    sketch: &'a Brain,
    sheet: &'a Sheet<'a>,
    heading: Heading,
    /// The decimal marks that its numbers tell. They are looked for when one is in doubt.
    told: OnceCell<Vec<char>>,
    /// Each seat's take, and the tick of its last row.
    takes: HashMap<String, (usize, f64)>,
}

pub fn read(path: &Path, sketch: &Brain, side: Option<&str>, demos: &mut Demos, stop: &Stop) -> Result<()> {
    let sheet = &Sheet::read(path)?;
    let mut rows = sheet.rows();
    let Some(first) = rows.next().transpose()? else { return Ok(()) };
    let heading =
        Heading::read(&first.cells, sketch, demos).map_err(|message| sheet.fault(&first, message))?;
    demos.typed_files.extend((!heading.is_ours).then_some(demos.files.len() - 1));
    let mut reader = Reader { sketch, sheet, heading, told: OnceCell::new(), takes: HashMap::new() };
    let (mut side, first_take) = (side.map(String::from), demos.takes.len());
    for row in rows {
        let row = stop.check().and(row)?;
        reader.add(&row.cells, row.line, &mut side, demos).map_err(|message| sheet.fault(&row, message))?;
    }
    reader.heading.doubt_units(&sketch.role, first_take, demos);
    Ok(())
}

impl Reader<'_> {
    fn told_marks(&self) -> Vec<char> {
        let mut told = BTreeSet::new();
        for row in self.sheet.rows().skip(1).take(TELLING_ROWS).flatten() {
            let numeric = self.heading.cells(&row.cells).filter(|cell| cell.1.is_numeric());
            told.extend(numeric.filter_map(|cell| Numeral::of(cell.0)?.telling_mark()));
        }
        told.into_iter().collect()
    }

    fn value(&self, text: &str, column: &Column, scale: Option<f64>) -> Read<f64> {
        let (name, unit_of) = (&column.name, |unit| cell::unit(&self.sketch.role, unit, column.ty));
        let refuse = |wanted: &str| {
            format!("`{name}` must be {wanted}, not `{}`", text.chars().take(40).collect::<String>())
        };
        if column.ty == Type::Bool {
            return cell::truth(text).map(f64::from).ok_or_else(|| refuse("true or false, or 1 or 0"));
        }
        let numeral =
            Numeral::of(text).ok_or_else(|| match unit_of(text.trim_matches(['(', ')', '[', ']'])) {
                Ok(unit) => format!(
                    "{}; put the unit in the heading, as `{name} ({})`",
                    refuse("a number"),
                    unit.name
                ),
                Err(_) => refuse("a number"),
            })?;
        let mark = match numeral.doubtful_mark() {
            Some(doubtful) => cell::settle(
                doubtful,
                self.told.get_or_init(|| self.told_marks()),
                self.sheet.separator,
            )
            .ok_or_else(|| {
                refuse("written with no mark for thousands, and with the decimal mark of the other cells")
            })?,
            None => numeral.telling_mark().unwrap_or('.'),
        };
        let number = numeral.value(mark).ok_or_else(|| refuse("a number"))?;
        match numeral.rest.as_str() {
            "" => Ok(number * scale.unwrap_or(1.0)),
            "%" if column.ty == Type::NUMBER => Ok(number / 100.0),
            unit => Ok(number * unit_of(unit).map_err(|cause| format!("in `{name}`, {cause}"))?.scale),
        }
    }

    /// With no side given, it becomes that of the first row that shows something.
    fn add(
        &mut self,
        row: &StringRecord,
        line: usize,
        side: &mut Option<String>,
        demos: &mut Demos,
    ) -> Read<()> {
        if row.iter().skip(self.heading.columns.len()).any(|text| !cell::clean(text).is_empty()) {
            return Err(format!(
                "this row has {} cells, but the heading has {}",
                row.len(),
                self.heading.columns.len()
            ));
        }
        let cells: Vec<_> = self.heading.cells(row).collect();
        let text_of =
            |meaning: Meaning| cells.iter().find(|cell| cell.1.meaning == meaning).map(|cell| cell.0);
        let seat = text_of(Meaning::Seat).unwrap_or_default();
        let is_other_role =
            crate::worlds::role_of(seat).is_some_and(|role| role.name() != self.sketch.role.name());
        if is_other_role || (!seat.is_empty() && !is_wanted(seat, side.as_deref())) {
            return Ok(());
        }
        if crate::worlds::role_of(seat).is_some() {
            side.get_or_insert_with(|| seat.split('.').next().unwrap_or(seat).into());
        }
        let numeric = cells.iter().filter(|cell| cell.1.is_numeric());
        let values = numeric
            .map(|(cell, column, scale)| Ok((column.meaning, self.value(cell, column, *scale)?)))
            .collect::<Read<Vec<_>>>()?;
        let value_of = |meaning: Meaning| values.iter().find(|pair| pair.0 == meaning).map(|pair| pair.1);
        let goal = text_of(Meaning::Goal).map(|name| self.goal(name)).transpose()?.flatten();
        let has_items = values.iter().any(|pair| matches!(pair.0, Meaning::Field { .. }));
        let goal =
            goal.map(|goal| (goal, value_of(Meaning::Item).filter(|_| has_items).map(|item| item as u32)));
        let shown = Shown {
            senses: self.senses(&values),
            commands: self.commands(&value_of)?,
            goal,
            line: Some(line),
        };

        // Rows follow each other only where the table tells the time, and while that goes forward.
        let time = value_of(Meaning::Tick).or(value_of(Meaning::Sensor { slot: 0 }));
        let going_on = self.takes.get(seat).filter(|(_, last)| time.is_some_and(|time| time > *last));
        let take = going_on.map_or_else(|| demos.new_take(), |(take, _)| *take);
        self.takes.insert(seat.into(), (take, time.unwrap_or(f64::NAN)));
        demos.add(take, shown)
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

    fn senses(&self, values: &[(Meaning, f64)]) -> Senses {
        let (role, blank) = (&self.sketch.role, |ty: Type| if ty == Type::Bool { 0.0 } else { f64::NAN });
        let mut senses = Senses { readings: vec![f64::NAN; role.sensor_slots], ..Senses::default() };
        for sensor in &role.sensors {
            let slot = usize::from(sensor.slot);
            match sensor.ty {
                Type::Handle(kind) => role.kinds[usize::from(kind)]
                    .fields
                    .iter()
                    .zip(slot + 1..)
                    .for_each(|(field, at)| senses.readings[at] = blank(field.ty)),
                ty => senses.readings[slot] = if sensor.name == "dt" { role.table.period } else { blank(ty) },
            }
        }
        let mut items: BTreeMap<(usize, usize), Vec<f64>> = BTreeMap::new();
        for &(meaning, value) in values {
            match meaning {
                Meaning::Sensor { slot } => senses.readings[slot] = value,
                Meaning::Field { list, item, offset } => {
                    let fields = role.kinds[usize::from(role.lists[list].1)]
                        .fields
                        .iter()
                        .map(|field| blank(field.ty));
                    items
                        .entry((list, item))
                        .or_insert_with(|| [item as f64 + 1.0].into_iter().chain(fields).collect())[offset] =
                        value;
                }
                _ => {}
            }
        }
        // A spreadsheet fills a column of FALSE to the bottom, so that alone does not make an item.
        items.retain(|_, item| item[1..].iter().any(|value| *value != 0.0 && !value.is_nan()));
        for list in 0..role.lists.len() {
            senses.list(|senses| {
                senses.readings.extend(items.range((list, 0)..(list + 1, 0)).flat_map(|item| item.1))
            });
        }
        senses
    }

    fn commands(&self, value_of: &impl Fn(Meaning) -> Option<f64>) -> Read<Vec<Command>> {
        let mut commands = Vec::new();
        for (action, row) in self.sketch.role.actions.iter().enumerate() {
            let arguments: Vec<Option<f64>> =
                (0..row.arguments.len()).map(|index| value_of(Meaning::Argument { action, index })).collect();
            if !value_of(Meaning::Action(action))
                .map_or(arguments.iter().any(Option::is_some), |issued| issued != 0.0)
            {
                continue;
            }
            if let Some(index) = (0..arguments.len()).find(|&index| {
                arguments[index].is_none() && self.heading.has(Meaning::Argument { action, index })
            }) {
                return Err(format!(
                    "`{}.{}` is empty, though this row has the action",
                    row.name, row.arguments[index].name
                ));
            }
            commands.push(Command::new(
                action as u16,
                &arguments.iter().map(|value| value.unwrap_or(f64::NAN)).collect::<Vec<_>>(),
            ));
        }
        Ok(commands)
    }
}
