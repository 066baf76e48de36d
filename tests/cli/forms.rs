//! Files as word processors, spreadsheets and other countries write them give the clean file's result, or name the cause.

use crate::desk::*;
use serde_json::Value;

#[track_caller]
fn assert_refused(error: &Value, line: usize, words: &str) {
    assert_says(error, words);
    assert_eq!(error["line"], line, "{error}");
}

#[test]
fn typography_and_other_habits_are_named() {
    let desk = Desk::new();
    let settings = [
        ("wolf.brain = “chaser”", "plain quotes"),
        ("wolf.speed\u{a0}= 1", "U+00A0"),
        ("wolf.speed =\u{a0}1", "U+00A0"),
        ("wolf.speed = −1", "plain minus"),
        ("wolf.speed = 1,5", "with a point"),
        ("wolf.speed = .5", "digit before"),
        (r#"wolf.brain = "C:\Users\kim\a.spar""#, "a path with `/`"),
        (r#"wolf.brain = "brains\new.spar""#, "a path with `/`"),
        (r#""wolf.speed" = 1"#, "without quotes"),
        ("wolf.rules.slow = 'herd.range > 1,5 px'", "with a point"),
        ("```", "Markdown"),
    ];
    for (text, words) in settings {
        desk.write("s.toml", format!("world = 'hunt'\n{text}\n"));
        assert_refused(&desk.error("run s.toml"), 2, words);
    }
    let brains = [
        ("do steer(2 × pi)", "`*`"),
        ("do steer(pi) // south", "`#`"),
        ("param k = 1 in 0 … 2", "`..`"),
        ("goal a { desire 1; do steer(pi) # only when near\u{2028} when herd.range < 9 px\n}", "line break"),
    ];
    for (text, words) in brains {
        desk.write("b.spar", format!("role wolf\n{text}\n"));
        assert_refused(&desk.error("check b.spar"), 2, words);
    }
    desk.write("b.spar", r"{\rtf1\ansi role wolf}");
    assert_says(&desk.error("check b.spar"), "plain text");
    desk.write("r.json", "{\"name\": \"cart\", \"period\": 1, \"actions\": [],\n\"sensors\": [{\"name\": \"x\", \"type\": \"Length\"}]}");
    assert_eq!(desk.error("check chaser --role r.json")["line"], 2);
}

#[test]
fn windows_paths_and_quoted_trees_read_as_meant() {
    let desk = Desk::new();
    desk.write("team/a.spar", "role wolf\ndo steer(pi)");
    desk.write("s.toml", "world = 'hunt'\ntick_limit = 9\nwolf.brain = 'team\\a.spar'");
    assert_eq!(desk.ok("run s.toml")["digest"], desk.ok("run s.toml --brain team/a.spar")["digest"]);
    let imported =
        [("add(x, -1.5)", "x = self.x"), ("'add(x, −1.5)'\r\n", "x\u{a0}= “self.x”")].map(|(tree, map)| {
            desk.write("t.txt", tree);
            desk.write("m.txt", map);
            desk.ok("import t.txt --role wolf --map m.txt")["brain"].clone()
        });
    assert_eq!(imported[0], imported[1]);
}

#[test]
fn a_table_is_read_with_its_own_decimal_mark_and_loses_no_row() {
    let desk = Desk::new();
    desk.write("b.spar", "role wolf\nparam k = evolve(1) in 0.999 .. 1.001\ndo steer(k * herd.bearing)");
    let line = "imitate t.csv --brain b.spar --set search.population=4 --set search.generations=1 --set repairs=0 --set tuning.generations=0";
    let table = |separator: &str, row: [&str; 2], count| {
        let rows = format!("{}\n", row.join(separator)).repeat(count);
        desk.write("t.csv", format!("herd.bearing{separator}steer\n{rows}"));
    };
    // Google Sheets parts cells with commas in every country.
    table(",", ["\"1,500\"", "\"1,5\""], 8);
    assert_eq!(desk.ok(line)["agreement"], 1.0);
    table("\t", ["1,500 deg", "1500.0 deg"], 8);
    assert_eq!(desk.ok(line)["agreement"], 1.0);
    table("\t", ["1,500", "1500"], 8);
    assert_refused(&desk.error(line), 2, "thousands");
    desk.write("t.csv", format!("herd.bearing,steer\n(deg),rad\n{}", "90,1.57\n".repeat(8)));
    assert_eq!(desk.ok(line)["agreement"], 1.0);
    desk.write("t.csv", format!("herd.bearing,steer,note\n{}1,1,\"as he said\n2,2,\n", "1,1,\n".repeat(8)));
    assert_refused(&desk.error(line), 10, "not closed");
}

#[test]
fn a_recording_reads_with_any_line_ends_and_an_error_has_its_line() {
    let desk = Desk::new();
    desk.ok("run duel --set duration_s=2 --record a.jsonl");
    let (clean, summary) = (desk.read("a.jsonl"), desk.ok("inspect a.jsonl"));
    for ending in ["\r\n", "\r"] {
        desk.write("a.jsonl", format!("\u{feff}{}", clean.replace('\n', ending)));
        assert_eq!(desk.ok("inspect a.jsonl"), summary);
        desk.write("a.jsonl", clean.replacen("\"time\":1.0", "\"time\":1,0", 1).replace('\n', ending));
        assert_refused(&desk.error("inspect a.jsonl"), 4, "not a frame");
    }
}

#[test]
fn a_reference_point_moves_tracks_wherever_it_stands_and_a_latitude_is_checked() {
    let desk = Desk::new();
    let write = |lines: &[&str]| {
        desk.write("a.acmi", format!("FileType=text/acmi/tacview\nFileVersion=2.2\n{}\n", lines.join("\n")))
    };
    let (reference, flight) =
        ("0,ReferenceLongitude=1,ReferenceLatitude=0.5", "#0\n1,T=0.25|0.25|9000\n#9\n1,T=0.26|0.25|9000");
    let digests = [[reference, flight], [flight, reference], [flight, ""]].map(|lines| {
        write(&lines);
        desk.ok("run duel --set duration_s=5 --set outside.tracks=a.acmi --set outside.place=as_flown")["digest"].clone()
    });
    assert!(digests[0] == digests[1] && digests[0] != digests[2]);
    let cases: [(&[&str], usize, &str); 3] = [
        (&["#0", "1,T=52|120|9000"], 4, "latitude of 120"),
        (&["#0", "1,T=5|52|9000", "0,ReferenceLatitude=52"], 4, "latitude of 104"),
        (&["0,ReferenceLatitude=52,5"], 3, "decimal point"),
    ];
    for (lines, line, words) in cases {
        write(lines);
        assert_refused(&desk.error("inspect a.acmi"), line, words);
    }
}
