use crate::desk::*;
use serde_json::Value;

const VARIED: &str = r#"world = "air"
duration_s = 420
[vary]
"radar.cone_deg" = { from = 45, to = 70 }
red.count = { from = 1, to = 2 }
"blue.count" = { same_as = "red.count" }
"blue.brain" = { of = ["fighter@aggressive", "foes/sitter.spar"] }
"red.param.shot_range" = { from = "15 nm", to = "20 nm" }
[red.rules]
calm = "self.speed < 600 kt"
"#;

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("set/v.toml", VARIED);
    desk.write("set/foes/sitter.spar", "role fighter\ndo fly(objective.bearing, 300 kt)\n");
    desk
}

/// The flags that play one start with no `[vary]`.
fn fixed(drawn: &Value) -> String {
    let brain = drawn["blue.brain"].as_str().unwrap().replace("foes/", "set/foes/");
    let [cone, count, shot] = ["radar.cone_deg", "red.count", "red.param.shot_range"].map(|key| &drawn[key]);
    format!(
        "air --set duration_s=420 --set radar.cone_deg={cone} --set red.count={count} --set blue.count={count} \
         --set red.param.shot_range={shot} --brain blue={brain}"
    )
}

#[test]
fn a_start_is_the_scenario_with_what_it_drew_in_every_method() {
    let desk = desk();
    let found = desk.ok("compare set/v.toml fighter fighter@defensive --runs 8 --metric red.goal_switches");
    let (mut brains, mut counts) = (Vec::new(), Vec::new());
    for (seed, value) in
        found["starts"].as_array().unwrap().iter().zip(numbers(&found["results"][0]["values"]))
    {
        let run = desk.ok(&format!("run set/v.toml --seed {seed} --record r.jsonl"));
        let plain = desk.ok(&format!("run {} --seed {seed}", fixed(&run["conditions"])));
        assert_eq!(
            (&run["digest"], run["metrics"]["red.goal_switches"].as_f64()),
            (&plain["digest"], Some(value))
        );
        assert!(
            !desk.read("r.jsonl").lines().next().unwrap().contains("\"vary\""),
            "a recording stands alone"
        );
        brains.push(run["conditions"]["blue.brain"].to_string());
        counts.push(run["conditions"]["red.count"].to_string());
    }
    assert!([brains, counts].iter().all(|drawn| drawn.iter().any(|one| *one != drawn[0])));

    let breaches = desk.error("verify set/v.toml --runs 4");
    assert_says(&breaches, "a rule is broken");
    desk.ok("explain fighter --scenario set/v.toml --runs 1 --set duration_s=20");
    desk.ok("adapt set/v.toml --brain fighter-rules --encounters 3 --out learned");
    assert_says(&desk.error("adapt set/v.toml --side blue"), "not a pool");
}

#[test]
fn the_score_is_given_by_condition_and_opponent_with_the_worst() {
    let desk = desk();
    let found = desk.ok("compare set/v.toml fighter --runs 30 --report r.html");
    let (result, groups) = (&found["results"][0], found["results"][0]["by_condition"].as_array().unwrap());
    let number = |group: &Value, key: &str| group[key].as_f64().unwrap();
    for setting in ["radar.cone_deg", "red.count", "blue.brain", "red.param.shot_range"] {
        let own = || groups.iter().filter(|group| group["setting"] == setting);
        assert_eq!(own().map(|group| number(group, "starts")).sum::<f64>(), 30.0);
        let sum: f64 = own().map(|group| number(group, "starts") * number(group, "mean")).sum();
        assert!((sum / 30.0 - number(result, "mean")).abs() < 1e-9, "{setting}");
    }
    let large = groups.iter().filter(|group| number(group, "starts") >= 5.0);
    assert_eq!(
        number(&result["worst"], "mean"),
        large.map(|group| number(group, "mean")).fold(1.0, f64::min)
    );
    let against = |brain: &str| number(groups.iter().find(|group| group["value"] == brain).unwrap(), "mean");
    assert!(against("foes/sitter.spar") > against("fighter@aggressive"));
    assert!(desk.read("r.html").contains("By condition and opponent"));
}

#[test]
fn a_given_value_fixes_its_setting_and_leaves_the_other_draws() {
    let desk = desk();
    let drawn =
        |flags: &str| desk.ok(&format!("run set/v.toml --set duration_s=1 {flags}"))["conditions"].clone();
    let (all, mut wanted) = (drawn(""), drawn(""));
    wanted
        .as_object_mut()
        .unwrap()
        .retain(|key, _| !["radar.cone_deg", "blue.brain"].contains(&key.as_str()));
    assert_eq!(drawn("--set radar.cone_deg=50 --brain blue=ace"), wanted);
    for flag in [
        "'vary.radar.cone_deg={of=[33]}'",
        "'vary.\"radar.cone_deg\"={from=33,to=33}'",
        "'vary={\"radar.cone_deg\"={of=[33]}}'",
    ] {
        let changed = drawn(&format!("--set {flag}"));
        assert_eq!(
            (changed["radar.cone_deg"].as_f64(), &changed["red.count"]),
            (Some(33.0), &all["red.count"]),
            "{flag}"
        );
    }
}

