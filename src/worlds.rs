//! The built-in worlds. A new world is one crate and one entry here.

use crate::error::{Error, Result};
use crate::settings::{Document, Schema};
use sparrer_lang::Role;
use sparrer_sim::{BadSetting, Scenario};
use std::sync::Arc;

/// A scenario, and every one of its settings.
type Built = (Box<dyn Scenario>, toml::Table);

pub struct WorldKind {
    pub name: &'static str,
    pub sides: &'static [&'static str],
    pub roles: fn() -> Vec<Arc<Role>>,
    pub schema: fn() -> Schema,
    pub build: fn(&Document) -> Result<Built>,
}

pub const WORLDS: &[WorldKind] = &[
    WorldKind {
        name: "hunt",
        sides: &["wolf"],
        roles: || vec![sparrer_hunt::wolf_role()],
        schema: Schema::of::<sparrer_hunt::Settings>,
        build: |document| {
            let path = sparrer_hunt::VectorPath::chosen().map_err(Error::new)?;
            build(document, |settings| sparrer_hunt::HuntScenario::new(settings, path))
        },
    },
    WorldKind {
        name: "air",
        sides: &["red", "blue"],
        roles: || vec![sparrer_air::fighter_role()],
        schema: Schema::of::<sparrer_air::Settings>,
        build: |document| build(document, sparrer_air::AirScenario::new),
    },
];

fn build<Settings, Made>(
    document: &Document,
    new: impl Fn(Settings) -> std::result::Result<Made, BadSetting>,
) -> Result<Built>
where
    Settings: serde::de::DeserializeOwned + serde::Serialize + schemars::JsonSchema + Default,
    Made: Scenario + 'static,
{
    let settings: Settings = document.read()?;
    let resolved = toml::Table::try_from(&settings).expect("settings are a table");
    let scenario = new(settings).map_err(|bad| document.error(&bad.key, bad.message))?;
    Ok((Box::new(scenario), resolved))
}

pub fn roles() -> Vec<Arc<Role>> {
    WORLDS.iter().flat_map(|world| (world.roles)()).collect()
}
