//! Counts what was sent, received and dropped, and warns once of each cause.

use super::Warnings;
use sparrer_interop::dis::Dropped;
use std::collections::BTreeMap;
use std::net::SocketAddr;

#[derive(Clone, Default)]
pub struct Tally {
    pub sent: u64,
    pub unsent: u64,
    /// Every datagram.
    pub received: u64,
    /// PDUs, and parts of datagrams that are none, by cause.
    pub dropped: BTreeMap<&'static str, u64>,
}

impl Tally {
    pub fn drop_one(&mut self, cause: Dropped, from: SocketAddr, warnings: &Warnings) {
        let (name, words) = cause.describe();
        let count = self.dropped.entry(name).or_default();
        if *count == 0 && !cause.is_usual() {
            warnings.add(format!("from {from}, {words}; it is dropped, and more of these are only counted"));
        }
        *count += 1;
    }

    pub fn add(&mut self, other: Tally) {
        (self.sent, self.unsent, self.received) =
            (self.sent + other.sent, self.unsent + other.unsent, self.received + other.received);
        other.dropped.into_iter().for_each(|(name, count)| *self.dropped.entry(name).or_default() += count);
    }
}
