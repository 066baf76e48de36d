//! The interface that a game uses, in the role of the manual's sentry.

mod exports;
#[path = "../../src/game/reader.rs"]
mod reader;
mod saving;
#[allow(dead_code)]
#[path = "../../src/game/sealed.rs"]
mod sealed;
mod senses;
mod teams;
mod tuning;

use sparrer_lang::{Others, Role};
use sparrer_runtime::game::{Agent, Brain, Error, Result, Status};
use sparrer_runtime::{Digest, Seed};
use std::sync::Arc;

const NAN: f64 = f64::NAN;
const EXPORT: &[u8] = include_bytes!("../../../../tests/fixtures/format-1/export.json");
const SENTRY: &str = include_str!("../../../../bindings/example/sentry.spar");
const ROLE: &str = include_str!("../../../../bindings/example/sentry.role.json");

fn role(json: &str) -> Role {
    Role::new(serde_json::from_str(json).unwrap()).unwrap()
}

/// By way of its export.
fn brain_in(role: Role, text: &str) -> Brain {
    let checked = sparrer_lang::Brain::load(text, &[Arc::new(role)]).unwrap();
    Brain::load(Brain::of("test.spar", &checked, ().into()).unwrap().to_export().as_bytes()).unwrap()
}

fn brain(text: &str) -> Brain {
    brain_in(role(ROLE), text)
}

/// Its intruders have an `intent` after `is_armed`.
fn role_with_minds() -> Role {
    let json =
        ROLE.replace(r#""type": "bool" }"#, r#""type": "bool" }, { "name": "intent", "type": "number" }"#);
    Role { others: Some(Others { list: 0, intent: 2, imagination: || Box::new(()) }), ..role(&json) }
}

fn agent(brain: &Brain) -> Agent {
    Agent::new(brain, 7, 0, "").unwrap()
}

/// Unhurt, with unarmed intruders of these ids and ranges.
fn seeing(intruders: &[(u32, f64)]) -> Vec<f64> {
    let items = intruders.iter().flat_map(|&(id, range)| [id.into(), range, 0.0]);
    [1.0, NAN, NAN, NAN, intruders.len() as f64].into_iter().chain(items).collect()
}

/// Its commands, as in `chase[1.0]`.
fn acts(agent: &mut Agent, senses: &[f64]) -> String {
    agent.update(senses).unwrap();
    agent
        .commands()
        .map(|command| format!("{}{:?}", command.name, command.arguments))
        .collect::<Vec<_>>()
        .join(" ")
}

/// One update of a game that is drawn from the seed, in which the agent hears its own orders from the seat 1. Gives all that it decides.
fn play(agent: &mut Agent, seed: u64, update: u64) -> String {
    let draw = |purpose: u64, pace: u64| Seed(seed).at(purpose).at(update / pace).fraction();
    let intruders: Vec<_> =
        (1..4).filter(|id| draw(*id, 9) < 0.6).map(|id| (id as u32, 1.0 + 14.0 * draw(id + 4, 3))).collect();
    let mut senses = seeing(&intruders);
    senses[0] = draw(0, 7);
    let commands = acts(agent, &senses);
    for command in 0..agent.commands().len() {
        let statuses = [
            Status::Active,
            Status::Active,
            Status::Active,
            Status::Completed,
            Status::Completed,
            Status::Failed,
        ];
        agent.report(command, statuses[(6.0 * draw(10 + command as u64, 1)) as usize]).unwrap();
    }
    let orders = agent.orders().to_vec();
    orders
        .iter()
        .for_each(|order| agent.hear(&sparrer_runtime::game::Order { sender: Some(1), ..*order }).unwrap());
    format!("{:?} {commands} {orders:?}", agent.goal())
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, words: &str) {
    let error = result.err().expect("it is refused").to_string();
    assert!(error.contains(words), "no {words:?} in {error:?}");
}

fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
