//! Recordings for Tacview, and other people's recordings as opponents and as teachers.

use crate::desk::*;
use serde_json::Value;
use tacview::record::{EventKind, Property, Record};

fn entities(desk: &Desk, name: &str) -> Vec<Value> {
    desk.read(name)
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).unwrap().get("entities").cloned())
        .collect()
}

#[test]
fn the_tacview_crate_reads_goals_locks_shots_and_losses_from_text_and_zip() {
    let desk = Desk::new();
    let metrics = &desk.ok("run air --record a.acmi --record a.zip.acmi")["metrics"];
    let open = |name: &str| std::fs::File::open(desk.path(name)).unwrap();
    let records: Vec<Record> = tacview::Parser::new(open("a.acmi")).unwrap().map(Result::unwrap).collect();
    assert!(
        tacview::Parser::new_compressed(&mut open("a.zip.acmi"))
            .unwrap()
            .map(Result::unwrap)
            .eq(records.iter().cloned())
    );
    assert_eq!(records.len(), desk.read("a.acmi").lines().count() - 2, "it must not stop early");

    let properties = || {
        records
            .iter()
            .flat_map(|record| if let Record::Update(update) = record { &update.props[..] } else { &[] })
    };
    let events = |kind: EventKind| {
        records.iter().filter(|record| matches!(record, Record::Event(event) if event.kind == kind)).count()
            as f64
    };
    let shots = metrics["red.shots"].as_f64().unwrap() + metrics["blue.shots"].as_f64().unwrap();
    assert_eq!(
        properties().filter(|property| matches!(property, Property::Parent(1..=8))).count() as f64,
        shots
    );
    assert!(
        properties().any(|property| *property == Property::Label("shoot".into()))
            && properties().any(|property| matches!(property, Property::LockedTarget(1..=8)))
    );
    assert_eq!(Some(events(EventKind::Destroyed)), metrics["losses"].as_f64());
    assert_eq!(
        events(EventKind::Destroyed) + events(EventKind::LeftArea),
        records.iter().filter(|record| matches!(record, Record::Remove(_))).count() as f64
    );

    let summed = desk.ok("inspect a.zip.acmi");
    assert_eq!(
        (summed["objects"].as_f64(), summed["duration_s"].as_f64()),
        (Some(8.0 + shots), metrics["duration_s"].as_f64())
    );
    let mut german = desk.command("run air --record b.acmi");
    german.env("LC_ALL", "de_DE.UTF-8");
    json_of(german, 0);
    assert!(desk.read("a.acmi") == desk.read("b.acmi"));
    assert_says(&desk.error("run hunt --record a.acmi"), "ACMI is for flights");
}

#[test]
fn inspect_agrees_on_our_two_formats_and_goes_on_past_a_bad_file() {
    let desk = Desk::new();
    desk.ok("run duel --record a.jsonl --record a.acmi");
    let text = desk.read("a.jsonl");
    desk.write("cut.jsonl", &text[..text.len() / 2]);
    desk.write("bad.acmi", "FileType=text/acmi/tacview\nFileVersion=2.2\n1,T=1\n");
    let found = json_of(desk.command("inspect a.jsonl bad.acmi a.acmi cut.jsonl"), 1);
    let [ours, acmi, cut] = [0, 1, 2].map(|at| &found["files"][at]);
    assert!(["objects", "frames", "duration_s"].iter().all(|key| ours[key] == acmi[key]));
    assert!(cut["frames"].as_u64() > Some(100) && cut["warnings"][0].as_str().unwrap().contains("cut short"));
    assert_eq!((&found["errors"][0]["file"], &found["errors"][0]["line"]), (&"bad.acmi".into(), &3.into()));
}

