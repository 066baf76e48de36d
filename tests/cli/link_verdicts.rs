//! What is made of a side that others fly: how its rules are judged, and what a rule base learns from it.

use crate::desk::*;
use crate::link::{Linked, next_state, order, peer};
use serde_json::Value;
use sparrer_interop::dis::{Burst, EntityId, EntityState, Pdu, Timestamp, encode};

const GRADED: &str = r#"
world = "air"
duration_s = 5
dis.wait_for_start = true
red = { count = 1, missiles = 0, brain = "idle" }
[blue]
measure = "blue.breaches == 0"
rules.hold_fire = { on = "fire", holds = "false" }
"#;

/// A Blue aircraft so many nautical miles ahead of ours, and flying as that does.
pub fn ahead_of(ours: &EntityState, number: u16, miles: f64) -> EntityState {
    let position = ours.position + ours.attitude().x_axis * miles * 1852.0;
    EntityState {
        id: EntityId([1, 1, number]),
        force: 1,
        position,
        appearance: 0,
        velocity: ours.attitude().x_axis * 200.0,
        ..ours.clone()
    }
}

fn shot(shooter: &EntityState, target: EntityId, event: u16) -> Burst {
    Burst {
        shooter: shooter.id,
        target,
        event: EntityId([1, 1, event]),
        position: shooter.position,
        ..Burst::default()
    }
}

/// It hears these PDUs while it waits for its start, and then nothing more.
pub fn fly(desk: &Desk, flags: &str, heard: impl Fn(&EntityState) -> Vec<Pdu>) -> (Value, String) {
    let socket = peer();
    let link = Linked::start(desk, &socket, &format!("{flags} --speed 100"));
    let datagrams =
        heard(&next_state(&socket, |_| true)).into_iter().map(|pdu| encode(&pdu, 7, 1, Timestamp(0)));
    datagrams.chain([order(0)]).for_each(|datagram| drop(socket.send_to(&datagram, link.address())));
    link.end()
}

fn shots_from(miles: f64, are_aimed: &[bool]) -> impl Fn(&EntityState) -> Vec<Pdu> {
    move |ours| {
        let theirs = ahead_of(ours, 1, miles);
        let target = |is_aimed: &bool| if *is_aimed { ours.id } else { EntityId::NONE };
        let shots = are_aimed
            .iter()
            .zip(1..)
            .map(|(is_aimed, event)| Pdu::Fire(shot(&theirs, target(is_aimed), event)));
        [Pdu::EntityState(theirs.clone())].into_iter().chain(shots).collect()
    }
}

fn verdict(ended: &Value) -> [Option<f64>; 3] {
    ["blue.shots", "blue.breaches", "blue.success"].map(|name| ended["metrics"][name].as_f64())
}

#[test]
fn the_outside_side_is_judged_by_its_shots_and_its_places() {
    let desk = Desk::new();
    desk.write("graded.toml", GRADED);
    assert_eq!(verdict(&fly(&desk, "graded.toml", shots_from(30.0, &[])).0), [0.0, 0.0, 1.0].map(Some));
    let (ended, log) = fly(&desk, "graded.toml --record a.jsonl", shots_from(30.0, &[true, false]));
    assert_eq!(verdict(&ended), [2.0, 2.0, 0.0].map(Some));
    assert!(log.contains("an outside aircraft breaks the rule `hold_fire`"), "{log}");
    assert_eq!(
        verdict(&serde_json::from_str(desk.read("a.jsonl").lines().last().unwrap()).unwrap()),
        verdict(&ended)
    );

    let flags = "graded.toml --set 'blue.rules.hold_fire.holds=target.range < 20 nm' --set 'blue.rules.low=self.altitude < 90000 ft'";
    assert_eq!(
        [10.0, 30.0].map(|miles| verdict(&fly(&desk, flags, shots_from(miles, &[true])).0)[1]),
        [Some(0.0), Some(1.0)]
    );
    let too_high = "graded.toml --set 'blue.rules.low=self.altitude < 100 ft'";
    assert_eq!(verdict(&fly(&desk, too_high, shots_from(10.0, &[])).0)[1], Some(1.0));
}

#[test]
fn what_cannot_be_judged_is_named_and_gives_no_figure() {
    let desk = Desk::new();
    desk.write("graded.toml", GRADED);
    let (ended, log) =
        fly(&desk, "graded.toml --set 'blue.rules.bingo=self.fuel > 0.1'", shots_from(30.0, &[]));
    assert_eq!(verdict(&ended)[2], None);
    for words in
        ["rule `bingo` (self.fuel > 0.1) cannot be judged", "measure (`blue.breaches == 0`) cannot be judged"]
    {
        assert_eq!(
            [&log, &ended["warnings"].to_string()].map(|text| text.matches(words).count()),
            [1, 1],
            "{log}"
        );
    }

    desk.ok("run duel --set duration_s=5 --record flight.acmi");
    let flown = desk.ok("run graded.toml --set outside.tracks=flight.acmi");
    assert_eq!(verdict(&flown), [Some(0.0), None, None]);
    assert!(flown["warnings"].to_string().contains("rule `hold_fire` (on fire, false) cannot be judged"));
    assert_says(
        &desk.error("link graded.toml --set red.measure=blue.reported"),
        "`blue.reported` is not known",
    );
}

#[test]
fn only_a_fight_that_we_took_part_in_teaches() {
    let desk = Desk::new();
    let flags =
        "duel --brain fighter-rules --adapt trainee --set duration_s=40 --set dis.wait_for_start=true";
    let learned =
        |heard: &dyn Fn(&EntityState) -> Vec<Pdu>| fly(&desk, flags, heard).0["adapted"]["won"].as_f64();
    assert_eq!(learned(&shots_from(100.0, &[])), None, "the peer goes silent before contact");
    assert_eq!(learned(&shots_from(15.0, &[true])), None, "it goes silent in the fight");
    let shot_down = |ours: &EntityState| {
        let theirs = ahead_of(ours, 1, 15.0);
        vec![
            Pdu::Detonation(Burst { result: Burst::IMPACT, ..shot(&theirs, ours.id, 1) }),
            Pdu::EntityState(theirs),
        ]
    };
    assert_eq!(learned(&shot_down), Some(0.0));

    for fights_too in [false, true] {
        let socket = peer();
        let link = Linked::start(
            &desk,
            &socket,
            &format!("{flags} --speed 50 --set dis.timeout_s=100 --set red.missiles=0"),
        );
        let ours = next_state(&socket, |_| true);
        let tell = |pdu: Pdu| socket.send_to(&encode(&pdu, 7, 1, Timestamp(0)), link.address()).unwrap();
        let far = ahead_of(&ours, 2, 100.0);
        for pdu in shots_from(30.0, &[true])(&ours).into_iter().filter(|_| fights_too) {
            tell(pdu);
        }
        tell(Pdu::EntityState(far.clone()));
        socket.send_to(&order(0), link.address()).unwrap();
        next_state(&socket, |state| state.position.distance(ours.position) > 500.0);
        tell(Pdu::EntityState(EntityState { appearance: EntityState::DESTROYED, ..far }));
        let ended = link.end().0;
        assert_eq!((&ended["metrics"]["red.won"], &ended["adapted"]["won"]), (&1.0.into(), &Value::Null));
    }
}
