//! Whatever is done to a brain's text, it stays a brain, and keeps what it may not change.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use sparrer_evolve::{Freedom, Observed, Reviser, Settings, Vocabulary, bare, compact, size};
use sparrer_lang::{Brain, Role};
use std::sync::Arc;

const ROLE: &str = r#"{
    "format": 1, "name": "guard", "period": 1,
    "units": [{"name": "m", "type": "length", "scale": 1}, {"name": "s", "type": "duration", "scale": 1}],
    "kinds": [{"name": "foe", "fields": [{"name": "range", "type": "length", "range": [0, 40]}, {"name": "bearing", "type": "angle"}]}],
    "sensors": [{"name": "health", "type": "number", "range": [0, 1]}, {"name": "post.bearing", "type": "angle"}],
    "lists": [{"name": "foes", "of": "foe"}],
    "actions": [
        {"name": "walk", "arguments": [{"name": "heading", "type": "angle"}], "ends": "never"},
        {"name": "hit", "arguments": [{"name": "target", "type": "foe"}]}
    ]
}"#;
const WRITTEN: &str = "role guard
param reach = evolve(5 m) in 1 m .. 9 m # how far its arm goes
param unused = 3
tactic long { reach = 8 m }
let is_weak = health < 0.3
goal stand { desire 0.1; do walk(post.bearing + evolve(10 deg)) }
goal fight for foe in foes {
    when (foe.range < reach or foe.range < 2 m)
    desire 2 / (1 + foe.range / 20 m)
    margin 1.2
    do hit(foe)
}
goal flee { when is_weak and time > 4 s; desire 7; do walk(post.bearing + 180 deg) }
";

fn written() -> Brain {
    let role = Arc::new(Role::new(serde_json::from_str(ROLE).unwrap()).unwrap());
    Brain::load(WRITTEN, &[role]).unwrap()
}

fn reviser<'a>(brain: &Brain, freedom: Freedom<'a>) -> Reviser<'a> {
    let steps = || (0..9).map(f64::from);
    let observed = Observed {
        readings: steps().map(|step| vec![step, 1.0, 0.5, step / 9.0, step]).collect(),
        earlier: Vec::new(),
        items: vec![steps().map(|step| vec![1.0, 4.0 * step, step]).collect()],
    };
    Reviser { vocabulary: Vocabulary::new(&brain.role, &observed, |_, _| true), freedom }
}

/// Each is the child of the one before, and of an earlier one.
fn descendants(reviser: &Reviser, first: &Brain, seed: u64) -> Vec<Brain> {
    let (mut line, mut rng) = (vec![first.clone()], ChaCha8Rng::seed_from_u64(seed));
    for _ in 0..40 {
        let child = reviser.child(&line[line.len() - 1], &line[line.len() / 2], &mut rng);
        line.push(child.expect("it has a child"));
    }
    line
}

#[test]
fn in_a_sketch_only_holes_change_and_additions_come_and_go() {
    let (sketch, settings) = (written(), Settings::default());
    for with_structure in [false, true] {
        let reviser = reviser(
            &sketch,
            Freedom::Holes { sketch: &sketch, open: &[0, 1], settings: &settings, with_structure },
        );
        let all: Vec<Brain> = (0..8).flat_map(|seed| descendants(&reviser, &sketch, seed)).collect();
        for brain in &all {
            let kept = [
                "# how far its arm goes",
                "param unused = 3",
                "tactic long { reach = 8 m }",
                "health < 0.3",
                "is_weak and time > 4 s",
            ];
            let more = [
                "(foe.range < reach or foe.range < 2 m)",
                "desire 2 / (1 + foe.range / 20 m)\n    margin 1.2",
                "desire 7; do walk(post.bearing + 180 deg)",
            ];
            assert!(kept.iter().chain(&more).all(|part| brain.text.contains(part)), "{}", brain.text);
        }
        assert_eq!(all.iter().any(|brain| brain.goals.len() > 3), with_structure);
        assert_eq!(all.iter().any(|brain| brain.goals[2].conditions.len() > 2), with_structure);
        assert!(all.iter().any(|brain| !brain.text.contains("evolve(5 m)")));
    }
}

#[test]
fn cuts_and_tidying_leave_less_of_any_bred_brain() {
    let first = bare(&written(), &[8.0, 3.0]).unwrap();
    assert!(
        first.text.contains("param reach = 8 m in")
            && ["unused", "evolve", "tactic", "#"].iter().all(|gone| !first.text.contains(gone))
    );
    let reviser = reviser(&first, Freedom::All);
    for seed in 0..6 {
        let sketch = reviser.sketch(&mut ChaCha8Rng::seed_from_u64(seed)).unwrap();
        for brain in
            [&first, &sketch].into_iter().flat_map(|first| descendants(&reviser, first, seed)).step_by(5)
        {
            assert!(
                reviser
                    .cuts(&brain)
                    .into_iter()
                    .all(|cut| size(&reviser.cut(&brain, &[cut]).unwrap()) < size(&brain)),
                "{}",
                brain.text
            );
            let short = compact(&brain).unwrap();
            assert!(
                short.text.lines().count() <= brain.text.lines().count()
                    && short.goals.len() == brain.goals.len(),
                "{}",
                short.text
            );
        }
    }
    let tidy = compact(&first).unwrap();
    assert!(
        tidy.text.contains(
            "goal flee { when health < 0.3 and time > 4 s; desire 7; do walk(post.bearing + 180 deg) }"
        ),
        "{}",
        tidy.text
    );
}

#[test]
fn only_what_is_marked_changes_its_structure() {
    let (role, settings) = (written().role, Settings::default());
    let fixed = "goal flee { when is_weak and time > 4 s; desire 7; do walk(post.bearing + 180 deg) }";
    for takes_goals in [false, true] {
        let text = WRITTEN.replace("goal fight", "evolve goal fight")
            + if takes_goals { "evolve goals\n" } else { "" };
        let sketch = Brain::load(&text, std::slice::from_ref(&role)).unwrap();
        let freedom =
            Freedom::Holes { sketch: &sketch, open: &[0, 1], settings: &settings, with_structure: false };
        let (reviser, rng) = (reviser(&sketch, freedom), &mut ChaCha8Rng::seed_from_u64(1));
        let mut all = Vec::new();
        for _ in 0..30 {
            let children =
                std::iter::successors(Some(sketch.clone()), |last| reviser.freer_child(last, &sketch, rng));
            all.extend(children.take(10));
        }
        let fight = |brain: &Brain| brain.goals.iter().find(|goal| goal.name == "fight").cloned();
        assert!(
            all.iter()
                .all(|it| it.text.contains(fixed) && it.text.contains("goal stand { desire 0.1; do walk("))
        );
        assert!(all.iter().any(|it| fight(it).is_none()));
        assert!(all.iter().filter_map(fight).any(|goal| goal.steps.len() > 1));
        assert!(all.iter().filter_map(fight).any(|goal| goal.conditions.len() > 1));
        assert_eq!(all.iter().any(|it| it.goals.len() > 3), takes_goals);
        assert!(all.iter().all(|it| it.text.matches("evolve goal ").count() == it.goals.len() - 2));
    }
}

#[test]
fn a_block_of_one_step_is_that_step() {
    let text = "role guard\ngoal g { desire 1; do sequence {\n parallel { sequence { walk(0 deg) }; wait(1 s) }\n} }";
    let tidy = compact(&Brain::load(text, &[written().role]).unwrap()).unwrap();
    assert!(
        tidy.text.ends_with("goal g { desire 1; do parallel { walk(0 deg); wait(1 s) } }\n"),
        "{}",
        tidy.text
    );
}
