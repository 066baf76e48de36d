//! What was shown: situations in order, each with what was done in it.

use super::{recording, table};
use crate::error::{Error, Result};
use crate::evaluate::Stop;
use crate::files::{self, names_in};
use sparrer_lang::Brain;
use sparrer_sim::{Command, Senses};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub const MOST_SITUATIONS: usize = 2_000_000;

pub struct Shown {
    pub senses: Senses,
    pub commands: Vec<Command>,
    /// The index of one of the sketch's goals, and the id of its item where that is known.
    pub goal: Option<(usize, Option<u32>)>,
    pub line: usize,
}

/// One seat's situations, one after the other. A table's row that stands alone is a take of one.
pub struct Take {
    pub file: usize,
    pub shown: Vec<Shown>,
}

#[derive(Default)]
pub struct Demos {
    pub files: Vec<PathBuf>,
    pub takes: Vec<Take>,
    /// The sensors and items' fields that some file lacks, named as a hole would name them.
    pub missing: BTreeSet<String>,
    /// That of the first recording, which says how its world turns commands into actions.
    pub scenario: Option<toml::Table>,
    pub warnings: Vec<String>,
    situations: usize,
}

impl Demos {
    /// A folder stands for its `.jsonl`, `.csv` and `.tsv` files. `side` is the side or seat to learn from.
    pub fn read(paths: &[PathBuf], sketch: &Brain, side: Option<&str>, stop: &Stop) -> Result<Demos> {
        let mut demos = Demos::default();
        for path in paths.iter().map(|path| files_in(path)).collect::<Result<Vec<_>>>()?.concat() {
            stop.check()?;
            // The same play on both sides of the split would flatter the agreement.
            if demos.files.iter().any(|known| {
                known.canonicalize().ok().zip(path.canonicalize().ok()).is_some_and(|(a, b)| a == b)
            }) {
                continue;
            }
            demos.files.push(path.clone());
            let before = demos.situations;
            match files::extension(&path).as_str() {
                "jsonl" => recording::read(&path, sketch, side, &mut demos)?,
                "csv" | "tsv" | "txt" => table::read(&path, sketch, side, &mut demos)?,
                "xlsx" | "xls" | "ods" => {
                    return Err(Error::about(&path, "this is a workbook").help("save the sheet as CSV"));
                }
                _ => {
                    return Err(Error::about(&path, "cannot tell the format from this name")
                        .help("demonstrations are .jsonl or .csv"));
                }
            }
            if demos.situations == before {
                let whose =
                    side.map_or(format!("the role `{}`", sketch.role.name()), |side| format!("`{side}`"));
                return Err(Error::about(&path, format!("it shows no play of {whose}")));
            }
        }
        Ok(demos)
    }

    /// Begins a take in the file that is being read, and gives its index.
    pub(super) fn new_take(&mut self) -> usize {
        self.takes.push(Take { file: self.files.len() - 1, shown: Vec::new() });
        self.takes.len() - 1
    }

    pub(super) fn add(&mut self, take: usize, shown: Shown) -> std::result::Result<(), String> {
        if self.situations == MOST_SITUATIONS {
            return Err(format!("the demonstrations pass the limit of {MOST_SITUATIONS} situations"));
        }
        self.situations += 1;
        self.takes[take].shown.push(shown);
        Ok(())
    }

    pub(super) fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}

fn files_in(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let files = names_in(path)?.into_iter().filter(|name| !name.starts_with('.')).map(|name| path.join(name));
    let files: Vec<PathBuf> =
        files.filter(|file| matches!(files::extension(file).as_str(), "jsonl" | "csv" | "tsv")).collect();
    if files.is_empty() {
        Err(Error::about(path, "this folder holds no .jsonl or .csv file"))
    } else {
        Ok(files)
    }
}

/// Whether `red` or `red.2` names this seat.
pub fn is_wanted(seat: &str, side: Option<&str>) -> bool {
    side.is_none_or(|side| seat == side || seat.split('.').next() == Some(side))
}
