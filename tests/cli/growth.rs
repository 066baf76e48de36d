//! Searches with no sketch or with open goals, budgets, and teachers.

use crate::desk::*;
use serde_json::Value;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

const GROW: &str = "scenario = 'hunt'\nbaseline = 'idle'\ntraining.starts = [1, 2]\ntest.starts = 20\nreport = { front = 2, starts = 2 }\n";
const FEW: &str = "--set sheep.count=5 --set tick_limit=1000";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("grow.toml", GROW);
    desk
}

fn mean(found: &Value, place: usize) -> f64 {
    found["held_out"][place]["mean"].as_f64().unwrap()
}

#[test]
fn with_no_sketch_shapes_race_within_the_budget_and_the_winner_is_named() {
    let desk = desk();
    let line = format!("evolve grow.toml {FEW} --set budget.steps=1500000 --set growth.max_nodes=25");
    let found = desk.ok(&format!("{line} --out two --threads 2"));
    assert!(mean(&found, 0) < 0.6 * mean(&found, 1), "{}", found["summary"]);
    assert!((1_200_000..=1_500_000).contains(&found["ticks"].as_u64().unwrap()), "{}", found["ticks"]);
    assert!(found["nodes"].as_u64().unwrap() <= 25 && found["shapes"].as_array().unwrap().len() >= 4);
    assert!(
        desk.read("two/report.html")
            .contains(&format!("<code>{}</code> won", found["shape"].as_str().unwrap()))
    );
    assert!(!desk.path("two/best-so-far.spar").exists());
    let played = desk.ok(&format!("compare hunt two/champion.spar {FEW} --runs 20"));
    assert_eq!(played["results"][0]["values"], found["held_out"][0]["values"]);

    let again = desk.ok("evolve two/experiment.toml --out one --threads 1");
    assert_eq!(
        (desk.read("one/champion.spar"), &again["ticks"]),
        (desk.read("two/champion.spar"), &found["ticks"])
    );
}

#[test]
fn a_killed_growth_leaves_its_best_brain_and_resumes_to_the_same_champion() {
    let desk = desk();
    let line = format!("evolve grow.toml {FEW} --set budget.steps=1000000");
    let whole = desk.ok(&format!("{line} --out whole"));
    let mut search = desk.command(&format!("{line} --out halves")).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(search.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.find(|line| line.contains("heat 2")).unwrap().contains("% spent, about "));
    search.kill().unwrap();
    search.wait().unwrap();
    desk.ok(&format!("run hunt {FEW} --brain halves/best-so-far.spar"));
    let resumed = desk.ok("evolve --resume --out halves");
    assert_eq!((&resumed["ticks"], warnings(&resumed)), (&whole["ticks"], warnings(&whole)));
    for file in ["champion.spar", "generations.csv"] {
        assert_eq!(desk.read(&format!("halves/{file}")), desk.read(&format!("whole/{file}")));
    }
    let longer = desk.ok("evolve --resume --out halves --set budget.steps=1200000");
    assert!(longer["ticks"].as_u64() > Some(1_000_000) && !desk.path("halves/generations-2.csv").exists());
}

#[test]
fn a_given_brain_begins_a_growth_and_is_not_lost() {
    let desk = desk();
    let found = desk.ok(&format!(
        "evolve grow.toml {FEW} --from chaser --set baseline=chaser --set budget.steps=1500000"
    ));
    assert!(mean(&found, 0) < 1.15 * mean(&found, 1), "{}", found["summary"]);
    assert_says(&desk.error("evolve grow.toml --from fighter"), "its role is `fighter`, not `wolf`");
}

#[test]
fn a_search_changes_the_goals_that_are_marked_and_no_others() {
    let desk = desk();
    let kept =
        "let unread = 1 px + 2 px # mine\ngoal last { when herd.range > 9000 px; desire 9; do steer(0 deg) }";
    desk.write(
        "open.spar",
        format!("role wolf\nevolve goals\n{kept}\nevolve goal roam {{ desire 1; do steer(0 deg) }}\n"),
    );
    let found = desk.ok(&format!(
        "evolve grow.toml {FEW} --brain open.spar --set baseline=open.spar --set budget.steps=800000 --out o"
    ));
    assert!(mean(&found, 0) < 0.7 * mean(&found, 1), "{}", found["summary"]);
    let champion = desk.read("o/champion.spar");
    assert!(champion.contains(kept) && champion.contains("evolve goals"), "{champion}");
    desk.write("slip.spar", "role wolf\nevolve roam { desire 1; do steer(0 deg) }");
    assert_says(&desk.error("check slip.spar"), "`evolve goal NAME { ... }`");
}

#[test]
fn a_search_of_holes_keeps_to_its_budget_and_counts_its_shorter_forms() {
    let desk = Desk::new();
    let line = format!("evolve {SMALL} --set search.generations=500");
    for tuning in [0, 500] {
        let found = desk.ok(&format!("{line} --set budget.steps=1500000 --set tuning.generations={tuning}"));
        assert!((700_000..=1_500_000).contains(&found["ticks"].as_u64().unwrap()), "{}", found["ticks"]);
        assert_eq!(numbers(&found["tuning_fitness"]).is_empty(), tuning == 0);
    }
    assert!(
        warnings(&desk.ok(&format!("{line} --set budget.steps=10"))).contains("more than its budget of 10")
    );
    assert_eq!(
        desk.ok(&format!("{line} --set search.population=2000 --set budget.minutes=0.001"))["generations"],
        1
    );
    desk.write(
        "long.spar",
        "role wolf\ndo steer(evolve(herd.bearing + if(herd.range > 90 px, -9 deg, 0.1 * self.heading)))",
    );
    let line =
        format!("evolve {SMALL} --brain long.spar --set search.population=2 --set search.generations=1");
    let [with, without] =
        [3, 0].map(|front| desk.ok(&format!("{line} --set report.front={front}"))["ticks"].as_u64());
    assert!(with > without);
}

#[test]
fn a_setting_that_its_search_would_pass_over_is_refused() {
    let desk = desk();
    assert_says(&desk.error("evolve hunt --set growth.shapes=[\\\"sums\\\"]"), "no `brain`");
    assert_says(
        &desk.error("evolve air-league --set budget.steps=1000"),
        "a league with a sketch has no budget",
    );
    assert_says(&desk.error("evolve grow.toml --set growth.shapes=[\\\"sum\\\"]"), "sums");
}

#[test]
fn a_pupil_learns_from_a_brain_that_it_can_ask_and_is_scored_beside_it() {
    let desk = Desk::new();
    desk.write("few.toml", "world = 'hunt'\ntick_limit = 600\nsheep.count = 5");
    let brief = "--set rounds=2 --set episodes=4 --set search.population=200 --set search.generations=4 --set repairs=0 --set test_starts=20";
    let found = desk.ok(&format!("imitate --teacher chaser --scenario few.toml {brief} --out pupil"));
    assert!(found["agreement"].as_f64().unwrap() > 0.9 && mean(&found, 0) < 1.2 * mean(&found, 1), "{found}");
    assert_eq!(
        found["held_out"][1]["values"],
        desk.ok("compare few.toml chaser --runs 20")["results"][0]["values"]
    );
    for size in found["front"].as_array().unwrap() {
        let checked = desk.ok(&format!("check {}", size["path"]));
        assert!(checked["nodes"] == size["nodes"] && size["score"]["mean"].is_number());
    }
    assert_says(&desk.error("imitate --teacher fighter --scenario few.toml"), "needs `wolf`");
}
