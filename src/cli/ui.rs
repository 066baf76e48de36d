//! Serves the workbench: alone, or beside an exercise.

use super::output::Terminal;
use clap::Args;
use sparrer_files::{Result, Stop};
use sparrer_link::{Exercise, Link};
use sparrer_methods::calls::{Answer, Host, Listener};
use sparrer_workbench::{Server, Workbench};
use std::net::SocketAddr;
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

#[derive(serde::Serialize)]
struct Served {
    url: String,
    address: SocketAddr,
    port: u16,
    folder: String,
}

/// Its output is printed as soon as it listens, and not when it ends.
pub fn ui(flags: &Ui, terminal: &Terminal, stop: &Stop) -> Result<()> {
    let bench = Arc::new(Workbench::open(flags.open.as_deref(), stop)?);
    let server = Server::bind(flags.port)?;
    let (url, address, folder) = (server.url(), server.address, bench.folder().display().to_string());
    let (text, note) =
        (format!("The workbench is at {url}"), format!("It works in {folder}. Ctrl-C stops it."));
    let served = Served { url, address, port: address.port(), folder };
    terminal.finish(&Ok(Answer::new(served, text, Vec::new()).untyped()));
    terminal.note(&note);
    server.serve(bench)?.iter().for_each(|saved| terminal.note(saved));
    Ok(())
}

pub fn link(request: &Link, host: &Host) -> Result<Answer> {
    let exercise = Exercise::open(request, host)?;
    let Some(port) = request.ui else { return exercise.fly(host).map(Answer::untyped) };
    let (server, closing) = (Server::bind(port)?, Stop::default());
    let bench = Arc::new(Workbench::beside(exercise.feed.clone(), &closing)?);
    host.listener.note(&format!("The workbench is at {}", server.url()));
    std::thread::scope(|scope| {
        let serving = scope.spawn(|| server.serve(bench));
        let flown = exercise.fly(host);
        closing.set();
        serving.join().ok().transpose()?.iter().flatten().for_each(|saved| host.listener.note(saved));
        flown.map(Answer::untyped)
    })
}