#[test]
fn a_search_keeps_its_pool_and_resumes_without_the_files() {
    let desk = desk();
    let small = "evolve air --set scenario=set/v.toml --set search.population=4 --set training.starts=2 --set validation.starts=2 \
        --set tuning.generations=0 --set test.starts=6 --set report.starts=1 --set report.front=0 --set duration_s=330 --set obey_rules=false";
    let whole = desk.ok(&format!("{small} --set search.generations=2 --out whole"));
    desk.ok(&format!("{small} --set search.generations=1 --out parts"));
    std::fs::remove_dir_all(desk.path("set")).unwrap();
    let parts = desk.ok("evolve --resume --out parts --set search.generations=2");
    assert_eq!(desk.read("whole/champion.spar"), desk.read("parts/champion.spar"));
    assert_eq!(whole["held_out"][0]["metrics"], parts["held_out"][0]["metrics"]);
    assert!(whole["held_out"][0]["by_condition"][0].is_object());
}

#[test]
fn a_search_can_go_by_its_worst_starts() {
    let desk = Desk::new();
    desk.write("e.toml", "brain = 'fighter'\nmaximize = 'duration_s'\nscenario = { world = 'air', vary.duration_s = { of = [2, 4] } }\n");
    let small = "--set search.population=2 --set search.generations=1 --set training.starts=20 --set validation.starts=1 --set test.starts=2 --set report.front=0";
    let fitness = |share: f64| {
        numbers(&desk.ok(&format!("evolve e.toml --set worst_share={share} {small}"))["best_fitness"])[0]
    };
    assert!(fitness(0.2) == 2.0 && (2.5..3.5).contains(&fitness(1.0)));
}

#[test]
fn a_wrong_entry_is_named_with_its_line() {
    let desk = Desk::new();
    for (entry, words) in [
        ("'radar.cone' = { from = 1, to = 2 }", "radar.cone_deg"),
        ("'radar.cone_deg' = { from = 70, to = 45 }", "is above"),
        ("'radar.cone_deg' = { from = 45, to = 700 }", "must be a number from"),
        ("'radar.cone_deg' = { form = 45, to = 70 }", "did you mean `from`"),
        ("'radar.cone_deg' = [45, 70]", "of = [2, 4]"),
        ("'radar.cone_deg' = { of = [] }", "a list of values"),
        ("'radar.cone_deg' = { of = [45], from = 1, to = 2 }", "a list of values"),
        ("'red.count' = { from = 1.5, to = 4 }", "whole numbers"),
        ("'red.count' = { of = [1, 2], weights = [1] }", "for each value"),
        ("'red.count' = { same_as = 'blue.cuont' }", "is not drawn"),
        ("'blue.brain' = { of = ['fighter', 'figther'] }", "figther"),
        ("'blue.brain' = { of = ['fighter@bold', 'fighter@aggressive'] }", "no tactic `bold`"),
        ("'blue.tactic' = { of = ['bold', 'aggressive'] }", "no tactic `bold`"),
        ("'red.param.shot_range' = { from = 1, to = 20 }", "outside the range"),
        ("world = { of = ['hunt'] }", "cannot vary"),
    ] {
        desk.write("v.toml", format!("world = 'air'\n[vary]\n{entry}\n"));
        let error = desk.error("run v.toml");
        assert_says(&error, words);
        assert_eq!(error["line"], 3, "{entry}: {error}");
    }
}

#[test]
fn a_drawn_tactic_need_be_known_to_only_one_of_the_brains_side_by_side() {
    let desk = Desk::new();
    let wolf = "role wolf\nparam lead = 0 deg in 0 deg .. 90 deg\ntactic wide { lead = 50 deg }\n";
    desk.write("own.spar", format!("{wolf}do steer(herd.bearing + lead + evolve(0 deg))\n"));
    let hunt = "world = 'hunt'\nsheep.count = 4\ntick_limit = 900\n";
    desk.write("v.toml", format!("{hunt}[vary]\n'wolf.tactic' = {{ of = ['wide'] }}\n"));
    desk.write("fixed.toml", hunt);
    let drawn = desk.ok("compare v.toml own.spar chaser --runs 4");
    let fixed = desk.ok("compare fixed.toml own.spar@wide chaser --runs 4");
    let means = |result: &Value| [0, 1].map(|place| result["results"][place]["mean"].as_f64().unwrap());
    assert_eq!(means(&drawn), means(&fixed));
    assert_ne!(means(&drawn)[0], means(&drawn)[1]);
    assert_says(&desk.error("compare v.toml raider chaser --runs 4"), "wide");

    let small = "search = { population = 8, generations = 1 }\nvalidation.starts = 2\ntest.starts = 2\n";
    desk.write("e.toml", format!("scenario = 'v.toml'\nbrain = 'own.spar'\n{small}"));
    desk.ok("evolve e.toml --out found");
}
