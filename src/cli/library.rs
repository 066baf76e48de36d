//! `sparrer list`, `sparrer new`, `sparrer reference` and `sparrer schema`

use super::output::{Output, table};
use crate::built_in::{self, BuiltIn, Category};
use crate::error::{Error, Result};
use crate::setup::{open_scenario, world_of};
use crate::{file_schemas, files, reference, worlds};
use clap::Args;
use serde_json::{Value, json};
use sparrer_lang::suggest;
use std::path::PathBuf;

#[derive(Args)]
pub struct New {
    /// A name that `sparrer list` shows
    name: String,
    /// The folder to write it in
    #[arg(default_value = ".")]
    dir: PathBuf,
}

#[derive(Args)]
pub struct Reference {
    /// Print only this role's table, in the JSON form that `check --role` reads
    #[arg(long)]
    role: Option<String>,
}

#[derive(Args)]
pub struct Schema {
    /// A scenario's world, or `experiment`
    #[arg(value_parser = file_schemas::names())]
    name: String,
}

pub fn list() -> Output {
    let sections = Category::ALL.map(|category| {
        let rows =
            built_in::of(category).map(|built_in| vec![built_in.name.into(), built_in.summary().into()]);
        format!("{category}s\n{}", table(rows, 2))
    });
    let entry = |built_in: &BuiltIn| json!({ "name": built_in.name, "summary": built_in.summary() });
    let lists = Category::ALL
        .map(|category| (format!("{category}s"), built_in::of(category).map(entry).collect::<Value>()));
    Output { text: sections.join("\n\n"), json: Value::Object(lists.into_iter().collect()) }
}

/// Writes every built-in of the name; a scenario, a brain and an experiment may share one.
pub fn new(flags: &New) -> Result<Output> {
    let named: Vec<&BuiltIn> = built_in::ALL.iter().filter(|built_in| built_in.name == flags.name).collect();
    let copies = named.iter().enumerate().map(|(index, &built_in)| {
        let is_taken = named[..index].iter().any(|earlier| earlier.extension == built_in.extension);
        let suffix = if is_taken { format!("-{}", built_in.category) } else { String::new() };
        (flags.dir.join(format!("{}{suffix}.{}", built_in.name, built_in.extension)), built_in)
    });
    let copies: Vec<_> = copies.collect();
    if copies.is_empty() {
        let error = Error::new(format!("there is no built-in `{}`", flags.name));
        return Err(error.help(suggest(&flags.name, built_in::ALL.iter().map(|built_in| built_in.name))));
    }
    if let Some((path, _)) = copies.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        return Err(
            Error::about(path, "this file exists already").help("move it away, or choose another folder")
        );
    }
    // A file that is written beside its scenario or its brain names that copy, so that edits to it count.
    let text = |built_in: &BuiltIn| {
        named.iter().fold(built_in.text.to_string(), |text, other| {
            let key = format!("\n{} = \"{}", other.category, other.name);
            text.replace(&format!("{key}\""), &format!("{key}.{}\"", other.extension))
        })
    };
    let (mut lines, mut schemas) = (String::new(), Vec::new());
    for (path, built_in) in &copies {
        let schema = schema_name(built_in)?.map(|name| (name, format!("schemas/{name}.json")));
        let text = text(built_in);
        files::write(path, &schema.as_ref().map_or(text.clone(), |(_, link)| with_schema_line(&text, link)))?;
        lines += &format!("wrote the {} {}\n", built_in.category, path.display());
        let Some((name, link)) = schema else { continue };
        let path = flags.dir.join(link);
        if path.symlink_metadata().is_err() {
            files::write(&path, &format!("{:#}\n", file_schemas::schema(name)))?;
            lines += &format!("wrote {}, for your editor\n", path.display());
            schemas.push(path.display().to_string());
        }
    }
    let paths: Vec<String> = copies.iter().map(|(path, _)| path.display().to_string()).collect();
    Ok(Output { text: lines, json: json!({ "files": paths, "schemas": schemas }) })
}

fn schema_name(built_in: &BuiltIn) -> Result<Option<&'static str>> {
    Ok(match built_in.category {
        Category::Scenario => Some(world_of(&open_scenario(built_in.name)?)?.name),
        Category::Experiment => Some(file_schemas::EXPERIMENT),
        Category::Brain => None,
    })
}

/// The line must come before any setting. It follows the opening comments, whose first line sums the file up.
fn with_schema_line(text: &str, link: &str) -> String {
    let comments = text.split_inclusive('\n').take_while(|line| line.starts_with('#'));
    let (comments, settings) = text.split_at(comments.map(str::len).sum());
    format!("{comments}#:schema ./{link}\n{settings}")
}

pub fn schema(flags: &Schema) -> Output {
    let schema = file_schemas::schema(&flags.name);
    Output { text: format!("{schema:#}"), json: json!({ "schema": schema }) }
}

pub fn reference(flags: &Reference) -> Result<Output> {
    let Some(name) = &flags.role else {
        let text = reference::markdown();
        return Ok(Output { json: json!({ "markdown": text }), text });
    };
    let roles = worlds::roles();
    let role = roles.iter().find(|role| role.name() == name).ok_or_else(|| {
        Error::new(format!("there is no role `{name}`"))
            .help(suggest(name, roles.iter().map(|role| role.name())))
    })?;
    let table = json!(role.table);
    Ok(Output { text: format!("{table:#}"), json: json!({ "role": table }) })
}
