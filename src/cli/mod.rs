//! The command line: parses the arguments, runs one command, and prints its result as text or JSON.

mod arguments;
mod check;
mod compare;
mod evolve;
mod explain;
mod imitate;
mod inspect;
mod library;
mod link;
mod output;
mod run;
mod ui;

pub use output::warn_once;

use crate::error::{Error, Result};
use crate::evaluate::Stop;
use arguments::{Arguments, Command};
use clap::Parser;
use output::Output;
use std::ffi::OsString;

/// Runs the `sparrer` command. The first argument is the program's name.
/// Returns the exit code: 0 done, 1 the input or the run failed, 2 wrong usage.
pub fn command_line(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    let arguments: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
    match Arguments::try_parse_from(&arguments) {
        Ok(arguments) => output::finish(execute(&arguments), arguments.json),
        Err(error) => output::usage(&error, arguments.iter().any(|argument| argument == "--json")),
    }
}

fn execute(arguments: &Arguments) -> Result<Output> {
    let stop = stop_on_signals()?;
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(arguments.threads.map_or(0, usize::from))
        .stack_size(16 << 20)
        .build();
    pool.map_err(|error| Error::new(format!("cannot start the threads: {error}")))?.install(|| {
        match &arguments.command {
            Command::Check(flags) => check::check(flags),
            Command::Run(flags) => run::run(flags, &stop),
            Command::Compare(flags) => compare::compare(flags, &stop),
            Command::Evolve(flags) => evolve::evolve(flags, &stop),
            Command::Ui(flags) => ui::ui(flags, arguments.json, &stop),
            Command::List => Ok(library::list()),
            Command::Explain(flags) => explain::explain(flags, &stop),
            Command::Imitate(flags) => imitate::imitate(flags, &stop),
            Command::Link(flags) => link::link(flags, &stop),
            Command::Inspect(flags) => inspect::inspect(flags, &stop),
            Command::New(flags) => library::new(flags),
            Command::Reference(flags) => library::reference(flags),
        }
    })
}

/// The first Ctrl-C stops the work cleanly, and a second one at once.
fn stop_on_signals() -> Result<Stop> {
    use signal_hook::{consts, flag};
    let stop = Stop::default();
    let registered = [consts::SIGINT, consts::SIGTERM].into_iter().try_for_each(|signal| {
        flag::register_conditional_default(signal, stop.0.clone())?;
        flag::register(signal, stop.0.clone()).map(drop)
    });
    // Past a limit on file size, a write then fails as on a full disk, instead of killing the process.
    #[cfg(unix)]
    let registered = registered.and(flag::register(consts::SIGXFSZ, Default::default()).map(drop));
    // With no terminal the signal is left alone, so that `nohup` still ignores it.
    #[cfg(unix)]
    let registered = registered.and_then(|()| {
        let has_terminal = std::io::IsTerminal::is_terminal(&std::io::stderr());
        has_terminal.then(|| flag::register(consts::SIGHUP, stop.0.clone())).transpose().map(drop)
    });
    registered.map(|()| stop).map_err(|error| Error::new(format!("cannot listen for Ctrl-C: {error}")))
}
