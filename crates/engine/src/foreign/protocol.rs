//! A game in any language, as a program that answers JSON lines. docs/protocol.md is its specification.

use super::process::{Process, keep_idle, shown, take_idle};
use super::{Description, Drawing, Game, Happening, Programs, Sensed, State, read};
use crate::cast::BOT;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use sparrer_lang::Type;
use sparrer_world::{Action, ActionStatus, Failure, Phase, Senses, Simulator, Start};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const VERSION: u64 = 1;

/// All that a process is started with.
struct Launch {
    words: Vec<String>,
    folder: PathBuf,
    options: Value,
}

#[derive(Serialize)]
struct Request {
    call: &'static str,
    #[serde(flatten)]
    rest: Value,
}

/// It goes back among the idle ones, unless it has failed.
struct Lent {
    key: String,
    process: Option<Process>,
    described: Value,
}

impl Drop for Lent {
    fn drop(&mut self) {
        if let Some(process) = self.process.take().filter(Process::is_alive) {
            keep_idle(std::mem::take(&mut self.key), process, self.described.take());
        }
    }
}

impl Launch {
    fn lend(&self) -> Result<Lent, Failure> {
        let key = format!("{:?} {:?} {}", self.words, self.folder, self.options);
        if let Some((process, described)) = take_idle(&key) {
            return Ok(Lent { key, process: Some(process), described });
        }
        let mut lent =
            Lent { key, process: Some(Process::start(&self.words, &self.folder)?), described: Value::Null };
        let request = json!({ "protocol": VERSION, "options": self.options });
        lent.described =
            lent.ask("describe", request, |mut described: Map<String, Value>| {
                match described.shift_remove("protocol") {
                    Some(version) if version == VERSION => Ok(described.into()),
                    Some(version) => {
                        Err(format!("it speaks protocol {version}, and this release speaks {VERSION}").into())
                    }
                    None => Err(format!("it lacks `\"protocol\": {VERSION}`").into()),
                }
            })?;
        Ok(lent)
    }
}

impl Lent {
    /// An answer that `take` refuses ends the process too.
    fn ask<A: DeserializeOwned, T>(
        &mut self,
        call: &'static str,
        request: Value,
        take: impl FnOnce(A) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let process = self.process.as_mut().ok_or("its program has ended")?;
        let mut line = serde_json::to_vec(&Request { call, rest: request })?;
        line.push(b'\n');
        let line = process.ask(call, &line)?;
        let taken = match serde_json::from_slice::<Map<String, Value>>(
            line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line),
        ) {
            Err(error) => Err(format!(
                "for `{call}` the program printed `{}`, which is not a JSON object on one line ({error}). All else must go to standard error",
                shown(&line)
            )),
            Ok(answer) => match answer.get("error").filter(|error| !error.is_null()) {
                Some(error) => Err(format!(
                    "the program refused `{call}`: {}",
                    shown(error.as_str().map_or(error.to_string(), String::from).as_bytes())
                )),
                None => read(answer.into()).and_then(take).map_err(|cause| {
                    format!("its answer to `{call}` is wrong: {cause}. That answer was `{}`", shown(&line))
                }),
            },
        };
        taken.map_err(|cause| process.blame(&cause))
    }
}

/// `command` is split as a shell would split it, but no shell runs it.
pub fn program(command: &str, folder: &Path, options: Value) -> Result<Simulator, Failure> {
    let words = shlex::split(command).ok_or("a quote in its command is not closed")?;
    let launch = Launch { words, folder: folder.into(), options };
    let described = launch.lend()?.described.clone();
    let lend = move |game: &Arc<Description>| {
        Ok(Box::new(Program { lent: launch.lend()?, game: game.clone() }) as _)
    };
    let simulator = super::simulator(described, lend)
        .map_err(|cause| format!("its answer to `describe` is wrong: {cause}"))?;
    Ok(Simulator { interpreter: Some(Arc::new(Programs)), ..simulator })
}

