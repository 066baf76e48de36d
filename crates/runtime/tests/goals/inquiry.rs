use crate::bench::{Bench, load};
use proptest::prelude::*;
use sparrer_runtime::Inquiry;
use sparrer_runtime::{GoalRef, Situation, Verdict};

fn goal(name: &str, item: Option<u32>) -> GoalRef {
    GoalRef { goal: name.into(), item }
}

/// Asks about the update that the bench would make next.
fn ask<T>(bench: &Bench, question: impl FnOnce(&Inquiry) -> T) -> T {
    let senses = bench.senses();
    question(&Inquiry::new(&bench.agent, Situation { senses: &senses, statuses: &[], orders: &[] }))
}

const RIVALS: &str = "param k = 1 in 0 .. 10\nparam gate = 5\nparam on = false\nparam idle = 1 in 0 .. 2
    goal first { desire 2; do say(1) }
    goal second { desire k * a; do say(2) }
    goal gated { when a > gate or on; desire 9; do say(3) }";

#[test]
fn the_smallest_winning_change_allows_for_ties_margins_and_clauses() {
    let mut bench = Bench::new(RIVALS);
    bench.a = 1.0;
    let winning = |bench: &Bench, name| {
        ask(bench, |it| [0, 1, 2, 3].map(|param| it.winning_value(&goal(name, None), param)))
    };
    // A tie goes to the first written, and a running goal is worth 1.1 times its desire.
    assert_eq!(winning(&bench, "second"), [Some(2.01), None, None, None]);
    bench.update();
    assert_eq!(winning(&bench, "second"), [Some(2.21), None, None, None]);
    assert_eq!(winning(&bench, "gated"), [None, Some(0.999), Some(1.0), None]);
    bench.a = 0.1;
    assert_eq!(winning(&bench, "second"), [None; 4], "it would take a value outside the range");
}

#[test]
fn terms_go_down_through_lets_holes_and_tasks() {
    let mut bench = Bench::new(
        "param k = 3\nmemory m = 0 next m + 2\nlet half(x: number) = x / 2
        task go(v: number) { say(v + 1) }
        goal g for it in things { when a > 0 and b > 0; desire k * evolve(half(m)) * a; do go(a * 2) }",
    );
    (bench.a, bench.b, bench.things) = (5.0, 1.0, vec![(7, 10.0)]);
    let listed = |terms: &[sparrer_lang::Term]| {
        terms
            .iter()
            .map(|term| format!("{:?} {} = {}", term.parent, term.text, term.value))
            .collect::<Vec<_>>()
    };
    let clauses = ask(&bench, |it| it.clauses(&goal("g", Some(7)))).unwrap();
    let expected = [
        "None k * half(m) * a = 15",
        "Some(0) k = 3",
        "Some(0) half(m) = 1",
        "Some(0) a = 5",
        "Some(2) x / 2 = 1",
        "Some(4) x = 2",
    ];
    assert_eq!(listed(&clauses.desire), expected);
    assert_eq!(listed(&clauses.conditions[1]), ["None b > 0 = 1", "Some(0) b = 1"]);
    assert_eq!(listed(&ask(&bench, |it| it.arguments(1)).unwrap()[0]), ["None v + 1 = 11", "Some(0) v = 10"]);
    assert!(ask(&bench, |it| it.clauses(&goal("g", Some(8)))).is_none());
}

#[test]
fn a_reloaded_brain_keeps_its_memories_and_its_place() {
    let walk = "goal walk { desire 1; do sequence { wait(2 s); say(old) } }";
    let mut bench = Bench::new(&format!("memory old = 0 next old + 1\n{walk}"));
    assert!(bench.update().is_empty() && bench.update().is_empty());
    let text = format!(
        "memory new = 50 next new + 1\nmemory old = 0 next old + 10\ngoal rest {{ desire 0; do say(0) }}\n{walk}"
    );
    bench.adopt(load(&text));
    assert_eq!(bench.update(), [12.0]);
    assert_eq!(bench.trace.memories, [("new".into(), 51.0), ("old".into(), 12.0)]);
    bench.adopt(load("goal walk { desire 1; do say(7) }"));
    assert_eq!(bench.update(), [7.0]);
}

#[test]
fn tuned_values_are_written_into_the_text_and_nothing_else_changes() {
    let brain = load(
        "param k = evolve( 1 ) in 0 .. 9 # weight\nparam on = false\nparam j = (1 + 2) * (2 - 1)\ntactic t { k = (2) } # bold\ntactic e { }\ndo say(k)",
    );
    let values = [(0, 2.5), (1, 1.0), (2, -4.0)];
    let written = ["neutral", "t", "e"].map(|tactic| brain.text_with_params(tactic, &values));
    assert!(written[0].contains("evolve( 2.5 ) in 0 .. 9 # weight\nparam on = true\n"), "{}", written[0]);
    for (text, tactic) in written.iter().zip(["neutral", "t", "e"]) {
        let again = load(text.strip_prefix("role scout\n").unwrap());
        assert_eq!(again.params_for(tactic).unwrap(), [2.5, 1.0, -4.0], "{text}");
        assert!(
            text.contains("# bold")
                && (tactic == "neutral" || again.params_for("neutral").unwrap() == [1.0, 0.0, 3.0])
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(5), cases: 64, ..ProptestConfig::default() })]

    #[test]
    fn a_desires_terms_give_the_very_score_and_a_winning_value_wins(a in 0.25..4.0f64, b in -3.0..3.0f64) {
        let mut bench = Bench::new("param k = 0.1 in 0 .. 40\nlet bell(x: number) = exp(-x * x / 9)
            goal first { desire 2; do say(1) }\ngoal second { desire k * a * bell(b); do say(2) }");
        (bench.a, bench.b) = (a, b);
        bench.update();
        let second = goal("second", None);
        let (score, terms, value) = ask(&bench, |it| {
            (it.trace.scores[1].verdict.clone(), it.clauses(&second).unwrap().desire, it.winning_value(&second, 0).unwrap())
        });
        prop_assert_eq!(score, Verdict::Desire(terms[0].value));
        let least = 2.2 / (a * (-b * b / 9.0).exp());
        prop_assert!(value > least && value < 1.011 * least, "{value} against {least}");
    }
}
