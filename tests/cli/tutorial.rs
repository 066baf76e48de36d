//! The world of docs/new-world.md gets the workbench too. `docs.rs` runs that page's commands.

use crate::desk::*;
use crate::ui_client::*;
use serde_json::json;

#[allow(dead_code)]
#[path = "../../examples/tag.rs"]
mod tag;

#[test]
fn the_tutorial_is_one_short_file_of_public_names() {
    let text = include_str!("../../examples/tag.rs");
    assert!(text.lines().count() < 250 && !text.contains("sparrer_") && !text.contains("embed"));
}

#[test]
fn the_workbench_explains_and_forks_the_tutorials_world() {
    let desk = Desk::of_example("tag");
    crate::docs::save_files(&desk, include_str!("../../docs/new-world.md"));
    let ui = Ui::start(&desk, "yard.toml");
    let scenarios = ui.ok("catalog", json!({}))["scenarios"].to_string();
    assert!(scenarios.contains("\"tag\"") && scenarios.contains("yard.toml"), "{scenarios}");
    let (run, plain) = (ui.run("yard.toml", ""), desk.ok("run yard.toml")["digest"].clone());
    assert_eq!(ui.digest(&run), plain);
    let why = |run| ui.ok("run/why", json!({ "run": run, "frame": 1, "seat": 3 }))["scores"].clone();
    assert!(why(run.clone()).to_string().contains("enter"));

    let fork = ui.ok("run/fork", json!({ "run": run }));
    ui.change(&fork, 0, &[2, 3, 4], param("room", 12));
    let tuned = desk.ok("run yard.toml --set runners.param.room=12")["digest"].clone();
    assert_eq!((ui.digest(&fork), ui.digest(&run)), (tuned.clone(), plain.clone()));
    assert_ne!(tuned, plain);
    ui.change(&fork, 4, &[0, 1], json!({ "brain": { "name": "still", "text": "role chaser\ndo stand()" } }));
    assert_ne!(ui.digest(&fork), tuned);

    // A recording opens in a program that lacks its world.
    let saved = ui.ok("run/save", json!({ "run": fork })).as_str().unwrap().to_string();
    let elsewhere = Desk::new();
    elsewhere.write("game.jsonl", desk.read(&saved));
    let other = Ui::start(&elsewhere, "");
    let opened = other.ok("run/open", json!({ "name": "game.jsonl" }));
    let scores = &other.ok("run/why", json!({ "run": opened, "frame": 1, "seat": 3 }))["scores"];
    assert_eq!(*scores, why(fork));
}

#[test]
fn a_runner_is_played_with_keys_that_are_made_from_its_actions() {
    let desk = Desk::of_example("tag");
    let ui = Ui::start(&desk, "");
    let start = json!({ "staging": { "scenario": "tag", "seed": 1 }, "seat": "runners.1" });
    let game = ui.ok("game/start", start);
    assert_eq!(game["controls"]["keys"][5]["does"], "stand");
    let keys = json!({ "game": game["game"], "held": ["left"], "pressed": [], "updates_per_second": 2000 });
    eventually(|| ui.ok("game/keys", keys.clone()).is_null().then_some(()));
    let saved = ui.ok("game/end", json!({ "game": game["game"], "saves": true }));
    assert_eq!(saved["verdict"]["figures"][0][0], "points");
    assert_ne!(saved["result"]["digest"], desk.ok("run tag")["digest"]);
    assert!(desk.read(saved["name"].as_str().unwrap()).contains(r#""keys":["left"]"#));
}

#[test]
fn the_second_side_gets_what_the_first_does() {
    let desk = Desk::of_example("tag");
    crate::docs::save_files(&desk, include_str!("../../docs/new-world.md"));
    desk.write("sketch.spar", desk.read("wary.spar").replace("135 deg", "evolve(135 deg)"));
    desk.ok("run yard.toml --record game.jsonl");
    assert_eq!(desk.ok("check wary.spar --role tag")["role"], "runner");
    let tiny = crate::stored::TINY_IMITATION;
    let copy =
        desk.ok(&format!("imitate game.jsonl --brain sketch.spar --scenario yard.toml {tiny} --out copy"));
    assert!(copy["training_agreement"].as_f64() > Some(0.9), "{copy}");
    let small =
        "--set search.population=6 --set search.generations=1 --set tuning.generations=0 --set test.starts=4";
    let sides = "--set side=runners --set chasers.brain=direct.spar";
    let found = desk.ok(&format!("evolve tag --brain sketch.spar {sides} {small} --out found"));
    assert!(
        !warnings(&found).contains("has no brain")
            && desk.read("found/champion.spar").contains("role runner")
    );

    assert!(warnings(&desk.ok("run tag --brain direct.spar")).contains("`runners` has no brain"));
    assert_says(&desk.error("run yard.toml --brain wary.spar"), "the side `chasers` needs `chaser`");
    assert_says(&desk.error("run yard.toml --set runners.brian=x"), "did you mean `brain`");
}
