//! The runs, games or tests that tabs have open. Ids are random, so none comes back, even after a restart.

use super::access::random_bits;
use super::lock;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

/// JavaScript holds whole numbers of so many bits.
const ID_BITS: u32 = 53;

pub struct Registry<T> {
    /// Beyond so many, the one that was asked for least lately is dropped.
    most: usize,
    /// The one that was asked for most lately is last.
    entries: Mutex<VecDeque<(u64, Arc<Mutex<T>>)>>,
}

pub fn new_id() -> u64 {
    random_bits() >> (u64::BITS - ID_BITS)
}

impl<T> Registry<T> {
    pub fn of_at_most(most: usize) -> Self {
        Registry { most, entries: Mutex::default() }
    }

    pub fn insert(&self, id: u64, item: T) -> Arc<Mutex<T>> {
        let (mut entries, item) = (lock(&self.entries), Arc::new(Mutex::new(item)));
        if entries.len() == self.most {
            entries.pop_front();
        }
        entries.push_back((id, item.clone()));
        item
    }

    pub fn add(&self, item: T) -> u64 {
        let id = new_id();
        self.insert(id, item);
        id
    }

    pub fn get(&self, id: u64) -> Option<Arc<Mutex<T>>> {
        let mut entries = lock(&self.entries);
        let place = entries.iter().position(|entry| entry.0 == id)?;
        let entry = entries.remove(place)?;
        entries.push_back(entry.clone());
        Some(entry.1)
    }

    pub fn remove(&self, id: u64) {
        lock(&self.entries).retain(|entry| entry.0 != id);
    }

    pub fn all(&self) -> Vec<(u64, Arc<Mutex<T>>)> {
        lock(&self.entries).iter().cloned().collect()
    }
}
