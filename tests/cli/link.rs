//! Links on loopback, against each other and against scripted peers.

use crate::desk::*;
use serde_json::Value;
use sparrer_interop::dis::{Burst, Control, EntityId, EntityState, Pdu, Timestamp, encode, unpack};
use sparrer_world::Seed;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream, UdpSocket};
use std::process::{Child, ChildStderr, Stdio};
use std::time::{Duration, Instant, UNIX_EPOCH};

pub struct Linked {
    pub child: Child,
    log: BufReader<ChildStderr>,
    /// The addresses that it has printed; its own is the last.
    addresses: Vec<SocketAddr>,
}

pub fn peer() -> UdpSocket {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
    socket
}

impl Linked {
    pub fn start(desk: &Desk, peer: &UdpSocket, flags: &str) -> Linked {
        let line = format!("link {flags} --json --listen 127.0.0.1:0 --send {}", peer.local_addr().unwrap());
        Linked::of(desk.command(&line))
    }

    pub fn of(mut command: std::process::Command) -> Linked {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut log, mut addresses) = (BufReader::new(child.stderr.take().unwrap()), Vec::new());
        for line in (&mut log).lines().map(Result::unwrap) {
            assert!(!line.starts_with("error"), "{line}");
            addresses.extend(line.rsplit(' ').next().unwrap().parse::<SocketAddr>());
            if line.contains("listening on") {
                break;
            }
        }
        Linked { child, log, addresses }
    }

    pub fn address(&self) -> SocketAddr {
        *self.addresses.last().unwrap()
    }

    pub fn end(self) -> (Value, String) {
        self.end_with(0)
    }

    pub fn end_with(mut self, code: i32) -> (Value, String) {
        let mut log = String::new();
        self.log.read_to_string(&mut log).unwrap();
        let output = self.child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(code), "{log}");
        (serde_json::from_slice(&output.stdout).unwrap(), log)
    }
}

/// 0 starts or resumes, 1 freezes and 2 ends.
pub fn order(reason: u8) -> Vec<u8> {
    sent(Control { to: EntityId([EntityId::ALL; 3]), reason, ..Control::default() })
}

fn sent(control: Control) -> Vec<u8> {
    encode(&if control.reason == 0 { Pdu::Start(control) } else { Pdu::Stop(control) }, 6, 1, Timestamp(0))
}

pub fn next_state(socket: &UdpSocket, is_wanted: impl Fn(&EntityState) -> bool) -> EntityState {
    let mut buffer = [0; 2048];
    loop {
        let length = socket.recv(&mut buffer).unwrap();
        match unpack(&buffer[..length], Some(1)).next().unwrap().unwrap().pdu {
            Pdu::EntityState(state) if is_wanted(&state) => return state,
            _ => {}
        }
    }
}

/// Passes datagrams between two links until both are silent. Of each kind of harm, it does this share.
fn relay(socket: &UdpSocket, ends: [SocketAddr; 2], share: f64) -> [usize; 3] {
    socket.set_read_timeout(Some(Duration::from_secs(2))).unwrap();
    let (mut buffer, mut held, mut harmed) = ([0; 2048], [None, None], [0; 3]);
    for count in 0.. {
        let Ok((length, from)) = socket.recv_from(&mut buffer) else { break };
        let (way, harm) = (usize::from(from == ends[0]), (Seed(1).at(count).fraction() / share) as usize);
        let mut sent = vec![buffer[..length].to_vec(); *[0, 2].get(harm).unwrap_or(&1)];
        let earlier = std::mem::replace(&mut held[way], if harm == 2 { sent.pop() } else { None });
        sent.iter().chain(&earlier).for_each(|datagram| drop(socket.send_to(datagram, ends[way])));
        harmed.get_mut(harm).into_iter().for_each(|count| *count += 1);
    }
    harmed
}

#[test]
fn two_links_fight_four_against_four_and_agree_on_the_losses_also_on_a_bad_network() {
    let fight = |share: f64| {
        let (desk, socket) = (Desk::new(), peer());
        let flags = "air --speed 60 --set dis.wait_for_start=true";
        let links = [
            format!("{flags} --tactic aggressive --record red.jsonl"),
            format!("{flags} --side blue --seed 2 --record blue.acmi"),
        ];
        let links = links.map(|flags| Linked::start(&desk, &socket, &flags));
        let ends = [0, 1].map(|side| links[side].address());
        ends.iter().for_each(|end| drop(socket.send_to(&order(0), end)));
        assert!(relay(&socket, ends, share).iter().all(|count| (*count > 100) == (share > 0.0)));

        let [red, blue] = links.map(|link| link.end().0);
        let lost = |ended: &Value| {
            ended["lost"]
                .as_array()
                .unwrap()
                .iter()
                .map(Value::to_string)
                .collect::<std::collections::BTreeSet<_>>()
        };
        assert!(lost(&red) == lost(&blue) && !lost(&red).is_empty(), "{red}\n{blue}");
        for metric in ["duration_s", "red.losses", "blue.losses", "red.won"] {
            assert_eq!(red["metrics"][metric], blue["metrics"][metric]);
        }
        assert_eq!(
            desk.ok("inspect red.jsonl")["properties"]["digest"],
            red["digest"],
            "the recording is the run played again"
        );
        assert_eq!(desk.read("blue.acmi").matches("Event=Destroyed").count(), lost(&red).len());
    };
    std::thread::scope(|scope| {
        [0.0, 0.05].into_iter().for_each(|share| drop(scope.spawn(move || fight(share))))
    });
}

