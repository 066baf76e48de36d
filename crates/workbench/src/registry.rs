//! The runs, games or tests that tabs have open. Ids are random, so none comes back, even after a restart.

use super::access::random_bits;
use super::lock;
use lru::LruCache;
use std::sync::{Arc, Mutex};

/// JavaScript holds whole numbers of so many bits.
const ID_BITS: u32 = 53;

/// Beyond `MOST`, the one that was asked for least lately is dropped.
pub struct Registry<T, const MOST: usize>(Mutex<LruCache<u64, Arc<Mutex<T>>>>);

pub fn new_id() -> u64 {
    random_bits() >> (u64::BITS - ID_BITS)
}

impl<T, const MOST: usize> Default for Registry<T, MOST> {
    fn default() -> Self {
        Registry(Mutex::new(LruCache::new(MOST.try_into().expect("it has room"))))
    }
}

impl<T, const MOST: usize> Registry<T, MOST> {
    pub fn insert(&self, id: u64, item: T) -> Arc<Mutex<T>> {
        lock(&self.0).get_or_insert(id, || Arc::new(Mutex::new(item))).clone()
    }

    pub fn add(&self, item: T) -> u64 {
        let id = new_id();
        self.insert(id, item);
        id
    }

    pub fn get(&self, id: u64) -> Option<Arc<Mutex<T>>> {
        lock(&self.0).get(&id).cloned()
    }

    pub fn remove(&self, id: u64) {
        lock(&self.0).pop(&id);
    }

    pub fn all(&self) -> Vec<(u64, Arc<Mutex<T>>)> {
        lock(&self.0).iter().rev().map(|(id, item)| (*id, item.clone())).collect()
    }
}
