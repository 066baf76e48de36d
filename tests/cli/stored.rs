//! Files in each stored format must keep opening. Add a folder for a new format; never edit an old one.

use crate::desk::*;

fn desk_with_fixtures() -> Desk {
    let desk = Desk::new();
    for entry in std::fs::read_dir(format!("{ROOT}/tests/fixtures/format-1")).unwrap().map(Result::unwrap) {
        desk.write(&format!("old/{}", entry.file_name().display()), std::fs::read(entry.path()).unwrap());
    }
    desk
}

#[test]
fn brains_and_scenarios_of_format_1_run() {
    let desk = desk_with_fixtures();
    assert_eq!(desk.ok("check old/every-construct.spar")["holes"], 3);
    assert!(desk.ok("run old/scenario.toml")["metrics"]["red.shots"].as_f64() > Some(0.0));
}

#[test]
fn an_experiment_and_a_checkpoint_of_format_1_resume() {
    let desk = desk_with_fixtures();
    let stored: serde_json::Value = serde_json::from_str(&desk.read("old/checkpoint.json")).unwrap();
    let resumed = desk.ok("evolve --resume --out old --set search.generations=3");
    assert_eq!(
        stored["state"]["history"][1]["best_fitness"].as_str().unwrap().parse().ok(),
        resumed["best_fitness"][1].as_f64()
    );
    assert_eq!(resumed["generations"], 3);
}

#[test]
fn a_recording_of_format_1_reads_into_todays_types() {
    let text = desk_with_fixtures().read("old/recording.jsonl");
    let frame: serde_json::Value = serde_json::from_str(text.lines().nth(1).unwrap()).unwrap();
    let entities: Vec<sparrer_sim::Entity> = serde_json::from_value(frame["entities"].clone()).unwrap();
    let trace: sparrer_sim::Trace = serde_json::from_value(frame["seats"][0]["trace"].clone()).unwrap();
    assert_eq!(
        (serde_json::json!(entities), serde_json::json!(trace)),
        (frame["entities"].clone(), frame["seats"][0]["trace"].clone())
    );
}

#[test]
fn a_linked_recording_of_format_1_holds_its_news() {
    let desk = desk_with_fixtures();
    let frames = desk.read("old/linked.jsonl");
    let lines = frames.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let news: Vec<_> = lines.filter_map(|line| line.get("news").cloned()).collect();
    assert!(!news.is_empty());
    for stored in news {
        let read: Vec<sparrer_sim::News> = serde_json::from_value(stored.clone()).unwrap();
        assert_eq!(serde_json::json!(read), stored);
    }
    assert_eq!(desk.ok("inspect old/linked.jsonl")["objects"], 2);
}
