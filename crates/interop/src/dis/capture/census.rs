//! What a capture holds, found before it is read: its exercises, and the ports on which they are sent.

use super::Datagram;
use crate::dis::codec::layout;
use crate::dis::framing::{HEADER, declared_length, read, slices};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Census {
    /// By exercise: how many PDUs tell of an entity's state, and how many there are.
    exercises: BTreeMap<u8, [u64; 2]>,
    ports: BTreeSet<Option<u16>>,
}

/// Other traffic can begin with a 6 or a 7 by chance. It will hardly hold its own length too, or read as a whole PDU.
fn is_surely_dis(&Datagram { bytes, length, port, .. }: &Datagram) -> bool {
    let is_sound = |pdu: &[u8]| match layout(pdu[2]) {
        Some((size, _)) => read(pdu, None).is_ok() && (declared_length(pdu).is_some() || pdu.len() == size),
        None => false,
    };
    matches!(bytes, [6 | 7, ..])
        && bytes.len() >= HEADER
        && (port.is_none() || declared_length(bytes) == Some(length) || slices(bytes).flatten().any(is_sound))
}

impl Census {
    pub fn add(&mut self, datagram: &Datagram) {
        if is_surely_dis(datagram) {
            self.ports.insert(datagram.port);
            self.exercises.entry(datagram.bytes[1]).or_default();
            for pdu in slices(datagram.bytes).flatten() {
                let [states, all] = self.exercises.entry(pdu[1]).or_default();
                (*states, *all) = (*states + u64::from(matches!(pdu[2], 1 | 67)), *all + 1);
            }
        }
    }

    pub fn exercises(&self) -> impl Iterator<Item = u8> {
        self.exercises.keys().copied()
    }

    pub fn busiest(&self) -> Option<u8> {
        self.exercises().max_by_key(|exercise| (self.exercises[exercise], Reverse(*exercise)))
    }

    /// One that is cut or malformed counts too, if it is sent as the others are. All that a log holds counts.
    pub fn holds(&self, datagram: &Datagram) -> bool {
        let is_alike =
            matches!(datagram.bytes, [6 | 7, exercise, ..] if self.exercises.contains_key(exercise));
        datagram.port.is_none() || (is_alike && self.ports.contains(&datagram.port))
    }
}
