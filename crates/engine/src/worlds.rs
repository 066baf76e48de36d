//! The worlds that this program knows.

use crate::custom::{self, Patience};
use sparrer_files::library::{BuiltIn, LIBRARY, Library};
use sparrer_files::{Document, Result, Schema};
use sparrer_lang::Role;
use sparrer_world::Scenario;
use std::sync::{Arc, OnceLock};

pub struct Built {
    pub scenario: Arc<dyn Scenario>,
    /// Every one of them.
    pub settings: toml::Table,
    /// Only a world of a user's own has this.
    pub patience: Option<Patience>,
    pub warnings: Vec<String>,
}

pub struct WorldKind {
    pub name: &'static str,
    pub sides: &'static [&'static str],
    /// That of each side.
    pub roles: fn() -> Vec<Arc<Role>>,
    pub schema: fn() -> Schema,
    pub library: &'static [BuiltIn],
    /// From the world's name, its own settings, and the cast.
    pub build: fn(&str, &Document, &Document) -> Result<Built>,
}

static BUILT_IN: OnceLock<&'static [WorldKind]> = OnceLock::new();

pub fn install(worlds: &'static [WorldKind]) {
    BUILT_IN.get_or_init(|| worlds);
    let files = || worlds.iter().flat_map(|world| world.library).collect();
    LIBRARY.get_or_init(|| Library {
        files: files(),
        made: custom::stock_file,
        elsewhere: custom::how_to_get,
    });
}

pub fn built_in() -> &'static [WorldKind] {
    BUILT_IN.get().copied().unwrap_or_default()
}

/// `new` may fill in settings, and add warnings.
pub fn build<Settings, Made>(
    document: &Document,
    new: impl Fn(&mut Settings, &mut Vec<String>) -> Result<Made>,
) -> Result<Built>
where
    Settings: serde::de::DeserializeOwned + serde::Serialize + schemars::JsonSchema + Default,
    Made: Scenario + 'static,
{
    let (mut settings, mut warnings) = (document.read()?, Vec::new());
    let scenario = Arc::new(new(&mut settings, &mut warnings)?);
    let settings = toml::Table::try_from(&settings).expect("settings are a table");
    Ok(Built { scenario, settings, patience: None, warnings })
}

pub fn roles() -> Vec<Arc<Role>> {
    let mut roles: Vec<_> = sides().map(|(_, _, role)| role).collect();
    roles.dedup_by(|a, b| a.name() == b.name());
    roles
}

/// This one first, which may be a user's own.
pub fn roles_with(role: &Arc<Role>) -> Vec<Arc<Role>> {
    [role.clone()]
        .into_iter()
        .chain(roles().into_iter().filter(|other| other.name() != role.name()))
        .collect()
}

fn sides() -> impl Iterator<Item = (&'static WorldKind, &'static str, Arc<Role>)> {
    built_in().iter().flat_map(|world| {
        world.sides.iter().zip((world.roles)()).map(move |(side, role)| (world, *side, role))
    })
}

/// The world and the first side that have a built-in role.
pub fn home_of(role: &Role) -> (&'static WorldKind, &'static str) {
    let (world, side, _) =
        sides().find(|(_, _, own)| own.name() == role.name()).expect("the role is built in");
    (world, side)
}

/// Of a side or seat of any world, such as `red.2`.
pub fn role_of(seat: &str) -> Option<Arc<Role>> {
    sides().find(|(_, side, _)| seat.split('.').next() == Some(side)).map(|(_, _, role)| role)
}
