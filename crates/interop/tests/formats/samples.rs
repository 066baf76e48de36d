//! The expected values are those that come with the samples, from pyproj, tshark and other readers.

use crate::{sample, summed_up};
use sparrer_interop::dis::{EntityId, Pdu, Received, unpack};
use sparrer_interop::{Change, Class, Geodetic, Object, read_recording};
use std::io::{self, BufRead, Cursor, Read, Seek, SeekFrom};

#[track_caller]
fn assert_at(found: Geodetic, [latitude, longitude, altitude]: [f64; 3]) {
    let is_near = (found.latitude - latitude).abs() < 6e-7 && (found.longitude - longitude).abs() < 6e-7;
    assert!(is_near && (found.altitude - altitude).abs() < 0.006, "{found:?}");
}

#[test]
fn every_acmi_sample_has_its_counts_and_its_last_position() {
    let cases = [
        ("dcs-free-flight.txt", [14, 6692, 0, 2], [0.01, 220.93], "701", [43.3851896, 39.7487983, 2000.0]),
        ("dcs-free-flight.zip", [14, 6692, 0, 0], [0.01, 220.93], "701", [43.3851896, 39.7487983, 2000.0]),
        (
            "tacview-tutorial.txt",
            [3, 2759, 0, 0],
            [580036800.0, 580039837.0],
            "2",
            [39.6322619, 4.3025, 3048.0],
        ),
        ("lso-carrier-t45.zip", [2, 291, 0, 2], [126.72, 166.56], "2", [42.0358987, 40.0579724, 22.28]),
        (
            "thunder-viewer",
            [1, 808, 0, 0],
            [0.31, 135.34],
            "78175BAEBEAB2BBC",
            [-0.3985922, 0.2941492, 21.49],
        ),
        ("lag-1v1.txt", [7, 415, 2, 0], [0.0, 41.4], "A0100", [60.0758637, 119.9354438, 5332.79]),
        ("lag-2v2.txt", [20, 169, 6, 0], [0.0, 16.8], "A0100", [60.0340824, 120.0031413, 6719.25]),
    ];
    for (name, counts, times, id, place) in cases {
        let Some(bytes) = sample(&format!("acmi/{name}.acmi")) else { return };
        let found = summed_up(bytes).unwrap();
        assert_eq!(
            [found.objects.len() as u64, found.frames, found.counts["removals"], found.counts["events"]],
            counts,
            "{name}"
        );
        let is_untyped = name.starts_with("lag");
        assert_eq!((found.times, found.warnings.len()), (Some(times), is_untyped.into()), "{name}");
        if is_untyped {
            let is_right = |object: &Object| (object.class == Class::Aircraft) == (object.name == "F16");
            assert!(found.objects.iter().all(is_right) && found.warnings[0].contains("guessed"), "{name}");
        }
        assert_at(found.objects.iter().find(|object| object.id == id).unwrap().position.unwrap(), place);
        if name.starts_with("dcs") {
            let briefing = &found.properties["Briefing"];
            assert!(
                briefing.starts_with("USS Stennis, Tacan")
                    && found.properties.contains_key("AuthenticationKey")
            );
            assert_eq!(briefing.lines().count(), if name.ends_with("zip") { 3 } else { 2 });
        }
    }
}

/// Each read gives at most so many bytes.
struct Drip<'a>(Cursor<&'a [u8]>, u64);

impl Read for Drip<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&mut self.0).take(self.1).read(buffer)
    }
}

impl BufRead for Drip<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.0.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        self.0.consume(count)
    }
}

impl Seek for Drip<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

#[test]
fn a_recording_fed_one_byte_at_a_time_gives_the_same_moves() {
    let Some(bytes) = sample("acmi/dcs-free-flight.txt.acmi") else { return };
    let [whole, dripped] = [u64::MAX, 1].map(|most| {
        let mut moves = Vec::new();
        let mut note = |change: Change| {
            if let Change::Moved { time, object, .. } = change {
                moves.push((time, object.position));
            }
            Ok(())
        };
        read_recording(Drip(Cursor::new(&bytes), most), &Default::default(), &mut note).unwrap();
        moves
    });
    assert!(whole.len() > 7000 && whole == dripped);
}

fn only(bytes: &[u8]) -> Received {
    let [found] = &unpack(bytes, None).collect::<Vec<_>>()[..] else { panic!("not one PDU") };
    found.clone().unwrap()
}

