//! Who a command runs for: the terminal, or a program that embeds it. The host hears its progress, and may lend it a cluster.

use super::output::{note, progress_bar};
use indicatif::ProgressBar;
use sparrer_engine::cluster::{self, Cluster};
use sparrer_files::{Error, Result, Stop};
use std::sync::{Arc, Mutex};

/// Takes how much is done, of how much, and a line for people. A mere note has 0 of 0.
pub type Listener = Arc<dyn Fn(u64, u64, &str) + Send + Sync>;
/// Takes a Dask scheduler's address.
pub type Connect = Box<dyn Fn(&str) -> std::result::Result<Arc<dyn Cluster>, String> + Send + Sync>;

#[derive(Default)]
pub struct Host {
    pub stop: Stop,
    /// With none, progress goes to standard error.
    pub listener: Option<Listener>,
    pub cluster: cluster::Shared,
    pub connect: Option<Connect>,
    /// The warnings that it has been given ahead of their result.
    pub warned: Mutex<Vec<String>>,
}

pub(super) struct Meter<'a> {
    host: &'a Host,
    bar: ProgressBar,
    unit: &'static str,
}

impl Host {
    pub(super) fn note(&self, text: &str) {
        self.listener.as_ref().map_or_else(|| note(text), |listener| listener(0, 0, text));
    }

    /// For a command that runs while people wait for it. The result holds the warning too, but does not print it again.
    pub(super) fn warn_now(&self, warning: &str) {
        self.note(&format!("warning: {warning}"));
        self.warned.lock().into_iter().for_each(|mut warned| warned.push(warning.into()));
    }

    pub(super) fn warned(&self) -> Vec<String> {
        self.warned.lock().map(|warned| warned.clone()).unwrap_or_default()
    }

    pub(super) fn meter(&self, done: usize, length: usize, unit: &'static str) -> Meter<'_> {
        let bar = if self.listener.is_some() { ProgressBar::hidden() } else { progress_bar(length, unit) };
        bar.set_length(length as u64);
        bar.set_position(done as u64);
        bar.reset_eta();
        Meter { host: self, bar, unit }
    }

    /// The one at this address, or else its own, if it has one.
    pub(super) fn cluster(&self, dask: Option<&str>) -> Result<cluster::Shared> {
        let Some(address) = dask else { return Ok(self.cluster.clone()) };
        let connect = self.connect.as_ref().ok_or_else(|| {
            Error::new("--dask needs the `sparrer` command of the Python package, and cargo built this one")
                .help("in Sparrer's source folder, run: pip install \".[dask]\"")
        })?;
        connect(address)
            .map(Some)
            .map_err(|cause| Error::new(format!("cannot use Dask at {address}: {cause}")))
    }
}

impl Meter<'_> {
    pub fn length(&self) -> u64 {
        self.bar.length().unwrap_or(0)
    }

    /// A listener hears of each hundredth.
    pub fn add(&self, count: usize) {
        let (length, before) = (self.length().max(1), self.bar.position());
        self.bar.inc(count as u64);
        let done = before + count as u64;
        if let Some(listener) =
            self.host.listener.as_ref().filter(|_| done * 100 / length > before * 100 / length)
        {
            listener(done, length, &format!("{done}/{length} {}", self.unit));
        }
    }

    pub fn set(&self, done: usize) {
        self.bar.set_position(done as u64);
    }

    /// Shows the message on the bar; or, where there is no terminal to hold one, the line if there is one.
    pub fn say(&self, message: &str, line: Option<&str>) {
        match (&self.host.listener, line) {
            (Some(listener), _) => listener(self.bar.position(), self.length(), line.unwrap_or(message)),
            (None, Some(line)) if self.bar.is_hidden() => note(line),
            (None, _) => self.bar.set_message(message.to_string()),
        }
    }
}
