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
        ("target.range (nm),goal\n10 15,attack", 2, "must be a number, not `10 15`"),
        ("Ranges\ntarget.range,goal\n12,attack\n18 nm,attack\n25,patrol", 2, "`target.range (nm)`"),
        ("fly.heading (deg),fly.speed\n10,450\n20,600", 1, "`fly.speed (kt)`"),
        ("climb_to\n25000\n30000", 1, "`climb_to (ft)`"),
        ("threat.bearing,goal\n15,evade", 1, "`threat.bearing (deg)`"),
        ("self.fuel,goal\n85,patrol", 1, "`self.fuel (%)`"),
        ("item,target.range (nm),goal\n1,9,attack\n2,9,attack", 3, "one of this row's items, not `2`"),
        ("target.range (nm),pursue\n9,no\n9,7", 3, "one of this row's items, not `7`"),
        ("target.range (nm),action\n9,1", 2, "`action` must be one of fly,"),
        ("target.range,goal\nkt,\n9,attack", 2, "no unit of length"),
        ("target.range (nm),goal\n9,attack\n#N/A,attack", 3, "not `#N/A`"),
        ("goal,threat.known\nevade,maybe", 2, "true or false"),
    ];
    for (table, line, words) in cases {
        desk.write("table.csv", table);
        let error = desk.error("imitate table.csv --brain chooser.spar --out copy");
        assert_eq!((&error["file"], &error["line"]), (&"table.csv".into(), &line.into()), "{error}");
        assert_says(&error, words);
    }
    desk.write("table.csv", "target.range (m),goal\n1,attack");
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

/// The result without what depends on the table's lines.
fn learned(desk: &Desk, table: &str, flags: &str) -> (serde_json::Value, serde_json::Value) {
    desk.write("table.csv", table);
    let found = desk.ok(&format!("imitate table.csv {flags} --set search.population=200 --set search.generations=5 --set tuning.generations=0 --set repairs=0"));
    let champion = desk.read(found["champion"].as_str().unwrap());
    (
        serde_json::json!([champion, found["situations"], found["agreement"], found["training_agreement"]]),
        found["warnings"].clone(),
    )
}

#[test]
fn titles_labels_and_units_leave_a_tables_result_as_it_is() {
    let desk = Desk::new();
    desk.write("chooser.spar", CHOOSER);
    let rows: Vec<String> = experts_rows()[1..13].iter().map(|row| row.join(",") + "\n").collect();
    let (heading, body) = ("target.range (nm),threat.known,goal\n", rows.concat());
    let labelled = |label: fn(usize) -> String| {
        rows.iter().enumerate().map(|(at, row)| label(at) + "," + row).collect::<String>()
    };
    let forms = [
        (format!("#,{heading}{}", labelled(|at| at.to_string())), ""),
        (format!("who,{heading}{}", labelled(|at| ["lead", "#2"][at % 2].into())), "`who`"),
        (
            format!("who,{heading}#1 is the lead\n{}", labelled(|at| ["#1 lead", "#2b"][at % 2].into())),
            "`who`",
        ),
        (format!("# {heading}{body}"), ""),
        (format!("# old: goal, threat.known\n{heading}# a note\n{body}"), ""),
        (format!("target.range,threat.known,goal\nnm,yes/no,-\n{body}"), ""),
        (format!("Choices, by range\nGoal\n,,\n{heading}{body}"), "skipped 2 rows"),
        (format!("Choices, by range\n{}", format!("{heading}{body}").replace(',', ";")), "first on line 1"),
        (format!("{heading}#9,no,patrol\n{body}{heading}"), "skipped 2 rows"),
    ];
    let (clean, _) = learned(&desk, &format!("{heading}{body}"), "--brain chooser.spar");
    for (table, words) in forms {
        let (found, warnings) = learned(&desk, &table, "--brain chooser.spar");
        assert_eq!(
            (&found, warnings.as_array().unwrap().len()),
            (&clean, usize::from(!words.is_empty())),
            "{table}"
        );
        assert!(warnings.to_string().contains(words), "{warnings}");
    }
}

#[test]
fn a_few_large_numbers_do_not_hide_that_a_column_needs_a_unit() {
    let desk = Desk::new();
    desk.write("chooser.spar", CHOOSER);
    desk.write("table.csv", "target.range,goal\n12,attack\n18,attack\n25,attack\n45,patrol\n9999,patrol");
    assert_says(&desk.error("imitate table.csv --brain chooser.spar"), "needs a unit: as it is, most of it");
    let metres = "target.range,goal\n120,attack\n300,attack\n25000,attack\n85000,patrol\n99000,patrol";
    assert_eq!(learned(&desk, metres, "--brain chooser.spar").0[1]["training"], 4);
}

#[test]
fn a_column_of_actions_teaches_a_role_with_no_world_as_their_flags_do() {
    let desk = Desk::new();
    let role = r#"{ "format": 1, "name": "pole", "period": 1, "sensors": [{ "name": "obs0", "type": "number", "range": [-1, 1], "bounds": [-1, 1] }],
        "actions": [{ "name": "action0" }, { "name": "action1" }] }"#;
    desk.write("pole.json", role);
    let table = |heading: &str, cells: [&str; 2]| {
        let rows = (0..40)
            .map(|at| format!("{},{}\n", f64::from(at - 20) / 20.0 + 0.025, cells[usize::from(at >= 20)]));
        learned(
            &desk,
            &format!("obs0,{heading}\n{}", rows.collect::<String>()),
            "--role pole.json --brain sketch",
        )
        .0
    };
    let flags = table("action0,action1", ["1,0", "0,1"]);
    assert_eq!(flags[2], 1.0);
    // A flag that is not set says as much as one that is.
    for (heading, cells) in
        [("action", ["0", "1.0"]), ("Action", ["action0", "action1"]), ("action0", ["1", "0"])]
    {
        assert_eq!(table(heading, cells), flags, "{heading}");
    }
    let (_, warnings) =
        learned(&desk, "obs0,action0\n-1,0\n-0.5,0\n0.5,1\n1,1", "--role pole.json --brain sketch");
    assert!(warnings.to_string().contains("head it `action` if it says which"), "{warnings}");
    for (row, words) in [("0.5,2", "or its number from 0, not `2`"), ("7,1", "from -1 to 1, not `7`")] {
        desk.write("table.csv", format!("obs0,action\n{row}"));
        assert_says(&desk.error("imitate table.csv --role pole.json --brain sketch"), words);
    }
}

#[test]
fn a_column_of_actions_rules_out_the_other_choices_beside_a_control() {
    let desk = Desk::new();
    let actions = r#"{ "name": "stay" }, { "name": "flee" }, { "name": "turn", "arguments": [{ "name": "by", "type": "number" }] }"#;
    let sensors = r#"{ "name": "health", "type": "number" }"#;
    desk.write(
        "a.json",
        format!(
            r#"{{ "format": 1, "name": "a", "period": 1, "sensors": [{sensors}], "actions": [{actions}] }}"#
        ),
    );
    desk.write("both.spar", "role a\nparam by = evolve(1) in 0 .. 2\ndo parallel { repeat { stay() }; repeat { flee() }; repeat { turn(by) } }");
    desk.write("shown.csv", "health,action\n0.1,flee\n0.2,flee\n0.8,stay\n0.9,stay");
    let brief =
        "--set search.population=4 --set search.generations=1 --set repairs=0 --set tuning.generations=0";
    assert_eq!(
        desk.ok(&format!("imitate shown.csv --role a.json --brain both.spar {brief}"))["agreement"],
        0.0
    );
}
