//! The page of limits agrees with the code, and what passes one is refused in little memory.

use crate::desk::*;

/// Of one written as `4 * 1024`, `256 << 20` or `10_000`.
fn constant(file: &str, name: &str) -> u64 {
    let code = std::fs::read_to_string(format!("{ROOT}/{file}")).expect(file);
    let declared = [":", " ="].iter().find_map(|after| code.split_once(&format!("const {name}{after}")));
    let written = declared
        .expect(name)
        .1
        .split(';')
        .next()
        .unwrap()
        .rsplit('=')
        .next()
        .unwrap()
        .replace(['_', ' '], "");
    let (product, shift) = written.split_once("<<").unwrap_or((&written, "0"));
    product.split('*').map(|factor| factor.parse::<u64>().expect(name)).product::<u64>()
        << shift.parse::<u32>().unwrap()
}

#[test]
fn the_page_has_the_numbers_of_the_code() {
    let page = std::fs::read_to_string(format!("{ROOT}/docs/limits.md")).unwrap();
    let rows = page.lines().filter(|line| line.starts_with('|'));
    let cells: Vec<(&str, &str)> =
        rows.flat_map(|row| row.split(['|', ';'])).filter_map(|cell| cell.split_once("<!--")).collect();
    for (shown, comment) in &cells {
        let [file, name, _] = comment.split_whitespace().collect::<Vec<_>>()[..] else { panic!("{comment}") };
        let (number, unit) = shown.trim().split_once(' ').unwrap_or((shown.trim(), ""));
        let shift = 10 * ["", "kB", "MB", "GB"].iter().position(|known| *known == unit).unwrap();
        assert_eq!(
            number.replace(',', "").parse::<u64>().unwrap() << shift,
            constant(file, name),
            "{file} {name}"
        );
    }
    assert!(cells.len() > 50);
}

/// The first error of a command that may map 400 MB. `feed` is a shell's command whose output it gets as `/dev/stdin`.
#[cfg(target_os = "linux")]
fn refusal_under_a_cap(desk: &Desk, feed: &str, line: &str) -> serde_json::Value {
    let mut command = std::process::Command::new("sh");
    let script = format!("ulimit -v 400000; {feed} | \"$0\" {line} --threads 1 \"$@\"");
    command.args(["-c", &script, SPARRER]).current_dir(desk.path("")).env("MALLOC_ARENA_MAX", "1");
    json_of(command, 1)["errors"][0].clone()
}

#[test]
#[cfg(target_os = "linux")]
fn huge_and_endless_files_are_refused_under_a_cap_on_memory() {
    let desk = Desk::new();
    let starts = [
        ("a.jsonl", "{"),
        ("a.acmi", "FileType=text/acmi/tacview\nFileVersion=2.2\n"),
        ("day/adapt.json", ""),
    ];
    for (name, start) in
        starts.into_iter().chain(["a.spar", "a.toml", "a.csv", "old/checkpoint.json"].map(|name| (name, "")))
    {
        desk.write(name, start);
        std::fs::File::options().write(true).open(desk.path(name)).unwrap().set_len(64 << 30).unwrap();
    }
    desk.write("user.spar", "role wolf\nuse \"a.spar\"");
    let cases = [
        ("check a.spar", "4 MB"),
        ("check user.spar", "4 MB"),
        ("check chaser --role a.toml", "4 MB"),
        ("run a.toml", "4 MB"),
        ("evolve a.toml", "4 MB"),
        ("evolve --resume --out old", "1024 MB"),
        ("import a.csv --role wolf", "4 MB"),
        ("imitate a.csv --brain wolf-sketch", "256 MB"),
        ("imitate a.jsonl --brain wolf-sketch", "not UTF-8"),
        ("inspect a.jsonl", "not UTF-8"),
        ("ui a.jsonl --port 0", "not UTF-8"),
        ("inspect a.acmi", "4 MB"),
        ("run duel --set outside.tracks=a.acmi", "4 MB"),
        ("adapt duel --brain fighter-rules --out day", "256 MB"),
        ("check /dev/stdin", "4 MB"),
        ("run /dev/stdin", "4 MB"),
        ("inspect /dev/stdin", "ordinary file"),
        ("run duel --set outside.tracks=/dev/stdin", "ordinary file"),
    ];
    for (line, words) in cases {
        assert_says(&refusal_under_a_cap(&desk, "yes", line), words);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn small_inputs_that_would_take_much_memory_are_refused_under_a_cap() {
    let desk = Desk::new();
    let keys = |count: usize| (0..count).map(|number| format!("k{number}=1\n")).collect::<String>();
    desk.write("long.toml", format!("[{}]\n{}", "a".repeat(1 << 20), keys(2000)));
    desk.write("many.toml", keys(100_001));
    desk.write("list.toml", format!("a = [{}]", "1,".repeat(2_000_000)));
    desk.write("wide.csv", format!("steer{}", ",a".repeat(20_000)));
    desk.write("long.csv", format!("steer\n{}", "1,".repeat(1 << 20)));
    desk.write("forest.txt", "1\n".repeat(300));
    let cases = [
        ("run long.toml", "256 bytes"),
        ("run many.toml", "100000 keys"),
        ("run list.toml", "200000 of the marks"),
        ("imitate wide.csv --brain wolf-sketch", "16384 columns"),
        ("imitate long.csv --brain wolf-sketch", "1 MB"),
        ("import forest.txt --role wolf", "256 trees"),
        ("run hunt --set sheep.count=1000 --set tick_limit=1000000 --record a.jsonl", "positions"),
        ("run air --set red.count=2000 --set duration_s=86400 --record a.acmi", "positions"),
        ("compare hunt chaser chaser chaser chaser chaser chaser --runs 1000000", "in a round"),
        ("evolve --set search.population=100000 --set training.starts=100", "in a round"),
        ("evolve --set validation.finalists=1000 --set validation.starts=10000", "in a round"),
        ("evolve hunt-paper --set search.population=100000 --set search.max_first_depth=12", "nodes"),
        ("roster duel --set roster.population=10000 --set roster.training_starts=1000", "in a round"),
    ];
    for (line, words) in cases {
        assert_says(&refusal_under_a_cap(&desk, "true", line), words);
    }
}
