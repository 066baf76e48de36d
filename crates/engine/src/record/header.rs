//! The first line of a `.jsonl` recording. It alone sets the run up again, with no other file.

use crate::live::Player;
use crate::setup::Setup;
use serde::Deserialize;
use sparrer_files::library::Category;
use sparrer_files::{Document, Error, Result, Shelf, Source};
use sparrer_lang::RoleTable;
use sparrer_world::{Backdrop, Seed};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

#[derive(Deserialize)]
pub struct Header {
    pub format: u32,
    pub seed: Seed,
    pub scenario: toml::Table,
    pub backdrop: Backdrop,
    pub sides: Vec<StoredSide>,
    pub seats: Vec<StoredSeat>,
    brains: BTreeMap<String, String>,
    pub player: Option<Player>,
    /// It was written while an exercise ran.
    #[serde(default)]
    pub live: bool,
}

#[derive(Deserialize)]
pub struct StoredSide {
    pub name: String,
    pub role: RoleTable,
}

#[derive(Deserialize)]
pub struct StoredSeat {
    pub seat: String,
    pub brain: String,
    pub tactic: String,
}

impl Header {
    pub(super) fn setup(&self) -> Result<Setup> {
        let shelf = Arc::new(Brains(self.brains.clone()));
        let source = Source::on_shelf("the header", "", None, shelf);
        let mut scenario = Document::parse(&source)?;
        scenario.table.clone_from(&self.scenario);
        for side in &self.sides {
            let shared = format!("{}.brain", side.name);
            let seats = self.seats.iter().filter(|seat| seat.seat.split('.').next() == Some(&side.name));
            let keys: Vec<(String, &String)> =
                seats.map(|seat| (format!("{}.brain", seat.seat), &seat.brain)).collect();
            // The side's own brain is stored only if a seat plays it.
            scenario.remove(&shared);
            for (own, brain) in keys {
                let has_own = scenario.get(&own).is_some();
                if has_own {
                    scenario.set(&own, brain.as_str().into(), &source);
                }
                if !has_own || scenario.get(&shared).is_none() {
                    scenario.set(&shared, brain.as_str().into(), &source);
                }
            }
        }
        Setup::new(&scenario)
    }
}

#[derive(Debug)]
struct Brains(BTreeMap<String, String>);

impl Shelf for Brains {
    fn locate(&self, path: &Path) -> Result<std::path::PathBuf> {
        Err(Error::about(path, "a recording holds no folder"))
    }

    fn open(self: Arc<Self>, _: Category, name: &str, _: &Path) -> Result<Arc<Source>> {
        let text = self.0.get(name).ok_or_else(|| Error::new(format!("it does not hold `{name}`")))?;
        Ok(Source::on_shelf(name, text, None, self.clone()))
    }
}
