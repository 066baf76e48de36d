//! Who may call the workbench, and which files it may touch.

use crate::desk::*;
use crate::ui_client::*;
use serde_json::json;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

const CHASER: &str = "role wolf\ndo steer(herd.bearing)\n";

/// The status of the answer to a request that is written out in full.
fn status(ui: &Ui, request: &str) -> u16 {
    let (mut stream, mut line) = (TcpStream::connect(&ui.address).unwrap(), String::new());
    stream.write_all(request.replace('\n', "\r\n").as_bytes()).unwrap();
    BufReader::new(stream).read_line(&mut line).unwrap();
    line[9..12].parse().unwrap()
}

#[test]
fn it_listens_on_the_loopback_and_says_when_the_port_is_taken() {
    let desk = Desk::new();
    let mut ui = Ui::start(&desk, "");
    let port = ui.address.strip_prefix("127.0.0.1:").unwrap();
    assert_says(&desk.error(&format!("ui --port {port}")), &format!("port {port} is in use"));
    assert_says(&desk.error("ui hutn"), "did you mean `hunt`?");
    desk.write("bad.toml", "world = \"air\"\nduration = 3\n");
    assert_eq!(desk.error("ui bad.toml")["line"], 2);
    if cfg!(unix) {
        std::process::Command::new("sh")
            .args(["-c", &format!("kill -INT {}", ui.process.id())])
            .status()
            .unwrap();
        let mut more = String::new();
        ui.process.stdout.take().unwrap().read_to_string(&mut more).unwrap();
        assert_eq!((ui.process.wait().unwrap().code(), more.as_str()), (Some(0), ""));
    }
}

#[test]
fn only_its_own_page_can_call_it() {
    let desk = Desk::new();
    let ui = Ui::start(&desk, "");
    let (own, query) = (&ui.address, &ui.query);
    let post = |headers: &str| {
        status(&ui, &format!("POST /api/catalog{query} HTTP/1.1\n{headers}\ncontent-length: 2\n\n{{}}"))
    };
    let as_json = |headers: &str| post(&format!("{headers}\ncontent-type: application/json"));
    assert_eq!(as_json(&format!("host: {own}\norigin: http://{own}")), 200);
    assert_eq!(as_json("host: localhost:8000\norigin: http://localhost:8000"), 200, "through a tunnel");
    for origin in [
        "http://other.test",
        "null",
        "http://127.0.0.1:1",
        &format!("https://{own}"),
        &format!("http://{own}.test"),
    ] {
        assert_eq!(as_json(&format!("host: {own}\norigin: {origin}")), 403, "{origin}");
    }
    for host in ["other.test", "127.0.0.1.test", "localhost:80.test", ""] {
        assert_eq!(as_json(&format!("host: {host}\norigin: http://{host}")), 403, "{host}");
        assert_eq!(status(&ui, &format!("GET /{query} HTTP/1.1\nhost: {host}\n\n")), 403, "{host}");
    }
    assert_eq!(post(&format!("host: {own}\ncontent-type: text/plain")), 415, "as a form would send it");
    assert_eq!(ui.get("/api/catalog").status(), 405);
    assert_eq!(ui.get("/").headers()["x-frame-options"], "DENY");
}

#[test]
fn it_answers_nothing_without_its_token() {
    let desk = Desk::new();
    desk.ok(&format!("evolve --out search {SMALL}"));
    let (earlier, ui) = (Ui::start(&desk, "").query.clone(), Ui::start(&desk, ""));
    let answer = ui.ok("search/status", json!({ "folder": "search" }));
    let for_reports = format!("?token={}", answer["report_token"].as_str().unwrap());
    let ask = |request: &str, query: &str| {
        let head = format!("host: {}\ncontent-type: application/json\ncontent-length: 2", ui.address);
        status(&ui, &format!("{request}{query} HTTP/1.1\n{head}\n\n{{}}"))
    };
    for request in ["GET /", "GET /web/dom", "GET /report/search/report.html", "POST /api/catalog"] {
        assert_eq!(ask(request, &ui.query), 200, "{request}");
        for query in ["", "?token=", &earlier, &ui.query[..ui.query.len() - 1]] {
            assert_eq!(ask(request, query), 403, "{request}{query}");
        }
        assert_eq!(ask(request, &for_reports), if request.contains("report") { 200 } else { 403 });
    }
    assert_eq!(ask("GET /nothing", ""), 403);
    assert!(!ui.get("/").headers().contains_key("set-cookie"), "it would go to every port");
}

