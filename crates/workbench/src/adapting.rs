//! Lets a game's opponent adapt to the player, in the trainee's folder as `sparrer adapt` writes it.
//! The folder is held only while it is read or written, so a game that is abandoned keeps nobody out.

use super::root::Root;
use super::trainees::Trainee;
use serde::{Deserialize, Serialize};
use sparrer_engine::run::Played;
use sparrer_engine::setup::Setup;
use sparrer_files::{Document, Error, Result, Stop};
use sparrer_methods::adapt::{Adaptation, Assignment};
use sparrer_world::Seed;

#[derive(Clone, Serialize, Deserialize)]
pub struct Adapting {
    pub trainee: String,
    target: Option<f64>,
}

impl Adapting {
    /// For the first rule base that plays against this seat, or else for the ladder of the first other side.
    pub fn assignment(&self, root: &Root, setup: &Setup, player: usize) -> Result<Assignment> {
        let folder = Trainee::named(&self.trainee)?.folder(root)?;
        let opponents = || setup.seats.iter().filter(|seat| seat.side != setup.seats[player].side);
        let rule_base =
            opponents().find(|seat| seat.brain.rules().next().is_some()).map(|seat| seat.cast_by.clone());
        let side = opponents()
            .next()
            .filter(|_| self.target.is_some())
            .map(|seat| setup.scenario.sides()[seat.side].name.clone());
        let cast_by = rule_base.or(side).ok_or_else(|| {
            Error::new("no opponent has rules, so none can learn to win")
                .help("choose a win rate to hold, or give the other side a rule base; `sparrer list` shows a built-in one")
        })?;
        Ok(Assignment { folder, cast_by, target: self.target, settings: Document::empty(), rated_in: None })
    }
}

fn open(root: &Root, written: &Setup, assignment: &Assignment, stop: &Stop) -> Result<Adaptation> {
    for path in Adaptation::FILES.map(|name| assignment.folder.join(name)) {
        if root.resolve(&path)?.exists() {
            root.file(&path)?;
        }
    }
    let mut adaptation = Adaptation::open(written, assignment, stop, &|_| {})?;
    adaptation.meet_trainee();
    Ok(adaptation)
}

pub fn cast(
    root: &Root,
    written: &Setup,
    assignment: &Assignment,
    start: Seed,
    stop: &Stop,
) -> Result<Setup> {
    open(root, written, assignment, stop)?.cast(start)
}

/// Says what came of it, with the trainee's level on a ladder. A failure is only told, since the game itself has been saved.
pub fn learn(
    root: &Root,
    written: &Setup,
    assignment: &Assignment,
    start: &Setup,
    played: &Played,
    stop: &Stop,
) -> (String, Option<f64>) {
    let learned = open(root, written, assignment, stop).and_then(|mut adaptation| {
        adaptation.learn(start, played)?;
        let warnings = adaptation.save()?.warnings.into_iter().chain(adaptation.edits.clone());
        let (count, folder) = (adaptation.encounters(), root.name_of(&assignment.folder));
        let notes: String = warnings.map(|warning| format!(" Note that {warning}.")).collect();
        let level = adaptation.last_rung().map(|(_, level)| level);
        let words = match level {
            Some(level) => {
                format!("After encounter {count}, your level is {level} of 100. That is kept in `{folder}`.")
            }
            None => format!("The opponent has learned from encounter {count}, and keeps that in `{folder}`."),
        };
        Ok((words + &notes, level))
    });
    learned.unwrap_or_else(|error| {
        (format!("The opponent could not learn: {}.", error.diagnostics[0].message), None)
    })
}
