//! A saved game goes on as if it had never been left.

use crate::*;
use proptest::prelude::*;
use proptest::sample::Index;

const SAVED: &[u8] = include_bytes!("../../../../tests/fixtures/format-1/saved-agent.json");

#[test]
fn the_first_formats_saved_agent_opens_whole() {
    let brain = Brain::load(EXPORT).unwrap();
    let mut agent = Agent::restore(&brain, SAVED).unwrap();
    let json = |bytes: &[u8]| serde_json::from_slice::<serde_json::Value>(bytes).unwrap();
    assert_eq!(json(agent.save().as_bytes()), json(SAVED));
    assert_eq!((agent.goal().unwrap().name, agent.param("sight").unwrap()), ("attack", 12.0));
    assert_eq!(acts(&mut agent, &seeing(&[(4, 3.0)])), "strike[4.0]");
}

#[test]
fn a_later_brain_keeps_what_still_fits() {
    let text = "role sentry; param reach = 1; memory count = 0 next count + 1
        goal main { desire 1; do sequence { patrol(); wait_until(count > 99); flee() } }";
    let mut old = agent(&brain(text));
    old.set_param("reach", 5.0).unwrap();
    acts(&mut old, &seeing(&[]));
    old.report(0, Status::Completed).unwrap();
    let restored = |text: &str| Agent::restore(&brain(text), old.save().as_bytes()).unwrap();

    let mut patched = restored(
        &text.replace("goal main", "memory new = 0\ngoal idle { desire 0.1; do flee() }\ngoal main"),
    );
    assert_eq!((acts(&mut patched, &seeing(&[])), patched.param("reach").unwrap()), (String::new(), 5.0));
    assert!(patched.save().contains("\"value\":2.0"));
    assert_eq!(acts(&mut restored(&text.replace("99", "98")), &seeing(&[])), "patrol[]");
    assert_eq!(restored(&text.replace("= 1;", "= 1 in 0 .. 2;")).param("reach").unwrap(), 1.0);

    let other = brain_in(role(&ROLE.replace("\"sentry\"", "\"cook\"")), "role cook; do flee()");
    assert_refused(Agent::restore(&other, old.save().as_bytes()), "saved in the role `sentry`");
    assert_refused(Agent::restore(&brain(text), old.save().replace("5.0", "6.0").as_bytes()), "checksum");
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn an_agent_that_is_restored_at_every_update_decides_as_one_that_never_is(seed: u64) {
        let brain = Brain::load(EXPORT).unwrap();
        let mut steady = Agent::new(&brain, seed, 3, "east").unwrap();
        steady.set_tactic("keen").unwrap();
        let (mut restored, mut other) = (steady.clone(), Agent::new(&brain, seed, 3, "east").unwrap());
        let mut differs = false;
        for update in 0..80 {
            restored = Agent::restore(&brain, restored.save().as_bytes()).unwrap();
            let decided = play(&mut steady, seed, update);
            prop_assert_eq!(&play(&mut restored, seed, update), &decided, "at update {}", update);
            differs |= play(&mut other, seed, update) != decided;
        }
        prop_assert!(differs, "the tactic must matter");
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_forged_agent_is_refused_or_runs(seed: u64, changes in prop::collection::vec(any::<(Index, Index)>(), 1..4)) {
        let brain = Brain::load(EXPORT).unwrap();
        match Agent::restore(&brain, crate::exports::forged(SAVED, &changes).as_bytes()) {
            Err(error) => prop_assert!(!error.to_string().is_empty()),
            Ok(mut agent) => {
                agent.set_tracing(true);
                prop_assert!(agent.update(&seeing(&[(4, 3.0)])).is_ok());
                (0..10).for_each(|update| drop(play(&mut agent, seed, update)));
            }
        }
    }
}
