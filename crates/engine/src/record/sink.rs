//! Where a recording's bytes go: into a file that appears when it is whole or, in a live exercise, to the disk as they come.

use super::growing_zip::GrowingZip;
use sparrer_files::{AtomicFile, Error, GrowingFile, Result, io_error};
use sparrer_interop::acmi::Zip;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

/// So much waits in memory while a live recording cannot be written. Then it ends.
const MOST_UNWRITTEN: usize = 256 << 20;

/// Takes a warning, perhaps the same one again and again.
pub type Warn<'a> = &'a dyn Fn(String);

pub enum Sink<'a> {
    Whole(AtomicFile),
    Zipped(AtomicFile, Box<Zip>, PathBuf),
    Live(Live<'a>),
}

pub struct Live<'a> {
    file: GrowingFile,
    zip: Option<GrowingZip>,
    written: u64,
    unwritten: Vec<u8>,
    warn: Warn<'a>,
}

fn is_zip(path: &Path) -> bool {
    path.to_string_lossy().to_lowercase().ends_with(".zip.acmi")
}

/// A full disk may be cleared before the exercise ends.
pub fn warn_of_failure(warn: Warn, path: &Path, error: &Error) {
    warn(format!(
        "{}: {}; it is tried again as the exercise goes on",
        path.display(),
        error.diagnostics[0].message
    ));
}

impl<'a> Sink<'a> {
    pub fn whole(path: &Path) -> Result<Self> {
        let file = AtomicFile::create(path)?;
        Ok(
            match is_zip(path).then(Zip::new).transpose().map_err(|error| io_error(path, "zip it", error))? {
                Some(zip) => Sink::Zipped(file, zip.into(), path.into()),
                None => Sink::Whole(file),
            },
        )
    }

    pub fn live(file: GrowingFile, warn: Warn<'a>) -> Self {
        let zip = is_zip(&file.path).then(GrowingZip::default);
        Sink::Live(Live { file, zip, written: 0, unwritten: Vec::new(), warn })
    }

    pub fn is_live(&self) -> bool {
        matches!(self, Sink::Live(_))
    }

    /// Takes whole lines.
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        match self {
            Sink::Whole(file) => file.write(bytes),
            Sink::Zipped(_, zip, path) => {
                zip.write_all(bytes).map_err(|error| io_error(path, "zip it", error))
            }
            Sink::Live(live) => {
                live.unwritten.extend_from_slice(bytes);
                live.catch_up().or_else(|error| {
                    warn_of_failure(live.warn, &live.file.path, &error);
                    if live.unwritten.len() > MOST_UNWRITTEN { Err(error) } else { Ok(()) }
                })
            }
        }
    }

    pub fn finish(self) -> Result<()> {
        match self {
            Sink::Whole(file) => file.finish(),
            Sink::Zipped(mut file, zip, path) => {
                file.write(&zip.finish().map_err(|error| io_error(&path, "zip it", error))?)?;
                file.finish()
            }
            Sink::Live(live) => live.finish(),
        }
    }
}

impl Live<'_> {
    fn catch_up(&mut self) -> Result<()> {
        let Live { file, zip, written, unwritten, .. } = self;
        match zip {
            Some(zip) => zip.add(unwritten, |at, bytes| file.write_at(at, bytes)),
            None => file.write_at(*written, unwritten),
        }
        .map_err(|error| io_error(&file.path, "write it", error))?;
        *written += std::mem::take(unwritten).len() as u64;
        Ok(())
    }

    /// All that it was given is then on the disk.
    fn close(mut self) -> Result<GrowingFile> {
        self.catch_up()?;
        let (wanted, file) = (self.file.path.clone(), self.file.finish()?);
        if file.path != wanted {
            let [wanted, path] = [&wanted, &file.path].map(|path| path.display());
            (self.warn)(format!("{wanted} was replaced meanwhile, so this exercise is in {path}"));
        }
        Ok(file)
    }

    fn finish(self) -> Result<()> {
        let (zip, mut file) = (self.zip.clone(), self.close()?);
        // Where there is no room to compress it, it is whole as it stands.
        if let Some(Ok(Some(bytes))) = zip.map(|zip| zip.compressed(&mut file)) {
            let path = file.path.clone();
            drop(file);
            let _ = AtomicFile::create(&path)
                .and_then(|mut file| file.write(&bytes).and_then(|()| file.finish()));
        }
        Ok(())
    }

    /// It takes a copy of the file, which then has this line for its first.
    pub fn finish_with_first_line(self, line: &str) -> Result<()> {
        let mut file = self.close()?;
        let (mut copy, path) = (AtomicFile::create(&file.path)?, file.path.clone());
        let failed = |error| io_error(&path, "read it", error);
        copy.write(format!("{line}\n").as_bytes())?;
        for line in BufReader::new(file.read_from(0).map_err(failed)?).split(b'\n').skip(1) {
            copy.write(&line.map_err(failed)?).and_then(|()| copy.write(b"\n"))?;
        }
        drop(file);
        copy.finish()
    }
}
