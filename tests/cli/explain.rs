use crate::desk::*;
use serde_json::Value;

fn part<'a>(found: &'a Value, name: &str) -> &'a Value {
    let parts = found["parts"].as_array().unwrap();
    parts
        .iter()
        .find(|part| part["name"].as_str().unwrap().ends_with(name))
        .unwrap_or_else(|| panic!("no {name} in {parts:?}"))
}

#[test]
fn the_simplified_brain_is_shorter_and_has_the_same_trajectories_on_other_starts() {
    let desk = Desk::new();
    let long = "evolve(norm(herd.bearing) * (3 - 2) + (self.heading - self.heading) + if(abs(self.x) < -1 px, pi, 2 * 5 deg))";
    desk.write("long.spar", format!("role wolf\nmemory idle = 0 next random\ndo steer({long})\n"));
    let found = desk.ok("explain long.spar --scenario hunt --runs 4");
    assert_eq!(found["simplified"], "role wolf\ndo steer(evolve(herd.bearing + 10 deg))\n");
    assert_eq!(found["sensors_used"], serde_json::json!(["herd.bearing"]));
    desk.write("short.spar", found["simplified"].as_str().unwrap());
    for seed in 70..74 {
        let [long, short] =
            ["long", "short"].map(|name| desk.ok(&format!("run hunt --brain {name}.spar --seed {seed}")));
        assert_eq!(long["digest"], short["digest"]);
    }
}

#[test]
fn a_part_costs_what_a_brain_written_without_it_loses() {
    let desk = Desk::new();
    desk.write(
        "whole.spar",
        "role wolf\ndo steer(herd.bearing + 12 deg + if(self.x > 50000 px, self.heading, 0 deg))",
    );
    let found = desk.ok("explain whole.spar --runs 12 --set sheep.count=10");
    let compared = desk.ok("compare hunt chaser whole.spar --runs 12 --set sheep.count=10");
    let means = [0, 1].map(|at| compared["results"][at]["mean"].as_f64().unwrap());
    assert!((part(&found, ":25 12 deg")["change"].as_f64().unwrap() - (means[0] - means[1])).abs() < 1e-6);
    assert_eq!(part(&found, "self.x")["verdict"], "never mattered");
    assert_eq!(found["parts"][0]["verdict"], "needed");
    assert!(found["parts"][0]["name"].as_str().unwrap().contains("herd.bearing"));
}

#[test]
fn the_chasers_map_turns_toward_the_herd() {
    let map = &Desk::new().ok("explain chaser --runs 3")["maps"][0];
    let (ends, cells) = (numbers(&map["x"]["ends"]), map["cells"].as_array().unwrap());
    assert!(cells.len() > 50);
    for cell in cells {
        let right_of_nose = ends[0]
            + (ends[1] - ends[0]) * (cell["column"].as_f64().unwrap() + 0.5)
                / map["x"]["cells"].as_f64().unwrap();
        if right_of_nose.abs() > 15.0 {
            assert_eq!(
                map["actions"][cell["action"].as_u64().unwrap() as usize],
                if right_of_nose > 0.0 { "right" } else { "left" }
            );
        }
    }
}

#[test]
fn a_fighter_needs_its_shooting_goal_and_not_its_strike() {
    let desk = Desk::new();
    let found =
        desk.ok("explain fighter --scenario duel --brain blue=fighter-paper --metric red.shots --runs 3");
    assert!(
        part(&found, "shoot")["change"].as_f64() == found["mean"].as_f64().map(|shots| -shots)
            && found["mean"].as_f64() > Some(0.0)
    );
    assert_eq!(part(&found, "strike")["changed_starts"], 0);
    assert_says(&desk.error("explain fighter --scenario hunt"), "this brain plays in `air`");
    assert_says(&desk.error("explain wolf-sketch"), "empty");
}
