//! `sparrer debrief`, of our own recordings and of other programs'.

use crate::desk::*;
use serde_json::Value;
use sparrer_world::Seed;
use std::fmt::Write;

/// Groups of any side and size, close together, some of which come later; and at times a site, bombs and little fuel.
fn any_mission(seed: Seed) -> String {
    let draw = |what: &str, choices: u32| (seed.derive(what).fraction() * f64::from(choices)) as usize;
    let mut text = format!("world = \"air\"\nduration_s = {}\n", 70 + draw("length", 90));
    text += ["", "blue.sites_nm = [[-8, 0]]\nred.bombs = 1\n"][draw("sites", 2)];
    for number in 0..2 + draw("groups", 3) {
        let draw = |what: &str, choices| draw(&format!("{what} {number}"), choices);
        let side = ["red", "blue", "neutral"][if number < 2 { number } else { draw("side", 3) }];
        let (east, north) = (if side == "blue" { -9 } else { 9 }, draw("north", 10));
        let count = 1 + draw("count", 2);
        writeln!(
            text,
            "[groups.g{number}]\nside = \"{side}\"\ncount = {count}\nstart_nm = [{east}, {north}]"
        )
        .unwrap();
        if side != "neutral" {
            let brain = ["fighter", "ace", "fighter-paper", "state-machine"][draw("brain", 4)];
            writeln!(text, "brain = \"{brain}\"\nskill = \"{}\"", ["novice", "perfect"][draw("skill", 2)])
                .unwrap();
        }
        if number >= 2 {
            writeln!(
                text,
                "appears = \"{}\"",
                ["true", "time > 20 s", "g0.shots >= 1", "losses >= 1"][draw("when", 4)]
            )
            .unwrap();
        }
    }
    text
}

fn count(list: &Value, key: &str, value: &str) -> Value {
    list.as_array().unwrap().iter().filter(|item| item[key] == value).count().into()
}

#[test]
fn its_shots_and_losses_equal_the_metrics_of_any_mission() {
    let (desk, mut results) = (Desk::new(), std::collections::BTreeSet::new());
    for case in 0..16 {
        let mission = any_mission(Seed(case));
        desk.write("m.toml", &mission);
        let metrics =
            desk.ok(&format!("run m.toml --seed {case} --record m.jsonl --record m.acmi"))["metrics"].take();
        let same = |counted: Value, name: &str, file: &str| {
            assert_eq!(
                counted.as_f64(),
                metrics[name].as_f64().or(Some(0.0)),
                "{name} in {file} of\n{mission}"
            );
        };
        for file in ["m.jsonl", "m.acmi"] {
            let debrief = desk.ok(&format!("debrief {file}"));
            for side in ["red", "blue", "neutral"] {
                same(count(&debrief["shots"], "side", side), &format!("{side}.shots"), file);
                same(count(&debrief["losses"], "side", side), &format!("{side}.losses"), file);
            }
            let times: Vec<_> =
                debrief["events"].as_array().unwrap().iter().map(|event| event["time"].as_f64()).collect();
            assert!(times.is_sorted());
            assert_eq!(count(&debrief["events"], "kind", "shot"), debrief["shots"].as_array().unwrap().len());
            results
                .extend(debrief["shots"].as_array().unwrap().iter().map(|shot| shot["result"].to_string()));
            if file == "m.jsonl" {
                (0..4).map(|group| format!("g{group}")).for_each(|group| {
                    same(count(&debrief["losses"], "group", &group), &format!("{group}.losses"), file)
                });
            }
        }
    }
    assert!(results.len() >= 4, "the cases reach only {results:?}");
}

const HEAD_ON: &str = r#"world = "air"
title = "</title><script>alert(1)</script>"
duration_s = 90
start = { spread_nm = 0, spread_deg = 0 }
red = { count = 1, start_nm = [9, 0] }
blue = { count = 1, start_nm = [-9, 0], brain = "idle", rules.low = "self.altitude < 1000 ft" }
"#;

