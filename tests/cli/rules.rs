//! A scenario's rules and measure: in a run, under `verify`, and as the bounds of a search.

use crate::desk::*;
use serde_json::{Value, json};

/// Red flies due west at 450 kt from 40 nm east, so it is at x = 30 nm after 80 s. Blue comes to meet it, unarmed.
fn desk_with(rules: &str) -> Desk {
    let desk = Desk::new();
    desk.write("straight.spar", "role fighter\ndo fly(self.heading, 450 kt)");
    let stage = "world = \"air\"\nduration_s = 300\nstart = { spread_nm = 0, spread_deg = 0, spread_ft = 0 }\n\
        blue = { count = 1, brain = \"straight.spar\", start_nm = [-20, 0] }\n\
        [red]\ncount = 1\nbrain = \"straight.spar\"\nstart_nm = [40, 0]\n[red.rules]\n";
    desk.write("range.toml", format!("{stage}{rules}"));
    desk
}

fn verdict(desk: &Desk, flags: &str) -> Value {
    json_of(desk.command(&format!("verify {flags}")), 1)
}

#[test]
fn a_rule_that_stays_broken_is_one_breach_and_changes_nothing() {
    let desk = desk_with(
        "gap = \"abs(self.x - 25 nm) > 4.99 nm and abs(self.x - 10 nm) > 1 nm\"\nfine = \"self.fuel > 0\"",
    );
    let run = desk.ok("run range.toml --record run.jsonl --record run.acmi");
    assert_eq!(run["metrics"]["red.breaches"], 2.0);
    assert!(run["metrics"].get("blue.breaches").is_none());
    let warning = run["warnings"][0].as_str().unwrap();
    assert!(
        warning.starts_with("red.1 breaks the rule `gap`") && warning.ends_with("at 80.5 s"),
        "{warning}"
    );
    assert_eq!(run["digest"], desk_with("").ok("run range.toml")["digest"]);

    let ui = crate::ui_client::Ui::start(&desk, "");
    let replayed = ui.finish(&ui.ok("run/open", json!({ "name": "run.jsonl" })));
    assert_eq!((&replayed["can_tune"], &replayed["result"]["metrics"]), (&json!(true), &run["metrics"]));
}

#[test]
fn a_rule_sees_an_actions_arguments_and_a_lists_items() {
    let desk = desk_with(
        "close = { on = \"fire\", holds = \"target.range < 40 nm\" }\n\
         apart = { each = \"hostiles\", holds = \"contact.range > 50 nm\" }",
    );
    let broken = |body: &str| {
        desk.write(
            "red.spar",
            format!("role fighter\ngoal go for target in hostiles {{ desire 1; do {body} }}"),
        );
        let found = verdict(&desk, "range.toml --brain red.spar --runs 1 --record found.csv");
        found["breaches"].as_array().unwrap().iter().map(|breach| breach["rule"].clone()).collect::<Value>()
    };
    assert_eq!(broken("sequence { lock(target); fire(target); wait(1 min) }"), json!(["close", "apart"]));
    assert_eq!(
        broken("sequence { wait_until(target.range < 39 nm); lock(target); fire(target) }"),
        json!(["apart"])
    );
    // With no lock nothing leaves the rail.
    assert_eq!(broken("fire(target)"), json!(["apart"]));
}

#[test]
fn a_measure_becomes_the_sides_metric() {
    let desk = desk_with("early = \"time < 100 s\"");
    let found = desk.ok(
        "compare range.toml straight.spar --runs 2 --set 'red.measure=duration_s / 1 min - red.breaches'",
    );
    let result = &found["results"][0];
    assert_eq!((&result["metric"], &result["mean"]), (&json!("red.success"), &json!(4.0)));
    assert_eq!(result["starts_with_breach"], 2);
}

#[test]
fn a_bad_rule_is_refused_at_its_line() {
    let faults = [
        ("a = \"self.altitud > 0 ft\"", "did you mean"),
        ("a = \"self.x\"", "bool"),
        ("a = \"self.x < 5\"", "unit"),
        ("a = \"random < 2\"", "cannot read `random`"),
        ("a = \"evolve(true)\"", "cannot stand here"),
        ("a = \"\"", "expected"),
        ("a = 3", "needs a condition"),
        ("a = { on = \"fire\" }", "needs a condition"),
        ("a = { on = \"fires\", holds = \"true\" }", "did you mean `fire`"),
        ("a = { each = \"foes\", holds = \"true\" }", "no list"),
        ("a = { on = \"fire\", each = \"sites\", holds = \"true\" }", "not both"),
        ("a = { hold = \"true\" }", "did you mean `holds`"),
    ];
    for (rule, words) in faults {
        let error = desk_with(rule).error("run range.toml");
        assert_says(&error, words);
        assert_eq!((&error["file"], &error["line"]), (&json!("range.toml"), &json!(10)), "{rule}");
    }
    let desk = Desk::new();
    assert_says(&desk.error("run air --set red.measure=red.wins"), "red.won");
    assert_says(&desk.error("run air --set red.rules=true"), "needs a name");
    assert_says(&desk.error("verify air"), "nothing to verify");
}

