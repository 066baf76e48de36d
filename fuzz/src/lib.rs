//! What must hold for any bytes that are given to a parser. A breach is a panic.

use sparrer_air::{AirScenario, Outside};
use sparrer_interop::dis::{Identity, Inbox, Settings, unpack};
use sparrer_interop::{Origin, read_recording};
use sparrer_lang::Brain;
use sparrer_world::{RunningWorld, Seed};

pub fn feed(parser: &str, bytes: &[u8]) {
    match parser {
        "brain" => brain(&String::from_utf8_lossy(bytes)),
        "acmi" => drop(read_recording(std::io::Cursor::new(bytes), &Default::default(), &mut |_| Ok(()))),
        "dis" => datagram(bytes),
        _ => panic!("there is no parser {parser}"),
    }
}

/// It is refused with errors that can be drawn, or it compiles, and simplifies to no more than it was.
fn brain(text: &str) {
    match Brain::load(text, &[sparrer_hunt::wolf_role(), sparrer_air::fighter_role()]) {
        Err(errors) => {
            errors.iter().for_each(|error| assert!(!error.render("brain", text, false).is_empty()))
        }
        Ok(brain) if brain.check_runnable().is_ok() => {
            assert_eq!(brain.plan().goals.len(), brain.goals.len());
            assert!(brain.simplified().nodes() <= brain.nodes());
        }
        Ok(_) => {}
    }
}

/// It goes the whole way into a world, in which all stays finite.
fn datagram(bytes: &[u8]) {
    let settings = Settings { max_entities: 4, ..Settings::default() };
    let mut inbox =
        Inbox::new(Identity::new(&settings, 0).expect("the defaults are valid"), Origin::default().into());
    let scenario =
        AirScenario::with_outside(Default::default(), 1, Outside::Linked(4)).expect("the defaults are valid");
    let mut world = RunningWorld::start(&scenario.simulator().into(), Seed(1));
    for (received, now) in unpack(bytes, Some(1)).flatten().zip((0..).map(|count| f64::from(count) * 2.0)) {
        inbox.take(received, now).ok();
        world.step(&inbox.updates(now, |number| Some(number.into())), |_| {});
    }
    let entities = world.picture().entities;
    assert!(
        entities.iter().all(|it| (it.x + it.y + it.altitude + it.heading + it.speed).is_finite()),
        "{entities:?}"
    );
}

#[test]
fn the_shortest_inputs_break_no_parser() {
    for parser in ["brain", "acmi", "dis"] {
        feed(parser, &[]);
        (0..=u8::MAX).for_each(|byte| feed(parser, &[byte]));
    }
}
