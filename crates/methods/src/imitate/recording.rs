//! Reads one of our `.jsonl` recordings as a demonstration. Sensors are matched by name, so that a role may have grown since.

use super::demo::{Demos, Shown, is_wanted};
use serde::Deserialize;
use sparrer_engine::record::{Header, Lines, StoredUpdate};
use sparrer_files::{Result, Stop};
use sparrer_lang::{Brain, Role};
use sparrer_world::{GoalRef, Senses};
use std::collections::HashMap;
use std::path::Path;

#[derive(Deserialize)]
struct Frame {
    #[serde(default)]
    seats: Vec<StoredUpdate<Option<Running>>>,
}

#[derive(Deserialize)]
struct Running {
    running: Option<GoalRef>,
}

pub fn read(path: &Path, sketch: &Brain, side: Option<&str>, demos: &mut Demos, stop: &Stop) -> Result<()> {
    let (mut lines, header) = Lines::open(path, path)?;
    let mut reader = Reader::new(header, sketch, side, demos).map_err(|message| lines.fault(message))?;
    while let Some(frame) = lines.read()? {
        stop.check()?;
        reader.add(frame, lines.number(), demos).map_err(|message| lines.fault(message))?;
    }
    lines.cut.inspect(|cut| demos.warn(format!("{}: {cut}", path.display())));
    Ok(())
}

/// For one of today's lists: which one it was, its items' width then, and where each of today's values lay in one.
type RecordedList = (usize, usize, Vec<Option<usize>>);

struct Reader<'a> {
    sketch: &'a Brain,
    /// The sides that have the sketch's role, and the side or seat that is wanted among them.
    sides: Vec<String>,
    wanted: Option<String>,
    /// Where each of today's slots lay in the recorded readings.
    slots: Vec<Option<usize>>,
    lists: Vec<Option<RecordedList>>,
    stretches: HashMap<String, usize>,
}

impl<'a> Reader<'a> {
    fn new(
        Header { scenario, sides, player, .. }: Header,
        sketch: &'a Brain,
        side: Option<&str>,
        demos: &mut Demos,
    ) -> Result<Self, String> {
        let role = &sketch.role;
        let sides: Vec<_> = sides.into_iter().filter(|side| side.role.name == role.name()).collect();
        let then = Role::new(
            sides
                .first()
                .ok_or(format!("no side in this recording has the sketch's role, `{}`", role.name()))?
                .role
                .clone(),
        )?;
        demos.scenario.get_or_insert(scenario);

        let (mut slots, recorded) = (vec![None; role.sensor_slots], then.columns());
        for sensor in &role.sensors {
            slots[usize::from(sensor.slot)] = then.sensor(&sensor.name).map(|sensor| sensor.slot.into());
        }
        for (field, slot) in role.columns() {
            slots[slot] = recorded.iter().find(|column| column.0.name == field.name).map(|column| column.1);
            demos.missing.extend(slots[slot].is_none().then_some(field.name));
        }
        let lists = role.lists.iter().map(|(name, kind)| {
            let index = then.lists.iter().position(|list| list.0 == *name)?;
            let old = &then.kinds[usize::from(then.lists[index].1)];
            let fields = role.kinds[usize::from(*kind)].fields.iter();
            let offsets =
                fields.map(|field| Some(1 + old.fields.iter().position(|old| old.name == field.name)?));
            Some((index, old.width(), [Some(0)].into_iter().chain(offsets).collect()))
        });
        // In a game it is the player who is to be copied; otherwise the first side, as everywhere else.
        let sides: Vec<String> = sides.into_iter().map(|side| side.name).collect();
        let player = player
            .map(|player| player.seat)
            .filter(|seat| sides.iter().any(|side| is_wanted(seat, Some(side))));
        let wanted = side.map(String::from).or(player).or(sides.first().cloned());
        Ok(Reader { sketch, sides, wanted, slots, lists: lists.collect(), stretches: HashMap::new() })
    }

    fn add(&mut self, frame: Frame, line: usize, demos: &mut Demos) -> Result<(), String> {
        for update in frame.seats {
            let has_role = self.sides.iter().any(|side| is_wanted(&update.seat, Some(side)));
            let Some(readings) = update
                .readings
                .as_ref()
                .filter(|_| has_role && is_wanted(&update.seat, self.wanted.as_deref()))
            else {
                continue;
            };
            let senses = self
                .senses(readings, &update.lists)
                .ok_or("these readings do not fit the recording's role")?;
            let commands = update.commands(&self.sketch.role);
            let running = update.trace.and_then(|trace| trace.running);
            let goal = running.and_then(|running| {
                Some((self.sketch.goals.iter().position(|goal| goal.name == running.goal)?, running.item))
            });
            let stretch = *self.stretches.entry(update.seat).or_insert_with(|| demos.new_stretch());
            demos.add(stretch, Shown { senses, commands, withheld: Vec::new(), goal, line: Some(line) })?;
        }
        Ok(())
    }

    fn senses(&self, readings: &[Option<f64>], lists: &[[usize; 2]]) -> Option<Senses> {
        let pick = |from: &[Option<f64>], at: &Option<usize>| {
            Some(at.map_or(Some(None), |at| from.get(at).copied())?.unwrap_or(f64::NAN))
        };
        let mut senses = Senses {
            readings: self.slots.iter().map(|at| pick(readings, at)).collect::<Option<_>>()?,
            ..Senses::default()
        };
        for list in &self.lists {
            let mut values = Vec::new();
            if let Some((index, width, offsets)) = list {
                let [start, end] = *lists.get(*index)?;
                for item in readings.get(start..end)?.chunks(*width) {
                    values.extend(offsets.iter().map(|at| pick(item, at)).collect::<Option<Vec<f64>>>()?);
                }
            }
            senses.list(|senses| senses.readings.extend(values));
        }
        Some(senses)
    }
}
