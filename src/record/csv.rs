//! A table for spreadsheets: a row for each seat and update, with its sensors, goal and actions in base units.

use super::{Frame, Recorder};
use crate::error::Result;
use crate::files::{AtomicFile, csv_line};
use crate::run::Played;
use crate::setup::Setup;
use sparrer_lang::{Role, Type};
use sparrer_sim::SeatUpdate;

pub struct Table<'a> {
    file: AtomicFile,
    setup: &'a Setup,
    /// Each sensor column's slot in the readings.
    slots: Vec<usize>,
    rows: Vec<u8>,
}

/// A column for each sensor, and for each field of a named thing.
fn sensor_columns(role: &Role) -> Vec<(String, usize)> {
    let columns = role.sensors.iter().map(|sensor| match (sensor.ty, usize::from(sensor.slot)) {
        (Type::Handle(kind), slot) => {
            let fields = role.kinds[usize::from(kind)].fields.iter().zip(slot + 1..);
            fields.map(|(field, slot)| (format!("{}.{}", sensor.name, field.name), slot)).collect()
        }
        (_, slot) => vec![(sensor.name.clone(), slot)],
    });
    columns.flatten().collect()
}

fn cell(value: f64) -> String {
    if value.is_finite() { value.to_string() } else { String::new() }
}

impl<'a> Table<'a> {
    pub fn new(mut file: AtomicFile, setup: &'a Setup) -> Result<Self> {
        let role = &setup.scenario.sides()[0].role;
        let (sensors, slots): (Vec<String>, _) = sensor_columns(role).into_iter().unzip();
        let actions = role.actions.iter().flat_map(|action| {
            let arguments =
                action.arguments.iter().map(|argument| format!("{}.{}", action.name, argument.name));
            [action.name.clone()].into_iter().chain(arguments)
        });
        let heading =
            ["tick", "seat", "goal", "item"].map(String::from).into_iter().chain(sensors).chain(actions);
        file.write(&csv_line(heading))?;
        Ok(Table { file, setup, slots, rows: Vec::new() })
    }
}

impl Recorder for Table<'_> {
    fn seat(&mut self, tick: u64, update: &SeatUpdate) {
        let Some((senses, decision)) = update.play else { return };
        let (seat, running) = (&self.setup.seats[update.seat], update.trace.running.as_ref());
        let goal = running.map(|running| running.goal.clone()).unwrap_or_default();
        let item = running.and_then(|running| running.item).map(|item| item.to_string()).unwrap_or_default();
        let mut row = vec![tick.to_string(), seat.name.clone(), goal, item];
        row.extend(self.slots.iter().map(|slot| cell(senses.readings[*slot])));
        for (index, action) in seat.brain.role.actions.iter().enumerate() {
            let command = decision.commands.iter().rfind(|command| usize::from(command.action) == index);
            row.push(u8::from(command.is_some()).to_string());
            row.extend(
                (0..action.arguments.len())
                    .map(|at| cell(command.map_or(f64::NAN, |command| command.arguments[at]))),
            );
        }
        self.rows.extend(csv_line(row));
    }

    fn frame(&mut self, _: &Frame) -> Result<()> {
        self.file.write(&std::mem::take(&mut self.rows))
    }

    fn finish(self: Box<Self>, _: &Played) -> Result<()> {
        self.file.finish()
    }
}
