//! Cuts a datagram into PDUs by their length fields, and says of all that it cannot use why not.

use super::codec::{decode, layout};
use super::{EntityState, Pdu, Timestamp};
use glam::DVec3;

pub(crate) const HEADER: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dropped {
    Cut,
    Padding,
    NotDis,
    OtherExercise,
    /// With the PDU's type.
    Unused(u8),
    Implausible,
    Own,
    Stale,
    NoState,
    OneEntity,
    TooMany,
    Flood,
}

impl Dropped {
    /// Whether any exercise has such PDUs, so that they are only counted.
    pub fn is_usual(self) -> bool {
        matches!(self, Dropped::Stale | Dropped::NoState | Dropped::Unused(1..))
    }

    /// Its name in counts, and its cause in words.
    pub fn describe(self) -> (&'static str, &'static str) {
        match self {
            Dropped::Cut => ("cut", "a PDU is shorter than its type or its length field says"),
            Dropped::Padding => ("padding", "zeros follow a datagram's last PDU"),
            Dropped::NotDis => ("not_dis", "a datagram is not DIS of version 6 or 7"),
            Dropped::OtherExercise => ("other_exercise", "a PDU is of another exercise than `dis.exercise`"),
            Dropped::Unused(0) => ("no_type", "a PDU has type 0; a script with opendis must set `pduType`"),
            Dropped::Unused(_) => ("unused_type", "a PDU is of a type that Sparrer has no use for"),
            Dropped::Implausible => {
                ("implausible", "an entity is far from the Earth's surface, far too fast, or not finite")
            }
            Dropped::Own => {
                ("own", "a PDU has our own site and application: an echo, or another program with our ids")
            }
            Dropped::Stale => ("stale", "a PDU came twice, or after a later one"),
            Dropped::NoState => ("no_state", "an entity's update came before its first whole state"),
            Dropped::OneEntity => {
                ("one_entity", "an order is for a single entity, but a link obeys as a whole")
            }
            Dropped::TooMany => ("too_many", "there are more outside entities than `dis.max_entities`"),
            Dropped::Flood => ("flood", "datagrams come faster than they can be handled"),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Received {
    pub exercise: u8,
    pub timestamp: Timestamp,
    /// Its length field was 0, so it was taken to be the rest of the datagram.
    pub lacks_length: bool,
    pub pdu: Pdu,
}

/// With no exercise given, all are taken. It gives at least one item, and at most one for each 12 bytes and one more.
pub fn unpack(datagram: &[u8], exercise: Option<u8>) -> impl Iterator<Item = Result<Received, Dropped>> {
    slices(datagram).map(move |bytes| read(bytes?, exercise))
}

/// Each whole PDU's bytes, which are at least a header.
pub(crate) fn slices(datagram: &[u8]) -> impl Iterator<Item = Result<&[u8], Dropped>> {
    let mut next = Some(0_usize);
    std::iter::from_fn(move || {
        let mut start = next.take()?;
        // Version 7 may align a bundle's PDUs to 8 bytes. No PDU begins with a zero.
        while !start.is_multiple_of(8) && datagram.get(start) == Some(&0) {
            start += 1;
        }
        let rest = &datagram[start..];
        let length = declared_length(rest).unwrap_or(rest.len());
        Some(match rest {
            [] if start > 0 => return None,
            [0, ..] if start > 0 => Err(Dropped::Padding),
            [version, ..] if !matches!(version, 6 | 7) => Err(Dropped::NotDis),
            _ if length < HEADER || length > rest.len() => Err(Dropped::Cut),
            _ => {
                next = Some(start + length);
                Ok(&rest[..length])
            }
        })
    })
}

/// `None` if its sender has left it at 0.
pub(crate) fn declared_length(pdu: &[u8]) -> Option<usize> {
    Some(usize::from(u16::from_be_bytes(*pdu.get(8..)?.first_chunk()?))).filter(|length| *length > 0)
}

pub(crate) fn timestamp_of(pdu: &[u8]) -> Timestamp {
    Timestamp(u32::from_be_bytes([pdu[4], pdu[5], pdu[6], pdu[7]]))
}

pub(crate) fn read(bytes: &[u8], wanted: Option<u8>) -> Result<Received, Dropped> {
    let (exercise, kind) = (bytes[1], bytes[2]);
    if wanted.is_some_and(|wanted| wanted != exercise) {
        return Err(Dropped::OtherExercise);
    }
    layout(kind).ok_or(Dropped::Unused(kind))?;
    let pdu = decode(bytes).ok_or(Dropped::Cut)?;
    let is_possible =
        |state: &EntityState| is_plausible(state.position, state.course()) && state.attitude().is_finite();
    match &pdu {
        Pdu::EntityState(state) if !is_possible(state) => Err(Dropped::Implausible),
        Pdu::StateUpdate(update) if !is_possible(&update.applied_to(&EntityState::default())) => {
            Err(Dropped::Implausible)
        }
        _ => Ok(Received {
            exercise,
            timestamp: timestamp_of(bytes),
            lacks_length: declared_length(bytes).is_none(),
            pdu,
        }),
    }
}

/// From a little under the ground to 1000 km above it, at up to 20 km/s and 2000 g.
pub(crate) fn is_plausible(position: DVec3, course: [DVec3; 2]) -> bool {
    (6.3e6..7.4e6).contains(&position.length()) && course.iter().all(|vector| vector.length() < 2e4)
}
