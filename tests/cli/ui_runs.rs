//! The workbench's runs, games and searches give the same bits as the command line's.

use crate::desk::*;
use crate::ui_client::*;
use proptest::prelude::*;
use serde_json::{Value, json};

#[test]
fn tuning_from_the_start_is_the_same_as_the_flags() {
    let desk = Desk::new();
    let ui = Ui::start(&desk, "");
    let (run, plain) = (ui.run("duel", ""), desk.ok("run duel")["digest"].clone());
    assert_eq!(ui.digest(&run), plain);
    let text = ui.ok("brain/running", json!({ "run": run, "frame": 0, "seat": 0 }))["text"].clone();
    ui.change(&run, 411, &[0, 1], json!({ "brain": { "name": "same", "text": text } }));
    assert_eq!(ui.digest(&run), plain, "reloading the same text in mid fight changes nothing");

    let fork = ui.ok("run/fork", json!({ "run": run }));
    ui.change(&fork, 0, &[0], json!({ "tactic": "aggressive" }));
    ui.change(&fork, 0, &[1], param("shot_range", 25));
    let tuned = desk.ok("run duel --tactic red=aggressive --set blue.param.shot_range=25")["digest"].clone();
    assert_eq!((ui.digest(&fork), ui.digest(&run)), (tuned.clone(), plain.clone()));
    assert_ne!(tuned, plain);
    ui.ok("run/undo", json!({ "run": fork, "from": 0, "to": 2 }));
    assert_eq!(ui.digest(&fork), plain);

    let unknown = ui.error(
        "run/start",
        json!({ "scenario": "duel", "seed": 1, "sides": { "red": { "tactic": "shy" } } }),
    );
    assert_eq!((&unknown["file"], &unknown["line"]), (&json!("red"), &Value::Null), "a list has no lines");
    let refusal = |seats: Value, change| {
        ui.error("run/change", json!({ "run": run, "frame": 0, "seats": seats, "change": change }))
    };
    assert_says(&refusal(json!([0]), param("shot_range", 99)), "outside the range");
    assert_says(&refusal(json!([0]), json!({ "brain": { "name": "chaser" } })), "the seat needs `fighter`");
    assert_says(&refusal(json!([0, 7]), json!({ "tactic": "neutral" })), "no seat");
}

#[test]
fn what_it_says_of_a_moment_is_what_a_recording_holds() {
    let desk = Desk::new();
    let ui = Ui::start(&desk, "");
    // A wingman hears orders, and a sheep senses the wolf's decision of the same tick.
    for (scenario, setting, frame, seat) in
        [("air", "duration_s = 260", 500, 1), ("hunt", "sheep = { brain = \"flee\", count = 3 }", 20, 2)]
    {
        desk.ok(&format!("run {scenario} --set '{setting}' --record {scenario}.jsonl"));
        let line: Value =
            serde_json::from_str(desk.read(&format!("{scenario}.jsonl")).lines().nth(1 + frame).unwrap())
                .unwrap();
        let (run, whole) = (ui.run(scenario, setting), desk.read(&format!("{scenario}.jsonl")));
        ui.finish(&run);
        desk.write("cut.jsonl", &whole[..whole.len() - 9]);
        let stored = ui.ok("run/open", json!({ "name": "cut.jsonl" }));
        let ask = |name, run: &Value| ui.ok(name, json!({ "run": run, "frame": frame, "seat": seat }));
        assert_eq!(ask("run/why", &run)["scores"], line["seats"][seat]["trace"]["scores"]);
        assert_eq!(ask("run/why", &stored), ask("run/why", &run));
        assert_eq!(ask("run/known", &run), ask("run/known", &stored));
        assert_eq!(ask("run/known", &run)["time"], line["time"]);
        let reopened = ui.ok("run/open", json!({ "name": format!("{scenario}.jsonl") }));
        assert_eq!(ui.finish(&reopened)["can_tune"], true);
    }
}

