//! Lets a game's opponent adapt to the player. Each trainee has a folder under `adapt`, as `sparrer adapt` writes it.
//! The folder is held only while it is read or written, so a game that is abandoned keeps nobody out.

use super::root::Root;
use serde::{Deserialize, Serialize};
use sparrer_engine::run::Played;
use sparrer_engine::setup::Setup;
use sparrer_files::{Document, Error, Result};
use sparrer_methods::adapt::{Adaptation, Assignment};
use sparrer_world::Seed;

const FOLDER: &str = "adapt";
const LONGEST_NAME: usize = 60;
/// No folder's name may hold these on Windows.
const RESERVED: &str = r#"/\:*?"<>|"#;

#[derive(Clone, Serialize, Deserialize)]
pub struct Adapting {
    trainee: String,
    target: Option<f64>,
}

impl Adapting {
    /// For the first rule base that plays against this seat.
    pub fn assignment(&self, root: &Root, setup: &Setup, player: usize) -> Result<Assignment> {
        // Windows would drop the last dot of `Smith Jr.`, so every system does.
        let name = self.trainee.trim_start().trim_end_matches(|c: char| c == '.' || c.is_whitespace());
        let is_plain =
            !name.starts_with('.') && !name.contains(|c: char| c.is_control() || RESERVED.contains(c));
        if !is_plain || !(1..=LONGEST_NAME).contains(&name.chars().count()) {
            return Err(Error::new("the trainee's name cannot be a folder's").help(format!(
                "give 1 to {LONGEST_NAME} characters, with none of `{RESERVED}` and no dot first"
            )));
        }
        let mut opponents = setup.seats.iter().filter(|seat| seat.side != setup.seats[player].side);
        let opponent = opponents.find(|seat| seat.brain.rules().next().is_some()).ok_or_else(|| {
            Error::new("no opponent has rules, so none can adapt")
                .help("give the other side a rule base; `sparrer list` shows a built-in one")
        })?;
        let (folder, cast_by) = (root.resolve(format!("{FOLDER}/{name}"))?, opponent.cast_by.clone());
        Ok(Assignment { folder, cast_by, target: self.target, settings: Document::empty() })
    }
}

/// Those whom an opponent has learned from.
pub fn trainees(root: &Root) -> Vec<String> {
    let mut names =
        root.resolve(FOLDER).and_then(|folder| sparrer_files::names_in(&folder)).unwrap_or_default();
    names.retain(|name| root.file(format!("{FOLDER}/{name}/{}", Adaptation::STATE)).is_ok());
    names
}

fn open(root: &Root, written: &Setup, assignment: &Assignment) -> Result<Adaptation> {
    for path in Adaptation::FILES.map(|name| assignment.folder.join(name)) {
        if root.resolve(&path)?.exists() {
            root.file(&path)?;
        }
    }
    let mut adaptation = Adaptation::open(written, assignment.clone())?;
    adaptation.opponent = Some(adaptation.trainee());
    Ok(adaptation)
}

pub fn cast(root: &Root, written: &Setup, assignment: &Assignment, start: Seed) -> Result<Setup> {
    open(root, written, assignment)?.cast(start)
}

/// Says what came of it. A failure is only told, since the game itself has been saved.
pub fn learn(
    root: &Root,
    written: &Setup,
    assignment: &Assignment,
    start: &Setup,
    played: &Played,
) -> String {
    let learned = open(root, written, assignment).and_then(|mut adaptation| {
        adaptation.learn(start, played)?;
        let warnings = adaptation.save()?.warnings.into_iter().chain(adaptation.edits.clone());
        let (count, folder) = (adaptation.encounters(), root.name_of(&assignment.folder));
        let notes: String = warnings.map(|warning| format!(" Note that {warning}.")).collect();
        Ok(format!("The opponent has learned from encounter {count}, and keeps that in `{folder}`.{notes}"))
    });
    learned.unwrap_or_else(|error| format!("The opponent could not learn: {}.", error.diagnostics[0].message))
}
