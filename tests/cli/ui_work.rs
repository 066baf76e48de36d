//! The workbench loses no work: not to another call, another workbench, Ctrl-C or a kill.

use crate::desk::*;
use crate::ui_client::*;
use serde_json::{Value, json};
use std::collections::BTreeSet;

#[test]
fn recordings_that_are_saved_at_once_each_get_a_name() {
    let desk = Desk::new();
    let benches = [Ui::start(&desk, ""), Ui::start(&desk, "")];
    let saved: Vec<(Value, Value)> = std::thread::scope(|scope| {
        let saves = (0..6).map(|number| {
            let ui = &benches[number % 2];
            let run = ui.run("hunt", &format!("tick_limit = {}", 100 + number));
            scope.spawn(move || (ui.ok("run/save", json!({ "run": run })), ui.digest(&run)))
        });
        saves.collect::<Vec<_>>().into_iter().map(|save| save.join().unwrap()).collect()
    });
    assert_eq!(desk.snapshot("recordings").len(), 6);
    for (name, digest) in saved {
        assert!(desk.read(name.as_str().unwrap()).lines().last().unwrap().contains(digest.as_str().unwrap()));
    }
}

#[test]
fn no_id_comes_back_after_a_restart() {
    let desk = Desk::new();
    let old = Ui::start(&desk, "").run("hunt", "");
    let ui = Ui::start(&desk, "");
    let new: BTreeSet<u64> = (0..4).map(|_| ui.run("hunt", "").as_u64().unwrap()).collect();
    assert!(new.len() == 4 && new.iter().all(|id| *id < 1 << 53), "JavaScript must hold them exactly");
    assert_says(&ui.error("run/frames", json!({ "run": old, "frame": 0 })), "was closed");
}

#[test]
fn drafts_are_private_and_a_late_one_replaces_no_newer() {
    let desk = Desk::new();
    let ui = Ui::start(&desk, "");
    assert!(ui.ok("drafts/list", json!({})) == json!([]) && desk.snapshot("").is_empty());
    let entry = |at: u64, value: Value| json!({ "key": "../a\nb", "at": at, "value": value });
    for (at, text) in [(1, "first"), (3, "newest"), (2, "late")] {
        ui.ok("drafts/keep", entry(at, text.into()));
    }
    desk.write(".sparrer-drafts/page-damaged.json", "{");
    assert_eq!(Ui::start(&desk, "").ok("drafts/list", json!({})), json!([entry(3, "newest".into())]));
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&desk.path(".sparrer-drafts").metadata().unwrap()) & 0o777,
        0o700
    );
    ui.ok("drafts/keep", entry(4, Value::Null));
    assert_eq!(ui.ok("drafts/list", json!({})), json!([]));
}

/// Steers until the time is past `until`, and pauses. Gives what the wolf then senses.
fn steer(ui: &Ui, game: &Value, until: f64) -> Value {
    let keys = |pace: u32| {
        let (id, holder) = (&game["game"], &game["holder"]);
        ui.ok("game/keys", json!({ "game": id, "holder": holder, "held": ["left"], "pressed": [], "updates_per_second": pace }))
    };
    eventually(|| {
        (keys(0)["known"]["time"].as_f64()? >= until).then_some(()).or_else(|| keys(200).as_null())
    });
    keys(0)
}

#[test]
fn a_game_goes_on_after_a_kill_unless_its_files_have_changed() {
    let desk = Desk::new();
    let scenario = "world = \"hunt\"\nsheep.count = 9\n";
    desk.write("s.toml", scenario);
    let start = json!({ "staging": { "scenario": "s.toml", "seed": 4 }, "seat": "wolf.1" });
    let ui = Ui::start(&desk, "");
    let game = ui.ok("game/start", start.clone());
    let sensed = steer(&ui, &game, 20.0);
    ui.ok("game/start", start);
    assert_eq!(steer(&ui, &game, 0.0), sensed, "another game leaves it alone");
    let tick = format!("\"tick\":{},\"digest\"", sensed["known"]["time"].as_f64().unwrap());
    let is_kept = |bytes: &Vec<u8>| String::from_utf8_lossy(bytes).contains(&tick);
    eventually(|| (ui.ok("catalog", json!({}))["unfinished_games"][0]["game"] == game["game"]).then_some(()));
    eventually(|| desk.snapshot(".sparrer-drafts").values().any(is_kept).then_some(()));
    drop(ui);

    let (ui, which) = (Ui::start(&desk, ""), json!({ "game": game["game"] }));
    desk.write("s.toml", scenario.replace('9', "8"));
    assert_says(&ui.error("game/resume", which.clone()), "has changed");
    desk.write("s.toml", scenario);
    assert_eq!(steer(&ui, &ui.ok("game/resume", which.clone()), 0.0), sensed);
    let saved = ui.ok("game/end", json!({ "game": game["game"], "saves": true }));
    assert_eq!(saved["result"]["ticks"].as_f64(), sensed["known"]["time"].as_f64());
    assert_eq!(ui.ok("catalog", json!({}))["unfinished_games"], json!([]));
    assert_says(&ui.error("game/resume", which), "has ended");
}

#[cfg(unix)]
#[test]
fn a_search_that_has_gone_on_since_its_report_is_not_finished() {
    let desk = Desk::new();
    desk.ok(&format!("evolve --out search {SMALL}"));
    let is_finished =
        || Ui::start(&desk, "").ok("search/status", json!({ "folder": "search" }))["is_finished"].take();
    assert_eq!(is_finished(), true);
    // A link in a loop cannot be written, so the search ends after its last generation, with the earlier report.
    let more = "evolve search/experiment.toml --out search --resume --set search.generations=6";
    std::fs::remove_file(desk.path("search/champion.spar")).unwrap();
    std::os::unix::fs::symlink("champion.spar", desk.path("search/champion.spar")).unwrap();
    assert_says(&desk.error(more), "cannot write it");
    std::fs::remove_file(desk.path("search/champion.spar")).unwrap();
    assert_eq!((desk.read("search/generations.csv").lines().count(), is_finished()), (7, false.into()));
    desk.ok(more);
    assert_eq!(is_finished(), true);
}
