use crate::bench::{Bench, load};
use sparrer_runtime::Agent;
use sparrer_runtime::{Seed, Verdict};
use std::sync::Arc;

fn rules(weights: &[f64]) -> String {
    let rule = |(at, weight)| format!("goal r{at} {{ desire 2; weight {weight}; do say({at}) }}\n");
    weights.iter().enumerate().map(rule).collect::<String>() + "goal always { desire 1; do say(9) }\n"
}

fn agent(body: &str) -> Agent {
    let brain = load(body);
    Agent::new(Arc::new(brain.clone()), brain.params_for("neutral").unwrap())
}

#[test]
fn scripts_are_drawn_by_roulette_without_replacement() {
    let agent = agent(&rules(&[6.0, 3.0, 1.0, 0.0]));
    let scripts: Vec<_> = (0..10_000).map(|seed| agent.clone().with_script(Seed(seed)).script()).collect();
    let both = |one: f64, other: f64| one * other / (1.0 - one) + other * one / (1.0 - other);
    let expected = [([0, 1], both(0.6, 0.3)), ([0, 2], both(0.6, 0.1)), ([1, 2], both(0.3, 0.1))];
    for (script, share) in expected {
        let found = scripts.iter().filter(|drawn| **drawn == script).count() as f64 / 10_000.0;
        assert!((found - share).abs() < 0.015, "{script:?}: {found} for {share}");
    }
    assert!(scripts.iter().all(|script| script.len() == 2 && !script.contains(&3)));
}

#[test]
fn a_rule_that_was_not_drawn_never_runs() {
    let mut bench = Bench::new(&(rules(&[0.0, 1.0]) + "param script_size = 5"));
    assert_eq!(bench.update(), [1.0]);
    assert_eq!(bench.trace.scores[0].verdict, Verdict::Ineligible("not in this script".into()));
    bench.adopt(load(&(rules(&[0.0, 1.0]) + "param script_size = 0")));
    assert_eq!(bench.update(), [9.0]);
}

#[test]
fn a_script_survives_a_reload() {
    for seed in 0..20 {
        let mut agent = agent(&rules(&[1.0; 8])).with_script(Seed(seed));
        let script = agent.script();
        agent.adopt(Arc::new(load(&(rules(&[1.0; 8]) + "let unused = 1"))), Vec::new());
        assert_eq!(agent.script(), script);
    }
}
