use crate::desk::*;

#[test]
fn the_same_seed_gives_the_same_bits_on_every_machine() {
    let digests = ["hunt", "air", "strike", "squad", "town-patrol"]
        .map(|scenario| Desk::new().ok(&format!("run {scenario} --seed 1"))["digest"].clone());
    assert_eq!(
        digests,
        ["606c4270be2e125b", "0f669f1bf273c06d", "bb2fc6717d4c8b7f", "fffb8700d205de69", "1a1c12cd09b27c91"]
    );
}

#[test]
fn every_built_in_works_as_a_copy_and_is_never_overwritten() {
    let (desk, list) = (Desk::new(), Desk::new().ok("list"));
    let names = |category: &str| {
        list[category].as_array().unwrap().iter().map(|entry| entry["name"].as_str().unwrap())
    };
    for name in names("scenarios") {
        desk.ok(&format!("new {name} s"));
        assert_eq!(
            desk.ok(&format!("run s/{name}.toml"))["digest"],
            desk.ok(&format!("run {name}"))["digest"]
        );
    }
    for name in names("brains") {
        desk.ok(&format!("new {name} b"));
        desk.ok(&format!("check b/{name}.spar"));
    }
    desk.write("b/chaser.spar", "mine");
    assert_says(&desk.error("new chaser b"), "exists already");
    assert_eq!(desk.read("b/chaser.spar"), "mine");
}

#[test]
fn the_full_scenarios_list_every_setting_at_its_default() {
    let desk = Desk::new();
    for world in ["hunt", "air"] {
        desk.write("bare.toml", format!("world = '{world}'"));
        desk.ok("run bare.toml --record bare.jsonl");
        let header: serde_json::Value =
            serde_json::from_str(desk.read("bare.jsonl").lines().next().unwrap()).unwrap();
        let text =
            std::fs::read_to_string(format!("{ROOT}/worlds/{world}/library/scenarios/{world}.toml")).unwrap();
        let kept = text.lines().filter(|line| !line.starts_with("brain") && !line.starts_with("format"));
        assert_eq!(
            toml::from_str::<serde_json::Value>(&kept.collect::<Vec<_>>().join("\n")).unwrap(),
            header["scenario"]
        );
    }
}

#[test]
fn the_chaser_needs_about_the_papers_time() {
    let result = &Desk::new().ok("compare hunt chaser --runs 300")["results"][0];
    assert!(
        (result["mean"].as_f64().unwrap() / 1934.28 - 1.0).abs() < 0.1 && result["timeouts"] == 0,
        "{}",
        result["mean"]
    );
}

#[test]
fn compare_pairs_its_starts_and_counts_a_timeout_at_the_limit() {
    let desk = Desk::new();
    desk.write("lost.spar", "role wolf\ndo steer(herd.bearing + pi)");
    let line = "compare hunt lost.spar chaser --runs 6 --set tick_limit=5000 --seed 4";
    let found = desk.ok(&format!("{line} --threads 1"));
    assert_eq!(found, desk.ok(&format!("{line} --threads 4")));
    assert_eq!(
        (&found["results"][0]["timeouts"], numbers(&found["results"][0]["values"])),
        (&6.into(), vec![5000.0; 6])
    );
    assert_eq!(found["paired"][0]["without_timeouts"]["starts"], 0);
    let alone = desk.ok(&format!("run hunt --seed {}", found["starts"][2]));
    assert_eq!(alone["metrics"]["ticks"], found["results"][1]["values"][2]);
}

#[test]
fn a_seat_wins_over_its_side_and_a_param_over_a_tactic() {
    let desk = Desk::new();
    desk.write(
        "team/own.spar",
        "role fighter\nparam shot_range = 1 nm\ntactic aggressive {}\ndo keep_formation()",
    );
    desk.write(
        "team/s.toml",
        "world = 'air'\nduration_s = 1\n[red.3]\nbrain = 'own.spar'\n[blue]\ncount = 1",
    );
    desk.ok("run team/s.toml --tactic red=aggressive --set red.param.shot_range=10 --set 'red.2.param.shot_range=20 km' --brain blue=fighter-paper --record r.jsonl");
    let header: serde_json::Value =
        serde_json::from_str(desk.read("r.jsonl").lines().next().unwrap()).unwrap();
    let seats = header["seats"].as_array().unwrap();
    let ranges: Vec<_> =
        seats[..4].iter().map(|seat| seat["params"]["shot_range"].as_f64().unwrap()).collect();
    assert_eq!(ranges, [18_520.0, 20_000.0, 18_520.0, 18_520.0]);
    assert_eq!(
        [&seats[0]["tactic"], &seats[2]["brain"], &seats[4]["brain"]],
        ["aggressive", "team/own.spar", "fighter-paper"]
    );
    assert_eq!(
        header["scenario"]["blue"]["start_nm"][0], -50.0,
        "a half-written side keeps its own defaults"
    );
}

