//! Where the air world meets other people's: its place on the globe, its part in an exercise, and their recordings.

mod flights;
mod settings;

pub use flights::Flights;
pub use settings::{AirSettings, SIDES, TRACKS};

use crate::error::{Error, Result};
use crate::evaluate::Stop;
use crate::files::open_recording;
use sparrer_interop::{Change, Fault, Summary, read_recording};
use std::path::Path;

/// Of the files that hold other people's recordings.
pub const EXTENSIONS: [&str; 4] = ["acmi", "dislog", "pcap", "pcapng"];

/// Reads ACMI or captured DIS.
pub fn read(
    path: &Path,
    stop: &Stop,
    watch: &mut dyn FnMut(Change) -> std::result::Result<(), String>,
) -> Result<Summary> {
    let mut watch = |change: Change| if stop.is_set() { Err("interrupted".into()) } else { watch(change) };
    let read = read_recording(open_recording(path)?, &mut watch);
    stop.check()?;
    read.map_err(|Fault { line, message }| match line {
        Some((number, text)) => Error::on_line(path, number, &text, message),
        None => Error::about(path, message),
    })
}
