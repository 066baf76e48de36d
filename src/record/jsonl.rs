//! The full recording, as JSON lines: a header, a line for each update, and the result.

use super::{Frame, Recorder};
use crate::FORMAT;
use crate::error::Result;
use crate::files::AtomicFile;
use crate::live::Script;
use crate::run::Played;
use crate::setup::Setup;
use serde_json::{Map, Value, json};
use sparrer_sim::{Command, SeatUpdate, Seed};

pub struct Writer<'a> {
    file: AtomicFile,
    setup: &'a Setup,
    /// The updates of the frame that is being gathered.
    seats: Vec<Value>,
}

impl<'a> Writer<'a> {
    pub fn new(file: AtomicFile, setup: &'a Setup, seed: Seed, script: &Script) -> Result<Self> {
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
        let mut writer = Writer { file, setup, seats: Vec::new() };
        let mut header = json!({
            "format": FORMAT,
            "kind": "header",
            "seed": seed,
            "scenario": setup.resolved.table,
            "tick_length": setup.scenario.tick_length(),
            "backdrop": setup.scenario.backdrop(),
            "sides": sides.collect::<Value>(),
            "seats": seats.collect::<Value>(),
            "brains": brains,
        });
        if let (Value::Object(header), Value::Object(script)) = (&mut header, json!(script)) {
            header.extend(script);
        }
        writer.write(&header)?;
        Ok(writer)
    }

    fn write(&mut self, line: &Value) -> Result<()> {
        self.file.write(format!("{line}\n").as_bytes())
    }
}

impl Recorder for Writer<'_> {
    fn seat(&mut self, _: u64, update: &SeatUpdate) {
        let seat = &self.setup.seats[update.seat];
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
        let Frame { tick, time, entities, events, .. } = *frame;
        let mut line =
            json!({ "kind": "frame", "tick": tick, "time": time, "entities": entities, "events": events });
        if !frame.news.is_empty() {
            line["news"] = json!(frame.news);
        }
        line["seats"] = Value::Array(std::mem::take(&mut self.seats));
        self.write(&line)
    }

    fn finish(mut self: Box<Self>, played: &Played) -> Result<()> {
        let mut line = played.to_json(self.setup);
        line["kind"] = "result".into();
        self.write(&line)?;
        self.file.finish()
    }
}
