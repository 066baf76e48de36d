//! A table's heading: what each column stands for, and in which unit.

use super::Read;
use super::columns::{Column, Meaning, Meaning::*};
use crate::imitate::demo::Demos;
use sparrer_files::table::{Numeral, StringRecord, clean};
use sparrer_lang::{Role, Type, closest};

/// As many as a spreadsheet has.
const MOST_COLUMNS: usize = 16_384;

pub struct Heading {
    /// A table that we wrote may hold another role's columns and another brain's goals.
    pub is_ours: bool,
    /// For each column of the file, if it means something.
    pub columns: Vec<Option<Column>>,
}

/// Each cell's name in lower case, and its unit. NumPy begins a heading with `#`.
pub fn names(row: &StringRecord) -> impl Iterator<Item = (String, Option<&str>)> {
    row.iter().map(|text| {
        let text = clean(text).trim_start_matches('#');
        let (name, unit) = text.split_once(['(', '[', '（']).unzip();
        (name.unwrap_or(text).trim().to_lowercase(), unit)
    })
}

impl Heading {
    pub fn read(row: &StringRecord, known: &[Column], role: &Role, demos: &mut Demos) -> Read<Heading> {
        if row.len() > MOST_COLUMNS {
            return Err(format!("a table may have at most {MOST_COLUMNS} columns"));
        }
        let names: Vec<_> = names(row).collect();
        let is_named = |wanted: &str| names.iter().any(|name| name.0.eq_ignore_ascii_case(wanted));
        let is_ours = ["tick", "seat", "goal", "item"].into_iter().all(is_named) && names.len() > 4;
        let (mut read, mut ignored) = (Heading { is_ours, columns: Vec::new() }, Vec::new());
        for (name, unit) in &names {
            let Some(mut column) = known.iter().find(|one| one.name.eq_ignore_ascii_case(name)).cloned()
            else {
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
            if let Action(action) = column.meaning
                && let [argument] = &role.actions[action].arguments[..]
                && let own = format!("{}.{}", role.actions[action].name, argument.name)
                && let Some(own) = known.iter().find(|column| column.name == own && !is_named(&own))
            {
                column = Column { name: column.name, ..own.clone() };
            }
            if read.has(column.meaning) {
                return Err(format!("the column `{name}` stands twice"));
            }
            unit.map_or(Ok(()), |unit| column.set_unit(unit, role))?;
            read.columns.push(Some(column));
        }
        if !read.columns.iter().flatten().any(Column::is_answer) {
            let example =
                role.actions.first().map(|row| format!(" such as `{}`", row.name)).unwrap_or_default();
            return Err(format!(
                "there is nothing to imitate: no column is `goal`, `action`, or one{example}"
            ));
        }
        if !ignored.is_empty() {
            let ignored = ignored.join(", ");
            demos.warn(format!("these columns name no sensor or action, and are ignored: {ignored}"));
        }
        let is_discrete = role.actions.len() > 1 && role.actions.iter().all(|row| row.arguments.is_empty());
        let answers: Vec<_> = read.columns.iter().flatten().filter(|column| column.is_answer()).collect();
        if let ([Column { name, meaning: Action(_), .. }], true) = (&answers[..], is_discrete) {
            demos.warn(format!(
                "`{name}` says whether that one action is issued; head it `action` if it says which"
            ));
        }
        let is_needed = |column: &&Column| matches!(column.meaning, Sensor { .. } | Field { item: 0, .. });
        let missing =
            known.iter().filter(is_needed).filter(|column| !read.has(column.meaning) && column.name != "dt");
        demos.missing.extend(missing.map(|column| column.name.clone()));
        Ok(read)
    }

    /// True if this is a row of units: it has words, and no number, where quantities belong.
    pub fn take_units(&mut self, row: &StringRecord, role: &Role) -> Read<bool> {
        let cells = self.columns.iter_mut().zip(row.iter().map(clean));
        let cells = cells.filter_map(|(column, text)| Some((column.as_mut()?, text)));
        let units: Vec<_> = cells.filter(|(column, text)| column.is_quantity() && !text.is_empty()).collect();
        let is_number = |text: &str| Numeral::of(text).is_some() && !text.starts_with(char::is_alphabetic);
        if units.is_empty() || units.iter().any(|(_, text)| is_number(text)) {
            return Ok(false);
        }
        let is_unit = |ty, text: &str| text != "-" && (ty != Type::NUMBER || text.contains('%'));
        let mut units = units.into_iter().filter(|(column, text)| is_unit(column.ty, text));
        units.try_for_each(|(column, unit)| column.set_unit(unit, role)).map(|()| true)
    }

    pub fn has(&self, meaning: Meaning) -> bool {
        self.columns.iter().flatten().any(|column| column.meaning == meaning)
    }

    /// The cells of a row that hold something and mean something.
    pub fn cells<'a>(&'a self, row: &'a StringRecord) -> impl Iterator<Item = (&'a str, &'a Column)> {
        let cells = row.iter().map(clean).zip(&self.columns).filter(|(text, _)| !text.is_empty());
        cells.filter_map(|(text, column)| Some((text, column.as_ref()?)))
    }
}
