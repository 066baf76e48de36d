use crate::desk::*;

const QUICK: &str = "--set search.population=300 --set search.generations=10 --set tuning.generations=15";

#[test]
fn a_scripted_wolf_is_copied_from_twenty_hunts() {
    let desk = Desk::new();
    desk.write(
        "script.spar",
        "role wolf\ndo steer(if(herd.range > 150 px, herd.bearing - 40 deg, herd.bearing))",
    );
    for seed in 101..=120 {
        desk.ok(&format!(
            "run hunt --brain script.spar --seed {seed} --record hunts/{seed}.{}",
            if seed < 119 { "csv" } else { "jsonl" }
        ));
    }
    let found = desk.ok("imitate hunts --brain wolf-sketch --out copy");
    assert!(found["agreement"].as_f64() >= Some(0.95), "{found}");
    let ratio = desk.ok("compare hunt copy/champion.spar script.spar --runs 200")["paired"][0]["ratio"]
        .as_f64()
        .unwrap();
    assert!((ratio - 1.0).abs() < 0.15, "{ratio}");

    // The copy is in the first generation of a search that begins with it, and the folder repeats that search alone.
    let line = "evolve hunt-paper --from copy --set search.generations=1 --set search.population=2 --set minimize=sheep_left --set test.starts=1";
    let own = desk.ok("run hunt --brain copy/champion.spar --set wolf.start=fixed --set tick_limit=600");
    assert!(
        desk.ok(&format!("{line} --out a"))["best_fitness"][0].as_f64()
            <= own["metrics"]["sheep_left"].as_f64()
    );
    std::fs::remove_dir_all(desk.path("copy")).unwrap();
    desk.ok("evolve a/experiment.toml --out b");
    assert_eq!(desk.read("a/champion.spar"), desk.read("b/champion.spar"));
    assert_says(&desk.error("evolve --from chaser"), "it has 0 holes, and the sketch has 1");
}

const CHOOSER: &str = "role fighter
goal patrol { desire 1; do fly_to(station.a) }
goal evade { when evolve(); desire 9; do fly(threat.bearing + 180 deg, 700 kt) }
goal attack for target in hostiles { desire evolve(); do pursue(target) }
";

/// Scripted: evade under a threat, attack within 30 nm, and else patrol.
fn experts_rows() -> Vec<[String; 3]> {
    let row = |at: usize| {
        let (range, is_threatened) = (4.5 + (at * 37 % 52) as f64, at.is_multiple_of(5));
        let goal = if is_threatened {
            "evade"
        } else if range < 30.0 {
            "attack"
        } else {
            "patrol"
        };
        [range.to_string(), is_threatened.to_string(), goal.into()]
    };
    [["target.range (nm)", "threat.known", "goal"].map(String::from)]
        .into_iter()
        .chain((0..80).map(row))
        .collect()
}

#[test]
fn an_experts_table_fills_when_and_desire_however_it_is_saved() {
    let desk = Desk::new();
    desk.write("chooser.spar", CHOOSER);
    let saved = |separator: &str, line_end: &str| {
        experts_rows().iter().map(|row| row.join(separator) + line_end).collect::<String>()
    };
    let german = saved(";", "\r\n").replace(".5", ",5").replace("true", "WAHR").replace("false", "FALSCH");
    let utf16: Vec<u8> =
        format!("\u{feff}{}", saved("\t", "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let in_cells = saved(" , ", "\r").replace(" (nm)", "").replace(".5", ".5 nm").to_uppercase() + ",,\r";
    let forms = [
        saved(",", "\n").into_bytes(),
        format!("\u{feff}sep=;\r\n{german}").into_bytes(),
        utf16,
        in_cells.into_bytes(),
    ];
    let champions = forms.iter().enumerate().map(|(at, form)| {
        desk.write("table.csv", form);
        let found = desk.ok(&format!("imitate table.csv --brain chooser.spar --out {at} {QUICK}"));
        assert!(
            found["agreement"].as_f64() >= Some(0.95) && found["situations"]["held_out"] == 20,
            "{found}"
        );
        desk.read(&format!("{at}/champion.spar"))
    });
    let champions: Vec<String> = champions.collect();
    assert!(
        champions.iter().all(|champion| *champion == champions[0]) && champions[0].contains("target.range"),
        "{champions:?}"
    );
}

#[test]
fn recorded_fights_give_back_a_param() {
    let desk = Desk::new();
    let brain = |range: &str| {
        CHOOSER
            .replace("when evolve()", "when threat.known")
            .replace("desire evolve()", "when target.range < close; desire 2")
            + &format!("param close = {range} in 5 nm .. 60 nm")
    };
    desk.write("script.spar", brain("41 nm"));
    desk.write("sketch.spar", brain("evolve(10 nm)"));
    desk.ok("run air --brain script.spar --set duration_s=330 --record fight.jsonl");
    let found = desk.ok("imitate fight.jsonl --brain sketch.spar --out copy --set search.population=40 --set search.generations=5");
    let text = desk.read("copy/champion.spar");
    let range: f64 = text.split("evolve(").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
    assert!((range - 41.0).abs() < 1.0 && found["agreement"].as_f64() > Some(0.97), "{text} {found}");
}

#[test]
fn a_bad_table_is_refused_with_its_line_and_nothing_is_written() {
    let desk = Desk::new();
    desk.write("chooser.spar", CHOOSER);
    let cases = [
        ("target.rnage,goal\n1,attack", 1, "did you mean `target.range`?"),
        ("target.range (kt),goal\n1,attack", 1, "no unit of length"),
        ("target.range,self.fuel\n1,1", 1, "nothing to imitate"),
        ("target.range,goal\r\n\r\n1,attack\r\n\r\nfar,attack", 5, "must be a number, not `far`"),
        ("target.range,goal\n1,atack", 2, "did you mean `attack`?"),
        ("target.range,goal\n1,5,attack", 2, "has 3 cells"),
        ("goal,threat.known\nevade,maybe", 2, "true or false"),
    ];
    for (table, line, words) in cases {
        desk.write("table.csv", table);
        let error = desk.error("imitate table.csv --brain chooser.spar --out copy");
        assert_eq!((&error["file"], &error["line"]), (&"table.csv".into(), &line.into()), "{error}");
        assert_says(&error, words);
    }
    desk.write("table.csv", "target.range,goal\n1,attack");
    assert_says(&desk.error("imitate table.csv --brain chooser.spar --out copy"), "too little");
    assert!(!desk.path("copy").exists());
    assert_says(&desk.error("imitate table.csv --brain chooser.spar --out ."), "not empty");
}

#[test]
fn a_recording_of_format_1_is_imitated_also_when_it_is_cut() {
    let desk = Desk::new();
    let text = std::fs::read_to_string(format!("{ROOT}/tests/fixtures/format-1/recording.jsonl")).unwrap();
    (0..4).for_each(|copy| desk.write(&format!("old/{copy}.jsonl"), &text[..text.len() - 20 * copy]));
    let found = desk
        .ok("imitate old --brain fighter --out copy --set search.population=8 --set search.generations=1");
    assert!(
        found["warnings"][0].as_str().unwrap().contains("cut short") && found["agreement"] == 1.0,
        "{found}"
    );
}
