//! Long commands are killed at moments that are drawn from a seed. Wherever one falls, the same must hold.

use crate::desk::*;
use crate::ui_client::Ui;
use serde_json::json;
use std::collections::BTreeMap;
use std::process::Stdio;
use std::time::Instant;

type Files = BTreeMap<String, Vec<u8>>;

/// `KILLS=50` makes a longer test of it.
fn kills() -> u64 {
    std::env::var("KILLS").map_or(2, |count| count.parse().unwrap())
}

/// A checkpoint holds how long the search took, and a kill just before a rename leaves a draft.
fn results(desk: &Desk) -> Files {
    let mut files = desk.snapshot(".");
    files.retain(|name, _| {
        !["checkpoint.json", ".lock", ".sparrer-unfinished"].iter().any(|own| name.contains(own))
    });
    files
}

/// `again` gives the command that finishes the work, if the killed one left any.
fn kill_and_finish(line: &str, prepare: impl Fn(&Desk), again: impl Fn(&Desk) -> Option<String>) {
    let start = |desk: &Desk, line: &str| {
        desk.command(&format!("{line} --threads 1"))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    let desk = Desk::new();
    prepare(&desk);
    let (given, began) = (results(&desk).len(), Instant::now());
    let code = start(&desk, line).wait().unwrap().code();
    let (length, unbroken) = (began.elapsed(), results(&desk));
    assert!(unbroken.len() > given, "{line} wrote nothing");
    for kill in 0..kills() {
        let desk = Desk::new();
        prepare(&desk);
        let mut command = start(&desk, line);
        // Most files are written late.
        std::thread::sleep(length.mul_f64(sparrer_world::Seed(kill).derive(line).fraction().sqrt()));
        command.kill().and_then(|()| command.wait()).unwrap();
        for (name, left) in &results(&desk) {
            let grows =
                ["generations.csv", "best-so-far.spar", "adapt.json"].iter().any(|it| name.ends_with(it));
            assert!(
                Some(left) == unbroken.get(name) || (grows && left.ends_with(b"\n")),
                "{line} left half of {name}"
            );
        }
        let Some(line) = again(&desk) else { continue };
        assert_eq!(start(&desk, &line).wait().unwrap().code(), code, "{line}");
        let finished = results(&desk);
        assert!(finished == unbroken, "{line} ends with other files: {:?}", finished.keys());
    }
}

/// Nothing is left to do in a folder that is full, and has no list of an unfinished set.
fn unless_full(desk: &Desk, last: &str, line: &str) -> Option<String> {
    (!desk.path(last).exists() || desk.path("out/.sparrer-unfinished-set").exists()).then(|| line.into())
}

#[test]
fn recordings_and_reports_are_whole_or_absent() {
    let lines = [
        "run duel --set duration_s=30 --record a.jsonl --record a.csv --record a.html --record a.acmi --record a.zip.acmi",
        "verify duel --set duration_s=30 --set red.rules.early='time < 5 s' --runs 2 --record a.jsonl",
        "compare duel fighter fighter-paper --set duration_s=60 --runs 2 --report a.html",
        "explain chaser --set tick_limit=60 --runs 2 --report a.html",
    ];
    for line in lines {
        kill_and_finish(line, |_| {}, |_| Some(line.into()));
    }
}

#[test]
fn a_search_resumes_to_the_same_files() {
    let line = format!("evolve --out out {SMALL} --set tick_limit=100 --set report.starts=2");
    kill_and_finish(&line, |_| {}, |_| Some(format!("{line} --resume")));
}

#[test]
fn an_imitation_and_a_roster_start_again() {
    let line = "imitate a.csv --brain wolf-sketch --out out --set search.population=30 --set search.generations=2 --set repairs=0 --set tuning.generations=0";
    let record = |desk: &Desk| drop(desk.ok("run hunt --set tick_limit=20 --record a.csv"));
    kill_and_finish(line, record, |desk| unless_full(desk, "out/report.html", line));
    let small = [
        "size=2",
        "population=4",
        "generations=1",
        "training_starts=2",
        "validation_starts=2",
        "test_starts=2",
    ];
    let line = format!("roster duel --out out --set roster.{}", small.join(" --set roster."));
    kill_and_finish(&line, |_| {}, |desk| unless_full(desk, "out/gallery.html", &line));
}

#[test]
fn adapting_goes_on_to_the_same_state() {
    let line = |count: u64| format!("adapt duel --brain fighter-rules --out out --encounters {count}");
    let rest = |desk: &Desk| {
        let state = desk.path("out/adapt.json").exists().then(|| desk.read("out/adapt.json"));
        let done = state.map(|text| {
            serde_json::from_str::<serde_json::Value>(&text).unwrap()["encounters"].as_u64().unwrap()
        });
        Some(6 - done.unwrap_or(0)).filter(|left| *left > 0).map(line)
    };
    kill_and_finish(&line(6), |_| {}, rest);
}

#[test]
fn the_workbench_saves_a_file_whole_or_not_at_all() {
    let text = format!("role wolf\ndo steer(pi)\n{}", "# a long note\n".repeat(10_000));
    for kill in 0..kills() {
        let desk = Desk::new();
        let mut ui = Ui::start(&desk, "duel");
        let run = ui.run("duel", "duration_s = 10");
        let saves =
            [("brain/save", json!({ "name": "a.spar", "text": text })), ("run/save", json!({ "run": run }))];
        let (began, names) = (Instant::now(), ["b.spar", "recordings/run-2.jsonl"]);
        saves.iter().for_each(|(call, question)| drop(ui.ok(call, question.clone())));
        let (length, whole) = (began.elapsed(), [desk.read("a.spar"), desk.read("recordings/run-1.jsonl")]);
        let _open =
            saves.map(|(call, question)| ui.send(call, &question.to_string().replace("a.spar", names[0])));
        std::thread::sleep(length.mul_f64(sparrer_world::Seed(kill).derive("ui").fraction()));
        ui.process.kill().and_then(|()| ui.process.wait()).unwrap();
        assert!(
            names
                .iter()
                .zip(whole)
                .all(|(name, whole)| !desk.path(name).exists() || desk.read(name) == whole)
        );
    }
}
