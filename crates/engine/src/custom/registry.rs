//! The worlds that this process has been told of, by name.

use super::{Failure, Options, Simulator};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(super) type Maker = Arc<dyn Fn(&Options) -> Result<Simulator, Failure> + Send + Sync>;

fn makers() -> MutexGuard<'static, BTreeMap<String, Maker>> {
    static MAKERS: Mutex<BTreeMap<String, Maker>> = Mutex::new(BTreeMap::new());
    MAKERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Lets [`command_line`](crate::command_line) take `name` as a scenario, as an experiment, and as a scenario file's `world`.
/// A built-in of the same name wins. A second world of one name replaces the first.
pub fn register(name: &str, make: impl Fn(&Options) -> Result<Simulator, Failure> + Send + Sync + 'static) {
    makers().insert(name.into(), Arc::new(make));
}

/// Of `NAME` or `NAME:VARIANT`, with the variant.
pub(super) fn find(world: &str) -> Option<(Maker, &str)> {
    let (name, variant) = world.split_once(':').unwrap_or((world, ""));
    Some((makers().get(name)?.clone(), variant))
}

pub fn is_registered(world: &str) -> bool {
    find(world).is_some()
}

pub fn names() -> Vec<String> {
    makers().keys().cloned().collect()
}

/// For a name that only the Python package registers.
pub fn how_to_get(world: &str) -> Option<String> {
    let help = "this needs the `sparrer` command of the Python package; in Sparrer's source folder, run: pip install .";
    (world.starts_with("gymnasium:") || world.starts_with("python:")).then(|| help.into())
}
