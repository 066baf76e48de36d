use crate::bench::Bench;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sparrer_runtime::{Change, Controller, GoalRef, Status, Trace};

fn tree(kinds: &'static [&'static str], leaves: &'static [&'static str]) -> impl Strategy<Value = String> {
    prop::sample::select(leaves).prop_map(String::from).prop_recursive(4, 24, 3, move |child| {
        let kind = prop::sample::select(kinds);
        (kind, prop::collection::vec(child, 1..4)).prop_map(|(kind, children)| match kind.contains('A') {
            true => kind.replace('A', &children[0]).replace('B', &children.join("; ")),
            false => format!("{kind} {{ {} }}", children.join("; ")),
        })
    })
}

fn statuses() -> impl Strategy<Value = Vec<Status>> {
    prop::collection::vec(
        prop::sample::select(&[Status::Active, Status::Completed, Status::Completed, Status::Failed][..]),
        8,
    )
}

const ANY_COMPOSITE: &[&str] = &[
    "sequence",
    "parallel",
    "first",
    "repeat",
    "within 2 s",
    "if a > 1",
    "if b > 1 { A } else { B }",
    "phases { p { when a > 1 goto q; A }; q { when b > 1 goto p; B; goto p } }",
    "phases { p { repeat { parallel { A; phases { r { when b > 1 goto p; B; goto q } } } } }; q { goto q } }",
];
const ANY_LEAF: &[&str] =
    &["say(1)", "both(a)", "wait(1 s)", "wait(0 s)", "wait_until(b > 1)", "send go()", "say(1 / (a - 1))"];
const PRELUDE: &str = "order go()\ntask both(x: number) { say(x); say(x) }";

/// Keeps the list of what is active, and checks each change against it.
fn follow(active: &mut Vec<(GoalRef, Option<usize>)>, trace: &Trace) {
    for Change { of, step, ended } in &trace.changes {
        let place = active.iter().position(|(goal, known)| goal == of && known == step);
        assert!(active.iter().all(|(goal, _)| goal == of), "the old goal must end before the new one starts");
        match (ended, place) {
            (None, None) => {
                assert_eq!(active.is_empty(), step.is_none(), "a goal starts before its steps");
                active.push((of.clone(), *step));
            }
            (Some(_), Some(place)) => {
                active.remove(place);
                assert!(
                    *step > Some(0) || active.iter().all(|(_, other)| other < step),
                    "children end first"
                );
            }
            _ => panic!("{of:?} step {step:?} was started or ended twice"),
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn each_activation_has_exactly_one_termination(
        [one, two, three] in [tree(ANY_COMPOSITE, ANY_LEAF), tree(ANY_COMPOSITE, ANY_LEAF), tree(ANY_COMPOSITE, ANY_LEAF)],
        script in prop::collection::vec((0..4, 0..4, prop::sample::subsequence(vec![1, 2, 3], 0..3), statuses()), 1..40),
    ) {
        let mut bench = Bench::new(&format!(
            "{PRELUDE}\ngoal one {{ desire 1.5; resume; do {one} }}\ngoal two {{ when b < 3; desire a; do {two} }}
             goal three for t in things {{ desire t.range / 1 m; resume; do {three} }}"
        ));
        let mut active = Vec::new();
        for (a, b, things, statuses) in script {
            (bench.a, bench.b) = (f64::from(a), f64::from(b));
            bench.things = things.into_iter().map(|id| (id, f64::from(id))).collect();
            bench.report(&statuses);
            follow(&mut active, &bench.trace);
            let shown = bench.trace.tree.iter().filter(|step| step.status == Status::Active).count();
            prop_assert_eq!(active.len(), shown + usize::from(bench.trace.running.is_some()));
        }
        let mut last = Trace::default();
        bench.agent.retire(Some(&mut last));
        follow(&mut active, &last);
        prop_assert!(active.is_empty());
    }

    #[test]
    fn an_interrupt_at_any_update_leaves_an_agent_that_acts_at_the_next(
        body in tree(&ANY_COMPOSITE[..4], &["say(1)", "say(2)", "both(3)"]),
        resumes in any::<bool>(),
        script in prop::collection::vec(statuses(), 10),
    ) {
        let text = format!(
            "{PRELUDE}\ngoal work {{ desire 1; {} do {body} }}\ngoal idle {{ desire 0.1; do say(0) }}\ngoal alarm {{ desire a; do say(99) }}",
            if resumes { "resume;" } else { "" }
        );
        for interrupt in 0..script.len() {
            let mut bench = Bench::new(&text);
            let mut before = Vec::new();
            for statuses in &script[..interrupt] {
                // The fallback never fails, so some goal is always eligible.
before = bench.report(if before == [0.0] { &[] } else { statuses });
                prop_assert!(!before.is_empty());
            }
            prop_assert_eq!(bench.with_a(5.0), [99.0]);
            let after = bench.with_a(0.0);
            prop_assert!(!after.is_empty() && after != [99.0]);
            if resumes && interrupt > 0 && before != [0.0] {
                prop_assert_eq!(after, before);
            }
        }
    }
}
