//! The workbench's exploits, leagues and drawn conditions are the command line's.

use crate::desk::*;
use crate::ui_client::*;
use serde_json::{Value, json};

const CLOSE: &str = "world = 'air'\nduration_s = 120\nred = { count = 1, start_nm = [15, 0] }\nblue = { count = 1, start_nm = [-15, 0] }\n";

fn exploit(staging: Value, victim: &str, episodes: &str) -> Value {
    let fields = [("Episodes", "exploit.episodes", episodes), ("Test starts", "exploit.test_starts", "4")];
    let fields = fields.map(|(label, key, text)| json!({ "label": label, "key": key, "text": text }));
    json!({ "staging": staging, "victim": victim, "fields": fields })
}

fn ended(ui: &Ui, folder: &Value) -> Value {
    let status = || ui.ok("search/status", json!({ "folder": folder }));
    eventually(|| Some(status()).filter(|status| status["phase"].is_null()))
}

#[test]
fn an_exploit_is_the_commands_and_is_shown_after_a_restart() {
    for (desk, scenario, victim, other) in
        [(Desk::new(), "close.toml", "blue", "red"), (Desk::of_example("tag"), "tag", "chasers", "runners")]
    {
        desk.write("close.toml", CLOSE);
        let ui = Ui::start(&desk, scenario);
        let folder =
            ui.ok("search/exploit", exploit(json!({ "scenario": scenario, "seed": 3 }), victim, "100"));
        assert_eq!(ended(&ui, &folder)["errors"], json!([]));
        let told = desk.ok(&format!("exploit {scenario} --side {other} --seed 3 --out told --set exploit.episodes=100 --set exploit.test_starts=4"));

        let (ui, name) = (Ui::start(&desk, scenario), folder.as_str().unwrap());
        assert_eq!(ui.ok("catalog", json!({}))["searches"], json!([{ "name": folder }]));
        let found = ended(&ui, &folder)["exploit"]["found"].take();
        for key in ["score", "interval", "summary"] {
            assert_eq!(found[key], told[key]);
        }
        let shown = ui.ok("search/best", json!({ "folder": folder, "seed": 5 }));
        assert_eq!(shown["text"], desk.read("told/trick.spar"));
        let run = desk.ok(&format!("run {scenario} --seed 5 --brain {other}=told/trick.spar"));
        assert_eq!(ui.digest(&shown["run"]), run["digest"]);
        assert_eq!(ui.get(&format!("/report/{name}/report.html")).status(), 200);
    }
}

#[test]
fn an_exploit_stops_runs_alone_and_stays_in_the_folder() {
    let desk = Desk::new();
    desk.write("outside.spar", "role fighter\ndo fly(0 deg, 300 kt)");
    desk.write("in/close.toml", CLOSE);
    let (ui, close) = (Ui::start(&desk, "in"), json!({ "scenario": "close.toml", "seed": 1 }));
    assert_eq!(ui.error("search/exploit", exploit(close.clone(), "red", "5"))["file"], "Episodes");
    let settings = "vary.red.brain.of = ['fighter', '../outside.spar']";
    let outside = json!({ "scenario": "close.toml", "seed": 1, "settings": settings });
    assert_says(
        &ui.error("search/exploit", exploit(outside, "red", "100")),
        "outside the workbench's folder",
    );
    assert!(desk.path("in/runs").read_dir().unwrap().next().is_none());

    let folder = ui.ok("search/exploit", exploit(close, "red", "100000"));
    eventually(|| ui.ok("search/status", json!({ "folder": folder }))["episodes"][0].as_u64());
    assert_says(&ui.error("search/start", json!({ "experiment": "hunt", "settings": "" })), "another search");
    ui.ok("search/stop", json!({ "folder": folder }));
    let status = ui.ok("search/status", json!({ "folder": folder }));
    assert_eq!(json!([status["phase"], status["is_finished"], status["errors"]]), json!([null, false, []]));
}

