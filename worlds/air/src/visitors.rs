//! Aircraft, sites and missiles that somebody else simulates. They take places among our own, so that sensors see them alike.

use crate::weapon::Weapon;
use glam::DVec3;
use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

#[derive(Clone, Copy)]
pub(crate) struct Visitor {
    pub key: u64,
    pub acceleration: DVec3,
    /// The last of ours whose weapon reached it.
    pub hit_by: Option<u32>,
}

#[derive(Clone, Copy)]
pub(crate) struct Incoming {
    pub weapon: Weapon,
    /// Whether its owner reports it. If not, it flies as ours do, only to warn its target.
    pub is_reported: bool,
    pub is_aimed: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Visitors {
    pub side: usize,
    /// Whether any has come that is not hostile.
    pub has_bystanders: bool,
    /// By id. One that has gone keeps its id until that is needed, so that it can come back as itself.
    pub known: BTreeMap<u32, Visitor>,
    pub ids: BTreeMap<u64, u32>,
    /// For aircraft and for sites; the longest free first.
    pub free: [VecDeque<u32>; 2],
    /// By key.
    pub incoming: BTreeMap<u64, Incoming>,
    pub most_incoming: usize,
    pub spent: VecDeque<u64>,
}

impl Visitors {
    pub fn new(side: usize, aircraft: Range<usize>, sites: Range<usize>) -> Visitors {
        let (most_incoming, free) =
            (aircraft.len(), [aircraft, sites].map(|ids| ids.map(|id| id as u32).collect()));
        Visitors { side, free, most_incoming, ..Visitors::default() }
    }

    pub fn can_come(&self) -> bool {
        self.most_incoming > 0
    }

    pub fn key_of(&self, id: u32) -> Option<u64> {
        self.known.get(&id).map(|visitor| visitor.key)
    }

    /// False if the target is not a visitor.
    pub fn note_hit(&mut self, target: u32, by: u32) -> bool {
        self.known.get_mut(&target).map(|visitor| visitor.hit_by = Some(by)).is_some()
    }
}