#[test]
fn at_real_speed_it_takes_no_less_than_its_duration_and_leaves_the_exercise() {
    let (desk, socket, began) = (Desk::new(), peer(), Instant::now());
    let link = Linked::start(&desk, &socket, "duel --set duration_s=2 --set dis.version=6 --set dis.site=9");
    let first = next_state(&socket, |_| true);
    let last = next_state(&socket, |state| state.looks(EntityState::DEACTIVATED));
    assert!(began.elapsed() >= Duration::from_secs(2));
    assert_eq!((first.id, first.force, first.marking.as_str()), (EntityId([9, 1, 1]), 2, "red.1"));
    assert!((first.position.distance(last.position) - 2.0 * first.velocity.length()).abs() < 30.0);
    assert!(link.end().1.contains("nothing was received"));
}

#[test]
fn it_freezes_resumes_and_ends_when_it_is_told_and_counts_what_it_drops() {
    let (desk, socket) = (Desk::new(), peer());
    let link =
        Linked::start(&desk, &socket, "duel --speed 20 --set duration_s=2000 --set dis.max_entities=5");
    let tell =
        |datagram: &[u8]| assert_eq!(socket.send_to(datagram, link.address()).unwrap(), datagram.len());
    let is_frozen = |state: &EntityState| state.looks(EntityState::FROZEN);
    tell(&order(1));
    let [frozen, still] = [0, 1].map(|_| next_state(&socket, is_frozen));
    assert_eq!(frozen, still);

    let visitor = |number: u16| {
        encode(
            &Pdu::EntityState(EntityState { id: EntityId([1, 1, number]), force: 1, ..frozen.clone() }),
            7,
            1,
            Timestamp(0),
        )
    };
    (1..144).for_each(|length| tell(&visitor(1)[..length]));
    // Its heartbeats pace the sending, so that no system's buffer overflows.
    next_state(&socket, is_frozen);
    (1..=8).for_each(|number| tell(&visitor(number)));
    tell(&[visitor(1), vec![0; 1000]].concat());
    tell(&[7; 60_000]);
    tell(b"hello");
    tell(&order(0));
    let moving = [0, 1].map(|_| next_state(&socket, |state| !is_frozen(state)));
    assert!(moving[0].position.distance(frozen.position) < 100.0 && moving[1].position != frozen.position);
    tell(&order(2));

    let (ended, log) = link.end();
    assert_eq!(
        (&ended["ended_by"], &ended["received"], &ended["peak_entities"]),
        (&"stopped".into(), &157.into(), &5.into())
    );
    assert_eq!(
        [&ended["dropped_by"]["cut"], &ended["dropped_by"]["too_many"], &ended["dropped_by"]["padding"]],
        [144, 3, 1]
    );
    let told = [log, ended["warnings"].to_string()].map(|text| text.matches("is shorter than").count());
    assert_eq!(told, [1, 1]);
}

#[test]
fn a_hit_just_before_the_end_counts_and_an_order_for_one_entity_does_not() {
    let (desk, socket) = (Desk::new(), peer());
    let link = Linked::start(&desk, &socket, "duel --set dis.wait_for_start=true --record a.jsonl");
    let ours = next_state(&socket, |_| true);
    let shooter = EntityId([1, 1, 1]);
    let hit = Burst {
        shooter,
        target: ours.id,
        munition: EntityId::NONE,
        event: shooter,
        position: ours.position,
        velocity: ours.position * 0.0,
        ty: ours.ty,
        range: 0.0,
        result: Burst::IMPACT,
    };
    let for_one = sent(Control { to: ours.id, reason: 2, ..Control::default() });
    for datagram in [for_one, encode(&Pdu::Detonation(hit), 7, 1, Timestamp(0)), order(2)] {
        socket.send_to(&datagram, link.address()).unwrap();
    }
    let ended = link.end().0;
    assert_eq!(
        (&ended["lost"][0], &ended["dropped_by"]["one_entity"]),
        (&ours.id.to_string().into(), &1.into())
    );
}

