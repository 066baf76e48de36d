//! `sparrer import`

use super::check::find_role;
use super::output::Output;
use clap::Args;
use serde_json::json;
use sparrer_files::{self as files, Error, Result, Source};
use sparrer_methods::import::{Choices, Imported, Names};
use std::path::PathBuf;

#[derive(Args)]
pub struct Import {
    /// A tree as DEAP or ECJ printed it, or ECJ's .stat file
    file: PathBuf,
    /// A built-in role, a role's table in a JSON file, or a world of your own
    #[arg(long)]
    role: String,
    /// The action that takes the tree's value [default: the role's only one]
    #[arg(long, value_name = "NAME")]
    action: Option<String>,
    /// The subpopulation whose best individual is taken, where ECJ's file has several
    #[arg(long, value_name = "N")]
    subpopulation: Option<usize>,
    /// The tree that gives an argument, from 0; once for each argument [default: the first trees, where that is plain]
    #[arg(long, value_name = "N")]
    tree: Vec<usize>,
    /// What a name in the tree means, as in `ARG0=self.x` or `div=if(b == 0, 1, a / b)`
    #[arg(long, value_name = "NAME=EXPRESSION", allow_hyphen_values = true)]
    name: Vec<String>,
    /// A file with one such meaning on each line
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Write the brain to this new file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn import(flags: &Import) -> Result<Output> {
    let mut names = Names::default();
    let (map, given) = (
        flags.map.as_deref().map(Source::read).transpose()?,
        flags.name.iter().map(|text| Source::named("--name", text)),
    );
    map.into_iter().chain(given).try_for_each(|source| names.add(&source))?;
    let choices = Choices {
        names,
        action: flags.action.clone(),
        subpopulation: flags.subpopulation,
        trees: flags.tree.clone(),
    };
    let Imported { brain, warnings } =
        sparrer_methods::import::import(&Source::read(&flags.file)?, &find_role(&flags.role)?, &choices)?;
    let text = match &flags.out {
        Some(path) if path.symlink_metadata().is_ok() => {
            return Err(
                Error::about(path, "this file exists already").help("move it away, or choose another --out")
            );
        }
        Some(path) => files::write(path, &brain.text).map(|()| format!("wrote {}", path.display()))?,
        None => brain.text.to_string(),
    };
    Ok(Output { text, json: json!({ "brain": brain.text, "warnings": warnings }) })
}