#[test]
fn a_side_flies_its_recorded_path_can_be_shot_down_and_can_be_evolved_against() {
    let desk = Desk::new();
    desk.ok("run duel --brain blue=fighter-paper --set missile.kill_chance=0 --set duration_s=500 --record flown/a.acmi --record a.jsonl");
    desk.write("flown/s.toml", "world = 'air'\nred.count = 1\noutside.tracks = 'a.acmi'");
    desk.ok("run flown/s.toml --set red.missiles=0 --seed 9 --record b.jsonl");
    let (flown, again) = (entities(&desk, "a.jsonl"), entities(&desk, "b.jsonl"));
    for (flown, again) in flown.iter().zip(&again).take(990) {
        assert!(["x", "y", "altitude"].iter().all(|part| (flown[1][part].as_f64().unwrap() - again[1][part].as_f64().unwrap()).abs() < 1.0));
    }
    let compared = desk.ok("compare flown/s.toml fighter --metric blue.losses --runs 10");
    assert!(compared["results"][0]["mean"].as_f64() > Some(0.0), "{compared}");

    let small = "--set search.population=4 --set search.generations=1 --set training.starts=1 --set validation.starts=1 --set tuning.generations=0 --set test.starts=1";
    desk.ok(&format!("evolve air --set scenario=flown/s.toml {small} --out a"));
    desk.ok("evolve a/experiment.toml --out b");
    assert_eq!(desk.read("a/champion.spar"), desk.read("b/champion.spar"));
    assert_says(&desk.error("run flown/s.toml --set outside.pick=bleu"), "did you mean `blue`?");
}

#[test]
fn paths_from_far_away_are_brought_to_the_sides_start() {
    let desk = Desk::new();
    desk.write("far.acmi", "FileType=text/acmi/tacview\nFileVersion=2.2\n#500\n7,T=120|-30|6000,Type=Air\n#600\n7,T=120|-30.2|\n");
    let ended = desk.ok("run duel --set outside.tracks=far.acmi --set red.missiles=0 --record a.jsonl");
    let frames = entities(&desk, "a.jsonl");
    let at = |frame: usize, part: &str| frames[frame][1][part].as_f64().unwrap();
    assert!(
        (at(200, "x") - at(0, "x") - 22_170.0).abs() < 20.0
            && at(200, "y").abs() < 1.0
            && at(0, "x") < -1e4
            && at(0, "altitude") == 6000.0
    );
    assert_eq!((&ended["metrics"]["duration_s"], &ended["metrics"]["red.won"]), (&100.1.into(), &0.5.into()));
}

#[test]
fn an_id_that_returns_after_its_removal_flies_again() {
    let desk = Desk::new();
    let flight =
        |from: u32| format!("#{from}\n7,T=120|-30|6000,Type=Air\n#{}\n7,T=120|-30.02|\n-7\n", from + 10);
    desk.write(
        "twice.acmi",
        format!("FileType=text/acmi/tacview\nFileVersion=2.2\n{}{}", flight(0), flight(100)),
    );
    assert_eq!(desk.ok("run duel --set outside.tracks=twice.acmi")["metrics"]["duration_s"], 110.1);
}

#[test]
fn headings_and_speeds_are_learned_from_bare_flight_paths() {
    let desk = Desk::new();
    let brain = |heading: &str, speed: &str| {
        format!("role fighter\ngoal go for target in hostiles {{ desire 1; do fly({heading}, {speed}) }}")
    };
    desk.write("script.spar", brain("target.bearing + 30 deg", "600 kt"));
    desk.write("sketch.spar", brain("target.bearing + evolve(0 deg)", "evolve(400 kt)"));
    for seed in 1..=4 {
        desk.ok(&format!("run duel --brain script.spar --set blue.missiles=0 --set red.start_nm=[10,0] --set start.spread_nm=3 --set duration_s=100 --seed {seed} --record flown/{seed}.zip.acmi"));
    }
    let found = desk.ok("imitate flown --brain sketch.spar --out copy --set search.population=200 --set search.generations=30 --set repairs=0");
    assert!(found["agreement"].as_f64() > Some(0.8), "{found} {}", desk.read("copy/champion.spar"));
}

/// Red only watches these lines fly.
fn sortie(desk: &Desk, lines: &str, pick: &str) -> Value {
    desk.write("a.acmi", format!("FileType=text/acmi/tacview\nFileVersion=2.2\n{lines}\n"));
    desk.write("a.toml", format!("world = 'air'\nduration_s = 130\nred = {{ count = 1, brain = 'idle' }}\noutside = {{ tracks = 'a.acmi', pick = '{pick}' }}"));
    desk.ok("run a.toml --record a.jsonl")
}

/// The first and the last whole second of each of the last sortie's recorded aircraft.
fn spans(desk: &Desk) -> Vec<[u32; 2]> {
    let mut spans = std::collections::BTreeMap::new();
    for frame in desk.read("a.jsonl").lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        for entity in frame["entities"].as_array().into_iter().flatten().filter(|entity| entity["id"] != 0) {
            let time = frame["time"].as_f64().unwrap() as u32;
            spans.entry(entity["id"].as_u64()).or_insert([time; 2])[1] = time;
        }
    }
    spans.into_values().collect()
}

