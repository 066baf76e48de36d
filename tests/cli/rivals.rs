use crate::desk::*;

const TINY: &str = "evolve hunt-rivals --set search.population=24 --set rival.search.population=24 --set sheep.count=4 --set tick_limit=500 \
    --set training.starts=2 --set validation.starts=3 --set tuning.generations=2 --set test.starts=5";

#[test]
fn a_co_evolution_resumes_and_repeats_to_the_same_champions_and_table() {
    let desk = Desk::new();
    let found = desk.ok(&format!("{TINY} --set search.generations=5 --out whole"));
    desk.ok(&format!("{TINY} --set search.generations=2 --out parts --threads 1"));
    desk.ok("evolve --resume --out parts --set search.generations=5");
    desk.ok("evolve whole/experiment.toml --out again");
    for name in ["champion.spar", "rival.spar", "rival-generations.csv", "cross-play.csv"] {
        let [whole, parts, again] =
            ["whole", "parts", "again"].map(|folder| desk.read(&format!("{folder}/{name}")));
        assert!(whole == parts && whole == again, "{name}");
    }

    // The table's last cell is the two saved champions against each other.
    let played = desk.ok("compare hunt whole/champion.spar --brain sheep=whole/rival.spar --set sheep.count=4 --set tick_limit=500 --runs 5");
    assert_eq!(played["results"][0]["values"], found["held_out"][0]["values"]);
    let last = |list: &serde_json::Value| list.as_array().unwrap().last().unwrap().clone();
    let fitness: f64 = found["fitness_parts"]
        .as_array()
        .unwrap()
        .iter()
        .map(|part| part["champion"].as_f64().unwrap())
        .sum();
    assert!((last(&last(&found["rival"]["cross_play"]["fitness"])).as_f64().unwrap() - fitness).abs() < 1e-6);

    desk.write("whole/rival.spar", "# mine");
    assert_says(&desk.error("evolve --resume --out whole"), "has been edited");
}

#[test]
fn red_and_blue_evolve_against_each_other_with_opposite_fitness() {
    let desk = Desk::new();
    let small = "--set scenario=duel --set search.population=6 --set search.generations=2 --set training.starts=2 --set validation.starts=2 --set test.starts=2";
    let found = desk.ok(&format!("evolve air-rivals {small} --out a"));
    assert_eq!(found["rival"]["held_out"][0]["metric"], "blue.won");
    let saved: toml::Value = toml::from_str(&desk.read("a/experiment.toml")).unwrap();
    assert_eq!(saved["rival"]["minimize"], saved["maximize"]);
    assert_says(&desk.error("evolve air-rivals --set rival.side=red.2"), "another side");
    assert_says(&desk.error("evolve air-rivals --set rival.search.populaton=5"), "population`?");
}
