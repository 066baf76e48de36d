//! Captures and logs of DIS, which are read by the rules of a live link.

use crate::framing::aircraft;
use crate::{mangled, summed_up};
use base64::prelude::{BASE64_STANDARD, Engine};
use sparrer_interop::dis::{CaptureRules, EntityState, EntityType, Pdu, StateUpdate, Timestamp, encode};
use sparrer_interop::{Change, Fault, Summary, read_recording};

const ETHERNET: (u32, &[u8]) = (1, &[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 8, 0]);

/// Its second, the port that it goes to, and its bytes.
type Sent = (u32, u16, Vec<u8>);

fn sent(second: u32, exercise: u8, pdu: Pdu) -> Sent {
    (second, 3000, encode(&pdu, 7, exercise, Timestamp::relative(second.into())))
}

fn flying(second: u32, exercise: u8, number: u16) -> Sent {
    sent(second, exercise, Pdu::EntityState(aircraft(number)))
}

fn pcap((link, frame): (u32, &[u8]), datagrams: &[Sent]) -> Vec<u8> {
    let mut file = [0xa1b2_c3d4, 0x0002_0004, 0, 0, 65_535, link].map(u32::to_be_bytes).concat();
    for (second, port, bytes) in datagrams {
        let udp = [9, *port, 8 + bytes.len() as u16, 0].map(u16::to_be_bytes).concat();
        let packet = [frame, &[0x45, 0, 0, 0, 0, 0, 0, 0, 64, 17], &[0; 10], &udp, bytes].concat();
        file.extend([*second, 0, packet.len() as u32, packet.len() as u32].map(u32::to_be_bytes).concat());
        file.extend(packet);
    }
    file
}

/// With each change in words: what happens to which object, and when.
fn read(bytes: &[u8], exercise: Option<u8>) -> Result<(Summary, String), Fault> {
    let (rules, mut changes) = (CaptureRules { exercise, ..CaptureRules::default() }, Vec::new());
    let mut note = |change: Change| {
        changes.push(match change {
            Change::Moved { time, number, .. } => format!("{number} at {time:.0}"),
            Change::Removed { time, number } => format!("{number} gone {time:.0}"),
            Change::Destroyed { time, number } => format!("{number} lost {time:.0}"),
        });
        Ok(())
    };
    read_recording(std::io::Cursor::new(bytes), &rules, &mut note).map(|found| (found, changes.join(", ")))
}

fn changes(datagrams: &[Sent]) -> String {
    read(&pcap(ETHERNET, datagrams), None).unwrap().1
}

#[test]
fn one_exercise_is_read_and_all_are_counted() {
    let capture = pcap(
        ETHERNET,
        &[flying(0, 1, 1), flying(50, 2, 1), flying(55, 2, 1), flying(60, 2, 2), flying(90, 1, 1)],
    );
    let (busiest, changes) = read(&capture, None).unwrap();
    assert_eq!((changes.as_str(), busiest.duration(), busiest.frames), ("0 at 0, 0 at 5, 1 at 10", 10.0, 3));
    assert_eq!(["pdus", "entity_state", "other_exercise"].map(|what| busiest.counts[what]), [5, 3, 2]);
    assert_eq!(busiest.warnings, ["it holds the exercises 1, 2; only the busiest, 2, is read"]);
    let (named, _) = read(&capture, Some(1)).unwrap();
    assert_eq!((named.objects.len(), named.duration(), named.warnings.len()), (1, 90.0, 0));
    assert_eq!(
        read(&capture, Some(3)).unwrap_err().message,
        "this capture holds no exercise 3, but only 1, 2"
    );
}

#[test]
fn a_silent_entity_goes_at_its_timeout_and_one_that_stands_still_lasts_longer() {
    let parked =
        |second| sent(second, 1, Pdu::EntityState(EntityState { velocity: [0.0; 3].into(), ..aircraft(2) }));
    assert_eq!(
        changes(&[flying(0, 1, 1), parked(0), flying(5, 1, 1), parked(60), flying(280, 1, 1)]),
        "0 at 0, 1 at 0, 0 at 5, 1 at 60, 0 gone 17, 0 at 280, 1 gone 204"
    );
}

