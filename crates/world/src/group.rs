//! A mission's groups, as a world offers them. The engine casts them, decides when each appears, and measures it.

use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The table of a scenario that holds a table for each group. A world that offers groups declares it among its settings.
pub const GROUPS: &str = "groups";

/// Entities that come into the world together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    /// The index of its side. A neutral one has none, and no seats.
    pub side: Option<usize>,
    /// Its entities' ids, which for seats are their indices. It is empty if that side is played elsewhere.
    pub ids: Range<usize>,
}

impl Group {
    /// As in `ferry.2`, or `ferry` if it is alone.
    pub fn name_of(&self, id: usize) -> Option<String> {
        self.ids.contains(&id).then(|| match self.ids.len() {
            1 => self.name.clone(),
            _ => format!("{}.{}", self.name, id - self.ids.start + 1),
        })
    }
}
