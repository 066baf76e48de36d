//! Brains of weighted sums: their texts mean what their weights say, and they are fitted and pruned.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sparrer_evolve::{Arrangement, FeatureSet, Features, Observed, Scout, Sums, Tuner};
use sparrer_lang::{Brain, Role};
use std::sync::Arc;

fn role(actions: &str) -> Arc<Role> {
    let table = format!(
        r#"{{"format": 1, "name": "cart", "period": 1,
        "units": [{{"name": "km", "type": "length", "scale": 1000}}, {{"name": "s", "type": "duration", "scale": 1}},
            {{"name": "kph", "type": "speed", "scale": 0.2777}}],
        "sensors": [{{"name": "x", "type": "length"}}, {{"name": "pace", "type": "speed"}}, {{"name": "tilt", "type": "angle"}},
            {{"name": "load", "type": "number"}}, {{"name": "is_wet", "type": "bool"}}],
        "actions": [{actions}]}}"#
    );
    Arc::new(Role::new(serde_json::from_str(&table).unwrap()).unwrap())
}

fn control(ty: &str) -> Arc<Role> {
    role(&format!(r#"{{"name": "push", "arguments": [{{"name": "value", "type": "{ty}"}}]}}"#))
}

/// `x` changes by `pace`, if that `is_its_rate`; and each other sensor is drawn anew.
fn observed(is_its_rate: bool) -> Observed {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut draw = || {
        let [x, pace, tilt, load] = [900.0, 20.0, 1.0, 3.0].map(|size| size * rng.random_range(-1.0..1.0));
        vec![0.0, 1.0, 0.5, x, pace, tilt, load + 4.0, f64::from(rng.random::<bool>())]
    };
    let readings: Vec<Vec<f64>> = (0..400).map(|_| draw()).collect();
    let earlier = readings.iter().map(|now| {
        let mut then = draw();
        then[3] = now[3] - if is_its_rate { now[4] } else { then[4] };
        then
    });
    Observed { earlier: earlier.collect(), readings, items: Vec::new() }
}

fn argument(brain: &Brain, readings: &[f64]) -> f64 {
    brain.eval(&brain.goals[0].steps[0].arguments[0], readings)
}

fn fitted(role: &Arc<Role>, kinds: FeatureSet, terms: usize, teacher: impl Fn(&[f64]) -> f64) -> Brain {
    let observed = observed(true);
    let features = Features::new(role, &observed, |_, _| true);
    let wanted = [observed.readings.iter().map(|readings| teacher(readings)).collect()];
    let whole = Sums::new(role, Arrangement::Sums).unwrap().filled(&features, kinds);
    let mut pruning = whole.fitted(&features, &wanted);
    while pruning.sums.terms() > terms {
        assert!(pruning.drop_one(|| 1.0).is_some());
    }
    pruning.sums.fitted(&features, &wanted).sums.brain(&features, 3).unwrap()
}

#[test]
fn a_fit_finds_the_few_terms_of_its_teacher_and_writes_them_in_their_units() {
    let number =
        fitted(&control("number"), FeatureSet::Curved, 3, |it| 2.0 * it[6] - it[3] / 500.0 + 0.7 * it[7]);
    assert!(
        number.text.ends_with("do push(2 * load - x / 0.5 km + if(is_wet, 0.7, 0))\n"),
        "{}",
        number.text
    );
    let length = fitted(&control("length"), FeatureSet::Curved, 2, |it| it[3].abs() + 30.0 * it[4]);
    assert!(length.text.ends_with("do push(30 s * pace + abs(x))\n"), "{}", length.text);
}

#[test]
fn the_text_gives_the_teachers_value_whatever_the_types() {
    let teacher =
        |it: &[f64]| it[3] / 300.0 - it[4] * it[5] / 9.0 + it[5].sin() + it[3] * it[4] / 5000.0 + 1.5;
    for ty in ["number", "length", "speed", "angle", "duration"] {
        let size = if ty == "length" { 500.0 } else { 2.0 };
        let brain = fitted(&control(ty), FeatureSet::Curved, 8, |it| size * teacher(it));
        for readings in observed(true).readings {
            let (own, wanted) = (argument(&brain, &readings), size * teacher(&readings));
            assert!((own - wanted).abs() < 0.08 * size, "{own} is not {wanted} in {}", brain.text);
        }
    }
}

#[test]
fn a_condition_is_a_comparison_in_the_unit_of_its_strongest_term() {
    let teacher = |it: &[f64]| f64::from(it[3] + 10.0 * it[4] < 250.0);
    let brain = fitted(&control("bool"), FeatureSet::Plain, 3, teacher);
    assert!(brain.text.contains("push(x + ") && brain.text.contains(" s * pace < 0.2"), "{}", brain.text);
    let readings = observed(true).readings;
    assert!(readings.iter().filter(|it| argument(&brain, it) != teacher(it)).count() < 6);
}

#[test]
fn memories_are_offered_only_for_a_change_that_no_sense_tells() {
    let role = control("number");
    let remembered = |is_its_rate| {
        let features = Features::new(&role, &observed(is_its_rate), |name, _| ["x", "pace"].contains(&name));
        let sums = Sums::new(&role, Arrangement::Sums).unwrap().filled(&features, FeatureSet::Remembered);
        let moved =
            Tuner::new(&sums, &features, 1.0, 2).ask(0.0, &mut ChaCha8Rng::seed_from_u64(1)).remove(0);
        moved.brain(&features, 3).unwrap().text.contains("memory change_in_x = 0 km next x - last_x\n")
    };
    assert_eq!([remembered(false), remembered(true)], [true, false]);
}

#[test]
fn every_bred_sum_is_a_brain_and_pruning_only_shortens_it() {
    let choices = role(r#"{"name": "left"}, {"name": "right"}, {"name": "rest"}"#);
    let mixed = role(
        r#"{"name": "turn", "arguments": [{"name": "to", "type": "angle"}, {"name": "hard", "type": "bool"}]}, {"name": "honk"}"#,
    );
    let rng = &mut ChaCha8Rng::seed_from_u64(2);
    for (role, arrangement) in
        [&choices, &mixed].into_iter().flat_map(|it| [(it, Arrangement::Sums), (it, Arrangement::Rules)])
    {
        let (features, empty) =
            (Features::new(role, &observed(false), |_, _| true), Sums::new(role, arrangement).unwrap());
        assert!(empty.flailing(rng).is_some());
        let mut sums = empty.drawn(&features, 9, rng);
        for _ in 0..150 {
            sums = sums.child(&empty.drawn(&features, 9, rng), &features, rng).widened(&features, 1, rng);
            let mut pruning = sums.pruning(&features);
            assert!(
                sums.brain(&features, 2).is_some()
                    && pruning.drop_one(|| rng.random_range(0.4..2.7)).is_some()
            );
            assert_eq!(pruning.sums.terms(), sums.terms() - 1);
            sums = pruning.sums;
        }
    }
}

#[test]
fn a_tuner_keeps_the_terms_that_matter_while_it_loses_the_others() {
    let (role, seen, rng) = (control("number"), observed(true), &mut ChaCha8Rng::seed_from_u64(3));
    let features = Features::new(&role, &seen, |_, _| true);
    let error = |sums: &Sums| {
        let brain = sums.brain(&features, 4).unwrap();
        let misses =
            seen.readings[..40].iter().map(|it| argument(&brain, it) - (it[3] / 500.0 - it[4] / 20.0));
        misses.map(|miss| miss * miss).sum::<f64>() / 40.0
    };
    let whole = Sums::new(&role, Arrangement::Sums).unwrap().filled(&features, FeatureSet::Plain);
    let mut tuner = Tuner::new(&whole, &features, 0.3, 8);
    for generation in 0..60 {
        let errors: Vec<f64> =
            tuner.ask(0.1, rng).iter().map(|it| error(it) + 0.01 * rng.random::<f64>()).collect();
        tuner.tell(&order_of(&errors));
        if [20, 25, 30, 35].contains(&generation) {
            assert!(tuner.drop_term(&features));
        }
    }
    assert!(
        tuner.latest().terms() == 2 && error(&tuner.steadiest()) < 0.005,
        "{}",
        error(&tuner.steadiest())
    );
    assert_eq!([tuner.drop_term(&features), tuner.drop_term(&features)], [true, false]);
}

#[test]
fn a_bred_angle_never_jumps_where_a_heading_wraps() {
    let (role, mut seen, rng) = (control("angle"), observed(true), &mut ChaCha8Rng::seed_from_u64(4));
    seen.readings.iter_mut().for_each(|readings| readings[5] = 3.1 + 3.1 * readings[5]);
    let (features, empty) =
        (Features::new(&role, &seen, |_, _| true), Sums::new(&role, Arrangement::Sums).unwrap());
    let mut anchored = 0;
    for _ in 0..100 {
        let child = empty.drawn(&features, 5, rng).child(&empty.drawn(&features, 5, rng), &features, rng);
        let mut tuner = Tuner::new(&child.widened(&features, 2, rng), &features, 0.5, 4);
        tuner.drop_term(&features);
        let brain = tuner.ask(1.0, rng)[0].brain(&features, 3).unwrap();
        let [low, high] = [0.0, std::f64::consts::TAU]
            .map(|tilt| argument(&brain, &[0.0, 1.0, 0.5, 70.0, 3.0, tilt, 4.0, 1.0]));
        assert!(sparrer_lang::angle::dist(low, high).abs() < 1e-6, "{}", brain.text);
        anchored += usize::from(high - low > 6.0);
    }
    assert!(anchored > 60, "{anchored}");
}

/// The places of these, from the least to the most.
fn order_of(costs: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..costs.len()).collect();
    order.sort_by(|one, other| costs[*one].total_cmp(&costs[*other]));
    order
}

/// It senses two things, each with a place and a heading.
fn among_things(ty: &str) -> (Arc<Role>, Features, Vec<Vec<f64>>) {
    let table = format!(
        r#"{{"format": 1, "name": "dog", "period": 1,
        "units": [{{"name": "m", "type": "length", "scale": 1}}, {{"name": "s", "type": "duration", "scale": 1}}],
        "sensors": [{{"name": "self.x", "type": "length"}}, {{"name": "self.way", "type": "angle"}},
            {{"name": "ball.x", "type": "length"}}, {{"name": "ball.way", "type": "angle"}}],
        "actions": [{{"name": "go", "arguments": [{{"name": "value", "type": "{ty}"}}]}}]}}"#
    );
    let (role, mut rng) =
        (Role::new(serde_json::from_str(&table).unwrap()).unwrap(), ChaCha8Rng::seed_from_u64(5));
    let row = |_| {
        [0.0, 1.0, 0.5]
            .into_iter()
            .chain([9.0, 3.1, 9.0, 3.1].map(|it| it * rng.random_range(-1.0..1.0)))
            .collect()
    };
    let (role, readings): (_, Vec<Vec<f64>>) = (Arc::new(role), (0..60).map(row).collect());
    let seen = Observed { earlier: readings.clone(), readings: readings.clone(), items: Vec::new() };
    (role.clone(), Features::new(&role, &seen, |_, _| true), readings)
}

