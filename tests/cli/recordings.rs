use crate::desk::*;
use serde_json::Value;
use std::collections::HashMap;

#[test]
fn recording_changes_nothing_and_times_follow_the_step() {
    let desk = Desk::new();
    let line = "run duel --set step_s=0.25 --set duration_s=100.25";
    let recorded = desk.ok(&format!("{line} --record a.jsonl --record a.csv --record a.html"));
    assert_eq!(recorded, desk.ok(line));
    let lines: Vec<Value> =
        desk.read("a.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let [header, frames @ .., last, result] = &lines[..] else { panic!() };
    assert_eq!(
        (&header["format"], &result["digest"], &last["time"]),
        (&1.into(), &recorded["digest"], &100.25.into())
    );
    assert!(
        frames
            .iter()
            .enumerate()
            .all(|(index, frame)| frame["time"] == index as f64 / 2.0 && frame["tick"] == 2 * index)
    );
}

#[test]
fn in_a_whole_fight_each_activation_is_terminated() {
    let desk = Desk::new();
    assert!(
        desk.ok("run duel --brain fighter-paper --set red.param.k2=20 --record a.jsonl")["metrics"]["losses"]
            .as_f64()
            > Some(0.0)
    );
    let mut open: HashMap<String, i32> = HashMap::new();
    for frame in desk.read("a.jsonl").lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).skip(1)
    {
        for seat in frame["seats"].as_array().into_iter().flatten() {
            for change in seat["trace"]["changes"].as_array().unwrap() {
                let count = open
                    .entry(format!("{} {} {}", seat["seat"], change["goal"], change["step"]))
                    .or_default();
                *count += if change["ended"].is_null() { 1 } else { -1 };
                assert!((0..=1).contains(count));
            }
        }
    }
    assert!(open.len() > 10 && open.values().all(|count| *count == 0), "{open:?}");
}

#[test]
fn a_table_holds_each_updates_sensors_and_action() {
    let desk = Desk::new();
    let ticks = desk.ok("run hunt --record a.csv")["ticks"].clone();
    let rows: Vec<HashMap<String, String>> =
        csv::Reader::from_path(desk.path("a.csv")).unwrap().deserialize().map(Result::unwrap).collect();
    assert_eq!(ticks, rows.len());
    assert!(rows.iter().all(|row| row["steer.heading"] == row["herd.bearing"] && row["time"] == row["tick"]));
}
