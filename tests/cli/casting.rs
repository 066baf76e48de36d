//! Every command casts in one way, and says which seats a brain plays.

use crate::desk::*;
use serde_json::json;

const TINY: &str = "--set search.population=4 --set search.generations=1 --set training.starts=1 --set tuning.generations=0 \
    --set validation.finalists=0 --set test.starts=12 --set report.front=0 --set report.starts=1";

#[test]
fn a_champion_and_its_baseline_play_under_the_same_conditions() {
    let desk = Desk::new();
    for (out, conditions) in [
        ("param", "--set red.param.crank_angle=54"),
        ("tactic", "--set red.tactic=defensive --set red.2.param.bingo=0.9"),
    ] {
        let found = desk.ok(&format!("evolve air {TINY} {conditions} --seed 3 --out {out}"));
        let compared =
            desk.ok(&format!("compare air {out}/champion.spar fighter {conditions} --seed 3 --runs 12"));
        for place in 0..2 {
            for key in ["values", "interval", "metrics"] {
                assert_eq!(found["held_out"][place][key], compared["results"][place][key]);
            }
        }
        assert_eq!(found["paired"][0]["difference"], compared["paired"][0]["difference"]);
        let champion = desk.read(&format!("{out}/champion.spar"));
        assert_eq!(champion.lines().next().unwrap(), format!("# Evolved and tested with {conditions}"));
        desk.ok(&format!("evolve {out}/experiment.toml --out {out}-again"));
        assert_eq!(desk.read(&format!("{out}-again/champion.spar")), champion);
    }
}

#[test]
fn a_search_that_changes_nothing_reports_no_gain() {
    let desk = Desk::new();
    desk.write("idle-hole.spar", "role fighter\nuse \"fighter-paper\"\nparam unread = evolve(1) in 0 .. 2");
    let flags = "--brain idle-hole.spar --set baseline=fighter-paper --set red.param.k_evade=0";
    let found = desk.ok(&format!("evolve air {TINY} {flags} --out out"));
    assert_eq!(found["held_out"][0]["values"], found["held_out"][1]["values"]);
    assert_eq!(found["paired"][0]["verdict"], "no_clear_difference");
}

#[test]
fn a_param_applies_to_each_brain_that_has_it() {
    let desk = Desk::new();
    let both = desk.ok("compare duel fighter fighter-paper --set red.param.shot_range=9 --runs 4");
    assert!(warnings(&both).contains("fighter-paper plays without `red.param.shot_range`"));
    assert_eq!(both["results"][1], desk.ok("compare duel fighter-paper --runs 4")["results"][0]);
    assert_says(&desk.error("compare duel fighter ace --set red.param.k1=9"), "no param `k1`");
    assert_says(
        &desk.error("compare duel fighter@defensive state-machine@defensive"),
        "no tactic `defensive`",
    );

    desk.write("lesson.toml", "world = \"air\"\nred = { tactic = \"defensive\", param.shot_range = 12 }");
    let kept = desk.ok("run air --brain ace@defensive --set red.param.shot_range=12");
    assert_eq!(desk.ok("run lesson.toml --brain ace")["digest"], kept["digest"]);
    let other = desk.ok("run lesson.toml --brain fighter-paper --record other.jsonl");
    assert!(warnings(&other).contains("plays without `red.param.shot_range`"));
    assert_eq!(other["digest"], desk.ok("run air --brain fighter-paper@defensive")["digest"]);
    assert!(!desk.read("other.jsonl").lines().next().unwrap().contains("\"shot_range\":12"));
}

#[test]
fn the_seats_that_are_played_are_named() {
    let desk = Desk::new();
    let cast = |seats: usize| {
        (1..=seats).map(|seat| format!("red.{seat}.brain = \"fighter\"\n")).collect::<String>()
    };
    desk.write("three.toml", format!("world = \"air\"\n{}", cast(3)));
    desk.write("all.toml", format!("world = \"air\"\n{}", cast(4)));
    let compared = desk.ok("compare three.toml ace fighter --runs 2");
    assert_eq!(compared["seats"], json!(["red.4"]));
    assert!(compared["summary"].as_str().unwrap().contains("playing only red.4"));
    for command in ["run three.toml --brain ace", "explain ace --scenario three.toml --runs 1"] {
        assert!(
            warnings(&desk.ok(command))
                .contains("applies only to red.4, because the scenario sets it for red.1, red.2 and red.3")
        );
    }
    assert_eq!(warnings(&desk.ok("run air --brain ace --brain red.2=fighter")), "");
    for command in [
        "run all.toml --brain ace",
        "compare all.toml ace",
        "explain ace --scenario all.toml",
        "adapt all.toml --brain fighter-rules",
        "roster all.toml --brain fighter",
        "evolve air --set scenario=all.toml",
        "run air --set blue.count=0 --brain blue=ace",
        "run duel --tactic defensive --tactic red.1=aggressive",
    ] {
        assert_says(&desk.error(command), "no seat is left to it");
    }
}