#[test]
fn a_league_resumes_within_a_round_and_plays_each_rounds_brains() {
    let desk = Desk::new();
    desk.write("close.toml", CLOSE);
    desk.write(
        "league.toml",
        "scenario = 'close.toml'\nbrain = 'ace-sketch'\nsearch = { population = 6, generations = 6 }\ntraining.starts = 2\n\
         league = { rounds = 2, exploit_episodes = 100, test_episodes = 100, starts = 2 }\nvalidation.starts = 2\n\
         tuning.generations = 0\ntest.starts = 2\nreport.starts = 1",
    );
    let ui = Ui::start(&desk, "");
    let folder = ui.ok("search/start", json!({ "experiment": "league.toml", "settings": "" }));
    assert_eq!(ended(&ui, &folder)["is_finished"], true);
    ui.ok("search/resume", json!({ "folder": folder, "rounds": 3 }));
    eventually(|| (!ui.ok("search/status", json!({ "folder": folder }))["curve"][7].is_null()).then_some(()));
    ui.ok("search/stop", json!({}));
    ui.ok("search/resume", json!({ "folder": folder }));
    let (status, told) =
        (ended(&ui, &folder), desk.ok("evolve league.toml --set league.rounds=3 --out told"));
    assert_eq!(json!([status["is_finished"], status["rounds"], status["generations"]]), json!([true, 3, 12]));
    let findings: Vec<_> = status["findings"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
    assert!(findings.last().unwrap().starts_with("A fresh exploit scores"));
    assert!(told["summary"].as_str().unwrap().starts_with(&findings.join(" ")));

    for (round, prefix) in [(None, "told/"), (Some(1), "told/rounds/1-")] {
        let shown =
            ui.ok("search/best", json!({ "folder": folder, "round": round, "trick": true, "seed": 2 }));
        let run =
            format!("run close.toml --seed 2 --brain {prefix}champion.spar --brain blue={prefix}trick.spar");
        assert_eq!(ui.digest(&shown["run"]), desk.ok(&run)["digest"]);
    }
    assert_says(&ui.error("search/best", json!({ "folder": folder, "generation": 0 })), "its rounds");
}

#[test]
fn a_drawn_run_is_forked_saved_and_recast_as_it_was_drawn() {
    let desk = Desk::new();
    let brain = "role fighter\nparam turn = 0 deg\ntactic left { turn = -30 deg }\ntactic right { turn = 30 deg }\ndo fly(turn, 300 kt)\n";
    desk.write("mine.spar", brain);
    desk.write("copy.spar", brain);
    desk.write(
        "drawn.toml",
        format!(
            "{CLOSE}[vary]\n'blue.brain'.of = ['mine.spar@left']\n'radar.cone_deg' = {{ from = 45, to = 70 }}"
        ),
    );
    let (ui, staging) = (Ui::start(&desk, ""), json!({ "scenario": "drawn.toml", "seed": 1 }));
    let sides = ui.ok("describe", staging.clone());
    assert_eq!([&sides[0]["draws"]["brain"], &sides[1]["draws"]["brain"]], [false, true]);

    let (run, told) = (ui.run("drawn.toml", ""), desk.ok("run drawn.toml"));
    let fork = ui.ok("run/fork", json!({ "run": run }));
    let saved = ui.ok("run/open", json!({ "name": ui.ok("run/save", json!({ "run": fork })) }));
    for about in [&run, &fork, &saved].map(|run| ui.finish(run)) {
        assert!(about["can_tune"] == true && about["result"]["digest"] == told["digest"]);
        assert!(
            about["drawn"].as_str().unwrap().starts_with("blue.brain = mine.spar@left, radar.cone_deg = ")
        );
    }

    let adopt = |name: &str, copy: Value| {
        let adopted = ui.ok(
            "brain/adopt",
            json!({ "run": run, "frame": 0, "staging": staging, "name": name, "copy": copy }),
        );
        assert_eq!(ui.digest(&ui.ok("run/start", adopted["staging"].clone())), ui.digest(&run));
        (adopted["staging"]["sides"].clone(), adopted["notes"].to_string().contains("no longer drawn"))
    };
    assert_eq!(adopt("mine.spar", Value::Null), (json!({}), false));
    let cast = |brain: &str, tactic: &str| (json!({ "blue": { "brain": brain, "tactic": tactic } }), true);
    assert_eq!(adopt("copy.spar", json!({ "of": "mine.spar", "seats": [1] })), cast("copy.spar", "left"));
    ui.change(&run, 0, &[1], json!({ "tactic": "right" }));
    assert_eq!(adopt("mine.spar", Value::Null), cast("mine.spar", "right"));
}
