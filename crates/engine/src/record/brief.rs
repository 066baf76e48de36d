//! The brief form of a `.jsonl` recording: every update of the player, and of the other seats only their changes of goal.
//! Its numbers are rounded.

use serde_json::{Value, json};
use sparrer_world::{GoalRef, SeatUpdate, Trace, Verdict};

/// So many updates of a seat take about 5 MB in full.
pub(super) const MOST_UPDATES_IN_FULL: u64 = 1200;
const DIGITS: i32 = 5;
/// Of the goals that could have run.
const KEPT_SCORES: usize = 3;

pub(super) struct Brief {
    player: usize,
    /// What each seat last ran.
    running: Vec<Option<GoalRef>>,
    /// The changes of the frame that is being gathered.
    goals: Vec<Value>,
}

impl Brief {
    pub fn new(player: usize, seats: usize) -> Brief {
        Brief { player, running: vec![None; seats], goals: Vec::new() }
    }

    /// Gives false for an update that is to be written whole.
    pub fn takes(&mut self, SeatUpdate { seat, play, trace }: &SeatUpdate, name: &str) -> bool {
        let has_changed = std::mem::replace(&mut self.running[*seat], trace.running.clone()) != trace.running;
        if *seat == self.player || play.is_none() {
            return false;
        }
        if has_changed {
            let desire =
                |verdict: &Verdict| if let Verdict::Desire(desire) = verdict { *desire } else { 0.0 };
            let mut scores = trace.scores.clone();
            scores.sort_by(|one, other| desire(&other.verdict).total_cmp(&desire(&one.verdict)));
            scores.truncate(KEPT_SCORES);
            scores.retain(|score| desire(&score.verdict) > 0.0);
            let trace = Trace {
                scores,
                running: trace.running.clone(),
                phases: trace.phases.clone(),
                ..Trace::default()
            };
            self.goals.push(json!({ "seat": name, "trace": trace }));
        }
        true
    }

    pub fn shorten(&mut self, frame: &mut Value) {
        if !self.goals.is_empty() {
            frame["goals"] = std::mem::take(&mut self.goals).into();
        }
        let parts = frame.as_object_mut().into_iter().flatten();
        parts
            .filter(|(key, _)| ["entities", "marks", "seats", "goals"].contains(&key.as_str()))
            .for_each(|(_, part)| round(part));
    }
}

fn round(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(round),
        Value::Object(fields) => fields.values_mut().for_each(round),
        Value::Number(number) if number.is_f64() => {
            *value = number.as_f64().map_or(Value::Null, |number| rounded(number, DIGITS))
        }
        _ => {}
    }
}

/// To so many digits, or to a whole number if that has more. A whole number is written with no point.
pub fn rounded(number: f64, digits: i32) -> Value {
    let scale = 10f64.powi((digits - 1 - number.abs().log10().floor().clamp(-9.0, 20.0) as i32).max(0));
    let number = (number * scale).round() / scale;
    if number.fract() == 0.0 && number.abs() < 1e15 { (number as i64).into() } else { number.into() }
}
