//! A game's own `.jsonl` recording. It holds each agent's export, and its state whenever an update did not follow from
//! the last recorded one. So the workbench can run every update again, with no game.

use super::marks::{Outline, check_finite};
use super::saved::Deciding;
use super::sealed::{FORMAT, json};
use super::{Agent, Brain, Error, Result};
use crate::Digest;
use std::sync::Arc;

const MOST_SEATS: usize = 10_000;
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
    /// By id, up to the highest that has been added or drawn.
    seats: Vec<Seat>,
    seed: Option<u64>,
    frame: Frame,
    /// Those that have been ended, a line each.
    lines: String,
    frames: u64,
    last_time: Option<f64>,
}

#[derive(Clone)]
struct Side {
    name: String,
    /// One that its agents play, by its index.
    brain: Option<usize>,
    seats: usize,
}

#[derive(Default)]
struct Seat {
    side: Option<usize>,
    /// It was drawn with a side in the first frame.
    is_founder: bool,
    played: Option<Box<Played>>,
}

struct Played {
    name: String,
    /// What the header says of it.
    row: String,
    /// After its last recorded update: the frame, its brain's index, and its state.
    latest: Option<(u64, usize, Deciding)>,
}

/// Its parts are JSON objects. Those of entities and events lack their ends, which are known only at the frame's.
#[derive(Default)]
struct Frame {
    updates: Vec<String>,
    entities: Vec<(u32, Option<usize>, String)>,
    marks: Vec<String>,
    events: Vec<String>,
}

fn joined(parts: &mut dyn Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(",")
}

impl Side {
    /// The name of one more seat, as JSON.
    fn next_seat(&mut self) -> String {
        self.seats += 1;
        json(&&*format!("{}.{}", self.name, self.seats))
    }
}

