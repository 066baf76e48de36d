//! What people do to a run while it goes: tuning, reloading and playing a seat.
//! All of it is kept by tick in a script, so that scenario, seed and script give the same run again.

mod casting;
mod script;
mod scripted;

pub use casting::{Casting, Change, LoadedBrain};
pub use script::{Edit, Input, Player, Script};
pub use scripted::ScriptedEpisode;
