//! A brain's model of its contacts.

use crate::fight::*;
use sparrer_air::fighter_role;
use sparrer_lang::Brain;
use sparrer_runtime::{Agent, Inquiry};
use sparrer_world::{Controller, Decision, GoalRef, Situation, Trace};
use std::sync::Arc;

const MODEL: &str = "role fighter
goal cruise { desire 0.1; do fly(self.heading, 450 kt) }
goal attack for t in hostiles { when t.range < 30 nm; desire 1; do pursue(t) }";

fn with_model(body: &str, model: &str) -> String {
    format!("role fighter\nmodel foe = \"m\"\n{body}\nmodel \"m\" {{\n{model}\n}}")
}

fn watcher() -> String {
    let goals = "goal calm { desire 1; do fly(self.heading, 450 kt) }
        goal wary for t in hostiles {
            when t.intent == foe.attack and nearest.intent == foe.attack; desire 2; do fly(self.heading, 450 kt)
        }";
    with_model(goals, MODEL)
}

fn agent(text: &str) -> Agent {
    let brain = Brain::load(text, &[fighter_role()]).unwrap();
    Agent::new(Arc::new(brain.clone()), brain.params_for("neutral").unwrap())
}

#[test]
fn a_goal_reads_the_intent_as_the_contact_changes_its_goal() {
    let fight = Fight::play(staged(1, 1), &[&watcher(), MODEL]);
    let [foreseen, real] =
        [(0, "wary"), (1, "attack")].map(|(seat, goal)| fight.first(|at| at.goal(seat) == goal));
    assert!((foreseen.time - real.time).abs() <= 0.5);
    assert_eq!(foreseen.trace(0).predictions[0].goal.as_deref(), Some("attack"));
    assert!(foreseen.contacts(0, "intent")[0].is_nan(), "the world tells no intent");
}

#[test]
fn a_contact_that_only_flies_the_same_gets_the_same_predictions() {
    let other_mind = "role fighter\ngoal asleep { desire 1; do fly(self.heading, 450 kt) }";
    let [one, other] = [DRONE, other_mind].map(|blue| {
        let fight = Fight::play(staged(1, 1), &[&watcher(), blue]);
        fight.moments.iter().map(|moment| moment.trace(0).predictions.clone()).collect::<Vec<_>>()
    });
    assert!(one == other && one.iter().any(|predictions| !predictions.is_empty()));
}

#[test]
fn predictions_follow_from_the_agents_own_senses_with_no_world() {
    let brain = with_model("do fly(self.heading, 450 kt)", FIGHTER);
    let fight = Fight::play(staged(2, 2), &[&brain, &brain, FIGHTER]);
    let (mut alone, mut goals) = (agent(&brain), std::collections::BTreeSet::new());
    for (update, (senses, flown)) in fight.moments.iter().map_while(|at| at.seats[0].as_ref()).enumerate() {
        if update % 100 == 0 {
            let same = Brain::load(&brain, &[fighter_role()]).unwrap();
            alone.adopt(Arc::new(same), Vec::new());
        }
        let mut trace = Trace::default();
        alone.update(
            Situation { senses, statuses: &[], orders: &[] },
            &mut Decision::default(),
            Some(&mut trace),
        );
        assert_eq!(trace.predictions, flown.predictions, "update {update}");
        goals.extend(trace.predictions.into_iter().flat_map(|prediction| prediction.goal));
    }
    assert!(["fly_bracket", "shoot", "support"].iter().all(|goal| goals.contains(*goal)), "{goals:?}");
}

#[test]
fn an_inquiry_sees_the_intents() {
    let fight = Fight::play(staged(1, 1), &[&watcher(), MODEL]);
    let senses = &fight.at(fight.first(|at| at.goal(0) == "wary").time + 5.0).seats[0].as_ref().unwrap().0;
    let agent = agent(&watcher());
    let inquiry = Inquiry::new(&agent, Situation { senses, statuses: &[], orders: &[] });
    let clauses = inquiry.clauses(&GoalRef { goal: "wary".into(), item: Some(1) }).unwrap();
    assert_eq!(
        (&*clauses.conditions[0][0].text, clauses.conditions[0][0].value),
        ("t.intent == foe.attack", 1.0)
    );
}

#[test]
fn simplifying_keeps_a_models_goals_by_name() {
    let text = with_model("do fly(if(nearest.intent == foe.attack, 0 deg, 1 deg), 1 * 450 kt)", MODEL);
    let simplified = Brain::load(&text, &[fighter_role()]).unwrap().simplified();
    assert_eq!(*simplified.text, text.replace("1 * 450", "450"));
}
