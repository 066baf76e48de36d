//! Reads a CSV table as a demonstration: a row for each situation, with its sensors and the action or goal that it calls for.

use super::columns::{self, Column, Meaning};
use super::demo::{Demos, Shown, is_wanted};
use super::sheet;
use crate::error::{Error, Result};
use crate::files;
use csv::StringRecord;
use sparrer_lang::{Brain, Type, closest, suggest};
use sparrer_sim::{Command, Senses};
use std::collections::{BTreeMap, HashMap};
use std::path::Path;

const MOST_BYTES: usize = 256 << 20;

type Read<T> = std::result::Result<T, String>;

struct Reader<'a> {
    sketch: &'a Brain,
    separator: u8,
    /// A table that we wrote may hold another role's columns and another brain's goals.
    is_ours: bool,
    /// For each column of the file that means something: that, and the scale of the unit in its heading.
    columns: Vec<Option<(Column, Option<f64>)>>,
    /// Each seat's take, and the tick of its last row.
    takes: HashMap<String, (usize, f64)>,
}

pub fn read(path: &Path, sketch: &Brain, side: Option<&str>, demos: &mut Demos) -> Result<()> {
    let text = sparrer_lang::with_plain_line_breaks(&files::read_table(path, MOST_BYTES)?);
    let (start, separator) = sheet::layout(&text);
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator).terminator(csv::Terminator::Any(b'\n'));
    let (mut reader, mut side, first_take) = (None::<Reader>, side.map(String::from), demos.takes.len());
    let (mut line, mut counted) = (1, 0);
    for row in builder.from_reader(&text.as_bytes()[start..]).into_records() {
        let row = row.map_err(|error| Error::about(path, format!("this is not a table: {error}")))?;
        let at = start + row.position().map_or(0, |position| position.byte() as usize);
        let at = text.len() - text[at..].trim_start_matches('\n').len();
        (line, counted) = (line + text[counted..at].matches('\n').count(), at);
        if row.iter().all(|cell| sheet::clean(cell).is_empty()) || sheet::is_comment(&row[0]) {
            continue;
        }
        let result = match &mut reader {
            None => Reader::new(&row, sketch, separator, demos).map(|made| reader = Some(made)),
            Some(reader) => reader.add(&row, line, &mut side, demos),
        };
        result.map_err(|message| Error::on_line(path, line, &text[at..], message))?;
    }
    reader.iter().for_each(|reader| reader.doubt_units(first_take, demos));
    Ok(())
}

impl<'a> Reader<'a> {
    fn new(heading: &StringRecord, sketch: &'a Brain, separator: u8, demos: &mut Demos) -> Read<Self> {
        let known = columns::known(sketch);
        let names: Vec<(String, Option<&str>)> = heading
            .iter()
            .map(sheet::clean)
            .map(|cell| {
                let (name, unit) = cell.split_once(['(', '[']).unzip();
                (
                    name.unwrap_or(cell).trim().to_lowercase(),
                    unit.map(|unit| unit.trim_end_matches([')', ']']).trim()),
                )
            })
            .collect();
        let is_ours = names.len() > 4
            && names.iter().zip(["tick", "seat", "goal", "item"]).all(|(name, ours)| name.0 == ours);
        let mut reader = Reader { sketch, separator, is_ours, columns: Vec::new(), takes: HashMap::new() };
        let mut ignored = Vec::new();
        for (name, unit) in &names {
            let Some(mut column) = known.iter().find(|column| column.name == *name).cloned() else {
                match closest(name, known.iter().map(|column| column.name.as_str())) {
                    _ if is_ours || name.is_empty() => {}
                    Some(meant) if name.len() > 5 || name.contains('.') => {
                        return Err(format!("unknown column `{name}`; did you mean `{meant}`?"));
                    }
                    _ => ignored.push(format!("`{name}`")),
                }
                reader.columns.push(None);
                continue;
            };
            // With no column for its one argument, an action's own column holds that.
            if let Meaning::Action(action) = column.meaning
                && let [argument] = &sketch.role.actions[action].arguments[..]
                && names.iter().all(|other| other.0 != format!("{name}.{}", argument.name))
            {
                (column.meaning, column.ty) = (Meaning::Argument { action, index: 0 }, argument.ty);
            }
            if reader.has(column.meaning) {
                return Err(format!("the column `{name}` stands twice"));
            }
            let scale = unit
                .map(|unit| sheet::unit(&sketch.role, unit, column.ty).map(|unit| unit.scale))
                .transpose();
            reader
                .columns
                .push(Some((column, scale.map_err(|cause| format!("in the column `{name}`, {cause}"))?)));
        }
        let is_answer = |(column, _): &(Column, _)| {
            matches!(column.meaning, Meaning::Goal | Meaning::Action(_) | Meaning::Argument { .. })
        };
        if !reader.columns.iter().flatten().any(is_answer) {
            let example = known
                .iter()
                .find(|column| matches!(column.meaning, Meaning::Argument { .. }))
                .map_or("", |column| &column.name);
            return Err(format!(
                "this heading names no `goal` and no action, such as `{example}`, so there is nothing to imitate; \
                 if it is a title, begin it with `#`"
            ));
        }
        if !ignored.is_empty() {
            demos.warn(format!(
                "these columns name no sensor or action, and are ignored: {}",
                ignored.join(", ")
            ));
        }
        let is_needed = |column: &&Column| {
            matches!(column.meaning, Meaning::Sensor { .. } | Meaning::Field { item: 0, .. })
        };
        let missing = known
            .iter()
            .filter(is_needed)
            .filter(|column| !reader.has(column.meaning) && column.name != "dt");
        demos.missing.extend(missing.map(|column| column.name.clone()));
        Ok(reader)
    }