fn seat_row(id: usize, seat: &str, brain: &str, tactic: &str) -> String {
    format!(r#"{{"id":{id},"seat":{seat},"brain":{},"tactic":{}}}"#, json(&brain), json(&tactic))
}

impl Recorder {
    pub fn new() -> Recorder {
        Recorder::default()
    }

    /// Adds an agent's last update to this frame. The agent must be [tracing](Agent::set_tracing).
    pub fn add(&mut self, agent: &Agent) -> Result<()> {
        let (traced, senses, frame) = (agent.traced()?, &agent.senses, self.frames);
        let (brain, seat) = self.seat_of(agent)?;
        let start = match &seat.latest {
            Some((last, ..)) if *last == frame => {
                return Err(Error::new(format!("the seat {} is in this frame already", agent.seat)));
            }
            Some((_, played, state)) if *played == brain && *state == traced.before => String::new(),
            _ => format!(r#","start":{{"export":{brain},"agent":{}}}"#, traced.before.sealed()),
        };
        seat.latest = Some((frame, brain, traced.before.after(agent)));
        let mut commands = agent
            .commands()
            .map(|it| format!(r#"{{"action":{},"arguments":{}}}"#, json(&it.name), json(&it.arguments)));
        let update = format!(
            r#"{{"seat":{},"readings":{},"lists":[{}],"statuses":{},"commands":[{}],"trace":{}{start}}}"#,
            seat.name,
            json(&&senses.readings[..]),
            joined(&mut senses.lists.iter().map(|list| format!("[{},{}]", list.start, list.end))),
            json(&traced.statuses),
            joined(&mut commands),
            json(&traced.trace),
        );
        self.frame.updates.push(update);
        Ok(())
    }

    fn seat(&mut self, id: u32) -> Option<&mut Seat> {
        let id = Some(id as usize).filter(|id| *id < MOST_SEATS)?;
        self.seats.resize_with(self.seats.len().max(id + 1), Seat::default);
        self.seats.get_mut(id)
    }

    /// With the index of its brain.
    fn seat_of(&mut self, agent: &Agent) -> Result<(usize, &mut Played)> {
        let refusal = || Error::new(format!("a seat that is recorded must be below {MOST_SEATS}"));
        let side = match self.seat(agent.seat).ok_or_else(refusal)? {
            Seat { side: Some(side), played: Some(_), .. } => *side,
            _ if agent.side.is_empty() => self.side(agent.brain.checked().role.name())?,
            _ => self.side(&agent.side)?,
        };
        let (seat, own) = (&mut self.seats[agent.seat as usize], &mut self.sides[side]);
        if own.brain.is_some_and(|first| self.brains[first].layout() != agent.brain.layout()) {
            return Err(Error::new(format!(
                "the agents of the side `{}` must have one role to be recorded",
                own.name
            )));
        }
        let known = self.brains.iter().position(|known| Arc::ptr_eq(&known.0, &agent.brain.0));
        let brain = known.unwrap_or(self.brains.len());
        self.brains.extend(known.is_none().then(|| agent.brain.clone()));
        own.brain.get_or_insert(brain);
        self.seed.get_or_insert(agent.seed.0);
        seat.side = Some(side);
        let played = seat.played.get_or_insert_with(|| {
            let name = own.next_seat();
            let row = seat_row(agent.seat as usize, &name, &agent.brain.0.name, &agent.tactic);
            Box::new(Played { name, row, latest: None })
        });
        Ok((brain, played))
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

    /// Draws a thing that moves, once in a frame. An agent's has the agent's seat as its id. The shape is any word, and the side may be empty.
    pub fn entity(&mut self, id: u32, shape: &str, side: &str, [x, y]: [f64; 2], heading: f64) -> Result<()> {
        check_finite(&[x, y, heading])?;
        let place = self.frame.entities.partition_point(|entity| entity.0 < id);
        if self.frame.entities.get(place).is_some_and(|entity| entity.0 == id) {
            return Err(Error::new(format!("the entity {id} is in this frame already")));
        }
        let side = (!side.is_empty()).then(|| self.side(side)).transpose()?;
        let is_founder = self.frames == 0 && side.is_some();
        if let Some(seat) = self.seat(id) {
            (seat.side, seat.is_founder) = (seat.side.or(side), seat.is_founder || is_founder);
        }
        let entity = format!(
            r#"{{"id":{id},"shape":{},"x":{x:?},"y":{y:?},"heading":{heading:?},"speed":0"#,
            json(&shape)
        );
        self.frame.entities.insert(place, (id, side, entity));
        Ok(())
    }

    /// Draws a figure that lasts for this frame. The label may be empty.
    pub fn mark(&mut self, outline: Outline, label: &str) -> Result<()> {
        outline.to_mark(label).map(|mark| self.frame.marks.push(mark))
    }

    /// Notes what one entity did to another. The kind is any word.
    pub fn event(&mut self, kind: &str, actor: u32, target: u32) {
        self.frame.events.push(format!(r#"{{"kind":{},"actor":{actor},"target":{target}"#, json(&kind)));
    }

    /// The time is in the role's base unit, and later than that of the last frame.
    pub fn end_frame(&mut self, time: f64) -> Result<()> {
        if !time.is_finite() || self.last_time.is_some_and(|last| time <= last) {
            return Err(Error::new(format!(
                "a frame's time must be finite and later than the last one's, which {time} is not"
            )));
        }
        let Frame { updates, entities, marks, events } = std::mem::take(&mut self.frame);
        if self.lines.len() > MOST_BYTES {
            return Err(Error::new(format!(
                "the recording is full at {} MB; write it, and begin another",
                MOST_BYTES >> 20
            )));
        }
        let mut entities = entities.iter().map(|(id, drawn, entity)| {
            let played = self.seats.get(*id as usize).filter(|seat| seat.played.is_some());
            match played.map_or(*drawn, |seat| seat.side) {
                Some(side) => format!(r#"{entity},"side":{side}}}"#),
                None => format!("{entity}}}"),
            }
        });
        let line = format!(
            r#"{{"kind":"frame","tick":{},"time":{time:?},"entities":[{}],"marks":[{}],"events":[{}],"seats":[{}]}}"#,
            self.frames,
            joined(&mut entities),
            marks.join(","),
            joined(&mut events.iter().map(|event| format!(r#"{event},"time":{time:?}}}"#))),
            updates.join(","),
        );
        self.lines.extend([&line, "\n"]);
        (self.frames, self.last_time) = (self.frames + 1, Some(time));
        Ok(())
    }

    /// The frames that have been ended, as the text of a `.jsonl` file. The recording can go on afterwards.
    pub fn text(&self) -> Result<String> {
        let first = self.brains.first().filter(|_| self.frames > 0);
        let first =
            first.ok_or_else(|| Error::new("a recording needs an agent, and a frame that has been ended"))?;
        let (ticks, digest) = (self.frames, Digest::of_text(&self.lines));
        let result = format!(
            r#"{{"kind":"result","ticks":{ticks},"timed_out":false,"metrics":{{}},"digest":"{digest}","warnings":[]}}"#
        );
        Ok(format!("{}\n{}{result}\n", self.header(first), self.lines))
    }

    fn header(&self, first: &Brain) -> String {
        let mut sides = self.sides.clone();
        let count = self.seats.iter().rposition(|seat| seat.played.is_some()).map_or(0, |last| last + 1);
        // Such as the player, whose id may well come after the agents'.
        let count = count + self.seats[count..].iter().take_while(|seat| seat.is_founder).count();
        let seats = joined(&mut self.seats[..count].iter().enumerate().map(|(id, seat)| {
            if let Some(played) = &seat.played {
                return played.row.clone();
            }
            let side = seat
                .side
                .or_else(|| sides.iter().position(|side| side.name == NO_SIDE))
                .unwrap_or(sides.len());
            sides.extend((side == sides.len()).then(|| Side { name: NO_SIDE.into(), brain: None, seats: 0 }));
            seat_row(id, &sides[side].next_seat(), THE_GAME, sparrer_lang::Brain::NEUTRAL)
        }));
        let sides = joined(&mut sides.iter().map(|Side { name, brain, .. }| {
            let role = &brain.map_or(first, |brain| &self.brains[brain]).0.file["role"];
            format!(r#"{{"name":{},"role":{}}}"#, json(&&**name), json(role))
        }));
        format!(
            r#"{{"format":{FORMAT},"kind":"header","seed":{},"scenario":{{}},"tick_length":{:?},"backdrop":{},"sides":[{sides}],"seats":[{seats}],"brains":{{}},"exports":[{}]}}"#,
            self.seed.unwrap_or(0),
            first.period(),
            json(&first.0.file["backdrop"]),
            joined(&mut self.brains.iter().map(|brain| json(&brain.0.file))),
        )
    }
}
