//! A table's first row: what each column stands for, and in which unit.

use super::columns::{self, Column, Meaning};
use super::{Read, cell};
use crate::imitate::demo::{Demos, Shown};
use csv::StringRecord;
use sparrer_lang::{Brain, Role, Type, closest};

/// As many as a spreadsheet has.
const MOST_COLUMNS: usize = 16_384;

pub struct Heading {
    /// A table that we wrote may hold another role's columns and another brain's goals.
    pub is_ours: bool,
    /// For each column of the file that means something: that, and the scale of the unit in its heading.
    pub columns: Vec<Option<(Column, Option<f64>)>>,
}

impl Heading {
    pub fn read(heading: &StringRecord, sketch: &Brain, demos: &mut Demos) -> Read<Heading> {
        if heading.len() > MOST_COLUMNS {
            return Err(format!("a table may have at most {MOST_COLUMNS} columns"));
        }
        let known = columns::known(sketch);
        let names: Vec<(String, Option<&str>)> = heading
            .iter()
            .map(cell::clean)
            .map(|cell| {
                let (name, unit) = cell.split_once(['(', '[', '（']).unzip();
                (
                    name.unwrap_or(cell).trim().to_lowercase(),
                    unit.map(|unit| unit.trim_end_matches([')', ']', '）']).trim()),
                )
            })
            .collect();
        let is_ours =
            ["tick", "seat", "goal", "item"].iter().all(|ours| names.iter().any(|name| name.0 == *ours))
                && names.len() > 4;
        let mut read = Heading { is_ours, columns: Vec::new() };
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
                read.columns.push(None);
                continue;
            };
            // With no column for its one argument, an action's own column holds that.
            if let Meaning::Action(action) = column.meaning
                && let [argument] = &sketch.role.actions[action].arguments[..]
                && names.iter().all(|other| other.0 != format!("{name}.{}", argument.name))
            {
                (column.meaning, column.ty) = (Meaning::Argument { action, index: 0 }, argument.ty);
            }
            if read.has(column.meaning) {
                return Err(format!("the column `{name}` stands twice"));
            }
            let scale =
                unit.map(|unit| cell::unit(&sketch.role, unit, column.ty).map(|unit| unit.scale)).transpose();
            read.columns
                .push(Some((column, scale.map_err(|cause| format!("in the column `{name}`, {cause}"))?)));
        }
        let is_answer = |(column, _): &(Column, _)| {
            matches!(column.meaning, Meaning::Goal | Meaning::Action(_) | Meaning::Argument { .. })
        };
        if !read.columns.iter().flatten().any(is_answer) {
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
        let missing =
            known.iter().filter(is_needed).filter(|column| !read.has(column.meaning) && column.name != "dt");
        demos.missing.extend(missing.map(|column| column.name.clone()));
        Ok(read)
    }

    pub fn has(&self, meaning: Meaning) -> bool {
        self.columns.iter().flatten().any(|(column, _)| column.meaning == meaning)
    }

    /// The cells of a row that hold something and mean something, each with its column and that column's scale.
    pub fn cells<'a>(
        &'a self,
        row: &'a StringRecord,
    ) -> impl Iterator<Item = (&'a str, &'a Column, Option<f64>)> {
        let cells = row.iter().map(cell::clean).zip(&self.columns).filter(|(text, _)| !text.is_empty());
        cells.filter_map(|(text, column)| column.as_ref().map(|(column, scale)| (text, column, *scale)))
    }

    /// A bare number is in base units. Warns where that makes a column far too small or too large to be meant.
    pub fn doubt_units(&self, role: &Role, first_take: usize, demos: &mut Demos) {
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
