//! Reads somebody else's recording from a file.

use crate::dis::CaptureRules;
use crate::{Fault, Summary, Watch, read_recording};
use sparrer_files::{Error, Result, Stop, open_recording};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

/// Of the files that hold other people's recordings.
pub const EXTENSIONS: [&str; 5] = ["acmi", "dislog", "pcap", "pcapng", "raw"];

/// Reads ACMI or captured DIS.
pub fn read_file(path: &Path, rules: &CaptureRules, stop: &Stop, watch: Watch) -> Result<Summary> {
    let file =
        BufReader::with_capacity(1 << 16, Stoppable { file: open_recording(path)?.into_inner(), stop });
    let read = read_recording(file, rules, watch);
    stop.check()?;
    read.map_err(|Fault { line, message }| match line {
        Some((number, text)) => Error::on_line(path, number, &text, message),
        None => Error::about(path, message),
    })
}

struct Stoppable<'a> {
    file: File,
    stop: &'a Stop,
}

impl Read for Stoppable<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.stop.is_set() { Err(io::Error::other("interrupted")) } else { self.file.read(buffer) }
    }
}

impl Seek for Stoppable<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}
