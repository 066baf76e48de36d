use crate::desk::*;

#[test]
fn a_broken_brain_is_reported_with_its_place() {
    let desk = Desk::new();
    desk.write("b.spar", "\u{feff}role wolf\r\n\r\ndo steer(herd.baering)\r\n");
    for line in ["check b.spar", "run hunt --brain b.spar", "compare hunt b.spar", "evolve --brain b.spar"] {
        let error = desk.error(line);
        assert_eq!(
            (&error["file"], &error["line"], &error["column"]),
            (&"b.spar".into(), &3.into(), &10.into())
        );
        assert_says(&error, "`herd.bearing`");
    }
    assert!(!desk.path("runs").exists());
}

#[test]
fn a_bad_setting_in_a_file_is_reported_with_its_line() {
    let cases = [
        ("[sheep]\n\ncuont = 3", 4, "did you mean `sheep.count`?"),
        ("[sheep]\ncount = -3", 3, "a whole number from 1 to 10000, not -3"),
        ("[sheep]\ncount = 2.5", 3, "a whole number"),
        ("[wolf]\nspeed = nan", 3, "a number from 0"),
        ("[wolf]\nstart = 'left'", 3, "random"),
        ("[wolf]\nbrian = 'chaser'", 3, "`wolf.brain`"),
        ("[wolf]\nbrain = 'gone.spar'", 3, "no such file"),
        ("[wolf.param]\nk = 1", 3, "no param `k`"),
        ("[wolf.2]\nbrain = 'chaser'", 2, "no seat `wolf.2`"),
        ("sheep = 4", 2, "a table"),
        ("board.width = 100\nsheep.start_square = 101", 3, "does not fit"),
        ("format = 2", 2, "newer"),
        ("tick_limit = 1\ntick_limit = 2", 3, "not valid TOML"),
    ];
    let desk = Desk::new();
    for (text, line, words) in cases {
        desk.write("s.toml", format!("world = 'hunt'\n{text}"));
        let error = desk.error("run s.toml");
        assert_says(&error, words);
        assert_eq!((&error["file"], &error["line"]), (&"s.toml".into(), &line.into()), "{text}");
    }
}

#[test]
fn a_bad_flag_is_refused_with_a_suggestion() {
    let cases = [
        ("run hnut", "`hunt`"),
        ("run hunt --set count", "KEY=VALUE"),
        ("run hunt --set count=3", "`sheep.count`"),
        ("run hunt --brain fighter", "role `fighter`"),
        ("run hunt --brain wolf-sketch", "empty `evolve()`"),
        ("run hunt --brain rde=chaser", "no side"),
        ("run hunt --record a.txt", ".jsonl"),
        ("run air --tactic red=agressive", "`aggressive`"),
        ("run air --set red.param.k_attack=99", "outside the range"),
        ("run air --set step_s=0.3", "whole number of steps"),
        ("run air --set red.count=1000000", "from 0 to 20000"),
        ("compare air fighter --metric red.wins", "`red.won`"),
        ("compare air fighter --brain fighter-paper", "no effect"),
        ("compare duel fighter@aggressive --set red.1.tactic=defensive", "no effect"),
        ("compare hunt chaser --report mine.spar", ".html"),
        ("evolve --set wolf.brain=chaser", "--brain"),
        ("evolve --set training.scenario_limit=3", "unknown setting"),
        ("evolve --set search.populaton=5", "`search.population`"),
        ("evolve --set search.crossover=0.9", "more than 1"),
        ("evolve --set search.without=herd.z", "`herd.x`"),
        ("evolve --set minimize=tiks", "`ticks`"),
        ("evolve --set training.scenario.tick_limt=5", "`tick_limit`"),
        ("evolve --brain chaser", "nothing to evolve"),
        ("new chasr x", "`chaser`"),
    ];
    let desk = Desk::new();
    for (line, words) in cases {
        assert_says(&desk.error(line), words);
    }
    assert!(desk.snapshot("").is_empty(), "a refused command left files");
    for line in ["run", "compare hunt chaser --runs 0", "run hunt --threads 0", "fly"] {
        assert!(json_of(desk.command(line), 2)["errors"][0]["message"].is_string());
    }
    let mut unknown_path = desk.command("run hunt");
    unknown_path.env("SPARRER_SIMD", "mmx");
    assert_says(&json_of(unknown_path, 1)["errors"][0], "scalar");
}

#[test]
fn files_work_as_editors_save_them() {
    let desk = Desk::new();
    let (brain, scenario) = (
        "role wolf # é\ndo steer(\n  herd.bearing + 9 deg\n)\n",
        "world = 'hunt'\n[wolf]\nbrain = 'my b.spar'\n",
    );
    let forms: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.replace(" = ", "\t=\t").trim_end().into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.replace('\n', "\r").into(),
    ];
    let digests = forms.map(|form| {
        desk.write("my b.spar", form(brain));
        desk.write("s.toml", form(scenario));
        desk.ok("run s.toml")["digest"].clone()
    });
    assert!(
        digests.iter().all(|digest| *digest == digests[0]) && digests[0] != desk.ok("run hunt")["digest"]
    );

    desk.write("b.spar", b"role wolf\n# caf\xe9\ndo steer(pi)");
    desk.ok("check b.spar");
    desk.write("b.spar", b"\xef\xbb\xbfrole wolf\n# caf\xe9\ndo steer(pi)");
    assert_eq!(desk.error("check b.spar")["line"], 2);
    desk.write("b.spar", b"role wolf\r\n# caf\xe9, 5\xb0\r\ndo steer(evolve(pi))");
    desk.ok(&format!("evolve --brain b.spar {SMALL} --out a"));
    assert!(desk.read("a/champion.spar").contains("role wolf\r\n# café, 5°\r\n"));
    desk.write("b.spar", vec![b' '; 5 << 20]);
    assert_says(&desk.error("check b.spar"), "4 MB");
}

#[test]
fn an_intent_needs_a_model_which_may_stand_below_it() {
    let (desk, brain) =
        (Desk::new(), "role fighter\nlet known = nearest.intent >= 0\ndo wait_until(known)\n");
    desk.write("b.spar", brain);
    assert_says(&desk.error("check b.spar"), "without a model");
    desk.write("b.spar", format!("{brain}model foe = \"fighter\""));
    desk.ok("check b.spar");
}
