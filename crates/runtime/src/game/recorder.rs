//! A game's own `.jsonl` recording. It holds each agent's export, and its state whenever an update did not follow from
//! the last recorded one. So the workbench can run every update again, with no game.

use super::marks::{Outline, check_finite};
use super::saved::Deciding;
use super::{Agent, Brain, Error, Result, sealed};
use crate::Digest;
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use std::sync::Arc;

const MOST_SEATS: u32 = 10_000;
const MOST_SIDES: usize = 16;
const MOST_BYTES: usize = 256 << 20;
/// What is said to play a seat that no agent has, and its side if it was drawn with none.
const THE_GAME: &str = "the game";
const NO_SIDE: &str = "others";

/// Gathers a recording in memory. For each frame, add the agents that were updated, draw, and end the frame.
#[derive(Default)]
pub struct Recorder {
    brains: Vec<Brain>,
    sides: Vec<Side>,
    seats: BTreeMap<u32, Seat>,
    /// The side of each entity whose id could be a seat.
    drawn_sides: BTreeMap<u32, usize>,
    seed: u64,
    frame: Frame,
    /// Those that have been ended, a line each.
    lines: String,
    frames: u64,
    last_time: Option<f64>,
}

struct Side {
    name: String,
    /// One that its agents play, by its index.
    brain: Option<usize>,
    seats: usize,
}

struct Seat {
    name: String,
    side: usize,
    /// What the header says of it.
    row: Value,
    /// Its brain's index and its state, after its last recorded update.
    latest: Option<(usize, Deciding)>,
}

#[derive(Default)]
struct Frame {
    updates: BTreeMap<u32, Value>,
    entities: BTreeMap<u32, Value>,
    marks: Vec<Value>,
    events: Vec<Value>,
}

impl Recorder {
    pub fn new() -> Recorder {
        Recorder::default()
    }

    /// Adds an agent's last update to this frame. The agent must be [tracing](Agent::set_tracing).
    pub fn add(&mut self, agent: &Agent) -> Result<()> {
        let (traced, senses) = (agent.traced()?, &agent.senses);
        if self.frame.updates.contains_key(&agent.seat) {
            return Err(Error::new(format!("the seat {} is in this frame already", agent.seat)));
        }
        let (brain, seat) = self.seat_of(agent)?;
        let commands = agent.commands().map(|it| json!({ "action": it.name, "arguments": it.arguments }));
        let mut update = json!({
            "seat": seat.name,
            "readings": senses.readings,
            "lists": senses.lists.iter().map(|list| json!([list.start, list.end])).collect::<Value>(),
            "statuses": traced.statuses,
            "commands": commands.collect::<Value>(),
            "trace": traced.trace,
        });
        let earlier = seat.latest.replace((brain, traced.before.after(agent)));
        if earlier.is_none_or(|(played, state)| played != brain || state != traced.before) {
            update["start"] = json!({ "export": brain, "agent": traced.before.sealed() });
        }
        self.frame.updates.insert(agent.seat, update);
        Ok(())
    }

    /// With the index of its brain.
    fn seat_of(&mut self, agent: &Agent) -> Result<(usize, &mut Seat)> {
        if agent.seat >= MOST_SEATS {
            return Err(Error::new(format!("a seat that is recorded must be below {MOST_SEATS}")));
        }
        let side = match self.seats.get(&agent.seat) {
            Some(seat) => seat.side,
            None if agent.side.is_empty() => self.side(agent.brain.checked().role.name())?,
            None => self.side(&agent.side)?,
        };
        let Side { name, brain: first, seats } = &mut self.sides[side];
        if first.is_some_and(|first| self.brains[first].layout() != agent.brain.layout()) {
            return Err(Error::new(format!(
                "the agents of the side `{name}` must have one role to be recorded"
            )));
        }
        let known = self.brains.iter().position(|known| Arc::ptr_eq(&known.0, &agent.brain.0));
        let brain = known.unwrap_or(self.brains.len());
        self.brains.extend(known.is_none().then(|| agent.brain.clone()));
        first.get_or_insert(brain);
        if self.seats.is_empty() {
            self.seed = agent.seed.0;
        }
        let seat = self.seats.entry(agent.seat).or_insert_with(|| {
            *seats += 1;
            let (name, brain) = (format!("{name}.{seats}"), &agent.brain.0.export.name);
            let params: Map<_, _> = agent.settings.iter().map(|(name, value)| (name.clone(), json!(value))).collect();
            let row = json!({ "id": agent.seat, "seat": name, "brain": brain, "tactic": agent.tactic, "params": params });
            Seat { name, side, row, latest: None }
        });
        Ok((brain, seat))
    }

    /// A seat's name, such as `guards.2`, counts as its side's.
    fn side(&mut self, name: &str) -> Result<usize> {
        let name = name.split('.').next().unwrap_or_default();
        if let Some(index) = self.sides.iter().position(|side| side.name == name) {
            return Ok(index);
        }
        if self.sides.len() == MOST_SIDES {
            return Err(Error::new(format!("a recording may have at most {MOST_SIDES} sides")));
        }
        self.sides.push(Side { name: name.into(), brain: None, seats: 0 });
        Ok(self.sides.len() - 1)
    }

