//! The full recording, as JSON lines: a header, a line for each update, and the result.

use super::brief::Brief;
use super::sink::Sink;
use super::{Frame, Recorder, backdrop_of};
use crate::live::{Edit, Script};
use crate::run::Played;
use crate::setup::Setup;
use serde_json::{Map, Value, json};
use sparrer_files::{FORMAT, Result};
use sparrer_world::{Command, SeatUpdate, Seed};

pub struct Writer<'a> {
    file: Sink<'a>,
    setup: &'a Setup,
    /// The updates of the frame that is being gathered.
    seats: Vec<Value>,
    /// Of a live exercise, whose script is known only at its end.
    header: Option<Value>,
    changes: Vec<Edit>,
    brief: Option<Brief>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(
        file: Sink<'a>,
        setup: &'a Setup,
        seed: Seed,
        script: &Script,
        brief: Option<Brief>,
    ) -> Result<Self> {
        let seats = setup.seats.iter().enumerate().map(|(id, seat)| {
            let names = seat.brain.params.iter().map(|param| param.name.clone());
            let params: Map<_, _> = names.zip(seat.params(&seat.brain).into_iter().map(Value::from)).collect();
            json!({ "id": id, "seat": seat.name, "brain": seat.source.name, "tactic": seat.tactic, "params": params })
        });
        let brains: Map<_, _> = setup
            .seats
            .iter()
            .map(|seat| (seat.source.name.clone(), json!(seat.source.whole_text())))
            .collect();
        let sides =
            setup.scenario.sides().iter().map(|side| json!({ "name": side.name, "role": side.role.table }));
        let mut header = json!({
            "format": FORMAT,
            "kind": "header",
            "seed": seed,
            "scenario": setup.resolved.table,
            "tick_length": setup.scenario.tick_length,
            "backdrop": backdrop_of(setup),
            "sides": sides.collect::<Value>(),
            "seats": seats.collect::<Value>(),
            "brains": brains,
        });
        if !setup.conditions.is_empty() {
            header["conditions"] = json!(toml::Table::from_iter(setup.conditions.clone()));
        }
        if file.is_live() {
            header["live"] = true.into();
        }
        if brief.is_some() {
            header["brief"] = true.into();
        }
        let live_header = file.is_live().then(|| header.clone());
        let mut writer =
            Writer { file, setup, seats: Vec::new(), header: live_header, changes: Vec::new(), brief };
        writer.write(&with_script(header, script))?;
        Ok(writer)
    }

    fn write(&mut self, line: &Value) -> Result<()> {
        self.file.write(format!("{line}\n").as_bytes())
    }
}

fn with_script(mut header: Value, script: &Script) -> Value {
    if let (Value::Object(header), Value::Object(script)) = (&mut header, json!(script)) {
        header.extend(script);
    }
    header
}

impl Recorder for Writer<'_> {
    fn wants_image(&self, _: bool) -> bool {
        true
    }

    fn seat(&mut self, _: u64, update: &SeatUpdate) {
        let seat = &self.setup.seats[update.seat];
        if self.brief.as_mut().is_some_and(|brief| brief.takes(update, &seat.name)) {
            return;
        }
        let mut line = json!({ "seat": seat.name });
        if let Some((senses, decision)) = update.play {
            let command = |command: &Command| {
                let action = &seat.brain.role.actions[usize::from(command.action)];
                json!({ "action": action.name, "arguments": command.arguments[..action.arguments.len()] })
            };
            line["readings"] = json!(senses.readings);
            line["lists"] = senses.lists.iter().map(|list| json!([list.start, list.end])).collect();
            line["commands"] = decision.commands.iter().map(command).collect();
        }
        line["trace"] = json!(update.trace);
        self.seats.push(line);
    }

    fn frame(&mut self, frame: &Frame) -> Result<()> {
        let Frame { tick, time, picture, events, .. } = *frame;
        let mut line = json!({ "kind": "frame", "tick": tick, "time": time, "entities": picture.entities, "events": events });
        if !picture.marks.is_empty() {
            line["marks"] = json!(picture.marks);
        }
        if tick == 0 && !picture.scenery.is_empty() {
            line["scenery"] = json!(picture.scenery);
        }
        if let Some(image) = &picture.image {
            line["image"] = json!(image);
        }
        if !frame.incoming.is_empty() {
            line["news"] = json!(frame.incoming);
        }
        // If the link is killed, they are nowhere else.
        if self.file.is_live() && !frame.changes.is_empty() {
            line["edits"] = json!(frame.changes);
            self.changes.extend_from_slice(frame.changes);
        }
        line["seats"] = Value::Array(std::mem::take(&mut self.seats));
        self.brief.iter_mut().for_each(|brief| brief.shorten(&mut line));
        self.write(&line)
    }

    fn finish(mut self: Box<Self>, played: &Played) -> Result<()> {
        let mut line = played.to_json(self.setup);
        line["kind"] = "result".into();
        if !played.outcome.breaches.is_empty() {
            line["breaches"] = json!(played.outcome.breaches);
        }
        self.write(&line)?;
        let last_tick = Some(played.outcome.ticks).filter(|ticks| *ticks < self.setup.scenario.tick_limit);
        let script = Script { changes: self.changes, last_tick, ..Script::default() };
        match (self.file, self.header) {
            (Sink::Live(file), Some(header)) if last_tick.is_some() || !script.changes.is_empty() => {
                file.finish_with_first_line(&with_script(header, &script).to_string())
            }
            (file, _) => file.finish(),
        }
    }
}