#[test]
fn a_wreck_is_lost_once_and_neither_a_late_state_nor_a_flare_adds_anything() {
    let wreck = |second| {
        sent(second, 1, Pdu::EntityState(EntityState { appearance: EntityState::DESTROYED, ..aircraft(1) }))
    };
    let flare =
        sent(4, 1, Pdu::EntityState(EntityState { ty: EntityType([8, 2, 0, 2, 0, 0, 0]), ..aircraft(2) }));
    let update = sent(
        3,
        1,
        Pdu::StateUpdate(StateUpdate {
            id: aircraft(1).id,
            position: aircraft(1).position,
            ..StateUpdate::default()
        }),
    );
    let late = (6, 3000, flying(4, 1, 1).2);
    let datagrams = [flying(0, 1, 1), update, flare, wreck(5), late, wreck(10), wreck(100)];
    assert_eq!(changes(&datagrams), "0 at 0, 0 at 3, 0 at 5, 0 lost 5");
    assert_eq!(summed_up(pcap(ETHERNET, &datagrams)).unwrap().objects.len(), 1);
}

#[test]
fn other_traffic_changes_nothing() {
    let question =
        |second, id: [u8; 2]| (second, 53, [&id[..], &[1, 0, 0, 1, 0, 0, 0, 0, 0, 0], &[5; 200]].concat());
    let noise = |second| (second, 3000, vec![7; 40]);
    let mixed = [
        question(0, [7, 1]),
        noise(1),
        flying(100, 1, 1),
        flying(105, 1, 1),
        question(900, [6, 9]),
        noise(901),
    ];
    let found = summed_up(pcap(ETHERNET, &mixed)).unwrap();
    assert_eq!(
        (found.times, found.frames, found.counts["pdus"], found.warnings.len()),
        (Some([0.0, 5.0]), 2, 2, 0)
    );
    assert!(
        summed_up(pcap(ETHERNET, &mixed[..2])).unwrap_err().message.contains("no capture that holds DIS")
    );
}

#[test]
fn every_link_type_and_every_form_of_log_gives_the_same_flight() {
    let flight = [0, 5, 10].map(|second| flying(second, 1, 1));
    let two_tags = [&[0; 12][..], &[0x88, 0xa8, 0, 1, 0x81, 0, 0, 2, 8, 0]].concat();
    let links = [ETHERNET, (1, &two_tags), (113, &[0; 16]), (276, &[0; 20]), (0, &[2, 0, 0, 0]), (101, &[])];
    let log = |line: &dyn Fn(&[u8], &[u8]) -> String| {
        let lines = flight
            .iter()
            .map(|(second, _, bytes)| line(&(u64::from(*second) * 1_000_000_000).to_be_bytes(), bytes));
        format!("# Start\r\n{}\r\n", lines.collect::<Vec<_>>().join("\r\n"))
    };
    let signed =
        |bytes: &[u8]| format!("{:?}", bytes.iter().map(|byte| byte.cast_signed()).collect::<Vec<_>>());
    let logs = [
        log(&|time, pdu| format!("{},{}", BASE64_STANDARD.encode(time), BASE64_STANDARD.encode(pdu))),
        log(&|time, pdu| BASE64_STANDARD.encode([time, pdu].concat())),
        log(&|time, pdu| format!("{},{} # DisPduType 01 ENTITY_STATE", signed(time), signed(pdu))),
        log(&|time, pdu| signed(&[time, pdu].concat()).replace(['[', ']', ' '], "")),
    ];
    let utf_16 = format!("\u{feff}{}", logs[3]).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let binary = flight.iter().flat_map(|sent| sent.2.clone()).collect();
    let with_no_lengths =
        flight.iter().flat_map(|sent| [&sent.2[..8], &[0; 2], &sent.2[10..]].concat()).collect();
    let files = links.map(|link| pcap(link, &flight)).into_iter().chain(logs.map(String::into_bytes));
    for (index, file) in files.chain([utf_16, binary, with_no_lengths]).enumerate() {
        let (found, changes) = read(&file, None).unwrap();
        assert_eq!((changes.as_str(), found.warnings.len()), ("0 at 0, 0 at 5, 0 at 10", 0), "file {index}");
        for damaged in mangled(&file, 300) {
            assert!(summed_up(&damaged).map_or(true, |found| found.frames as usize <= damaged.len() / 8));
        }
    }
}

#[test]
fn a_binary_log_may_have_any_length_and_outlast_the_hour() {
    let log: Vec<u8> = (0..4000).flat_map(|second| flying(second, 1, 1).2).collect();
    let found = summed_up(&log).unwrap();
    assert_eq!((found.frames, found.duration().round(), found.warnings.len()), (4000, 3999.0, 0));
}