    /// Draws a thing that moves. An agent's has the agent's seat as its id. The shape is any word, and the side may be empty.
    pub fn entity(&mut self, id: u32, shape: &str, side: &str, [x, y]: [f64; 2], heading: f64) -> Result<()> {
        check_finite(&[x, y, heading])?;
        let mut entity = json!({ "id": id, "shape": shape, "x": x, "y": y, "heading": heading, "speed": 0 });
        if !side.is_empty() {
            let side = self.side(side)?;
            entity["side"] = side.into();
            self.drawn_sides.extend((id < MOST_SEATS).then_some((id, side)));
        }
        self.frame.entities.insert(id, entity);
        Ok(())
    }

    /// Draws a figure that lasts for this frame. The label may be empty.
    pub fn mark(&mut self, outline: Outline, label: &str) -> Result<()> {
        outline.to_mark(label).map(|mark| self.frame.marks.push(mark))
    }

    /// Notes what one entity did to another. The kind is any word.
    pub fn event(&mut self, kind: &str, actor: u32, target: u32) {
        self.frame.events.push(json!({ "kind": kind, "actor": actor, "target": target }));
    }

    /// The time is in the role's base unit, and later than that of the last frame.
    pub fn end_frame(&mut self, time: f64) -> Result<()> {
        if !time.is_finite() || self.last_time.is_some_and(|last| time <= last) {
            return Err(Error::new(format!(
                "a frame's time must be finite and later than the last one's, which {time} is not"
            )));
        }
        let Frame { updates, mut entities, marks, mut events } = std::mem::take(&mut self.frame);
        if self.lines.len() > MOST_BYTES {
            return Err(Error::new(format!(
                "the recording is full at {} MB; write it, and begin another",
                MOST_BYTES >> 20
            )));
        }
        events.iter_mut().for_each(|event| event["time"] = time.into());
        for (id, entity) in &mut entities {
            self.seats.get(id).inspect(|seat| entity["side"] = seat.side.into());
        }
        let [entities, seats] = [entities, updates].map(|all| all.into_values().collect::<Value>());
        let frame = json!({
            "kind": "frame", "tick": self.frames, "time": time,
            "entities": entities, "marks": marks, "events": events, "seats": seats,
        });
        self.lines += &format!("{frame}\n");
        (self.frames, self.last_time) = (self.frames + 1, Some(time));
        Ok(())
    }

    /// The frames that have been ended, as the text of a `.jsonl` file. The recording can go on afterwards.
    pub fn text(&self) -> Result<String> {
        let first = self.brains.first().filter(|_| self.frames > 0);
        let header = self.header(
            first.ok_or_else(|| Error::new("a recording needs an agent, and a frame that has been ended"))?,
        );
        let digest = Digest::of_text(&self.lines).to_string();
        let result = json!({ "kind": "result", "ticks": self.frames, "timed_out": false, "metrics": {}, "digest": digest, "warnings": [] });
        Ok(format!("{header}\n{}{result}\n", self.lines))
    }

    fn header(&self, first: &Brain) -> Value {
        let mut sides: Vec<_> = self.sides.iter().map(|side| (&*side.name, side.brain, side.seats)).collect();
        let seats = (0..=self.seats.keys().last().copied().unwrap_or(0)).map(|id| {
            self.seats.get(&id).map(|seat| seat.row.clone()).unwrap_or_else(|| {
                let side = self
                    .drawn_sides
                    .get(&id)
                    .copied()
                    .or_else(|| sides.iter().position(|it| it.0 == NO_SIDE));
                let side = side.unwrap_or(sides.len());
                sides.extend((side == sides.len()).then_some((NO_SIDE, None, 0)));
                sides[side].2 += 1;
                let name = format!("{}.{}", sides[side].0, sides[side].2);
                json!({ "id": id, "seat": name, "brain": THE_GAME, "tactic": sparrer_lang::Brain::NEUTRAL })
            })
        });
        let seats: Value = seats.collect();
        let sides = sides.iter().map(|(name, brain, _)| {
            json!({ "name": name, "role": brain.map_or(first, |brain| &self.brains[brain]).checked().role.table })
        });
        let texts =
            self.brains.iter().map(|brain| (brain.0.export.name.clone(), json!(*brain.checked().text)));
        let backdrop = &first.0.export.backdrop;
        json!({
            "format": sealed::FORMAT,
            "kind": "header",
            "seed": self.seed,
            "scenario": {},
            "tick_length": first.period(),
            "backdrop": backdrop,
            "sides": sides.collect::<Value>(),
            "seats": seats,
            "brains": texts.collect::<Map<_, _>>(),
            "exports": self.brains.iter().map(|brain| brain.0.export.sealed()).collect::<Value>(),
        })
    }
}
