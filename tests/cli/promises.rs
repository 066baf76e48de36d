//! Each name that users may rely on is a line of `tests/fixtures/promised.txt`, and must never disappear.
//! A new name is promised on purpose: `SPARRER_PROMISE=1` lets this test add it. Python's names have a test of their own.

use crate::desk::*;
use crate::stored::{TINY_IMITATION, desk_with_fixtures};
use serde_json::Value;
use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

/// Keys of these objects are a user's own names, or a foreign file's.
const OPEN_TABLES: [&str; 8] =
    ["settings", "properties", "counts", "dropped_by", "brains", "params", "scenario", "role"];

#[derive(Default)]
struct Names(BTreeSet<String>);

impl Names {
    fn add(&mut self, owner: &str, names: impl IntoIterator<Item = impl std::fmt::Display>) {
        self.0.extend(names.into_iter().map(|name| format!("{owner} {name}")));
    }

    fn add_keys(&mut self, owner: &str, path: &str, value: &Value) {
        value.as_array().into_iter().flatten().for_each(|item| self.add_keys(owner, path, item));
        for (key, inner) in value.as_object().into_iter().flatten() {
            self.add(owner, [format!("{path}{key}")]);
            // Metrics are listed once, as `run` gives them.
            let is_repeat = key == "metrics" && owner != "json run";
            if !OPEN_TABLES.contains(&key.as_str()) && !is_repeat {
                self.add_keys(owner, &format!("{path}{key}."), inner);
            }
        }
    }
}

fn commands_and_flags(desk: &Desk, names: &mut Names) {
    let help = |command: &str| {
        String::from_utf8(desk.command(&format!("{command} -h")).output().unwrap().stdout).unwrap()
    };
    let first_words = |text: &str, indent: &str| -> Vec<String> {
        let rows = text.lines().filter_map(|line| line.strip_prefix(indent)?.split(' ').next());
        rows.filter(|word| !word.is_empty()).map(String::from).collect()
    };
    let overview = help("");
    for command in
        first_words(overview.split("\n\n").find(|part| part.starts_with("Commands:")).unwrap(), "  ")
    {
        names.add("command", [&command]);
        let flags = first_words(&help(&command), "      ");
        names.add(&format!("flag {command}"), flags.iter().filter(|word| word.starts_with("--")));
    }
}

/// Functions, sensors, fields, actions, units and settings, each under its headings; and the built-ins.
fn reference(desk: &Desk, names: &mut Names) {
    let (mut section, mut table) = (String::new(), String::new());
    for line in desk.ok("reference")["markdown"].as_str().unwrap().lines() {
        let quoted = || line.split('`').skip(1).step_by(2);
        if let Some(heading) = line.strip_prefix("## ") {
            section = quoted().next().unwrap_or(heading.rsplit(' ').next().unwrap()).to_lowercase();
        } else if line.starts_with("| `") {
            names.add(&format!("{table} {section}"), quoted().take(1));
        } else if let Some(row) = line.strip_prefix("| ") {
            table = row.split(" |").next().unwrap().to_lowercase().replace(" of a ", "-");
        } else if line.contains("Its units are") {
            names.add(&format!("unit {section}"), quoted());
        }
    }
    let list = desk.ok("list");
    for category in ["scenarios", "brains", "experiments"] {
        let entries = list[category].as_array().unwrap().iter();
        names.add(&format!("built-in {category}"), entries.map(|entry| entry["name"].as_str().unwrap()));
    }
}

fn outputs(desk: &Desk, names: &mut Names) {
    // The link's datagrams go to this socket of our own.
    let peer = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    desk.write("tree.txt", "ARG0");
    let near = "--set red.start_nm=15,0 --set blue.start_nm=-15,0 --set duration_s=60";
    let lines = [
        "check chaser".into(),
        "run hunt --set tick_limit=2 --set sheep.brain=still --set sheep.count=2 --record hunt.jsonl --record hunt.csv".into(),
        format!("run duel {near} --record air.jsonl --record air.csv --set red.rules.a=self.fuel>0 --set red.measure=losses"),
        "compare hunt chaser chaser --runs 2 --set tick_limit=2".into(),
        "evolve old/rivals/experiment.toml --out found".into(),
        format!("explain mind-reader --scenario duel --runs 1 {near} --set duration_s=20"),
        format!("imitate old/recording.csv --brain wolf-sketch --set search.leaves=self.heading --set search.constants=false {TINY_IMITATION}"),
        format!("adapt duel --brain fighter-rules --encounters 1 {near}"),
        format!(
            "roster duel {near} --set roster.size=2 --set roster.population=8 --set roster.generations=1 --set roster.axes=push \
             --set roster.training_starts=2 --set roster.validation_starts=2 --set roster.test_starts=2"
        ),
        format!(
            "link duel --brain fighter-rules --adapt linked --set duration_s=1 --speed 50 --listen 127.0.0.1:0 --send {}",
            peer.local_addr().unwrap()
        ),
        "debrief air.jsonl --seat red.1".into(),
        "run old/mission.toml --set duration_s=1".into(),
        format!("adapt duel --brain fighter --target 0.5 --encounters 1 --out ladder {near}"),
        "inspect old/recording.acmi".into(),
        "inspect old/recording.acmi old/recording.jsonl".into(),
        "import tree.txt --role wolf --map old/import-map.txt".into(),
        "export chaser --out chaser.json".into(),
        "list".into(),
        "new duel".into(),
        "reference".into(),
        "reference --role wolf".into(),
        "completions bash".into(),
    ];
    for line in lines {
        names.add_keys(&format!("json {}", line.split(' ').next().unwrap()), "", &desk.ok(&line));
    }
    names.add("json schema", desk.ok("schema hunt").as_object().unwrap().keys());
    names.add_keys("json verify", "", &json_of(desk.command("verify old/scenario-rules.toml --runs 1"), 1));
    let mut ui =
        desk.command("ui --port 0 --json").stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let line = BufReader::new(ui.stdout.take().unwrap()).lines().next();
    ui.kill().and_then(|()| ui.wait()).unwrap();
    names.add_keys("json ui", "", &serde_json::from_str(&line.unwrap().unwrap()).unwrap());
}

