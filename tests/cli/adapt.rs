//! Dynamic scripting: from the command line, and between games in the workbench.

use crate::desk::*;
use crate::ui_client::{Ui, eventually};
use serde_json::{Value, json};

/// A cheap fight that Red wins with the rule `shoot`, and loses without it.
const DRILL: &str = "drill.toml --brain red=rules.spar";

fn rule(name: &str, weight: f64, body: &str) -> String {
    format!("goal {name} for target in hostiles {{ weight {weight}; desire 1; do {body} }}\n")
}

fn rule_base(others: &[(&str, f64)]) -> String {
    let shoot = rule("shoot", 1.0, "sequence { lock(target); fire(target); wait(1 min) }");
    let others: String = others.iter().map(|(name, weight)| rule(name, *weight, "pursue(target)")).collect();
    format!("role fighter\nparam script_size = 1\n{shoot}{others}")
}

fn drill() -> Desk {
    let desk = Desk::new();
    desk.write("rules.spar", rule_base(&[("stare", 1.0), ("gape", 1.0), ("off", 0.0)]));
    desk.write(
        "late.spar",
        "role fighter\ngoal go for target in hostiles { desire 1; do sequence { wait(20 s); lock(target); fire(target) } }",
    );
    desk.write(
        "drill.toml",
        "world = \"air\"\nduration_s = 60\nmissile.kill_chance = 1\nstart = { spread_nm = 0, spread_deg = 0 }\n\
         red = { count = 1, start_nm = [4, 0] }\nblue = { count = 1, start_nm = [-4, 0], brain = \"late.spar\" }",
    );
    desk
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn state(desk: &Desk, folder: &str) -> Value {
    serde_json::from_str(&desk.read(&format!("{folder}/adapt.json"))).unwrap()
}

#[test]
fn it_learns_to_win_or_holds_any_target() {
    let desk = drill();
    let late = |flags: &str| {
        mean(&numbers(&desk.ok(&format!("adapt {DRILL} --encounters 200 {flags}"))["won"])[100..])
    };
    assert!(late("--out best") > 0.9);
    for target in [0.2, 0.5, 0.8] {
        let held = late(&format!("--target {target}"));
        assert!((held - target).abs() <= 0.1, "{held} for {target}");
    }
    let compared = desk.ok("compare drill.toml best/learned.spar rules.spar --runs 100");
    let difference = &compared["paired"][0]["difference"];
    assert!(difference["mean"].as_f64() > difference["ci95"].as_f64(), "{difference}");
    assert!(desk.read("best/learned.spar").contains("goal off for target in hostiles { weight 0;"));
}

#[test]
fn fighter_rules_holds_an_even_game_against_a_weak_trainee() {
    let flags = "--brain red=fighter-rules --against fighter-paper --encounters 200 --target 0.5 --out even";
    let won = numbers(&Desk::new().ok(&format!("adapt air {flags}"))["won"]);
    let draws = won[100..].iter().filter(|won| **won == 0.5).count();
    assert!((0.4..=0.6).contains(&mean(&won[100..])) && draws <= 25, "{won:?}");
}

#[test]
fn two_days_are_the_same_as_one_long_one() {
    let desk = drill();
    let adapt = |flags: &str| numbers(&desk.ok(&format!("adapt {DRILL} --target 0.4 {flags}"))["won"]);
    let whole = adapt("--out one/kim --encounters 30 --set adapt.reward=0.5");
    let parts = [
        adapt("--out two/kim --encounters 11 --set adapt.reward=0.5"),
        adapt("--out two/kim --encounters 19"),
    ];
    assert_eq!(whole, parts.concat());
    assert!(desk.snapshot("one/kim") == desk.snapshot("two/kim"));
}

#[test]
fn it_follows_an_edited_rule_base_and_leaves_an_edited_result_alone() {
    let desk = drill();
    let line = format!("adapt {DRILL} --out day --encounters");
    desk.ok(&format!("{line} 30"));
    desk.write("rules.spar", rule_base(&[("stare", 2.0), ("blink", 1.0)]));
    let mine = desk.read("day/learned.spar").replace("1 min", "2 min");
    desk.write("day/learned.spar", &mine);
    let warnings = desk.ok(&format!("{line} 1"))["warnings"].to_string();
    for words in ["`stare` has a new weight", "`blink` is new", "`gape` is gone", "has been edited"] {
        assert!(warnings.contains(words), "{warnings}");
    }
    let rules = &state(&desk, "day")["rules"];
    assert!(rules[0]["weight"].as_f64() > rules[2]["weight"].as_f64(), "{rules}");
    assert_eq!(desk.read("day/learned.spar"), mine);
}

#[test]
fn what_cannot_be_learned_is_refused_and_changes_nothing() {
    let desk = drill();
    desk.ok(&format!("adapt {DRILL} --out day --encounters 2"));
    let (before, good) = (desk.snapshot("day"), desk.read("day/adapt.json"));
    assert_says(&desk.error("adapt air --brain red=fighter-rules --out day"), "another rule base");
    assert_says(&desk.error("adapt air --out day"), "fewer than two rules");
    assert_says(&desk.error(&format!("adapt {DRILL} --out day --set adapt.rewards=2")), "did you mean");
    assert_says(&desk.error(&format!("adapt {DRILL} --out day --set red.measure=duration_s")), "from 0 to 1");
    assert_says(
        &desk.error(&format!("adapt {DRILL} --out day --set red.param.script_size=3")),
        "nothing to learn",
    );
    assert_says(&desk.error(&format!("adapt {DRILL} --out .")), "not empty");
    let held = std::fs::File::open(desk.path("day/.lock")).unwrap();
    held.lock().unwrap();
    assert_says(&desk.error(&format!("adapt {DRILL} --out day")), "another command is running");
    drop(held);
    assert!(desk.snapshot("day") == before);

    let harms = [
        (good[..good.len() / 2].to_string(), "damaged"),
        (good.replace("\"format\": 1", "\"format\": 2"), "newer Sparrer"),
        (good.replace("\"weight\":", "\"weight\":-"), "its weight"),
        (good.replace("\"break_even\":0.3", "\"break_even\":0"), "break_even"),
    ];
    for (text, words) in harms {
        desk.write("day/adapt.json", &text);
        assert_says(&desk.error(&format!("adapt {DRILL} --out day")), words);
        assert_eq!(desk.read("day/adapt.json"), text);
    }
    desk.write("day/adapt.json", format!("\u{feff}{}", good.replace('\n', "\r\n")));
    assert_eq!(desk.ok(&format!("adapt {DRILL} --out day --encounters 1"))["encounters"], 3);
}

#[test]
fn a_state_of_format_1_goes_on() {
    let desk = drill();
    desk.write(
        "old/adapt.json",
        std::fs::read(format!("{ROOT}/tests/fixtures/format-1/adapt.json")).unwrap(),
    );
    let found = desk.ok(&format!("adapt {DRILL} --out old --encounters 1 --target 0.5"));
    assert_eq!((&found["encounters"], &found["warnings"]), (&json!(5), &json!([])));
}

#[test]
fn the_workbenchs_opponent_learns_from_each_finished_game() {
    let desk = drill();
    let ui = Ui::start(&desk, "");
    let start = |trainee: &str| {
        let staging =
            json!({ "scenario": "drill.toml", "seed": 1, "sides": { "red": { "brain": "rules.spar" } } });
        json!({ "staging": staging, "seat": "blue.1", "adapt": { "trainee": trainee, "target": 0.5 } })
    };
    let play = |to_the_end: bool| {
        let game = ui.ok("game/start", start("kim"))["game"].take();
        let keys = json!({ "game": game, "held": [], "pressed": [], "updates_per_second": 2000 });
        eventually(|| (!to_the_end || ui.ok("game/keys", keys.clone()).is_null()).then_some(()));
        ui.ok("game/end", json!({ "game": game, "saves": true }))
    };
    desk.ok(&format!("adapt {DRILL} --out adapt/kim --encounters 3"));
    assert!(play(false)["adapted"].as_str().unwrap().contains("learned nothing"));
    let saved = play(true);
    assert!(saved["adapted"].as_str().unwrap().contains("encounter 4"), "{saved}");
    let last = &state(&desk, "adapt/kim")["history"][3];
    assert_eq!(
        (&last["won"], last["ran"].as_array().unwrap().len()),
        (&saved["result"]["metrics"]["red.won"], 1)
    );

    let replayed = ui.finish(&ui.ok("run/open", json!({ "name": saved["name"] })));
    assert_eq!((&replayed["can_tune"], &replayed["result"]), (&json!(true), &saved["result"]));
    assert_says(&ui.error("game/start", start("../out")), "cannot be a folder's");
}

#[test]
fn going_on_in_another_scenario_warns_once() {
    let desk = Desk::new();
    let warnings = ["duel", "air", "air"].map(|scenario| {
        let line =
            format!("adapt {scenario} --brain fighter-rules --set duration_s=5 --encounters 1 --out day");
        desk.ok(&line)["warnings"].to_string()
    });
    assert!(warnings[0] == "[]" && warnings[1].contains("`duel`") && warnings[2] == "[]", "{warnings:?}");
}
