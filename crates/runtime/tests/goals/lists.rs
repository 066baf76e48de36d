use crate::bench::Bench;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sparrer_lang::Audience;
use sparrer_runtime::{Command, GoalRef, Inquiry, Order, Situation};

/// `None` if it is not finite.
fn value(expression: &str, ranges: &[f64], a: f64) -> Option<f64> {
    let mut bench = Bench::new(&format!("let far(t: thing) = t.range / 1 m\ndo say({expression})"));
    bench.things = (1..).zip(ranges.iter().copied()).collect();
    bench.with_a(a).pop()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn each_expression_over_a_list_equals_a_plain_loop(
        ranges in prop::collection::vec(prop::sample::select(&[f64::NAN, -1.0, 0.0, 0.1, 0.2, 2.0, 2.0, 7.0][..]), 0..6),
        a in -2.0..8.0,
        is_filtered in any::<bool>(),
    ) {
        let each = if is_filtered { "for t in things when not far(t) > a" } else { "for t in things" };
        let (mut count, mut small, mut sum, mut least, mut most, mut has_nan) = (0.0, 0.0, 0.0, f64::INFINITY, f64::NEG_INFINITY, false);
        let (mut nearest, mut furthest, mut pairs) = (None, None, 0.0);
        for (id, &range) in (1..).zip(&ranges) {
            if is_filtered && range > a {
                continue;
            }
            (count, sum, has_nan) = (count + 1.0, sum + range, has_nan || range.is_nan());
            small += f64::from(range < 1.0);
            if range < least {
                (least, nearest) = (range, Some(f64::from(id)));
            }
            if range > most {
                (most, furthest) = (range, Some(f64::from(id)));
            }
            for other in &ranges {
                pairs += f64::from(*other < range);
            }
        }
        let unless_nan = |value: f64| if has_nan { f64::NAN } else { value };
        let cases = [
            (format!("count(t {each})"), count),
            (format!("count(t.range < 1 m {each})"), small),
            (format!("if(any(t.range < 1 m {each}), 1, 0)"), f64::from(small > 0.0)),
            (format!("if(all(t.range < 1 m {each}), 1, 0)"), f64::from(small == count)),
            (format!("sum(far(t) {each})"), sum),
            (format!("mean(far(t) {each})"), sum / count),
            (format!("min(far(t) {each})"), unless_nan(least)),
            (format!("max(far(t) {each})"), unless_nan(most)),
            (format!("far(argmin(t.range {each}))"), least),
            (format!("if(argmax(t.range {each}).known, 1, 0)"), f64::from(furthest.is_some())),
            (format!("(a + 1) * sum(count(u for u in things when u.range < t.range) {each})"), (a + 1.0) * pairs),
        ];
        for (expression, wanted) in cases {
            prop_assert_eq!(value(&expression, &ranges, a), Some(wanted).filter(|it| it.is_finite()), "{}", expression);
        }
        for (fold, wanted) in [("argmin", nearest), ("argmax", furthest)] {
            let mut bench = Bench::new(&format!("let far(t: thing) = t.range / 1 m\ndo visit({fold}(t.range {each}))"));
            bench.things = (1..).zip(ranges.iter().copied()).collect();
            prop_assert_eq!(bench.with_a(a).pop(), wanted);
        }
    }
}

#[test]
fn an_item_hides_an_outer_one_and_a_hole_sees_it() {
    let ranges = [1.0, 2.0, 4.0];
    assert_eq!(value("sum(far(t) * max(far(t) for t in things) for t in things)", &ranges, 0.0), Some(28.0));
    assert_eq!(
        value("sum(evolve(far(t) + count(u.range > t.range for u in things)) for t in things)", &ranges, 0.0),
        Some(10.0)
    );
}

#[test]
fn why_shows_each_item_with_its_condition_and_value() {
    let mut bench = Bench::new(
        "goal g { desire sum(enemy.range / 1 m for enemy in things when enemy.range > 1 m); do say(1) }",
    );
    bench.things = vec![(7, 1.0), (9, 3.0)];
    let senses = bench.senses();
    let inquiry = Inquiry::new(&bench.agent, Situation { senses: &senses, statuses: &[], orders: &[] });
    let terms = inquiry.clauses(&GoalRef { goal: "g".into(), item: None }).unwrap().desire;
    let terms: Vec<_> = terms.iter().map(|term| (term.parent, &*term.text, term.value)).take(7).collect();
    let wanted = [
        (None, "sum(enemy.range / 1 m for enemy in things when enemy.range > 1 m)", 3.0),
        (Some(0), "enemy", 7.0),
        (Some(0), "enemy", 9.0),
        (Some(1), "enemy.range > 1 m", 0.0),
        (Some(1), "enemy.range / 1 m", 1.0),
        (Some(2), "enemy.range > 1 m", 1.0),
        (Some(2), "enemy.range / 1 m", 3.0),
    ];
    assert_eq!(terms, wanted);
}

#[test]
fn calls_are_listed_by_sender_also_for_memories() {
    let mut bench = Bench::new(
        "order help(need: number)\nmemory asked = 0 next asked + count(o for o in help)
        goal answer for o in help { desire o.need; do parallel { say(o.sender); say(asked); send help(1) to leader } }",
    );
    let signature = crate::bench::load("order help(x: number)\ndo say(1)").plan().signatures[0];
    let call = |sender, need| Order {
        signature,
        arguments: Command::new(0, &[need]).arguments,
        to: Audience::Team,
        sender: Some(sender),
    };
    bench.orders = vec![call(2, 9.0), call(2, 1.0), call(5, 3.0)];
    assert_eq!(bench.update(), [5.0, 2.0]);
    assert_eq!(bench.trace.running, Some(GoalRef { goal: "answer".into(), item: Some(5) }));
    assert_eq!(bench.decision.orders[0].to, Audience::Leader);
}
