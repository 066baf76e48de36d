//! `sparrer check`

use super::output::{Output, table};
use super::staging::custom_setup;
use crate::built_in::Category;
use crate::error::{Error, Result};
use crate::settings::Document;
use crate::setup::{Setup, open_scenario};
use crate::source::Source;
use crate::{custom, files, stock, worlds};
use clap::Args;
use serde_json::json;
use sparrer_lang::{Diagnostic, Role, Span, suggest};
use std::path::Path;
use std::sync::Arc;

#[derive(Args)]
pub struct Check {
    /// A built-in name or a .spar file
    brain: String,
    /// Check against this role: a built-in one, a role's table in a JSON file, or a world of your own
    #[arg(long)]
    role: Option<String>,
    /// Or against the roles of this scenario's world
    #[arg(long, conflicts_with = "role")]
    scenario: Option<String>,
    /// Override a setting of that scenario
    #[arg(long, value_name = "KEY=VALUE", requires = "scenario")]
    set: Vec<String>,
}

pub fn check(flags: &Check) -> Result<Output> {
    let roles = roles(flags)?;
    let source = match stock::brain(&flags.brain, &roles[0]) {
        Some(text) => Source::named(&flags.brain, &text.map_err(Error::new)?),
        None => Source::open(Category::Brain, &flags.brain, Path::new(""))?,
    };
    let brain = source.load_brain(&roles)?;
    let goals: Vec<&str> = brain.goals.iter().map(|goal| goal.name.as_str()).collect();
    let params: Vec<&str> = brain.params.iter().map(|param| param.name.as_str()).collect();
    let tactics: Vec<&str> = brain.tactic_names().collect();
    let (sensors, runs) = (brain.sensors_used(), brain.check_runnable().is_ok());
    let sensors: Vec<&str> = sensors.iter().map(String::as_str).collect();

    let lists =
        [("goals", &goals[..]), ("params", &params), ("tactics", &tactics[1..]), ("sensors", &sensors)];
    let rows = lists
        .into_iter()
        .filter(|list| !list.1.is_empty())
        .map(|(name, list)| vec![name.into(), list.join(", ")]);
    let holes = format!(
        "{}{}",
        brain.holes.len(),
        if runs { "" } else { "; it runs once `sparrer evolve` has filled the empty ones" }
    );
    let rows = rows.chain((!brain.holes.is_empty()).then(|| vec!["holes".into(), holes]));
    Ok(Output {
        text: format!("ok: a brain for the role `{}`\n{}", brain.role.name(), table(rows, 2)),
        json: json!({
            "role": brain.role.name(),
            "goals": goals,
            "params": params,
            "tactics": tactics,
            "sensors_used": sensors,
            "holes": brain.holes.len(),
            "nodes": brain.nodes(),
            "runnable": runs,
        }),
    })
}

/// Those that the brain may have.
fn roles(flags: &Check) -> Result<Vec<Arc<Role>>> {
    let Some(name) = &flags.scenario else {
        return flags.role.as_deref().map_or_else(|| Ok(worlds::roles()), |name| Ok(vec![find_role(name)?]));
    };
    let mut scenario = open_scenario(name)?;
    scenario.overlay(&Document::from_flags("--set", &flags.set)?);
    let (setup, _) = Setup::with_no_seats(&scenario)?;
    let mut roles: Vec<_> = setup.scenario.sides().iter().map(|side| side.role.clone()).collect();
    roles.dedup_by(|a, b| a.name() == b.name());
    Ok(roles)
}

/// What `--role` names.
pub fn find_role(name: &str) -> Result<Arc<Role>> {
    let (roles, path) = (worlds::roles(), Path::new(name));
    if let Some(role) = roles.iter().find(|role| role.name() == name) {
        return Ok(role.clone());
    }
    let scenario = Some(name).filter(|name| names_a_world(name));
    match custom_setup(scenario, &[])? {
        Some(setup) => Ok(setup.scenario.sides()[0].role.clone()),
        None if path.is_file() => read_role(path).map(Arc::new),
        None => Err(Error::new(format!("there is no role `{name}`, and no such file")).help(
            custom::how_to_get(name).unwrap_or_else(|| suggest(name, roles.iter().map(|role| role.name()))),
        )),
    }
}

pub fn names_a_world(role: &str) -> bool {
    custom::is_registered(role) || files::extension(Path::new(role)) == "toml"
}

fn read_role(path: &Path) -> Result<Role> {
    let source = Source::read(path)?;
    Role::new(source.read_json("this is not a role's table")?).map_err(|message| {
        // The message quotes the name or the type that is wrong.
        let quoted = format!("\"{}\"", message.split('`').nth(1).unwrap_or_default());
        let place = source.text.find(&quoted).map(|at| (Span::new(at, at + quoted.len()), String::new()));
        Error::within(&source, Diagnostic { labels: place.into_iter().collect(), ..Diagnostic::new(message) })
    })
}