#[test]
fn why_needs_no_world_and_goes_by_the_trace_where_the_brain_differs() {
    let desk = Desk::new();
    let ui = Ui::start(&desk, "");
    let run = ui.run("duel", "");
    ui.finish(&run);
    ui.change(&run, 100, &[0], param("shot_range", 25));
    let frames =
        pieces(&ui, &run).iter().map(|piece| piece["times"].as_array().unwrap().len()).sum::<usize>();
    let saved = ui.ok("run/save", json!({ "run": run }));
    let text = desk.read(saved.as_str().unwrap()).replace("\"air\"", "\"nowhere\"");
    desk.write("a.jsonl", &text);
    desk.write("b.jsonl", text.replacen("desire 0.1", "desire 0.2", 1));
    let [same, other] = ["a.jsonl", "b.jsonl"].map(|name| ui.ok("run/open", json!({ "name": name })));
    assert_eq!(ui.finish(&same)["can_tune"], false);
    let why = |run: &Value, frame: usize| {
        ui.ok("run/why", json!({ "run": run, "frame": frame, "seat": 0, "goal": { "goal": "patrol" } }))
    };
    for frame in [frames * 2 / 3, 0, frames / 2, 101] {
        assert!(why(&run, frame)["focus"]["desire"].is_array());
        assert_eq!(why(&same, frame), why(&run, frame), "frame {frame}");
        assert_eq!(why(&other, frame)["scores"], why(&run, frame)["scores"]);
        assert!(why(&other, frame)["focus"].is_null());
    }
}

/// Every piece of a run, but for its title.
fn pieces(ui: &Ui, run: &Value) -> Vec<Value> {
    ui.finish(run);
    let (mut pieces, mut frame) = (Vec::new(), 0);
    loop {
        let mut piece = ui.ok("run/frames", json!({ "run": run, "frame": frame }))["piece"].take();
        match piece["times"].as_array().unwrap().len() {
            0 => return pieces,
            frames => frame += frames,
        }
        piece["title"].take();
        pieces.push(piece);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(5), cases: 4, max_shrink_iters: 0, ..ProptestConfig::default() })]

    /// With the longer limit, the run keeps only some of its frames.
    #[test]
    fn changes_in_any_order_give_the_run_that_its_recording_replays(changes in prop::collection::vec((0..130usize, 0.5..1.5f64), 1..5)) {
        let desk = Desk::new();
        desk.write("w.spar", "role wolf\nparam k = 1\ngoal near { desire k * 80 px / herd.range; do steer(k * herd.bearing) }\ngoal far { desire 1; do steer(herd.bearing) }");
        let ui = Ui::start(&desk, "");
        for limit in [400, 50_000] {
            let run = ui.run("hunt", &format!("wolf.brain = \"w.spar\"\nsheep.count = 3\npatience = 300\ntick_limit = {limit}"));
            for (frame, value) in &changes {
                ui.finish(&run);
                ui.change(&run, *frame, &[0], param("k", value));
            }
            let again = ui.ok("run/open", json!({ "name": ui.ok("run/save", json!({ "run": run })) }));
            prop_assert!(pieces(&ui, &run) == pieces(&ui, &again));
            prop_assert_eq!(&ui.finish(&again)["can_tune"], true);
        }
    }
}

#[test]
fn a_recording_needs_no_other_file_and_a_bad_one_is_explained() {
    let desk = Desk::new();
    desk.write(
        "far/own.spar",
        "role fighter\nparam v = 400 kt\ntactic fast { v = 600 kt }\ndo fly(0 deg, v)",
    );
    desk.write("far/s.toml", "world = \"air\"\nduration_s = 3\n[red]\ncount = 2\n[red.1]\nbrain = \"own.spar\"\ntactic = \"fast\"\n");
    let digest = desk.ok("run far/s.toml --record in/r.jsonl")["digest"].clone();
    std::fs::remove_dir_all(desk.path("far")).unwrap();
    let (ui, text) = (Ui::start(&desk, "in/r.jsonl"), desk.read("in/r.jsonl"));
    let write = |bytes: Vec<u8>| {
        desk.write("in/v.jsonl", bytes);
        json!({ "name": "v.jsonl" })
    };
    let about = |bytes| ui.finish(&ui.ok("run/open", write(bytes)));
    let windows = format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
    for bytes in
        [text.clone().into(), windows.encode_utf16().flat_map(u16::to_le_bytes).collect(), windows.into()]
    {
        let about = about(bytes);
        assert_eq!((&about["can_tune"], &about["result"]["digest"]), (&json!(true), &digest));
    }
    let other_release = text.replace(digest.as_str().unwrap(), "0");
    for (text, cause) in
        [(&other_release[..], "plays it differently"), (&text[..text.len() * 3 / 4], "cut short")]
    {
        let about = about(text.into());
        assert!(about["can_tune"] == false && about["note"].as_str().unwrap().contains(cause), "{about}");
    }
    let faults = [
        (other_release.replacen("\"tick\":10,", "\"tick\":ten,", 1), 4, "not a frame"),
        (other_release.replacen("\"time\":1.0", "\"time\":0.2", 1), 4, "not later"),
        (text.replacen("\"format\":1", "\"format\":2", 1), 1, "newer Sparrer"),
        ("\n{}".into(), 2, "not a recording's header"),
    ];
    for (text, line, words) in faults {
        let error = ui.error("run/open", write(text.into()));
        assert_says(&error, words);
        assert_eq!((&error["file"], &error["line"]), (&json!("v.jsonl"), &json!(line)));
    }
}