#[test]
fn a_large_request_is_refused_and_a_stalled_one_holds_nothing_up() {
    let desk = Desk::new();
    let ui = Ui::start(&desk, "");
    let head = format!(
        "POST /api/brain/check{} HTTP/1.1\nhost: {}\ncontent-type: application/json\n",
        ui.query, ui.address
    );
    assert_eq!(status(&ui, &format!("{head}content-length: 8388609\n\n")), 413);
    assert_eq!(
        status(&ui, &format!("{head}transfer-encoding: chunked\n\n900000\n{}", " ".repeat(0x80_0001))),
        413
    );
    let _stalled: Vec<TcpStream> = (0..20)
        .map(|_| {
            let mut stream = TcpStream::connect(&ui.address).unwrap();
            stream
                .write_all(format!("{head}content-length: 99\n\n{{").replace('\n', "\r\n").as_bytes())
                .unwrap();
            stream
        })
        .collect();
    assert_eq!(ui.digest(&ui.run("hunt", "")), desk.ok("run hunt")["digest"]);
}

#[test]
fn runs_that_tabs_left_behind_are_dropped() {
    let desk = Desk::new();
    let ui = Ui::start(&desk, "");
    let (left, watched) = (ui.run("hunt", ""), ui.run("hunt", "tick_limit = 5"));
    for _ in 0..20 {
        ui.run("hunt", "");
        ui.finish(&watched);
    }
    assert_says(&ui.error("run/frames", json!({ "run": left, "frame": 0 })), "keeps the latest 16");
}

