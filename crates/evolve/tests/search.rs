use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use sparrer_evolve::{Genome, Ranked, Search, Settings};
use sparrer_lang::{Brain, FUNCTIONS, Fold, Role, depth, formatted};
use std::sync::Arc;

fn load(body: &str) -> Brain {
    let role = Role::new(serde_json::from_str(include_str!("../../lang/tests/scout.json")).unwrap()).unwrap();
    Brain::load(&format!("role scout\n{body}"), &[Arc::new(role)]).unwrap()
}

fn names(list: &str) -> Vec<String> {
    list.split_whitespace().map(String::from).collect()
}

fn ranked(population: Vec<Genome>, cost: impl Fn(&Genome) -> usize) -> Vec<Ranked> {
    population.into_iter().map(|genome| Ranked { rank: cost(&genome), genome }).collect()
}

const MANY_HOLES: &str = "param k = evolve(0.3 km) in 123.456 m .. 987.654 m
    tactic bold { k = evolve(900 m) }
    let half(x: length) = evolve(x / 2)
    memory m = 0 next evolve(m + a)
    let crowd = sum(evolve(count(t.range < u.range for t in things)) for u in things)
    order go(to: thing, by: angle)
    goal g for t in things { when evolve(); desire evolve(); do parallel { face(evolve()); visit(evolve(t)) } }
    goal h for o in go { desire evolve(sqrt(o.to.range * k) / 1 m); do say(1) }";

#[test]
fn every_bred_brain_is_within_the_limits_and_reads_back_from_its_text() {
    let sketch = formatted(&format!("role scout\n{MANY_HOLES}")).unwrap();
    let (brain, settings) = (
        load(&sketch["role scout\n".len()..]),
        Settings { population: 120, max_nodes: 45, max_depth: 8, ..Settings::default() },
    );
    let (search, mut rng) = (Search::new(&brain, &settings).unwrap(), ChaCha8Rng::seed_from_u64(1));
    let (mut population, mut largest) = (search.first_population(&mut rng), 0);
    let is_formatted = |text: &str| formatted(text).unwrap() == text;
    assert!(is_formatted(&brain.text));
    for _ in 0..25 {
        for genome in &population {
            assert!(genome.iter().all(|code| code.len() <= 45 && depth(code) <= 8));
            assert_eq!(&brain.parse_holes(&search.texts(genome)).unwrap(), genome);
            let saved = Brain::load(&brain.text_with(genome), std::slice::from_ref(&brain.role)).unwrap();
            assert_eq!(&saved.holes.iter().flat_map(|hole| hole.code.clone()).collect::<Genome>(), genome);
            assert!(is_formatted(&saved.text), "{}", saved.text);
            largest = genome.iter().map(|code| code.len()).fold(largest, usize::max);
        }
        // Favouring size drives the trees against the limits.
        let last = ranked(population, |genome| 1000 - genome.iter().map(|code| code.len()).sum::<usize>());
        let before: Vec<_> = last.iter().map(|ranked| search.texts(&ranked.genome)).collect();
        population = search.next_population(&last, &mut rng);
        assert!(last.iter().map(|ranked| search.texts(&ranked.genome)).eq(before), "a parent changed");
        assert_eq!(population[0], last.iter().min_by_key(|ranked| ranked.rank).unwrap().genome);
    }
    assert_eq!(largest, 45);
}

#[test]
fn types_with_only_leaves_or_only_functions_give_ten_thousand_valid_trees() {
    let settings = Settings {
        population: 10_000,
        min_first_depth: 1,
        max_first_depth: 7,
        constants: false,
        leaves: names("self.x base.range"),
        functions: names("atan2 dist"),
        ..Settings::default()
    };
    let brain = load("do face(evolve())");
    let search = Search::new(&brain, &settings).unwrap();
    let population = search.first_population(&mut ChaCha8Rng::seed_from_u64(2));
    assert_eq!(population.len(), 10_000);
    assert!(population.iter().all(|genome| brain.parse_holes(&search.texts(genome)).as_ref() == Ok(genome)));
}

#[test]
fn a_vocabulary_that_cannot_work_is_refused_by_name() {
    let brain = load("do face(evolve())");
    let cases = [
        ("a", "+", "`angle`"),
        ("self.headng", "+", "`self.heading`"),
        ("self.heading a", "+", "`a` can be in no tree"),
        ("pi", "atan", "`atan2`"),
    ];
    for (leaves, functions, expected) in cases {
        let settings = Settings {
            constants: false,
            leaves: names(leaves),
            functions: names(functions),
            ..Settings::default()
        };
        let message = Search::new(&brain, &settings).err().unwrap().message;
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_search_starts_from_what_is_written_and_finds_a_planted_formula() {
    let brain = load("do say(evolve(a))");
    let settings =
        Settings { constants: false, leaves: names("a b"), functions: names("+ - *"), ..Settings::default() };
    let (search, mut rng) = (Search::new(&brain, &settings).unwrap(), ChaCha8Rng::seed_from_u64(3));
    let error = |genome: &Genome| {
        let miss = |(a, b): (f64, f64)| {
            (brain.eval(&genome[0], &[0.0, 0.0, 0.0, a, b, 0.0, 0.0, 0.0, 0.0, 0.0]) - (a * a + a * b - b))
                .abs()
        };
        (0..25).map(|case| miss((f64::from(case / 5 - 2), f64::from(case % 5 - 2)))).sum::<f64>() as usize
    };
    let mut population = search.first_population(&mut rng);
    assert_eq!(Some(&population[0]), search.written().as_ref());
    for _ in 0..30 {
        population = search.next_population(&ranked(population, error), &mut rng);
    }
    assert_eq!(error(&population[0]), 0, "{:?}", search.texts(&population[0]));
}

#[test]
fn a_search_makes_every_expression_over_a_list_unless_that_is_left_out() {
    let brain =
        load("order go(far: length)\ndo parallel { say(evolve()); visit(evolve()); send go(evolve()) }");
    let made = |without: &str| {
        let settings = Settings { population: 3000, without: names(without), ..Settings::default() };
        let search = Search::new(&brain, &settings).unwrap();
        let population = search.first_population(&mut ChaCha8Rng::seed_from_u64(1));
        population.iter().flat_map(|genome| search.texts(genome)).collect::<String>()
    };
    let all = made("");
    for fold in Fold::ALL {
        let mut uses = all.match_indices(fold.name()).map(|(at, _)| all[at..].split(')').next().unwrap());
        assert!(uses.any(|text| text.contains(" for t in things")), "{fold:?}");
    }
    assert!(all.contains("things).range") && !all.contains("ramp") && !made("things").contains(" for "));
}

#[test]
fn printing_and_parsing_give_back_any_tree_of_any_function() {
    let brain = load("do parallel { say(evolve()); face(evolve()); visit(evolve()) }");
    let all = FUNCTIONS.iter().map(|function| function.name).chain(["neg"]).chain(Fold::ALL.map(Fold::name));
    let settings = Settings {
        population: 600,
        max_first_depth: 5,
        functions: all.map(String::from).collect(),
        ..Settings::default()
    };
    let search = Search::new(&brain, &settings).unwrap();
    for genome in search.first_population(&mut ChaCha8Rng::seed_from_u64(2)) {
        assert_eq!(brain.parse_holes(&search.texts(&genome)).unwrap(), genome);
    }
}