#[test]
fn recordings_and_games_of_format_1_open() {
    let ui = Ui::start(&Desk::new(), &format!("'{ROOT}/tests/fixtures/format-1'"));
    let open = |name: &str| ui.ok("run/open", json!({ "name": name }));
    let why = ui.ok("run/why", json!({ "run": open("recording.jsonl"), "frame": 0, "seat": 0 }));
    assert_eq!(why["running"]["goal"], "patrol");
    assert_eq!(ui.finish(&open("tuned-game.jsonl"))["player"], 0);
    // Its changes of brain and tactic undid a param of the scenario, which today's would keep.
    let run = open("undone-param.jsonl");
    assert_eq!(ui.finish(&run)["can_tune"], true);
    let saved =
        std::fs::read_to_string(format!("{ROOT}/tests/fixtures/format-1/undone-param.jsonl")).unwrap();
    assert_eq!(
        ui.digest(&run),
        serde_json::from_str::<Value>(saved.lines().last().unwrap()).unwrap()["digest"]
    );

    // Without their results they are shown as they were stored, and their backdrops state no looks.
    let desk = crate::stored::desk_with_fixtures();
    let ui = Ui::start(&desk, "");
    let backdrop = |name: &str| {
        desk.write("cut.jsonl", desk.read(&format!("old/{name}")).trim_end().rsplit_once('\n').unwrap().0);
        pieces(&ui, &ui.ok("run/open", json!({ "name": "cut.jsonl" })))[0]["backdrop"].take()
    };
    assert_eq!(backdrop("linked.jsonl")["axes"], json!(sparrer_world::Axes::COMPASS));
    assert_eq!(backdrop("tuned-game.jsonl")["looks"][0]["counted_as"], "living sheep");
}

/// A scripted player. It answers each view with keys to tap and a pace, and gives the saved game.
fn play(
    ui: &Ui,
    scenario: &str,
    settings: &str,
    seat: &str,
    mut keys: impl FnMut(&Value) -> (Value, u32),
) -> Value {
    let staging = json!({ "scenario": scenario, "seed": 1, "settings": settings });
    let started = ui.ok("game/start", json!({ "staging": staging, "seat": seat }));
    assert!(started["backdrop"]["marks"].is_null(), "they would show the other side's places");
    let (mut pressed, mut pace) = (json!([]), 0);
    eventually(|| {
        let seen = ui.ok(
            "game/keys",
            json!({ "game": started["game"], "held": [], "pressed": pressed, "updates_per_second": pace }),
        );
        if !seen.is_null() {
            (pressed, pace) = keys(&seen);
        }
        seen.is_null().then_some(())
    });
    ui.ok("game/end", json!({ "game": started["game"], "saves": true }))
}

#[test]
fn a_game_shows_only_the_seats_sensors_and_replays_exactly() {
    let desk = Desk::new();
    desk.write("straight.spar", "role fighter\ndo fly(self.heading, 250 kt)");
    let ui = Ui::start(&desk, "");
    let settings = "red = { brain = \"straight.spar\", start_nm = [0.0, 0.0] }\nblue.start_nm = [-16.0, 0.0]\nstart = { spread_nm = 0.0, spread_deg = 0.0 }\nradar.range_nm = 15.0\nduration_s = 150.0";
    let mut ranges = Vec::new();
    let saved = play(&ui, "duel", settings, "blue.1", |seen| {
        ranges.push(seen["known"]["lists"]["hostiles"][0]["range"].as_f64());
        (json!(["fire"]), if seen["known"]["things"]["self"]["missiles"] == 4.0 { 15 } else { 2000 })
    });
    assert!(ranges[0].is_none() && ranges.iter().flatten().all(|range| *range <= 15.0 * 1852.0));
    assert!(saved["result"]["metrics"]["blue.shots"].as_f64() >= Some(1.0), "{saved}");
    let replayed = ui.finish(&ui.ok("run/open", json!({ "name": saved["name"] })));
    assert_eq!(
        (&replayed["can_tune"], &replayed["player"], &replayed["result"]),
        (&json!(true), &json!(1), &saved["result"])
    );
}