#[test]
fn an_order_for_later_outlasts_other_orders() {
    let (desk, socket) = (Desk::new(), peer());
    let link = Linked::start(&desk, &socket, "duel --set duration_s=25");
    let due = UNIX_EPOCH.elapsed().unwrap().as_secs_f64() + 1.0;
    let at = |due: f64, reason| {
        let when = ((due / 3600.0) as i32, Timestamp::relative(due % 3600.0));
        sent(Control { to: EntityId([EntityId::ALL; 3]), when, reason, ..Control::default() })
    };
    for datagram in [at(due, 2), at(due + 600.0, 0), order(0), at(f64::MAX, 0), at(-1e13, 0)] {
        socket.send_to(&datagram, link.address()).unwrap();
    }
    assert_eq!(link.end().0["ended_by"], "stopped");
}

#[test]
fn a_viewer_who_joins_late_gets_a_whole_recording() {
    let (desk, socket) = (Desk::new(), peer());
    let link = Linked::start(&desk, &socket, "air --speed 20 --set duration_s=2000 --tacview 0");
    (0..20).for_each(|_| drop(next_state(&socket, |_| true)));
    let mut viewer = BufReader::new(TcpStream::connect(link.addresses[0]).unwrap());
    viewer.get_mut().write_all(b"XtraLib.Stream.0\nTacview.RealTimeTelemetry.0\nviewer\n0\0").unwrap();
    viewer.skip_until(0).unwrap();
    let records: Vec<_> = tacview::Parser::new(viewer).unwrap().take(40).map(Result::unwrap).collect();
    socket.send_to(&order(2), link.address()).unwrap();
    link.end();
    let updates: Vec<String> = records
        .iter()
        .filter(|record| matches!(record, tacview::record::Record::Update(_)))
        .map(|update| format!("{update:?}"))
        .collect();
    assert!(
        (0..4).all(|seat| updates[seat].contains(&format!("red.{}", seat + 1)))
            && !updates[4].contains("red."),
        "{updates:?}"
    );
}

/// Each is refused before a socket is opened, but for the last.
#[test]
fn what_cannot_work_is_refused() {
    let (desk, taken) = (Desk::new(), peer());
    let cases = [
        ("hunt".into(), "only the air world"),
        ("air --brain blue=fighter".into(), "--side blue"),
        ("air --set dis.aircraft_type=1.2.3".into(), "seven numbers"),
        ("air --record fight.txt".into(), "cannot tell the format"),
        ("air --send 127.0.0.1:0".into(), "a port other than 0"),
        (format!("air --listen {0} --send {0}", taken.local_addr().unwrap()), "cannot listen"),
    ];
    cases
        .iter()
        .for_each(|(flags, words): &(String, _)| assert_says(&desk.error(&format!("link {flags}")), words));
}

#[test]
fn a_rule_base_learns_from_each_exercise_that_somebody_came_to() {
    let (desk, socket) = (Desk::new(), peer());
    let flags = "duel --speed 100 --set duration_s=150 --set red.rules.early=time<dt --set red.start_nm=[15,0] --set blue.start_nm=[-15,0]";
    let adapting = format!("{flags} --brain fighter-rules --adapt trainee --target 0.5");
    let alone = Linked::start(&desk, &socket, &format!("{adapting} --set duration_s=1")).end().0;
    assert_eq!(alone["adapted"], serde_json::json!({ "won": null, "encounters": 0 }));

    let socket = peer();
    let links = [format!("{adapting} --record red.jsonl"), format!("{flags} --side blue")];
    let links =
        links.map(|flags| Linked::start(&desk, &socket, &format!("{flags} --set dis.wait_for_start=true")));
    let ends = [0, 1].map(|side| links[side].address());
    ends.iter().for_each(|end| drop(socket.send_to(&order(0), end)));
    relay(&socket, ends, 0.0);
    let [red, _] = links.map(|link| link.end().0);
    assert_eq!(red["adapted"], serde_json::json!({ "won": red["metrics"]["red.won"], "encounters": 1 }));
    assert_eq!(red["metrics"]["red.breaches"], 1.0);
    assert!(desk.read("red.jsonl").contains("fighter-rules (encounter 1)"));
    let next = desk.ok("adapt duel --brain fighter-rules --out trainee --encounters 1");
    assert_eq!(next["encounters"], 2);
}

#[test]
#[cfg(target_os = "linux")]
fn a_signal_ends_it_and_keeps_its_recording() {
    for signals in ["kill -INT $0", "kill -TERM $0; kill -TERM $0 || true", "kill -HUP $0"] {
        let (desk, socket) = (Desk::new(), peer());
        let link = Linked::start(&desk, &socket, "duel --record a.jsonl");
        next_state(&socket, |_| true);
        std::process::Command::new("sh")
            .args(["-c", signals, &link.child.id().to_string()])
            .status()
            .unwrap();
        let (ended, _) = link.end();
        assert_eq!(ended["ended_by"], "interrupted");
        assert_eq!(desk.ok("inspect a.jsonl")["properties"]["digest"], ended["digest"]);
        let header: Value = serde_json::from_str(desk.read("a.jsonl").lines().next().unwrap()).unwrap();
        assert_eq!(header["last_tick"], ended["ticks"]);
    }
}