#[test]
fn it_says_why_a_shot_hit_what_was_broken_and_why_the_opponent_fired() {
    let desk = Desk::new();
    desk.write("m.toml", HEAD_ON);
    desk.ok("run m.toml --record m.jsonl");
    let debrief = desk.ok("debrief m.jsonl");
    let shot = &debrief["shots"][0];
    assert_eq!(
        ["shooter", "target", "result"].map(|key| shot[key].as_str().unwrap()),
        ["red.1", "blue.1", "kill"]
    );
    let miles = shot["range"].as_f64().unwrap() / 1852.0;
    assert!((15.0..18.0).contains(&miles) && shot["aspect"].as_f64() < Some(0.1), "{shot}");
    assert!(shot["why"].as_str().unwrap().ends_with("blue.1 had not turned away."), "{shot}");
    assert_eq!(
        (&debrief["trainee"], &debrief["verdict"]["title"]),
        (&"blue.1".into(), &"Your side lost".into())
    );
    assert_eq!(
        (&debrief["breaches"][0]["rule"], &debrief["reasons"][0]["goal"]),
        (&"low".into(), &"shoot".into())
    );
    assert_eq!(desk.ok("debrief m.jsonl --seat red.1")["verdict"]["title"], "Your side won");
    assert!(!desk.read("m-debrief.html").contains("<script>alert"));

    // As if a later release played it differently.
    let digest = desk.ok("inspect m.jsonl")["properties"]["digest"].take();
    desk.write("other.jsonl", desk.read("m.jsonl").replace(digest.as_str().unwrap(), "0123456789abcdef"));
    let stored = desk.ok("debrief other.jsonl");
    assert!(stored["notes"][0].as_str().unwrap().contains("stored states"));
    for part in ["events", "breaches", "reasons", "losses"] {
        assert_eq!(stored[part], debrief[part]);
    }
}

#[test]
fn a_bare_acmi_gives_its_shots_and_losses_and_chaff_is_no_shot() {
    let desk = Desk::new();
    let text = "FileType=text/acmi/tacview\nFileVersion=2.2\n#0
1,T=0|0|5000,Type=Air+FixedWing,Color=Red,Pilot=Hunter
2,T=0.1|0|5000,Type=Air+FixedWing,Color=Blue,Pilot=Hare
#1\n3,T=0.001|0|5000,Type=Weapon+Missile,Color=Red
#9\n4,T=0.1|0.001|5000,Name=CHF,Color=Blue
#10\n3,T=0.1|0|5000\n5,T=0.1|0|5000,Type=Misc+Explosion,Color=Blue
#11\n-3\n-2\n#12\n1,T=0.01|0|5000\n";
    desk.write("bare.acmi", text);
    let debrief = desk.ok("debrief bare.acmi");
    let shots = debrief["shots"].as_array().unwrap();
    assert_eq!((shots.len(), &debrief["other_weapons"]), (1, &serde_json::json!([])), "{debrief}");
    assert_eq!((&shots[0]["result"], &shots[0]["target"]), (&"kill".into(), &debrief["losses"][0]["name"]));
}

#[test]
fn it_opens_old_recordings_and_replaces_nothing_of_the_users() {
    let desk = crate::stored::desk_with_fixtures();
    for old in ["recording.jsonl", "game.jsonl", "linked.jsonl", "recording.zip.acmi"] {
        assert_eq!(
            desk.ok(&format!("debrief old/{old}"))["events"].as_array().unwrap().last().unwrap()["kind"],
            "end"
        );
    }
    desk.write("old/game-debrief.html", "my notes");
    assert_eq!(desk.ok("debrief old/game.jsonl")["report"], "old/game-debrief-2.html");
    assert_says(&desk.error("debrief old/game.jsonl --out old/game.jsonl"), "is an input");
    assert_says(&desk.error("debrief old/game.jsonl --seat nobody"), "no seat `nobody`");
    desk.write("empty.jsonl", "");
    assert_eq!(desk.error("debrief empty.jsonl")["file"], "empty.jsonl");
}
