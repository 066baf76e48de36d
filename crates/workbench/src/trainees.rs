//! Those who play here. Each has a list of results under `results`, and under `adapt` what its opponents have made of it.

use super::lock;
use super::root::Root;
use serde::{Deserialize, Serialize};
use sparrer_files::{self as files, Error, FORMAT, Result, Source};
use sparrer_methods::adapt::Adaptation;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Mutex;

const ADAPTED: &str = "adapt";
const RESULTS: &str = "results";
const LONGEST_NAME: usize = 60;
/// No folder's name may hold these on Windows.
const RESERVED: &str = r#"/\:*?"<>|"#;
const MOST_BYTES: usize = 64 << 20;

/// A name that is fit for a file.
pub struct Trainee(String);

/// A game that was played to its end.
#[derive(Serialize, Deserialize)]
pub struct GameResult {
    pub day: String,
    pub scenario: String,
    pub recording: String,
    /// From 0 to 1, where the scenario says who has won.
    pub won: Option<f64>,
    pub verdict: String,
    /// Where the opponent came from a ladder.
    pub level: Option<f64>,
}

#[derive(Serialize, Deserialize)]
struct Results {
    format: u32,
    games: Vec<GameResult>,
}

impl Trainee {
    pub fn named(typed: &str) -> Result<Trainee> {
        // Windows would drop the last dot of `Smith Jr.`, so every system does.
        let name = typed.trim_start().trim_end_matches(|c: char| c == '.' || c.is_whitespace());
        let is_plain =
            !name.starts_with('.') && !name.contains(|c: char| c.is_control() || RESERVED.contains(c));
        if !is_plain || !(1..=LONGEST_NAME).contains(&name.chars().count()) {
            return Err(Error::new("the trainee's name cannot be a folder's").help(format!(
                "give 1 to {LONGEST_NAME} characters, with none of `{RESERVED}` and no dot first"
            )));
        }
        Ok(Trainee(name.into()))
    }

    /// Those who have a result, or whom an opponent has learned from.
    pub fn all(root: &Root) -> BTreeSet<String> {
        let names_in =
            |folder| root.resolve(folder).and_then(|folder| files::names_in(&folder)).unwrap_or_default();
        let has_state = |name: &String| {
            Adaptation::STATES.iter().any(|state| root.file(format!("{ADAPTED}/{name}/{state}")).is_ok())
        };
        let with_results =
            names_in(RESULTS).into_iter().filter_map(|file| Some(file.strip_suffix(".json")?.to_string()));
        let with_results = with_results
            .filter(|name| Trainee::named(name).is_ok_and(|trainee| trainee.results(root).is_ok()));
        names_in(ADAPTED).into_iter().filter(has_state).chain(with_results).collect()
    }

    pub fn folder(&self, root: &Root) -> Result<PathBuf> {
        root.resolve(format!("{ADAPTED}/{}", self.0))
    }

    /// The page of its progress, once an opponent has adapted to it.
    pub fn report(&self, root: &Root) -> Result<PathBuf> {
        root.file(self.folder(root)?.join(Adaptation::REPORT))
    }

    fn results_file(&self) -> String {
        format!("{RESULTS}/{}.json", self.0)
    }

    /// The oldest first.
    pub fn results(&self, root: &Root) -> Result<Vec<GameResult>> {
        let name = self.results_file();
        if !root.resolve(&name)?.exists() {
            return Ok(Vec::new());
        }
        let source = Source::named(&name, &files::read_text(&root.file(&name)?, MOST_BYTES)?);
        match source.read_json("this list of results is damaged")? {
            Results { format: FORMAT, games } => Ok(games),
            _ => Err(source.error("this list of results is of a later release")),
        }
    }

    pub fn add_result(&self, root: &Root, result: GameResult) -> Result<()> {
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        let _turn = lock(&ONE_AT_A_TIME);
        let results =
            Results { format: FORMAT, games: self.results(root)?.into_iter().chain([result]).collect() };
        files::write(&root.resolve(self.results_file())?, &format!("{:#}\n", serde_json::json!(results)))
    }
}