    fn has(&self, meaning: Meaning) -> bool {
        self.columns.iter().flatten().any(|(column, _)| column.meaning == meaning)
    }

    fn value(&self, cell: &str, column: &Column, scale: Option<f64>) -> Read<f64> {
        let refuse = |wanted: &str| {
            format!("`{}` must be {wanted}, not `{}`", column.name, cell.chars().take(40).collect::<String>())
        };
        if column.ty == Type::Bool {
            return sheet::truth(cell).map(f64::from).ok_or_else(|| refuse("true or false, or 1 or 0"));
        }
        if self.separator == b';' && !self.is_ours && sheet::may_group_by_points(cell) {
            return Err(refuse("written with no mark for thousands, and any decimals after a comma"));
        }
        match sheet::number(cell, self.separator).ok_or_else(|| refuse("a number"))? {
            (number, unit) if unit.is_empty() => Ok(number * scale.unwrap_or(1.0)),
            (number, unit) if unit == "%" && column.ty == Type::NUMBER => Ok(number / 100.0),
            (number, unit) => Ok(number
                * sheet::unit(&self.sketch.role, &unit, column.ty)
                    .map_err(|cause| format!("in `{}`, {cause}", column.name))?
                    .scale),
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
        if row.iter().skip(self.columns.len()).any(|cell| !sheet::clean(cell).is_empty()) {
            return Err(format!(
                "this row has {} cells, but the heading has {}",
                row.len(),
                self.columns.len()
            ));
        }
        let cells = row.iter().map(sheet::clean).zip(&self.columns).filter(|(cell, _)| !cell.is_empty());
        let cells: Vec<(&str, &Column, Option<f64>)> = cells
            .filter_map(|(cell, column)| column.as_ref().map(|(column, scale)| (cell, column, *scale)))
            .collect();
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
        let numeric = cells.iter().filter(|cell| !matches!(cell.1.meaning, Meaning::Seat | Meaning::Goal));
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
            None if !self.is_ours && goals().len() > 1 => {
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
            if let Some(index) = (0..arguments.len())
                .find(|&index| arguments[index].is_none() && self.has(Meaning::Argument { action, index }))
            {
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

    /// A bare number is in base units. Warns where that makes a column far too small or too large to be meant.
    fn doubt_units(&self, first_take: usize, demos: &mut Demos) {
        let role = &self.sketch.role;
        for (column, _) in self
            .columns
            .iter()
            .flatten()
            .filter(|(column, scale)| scale.is_none() && column.ty != Type::NUMBER)
        {
            let shown = demos.takes[first_take..].iter().flat_map(|take| &take.shown);
            let values = shown.filter_map(|Shown { senses, commands, .. }| match column.meaning {
                Meaning::Sensor { slot } => Some(senses.readings[slot]),
                Meaning::Field { list, item: 0, offset } => {
                    senses.readings[senses.lists[list].clone()].get(offset).copied()
                }
                Meaning::Argument { action, index } => commands
                    .iter()
                    .find(|command| usize::from(command.action) == action)
                    .map(|command| command.arguments[index]),
                _ => None,
            });
            let largest = values.map(f64::abs).fold(0.0, f64::max);
            let Some(usual) = role
                .usual_unit(column.ty)
                .map(|unit| &role.units[usize::from(unit)])
                .filter(|unit| unit.scale != 1.0)
            else {
                continue;
            };
            let is_odd = if column.ty == Type::ANGLE {
                largest > 20.0
            } else {
                largest > 0.0 && column.range.is_some_and(|range| largest < range[1] / 200.0)
            };
            if is_odd && !self.is_ours {
                let (name, most, unit) = (&column.name, role.show(largest, column.ty), &usual.name);
                demos.warn(format!("`{name}` has no unit, so its largest value is read as {most}; if {unit} is meant, head it `{name} ({unit})`"));
            }
        }
    }
}
