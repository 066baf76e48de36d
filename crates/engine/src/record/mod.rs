//! Recordings of one episode. The file's extension picks the format.

mod acmi;
mod brief;
mod csv;
mod growing_zip;
mod header;
mod irreplaceable;
mod jsonl;
mod lines;
mod page;
mod playback;
mod recall;
mod replay;
mod shipped;
mod sink;
mod stored;

pub use acmi::AcmiText;
pub use brief::rounded;
pub use header::Header;
pub use irreplaceable::check_replaceable;
pub use lines::Lines;
pub use page::page_of_run;
pub use recall::Recall;
pub use replay::{Packer, backdrop_of, replay_of, size_of_episode};
pub use stored::{Stored, StoredUpdate, first_line};

use crate::live::{Edit, Script};
use crate::run::{Played, play_script};
use crate::runner::retrying;
use crate::setup::Setup;
use sink::{Sink, Warn};
use sparrer_files::{self as files, AtomicFile, Error, GrowingFile, Result, Stop};
use sparrer_world::{Event, OutsideUpdate, Picture, RunningWorld, SeatUpdate, Seed, Shape, Trace};
use std::path::Path;

/// Of a file that holds every update, reckoned from the time limit. A page leaves frames out instead.
const MOST_POSITIONS: u64 = 100_000_000;

/// The world at one update, and what happened since the last.
pub struct Frame<'a> {
    pub tick: u64,
    pub time: f64,
    pub picture: &'a Picture,
    pub events: &'a [Event],
    /// What is taken in after it.
    pub incoming: &'a [OutsideUpdate],
    /// What was changed for this update.
    pub changes: &'a [Edit],
    pub is_last: bool,
}

pub trait Recorder {
    /// If no recorder wants it, the seat's next trace holds only its running goal.
    fn wants_trace(&self, _seat: usize) -> bool {
        true
    }
    /// Whether the next frame is worth rendering, for a world that draws nothing.
    fn wants_image(&self, _is_last: bool) -> bool {
        false
    }
    /// Called for each seat's update, before the frame that it belongs to.
    fn seat(&mut self, tick: u64, update: &SeatUpdate);
    /// In place of that, for a seat of which a brief recording holds only the changes of goal.
    fn goal(&mut self, _seat: usize, _trace: &Trace) {}

    fn frame(&mut self, frame: &Frame) -> Result<()>;
    /// Called after each of the ticks that follow a frame.
    fn tick(&mut self, _world: &RunningWorld) {}
    /// Called now and then in a live exercise, for a file that cannot be added to.
    fn save_so_far(&mut self, _played: &dyn Fn() -> Played) {}
    fn finish(self: Box<Self>, _played: &Played) -> Result<()> {
        Ok(())
    }
}

/// Whether a file of this name can record this setup, and be written.
pub fn check_path(path: &Path, setup: &Setup) -> Result<()> {
    check_format(path, setup)?;
    check_replaceable(path)?;
    AtomicFile::create(path).map(drop)
}

/// Whether a file of this name can record this setup.
pub fn check_format(path: &Path, setup: &Setup) -> Result<()> {
    files::check_apart(path, &setup.inputs())?;
    match files::extension(path).as_str() {
        "acmi" if setup.scenario.backdrop.look_of(Shape::Aircraft).is_none() => {
            Err(Error::about(path, "ACMI is for flights, and this world has none")
                .help("end the name in .html, .jsonl or .csv"))
        }
        "jsonl" | "csv" | "acmi" if !setup.is_registered() && positions(setup) > MOST_POSITIONS => {
            let message = format!(
                "up to its time limit, this run has {} positions, and a recording may have at most {MOST_POSITIONS}",
                positions(setup)
            );
            Err(Error::about(path, message)
                .help("lower the time limit or the numbers, or end the name in .html"))
        }
        "html" | "htm" | "jsonl" | "csv" | "acmi" => Ok(()),
        _ => Err(Error::about(path, "cannot tell the format from this name")
            .help("end it in .html, .jsonl, .csv or .acmi")),
    }
}

fn positions(setup: &Setup) -> u64 {
    size_of_episode(setup, Seed(0), setup.scenario.tick_limit).iter().product()
}

fn to_file<'a>(path: &Path, setup: &'a Setup, seed: Seed, script: &Script) -> Result<Box<dyn Recorder + 'a>> {
    check_path(path, setup)?;
    if is_page(path) {
        return Ok(Box::new(page::Page::new(path, setup, seed)));
    }
    to_lines(path, Sink::whole(path)?, setup, seed, script)
}

/// For a live exercise: at any moment, the file holds what has happened so far.
pub fn to_growing_file<'a>(
    file: GrowingFile,
    setup: &'a Setup,
    seed: Seed,
    warn: Warn<'a>,
) -> Result<Box<dyn Recorder + 'a>> {
    let path = file.path.clone();
    if is_page(&path) {
        return Ok(Box::new(page::Page::live(file, setup, seed, warn)));
    }
    to_lines(&path, Sink::live(file, warn), setup, seed, &Script::default())
}

fn is_page(path: &Path) -> bool {
    files::extension(path).starts_with("htm")
}

fn to_lines<'a>(
    path: &Path,
    sink: Sink<'a>,
    setup: &'a Setup,
    seed: Seed,
    script: &Script,
) -> Result<Box<dyn Recorder + 'a>> {
    Ok(match files::extension(path).as_str() {
        "jsonl" => Box::new(jsonl::Writer::new(sink, setup, seed, script, None)?),
        "csv" => Box::new(csv::Table::new(sink, setup)?),
        _ => Box::new(acmi::File::new(sink, setup, seed)?),
    })
}

/// Plays a run, and records it in each of these files.
pub fn save(
    paths: &[impl AsRef<Path>],
    setup: &Setup,
    seed: Seed,
    script: &Script,
    stop: &Stop,
) -> Result<Played> {
    paths.iter().try_for_each(|path| files::check_apart(path.as_ref(), &setup.inputs()))?;
    let setup = &*setup.at(seed)?;
    retrying(setup, stop, || {
        let recorders = paths.iter().map(|path| to_file(path.as_ref(), setup, seed, script));
        let mut recorders = recorders.collect::<Result<Vec<_>>>()?;
        let mut borrowed: Vec<&mut dyn Recorder> =
            recorders.iter_mut().map(|recorder| &mut **recorder as _).collect();
        let played = play_script(setup, seed, script, &mut borrowed, stop)?;
        recorders.into_iter().try_for_each(|recorder| recorder.finish(&played))?;
        Ok(played)
    })
}

/// As a `.jsonl`. A long game of a built-in world is kept in brief, since playing it again gives the rest.
pub fn save_game(path: &Path, setup: &Setup, seed: Seed, script: &Script, stop: &Stop) -> Result<Played> {
    let player = script.player.as_ref().filter(|_| !setup.is_registered());
    let ticks = player
        .map(|_| play_script(setup, seed, script, &mut [], stop))
        .transpose()?
        .map_or(0, |played| played.outcome.ticks);
    let is_long =
        || size_of_episode(setup, seed, ticks)[0] * setup.seats.len() as u64 > brief::MOST_UPDATES_IN_FULL;
    let Some(player) = player.filter(|_| is_long()) else { return save(&[path], setup, seed, script, stop) };
    check_path(path, setup)?;
    let brief = brief::Brief::new(player.id, setup.seats.len());
    let mut writer = Box::new(jsonl::Writer::new(Sink::whole(path)?, setup, seed, script, Some(brief))?);
    let played = play_script(setup, seed, script, &mut [&mut *writer], stop)?;
    writer.finish(&played).map(|()| played)
}
