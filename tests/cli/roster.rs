//! `sparrer roster`, at a small size.

use crate::desk::*;
use serde_json::Value;

const TINY: &str = "--set duration_s=300 --set roster.size=3 --set roster.population=12 --set roster.generations=3 \
    --set roster.training_starts=2 --set roster.validation_starts=4 --set roster.test_starts=12";

#[test]
fn its_files_win_as_it_says_and_each_pair_differs_in_the_measure_that_it_names() {
    let desk = Desk::new();
    let found =
        desk.ok(&format!("roster duel --against fighter-paper --side blue --out one {TINY} --threads 1"));
    desk.ok(&format!("roster duel --against fighter-paper --side blue --out two {TINY} --threads 3"));
    assert!(desk.snapshot("one") == desk.snapshot("two"));

    let opponents = found["opponents"].as_array().unwrap();
    let paths: Vec<&str> = opponents.iter().map(|opponent| opponent["path"].as_str().unwrap()).collect();
    let flags = "--side blue --brain red=fighter-paper --runs 12 --set duration_s=300";
    let compared = desk.ok(&format!("compare duel {} {flags}", paths.join(" ")));
    for (index, opponent) in opponents.iter().enumerate() {
        let result = &compared["results"][index];
        assert_eq!((&result["mean"], &result["ci95"]), (&opponent["win_rate"], &opponent["ci95"]));
        assert_eq!(result["metrics"]["blue.shots"]["mean"], opponent["measures"]["shots"]["mean"]);
        assert!(
            desk.read(paths[index]).lines().next().unwrap().contains(opponent["label"].as_str().unwrap())
        );
    }
    assert_eq!(found["pairs"].as_array().unwrap().len(), 3);
    for pair in found["pairs"].as_array().unwrap() {
        let name = pair["measure"].as_str().expect("they differ");
        let [one, other] =
            [0, 1].map(|end| &opponents[pair["opponents"][end].as_u64().unwrap() as usize - 1]);
        let of = |opponent: &Value, part: &str| opponent["measures"][name][part].as_f64().unwrap();
        assert!((of(one, "mean") - of(other, "mean")).abs() > of(one, "ci95") + of(other, "ci95"));
        assert_ne!(one["label"], other["label"]);
    }
    assert_says(&desk.error(&format!("roster duel --out one {TINY}")), "not empty");
}

#[test]
fn its_measures_are_those_that_were_flown_and_it_says_when_a_sketch_has_no_variety() {
    let desk = Desk::new();
    desk.write("drone.spar", "role fighter\ndo fly(self.heading, 450 kt)");
    desk.write(
        "one-way.spar",
        "role fighter\nparam unused = evolve(1) in 0 .. 2\n\
         goal cruise { desire 1; do parallel { climb_to(20000 ft); fly(270 deg, 450 kt) } }\n\
         goal shoot for target in hostiles { when not target.engaged; desire 2\n\
         do sequence { lock(target); wait_until(target.range < 15 nm); fire(target) } }",
    );
    let calm = "--set start.spread_nm=0 --set start.spread_deg=0 --set start.spread_ft=0 --set missile.kill_chance=1";
    let found = desk.ok(&format!("roster duel --brain one-way.spar --against drone.spar {TINY} {calm}"));
    let measure = |name: &str| found["opponents"][0]["measures"][name]["mean"].as_f64();
    for (name, flown) in
        [("launch_range", 15.0), ("altitude", 20_000.0), ("speed", 450.0), ("shots", 1.0), ("running", 0.0)]
    {
        assert!((measure(name).unwrap() - flown).abs() <= flown / 50.0, "{name}: {:?}", measure(name));
    }
    assert_eq!(measure("spread"), None);
    let warnings = found["warnings"].to_string();
    assert!(warnings.contains("only 1 of 3") && warnings.contains("within 0.1 of 0.3"), "{warnings}");
}

#[test]
fn what_cannot_give_a_roster_is_refused() {
    let desk = Desk::new();
    desk.write("pacifist.spar", "role fighter\ndo fly(self.heading, evolve(450 kt))");
    assert_says(&desk.error("roster hunt"), "nothing to evolve");
    assert_says(&desk.error("roster air --brain fighter-paper"), "nothing to evolve");
    assert_says(&desk.error("roster air --set roster.axes=altitud"), "did you mean `altitude`");
    assert_says(&desk.error("roster air --set roster.sise=3"), "did you mean `roster.size`");
    assert_says(&desk.error("roster air --side red --brain blue=ace --against fighter"), "both cast");
    assert_says(&desk.error(&format!("roster duel --brain pacifist.spar {TINY}")), "needs a shot");
}