#[test]
fn a_run_warns_of_dithering_of_goals_that_never_win_and_of_values_that_are_not_finite() {
    let desk = Desk::new();
    let goals = "goal a { desire random; do steer(pi) }\ngoal b { desire 0.5; do steer(pi / 0) }\ngoal shy { desire 1e-9; do steer(pi) }";
    desk.write("w.spar", format!("role wolf\n{goals}"));
    let run = desk.ok("run hunt --brain w.spar --set tick_limit=100");
    let warnings = run["warnings"].to_string();
    assert!(
        ["dithering between", "never won in this run: `shy`", "not finite"]
            .iter()
            .all(|words| warnings.contains(words)),
        "{warnings}"
    );
    assert!(run["non_finite"]["actions"].as_u64() > Some(20));
    assert_eq!(desk.ok("run hunt")["warnings"], serde_json::json!([]));
    assert!(!desk.ok("run air --set duration_s=20")["warnings"].to_string().contains("never won"));
}

#[test]
fn a_brain_is_checked_against_a_role_from_a_file() {
    let desk = Desk::new();
    desk.write(
        "role.json",
        format!("\u{feff}{}", desk.ok("reference --role wolf")["role"]).replace("herd.x", "flock.x"),
    );
    assert_says(&desk.error("check chaser --role role.json"), "unknown name `herd.x`");
    desk.write("role.json", "{\n  \"format\": 1,\n  \"nmae\": 3 }");
    assert_eq!(desk.error("check chaser --role role.json")["line"], 3);
}

#[test]
fn the_fighter_is_even_with_itself_and_beats_the_papers_brain() {
    let desk = Desk::new();
    let even = &desk.ok("compare air fighter --runs 100")["results"][0];
    assert!(
        (even["mean"].as_f64().unwrap() - 0.5).abs() < even["ci95"].as_f64().unwrap() + 0.02,
        "{}",
        even["mean"]
    );
    assert!(
        desk.ok("compare air fighter --brain blue=fighter-paper --runs 30")["results"][0]["mean"].as_f64()
            > Some(0.65)
    );
}

#[test]
fn the_evolved_built_ins_beat_what_they_came_from() {
    let desk = Desk::new();
    let mean =
        |line: &str| desk.ok(&format!("compare {line} --seed 5"))["results"][0]["mean"].as_f64().unwrap();
    assert!(mean("hunt raider --runs 40") < 0.7 * mean("hunt chaser --runs 40"));
    assert!(mean("hunt raider --runs 4 --brain sheep=dodger") > 2.0 * mean("hunt raider --runs 4"));
    assert!(mean("air ace --runs 20") >= 0.7);
}

#[test]
fn a_flag_means_the_same_in_every_command() {
    let desk = Desk::new();
    let digest = |flags: &str| desk.ok(&format!("run duel --set duration_s=200 {flags}"))["digest"].clone();
    let defensive = digest("--tactic blue=defensive");
    assert_eq!(digest("--brain blue=fighter@defensive"), defensive);
    assert_ne!(digest(""), defensive);
    assert_says(&desk.error("explain fighter@defensiv"), "defensive");

    assert_eq!(desk.ok("check sketch --role sheep")["runnable"], false);
    for flag in ["--role fighter", "--scenario duel"] {
        assert_says(&desk.error(&format!("check chaser {flag}")), "wolf");
    }
    for line in ["run hunt", "evolve", "explain chaser", "imitate a.csv --brain wolf-sketch"] {
        json_of(desk.command(&format!("{line} --seed {}", 1_u64 << 63)), 2);
    }
}
