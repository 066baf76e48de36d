//! Simplified brains against the engine, on random trees and awkward values.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sparrer_evolve::{Search, Settings};
use sparrer_lang::{Brain, Node, Role};
use std::sync::Arc;

/// `a` and `b` may be anything; `random`, `self.x` and `self.heading` are promised to stay in bounds.
fn load(body: &str) -> Brain {
    let mut table: sparrer_lang::RoleTable =
        serde_json::from_str(include_str!("../../lang/tests/scout.json")).unwrap();
    for row in &mut table.sensors {
        row.bounds = [("self.x", [-1e12, 1e12]), ("self.heading", [-3.0, 3.0])]
            .iter()
            .find(|pair| pair.0 == row.name)
            .map(|pair| pair.1);
    }
    Brain::load(&format!("role scout\n{body}"), &[Arc::new(Role::new(table).unwrap())]).unwrap()
}

#[test]
fn a_simplified_expression_gives_the_same_bits_at_zero_negatives_and_huge_values() {
    const AWKWARD: [f64; 11] =
        [0.0, -0.0, 1.0, -1.0, 0.3, -2.5, 1e300, -1e300, 1e-310, f64::INFINITY, f64::NAN];
    let brain = load("do say(evolve())");
    let leaves = "a b random self.x self.heading pi true false".split(' ').map(String::from).collect();
    let settings = Settings { population: 20_000, max_first_depth: 5, leaves, ..Settings::default() };
    let (mut rng, mut saved) = (ChaCha8Rng::seed_from_u64(1), 0);
    for genome in Search::new(&brain, &settings).unwrap().first_population(&mut rng) {
        let mut code = genome[0].to_vec();
        for node in &mut code {
            if let Node::Literal { number, .. } = node {
                *number = *[*number, 0.0, -0.0, 1.0, -1.0].choose(&mut rng).unwrap();
            }
        }
        let sign_shows = rng.random();
        let shorter = brain.rewritten(&[], &code, sign_shows);
        assert_eq!(brain.types_with(&[], &shorter).last(), Some(&brain.holes[0].ty));
        saved += code.len() - shorter.len();
        for _ in 0..12 {
            let mut readings = vec![0.0; brain.role.sensor_slots];
            for sensor in &brain.role.sensors {
                let value = *AWKWARD.choose(&mut rng).unwrap();
                let bounded = sensor
                    .bounds
                    .map(|[low, high]| if value.is_nan() { low } else { value.clamp(low, high) });
                readings[usize::from(sensor.slot)] = bounded.unwrap_or(value);
            }
            let [long, short] = [&code, &shorter].map(|code| brain.eval(code, &readings));
            let is_same = long.to_bits() == short.to_bits()
                || (long.is_nan() && short.is_nan())
                || (long == short && !sign_shows);
            assert!(
                is_same,
                "{} is {long}, but {} is {short}, at {readings:?}",
                brain.print(0, &code),
                brain.print(0, &shorter)
            );
        }
    }
    assert!(saved > 50_000, "only {saved} nodes were saved");
}

#[test]
fn a_file_keeps_its_comments_and_loses_what_cannot_matter() {
    let cases = [
        ("do say(evolve(a * (3 - 2) + if(random < 2, 0, b))) # mine", "do say(evolve(a)) # mine"),
        ("do face(norm(self.heading) + (self.heading - self.heading))", "do face(self.heading)"),
        ("let x = b # old\r\nmemory m = 0 next x\r\ndo say(if(true, a, m))\r\n", "do say(a)\r\n"),
        ("do say((2 km + 1 km) / 1 m * evolve(a))", "do say(3000 * evolve(a))"),
        ("do say(min(a, min(a, b)) + max(max(b, a), a))", "do say(min(a, b) + max(b, a))"),
        ("do say(if(a < b, if(a < b, a, 1), if(a < b, 2, b)))", "do say(if(a < b, a, b))"),
        ("do say(if(a < b, if(a < b, a, 1), a))", "do say(a)"),
        // These differ for NaN, and for a zero with a sign.
        ("do say(a - a + 0 * b)", "do say(a - a + 0 * b)"),
        ("do face(atan2(min(a, min(b, a)), b))", "do face(atan2(min(a, min(b, a)), b))"),
        ("let x = a + 0\ndo face(atan2(x, b))", "let x = a + 0\ndo face(atan2(x, b))"),
    ];
    for (long, short) in cases {
        assert_eq!(&*load(long).simplified().text, format!("role scout\n{short}"));
    }
}

#[test]
fn a_bound_decides_a_comparison_at_its_very_end() {
    let said = |value: &str| {
        load(&format!("do say(if({value}, a, b))")).simplified().text.lines().last().unwrap().to_string()
    };
    assert_eq!(
        ["random < 0", "random >= 0", "1 < random", "random <= 1"].map(said),
        ["b", "a", "b", "a"].map(|it| format!("do say({it})"))
    );
    assert!(["random <= 0", "random > 0", "abs(a) >= 0"].map(said).iter().all(|line| line.contains("if(")));
}

#[test]
fn like_terms_are_gathered() {
    let cases = [
        ("a + b + 2 * a", "3 * a + b"),
        ("-(a - b) + 1 - (a / 2 - 4)", "b - 1.5 * a + 5"),
        ("max(a + a + a, b - a + a)", "max(3 * a, b)"),
        ("2 * (a + b)", "2 * (a + b)"),
        ("a - a", "a - a"),
    ];
    for (long, short) in cases {
        assert_eq!(*load(&format!("do say({long})")).gathered().text, format!("role scout\ndo say({short})"));
    }
    assert!(
        load("do face(10 deg + self.heading + 1 rad)")
            .gathered()
            .text
            .ends_with("face(67.3 deg + self.heading)")
    );
}

#[test]
fn gathering_and_naming_keep_the_value_of_a_random_tree() {
    let sketch = load("do say(evolve())");
    let [leaves, functions] =
        ["a b", "+ - * neg max"].map(|names| names.split(' ').map(String::from).collect());
    let settings =
        Settings { population: 1500, max_first_depth: 5, leaves, functions, ..Settings::default() };
    let (mut rng, mut saved, mut names) = (ChaCha8Rng::seed_from_u64(1), 0, 0);
    for genome in Search::new(&sketch, &settings).unwrap().first_population(&mut rng) {
        let long = load(&format!("do say(max({0}, b) - 2 * ({0}))", sketch.print(0, &genome[0])));
        let (gathered, named) = (long.gathered(), long.with_names());
        (saved, names) = (saved + long.nodes() - gathered.nodes(), names + named.lets.len());
        let readings: Vec<f64> = (0..long.role.sensor_slots).map(|_| rng.random_range(-1.0..1.0)).collect();
        let [whole, short, with_names] =
            [&long, &gathered, &named].map(|it| it.eval(&it.goals[0].steps[0].arguments[0], &readings));
        assert!((whole - short).abs() < 0.02 * (1.0 + whole.abs()), "{}\n{}", long.text, gathered.text);
        assert_eq!(whole.to_bits(), with_names.to_bits(), "{}", named.text);
    }
    assert!(saved > 1000 && names > 0, "{saved} {names}");
}

#[test]
fn a_repeated_part_gets_a_name() {
    let named = load("goal g { when (a * 2 + b) * a > 1; desire 1; do say(abs(a * 2 + b)) }").with_names();
    assert_eq!(
        *named.text,
        *"role scout\nlet a_b_sum = a * 2 + b\n\ngoal g { when a_b_sum * a > 1; desire 1; do say(abs(a_b_sum)) }"
    );
}