#[test]
fn a_tuner_finds_the_heading_that_an_angle_starts_from_and_writes_the_shortest_turn() {
    let ((role, features, readings), rng) = (among_things("angle"), &mut ChaCha8Rng::seed_from_u64(6));
    let error = |sums: &Sums| {
        let brain = sums.brain(&features, 3).unwrap();
        readings
            .iter()
            .map(|it| sparrer_lang::angle::dist(argument(&brain, it), it[6] + 0.7).abs())
            .sum::<f64>()
    };
    let constants = Sums::new(&role, Arrangement::Sums).unwrap().of_constants(&features).unwrap();
    let mut tuner = Tuner::new(&constants, &features, 0.3, 8);
    for _ in 0..30 {
        let errors: Vec<f64> = tuner.ask(1.0, rng).iter().map(error).collect();
        tuner.tell(&order_of(&errors));
    }
    let found = tuner.steadiest();
    assert_eq!(&*found.brain(&features, 2).unwrap().text, "role dog\n\ndo go(ball.way + 40 deg)\n");
    assert_eq!(found.reckoned_anew(&features, 0).len(), 16);
    let wider = found.filled(&features, FeatureSet::Plain);
    let terms = wider.reckoned_anew(&features, 0).into_iter().map(|sums| sums.terms());
    assert_eq!(terms.filter(|terms| *terms == wider.terms()).count(), 8, "its own heading keeps its terms");

    let mut wild = Tuner::new(&constants, &features, 30.0, 8);
    for sums in wild.ask(1.0, rng) {
        assert!(argument(&sums.brain(&features, 3).unwrap(), &[0.0; 7]).abs() < 3.15);
    }
    let (role, features, _) = among_things("length");
    assert!(Sums::new(&role, Arrangement::Sums).unwrap().of_constants(&features).is_none());
}