#[test]
fn verify_finds_a_rare_breach_on_any_threads_and_replays_it() {
    // The start is even from 30 to 50 nm, so this is broken on 1.5% of starts.
    let desk = desk_with("inside = \"self.x < 49.7 nm\"");
    let flags = "range.toml --set start.spread_nm=10 --set duration_s=2 --runs 2000";
    let found = verdict(&desk, &format!("{flags} --threads 1"));
    assert_eq!(found["breaches"], verdict(&desk, &format!("{flags} --threads 3"))["breaches"]);
    let interval = numbers(&found["rate_interval"]);
    assert!(interval[0] < 0.015 && 0.015 < interval[1] && interval[0] > 0.0, "{interval:?}");
    assert!(
        desk.read(found["replay"].as_str().unwrap()).contains("red.1 breaks the rule <code>inside</code>")
    );

    let first = verdict(&desk, &format!("{flags} --first"));
    assert_eq!((&first["breaches"], &first["rate"]), (&json!([found["breaches"][0]]), &Value::Null));
    let again =
        desk.ok(&format!("run range.toml --set start.spread_nm=10 --seed {}", first["breaches"][0]["seed"]));
    assert_eq!(again["metrics"]["red.breaches"], 1.0);
    assert_eq!(desk.ok("verify range.toml --runs 3")["breaches"], json!([]));
}

#[test]
fn a_search_is_bound_by_the_rules_unless_it_is_set_free() {
    let desk = desk_with("slow = { on = \"fly\", holds = \"speed <= 500 kt\" }");
    desk.write(
        "racer.spar",
        "role fighter\nparam pace = evolve(650 kt) in 250 kt .. 700 kt\ngoal go { desire 1; do fly_to(home) }\n\
         goal race { desire 2; do fly(self.heading, pace) }",
    );
    // The faster it flies, the sooner its fuel is gone.
    desk.write(
        "race.toml",
        "scenario = \"range.toml\"\nbrain = \"racer.spar\"\nbaseline = \"racer.spar\"\nminimize = \"duration_s\"\n\
         search = { population = 20, generations = 6 }\ntraining.starts = 1\nvalidation.starts = 1\n\
         test = { starts = 2, metric = \"duration_s\" }\nreport = { front = 0, starts = 1 }",
    );
    let search = |flags: &str| desk.ok(&format!("evolve race.toml --set aircraft.endurance_s=200 {flags}"));
    let (bound, free) = (search("--out bound"), search("--out free --set obey_rules=false"));
    let breaches =
        |found: &Value| [0, 1].map(|entrant| found["held_out"][entrant]["starts_with_breach"].as_u64());
    assert_eq!((breaches(&bound), breaches(&free)), ([Some(0), Some(2)], [Some(2), Some(2)]));
    // At 500 kt the fuel lasts 146 s, and the fitness is the plain one.
    let seconds = bound["held_out"][0]["mean"].as_f64().unwrap();
    assert!(
        (145.0..160.0).contains(&seconds) && free["held_out"][0]["mean"].as_f64() < Some(80.0),
        "{seconds}"
    );
    assert!((145.0..200.0).contains(numbers(&bound["best_fitness"]).last().unwrap()));
    assert!(desk.read("bound/report.html").contains("starts with a rule broken"));
    assert_eq!(desk.ok("evolve bound/experiment.toml --out again")["held_out"][0], bound["held_out"][0]);
}

#[test]
fn wolves_that_share_a_simulation_keep_their_own_breaches() {
    let desk = Desk::new();
    let rule =
        "--set 'wolf.rules.aim={ on = \"steer\", holds = \"abs(dist(heading, self.heading)) < 90 deg\" }'";
    let found = desk.ok(&format!("evolve {SMALL} {rule} --set tick_limit=300 --set report.front=0"));
    assert_eq!(found["held_out"][0]["starts_with_breach"], 0);
    assert!(found["held_out"][1]["starts_with_breach"].as_u64() > Some(0));
}

#[test]
fn a_novice_who_misjudges_the_range_breaks_a_rule_unawares() {
    let rule = r#"--set 'red.rules.close={ on = "fire", holds = "target.range < 22 nm" }'"#;
    let breaches = |skill| {
        Desk::new().ok(&format!("run air --seed 3 {rule} --set red.skill={skill}"))["metrics"]["red.breaches"]
            .as_f64()
    };
    assert!(breaches("novice") > Some(0.0) && breaches("perfect") == Some(0.0));
}

#[test]
fn adapting_learns_from_a_breach_as_from_a_defeat() {
    let desk = Desk::new();
    let rules = "goal low { weight 1; desire 1; do climb_to(1000 ft) }\ngoal level { weight 1; desire 1; do wait(1 min) }";
    desk.write("pilot.spar", format!("role fighter\n{rules}"));
    let flags = "--brain pilot.spar --set duration_s=60 --set red.measure=red.losses==0 --set 'red.rules.deck=self.altitude > 18000 ft'";
    let adapted = desk.ok(&format!("adapt duel {flags} --encounters 12 --out out"));
    assert!(adapted["warnings"][0].as_str().unwrap().contains("broke the scenario's rules"));
    let state: serde_json::Value = serde_json::from_str(&desk.read("out/adapt.json")).unwrap();
    assert!(state["rules"][0]["weight"].as_f64() < Some(0.7), "{state}");
}
