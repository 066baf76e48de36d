//! A run that is only its frames, with the readings and traces of a recording if it has them.

use super::runs::{About, Mind, Moment, Run};
use super::simulation::{Simulation, stride_for};
use sparrer_engine::record::{Frame, Packer, Recorder, Stored};
use sparrer_files::{Error, Result, Stop};
use sparrer_lang::Role;
use sparrer_view::{Replay, SeatInfo};
use sparrer_world::{KeptSituation, Senses};
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

pub struct Playback {
    tape: Replay,
    about: About,
    minds: Option<StoredMinds>,
}

struct StoredMinds {
    stored: Stored,
    stride: usize,
    /// One for each seat.
    roles: Vec<Arc<Role>>,
}

/// A recording is simulated again if that gives the same states, and else shown as it was stored.
pub fn open_recording(path: &Path, name: &str, stop: &Stop) -> Result<Box<dyn Run>> {
    if sparrer_files::extension(path) != "jsonl" {
        return Ok(Box::new(super::foreign::open(path, name, stop)?));
    }
    let stored = Stored::read(path, name)?;
    match stored.reproduce(stop) {
        Ok((setup, script)) => {
            let mut run = Simulation::new(name.into(), setup, stored.header.seed, script);
            run.note = Some("The recording replays exactly: simulated again, it has the same digest.".into());
            Ok(Box::new(run))
        }
        Err(cause) => Ok(Box::new(Playback::of_stored(stored, &cause.diagnostics[0].message)?)),
    }
}

impl Playback {
    pub fn new(tape: Replay, about: About) -> Playback {
        Playback { tape, about: About { is_complete: true, ..about }, minds: None }
    }

    fn of_stored(stored: Stored, cause: &str) -> Result<Playback> {
        let refuse = |message: String| Error::about(Path::new(&stored.name), message);
        let (header, last) = (&stored.header, stored.frames().checked_sub(1));
        let last = last.ok_or_else(|| refuse("this recording holds no frame".into()))?;
        let roles =
            header.sides.iter().map(|side| Role::new(side.role.clone()).map(Arc::new).map_err(refuse));
        let roles = roles.collect::<Result<Vec<_>>>()?;
        let seats = header.seats.iter().map(|seat| {
            let side = header.sides.iter().position(|side| seat.seat.split('.').next() == Some(&side.name));
            let side = side.ok_or_else(|| refuse(format!("the seat `{}` is on no side", seat.seat)))?;
            Ok(SeatInfo {
                name: seat.seat.clone(),
                side,
                brain: seat.brain.clone(),
                tactic: seat.tactic.clone(),
                goals: Vec::new(),
            })
        });
        let seats = seats.collect::<Result<Vec<_>>>()?;
        let roles = seats.iter().map(|seat| roles[seat.side].clone()).collect();
        let ids: HashMap<&str, usize> = header.seats.iter().map(|seat| seat.seat.as_str()).zip(0..).collect();
        let sides = header.sides.iter().map(|side| side.name.clone()).collect();
        let stride = stride_for([last as u64, stored.frame(0)?.entities.len() as u64]);
        let mut tape =
            Packer::new(Replay::new(stored.name.clone(), header.backdrop.clone(), sides, seats), stride);
        let mut earlier = f64::NEG_INFINITY;
        for index in 0..=last {
            let frame = stored.frame(index)?;
            if frame.time <= std::mem::replace(&mut earlier, frame.time) {
                return Err(stored.fault("this frame is not later than the one before it".into()));
            }
            for update in &frame.seats {
                let unknown = || stored.fault(format!("the header has no seat `{}`", update.seat));
                tape.add_trace(
                    *ids.get(update.seat.as_str()).ok_or_else(unknown)?,
                    &update.trace,
                    update.readings.is_none(),
                );
            }
            let (entities, events) = (&frame.entities, &frame.events);
            tape.frame(&Frame {
                tick: frame.tick,
                time: frame.time,
                entities,
                events,
                news: &[],
                changes: &[],
                is_last: index == last,
            })?;
        }
        let note = format!("Shown as it was stored, so it cannot be tuned or forked: {cause}.");
        let player = header.player.as_ref().map(|player| player.id).filter(|id| *id < header.seats.len());
        let about = About { player, note: Some(note), result: stored.result.clone(), ..About::default() };
        Ok(Playback {
            minds: Some(StoredMinds { stored, stride: stride as usize, roles }),
            ..Playback::new(tape.replay, about)
        })
    }
}

impl Run for Playback {
    fn tape(&self) -> &Replay {
        &self.tape
    }

    fn about(&self) -> About {
        self.about.clone()
    }

    fn moment(&mut self, frame: usize, seat: usize) -> Result<Option<Moment>> {
        let Some(StoredMinds { stored, stride, roles }) = &self.minds else { return Ok(None) };
        let (Some(role), index) = (roles.get(seat), frame.saturating_mul(*stride).min(stored.frames() - 1))
        else {
            return Ok(None);
        };
        let update = stored
            .frame(index)?
            .seats
            .into_iter()
            .find(|update| update.seat == stored.header.seats[seat].seat);
        let Some((readings, update)) = update.and_then(|mut update| Some((update.readings.take()?, update)))
        else {
            return Ok(None);
        };
        let senses = Senses {
            readings: readings.into_iter().map(|value| value.unwrap_or(f64::NAN)).collect(),
            lists: update.lists.iter().map(|[start, end]| *start..*end).collect(),
            ..Senses::default()
        };
        if senses.readings.len() < role.sensor_slots
            || senses.lists.iter().any(|list| senses.readings.get(list.clone()).is_none())
        {
            return Err(stored.fault(format!("the readings of `{}` do not fit its role", update.seat)));
        }
        let situation = KeptSituation { senses, ..KeptSituation::default() };
        let mind = if self.about.player == Some(seat) { Mind::Player } else { Mind::Recorded(update.trace) };
        Ok(Some(Moment { role: role.clone(), situation, mind }))
    }
}
