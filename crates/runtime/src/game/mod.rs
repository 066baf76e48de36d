//! Runs a brain that `sparrer export` wrote, in a game. What is documented here is promised to stay.
//!
//! Load a [`Brain`] once, and make an [`Agent`] for each character. Agents share their brain and nothing else, so
//! different ones can be updated on different threads. Bad input gives an [`Error`] and changes nothing.
//!
//! ```
//! use sparrer_runtime::game::{Agent, Brain};
//!
//! # let export = include_bytes!("../../../../tests/fixtures/format-1/export.json");
//! let brain = Brain::load(export)?;
//! let mut agent = Agent::new(&brain, 7, 0, "guards")?;
//! // Its sensors, and then each list: the count of its items, and those.
//! agent.update(&[1.0, f64::NAN, f64::NAN, f64::NAN, 1.0, 4.0, 12.5, 0.0])?;
//! for command in agent.commands() {
//!     println!("{}{:?}", command.name, command.arguments);
//! }
//! # Ok::<(), sparrer_runtime::game::Error>(())
//! ```

mod agent;
mod brain;
mod commands;
mod layout;
mod marks;
mod reader;
mod recorder;
mod saved;
mod sealed;
mod team;
mod why;

pub use crate::controller::{Order, Status};
pub use agent::Agent;
pub use brain::{Brain, Named};
pub use commands::{Command, Commands};
#[doc(hidden)]
pub use layout::layout_of;
pub use marks::Outline;
pub use recorder::Recorder;
pub use sparrer_lang::Audience;
pub use team::deliver;
pub use why::Score;

/// Its text says what was wrong. That is for people, and may change.
#[derive(Clone, Debug, PartialEq)]
pub struct Error(Box<str>);

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl std::fmt::Display for Error {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

#[doc(hidden)]
impl Error {
    #[cold]
    pub fn new(message: impl Into<Box<str>>) -> Error {
        Error(message.into())
    }

    fn of(diagnostic: sparrer_lang::Diagnostic) -> Error {
        let sparrer_lang::Diagnostic { message, help, .. } = diagnostic;
        Error::new(help.map(|help| format!("{message}; {help}")).unwrap_or(message))
    }
}
