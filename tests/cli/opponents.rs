//! The library's missions, baselines and skill levels, on a few starts. The manual's figures have many.

use crate::desk::*;

fn means(line: &str) -> Vec<f64> {
    let compared = Desk::new().ok(&format!("compare {line}"));
    compared["results"].as_array().unwrap().iter().map(|result| result["mean"].as_f64().unwrap()).collect()
}

#[test]
fn each_mission_beats_the_plain_fighter_on_its_measure() {
    for (mission, runs) in [("patrol", 40), ("sweep", 10), ("escort", 40), ("recon", 30)] {
        let means = means(&format!("{mission} {mission} fighter --runs {runs} --seed 2"));
        assert!(means[0] > means[1], "{mission}: {means:?}");
    }
}

#[test]
fn the_baselines_beat_the_papers_fighter() {
    let means = means("air state-machine network network-3d --brain blue=fighter-paper --runs 8");
    assert!(means.iter().all(|mean| *mean > 0.5), "{means:?}");
}

#[test]
fn an_expert_beats_a_novice() {
    assert!(means("air fighter --set red.skill=expert --set blue.skill=novice --runs 12")[0] > 0.7);
    assert_says(&Desk::new().error("run air --set red.skill=expert,ace"), "must be \\\"novice\\\" or");
}

#[test]
fn explain_holds_predictions_against_the_commonest_goal() {
    let desk = Desk::new();
    desk.write("watcher.spar", "role fighter\nmodel foe = \"fighter\"\ndo fly(self.heading, 450 kt)");
    let found = &desk.ok("explain watcher.spar --set duration_s=400 --runs 2")["predictions"];
    let [right, guessed, gain] = ["right", "guessed", "gain"].map(|key| found[key]["mean"].as_f64().unwrap());
    assert!(gain > 0.2 && (right - guessed - gain).abs() < 1e-9, "{found}");
    assert!(desk.ok("explain chaser --runs 1")["predictions"].is_null());
}

#[test]
fn a_contest_is_lost_by_running_away_and_by_losing_everything() {
    let desk = Desk::new();
    desk.write("away.spar", "role fighter\ndo fly(home.bearing, 250 kt)");
    desk.write("sitter.spar", "role fighter\ndo fly(objective.bearing, 700 kt)");
    let metrics = |flags: &str| desk.ok(&format!("run {flags}"))["metrics"].clone();
    let [fled, drawn] = ["contest", "air"].map(|scenario| metrics(&format!("{scenario} --brain away.spar")));
    assert_eq!(
        [&fled["red.won"], &fled["red.held_s"], &fled["losses"], &drawn["red.won"]],
        [0.0, 0.0, 0.0, 0.5]
    );
    let fallen = metrics("contest --brain sitter.spar --set red.start_nm=0,0 --set blue.start_nm=-90,0");
    assert!(fallen["red.held_s"].as_f64() > fallen["blue.held_s"].as_f64(), "{fallen}");
    assert_eq!([&fallen["red.losses"], &fallen["red.won"]], [4.0, 0.0]);
}
