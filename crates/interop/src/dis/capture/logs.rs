//! The datagrams in open-dis's logs, as text or binary. A file of one datagram or Ethernet frame is a short binary log.

use super::packets::datagram_in;
use super::{Datagram, Ending, OnDatagram};
use crate::Fault;
use crate::dis::Timestamp;
use crate::dis::codec::layout;
use crate::dis::framing::{HEADER, declared_length, timestamp_of};
use base64::prelude::{BASE64_STANDARD, Engine};
use std::collections::HashMap;
use std::io::{BufRead, Read};

const LARGEST_DATAGRAM: usize = 1 << 16;
/// A byte takes up to six characters, as in `-128, `.
const LONGEST_LINE: u64 = 8 * LARGEST_DATAGRAM as u64;

/// Eight bytes of nanoseconds and a datagram: as signed numbers, perhaps in brackets, or as one or two fields of base64.
fn record(line: &str) -> Option<(f64, Vec<u8>)> {
    let fields: Vec<&str> = line.split(',').map(|field| field.trim_matches(['[', ']', ' ', '\t'])).collect();
    let mut bytes: Vec<u8> = if fields.len() <= 2 {
        fields.iter().map(|field| BASE64_STANDARD.decode(field).ok()).collect::<Option<Vec<_>>>()?.concat()
    } else {
        let byte = |field: &&str| field.parse().ok().or_else(|| field.parse().ok().map(i8::cast_unsigned));
        fields.iter().map(byte).collect::<Option<_>>()?
    };
    let nanoseconds = i64::from_be_bytes(*bytes.first_chunk()?);
    Some((nanoseconds as f64 / 1e9, bytes.split_off(8)))
}

/// Each call gives the next record.
fn records(mut file: impl BufRead) -> impl FnMut() -> Result<Option<(f64, Vec<u8>)>, Ending> {
    let (mut bytes, mut number) = (Vec::new(), 0);
    move || loop {
        bytes.clear();
        number += 1;
        if (&mut file).take(LONGEST_LINE).read_until(b'\n', &mut bytes)? == 0 {
            return Ok(None);
        }
        let text = String::from_utf8_lossy(&bytes);
        let line = text.split('#').next().unwrap_or_default().trim();
        match record(line) {
            Some(record) => return Ok(Some(record)),
            None if line.is_empty() => {}
            None if file.fill_buf()?.is_empty() => return Err(Ending::Cut(format!("on line {number}"))),
            None => {
                let message =
                    "expected a time and a datagram, in base64 or as bytes with commas between".into();
                return Err(Ending::Fault(Fault { line: Some((number, text.trim().into())), message }));
            }
        }
    }
}

pub fn read_text(file: impl BufRead, take: OnDatagram) -> Result<(), Ending> {
    let mut next = records(file);
    let (Some((mut time, first)), mut record) = (next()?, next()) else { return Ok(()) };
    // The recorder may give its first line the time of day, and all others the time since.
    if matches!(record, Ok(Some((second, _))) if second < time) {
        time = 0.0;
    }
    take(Datagram::logged(time, &first))?;
    while let Some((time, bytes)) = record? {
        take(Datagram::logged(time, &bytes))?;
        record = next();
    }
    Ok(())
}

/// Of the PDU with which these bytes begin. With a length of 0, it reaches to the next header like its own.
fn size_of_first(bytes: &[u8]) -> usize {
    let least = layout(bytes[2]).map_or(HEADER, |(size, count_at)| {
        size + 16 * usize::from(count_at.and_then(|at| bytes.get(at).copied()).unwrap_or(0))
    });
    let is_header = |at: &usize| matches!(bytes[*at..], [version, exercise, 1..=72, 0..=13, _, _, _, _, 0, 0, _, 0, ..] if [version, exercise] == bytes[..2]);
    declared_length(bytes)
        .or_else(|| (least..bytes.len()).find(is_header))
        .unwrap_or(bytes.len())
        .min(bytes.len())
}

/// A binary log has no times but the PDUs' own, and each sender counts those from a start of its own.
#[derive(Default)]
struct Clocks {
    /// By site and application: its latest timestamp, and the time that this stands for.
    senders: HashMap<[u8; 4], (Timestamp, f64)>,
    now: f64,
}

impl Clocks {
    fn time_of(&mut self, pdu: &[u8]) -> f64 {
        // The PDUs that we read all begin with their sender's address.
        if let Some(sender) = layout(pdu[2]).and_then(|_| pdu.get(HEADER..)?.first_chunk()) {
            let timestamp = timestamp_of(pdu);
            let (before, time) = self.senders.entry(*sender).or_insert((timestamp, self.now));
            (*time, *before) = (*time + timestamp.seconds_since(*before), timestamp);
            self.now = self.now.max(*time);
        }
        self.now
    }
}

pub fn read_binary(mut file: impl Read, take: OnDatagram) -> Result<(), Ending> {
    let (mut bytes, mut used, mut clocks) = (Vec::new(), 0, Clocks::default());
    let mut is_whole =
        (&mut file).take(2 * LARGEST_DATAGRAM as u64).read_to_end(&mut bytes)? <= LARGEST_DATAGRAM;
    if let Some(datagram) = datagram_in(&bytes, pcap_file::DataLink::ETHERNET, 0.0)
        && bytes[12..15] == [8, 0, 0x45]
    {
        return take(Datagram { port: None, ..datagram });
    }
    for count in 0_u64.. {
        if !is_whole && bytes.len() - used <= LARGEST_DATAGRAM {
            bytes.drain(..std::mem::take(&mut used));
            is_whole = (&mut file).take(2 * LARGEST_DATAGRAM as u64).read_to_end(&mut bytes)? == 0;
        }
        // Zeros may align a bundle's PDUs.
        used += bytes[used..].iter().take(7).take_while(|byte| count > 0 && **byte == 0).count();
        match &bytes[used..] {
            rest if is_whole && rest.iter().all(|byte| *byte == 0) => break,
            rest @ [6 | 7, ..] if rest.len() >= HEADER && size_of_first(rest) >= HEADER => {
                let pdu = &rest[..size_of_first(rest)];
                take(Datagram::logged(clocks.time_of(pdu), pdu))?;
                used += pdu.len();
            }
            _ => return Err(Ending::Cut(format!("after PDU {count}"))),
        }
    }
    Ok(())
}
