use crate::bench::Bench;
use sparrer_runtime::Status::{self, Active, Completed, Failed};

/// What the goal says at first and after each report. Once it has failed, the fallback says 0.
fn said(step: &str, reports: &[&[Status]]) -> Vec<Vec<f64>> {
    let tasks = "task pair(x: number) { say(x); one(x + 1) }\ntask one(x: number) { say(x) }";
    let mut bench = Bench::new(&format!(
        "{tasks}\ngoal g {{ desire 2; do {step} }}\ngoal idle {{ desire 1; do say(0) }}"
    ));
    [bench.update()].into_iter().chain(reports.iter().map(|statuses| bench.report(statuses))).collect()
}

#[test]
fn a_sequence_runs_in_turn_and_fails_with_the_first_failure() {
    let step = "sequence { say(1); say(2); say(3) }";
    assert_eq!(said(step, &[&[Active], &[Completed], &[Failed]]), [[1.0], [1.0], [2.0], [0.0]]);
}

#[test]
fn first_tries_children_until_one_completes() {
    let step = "sequence { first { say(1); say(2); say(3) }; say(4) }";
    assert_eq!(said(step, &[&[Failed], &[Completed]]), [[1.0], [2.0], [4.0]]);
    assert_eq!(said(step, &[&[Failed], &[Failed], &[Failed]]), [[1.0], [2.0], [3.0], [0.0]]);
}

#[test]
fn parallel_completes_with_its_last_child_and_fails_with_any() {
    let step = "sequence { parallel { say(1); say(2); say(3) }; say(4) }";
    let found = said(step, &[&[Completed, Active, Active], &[Active, Completed]]);
    assert_eq!(found, [vec![1.0, 2.0, 3.0], vec![2.0, 3.0], vec![4.0]]);
    assert_eq!(said(step, &[&[Active, Failed, Completed]])[1], [0.0]);
}

#[test]
fn repeat_starts_again_at_once_but_only_once_in_an_update() {
    assert_eq!(
        said("repeat { say(1); say(2) }", &[&[Completed], &[Completed], &[Failed]]),
        [[1.0], [2.0], [1.0], [0.0]]
    );
    assert_eq!(said("parallel { say(1); repeat { repeat { wait_until(true) } } }", &[&[], &[]]), [[1.0]; 3]);
}

#[test]
fn a_task_sees_its_arguments_worked_out_afresh() {
    assert_eq!(
        said("pair(10 * time / 1 s)", &[&[Active], &[Completed], &[Active]]),
        [[0.0], [10.0], [21.0], [31.0]]
    );
}

#[test]
fn waits_end_on_time() {
    let step =
        "sequence { parallel { say(1); wait(2 s) }; parallel { say(2); wait_until(time >= 3 s) }; say(3) }";
    assert_eq!(said(step, &[&[], &[], &[]]), [[1.0], [1.0], [2.0], [3.0]]);
}

#[test]
fn an_action_that_was_not_issued_takes_no_other_actions_status() {
    assert_eq!(
        said("parallel { sequence { say(0 / 0); say(7) }; say(1); say(2) }", &[&[Completed, Active]])[1],
        [2.0]
    );
}

#[test]
fn the_trace_shows_the_tree_with_its_statuses() {
    let mut bench = Bench::new("do sequence { say(1); first { say(2) }; say(3) }");
    bench.update();
    bench.report(&[Completed]);
    let tree: Vec<_> = bench.trace.tree.iter().map(|step| (&*step.step, step.depth, step.status)).collect();
    let expected = [
        ("sequence", 0, Active),
        ("say(1)", 1, Completed),
        ("first", 1, Active),
        ("say(2)", 2, Active),
        ("say(3)", 1, Status::Inactive),
    ];
    assert_eq!(tree, expected);
}
