//! Friends, neutrals and radar locks over the link.

use crate::desk::*;
use crate::link::{Linked, next_state, order, peer};
use crate::link_verdicts::{ahead_of, fly};
use serde_json::Value;
use sparrer_interop::dis::{Beam, Emission, EntityId, EntityState, Pdu, unpack};

const WAITING: &str = "world = \"air\"\nduration_s = 10\ndis.wait_for_start = true\nred.count = 1\n";

/// It keeps what it has sensed in memories, which the recording's traces show.
const WATCHER: &str = "role fighter
memory hostile = 0 next max(hostile, count(it for it in hostiles))
memory neutral = 0 next max(neutral, count(it for it in neutrals))
memory friendly = 0 next max(friendly, count(it for it in allies))
memory locked = 0 next if(spike.known, 1, locked)
do fly(self.heading, self.speed)
";

fn sensed(desk: &Desk, heard: impl Fn(&EntityState) -> Vec<Pdu>) -> String {
    desk.write("s.toml", WAITING);
    desk.write("watcher.spar", WATCHER);
    let (ended, _) = fly(desk, "s.toml --brain watcher.spar --record s.jsonl", heard);
    let text = desk.read(ended["recordings"][0].as_str().unwrap());
    let frame: Value = serde_json::from_str(text.lines().rev().nth(2).unwrap()).unwrap();
    frame["seats"][0]["trace"]["memories"].to_string()
}

#[test]
fn friends_neutrals_and_hostiles_are_told_apart_and_only_a_tracking_beam_is_a_lock() {
    let with_beam = |function: u8| {
        move |ours: &EntityState| {
            let forces = [1, 2, 2, 3, 3, 3].into_iter().zip(1..);
            let others = forces.map(|(force, number)| EntityState {
                force,
                ..ahead_of(ours, number, 10.0 + f64::from(number))
            });
            let beam = Beam { number: 1, function, targets: vec![ours.id], ..Beam::default() };
            let emission =
                Emission { id: EntityId([1, 1, 1]), radars: vec![(1, vec![beam])], ..Emission::default() };
            others.map(Pdu::EntityState).chain([Pdu::Emission(emission)]).collect()
        }
    };
    let desk = Desk::new();
    let memories = |locked: f64| {
        serde_json::json!([["hostile", 1.0], ["neutral", 3.0], ["friendly", 2.0], ["locked", locked]])
            .to_string()
    };
    assert_eq!(sensed(&desk, with_beam(Beam::SEARCH)), memories(0.0));
    assert_eq!(sensed(&desk, with_beam(Beam::TRACKING)), memories(1.0));
}

#[test]
fn it_sends_its_neutrals_as_such_and_its_lock_before_it_fires() {
    let (desk, socket) = (Desk::new(), peer());
    desk.write(
        "s.toml",
        format!("{WAITING}[groups.liner]\nside = \"neutral\"\nroute_nm = [[0, 50], [0, 90]]\n"),
    );
    let link = Linked::start(&desk, &socket, "s.toml --speed 100 --set duration_s=30");
    let ours = next_state(&socket, |state| state.force == 2);
    assert_eq!(next_state(&socket, |state| state.force == 3).marking, "liner");
    let target = ahead_of(&ours, 1, 6.0);
    let state = sparrer_interop::dis::encode(
        &Pdu::EntityState(target.clone()),
        7,
        1,
        sparrer_interop::dis::Timestamp(0),
    );
    [state, order(0)].iter().for_each(|datagram| drop(socket.send_to(datagram, link.address())));
    let mut buffer = [0; 2048];
    let lock = loop {
        let length = socket.recv(&mut buffer).unwrap();
        match unpack(&buffer[..length], Some(1)).next().unwrap().unwrap().pdu {
            Pdu::Emission(emission) if emission.radars[0].1.iter().any(Beam::is_lock) => break emission,
            Pdu::Fire(_) => panic!("it fired with no lock"),
            _ => {}
        }
    };
    assert_eq!((lock.id, &lock.radars[0].1[1].targets[..]), (ours.id, &[target.id][..]));
    link.end();
}

#[test]
fn a_ladder_is_rated_before_the_exercise_and_learns_from_it() {
    let desk = Desk::new();
    let near = "duration_s = 60\nred.start_nm = [9, 0]\nblue = { count = 1, start_nm = [-9, 0] }";
    desk.write("s.toml", WAITING.replace("duration_s = 10", near) + "dis.timeout_s = 100\n");
    let (ended, _) = fly(&desk, "s.toml --adapt kim --target 0.5", |ours| {
        let theirs = ahead_of(ours, 1, 8.0);
        let shot = sparrer_interop::dis::Burst {
            shooter: theirs.id,
            target: ours.id,
            position: theirs.position,
            ..Default::default()
        };
        vec![Pdu::EntityState(theirs), Pdu::Fire(shot)]
    });
    assert_eq!(ended["adapted"]["encounters"], 1, "{ended}");
    assert!(desk.read("kim/report.html").contains("Progress of kim"));
}
