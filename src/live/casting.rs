//! The brain, tactic and params that a seat has at one moment, and the changes that can be made to them.

use crate::cast::Seat;
use crate::error::{Error, Result};
use crate::source::Source;
use crate::worlds;
use serde::{Deserialize, Serialize};
use sparrer_lang::{Brain, Diagnostic, Role, Type};
use std::sync::Arc;

/// A brain that can run. It is stored as its name and text.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Text", into = "Text")]
pub struct Loaded {
    pub source: Arc<Source>,
    pub brain: Arc<Brain>,
}

#[derive(Serialize, Deserialize)]
struct Text {
    name: String,
    text: String,
}

impl Loaded {
    pub fn new(source: Arc<Source>) -> Result<Loaded> {
        let brain = source.load_brain(&worlds::roles())?;
        brain.check_runnable().map_err(|error| Error::within(&source, error))?;
        Ok(Loaded { source, brain: Arc::new(brain) })
    }

    pub fn check_role(&self, role: &Role) -> Result<()> {
        let (found, wanted) = (self.brain.role.name(), role.name());
        let message = format!("this is a brain for the role `{found}`, but the seat needs `{wanted}`");
        if found == wanted { Ok(()) } else { Err(Error::within(&self.source, Diagnostic::new(message))) }
    }
}

impl TryFrom<Text> for Loaded {
    type Error = String;

    fn try_from(Text { name, text }: Text) -> std::result::Result<Loaded, String> {
        Loaded::new(Source::alone(&name, &text))
            .map_err(|error| format!("{name}: {}", error.diagnostics[0].message))
    }
}

impl From<Loaded> for Text {
    fn from(Loaded { source, .. }: Loaded) -> Text {
        Text { name: source.name.clone(), text: source.whole_text().into() }
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// The value is in base units.
    Param {
        name: String,
        value: f64,
    },
    /// It puts every param back to what the tactic says.
    Tactic(String),
    Brain(Loaded),
}

#[derive(Clone)]
pub struct Casting {
    pub loaded: Loaded,
    pub tactic: String,
    pub params: Vec<f64>,
}

impl Casting {
    pub fn of(seat: &Seat) -> Casting {
        let loaded = Loaded { source: seat.source.clone(), brain: seat.brain.clone() };
        Casting { loaded, tactic: seat.tactic.clone(), params: seat.params(&seat.brain) }
    }

    /// Each param's value as the file gives it under this tactic.
    pub fn written(&self) -> Vec<f64> {
        self.loaded.brain.params_for(&self.tactic).expect("the tactic is the brain's")
    }

    /// A change that does not fit this brain does nothing, since an earlier one may have replaced the brain.
    pub fn change(&mut self, change: &Change) {
        match change {
            Change::Param { name, value } => self.set(name, None, *value),
            Change::Tactic(tactic) => {
                if let Ok(params) = self.loaded.brain.params_for(tactic) {
                    (self.tactic, self.params) = (tactic.clone(), params);
                }
            }
            Change::Brain(loaded) => self.reload(loaded),
        }
    }

    fn set(&mut self, name: &str, ty: Option<Type>, value: f64) {
        for (param, own) in self.loaded.brain.params.iter().zip(&mut self.params) {
            let fits = ty.is_none_or(|ty| ty == param.ty)
                && param.range.is_none_or(|[low, high]| (low..=high).contains(&value));
            if param.name == name && fits {
                *own = value;
            }
        }
    }

    /// A tuned value stays, unless the new text gives that param another value than the old text did.
    fn reload(&mut self, loaded: &Loaded) {
        let (old, was_written) = (self.clone(), self.written());
        if !loaded.brain.tactic_names().any(|name| name == self.tactic) {
            self.tactic = Brain::NEUTRAL.into();
        }
        self.loaded = loaded.clone();
        let written = self.written();
        self.params.clone_from(&written);
        for ((param, value), was_written) in old.loaded.brain.params.iter().zip(old.params).zip(was_written) {
            let mut now = loaded.brain.params.iter().zip(&written);
            if value != was_written
                && now.any(|(new, written)| new.name == param.name && *written == was_written)
            {
                self.set(&param.name, Some(param.ty), value);
            }
        }
    }
}
