//! An exercise cannot be flown again, so its recordings outlast a kill, a failing file and the next command.

use crate::desk::*;
use crate::link::{Linked, next_state, order, peer};
use serde_json::{Value, json};
use sparrer_interop::dis::{EntityId, EntityState, Pdu, Timestamp, encode};
use std::net::UdpSocket;
use std::time::Duration;

const FORMATS: [&str; 5] = ["jsonl", "csv", "acmi", "zip.acmi", "html"];

fn in_each_format(stem: &str) -> String {
    FORMATS.map(|format| format!("--record {stem}.{format}")).join(" ")
}

/// The time of the last frame. It fails if the file does not open.
fn reach_of(desk: &Desk, name: &str) -> f64 {
    if name.ends_with(".csv") {
        let rows = csv::Reader::from_path(desk.path(name)).unwrap().into_records().map(Result::unwrap);
        rows.last().unwrap()[0].parse::<f64>().unwrap() / 10.0
    } else if name.ends_with(".html") {
        let page = desk.read(name);
        let (times, rest) = page.split_once("\"times\":").unwrap().1.split_once(']').unwrap();
        assert!(rest.trim_end().ends_with("</html>"));
        times.rsplit([',', '[']).next().unwrap().parse().unwrap()
    } else {
        desk.ok(&format!("inspect {name}"))["last_s"].as_f64().unwrap()
    }
}

/// Sends a hostile twin of one of its aircraft, and waits until it has flown on for a while.
fn visit(link: &Linked, socket: &UdpSocket) {
    let visitor = EntityState { id: EntityId([1, 1, 1]), force: 1, ..next_state(socket, |_| true) };
    socket.send_to(&encode(&Pdu::EntityState(visitor.clone()), 7, 1, Timestamp(0)), link.address()).unwrap();
    next_state(socket, |state| state.position.distance(visitor.position) > 2000.0);
}

#[test]
fn all_that_has_happened_reaches_each_file_while_it_runs_and_a_kill_leaves_that() {
    let (desk, socket) = (Desk::new(), peer());
    let mut link = Linked::start(&desk, &socket, &format!("duel --speed 20 {}", in_each_format("a")));
    visit(&link, &socket);
    socket.send_to(&order(1), link.address()).unwrap();
    next_state(&socket, |state| state.looks(EntityState::FROZEN));
    // The world now stands still, so each file comes to the same last frame.
    let reaches = || FORMATS.map(|format| reach_of(&desk, &format!("a.{format}")));
    let settled = (0..300).find_map(|_| {
        std::thread::sleep(Duration::from_millis(100));
        Some(reaches()).filter(|all| all[0] > 5.0 && all.iter().all(|reach| *reach == all[0]))
    });
    link.child.kill().and_then(|()| link.child.wait()).unwrap();
    assert_eq!(Some(reaches()), settled);
    assert!(
        desk.read("a.acmi").contains("CallSign=1:1:1") && desk.read("a.html").contains("had not ended yet")
    );
}

/// `bench/run link_kills` does this 50 times at real speed, and measures what is lost.
#[test]
fn what_a_kill_leaves_opens_whenever_it_comes() {
    for milliseconds in [0, 7, 60, 250, 450] {
        let (desk, socket) = (Desk::new(), peer());
        let mut link = Linked::start(&desk, &socket, &format!("air --speed 100 {}", in_each_format("a")));
        std::thread::sleep(Duration::from_millis(milliseconds));
        link.child.kill().and_then(|()| link.child.wait()).unwrap();
        assert!(FORMATS.iter().all(|format| reach_of(&desk, &format!("a.{format}")) < 900.0));
    }
}

#[test]
fn no_command_replaces_an_exercise_and_the_same_link_flies_again() {
    let (desk, socket) = (Desk::new(), peer());
    let flags = format!("duel --speed 100 --set duration_s=3 {}", in_each_format("red"));
    let fly = || Linked::start(&desk, &socket, &flags).end().0["recordings"].clone();
    assert_eq!(fly(), json!(FORMATS.map(|format| format!("red.{format}"))));
    desk.write("theirs.acmi", "FileType=text/acmi/tacview\nFileVersion=2.2\n#0\n1,T=1|2|3\n");
    std::fs::copy(format!("{ROOT}/tests/fixtures/format-1/tuned-game.jsonl"), desk.path("game.jsonl"))
        .unwrap();
    let before = desk.snapshot(".");

    for name in before.keys() {
        assert_says(&desk.error(&format!("run duel --record {name}")), "cannot be made again");
    }
    for command in
        ["verify duel --set red.rules.early=time<dt --record", "compare duel ace --runs 2 --report"]
    {
        assert_says(&desk.error(&format!("{command} red.html")), "cannot be made again");
    }
    assert_eq!(fly(), json!(FORMATS.map(|format| format!("red-2.{format}"))));
    let after = desk.snapshot(".");
    assert!(before.iter().all(|(name, bytes)| after[name] == *bytes));
    assert!(FORMATS.iter().all(|format| reach_of(&desk, &format!("red-2.{format}")) >= 2.5));

    for duration in [1, 2] {
        desk.ok(&format!("run duel --set duration_s={duration} {}", in_each_format("run")));
    }
    assert!(FORMATS.iter().all(|format| reach_of(&desk, &format!("run.{format}")) >= 1.5));
}

#[test]
#[cfg(unix)]
fn a_file_that_cannot_grow_costs_neither_the_other_nor_the_result() {
    let (desk, socket) = (Desk::new(), peer());
    let mut command = std::process::Command::new("sh");
    let flags =
        "duel --speed 100 --set duration_s=60 --record a.jsonl --record a.acmi --json --listen 127.0.0.1:0";
    let line = format!("ulimit -f 128; exec \"$0\" link {flags} --send {}", socket.local_addr().unwrap());
    command.args(["-c", &line, SPARRER]).current_dir(desk.path("."));
    let (ended, log) = Linked::of(command).end_with(1);
    assert_says(&ended["errors"][0], "cannot write it");
    assert_eq!(
        (&ended["recordings"], &ended["metrics"]["duration_s"]),
        (&json!(["a.acmi"]), &Value::from(60.0))
    );
    assert_eq!(log.matches("it is tried again").count(), 1, "{log}");
    assert!(reach_of(&desk, "a.acmi") == 60.0 && (1.0..60.0).contains(&reach_of(&desk, "a.jsonl")));
}

#[test]
#[cfg(unix)]
fn a_recording_that_is_deleted_meanwhile_is_written_again() {
    let (desk, socket) = (Desk::new(), peer());
    let link = Linked::start(&desk, &socket, &format!("duel --speed 20 {}", in_each_format("out/a")));
    std::fs::rename(desk.path("out"), desk.path("bin")).unwrap();
    visit(&link, &socket);
    socket.send_to(&order(2), link.address()).unwrap();
    let duration = link.end().0["metrics"]["duration_s"].clone();
    assert!(FORMATS.iter().all(|format| reach_of(&desk, &format!("out/a.{format}")) == duration));
}