#[cfg(unix)]
#[test]
fn nothing_leads_out_of_its_folder() {
    let desk = Desk::new();
    desk.write("out/wolf.spar", CHASER);
    desk.write("out/hunt.toml", "world = \"hunt\"\n");
    desk.ok("run hunt --set tick_limit=3 --record out/run.jsonl");
    desk.write("in/sub/wolf.spar", CHASER);
    desk.write("in/sub/inside.toml", "world = \"hunt\"\nwolf.brain = \"../sub/wolf.spar\"\n");
    desk.write("in/names.toml", "world = \"hunt\"\nwolf.brain = \"../out/wolf.spar\"\n");
    desk.ok(&format!("evolve --out in/search {SMALL}"));
    std::fs::remove_file(desk.path("in/search/.lock")).unwrap();
    let links = [
        ("out/wolf.spar", "in/link.spar"),
        ("out/new.spar", "in/dangling.spar"),
        ("out/wolf.spar", "in/search/.lock"),
        ("out", "in/door"),
        ("out", "in/games"),
        ("out", "in/runs"),
        ("out", "in/.sparrer-drafts"),
        ("out", "in/recordings"),
    ];
    for (target, link) in links {
        std::os::unix::fs::symlink(desk.path(target), desk.path(link)).unwrap();
    }
    let (before, ui) = (desk.snapshot("out"), Ui::start(&desk, "in"));
    let refused =
        |name: &str, question| assert_says(&ui.error(name, question), "outside the workbench's folder");
    let run = ui.run("sub/inside.toml", "");
    let absolute = desk.path("out").display().to_string();
    for out in ["../out", "sub/../../out", "door", &absolute] {
        let [brain, scenario] = ["wolf.spar", "hunt.toml"].map(|name| format!("{out}/{name}"));
        refused("run/start", json!({ "scenario": scenario, "seed": 1 }));
        refused(
            "run/start",
            json!({ "scenario": "hunt", "seed": 1, "sides": { "wolf": { "brain": brain } } }),
        );
        refused(
            "run/start",
            json!({ "scenario": "hunt", "seed": 1, "settings": format!("wolf.1.brain = {brain:?}") }),
        );
        refused("run/open", json!({ "name": format!("{out}/run.jsonl") }));
        refused(
            "run/change",
            json!({ "run": run, "frame": 0, "seats": [0], "change": { "brain": { "name": brain } } }),
        );
        refused("brain/save", json!({ "name": format!("{out}/new.spar"), "text": "" }));
        refused("search/status", json!({ "folder": out }));
        for settings in [
            format!("baseline = {brain:?}"),
            format!("scenario = {scenario:?}"),
            format!("first_population = [{out:?}]"),
        ] {
            let error = ui.error("search/start", json!({ "experiment": "hunt", "settings": settings }));
            assert!(
                error["message"].as_str().unwrap().contains("outside") && error["file"] != "runs",
                "{error}"
            );
        }
        assert!(ui.ok("brain/read", json!({ "name": brain })).is_null());
    }
    refused("run/start", json!({ "scenario": "names.toml", "seed": 1 }));
    for link in ["link.spar", "dangling.spar"] {
        refused("brain/save", json!({ "name": link, "text": "" }));
    }
    refused("drafts/keep", json!({ "key": "a", "at": 1, "value": "text" }));
    refused("run/save", json!({ "run": run }));
    refused("search/start", json!({ "experiment": "hunt", "settings": "" }));
    refused("search/resume", json!({ "folder": "search" }));
    let game = ui.ok("game/start", json!({ "staging": { "scenario": "hunt", "seed": 1 }, "seat": "wolf.1" }));
    refused("game/end", json!({ "game": game["game"], "saves": true }));
    assert_says(&ui.error("brain/save", json!({ "name": "names.toml", "text": "" })), "must end in .spar");
    for path in [
        "/report/door/wolf.spar",
        "/report/sub/wolf.spar",
        "/report/..%2Fout%2Fwolf.spar",
        "/web/..%2Fnames.toml",
    ] {
        assert_eq!(ui.get(path).status(), 404, "{path}");
    }
    assert!(
        ui.get("/report/search/report.html").headers()["content-security-policy"]
            .as_bytes()
            .starts_with(b"sandbox")
    );
    let catalog = ui.ok("catalog", json!({})).to_string();
    assert!(
        catalog.contains("sub/wolf.spar") && !catalog.contains("link.spar") && !catalog.contains("door/"),
        "{catalog}"
    );
    assert_eq!(desk.snapshot("out"), before);
}

#[test]
fn a_saved_brain_keeps_its_form_and_never_overwrites_a_change() {
    let desk = Desk::new();
    let ui = Ui::start(&desk, "");
    let text = "role wolf # né\n\tparam k = 1 in 0 .. 2\t# kept\ndo steer(k * herd.bearing)\n";
    let forms: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.replacen('\n', "\r", 1).into(),
        |text| {
            format!("\u{feff}{}", text.replace('\n', "\r\n"))
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    desk.write("w.spar", b"role wolf\n\0");
    assert_eq!(ui.error("brain/read", json!({ "name": "w.spar" }))["file"], "w.spar");
    for form in forms {
        desk.write("w.spar", form(&text.replace("\t# kept\n", "\t# kept\n\n")));
        let run = ui.run("hunt", "wolf.brain = \"w.spar\"");
        ui.change(&run, 0, &[0], param("k", 0.5));
        let open = ui.ok("brain/running", json!({ "run": run, "frame": 0, "seat": 0 }));
        let tuned =
            ui.ok("brain/with-params", json!({ "run": run, "frame": 0, "seat": 0, "text": open["text"] }));
        let save = json!({ "name": "w.spar", "text": tuned, "version": open["version"] });
        ui.ok("brain/save", save.clone());
        let saved = std::fs::read(desk.path("w.spar")).unwrap();
        let expected = form(&text.replace("k = 1", "k = 0.5").replace("\t# kept\n", "\t# kept\n\n"));
        assert!(saved == expected, "{:?}", String::from_utf8_lossy(&saved));

        desk.write("w.spar", CHASER);
        assert_says(&ui.error("brain/save", save), "changed outside the workbench");
        assert_says(&ui.error("brain/save", json!({ "name": "w.spar", "text": "" })), "exists already");
        assert_eq!(desk.read("w.spar"), CHASER);
    }
}