#[test]
fn a_scout_finds_the_gap_that_pays_under_noise() {
    let ((role, features, readings), rng) = (among_things("length"), &mut ChaCha8Rng::seed_from_u64(7));
    let mut scout =
        Scout::new(&Sums::new(&role, Arrangement::Sums).unwrap(), &features, FeatureSet::Curved, 0.5);
    for left in [6, 1] {
        let asked = scout.ask(600, rng);
        let winners = asked.chunks(2).map(|pair| {
            let seen = &readings[rng.random_range(0..readings.len())];
            let [one, other] = [0, 1].map(|at| {
                (argument(&pair[at].brain(&features, 3).unwrap(), seen) - (seen[3] - seen[5])).abs()
            });
            (other - one + rng.random_range(-1.0..1.0)).signum()
        });
        scout.tell(winners);
        scout.keep(left);
    }
    let found = scout.found();
    assert_eq!(found.len(), 2);
    for text in found.iter().map(|sums| sums.brain(&features, 2).unwrap().text) {
        assert!(text.contains("go(-0.") && text.ends_with(" * (ball.x - self.x))\n"), "{text}");
    }
}

#[test]
fn weights_of_a_control_that_play_tells_nothing_about_fade() {
    let (role, seen, rng) = (control("number"), observed(true), &mut ChaCha8Rng::seed_from_u64(8));
    let features = Features::new(&role, &seen, |_, _| true);
    let whole = Sums::new(&role, Arrangement::Sums).unwrap().filled(&features, FeatureSet::Plain);
    let large = whole.fitted(&features, &[seen.readings.iter().map(|it| it[3]).collect()]).sums;
    let mut tuner = Tuner::new(&large, &features, 0.1, 8);
    for _ in 0..60 {
        let luck: Vec<f64> = tuner.ask(1.0, rng).iter().map(|_| rng.random()).collect();
        tuner.tell(&order_of(&luck));
    }
    let brain = tuner.latest().brain(&features, 3).unwrap();
    let at = |x: f64| argument(&brain, &[0.0, 1.0, 0.5, x, 0.0, 0.0, 4.0, 0.0]);
    assert!((at(1.0) - at(0.0)).abs() < 0.3, "{}", brain.text);
}