#[test]
fn every_entity_state_sample_has_its_values() {
    let air =
        ("1:200:1", "1.2.57.1.1.1.0", "Leopard2", [56.154674, 8.456658, 3.36], [1.7246, 0.0092, -2.5493]);
    let cases = [
        (
            "v6-entity-state-plain",
            ("42:4:26", "1.1.39.7.2.1.0", "26", [42.882481, 20.870044, 499.38], [1.9350, 0.0, -2.3192]),
            (7, 2, 0x0020_0000, 0),
            1.679,
        ),
        (
            "v6-entity-state-vbs",
            (
                "1425:2850:1",
                "1.1.20000.0.0.3.243",
                "13",
                [51.228710, -2.145637, 201.07],
                [3.1006, -0.6141, 3.0781],
            ),
            (1, 4, 0x0020_0000, 16),
            1739.085,
        ),
        (
            "v6-entity-state-vrforces",
            (
                "1:3001:4",
                "1.1.78.1.2.0.0",
                "Leo2A4 1",
                [56.022952, 8.945117, 42.89],
                [-1.4148, 0.0002, 2.5476],
            ),
            (1, 4, 0x0040_0000, 8),
            504.001,
        ),
        ("v7-entity-state-air", air, (1, 2, 0x0011_93a1, 2), 2025.969),
        ("v7-entity-state-separation", air, (1, 2, 0x0011_93a1, 1), 580.085),
    ];
    for (name, (id, ty, marking, place, angles), numbers, seconds) in cases {
        let Some(bytes) = sample(&format!("dis/{name}.raw")) else { return };
        let Received { exercise, timestamp, pdu: Pdu::EntityState(state), .. } = only(&bytes) else {
            panic!("{name}")
        };
        assert_eq!([&state.id.to_string(), &state.ty.to_string(), &state.marking], [id, ty, marking]);
        assert_eq!(
            ((exercise, state.algorithm, state.appearance, state.variable_records), state.force),
            (numbers, 1)
        );
        assert_at(Geodetic::from_ecef(state.position), place);
        assert!(
            state.orientation.iter().zip(angles).all(|(found, angle)| (found - angle).abs() < 6e-5),
            "{name}"
        );
        assert!((timestamp.seconds() - seconds).abs() < 6e-4 && !timestamp.is_absolute(), "{name}");
    }
}

#[test]
fn the_other_pdu_samples_have_their_values() {
    let names = ["v7-fire.raw", "v7-detonation.raw", "v7-start-resume.ethernet.raw", "v6-type137-jcats.raw"];
    let [Some(fire), Some(detonation), Some(frame), Some(vendor)] =
        names.map(|name| sample(&format!("dis/{name}")))
    else {
        return;
    };
    let (Pdu::Fire(fire), Pdu::Detonation(detonation)) = (only(&fire).pdu, only(&detonation).pdu) else {
        panic!()
    };
    for (burst, target, event) in [(fire, [200, 400, 1], [1, 226, 1]), (detonation, [1, 2, 21], [1, 224, 1])]
    {
        assert_eq!(
            [burst.shooter, burst.munition, burst.target, burst.event],
            [[1, 2, 1], [1, 2, 2], target, event].map(EntityId)
        );
        assert!(
            burst.position.distance([3434174.675, 700499.234, 5310970.613].into()) < 1e-3
                && burst.velocity.to_array() == [4.0, 5.0, 6.0]
        );
    }
    assert_eq!((fire.ty.to_string().as_str(), fire.range, detonation.result), ("2.2.57.1.2.2.2", 55.5, 1));

    let Received { exercise: 5, pdu: Pdu::Start(start), .. } = only(&frame[42..]) else { panic!() };
    assert_eq!([start.from, start.to], [[9307, 206, 0], [65535, 65535, 0]].map(EntityId));
    assert_eq!((start.request, start.when.0, start.when.1.0), (40, 417_639, 355_527_849));
    assert_eq!(summed_up(frame).unwrap().counts["start_resume"], 1);
    let vendor = summed_up(vendor).unwrap();
    assert!(vendor.counts["type_137"] == 1 && vendor.warnings.is_empty());
}

#[test]
fn the_vr_forces_log_has_its_bundles_and_its_one_cut_datagram() {
    let Some(bytes) = sample("dis/v7-vrforces-turn.dislog") else { return };
    let mut moves = Vec::new();
    let mut note = |change: Change| {
        if let Change::Moved { time, object, .. } = change {
            moves.push((time, object.position.unwrap()));
        }
        Ok(())
    };
    let found = read_recording(Cursor::new(bytes), &Default::default(), &mut note).unwrap();
    let kinds = ["pdus", "entity_state", "type_72", "type_20", "type_41", "type_25", "type_27", "cut"];
    assert_eq!(
        (found.frames, kinds.map(|kind| found.counts[kind])),
        (197, [315, 100, 119, 39, 38, 18, 1, 1])
    );
    assert!((found.duration() - 89.08).abs() < 0.005 && found.warnings[0].starts_with("datagram 169,"));
    assert_eq!(
        found.objects.iter().map(|object| [&object.id, &object.name]).collect::<Vec<_>>(),
        [["1:3001:3", "UtilVeh 1"]]
    );
    assert!((moves[0].0 - 3.316).abs() < 1e-3 && (moves[99].0 - 73.381).abs() < 1e-3);
    assert_at(moves[0].1, [21.297511, -157.854380, 0.97]);
    assert_at(moves[99].1, [21.301299, -157.854434, 0.97]);
}

#[test]
fn the_logs_of_the_open_dis_recorder_have_a_pdu_of_each_type() {
    for (name, duration) in [("plain", 7.63), ("binary", 0.0)] {
        let Some(bytes) = sample(&format!("dis/v7-opendis-{name}.dislog")) else { return };
        let found = summed_up(bytes).unwrap();
        assert_eq!([found.frames, found.counts["pdus"], found.counts["entity_state"]], [72, 72, 1], "{name}");
        assert!((found.duration() - duration).abs() < 0.005, "{name}: {}", found.duration());
    }
}
