//! Choosing among the exercises of a capture.

use crate::desk::*;
use serde_json::Value;
use sparrer_interop::Geodetic;
use sparrer_interop::dis::{EntityId, EntityState, Pdu, Timestamp, encode};

#[test]
fn the_busiest_exercise_is_flown_unless_one_is_named_and_a_recording_says_which() {
    let state = |second: u16, exercise: u8, number: u16| {
        let position =
            Geodetic { latitude: 55.0, longitude: 3.0 + 0.003 * f64::from(second), altitude: 8e3 }.to_ecef();
        let state = EntityState {
            id: EntityId([1, exercise.into(), number]),
            force: 1,
            position,
            ..EntityState::default()
        };
        encode(&Pdu::EntityState(state), 7, exercise, Timestamp::relative(second.into()))
    };
    let desk = Desk::new();
    let log = (0..10).flat_map(|second| [state(second, 1, 1), state(second, 4, 1), state(second, 4, 2)]);
    desk.write("both.dislog", log.collect::<Vec<_>>().concat());
    let objects = |line: &str| desk.ok(line)["objects"].clone();
    assert_eq!(["inspect both.dislog", "inspect both.dislog --exercise 1"].map(objects), [2, 1]);

    let run = "run duel --set outside.tracks=both.dislog --set duration_s=2 --record a.jsonl";
    for (flags, exercise, aircraft, warnings) in [("", 4, 3, 1), ("--set dis.exercise=1", 1, 2, 0)] {
        let told = desk.ok(&format!("{run} {flags}"))["warnings"].to_string();
        let header: Value = serde_json::from_str(desk.read("a.jsonl").lines().next().unwrap()).unwrap();
        assert_eq!(
            [&header["scenario"]["dis"]["exercise"], &objects("inspect a.jsonl")],
            [exercise, aircraft]
        );
        assert_eq!(told.matches("only the busiest, 4, is read").count(), warnings);
    }
    assert_says(&desk.error(&format!("{run} --set dis.exercise=2")), "holds no exercise 2, but only 1, 4");
}
