//! `sparrer check`

use super::arguments::{Check, custom_setup};
use super::output::{Output, table};
use crate::built_in::Category;
use crate::error::{Error, Result};
use crate::source::Source;
use crate::worlds;
use serde_json::json;
use sparrer_lang::{Diagnostic, Role, Span};
use std::path::Path;
use std::sync::Arc;

pub fn check(flags: &Check) -> Result<Output> {
    let roles = match &flags.role {
        Some(path) => vec![Arc::new(read_role(path)?)],
        None => custom_setup(flags.scenario.as_deref(), &flags.set)?
            .map_or_else(worlds::roles, |setup| vec![setup.scenario.sides()[0].role.clone()]),
    };
    let source = Source::open(Category::Brain, &flags.brain, Path::new(""))?;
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
            "runs": runs,
        }),
    })
}

pub fn read_role(path: &Path) -> Result<Role> {
    let source = Source::read(path)?;
    // A byte order mark becomes as many spaces, so that positions hold.
    let text = source.text.replacen('\u{feff}', "   ", usize::from(source.text.starts_with('\u{feff}')));
    let table = serde_json::from_str(&text).map_err(|error| {
        let line_start: usize =
            text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let wanted = line_start + error.column().saturating_sub(1);
        let at = (0..=wanted).rev().find(|at| source.text.is_char_boundary(*at)).unwrap_or(0);
        let cause = error.to_string();
        let message =
            format!("this is not a role's table: {}", cause.split(" at line ").next().unwrap_or(&cause));
        Error::within(&source, Diagnostic::at(Span::new(at, at), message))
    })?;
    Role::new(table).map_err(|message| Error::about(path, message))
}
