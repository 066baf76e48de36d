//! `sparrer check`

use super::output::{Output, table};
use super::staging::custom_setup;
use clap::Args;
use serde_json::json;
use sparrer_engine::hosted;
use sparrer_engine::setup::{Setup, open_scenario};
use sparrer_engine::stock;
use sparrer_engine::worlds;
use sparrer_files::library::{self, Category};
use sparrer_files::{self as files, Document, Error, Result, Source};
use sparrer_lang::{Diagnostic, Role, Span, suggest};
use sparrer_methods::adapt;
use sparrer_methods::experiment::Experiment;
use sparrer_methods::roster;
use sparrer_view::listed;
use std::path::Path;
use std::sync::Arc;

#[derive(Args)]
pub struct Check {
    /// A brain, a scenario or an experiment: a built-in name or a file
    #[arg(value_name = "BRAIN")]
    brain: String,
    /// Check against this role: a built-in one, a role's table in a JSON file, or a world of your own
    #[arg(long)]
    role: Option<String>,
    /// Or against the roles of this scenario's world
    #[arg(long, conflicts_with = "role")]
    scenario: Option<String>,
    /// Override a setting of the scenario or the experiment
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

pub fn check(flags: &Check) -> Result<Output> {
    let name = flags.brain.as_str();
    let is_built_in = |category| library::of(category).any(|built_in| built_in.name == name);
    let named =
        [Category::Scenario, Category::Experiment].into_iter().find(|category| is_built_in(*category));
    let is_settings =
        files::extension(Path::new(name)) == "toml" || named.is_some() || worlds::is_registered(name);
    if is_settings && !is_built_in(Category::Brain) && flags.role.is_none() && flags.scenario.is_none() {
        let source = Source::open(named.unwrap_or(Category::Scenario), name, Path::new(""))?;
        return check_settings(&source, &Document::from_flags("--set", &flags.set)?);
    }
    if flags.scenario.is_none() && !flags.set.is_empty() {
        return Err(Error::new("`--set` has no effect on a brain alone").help("name a `--scenario` too"));
    }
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
            "kind": "brain",
            "role": brain.role.name(),
            "goals": goals,
            "params": params,
            "tactics": tactics,
            "sensors_used": sensors,
            "holes": brain.holes.len(),
            "nodes": brain.nodes(),
            "runnable": runs,
            "warnings": source.warnings(&brain),
        }),
    })
}

/// Loads all that `run` or `evolve` would.
fn check_settings(source: &Arc<Source>, overrides: &Document) -> Result<Output> {
    let mut document = Document::parse(source)?;
    let is_experiment = document.get("scenario").is_some();
    let (kind, setup, warnings) = if is_experiment {
        let experiment = Experiment::load(source, overrides)?;
        let warnings = experiment.warnings();
        ("experiment", experiment.judging, warnings)
    } else {
        document.overlay(overrides);
        document.take_table("adapt").read::<adapt::Table>()?;
        roster::Settings::take(&mut document)?;
        let setup = Setup::with_sketches(&document)?;
        ("scenario", setup.clone(), setup.warnings)
    };
    let world = setup.resolved.text("world")?.unwrap_or_default();
    let casts = setup.seats.chunk_by(|one, other| one.cast_by == other.cast_by).map(|alike| {
        vec![listed(&alike.iter().map(|seat| &seat.name).collect::<Vec<_>>()), alike[0].source.name.clone()]
    });
    let seats = setup
        .seats
        .iter()
        .map(|seat| json!({ "seat": seat.name, "brain": seat.source.name, "tactic": seat.tactic }));
    Ok(Output {
        text: format!(
            "ok: {} {kind} in the world `{world}`\n{}",
            if is_experiment { "an" } else { "a" },
            table(casts, 2)
        ),
        json: json!({ "kind": kind, "world": world, "seats": seats.collect::<Vec<_>>(), "warnings": warnings }),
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
            hosted::how_to_get(name).unwrap_or_else(|| suggest(name, roles.iter().map(|role| role.name()))),
        )),
    }
}

pub fn names_a_world(role: &str) -> bool {
    worlds::is_registered(role) || files::extension(Path::new(role)) == "toml"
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
