//! What is done with many episodes: compare, evolve, exploit, explain, imitate, import, adapt, debrief, roster and verify. It never prints.
//! [`calls`] has each as a typed request and its answer.
//! Internal to Sparrer; only what the `sparrer` crate exports is promised to stay.

pub mod adapt;
pub mod calls;
pub mod compare;
mod conduct;
pub mod debrief;
pub mod experiment;
pub mod explain;
pub mod exploit;
pub mod file_schemas;
pub mod flown;
pub mod growth;
pub mod imitate;
pub mod import;
pub mod inspect;
mod reference;
pub mod report;
pub mod revision;
pub mod roster;
pub mod search;
pub mod verify;
mod winning;