#[test]
fn a_control_has_round_constants_up_to_its_mean() {
    let (role, seen) = (control("number"), observed(true));
    let features = Features::new(&role, &seen, |_, _| true);
    let whole = Sums::new(&role, Arrangement::Sums).unwrap().filled(&features, FeatureSet::Plain);
    let values = |sums: &Sums| -> Vec<f64> {
        let value = |sums: &Sums| argument(&sums.brain(&features, 3).unwrap(), &[0.0; 8]);
        sums.with_constants(&features, 0).iter().map(value).collect()
    };
    let mut pruning = whole.fitted(&features, &[vec![-3.7e6; seen.readings.len()]]);
    assert!(values(&pruning.sums).ends_with(&[-2e6, -3e6, -3.7e6]));
    while pruning.sums.terms() > 1 {
        pruning.drop_one(|| 1.0);
    }
    let lesser = values(&pruning.sums);
    assert!(lesser.starts_with(&[-0.1, -0.15, -0.2]) && lesser.ends_with(&[-2e6, -3e6]), "{lesser:?}");
}

#[test]
fn a_control_that_only_switches_is_tamed_and_still_switches() {
    let (role, seen) = (control("number"), observed(true));
    let features = Features::new(&role, &seen, |_, _| true);
    let whole = Sums::new(&role, Arrangement::Sums).unwrap().filled(&features, FeatureSet::Plain);
    let times =
        |factor: f64| whole.fitted(&features, &[seen.readings.iter().map(|it| factor * it[5]).collect()]);
    assert!(times(2.0).sums.with_tamer_switch(&features, 0).is_none());
    let brain = times(2e10).sums.with_tamer_switch(&features, 0).unwrap().brain(&features, 3).unwrap();
    let slope = argument(&brain, &[0.0, 1.0, 0.5, 0.0, 0.0, 1.0, 4.0, 0.0]);
    assert!((10.0..10_000.0).contains(&slope), "{}", brain.text);
}
