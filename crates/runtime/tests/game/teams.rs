//! Agents together: orders, threads and models.

use crate::*;
use sparrer_runtime::game::{Audience, Order, deliver};

const LISTENER: &str = "role sentry; order come(target: intruder)
    goal obey for call in come { desire 2; do chase(call.target) }";

#[test]
fn an_order_reaches_its_audience_across_brains() {
    let heard = |audience: &str, sender: usize| {
        let caller = format!(
            "role sentry; order other(); order come(whom: intruder)
            goal call for it in intruders {{ desire 1; do send come(it) to {audience} }}"
        );
        let brains = [brain(LISTENER), brain(&caller)];
        let mut team = [0, 1, 2]
            .map(|seat| Agent::new(&brains[usize::from(seat == sender)], 1, seat as u32, "").unwrap());
        team.iter_mut().for_each(|agent| drop(acts(agent, &seeing(&[(9, 1.0)]))));
        deliver(&mut team).unwrap();
        team.map(|mut agent| acts(&mut agent, &seeing(&[(9, 1.0)])) == "chase[9.0]")
    };
    assert_eq!([heard("wingmen", 0), heard("wingmen", 1)], [[false, true, true], [false; 3]]);
    assert_eq!([heard("leader", 2), heard("team", 1)], [[true, false, false], [true, false, true]]);
}

#[test]
fn a_games_own_orders_are_read_in_the_order_of_their_senders_and_for_one_update() {
    let brain = brain(LISTENER);
    let order = |sender, target| Order {
        signature: brain.signature("come").unwrap(),
        arguments: [target; 8],
        to: Audience::Team,
        sender,
    };
    let (mut agent, senses) = (agent(&brain), seeing(&[(8, 1.0), (9, 1.0)]));
    [order(Some(5), 9.0), order(Some(2), 8.0)].iter().for_each(|order| agent.hear(order).unwrap());
    assert_eq!([(); 2].map(|()| acts(&mut agent, &senses)), ["chase[8.0]", ""]);
    assert_refused(agent.hear(&order(None, 8.0)), "needs a sender");
    assert_refused(agent.hear(&order(Some(1), NAN)), "finite");
    assert_refused(brain.signature("cone"), "did you mean `come`");
}

#[test]
fn agents_of_one_brain_decide_on_threads_as_they_do_alone() {
    let brain = Brain::load(EXPORT).unwrap();
    let life = |seat: u32| {
        let mut agent = Agent::new(&brain, 1, seat, "").unwrap();
        (0..500).map(|update| play(&mut agent, 1, update)).collect::<Vec<_>>()
    };
    let together = std::thread::scope(|scope| {
        [0, 2, 3].map(|seat| scope.spawn(move || life(seat))).map(|it| it.join().unwrap())
    });
    assert_eq!(together, [0, 2, 3].map(life));
    assert_ne!(together[0], together[1], "each seat has its own `random`");
}

#[test]
fn a_model_runs_on_what_the_game_imagines() {
    let text = "role sentry; model foe = \"foe\"
        goal run for it in intruders { when it.intent == foe.hit; desire 1; do flee() }
        model \"foe\" {
            role sentry
            memory is_ready = false
            goal sneak { desire 1; do sequence { patrol(); set is_ready = true } }
            goal hit { when is_ready; desire 2; do flee() }
        }";
    let minded = brain_in(role_with_minds(), text);
    let (mut agent, alone) = (agent(&minded), [1.0, NAN, NAN, NAN, NAN, 0.0]);
    let senses = [1.0, NAN, NAN, NAN, NAN, 1.0, 6.0, 3.0, 0.0, 1.0];
    assert_eq!(agent.imagine(6, None, &alone).unwrap().map(|it| it.name).collect::<Vec<_>>(), ["patrol"]);
    agent.report_imagined(6, 0, Status::Completed).unwrap();
    assert_eq!(acts(&mut agent, &senses), "");
    agent = Agent::restore(&minded, agent.save().as_bytes()).unwrap();
    assert_eq!(agent.imagine(6, None, &alone).unwrap().len(), 1);
    agent = Agent::restore(&minded, agent.save().as_bytes()).unwrap();
    assert_eq!(acts(&mut agent, &senses), "flee[]");
    assert_eq!(acts(&mut agent, &senses), "", "one that has not been imagined has no intent");
    assert_refused(agent.report_imagined(7, 0, Status::Failed), "not been imagined");
    assert_refused(crate::agent(&brain(SENTRY)).imagine(6, None, &seeing(&[])), "no `model`");
}
