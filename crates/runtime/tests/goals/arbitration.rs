use crate::bench::Bench;
use sparrer_runtime::Status::{Completed, Failed};
use sparrer_runtime::{Controller, Ending, Seed, Verdict};

#[test]
fn a_rival_must_exceed_the_margin_and_a_tie_goes_to_the_first_written() {
    let mut bench =
        Bench::new("goal one { desire 1; do say(1) }\ngoal two { desire a; margin 2; do say(2) }");
    let said = [1.0, 1.09, 1.11, 0.5, 0.49].map(|a| bench.with_a(a)[0]);
    assert_eq!(said, [1.0, 1.0, 2.0, 2.0, 1.0]);
    assert_eq!(bench.agent.tally().goal_switches, 2);
}

#[test]
fn a_margin_that_is_nan_or_below_one_counts_as_one() {
    for margin in [f64::NAN, 0.1] {
        let mut bench =
            Bench::new("goal one { desire a; do say(1) }\ngoal two { desire 1; margin b; do say(2) }");
        bench.b = margin;
        assert_eq!([0.5, 1.0, 1.01].map(|a| bench.with_a(a)[0]), [2.0, 2.0, 1.0]);
    }
}

#[test]
fn the_trace_says_why_each_goal_is_not_eligible() {
    let mut bench = Bench::new(
        "goal w { when a < 5 and (b >  # high\n 1); desire 1; do say(1) }\ngoal z { desire a; do say(1) }
         goal i { desire 1 / a; do say(1) }\ngoal l for t in things { desire 1; do visit(t) }",
    );
    assert!(bench.update().is_empty());
    let reasons = ["`b > 1` is false", "its desire is 0", "its desire is inf", "`things` is empty"];
    assert!(bench.trace.best_verdicts().cloned().eq(reasons.map(|why| Verdict::Ineligible(why.into()))));
    assert_eq!(bench.agent.tally().starts, [Some(0), Some(0), Some(0), None]);
}

#[test]
fn a_change_of_item_is_a_switch_and_the_old_goal_ends_first() {
    let mut bench = Bench::new("goal g for t in things { desire 100 m / t.range; do sequence { visit(t) } }");
    bench.things = vec![(7, 50.0), (9, 50.0)];
    assert_eq!(bench.update(), [7.0]);
    bench.things = vec![(9, 48.0), (7, 50.0)];
    assert_eq!(bench.update(), [7.0], "an item keeps its identity when the list is reordered");
    bench.things[0].1 = 20.0;
    assert_eq!(bench.update(), [9.0]);
    let changes: Vec<_> = bench
        .trace
        .changes
        .iter()
        .map(|change| (change.of.item.unwrap(), change.step, change.ended))
        .collect();
    let halted = Some(Ending::Halted);
    let ends = [(7, Some(1), halted), (7, Some(0), halted), (7, None, Some(Ending::Displaced))];
    assert_eq!(changes, [ends, [(9, None, None), (9, Some(0), None), (9, Some(1), None)]].concat());
    bench.things.remove(0);
    assert_eq!(bench.update(), [7.0]);
    assert_eq!(bench.agent.tally().goal_switches, 2);
}

#[test]
fn a_failed_goal_rests_for_that_item_only() {
    let mut bench = Bench::new("goal g for t in things { desire 100 m / t.range; do visit(t) }");
    bench.things = vec![(1, 10.0), (2, 50.0)];
    bench.update();
    assert_eq!(
        [bench.report(&[Failed]), bench.update(), bench.update(), bench.update()].concat(),
        [2.0, 2.0, 2.0, 1.0]
    );
}

