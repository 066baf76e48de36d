//! The workbench's part in a lesson: the editor's changes to a mission's text, and a game that is saved, listed and debriefed.

use crate::desk::*;
use crate::ui_client::{Ui, eventually};
use serde_json::{Value, json};

const WRITTEN: &str = r#"# For Monday.
world = "air" # of course

# They come first.
[groups.pair]
side = "red"
start_nm = [40, 0]   # far out

[groups.wave] # the surprise
side = "red"
appears = "pair.losses >= 1"
"#;

#[test]
fn a_change_touches_only_its_own_key_and_a_mistake_is_found_at_its_group() {
    let desk = Desk::new();
    let ui = Ui::start(&desk, "");
    let edit = |text: &str, change: Value| {
        ui.ok("mission/edit", json!({ "name": "m.toml", "text": text, "changes": [change] }))
    };
    let moved = edit(WRITTEN, json!({ "path": ["groups", "pair", "start_nm"], "value": [35, 5] }));
    assert_eq!(moved["text"], WRITTEN.replace("[40, 0]", "[35, 5]"));

    let on_windows = WRITTEN.replace('\n', "\r\n");
    desk.write("old.toml", &on_windows);
    let mut file = ui.ok("mission/open", json!({ "name": "old.toml" }));
    file["text"] = edit(
        file["text"].as_str().unwrap(),
        json!({ "path": ["groups", "pair"], "rename": "sweep" }),
    )["text"]
        .take();
    ui.ok("mission/save", file);
    assert_eq!(desk.read("old.toml"), on_windows.replace("pair", "sweep"));

    let words = "\"\"\" \x27\x27\x27 \\ \n[groups.x]\n\u{1b}";
    let titled = edit(WRITTEN, json!({ "path": ["title"], "value": words }));
    assert_eq!(
        (&titled["plan"]["settings"]["title"], &titled["plan"]["faults"]),
        (&words.into(), &json!([]))
    );

    let wrong = edit(WRITTEN, json!({ "path": ["groups", "wave", "appears"], "value": "pear.losses >= 1" }));
    let fault = &wrong["plan"]["faults"][0];
    assert_eq!((&fault["key"], &fault["line"]), (&"groups.wave.appears".into(), &11.into()), "{fault}");

    desk.write("m.toml", "# mine");
    ui.error("mission/save", json!({ "name": "m.toml", "text": WRITTEN, "version": null }));
    ui.error("mission/save", json!({ "name": "../m.toml", "text": WRITTEN, "version": null }));
    assert_eq!(desk.read("m.toml"), "# mine");
}

#[test]
fn a_game_of_15_minutes_is_small_replays_exactly_and_is_the_trainees() {
    let desk = Desk::new();
    // Nobody can be shot down, so all eight fly to the end.
    desk.write("long.toml", "world = \"air\"\ntitle = \"Long\"\nred.missiles = 0\nblue.missiles = 0\n");
    let ui = Ui::start(&desk, "");
    let start =
        json!({ "staging": { "scenario": "long.toml", "seed": 1 }, "seat": "blue.1", "trainee": "Kim & <b" });
    ui.error("game/start", start.clone());
    let mut start = start;
    start["trainee"] = "Kim #1".into();
    let game = ui.ok("game/start", start);
    let keys = json!({ "game": game["game"], "holder": game["holder"], "held": [], "pressed": [], "updates_per_second": 1000 });
    eventually(|| ui.ok("game/keys", keys.clone()).as_null());
    let saved = ui.ok("game/end", json!({ "game": game["game"], "saves": true }));
    let name = saved["name"].as_str().unwrap();
    assert_eq!(saved["result"]["metrics"]["duration_s"], 900.0);
    assert!(desk.read(name).len() < 5_000_000, "{}", desk.read(name).len());
    let debrief = desk.ok(&format!("debrief '{name}'"));
    assert_eq!((&debrief["trainee"], &debrief["notes"]), (&"blue.1".into(), &json!([])));

    // Its stored frames are enough, should a later release play it differently.
    desk.write(
        "other.jsonl",
        desk.read(name).replace(saved["result"]["digest"].as_str().unwrap(), "0123456789abcdef"),
    );
    let stored = desk.ok("debrief other.jsonl");
    assert_eq!((&stored["events"], stored["notes"][0].is_string()), (&debrief["events"], true));
    assert_eq!(ui.get(&format!("/debrief/{name}")).status(), 200);

    drop(ui);
    let course =
        Ui::start(&desk, "").ok("course", json!({ "scenarios": ["air", "long.toml"], "trainee": "Kim #1" }));
    assert_eq!(
        (&course["missions"][0]["title"], &course["results"][0]["recording"]),
        (&"Long".into(), &name.into())
    );
}
