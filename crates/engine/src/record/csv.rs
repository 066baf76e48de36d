//! A table for spreadsheets: a row for each seat and update, with its sensors, goal and actions in base units.

use super::irreplaceable::LIVE_COLUMN;
use super::sink::Sink;
use super::{Frame, Recorder};
use crate::run::Played;
use crate::setup::Setup;
use itertools::Itertools;
use sparrer_files::{Result, csv_line};
use sparrer_lang::Role;
use sparrer_world::SeatUpdate;

pub struct Table<'a> {
    file: Sink<'a>,
    setup: &'a Setup,
    /// For each side, what fills each column. It is `None` where the column is another role's.
    columns: Vec<Vec<Option<Column>>>,
    rows: Vec<u8>,
}

#[derive(Clone, Copy)]
enum Column {
    /// With its slot in the readings.
    Sensor(usize),
    Action(usize),
    /// With the action, and the argument's place.
    Argument(usize, usize),
}

fn named_columns(role: &Role) -> Vec<(String, Column)> {
    let sensors = role.columns().into_iter().map(|(field, slot)| (field.name, Column::Sensor(slot)));
    let actions = role.actions.iter().enumerate().flat_map(|(index, action)| {
        let arguments = action.arguments.iter().enumerate();
        let arguments = arguments.map(move |(at, argument)| {
            (format!("{}.{}", action.name, argument.name), Column::Argument(index, at))
        });
        [(action.name.clone(), Column::Action(index))].into_iter().chain(arguments)
    });
    sensors.chain(actions).collect()
}

fn cell(value: f64) -> String {
    if value.is_finite() { value.to_string() } else { String::new() }
}

impl<'a> Table<'a> {
    pub fn new(mut file: Sink<'a>, setup: &'a Setup) -> Result<Self> {
        let sides = setup.scenario.sides();
        let own: Vec<_> = sides.iter().map(|side| named_columns(&side.role)).collect();
        let seated = (0..sides.len()).filter(|side| *side == 0 || !sides[*side].seats.is_empty());
        let names: Vec<&str> = seated.flat_map(|side| &own[side]).map(|column| &*column.0).unique().collect();
        let heading = ["tick", "seat", "goal", "item"].into_iter().chain(names.iter().copied());
        file.write(&csv_line(heading.chain(file.is_live().then_some(LIVE_COLUMN))))?;
        let columns = own.iter().map(|own| {
            names.iter().map(|name| Some(own.iter().find(|column| column.0 == *name)?.1)).collect()
        });
        Ok(Table { file, setup, columns: columns.collect(), rows: Vec::new() })
    }
}

impl Recorder for Table<'_> {
    fn seat(&mut self, tick: u64, update: &SeatUpdate) {
        let Some((senses, decision)) = update.play else { return };
        let (seat, running) = (&self.setup.seats[update.seat], update.trace.running.as_ref());
        let goal = running.map(|running| running.goal.clone()).unwrap_or_default();
        let item = running.and_then(|running| running.item).map(|item| item.to_string()).unwrap_or_default();
        let command =
            |action: usize| decision.commands.iter().rfind(|command| usize::from(command.action) == action);
        let values = self.columns[seat.side].iter().map(|column| match (*column)? {
            Column::Sensor(slot) => Some(senses.readings[slot]),
            Column::Action(action) => Some(command(action).is_some().into()),
            Column::Argument(action, at) => Some(command(action)?.arguments[at]),
        });
        let cells = values
            .map(|value| value.map(cell).unwrap_or_default())
            .chain(self.file.is_live().then(|| "1".into()));
        self.rows
            .extend(csv_line([tick.to_string(), seat.name.clone(), goal, item].into_iter().chain(cells)));
    }

    fn frame(&mut self, _: &Frame) -> Result<()> {
        self.file.write(&std::mem::take(&mut self.rows))
    }

    fn finish(self: Box<Self>, _: &Played) -> Result<()> {
        self.file.finish()
    }
}