#[test]
fn a_suspended_goal_keeps_its_place_until_it_is_not_eligible() {
    let goals = "goal patrol { when b == 0; desire 1; resume; do repeat { say(1); say(2); say(3); say(4) } }
                 goal evade { desire a; do say(99) }";
    for (text, is_barred, expected) in
        [(goals.into(), false, 3.0), (goals.into(), true, 1.0), (goals.replace("resume;", ""), false, 1.0)]
    {
        let mut bench = Bench::new(&text);
        assert_eq!(
            [bench.update(), bench.report(&[Completed]), bench.report(&[Completed])].concat(),
            [1.0, 2.0, 3.0]
        );
        assert_eq!(bench.with_a(5.0), [99.0]);
        assert_eq!(bench.trace.suspended.len(), usize::from(text.contains("resume")));
        bench.b = is_barred.into();
        bench.update();
        (bench.a, bench.b) = (0.0, 0.0);
        assert_eq!(bench.report(&[Completed]), [expected], "another goal's status must not move it on");
    }
}

#[test]
fn the_margin_stops_dithering_and_a_run_notices_when_it_does_not() {
    let tally = |margin: f64| {
        let goal =
            |name, desire| format!("goal {name} {{ desire {desire}; margin {margin}; do face(1 deg) }}\n");
        let mut bench = Bench::new(&(goal("near", "1 / a") + &goal("far", "1")));
        (0..100).for_each(|update| drop(bench.with_a(1.0 + 0.025 * Seed(1).at(update).normal())));
        bench.agent.tally().clone()
    };
    let (bare, steadied) = (tally(1.0), tally(1.1));
    assert!(bare.goal_switches > 40 && bare.dithering.is_some(), "{bare:?}");
    assert!(steadied.goal_switches == 0 && steadied.dithering.is_none(), "{steadied:?}");
}

#[test]
fn memories_update_in_order_and_values_that_are_not_finite_are_counted() {
    let mut bench = Bench::new(
        "memory old = 0 next new\nmemory new = 10 next new + a\ndo parallel { say(old); say(new); say(a) }",
    );
    assert_eq!(bench.with_a(1.0), [10.0, 11.0, 1.0]);
    assert_eq!(bench.with_a(f64::NAN), [11.0, 11.0]);
    let tally = bench.agent.tally();
    assert_eq!((tally.non_finite_actions, tally.non_finite_memories), (1, 1));
}

#[test]
fn an_order_is_listed_only_while_the_receiver_has_what_it_names() {
    let mut leader = Bench::new(
        "order go(to: thing, fast: number)\ngoal g for t in things { desire 1; do send go(t, a) }",
    );
    leader.things = vec![(5, 10.0)];
    leader.with_a(3.0);
    let mut wingman = Bench::new(
        "order other()\norder go(it: thing, n: number)
         goal obey for o in go { desire 1; do parallel { visit(o.it); say(o.n + o.it.range / 1 m) } }",
    );
    wingman.orders = leader.decision.orders.clone();
    wingman.things = vec![(4, 1.0)];
    assert!(wingman.update().is_empty());
    wingman.things.push((5, 70.0));
    assert_eq!(wingman.update(), [5.0, 73.0]);
    assert_eq!(wingman.trace.orders_received[0].arguments, leader.trace.orders_sent[0].arguments);
    wingman.orders.clear();
    assert!(wingman.update().is_empty());
}

#[test]
fn a_cycle_of_three_goals_or_a_flickering_condition_is_dithering_but_a_goal_that_repeats_is_not() {
    let dithers = |goals: &str| {
        let mut bench = Bench::new(goals);
        (0..30).for_each(|update| drop(bench.with_a(f64::from(update % 3))));
        bench.agent.tally().dithering.is_some()
    };
    let turns: Vec<String> = (0..3)
        .map(|turn| format!("goal g{turn} {{ when a == {turn}; desire 1; do face(1 deg) }}\n"))
        .collect();
    assert!(dithers(&turns.concat()) && dithers(&turns[0]));
    assert!(!dithers(&turns.concat().replace("face(1 deg)", "say(1)")), "a lever is pulsed");
    assert!(!dithers("do wait(1 s)") && !dithers("do wait(0 s)"));
}