#[test]
fn an_aircraft_flies_for_as_long_as_it_has_its_type_and_its_colour() {
    let desk = Desk::new();
    let flight = |change: &str| {
        format!(
            "#0\n1,T=5|52|6000,Type=Air,Color=Blue\n2,T=5|52.1|6000,Type=Air,Color=Blue\n#60\n1,T=5.2||\n{change}\n#120\n1,T=5.4||\n2,T=5.4||"
        )
    };
    let cases = [
        ("#61\n1,Visible=0.0,Type=", "blue", [0, 60]),
        ("#90\n1,Type=Misc+Shrapnel", "blue", [0, 90]),
        ("#90\n1,Color=Red", "blue", [0, 90]),
        ("#90\n1,Color=Red", "1,2", [0, 120]),
        ("-1\n#70\n1,T=5.3|52|6000,Type=Weapon+Missile,Color=Blue", "blue", [0, 60]),
        ("#125\n-1", "blue", [0, 120]),
    ];
    for (change, pick, span) in cases {
        let losses = sortie(&desk, &flight(change), pick)["metrics"]["blue.losses"].clone();
        assert_eq!((spans(&desk), losses), (vec![span, [0, 120]], 0.0.into()), "{change}");
    }
    for wreck in ["0,Event=Destroyed|1|", "1,Health=0"] {
        let metrics = &sortie(&desk, &flight(wreck), "blue")["metrics"];
        assert_eq!(spans(&desk), [[0, 60], [0, 120]]);
        assert_eq!((&metrics["blue.losses"], &metrics["red.won"]), (&1.0.into(), &0.5.into()));
    }
}

#[test]
fn what_is_picked_flies_whatever_it_seems_to_be() {
    let desk = Desk::new();
    let lines = "#0\n1,T=5|52|6000,Name=Jet,Color=Blue\n#1\n22,T=6|52|6000,Name=Odd, one,Color=Red\n\
        3,T=6|52.1|6000,Type=Missile,Name=Dart\n#61\n22,T=5.8||\n#101\n3,T=5.8||\n#120\n1,T=5.4||";
    for (pick, end) in [("22", 60), ("red", 60), ("odd, one", 60), ("dart", 100)] {
        let warnings = &sortie(&desk, lines, pick)["warnings"];
        assert_eq!(
            warnings[0],
            "a.acmi: objects with no `Type` are guessed to be aircraft (1) or weapons (22)"
        );
        assert_eq!(spans(&desk), [[0, end]], "{pick}");
    }
}

#[test]
fn a_jump_that_no_aircraft_could_fly_begins_another_flight() {
    let desk = Desk::new();
    let frames =
        (0..8).map(|step| format!("#{}\n1,T=5.0{}|{}|6000,Type=Air", 10 * step, step % 4, 52 + step / 4));
    sortie(&desk, &frames.collect::<Vec<_>>().join("\n"), "");
    assert_eq!(spans(&desk), [[0, 30], [40, 70]]);
}

#[test]
fn neutrals_and_allies_are_no_targets_of_a_pilot_that_is_copied() {
    let desk = Desk::new();
    desk.write("sketch.spar", "role fighter\ngoal go for target in hostiles { desire 1; do fly(target.bearing + evolve(0 deg), 440 kt) }");
    let mut count = 0;
    let mut copy = |other: &str| {
        count += 1;
        desk.write("a.acmi", format!("FileType=text/acmi/tacview\nFileVersion=2.2\n#0\n1,T=5|52|6000,Type=Air,Color=Red,Coalition=East\n\
            2,T=5.6|52|6000,Type=Air,{other}\n#60\n1,T=5.2||\n2,T=5.4||\n"));
        desk.ok(&format!("imitate a.acmi --side red --brain sketch.spar --out {count} --set search.population=4 --set search.generations=1 --set repairs=0 --set tuning.generations=0"))
    };
    for other in ["Color=Grey,Coalition=Neutrals", "Color=Grey", "Color=Orange,Coalition=East"] {
        assert_eq!(copy(other)["training_agreement"], 0.0, "{other}");
    }
    let [blue, green] = ["Color=Blue", "Color=Green"].map(copy);
    assert!(
        blue["training_agreement"].as_f64() > Some(0.5) && !blue["warnings"].to_string().contains("hostile"),
        "{blue}"
    );
    assert!(green["warnings"][0].as_str().unwrap().contains("taken to be hostile"), "{green}");
}
