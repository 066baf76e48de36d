//! Files in each stored format must keep opening. Add a folder for a new format; never edit an old one.

use crate::desk::*;
use serde_json::json;
use std::path::Path;

pub const TINY_IMITATION: &str =
    "--set search.population=6 --set search.generations=1 --set tuning.generations=0 --set repairs=0";

/// They are in the folder `old`.
pub fn desk_with_fixtures() -> Desk {
    fn copy(desk: &Desk, from: &Path, to: &str) {
        for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
            let name = format!("{to}/{}", entry.file_name().display());
            if entry.path().is_dir() {
                copy(desk, &entry.path(), &name);
            } else {
                desk.write(&name, std::fs::read(entry.path()).unwrap());
            }
        }
    }
    let desk = Desk::new();
    copy(&desk, &Path::new(ROOT).join("tests/fixtures/format-1"), "old");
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
    let entities: Vec<sparrer_world::Entity> = serde_json::from_value(frame["entities"].clone()).unwrap();
    let trace: sparrer_world::Trace = serde_json::from_value(frame["seats"][0]["trace"].clone()).unwrap();
    assert_eq!(
        (json!(entities), json!(trace)),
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
        let read: Vec<sparrer_world::OutsideUpdate> = serde_json::from_value(stored.clone()).unwrap();
        assert_eq!(json!(read), stored);
    }
    assert_eq!(desk.ok("inspect old/linked.jsonl")["objects"], 2);
}

#[test]
fn a_role_a_rosters_opponent_and_a_map_of_names_of_format_1_load() {
    let desk = desk_with_fixtures();
    let checked = desk.ok("check old/opponent.spar --role old/role.json");
    assert_eq!((&checked["goals"], &checked["holes"]), (&json!(["patrol", "evade", "attack"]), &json!(2)));
    desk.write("tree.txt", "protectedDiv(ARG0, 2)");
    let imported = desk.ok("import tree.txt --role wolf --map old/import-map.txt --out tree.spar");
    assert!(imported["brain"].as_str().unwrap().contains("= if(b == 0, 1, a / b)"));
    assert_eq!(desk.ok("check tree.spar")["sensors_used"], json!(["herd.bearing"]));
}

#[test]
fn seats_rules_measures_and_recorded_opponents_of_format_1_keep_their_meaning() {
    let desk = desk_with_fixtures();
    let hunt = desk.ok("run old/scenario-hunt.toml");
    assert_eq!((&hunt["ticks"], &hunt["metrics"]["sheep_left"]), (&json!(3), &json!(5.0)));
    // Each of the two seats breaks `early` once, and the fight lasts two seconds.
    let metrics = &desk.ok("run old/scenario-rules.toml")["metrics"];
    assert_eq!((&metrics["red.breaches"], &metrics["red.success"]), (&json!(2.0), &json!(4.0)));
}

#[test]
fn a_tuned_co_evolution_of_format_1_resumes_with_its_history() {
    let desk = desk_with_fixtures();
    let tables = ["generations.csv", "rival-generations.csv"].map(|name| format!("old/rivals/{name}"));
    let before = tables.each_ref().map(|name| desk.read(name));
    let resumed = desk.ok("evolve --resume --out old/rivals --set tuning.generations=3");
    assert_eq!(numbers(&resumed["tuning_fitness"])[..2], [0.25, 0.25]);
    assert_eq!(numbers(&resumed["best_fitness"]), [0.5, 0.25]);
    assert_eq!(tables.each_ref().map(|name| desk.read(name)), before);
    assert!(
        desk.read("old/rivals/cross-play.csv").starts_with("red against blue,fighter-paper,generation 1,")
    );
    assert_eq!(desk.ok("evolve --resume --out old/rivals --set search.generations=3")["generations"], 3);
}

#[test]
fn a_searchs_folder_of_format_1_can_found_another() {
    let desk = desk_with_fixtures();
    desk.ok("evolve old/rivals/experiment.toml --from old/rivals --out next");
    assert_eq!(desk.read("next/first/001.spar"), desk.read("old/rivals/champion.spar"));
}

#[test]
fn tables_of_format_1_teach() {
    let desk = desk_with_fixtures();
    desk.write("aim.spar", "role wolf\nparam k = evolve(1) in 0.9999 .. 1\ndo steer(k * herd.bearing)");
    for (table, sketch, rows) in [("recording.csv", "aim.spar", 24), ("table.csv", "old/table.spar", 8)] {
        let found = desk.ok(&format!("imitate old/{table} --brain {sketch} {TINY_IMITATION}"));
        assert_eq!(found["situations"], json!({ "held_out": rows / 4, "training": rows - rows / 4 }));
        assert_eq!(
            (&found["agreement"], &found["training_agreement"]),
            (&json!(1.0), &json!(1.0)),
            "{table}"
        );
    }
}

#[test]
fn our_acmi_of_format_1_reads_as_text_and_zipped() {
    let desk = desk_with_fixtures();
    for name in ["recording.acmi", "recording.zip.acmi"] {
        let found = desk.ok(&format!("inspect old/{name}"));
        assert_eq!(
            (&found["objects"], &found["frames"], &found["duration_s"]),
            (&json!(2), &json!(7), &json!(3.0))
        );
        assert_eq!(
            (&found["list"][1]["name"], &found["list"][1]["properties"]["Pilot"]),
            (&json!("blue.1"), &json!("fighter"))
        );
    }
}

/// Whether or not this release gives the same states, the header must set the same run up.
#[test]
fn a_script_of_format_1_reads_as_it_was_written() {
    sparrer::embed::install();
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1/tuned-game.jsonl");
    let (setup, script) = sparrer_engine::record::Stored::read(&path, "old").unwrap().staging().unwrap();
    let header: serde_json::Value =
        serde_json::from_str(&sparrer_engine::record::first_line(&path).unwrap()).unwrap();
    assert_eq!((setup.seats[1].source.name.as_str(), script.changes.len()), ("walker.spar", 3));
    assert_eq!(
        json!(script),
        json!({ "player": header["player"], "changes": header["changes"], "last_tick": 3 })
    );
}

#[test]
fn a_mission_and_a_trainees_ladder_and_results_of_format_1_go_on() {
    let desk = desk_with_fixtures();
    assert_eq!(desk.ok("run old/mission.toml")["verdict"], "It is over.");
    desk.write("kim/ladder.json", desk.read("old/ladder.json"));
    assert_eq!(
        desk.ok("adapt old/mission.toml --side red --target 0.5 --encounters 1 --out kim")["encounters"],
        3
    );
    desk.write("results/kim.json", desk.read("old/results.json"));
    let course =
        crate::ui_client::Ui::start(&desk, "").ok("course", json!({ "scenarios": [], "trainee": "kim" }));
    assert_eq!(course["results"][0]["level"], 40.0);
}
