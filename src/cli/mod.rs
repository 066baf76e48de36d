//! The command line: parses the arguments, runs one command, and prints its result as text or JSON.

mod adapt;
mod arguments;
mod check;
mod compare;
mod completions;
mod evolve;
mod explain;
mod host;
mod imitate;
mod import;
mod inspect;
mod library;
mod link;
mod output;
mod results;
mod roster;
mod run;
mod sparring;
mod staging;
mod ui;
mod verify;

pub use host::Host;

use arguments::{Arguments, Command};
use clap::Parser;
use output::Output;
use sparrer_engine::evaluate::thread_pool;
use sparrer_files::{Error, Result, Stop};
use std::ffi::OsString;

/// Runs the `sparrer` command. The first argument is the program's name.
/// Returns the exit code: 0 done, 1 the input or the run failed, 2 wrong usage.
pub fn command_line(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    command_line_for(&Host::default(), arguments.into_iter().map(Into::into).collect())
}

pub fn command_line_for(host: &Host, arguments: Vec<OsString>) -> u8 {
    crate::worlds::install();
    if let Some(code) = completions::answer(&arguments) {
        return code;
    }
    match Arguments::try_parse_from(&arguments) {
        Ok(arguments) => output::finish(
            stop_on_signals(&host.stop).and_then(|()| execute(&arguments, host)),
            arguments.json,
            &host.warned(),
        ),
        Err(error) => output::usage(&error, arguments.iter().any(|argument| argument == "--json")),
    }
}

/// Runs a command, and neither prints nor listens for signals. Gives what `--json` would print, and what a person would read.
pub fn call(host: &Host, arguments: Vec<OsString>) -> (String, String) {
    let parsed = Arguments::try_parse_from(arguments).map_err(|error| output::misuse(&error));
    match parsed.and_then(|arguments| execute(&arguments, host)) {
        Ok(mut output) => {
            output.settle_warnings();
            (output::envelope(output.json.get("errors").is_none(), output.json), output.text)
        }
        Err(error) => {
            (output::envelope(false, serde_json::json!({ "errors": error.to_json() })), error.render(false))
        }
    }
}

fn execute(arguments: &Arguments, host: &Host) -> Result<Output> {
    let stop = &host.stop;
    let pool = thread_pool(arguments.threads.map_or(0, usize::from))?;
    let output = pool.install(|| match &arguments.command {
        Command::Check(flags) => check::check(flags),
        Command::Run(flags) => run::run(flags, host),
        Command::Compare(flags) => compare::compare(flags, host),
        Command::Evolve(flags) => evolve::evolve(flags, host),
        Command::Ui(flags) => ui::ui(flags, arguments.json, stop),
        Command::List => Ok(library::list()),
        Command::Explain(flags) => explain::explain(flags, host),
        Command::Imitate(flags) => imitate::imitate(flags, host),
        Command::Adapt(flags) => adapt::adapt(flags, host),
        Command::Roster(flags) => roster::roster(flags, host),
        Command::Verify(flags) => verify::verify(flags, host),
        Command::Link(flags) => link::link(flags, host),
        Command::Inspect(flags) => inspect::inspect(flags, stop),
        Command::Import(flags) => import::import(flags),
        Command::New(flags) => library::new(flags),
        Command::Schema(flags) => Ok(library::schema(flags)),
        Command::Completions(flags) => Ok(completions::completions(flags)),
        Command::Reference(flags) => library::reference(flags),
    });
    pool.broadcast(|_| sparrer_engine::hosted::dismiss_helper());
    output
}

/// The first Ctrl-C stops the work cleanly, and a second one at once.
fn stop_on_signals(stop: &Stop) -> Result<()> {
    use signal_hook::{consts, flag};
    // Wrappers such as `timeout` send SIGTERM twice, which must not cost a link its recording.
    let registered = flag::register_conditional_default(consts::SIGINT, stop.0.clone()).and_then(|_| {
        [consts::SIGINT, consts::SIGTERM]
            .into_iter()
            .try_for_each(|signal| flag::register(signal, stop.0.clone()).map(drop))
    });
    // Past a limit on file size, a write then fails as on a full disk, instead of killing the process.
    #[cfg(unix)]
    let registered = registered.and(flag::register(consts::SIGXFSZ, Default::default()).map(drop));
    #[cfg(unix)]
    let registered = registered.and_then(|()| {
        (!ignores_hang_up()).then(|| flag::register(consts::SIGHUP, stop.0.clone())).transpose().map(drop)
    });
    registered.map_err(|error| Error::new(format!("cannot listen for Ctrl-C: {error}")))
}

/// As under `nohup`. Where the system does not tell, that is taken to be so if no output goes to a terminal.
#[cfg(unix)]
fn ignores_hang_up() -> bool {
    use std::io::{IsTerminal, stderr, stdout};
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored =
        status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    ignored.map_or(!stdout().is_terminal() && !stderr().is_terminal(), |mask| mask & 1 == 1)
}
