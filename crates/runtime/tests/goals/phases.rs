use crate::bench::Bench;
use sparrer_runtime::Status::{Completed, Failed};

/// The first thing that it says at each update, with these values of `a`; -1 for nothing.
fn said(brain: &str, script: &[i32]) -> Vec<i32> {
    let mut bench = Bench::new(brain);
    script.iter().map(|a| bench.with_a(f64::from(*a)).first().map_or(-1, |value| *value as i32)).collect()
}

#[test]
fn a_branch_follows_its_test_and_begins_afresh() {
    let brain =
        "do if a > 1 { parallel { say(1); wait(2 s) }; say(2) }\nelse if a > 0 { say(3) } else { say(4) }";
    assert_eq!(said(brain, &[2, 2, 2, 1, 0, 2, 2, 2]), [1, 1, 2, 3, 4, 1, 1, 2]);
    assert_eq!(said("do sequence { if a > 0 { say(1) }; say(2) }", &[1, 0, 1]), [1, 2, 2]);
}

#[test]
fn a_time_limit_fails_a_step_that_has_not_ended_by_then() {
    let brain = "do first { sequence { within 2 s { say(1) }; say(2) }; say(3) }";
    assert_eq!(said(brain, &[0; 4]), [1, 1, 3, 3]);
    let mut bench = Bench::new(brain);
    assert_eq!([bench.update(), bench.update(), bench.report(&[Completed])], [[1.0], [1.0], [2.0]]);
    let suspended = format!("goal g {{ desire 1; resume; {brain} }}\ngoal alarm {{ desire a; do say(9) }}");
    assert_eq!(said(&suspended, &[0, 5, 5, 5, 0, 0]), [1, 9, 9, 9, 1, 3]);
}

#[test]
fn a_step_sets_a_memory_that_lasts_unless_the_value_is_not_finite() {
    let brain = "memory n = 0\nmemory rising = 0 next rising + 1
        do repeat { set n = n + 10 / a; set rising = 0; parallel { say(n + rising); wait(2 s) } }";
    assert_eq!(said(brain, &[1, 1, 1, 1, 0, 1, 2]), [10, 11, 20, 21, 20, 21, 25]);
}

#[test]
fn phases_go_on_in_turn_or_by_their_exits_and_outer_exits_come_first() {
    let brain = "do phases {
        start { parallel { say(0); wait(1 s) } }
        fight {
            phases {
                probe { say(1); when a > 0 goto commit }
                commit { when a == 0 goto probe; when a == 3 goto start; say(2) }
            }
            when a == 9 goto flee
        }
        flee { when a == 0 goto fight; say(3) }
    }";
    assert_eq!(said(brain, &[0, 0, 1, 0, 9, 9, 0, 1, 3, 0]), [0, 1, 2, 1, 3, 3, 1, 2, 0, 1]);
    let mut bench = Bench::new(brain);
    assert_eq!([bench.update(), bench.update()], [[0.0], [1.0]]);
    assert_eq!(bench.trace.phases, ["fight", "probe"]);
    assert!(bench.trace.tree.iter().any(|step| step.step == "phase commit"));
    assert!(bench.report(&[Failed]).is_empty());
}

#[test]
fn one_jump_is_made_in_an_update() {
    assert_eq!(
        said("do phases { p { when true goto q; say(1) }; q { when true goto p; say(2) } }", &[0; 4]),
        [-1; 4]
    );
    let guarded = "memory n = 0\ndo phases { start { goto check }; check { when a > 0 goto armed; set n = 1 }; bare { say(1) }; armed { say(2 + n) } }";
    assert_eq!([said(guarded, &[1; 3]), said(guarded, &[0; 3])], [[-1, 2, 2], [1, 1, 1]]);
    assert_eq!(said("do parallel { say(1); phases { p { goto q }; q { goto p } } }", &[0; 3]), [1, 1, 1]);
    assert_eq!(said("do phases { idle { when a > 0 goto busy }; busy { say(1) } }", &[0, 0, 1]), [-1, -1, 1]);
}