struct Program {
    lent: Lent,
    game: Arc<Description>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Episodes {
    episodes: Vec<Answered>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Answered {
    senses: Option<Vec<Value>>,
    end: Option<End>,
    statuses: Option<Vec<ActionStatus>>,
    events: Option<Vec<Happening>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum End {
    Over,
    Timeout,
}

fn number(name: &str, value: &Value) -> Result<f64, Failure> {
    value
        .as_f64()
        .or(value.as_bool().map(f64::from))
        .ok_or_else(|| format!("`{name}` must be a number or a bool, not {value}").into())
}

fn add_thing(senses: &mut Senses, name: &str, place: usize, thing: &Value) -> Result<(), Failure> {
    let thing =
        thing.as_object().ok_or_else(|| format!("each item of `{name}` must be an object of its fields"))?;
    let id =
        thing.get("id").map_or(Some(place as f64), Value::as_f64).filter(|id| f64::from(*id as u32) == *id);
    let id = id.ok_or_else(|| format!("an id in `{name}` must be a whole number from 0"))?;
    let fields = thing
        .iter()
        .filter(|(field, _)| *field != "id")
        .map(|(field, value)| Ok((field.as_str(), number(field, value)?)));
    senses.add(name, id as u32, &fields.collect::<Result<Vec<_>, Failure>>()?)
}

fn fill(senses: &mut Senses, sensed: &Map<String, Value>) -> Result<(), Failure> {
    sensed.iter().try_for_each(|(name, value)| match value {
        Value::Null => Ok(()),
        Value::Object(_) => add_thing(senses, name, 0, value),
        Value::Array(items) => {
            items.iter().enumerate().try_for_each(|(place, item)| add_thing(senses, name, place, item))
        }
        _ => senses.set(name, number(name, value)?),
    })
}

impl Program {
    fn states(&mut self, call: &'static str, episodes: Value) -> Result<Vec<State>, Failure> {
        let sensed = |(seat, sensed): (usize, &Value)| match sensed {
            Value::Null => Ok(Sensed::Absent),
            Value::Object(sensed) => self.game.sensed_by_name(seat, |senses| fill(senses, sensed)),
            _ if sensed == "waits" => Ok(Sensed::Waiting),
            _ => Err(format!("the senses of seat {seat} must be an object, \"waits\" or null").into()),
        };
        let state = |Answered { senses, end, statuses, events }| {
            Ok(State {
                seats: senses.iter().flatten().enumerate().map(sensed).collect::<Result<_, Failure>>()?,
                phase: match end {
                    None => Phase::Running,
                    Some(End::Over) => Phase::Ended,
                    Some(End::Timeout) => Phase::TimedOut,
                },
                statuses: statuses.unwrap_or_default(),
                events: events.unwrap_or_default(),
            })
        };
        let request = Map::from_iter([("episodes".into(), episodes)]);
        self.lent.ask(call, request.into(), |Episodes { episodes }| episodes.into_iter().map(state).collect())
    }

    fn action(&self, Action { seat, name, arguments, .. }: &Action) -> Value {
        let arguments =
            arguments.iter().zip(self.game.argument_types(*seat, name)).map(|(value, ty)| match ty {
                Type::Bool => Value::from(*value != 0.0),
                Type::Handle(_) => Value::from(*value as u32),
                Type::Quantity(_) => Value::from(*value),
            });
        json!({ "seat": seat, "name": name, "arguments": arguments.collect::<Value>() })
    }

    /// The one value that the answer to this call holds.
    fn only<T>(
        &mut self,
        call: &'static str,
        request: Value,
        key: &str,
        take: impl FnOnce(Value) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        self.lent.ask(call, request, |mut answer: Map<String, Value>| {
            take(answer.remove(key).ok_or_else(|| format!("it lacks `{key}`"))?)
        })
    }
}

impl Game for Program {
    fn reset(&mut self, starts: &[Start]) -> Result<Vec<State>, Failure> {
        let episodes = starts.iter().map(|Start { seed, own_players, .. }| {
            let mut bots = vec![None; self.game.seats()];
            own_players.iter().for_each(|(seat, name)| bots[*seat] = name.strip_prefix(BOT));
            json!({ "seed": seed.0, "bots": bots })
        });
        self.states("reset", episodes.collect())
    }

    fn step(&mut self, moves: &[(usize, &[Action])]) -> Result<Vec<State>, Failure> {
        let episodes = moves.iter().map(|(episode, actions)| {
            let mut written = json!({ "episode": episode });
            written["actions"] = actions.iter().map(|action| self.action(action)).collect();
            written
        });
        self.states("step", episodes.collect())
    }

    fn measure(&mut self, episode: usize) -> Result<Vec<f64>, Failure> {
        let game = self.game.clone();
        self.only("measure", json!({ "episode": episode }), "metrics", |metrics| {
            game.measured(|name| number(name, &metrics[name]).ok())
        })
    }

    fn draw(&mut self) -> Result<Drawing, Failure> {
        self.lent.ask("draw", json!({}), Ok)
    }

    fn render(&mut self) -> Result<Option<String>, Failure> {
        self.only("render", json!({}), "image", read)
    }

    fn save(&mut self) -> Result<Value, Failure> {
        self.only("save", json!({}), "state", Ok)
    }

    fn load(&mut self, saved: &Value) -> Result<(), Failure> {
        self.lent.ask("load", json!({ "state": saved }), |_: Map<String, Value>| Ok(()))
    }
}