/// What the commands above have written.
fn files(desk: &Desk, names: &mut Names) {
    for name in ["hunt.csv", "air.csv", "found/generations.csv"] {
        names.add(&format!("column {name}"), desk.read(name).lines().next().unwrap().split(','));
    }
    for line in desk.read("air.jsonl").lines().chain(desk.read("hunt.jsonl").lines()) {
        let line: Value = serde_json::from_str(line).unwrap();
        names.add_keys(&format!("jsonl {}", line["kind"].as_str().unwrap()), "", &line);
    }
    for folder in ["found", "ladder", "runs/adapt-seed1", "runs/imitate-seed1"] {
        let files =
            desk.snapshot(folder).into_keys().filter(|name| !name.starts_with('.') && !name.contains('/'));
        names.add(&format!("file {folder}"), files);
    }
}

#[test]
fn no_promised_name_is_gone_and_no_name_is_new_by_accident() {
    let (desk, mut today) = (desk_with_fixtures(), Names::default());
    [commands_and_flags, reference, outputs, files].iter().for_each(|add| add(&desk, &mut today));
    let path = format!("{ROOT}/tests/fixtures/promised.txt");
    let promised: BTreeSet<String> =
        std::fs::read_to_string(&path).unwrap().lines().map(String::from).collect();
    let gone: Vec<_> = promised.difference(&today.0).collect();
    assert!(gone.is_empty(), "these names were promised, and are gone: {gone:#?}");
    if std::env::var_os("SPARRER_PROMISE").is_some() {
        return std::fs::write(path, today.0.iter().map(|name| format!("{name}\n")).collect::<String>())
            .unwrap();
    }
    let new: Vec<_> = today.0.difference(&promised).collect();
    assert!(new.is_empty(), "to keep these names for good, run this test with SPARRER_PROMISE=1: {new:#?}");
}

/// It compiles only while the library's exports keep their names and types.
#[test]
fn the_librarys_exports_keep_their_types() {
    use sparrer::{Action, Failure, Options, Phase, Policy, Senses, Simulator, Status, World};
    type Done<T = ()> = Result<T, Failure>;
    struct Still;
    impl World for Still {
        fn sense(&mut self, senses: &mut Senses) -> Done {
            senses.set("herd.bearing", 0.5)
        }
        fn step(&mut self, _: &mut [Action]) -> Done<Phase> {
            Ok([Phase::Running, Phase::Ended, Phase::TimedOut][1])
        }
        fn measure(&mut self) -> Done<Vec<f64>> {
            Ok(vec![1.0])
        }
    }
    let _: fn(Vec<String>) -> u8 = sparrer::command_line;
    let _: fn(&mut Senses) -> Done = |senses| senses.add("list", 1_u32, &[("field", 1.0_f64)]);
    sparrer::register("still", |options: &Options| {
        let _: (Option<f64>, Option<&str>) = (options.number("a")?, options.text("b")?);
        let (_, role): (&str, String) = (options.variant(), options.to_json());
        Ok(Simulator::new(&role, |_: u64| Ok(Still))?.metric("a").maximize("a").minimize("a"))
    });

    let mut policy = Policy::from_text("role wolf; param k = 1; do steer(k * herd.bearing)", None).unwrap();
    policy.set_tactic("neutral").and_then(|()| policy.set_param("k", "2")).unwrap();
    policy.reset(1);
    let Action { name, arguments, status, .. } =
        policy.update(|senses| Still.sense(senses)).unwrap()[0].clone();
    assert_eq!((name.as_str(), arguments), ("steer", vec![1.0]));
    assert_eq!(
        [Status::Active, Status::Completed, Status::Failed].map(|one| one == status),
        [true, false, false]
    );
    assert_eq!((policy.actions().len(), policy.goal()), (1, Some("main")));
    assert!(Policy::open("chaser", Some("{}")).is_err());
}
