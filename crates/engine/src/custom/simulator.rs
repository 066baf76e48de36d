//! What a program writes to bring its own world: one agent's role, the metrics, and how an episode starts and steps.

use super::{Runtime, Senses};
use serde_json::{Map, Value};
use sparrer_lang::Role;
use sparrer_world::Command;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Any error. Its text is for people, and may change.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// One episode of your own world, in which a brain plays one agent.
///
/// The same seed and the same actions must give the same episode, or a search cannot be repeated.
pub trait World: Send + 'static {
    /// Sets every sensor of the role. It is called at the start, and after each step that the episode outlasts.
    fn sense(&mut self, senses: &mut Senses) -> Result<(), Failure>;

    /// Takes the actions that the brain issues now, in written order, and moves on by the role's period.
    fn step(&mut self, actions: &mut [Action]) -> Result<Phase, Failure>;

    /// One value for each metric, in the order in which the [`Simulator`] names them. It is called once, at the end.
    fn measure(&mut self) -> Result<Vec<f64>, Failure>;
}

/// How an episode stands after a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// It goes on.
    Running,
    /// Its outcome is settled.
    Ended,
    /// A clock ended it, with its outcome still open.
    TimedOut,
}

/// How an action has fared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It goes on, and the brain issues it again unless it chooses otherwise.
    Active,
    /// It is done, so a `sequence` takes its next step.
    Completed,
    /// It cannot be done, so a `first` tries its next step.
    Failed,
}

/// An action that a brain issues.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Action {
    /// As the role's table has it.
    pub name: String,
    /// In base units, and finite. A bool is 0 or 1, and a thing is its id.
    pub arguments: Vec<f64>,
    /// Set this to end the action; the brain hears of it at its next update.
    pub status: Status,
}

impl Action {
    pub fn of(command: &Command, role: &Role) -> Action {
        let action = &role.actions[usize::from(command.action)];
        let arguments = command.arguments[..action.arguments.len()].into();
        Action { name: action.name.clone(), arguments, status: Status::Active }
    }

    pub fn status_for_brain(&self) -> sparrer_world::Status {
        match self.status {
            Status::Active => sparrer_world::Status::Active,
            Status::Completed => sparrer_world::Status::Completed,
            Status::Failed => sparrer_world::Status::Failed,
        }
    }
}

type Start = dyn Fn(u64) -> Result<Box<dyn World>, Failure> + Send + Sync;

/// A world's role and metrics, and the way to start an episode of it.
pub struct Simulator {
    pub(super) role: Arc<Role>,
    pub(super) start: Box<Start>,
    pub(super) metrics: Vec<String>,
    /// The metric by which brains are judged, and whether higher is better.
    pub(super) aim: Option<(String, bool)>,
    pub(super) runtime: Option<Arc<dyn Runtime>>,
}

impl Simulator {
    /// `role` is a role's table in JSON, as `sparrer reference --role wolf` prints one. `start` takes an episode's seed.
    pub fn new<W: World>(
        role: &str,
        start: impl Fn(u64) -> Result<W, Failure> + Send + Sync + 'static,
    ) -> Result<Simulator, Failure> {
        let start = Box::new(move |seed| Ok(Box::new(start(seed)?) as Box<dyn World>));
        Ok(Simulator { role: parse_role(role)?, start, metrics: Vec::new(), aim: None, runtime: None })
    }

    /// Adds a metric. Every world also has `ticks`, its number of steps.
    pub fn metric(mut self, name: &str) -> Simulator {
        self.metrics.push(name.into());
        self
    }

    /// Judges brains by this metric unless another is asked for. Higher is better.
    pub fn maximize(self, metric: &str) -> Simulator {
        Simulator { aim: Some((metric.into(), true)), ..self }
    }

    /// The same, where lower is better.
    pub fn minimize(self, metric: &str) -> Simulator {
        Simulator { aim: Some((metric.into(), false)), ..self }
    }

    /// For the Python package alone, and not promised to stay.
    #[doc(hidden)]
    pub fn within(self, runtime: Arc<dyn Runtime>) -> Simulator {
        Simulator { runtime: Some(runtime), ..self }
    }
}

/// Those that no sensor of a role can have.
pub fn taken_names() -> Vec<String> {
    Role::common_sensors().map(|row| row.name).into_iter().chain(Role::RESERVED.map(String::from)).collect()
}

pub fn parse_role(json: &str) -> Result<Arc<Role>, Failure> {
    let table = serde_json::from_str(json).map_err(|error| format!("this is not a role's table: {error}"))?;
    Ok(Arc::new(Role::new(table)?))
}

/// What a scenario says of your world. An option that the world never asks for is refused as misspelt.
pub struct Options {
    variant: String,
    values: Map<String, Value>,
    asked: RefCell<BTreeSet<String>>,
}

impl Options {
    pub fn new(variant: &str, values: Map<String, Value>) -> Options {
        Options { variant: variant.into(), values, asked: RefCell::default() }
    }

    /// What follows the colon in `world = "NAME:VARIANT"`, or else nothing.
    pub fn variant(&self) -> &str {
        &self.variant
    }

    /// A number in the scenario's `[options]`.
    pub fn number(&self, name: &str) -> Result<Option<f64>, Failure> {
        self.get(name, "a number", Value::as_f64)
    }

    /// A text in the scenario's `[options]`.
    pub fn text(&self, name: &str) -> Result<Option<&str>, Failure> {
        self.get(name, "text", Value::as_str)
    }

    /// All of `[options]` as one JSON object, which the world then checks itself.
    pub fn to_json(&self) -> String {
        self.asked.borrow_mut().extend(self.values.keys().cloned());
        Value::from(self.values.clone()).to_string()
    }

    fn get<'a, T>(
        &'a self,
        name: &str,
        wanted: &str,
        read: fn(&'a Value) -> Option<T>,
    ) -> Result<Option<T>, Failure> {
        self.asked.borrow_mut().insert(name.into());
        let misfit = |value| format!("`options.{name}` must be {wanted}, not {value}").into();
        self.values.get(name).map(|value| read(value).ok_or_else(|| misfit(value))).transpose()
    }

    /// The first option that was never asked for, with a suggestion.
    pub fn unasked(&self) -> Option<(&str, String)> {
        let asked = self.asked.borrow();
        let name = self.values.keys().find(|name| !asked.contains(*name))?;
        Some((name, sparrer_lang::suggest(name, asked.iter().map(String::as_str))))
    }
}
