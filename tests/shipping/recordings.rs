//! What a game records opens with no game, and each of its updates can be asked why.

use crate::desk::*;
use crate::ui_client::Ui;
use crate::{desk_with_sentry, exported};
use serde_json::{Value, json};
use sparrer_runtime::game::{Agent, Named, Outline, Recorder, Status};

const NAN: f64 = f64::NAN;

/// Gives what asks why at a frame, of a seat, with the terms of a goal.
fn opened(desk: &Desk, name: &str) -> impl Fn(usize, usize, Value) -> Value + use<> {
    let ui = Ui::start(desk, "");
    let run = ui.ok("run/open", json!({ "name": name }));
    move |frame, seat, goal| {
        ui.ok("run/why", json!({ "run": run, "frame": frame, "seat": seat, "goal": goal }))
    }
}

#[test]
fn the_first_formats_recording_of_a_game_opens_whole_and_is_never_replaced() {
    let desk = Desk::new();
    desk.write("game.jsonl", std::fs::read(format!("{ROOT}/tests/fixtures/format-1/game.jsonl")).unwrap());
    let summary = desk.ok("inspect game.jsonl");
    assert_eq!(
        [&summary["objects"], &summary["counts"]["events"], &summary["warnings"]],
        [&json!(2), &json!(1), &json!([])]
    );
    let why = opened(&desk, "game.jsonl");
    assert_eq!(why(2, 2, json!({ "goal": "attack", "item": 4 }))["focus"]["desire"][0]["value"], "4");
    assert_eq!(why(2, 0, json!(null)), json!(null));
    assert_says(&desk.error("run hunt --record game.jsonl"), "a fight in a game");
}

#[test]
fn why_follows_an_agent_through_all_that_a_game_can_do_to_it() {
    let desk = desk_with_sentry();
    let first = exported(&desk, "sentry.spar");
    desk.write("sentry.spar", desk.read("sentry.spar").replace("desire sight", "desire 3 * sight"));
    let second = exported(&desk, "sentry.spar");
    let (mut agent, mut late, mut recorder) = (Agent::new(&first, 1, 0, "").unwrap(), None, Recorder::new());
    let senses = [1.0, NAN, NAN, NAN, 1.0, 7.0, 5.0, 0.0];
    agent.update(&senses).unwrap();
    for frame in 0..7 {
        match frame {
            1 => agent.report(0, Status::Completed).unwrap(),
            3 => agent = Agent::restore(&first, agent.save().as_bytes()).unwrap(),
            4 => agent.set_brain(&second).unwrap(),
            5 => agent.retire(),
            6 => late = Agent::new(&first, 1, 3, "late").ok(),
            _ => {}
        }
        for agent in [&mut agent].into_iter().chain(&mut late) {
            agent.set_tracing(true);
            agent.update(&senses).unwrap();
            agent.set_param("sight", if frame < 1 { 10.0 } else { 20.0 }).unwrap();
            recorder.add(agent).unwrap();
        }
        recorder.entity(0, "</script>\"", "", [frame.into(), 0.0], 0.0).unwrap();
        recorder.mark(Outline::Polygon(&[[0.0, 0.0], [1e-9, 1e21]]), "\"\n").unwrap();
        recorder.end_frame(frame.into()).unwrap();
    }
    desk.write("fight.jsonl", recorder.text().unwrap());
    assert_eq!(
        desk.read("fight.jsonl").matches("\"start\"").count(),
        6,
        "a state is stored only where it is needed"
    );

    let why = opened(&desk, "fight.jsonl");
    let seen = |frame, seat| {
        let answer = why(frame, seat, json!({ "goal": "attack", "item": 7 }));
        format!(
            "{} {}",
            answer["focus"]["desire"][0]["value"].as_str().unwrap(),
            answer["tree"][1]["status"].as_str().unwrap()
        )
    };
    let all =
        ["2 active", "2 completed", "4 completed", "4 completed", "12 completed", "12 active", "12 active"];
    assert_eq!([6, 5, 4, 3, 2, 1, 0].map(|frame| seen(6 - frame, 0)), all);
    assert_eq!(seen(6, 3), "2 active");
}

#[test]
fn why_tells_what_a_model_foresaw_in_a_game() {
    let desk = Desk::new();
    let brain = exported(&desk, "mind-reader");
    let (mut agent, mut recorder) = (Agent::new(&brain, 1, 0, "red").unwrap(), Recorder::new());
    let (sensors, contact) = (vec![1.0; brain.names(Named::Sensors).len()], &brain.checked().role.lists[0]);
    let item = vec![1.0; brain.checked().role.kinds[usize::from(contact.1)].width()];
    let senses = [sensors, vec![1.0], item, vec![0.0; brain.checked().role.lists.len() - 1]].concat();
    agent.set_tracing(true);
    assert_ne!(agent.imagine(1, None, &senses).unwrap().len(), 0);
    agent.update(&senses).and_then(|()| recorder.add(&agent)).and_then(|()| recorder.end_frame(0.0)).unwrap();
    desk.write("fight.jsonl", recorder.text().unwrap());
    let answer = opened(&desk, "fight.jsonl")(0, 0, json!({ "goal": "support", "item": 1 }));
    assert_eq!(
        (&answer["sensors"][0][0], &answer["focus"]["desire"][0]["value"]),
        (&json!("intent: evade"), &json!("5"))
    );
}