#[test]
fn a_game_feeds_imitate_and_a_blind_test_gives_nothing_away() {
    let desk = Desk::new();
    let ui = Ui::start(&desk, "");
    for _ in 0..2 {
        play(&ui, "hunt", "tick_limit = 150", "wolf.1", |_| (json!(["left"]), 300));
    }
    let games = ["games/hunt-1.jsonl", "games/hunt-2.jsonl"];
    let learnt = desk.ok(&format!(
        "imitate {} --brain wolf-sketch --out learnt --set search.population=60 --set search.generations=3",
        games.join(" ")
    ));
    assert!(learnt["agreement"].as_f64() > Some(0.0), "{learnt}");

    let test = ui.ok("blind/start", json!({ "games": games, "brain": "chaser" }));
    let mut openings = std::collections::BTreeSet::new();
    let scores = (0..4).map(|clip| {
        let guess = json!({ "test": test["test"], "clip": clip, "is_person": true });
        assert_says(&ui.error("blind/guess", guess.clone()), "has not been shown");
        let run = ui.ok("blind/clip", test.clone());
        let shown = ui.ok("run/frames", json!({ "run": run, "frame": 0 }));
        let tracks = shown["piece"]["tracks"].as_array().unwrap();
        openings.insert(tracks.iter().map(|track| track["x"][0].to_string()).collect::<Vec<_>>());
        assert!(["chaser", "main", "hunt-", "digest"].iter().all(|label| !shown.to_string().contains(label)));
        assert!(ui.ok("run/why", json!({ "run": run, "frame": 0, "seat": 0 })).is_null());
        ui.ok("blind/guess", guess)
    });
    let scores: Vec<Value> = scores.collect();
    assert_eq!(openings.len(), 2, "the games share a start, so the brain's clips must too");
    assert!(scores[..3].iter().all(Value::is_null));
    assert_eq!(
        (
            &scores[3]["right"],
            numbers(&scores[3]["interval"]).iter().map(|end| (end * 100.0).round()).collect()
        ),
        (&json!(2), vec![1.0, 99.0])
    );
    assert_says(
        &ui.error("blind/guess", json!({ "test": test["test"], "clip": 3, "is_person": false })),
        "over",
    );
}

#[test]
fn a_search_goes_on_with_no_tab_and_resumes_to_the_commands_champion() {
    let desk = Desk::new();
    let ui = Ui::start(&desk, "");
    let settings = SMALL.replace("--set ", "\n").replace("generations=4", "generations=10000");
    let folder = ui.ok("search/start", json!({ "experiment": "hunt", "settings": settings }));
    let file = |name: &str| format!("{}/{name}", folder.as_str().unwrap());
    eventually(|| desk.path(&file("generations.csv")).exists().then_some(()));
    assert_says(
        &ui.error("search/start", json!({ "experiment": "hunt", "settings": "" })),
        "another search is running",
    );
    ui.ok("search/stop", json!({}));
    let stopped = ui.ok("search/status", json!({ "folder": folder }));
    assert!(
        stopped["phase"].is_null() && stopped["is_finished"] == false && stopped["errors"] == json!([]),
        "{stopped}"
    );

    let generations = stopped["curve"].as_array().unwrap().len() + 2;
    ui.ok("search/resume", json!({ "folder": folder, "generations": generations }));
    eventually(|| (ui.ok("search/status", json!({ "folder": folder }))["is_finished"] == true).then_some(()));
    desk.ok(&format!("evolve --out straight {SMALL} --set search.generations={generations}"));
    assert_eq!(desk.read(&file("champion.spar")), desk.read("straight/champion.spar"));
    let best = ui.ok("search/best", json!({ "folder": "straight", "seed": 3 }));
    assert_eq!(
        ui.digest(&best["run"]),
        desk.ok("run hunt --set sheep.count=10 --brain straight/champion.spar --seed 3")["digest"]
    );
}
