//! Dynamic scripting: a rule base learns between encounters, to win or to hold a win rate.
//! One adaptation serves `adapt`, the workbench's games and the link, and keeps all that it knows in one folder.

mod adaptation;
mod documents;
mod settings;
mod state;
mod weights;

pub use adaptation::{Adaptation, Assignment};
pub use settings::Table;

use settings::Settings;
