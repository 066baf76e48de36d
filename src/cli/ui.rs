//! `sparrer ui`

use super::output::{self, Output, note};
use clap::Args;
use serde_json::json;
use sparrer_files::{Result, Stop};
use sparrer_workbench::{Server, Workbench};
use std::sync::Arc;

#[derive(Args)]
pub struct Ui {
    /// What to open. The workbench touches no file outside this folder, or the file's [default: the current folder]
    #[arg(value_name = "SCENARIO, DIR or RECORDING")]
    pub open: Option<String>,
    /// The port on 127.0.0.1; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = 7727)]
    pub port: u16,
}

/// Its output is printed as soon as it listens, and not when it ends.
pub fn ui(flags: &Ui, as_json: bool, stop: &Stop) -> Result<Output> {
    let bench = Arc::new(Workbench::open(flags.open.as_deref(), stop)?);
    let server = Server::bind(flags.port)?;
    let (url, folder) = (server.url(), bench.folder().display().to_string());
    let json =
        json!({ "url": url, "address": server.address, "port": server.address.port(), "folder": folder });
    output::finish(Ok(Output { text: format!("The workbench is at {url}"), json }), as_json, &[]);
    note(&format!("It works in {folder}. Ctrl-C stops it."));
    server.serve(bench)?.iter().for_each(|saved| note(saved));
    Ok(Output::PRINTED)
}
