//! A registered world as a scenario: its settings, and the files that its bare name stands for.

use super::adapter::CustomScenario;
use super::{Failure, Options, Patience, registry};
use crate::worlds::{Built, WorldKind};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;
use sparrer_files::library::Category;
use sparrer_files::{Document, Result, Schema, Stop};
use std::sync::Arc;
use std::time::{Duration, Instant};

pub(super) const SIDE: &str = "agent";

pub const KIND: WorldKind = WorldKind {
    name: "of your own",
    sides: &[SIDE],
    roles: Vec::new,
    schema: Schema::of::<Settings>,
    library: &[],
    build,
};

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ReadElsewhere {}

#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    /// An episode ends after this many steps at the latest
    #[default(100_000)]
    #[schemars(range(min = 1, max = 1_000_000_000))]
    tick_limit: u64,
    /// An episode that takes longer than this, by the wall's clock, is given up
    #[default(60.0)]
    #[schemars(range(min = 0.01, max = 1_000_000))]
    timeout_s: f64,
    /// How often an episode that fails or is given up is tried again
    #[default(1)]
    #[schemars(range(min = 0, max = 100))]
    retries: u32,
    /// Whatever the world itself takes
    options: ReadElsewhere,
    /// The one side, which takes `brain`, `tactic` and `param`
    agent: ReadElsewhere,
}

fn build(world: &str, document: &Document, _: &Document) -> Result<Built> {
    let mut own = document.clone();
    let given = own.split_off("options")?.table;
    let settings: Settings = own.read()?;
    let (make, variant) = registry::find(world).expect("the world is registered");
    let values = given.iter().map(|(name, value)| (name.clone(), serde_json::json!(value)));
    let options = Options::new(variant, values.collect());
    let refuse = |cause| document.error("world", format!("cannot make `{world}`: {cause}"));
    // On the thread that will play it, since a simulator may be bound to the one that made it.
    let unhurried = Patience::new(Duration::MAX, 0, None);
    let made =
        unhurried.guard(Instant::now(), &Stop::default(), move || make(&options).map(|made| (made, options)));
    let (simulator, options) = made.map_err(Failure::from).flatten().map_err(refuse)?;
    let timeout = Duration::from_secs_f64(settings.timeout_s);
    let patience = Patience::new(timeout, settings.retries, simulator.runtime.clone());
    patience.note_helper();
    if let Some((name, help)) = options.unasked() {
        return Err(document.error(&format!("options.{name}"), "this world has no such option").help(help));
    }
    let scenario = CustomScenario::new(simulator, settings.tick_limit, patience.clone()).map_err(refuse)?;
    let mut resolved = toml::Table::try_from(&settings).expect("settings are a table");
    resolved.insert("options".into(), given.into());
    Ok(Built {
        scenario: Arc::new(scenario),
        settings: resolved,
        patience: Some(patience),
        warnings: Vec::new(),
    })
}

/// The scenario or the experiment that a registered world's name stands for.
pub fn stock_file(category: Category, world: &str) -> Option<String> {
    let name = registry::is_registered(world).then(|| toml::Value::from(world))?;
    match category {
        Category::Scenario => Some(format!("world = {name}\n")),
        Category::Experiment => Some(format!("scenario = {name}\n{}", include_str!("../../own-world.toml"))),
        Category::Brain => None,
    }
}
