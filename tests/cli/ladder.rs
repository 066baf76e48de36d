//! `adapt --target` with a brain that has no rules. How well it holds the target is measured by `bench/ladder.py`.

use crate::desk::*;
use serde_json::Value;

const QUICK: &str = "world = \"air\"\nduration_s = 80\nred = { count = 1, start_nm = [12, 0] }\nblue = { count = 1, start_nm = [-12, 0] }\n";

fn handicaps(result: &Value) -> Vec<f64> {
    result["opponents"]
        .as_array()
        .unwrap()
        .iter()
        .map(|opponent| opponent["handicap"].as_f64().unwrap())
        .collect()
}

#[test]
fn it_follows_the_trainee_varies_its_opponents_and_goes_on_from_its_state() {
    let desk = Desk::new();
    desk.write("quick.toml", QUICK);
    let adapt = |out: &str, encounters: u32, against: &str| {
        desk.ok(&format!("adapt quick.toml --brain red=fighter --target 0.5 --out {out} --encounters {encounters} {against}"))
    };
    let weak = "--against fighter --set blue.handicap=0.9";
    adapt("whole", 1, weak);
    desk.write("parts/ladder.json", desk.read("whole/ladder.json"));
    let lost = adapt("whole", 30, weak);
    [10, 20].into_iter().for_each(|part| drop(adapt("parts", part, weak)));
    let history = |folder: &str| {
        let mut state: Value = serde_json::from_str(&desk.read(&format!("{folder}/ladder.json"))).unwrap();
        state["history"].as_array_mut().unwrap().iter_mut().for_each(|past| drop(past["day"].take()));
        state
    };
    assert_eq!(history("parts"), history("whole"));

    let improved = adapt("whole", 30, "--against ace");
    assert!(warnings(&improved).lines().all(|line| !line.contains("rated anew")), "{improved}");
    let settled = |result| handicaps(result)[20..].iter().sum::<f64>() / 10.0;
    assert!(settled(&lost) > settled(&improved) + 0.3, "{:?} {:?}", handicaps(&lost), handicaps(&improved));
    assert!(numbers(&improved["levels"])[29] > numbers(&lost["levels"])[29] + 30.0);
    let styles: std::collections::BTreeSet<_> =
        lost["opponents"].as_array().unwrap().iter().map(|opponent| opponent["style"].to_string()).collect();
    assert!(styles.len() >= 2, "{styles:?}");
    assert!(desk.read("whole/report.html").contains("Day by day"));

    let state = desk.read("whole/ladder.json");
    desk.write("whole/ladder.json", &state[..state.len() / 2]);
    let line = "adapt quick.toml --brain red=fighter --target 0.5 --out whole";
    assert_says(&desk.error(line), "damaged");
    assert_eq!(desk.read("whole/ladder.json").len(), state.len() / 2);
}

#[test]
fn the_most_handicapped_pilot_still_seeks_the_fight() {
    let compared = Desk::new().ok("compare duel fighter --brain blue=idle --set red.handicap=1 --runs 10");
    assert!(compared["results"][0]["metrics"]["red.shots"]["mean"].as_f64() >= Some(0.5), "{compared}");
}

#[test]
fn a_world_with_no_handicap_gets_a_ladder_of_params() {
    let desk = Desk::new();
    desk.write("w.spar", "role wolf\nparam off = 0 deg in 0 deg .. 90 deg\ndo steer(herd.bearing + off)\n");
    let small = "--target 0.3 --encounters 4 --set sheep.count=3 --set tick_limit=300";
    let result = desk.ok(&format!("adapt hunt --brain w.spar {small}"));
    assert!(result["opponents"][3]["handicap"].is_null() && result["opponents"][3]["style"].is_string());
    desk.write("w.spar", "role wolf\ndo steer(herd.bearing)\n");
    assert_says(&desk.error(&format!("adapt hunt --brain w.spar {small}")), "cannot adapt");
}
