use crate::{mangled, summed_up};
use rand::seq::SliceRandom;
use sparrer_interop::acmi::{Pilot, Writer, Zip};
use sparrer_interop::{Change, Class, Geodetic, Origin, read_recording};
use sparrer_world::{Entity, Shape, Stream};

const FLIGHT: &str = "FileType=text/acmi/tacview\nFileVersion=2.2\n0,Briefing=one\\, two\\\nthree\n0,ReferenceLatitude=50\n#1\n\
    a,T=5|2|3000|1|2|3|4|5|6,Name=x,Type=Air\n\n// a comment\n#2.5\nA,T=|2.5||7|8\n#3\n-a\n";

fn zipped(text: &str) -> Vec<u8> {
    let mut zip = Zip::new().unwrap();
    std::io::Write::write_all(&mut *zip, text.as_bytes()).unwrap();
    zip.finish().unwrap()
}

#[test]
fn a_recording_reads_the_same_however_it_is_saved() {
    for bytes in
        [FLIGHT.into(), format!("\u{feff}{}", FLIGHT.replace('\n', "\r\n")).into_bytes(), zipped(FLIGHT)]
    {
        let found = summed_up(bytes).unwrap();
        assert_eq!(
            (found.frames, found.duration(), found.properties["Briefing"].as_str()),
            (3, 2.0, "one, two\nthree")
        );
        assert_eq!(
            found.objects.iter().map(|object| object.position).collect::<Vec<_>>(),
            [Some(Geodetic { latitude: 52.5, longitude: 5.0, altitude: 3000.0 })]
        );
    }
}

/// After a header.
fn text(lines: &str) -> String {
    format!("FileType=text/acmi/tacview\nFileVersion=2.2\n{lines}\n")
}

/// What the watcher is told, in words.
fn changes(lines: &str) -> Vec<String> {
    let mut told = Vec::new();
    let mut note = |change: Change| {
        told.push(match change {
            Change::Moved { time, number, object } => {
                let Geodetic { longitude, latitude, altitude } = object.position.unwrap();
                format!("{time}: {number} {} at {longitude} {latitude} {altitude}", object.side)
            }
            Change::Removed { time, number } => format!("{time}: {number} removed"),
            Change::Destroyed { time, number } => format!("{time}: {number} destroyed"),
        });
        Ok(())
    };
    read_recording(std::io::Cursor::new(text(lines)), &Default::default(), &mut note).unwrap();
    told
}

#[test]
fn a_line_that_cannot_be_read_is_skipped_and_named() {
    let cases = [
        ("T=|2.5||7|8", "T=1|2|3|4", "has 4 fields"),
        ("A,T", "Z,T", "hexadecimal"),
        ("A,T=|2.5||7|8", "DataRecorder=logger 1.0", "hexadecimal"),
        ("A,T=|2.5||7|8", "A", "followed by properties"),
        ("2.5||", "NaN||", "a number"),
        ("2.5||", "45||", "past 90"),
    ];
    for (good, bad, words) in cases {
        let found = summed_up(FLIGHT.replace(good, bad)).unwrap();
        let [warning] = &found.warnings[..] else { panic!("{:?}", found.warnings) };
        assert!(warning.starts_with("line 11 is skipped") && warning.contains(words), "{warning}");
        assert_eq!(found.objects[0].position.unwrap().latitude, 52.0);
    }
    let many = summed_up(FLIGHT.to_string() + &"?\n".repeat(500)).unwrap().warnings;
    assert_eq!((many.len(), many[10].as_str()), (11, "500 lines are skipped in all"));
    assert_eq!(
        changes("#0\n1,T=5|52|9\n#soon\n1,T=6||\n#9\n1,T=|53|"),
        ["0: 0  at 5 52 9", "9: 0  at 6 53 9"]
    );
}

#[test]
fn stray_commas_and_blanks_change_nothing() {
    let clean = "#0\n1,T=5|52|10,Type=Ground,Name=Depot\\, North,Color=Red\n#60\n1,T=6||\n-1\n#61";
    let slips = [
        ("\\,", ","),
        (",T", ", T"),
        (",Color=Red", ",\tColor = Red ,"),
        ("#60", "#60,"),
        ("6||", "6| | ,,"),
        ("-1\n", "-1"),
    ];
    for (good, bad) in slips {
        let lines = clean.replace(good, bad);
        let found = summed_up(text(&lines)).unwrap();
        let object = &found.objects[0];
        assert_eq!(
            (&*object.name, object.class, found.frames, found.warnings.len()),
            ("Depot, North", Class::Other, 3, 0),
            "{bad}"
        );
        assert_eq!(
            changes(&lines),
            ["0: 0 red at 5 52 10", "60: 0 red at 6 52 10", "60: 0 removed"],
            "{bad}"
        );
    }
}

#[test]
fn frames_give_the_same_changes_in_any_order() {
    let mut frames: Vec<String> =
        (0..20).map(|step| format!("#{}\n1,T={}||", 5 * step - 10, f64::from(step) / 128.0)).collect();
    frames[0] = "#-10\n1,T=0|52|900,Type=Air,Color=Blue".into();
    frames[7] += ",Color=Red";
    frames[19] += "\n-1";
    let sorted = changes(&frames.join("\n"));
    assert_eq!(
        [&sorted[6], &sorted[7], &sorted[20]],
        ["20: 0 blue at 0.046875 52 900", "25: 0 red at 0.0546875 52 900", "85: 0 removed"]
    );
    for seed in 0..200 {
        frames.shuffle(&mut sparrer_world::Seed(seed).rng());
        assert_eq!(changes(&frames.join("\n")), sorted, "{frames:?}");
    }
}

#[test]
fn flights_that_were_appended_are_refused_where_time_starts_again() {
    let flight = |from: f64, latitude: f64| {
        (0..5)
            .map(|step| format!("#{}\n1,T=5.0{step}|{latitude}|900\n", from + 10.0 * f64::from(step)))
            .collect::<String>()
    };
    for (between, from, latitude, line) in
        [("", 0.0, 52.5, 13), ("", 5.0, 52.1, 13), (&text("")[..], 0.0, 52.0, 16)]
    {
        let fault = summed_up(text(&(flight(0.0, 52.0) + between + &flight(from, latitude)))).unwrap_err();
        assert!(
            fault.line.as_ref().unwrap().0 == line && fault.message.contains("time starts again"),
            "{fault:?}"
        );
    }
}

#[test]
fn an_object_ends_at_the_end_of_the_frame_that_says_so() {
    let ends = [
        ("0,Event=Destroyed|1|shot, twice", "destroyed"),
        ("0,Event=Destroyed|1\n1,Health=0.5", "destroyed"),
        ("1,Health=0", "destroyed"),
        ("1,Disabled=1", "removed"),
        ("1,Visible=0.0,Type=", "removed"),
    ];
    for (end, how) in ends {
        let told =
            changes(&format!("#0\n1,T=5|52|9,Type=Air,Health=0.5\n#1\n{end}\n1,T=6||\n#2\n1,T=7||\n#3\n-1"));
        assert_eq!(told[1..], ["1: 0  at 6 52 9".into(), format!("1: 0 {how}")], "{end}");
    }
}

#[test]
fn an_id_that_is_used_again_keeps_nothing_of_its_last_object() {
    let lines =
        "#0\n1,T=5|52|9,Type=Air,Pilot=Ann,Color=Red\n#1\n-1\n#2\n1,T=6||\n-1\n1,T=7|52|9,Type=Missile";
    assert_eq!(
        changes(lines)[1..],
        ["1: 0 removed", "2: 0 red at 6 52 9", "2: 0 removed", "2: 1  at 7 52 9"]
    );
    let objects = summed_up(text(lines)).unwrap().objects;
    assert_eq!(
        objects.iter().map(|object| (&*object.name, object.class)).collect::<Vec<_>>(),
        [("Ann", Class::Aircraft), ("", Class::Weapon)]
    );
}

#[test]
fn a_missing_type_is_guessed_and_the_guess_is_told() {
    let late =
        "2,T=5|52|9,Name=Jet\n3,T=5|52|9,CallSign=Foe\n4,T=5|52|9,Name=Dart\n5,T=5|52|9,Pilot=Foe,Parent=3";
    let found = summed_up(text(&format!("#7\n1,T=5|52|9,Name=Jet\n#8\n{late}"))).unwrap();
    assert_eq!(
        found.warnings,
        ["objects with no `Type` are guessed to be aircraft (1, 2, 3) or weapons (4, 5)"]
    );
}

#[test]
fn a_last_line_with_no_break_moves_its_object_but_not_by_a_cut_altitude() {
    for (last, altitude) in [("6100", 6100.0), ("610", 6000.0), ("610,Name=x", 610.0)] {
        let found = summed_up(text(&format!("#0\n1,T=5|52|6000\n#9\n1,T=6|52|{last}")).trim_end()).unwrap();
        assert_eq!(found.objects[0].position, Some(Geodetic { latitude: 52.0, longitude: 6.0, altitude }));
    }
}

#[test]
fn a_fault_of_the_whole_file_is_refused_with_its_line() {
    for bad in ["T=0\\,11|0\\,17|136", "T=0,11|0,17|136"] {
        let fault = summed_up(FLIGHT.replace("T=|2.5||7|8", bad)).unwrap_err();
        assert!(fault.line.as_ref().unwrap().0 == 11 && fault.message.contains("decimal point"), "{fault:?}");
    }
    assert_eq!(summed_up(text("#0\n1,T=52|120|9")).unwrap_err().line.unwrap().0, 4);
    assert!(summed_up(b"7z\xbc\xaf\x27\x1c").unwrap_err().message.contains("7z"));
    assert!(
        summed_up(format!("{FLIGHT}1,Name={}", "x".repeat(5 << 20)))
            .unwrap_err()
            .message
            .contains("at most 4 MB")
    );
}

#[test]
fn a_cut_text_gives_its_earlier_frames_and_a_warning_but_a_cut_zip_is_an_error() {
    let header = FLIGHT.find("0,B").unwrap();
    for end in (header..FLIGHT.len()).filter(|end| {
        FLIGHT.as_bytes()[end - 1] != b'\n' && !FLIGHT[..*end].rsplit('\n').next().unwrap().starts_with("//")
    }) {
        let mut found = summed_up(&FLIGHT[..end]).unwrap();
        found.warnings.retain(|warning| warning.contains("cut short"));
        let whole_lines = &FLIGHT[..FLIGHT[..end].rfind('\n').unwrap()];
        assert!(
            found.warnings.len() == 1 && found.frames >= whole_lines.matches('#').count() as u64,
            "{end}"
        );
    }
    let zip = zipped(FLIGHT);
    assert!((4..zip.len()).all(|end| summed_up(&zip[..end]).unwrap_err().message.contains("damaged")));
}

#[test]
fn a_zip_that_unpacks_past_the_limit_is_refused() {
    let mut zip = zipped(FLIGHT);
    let directory = zip.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    zip[directory + 24..][..4].copy_from_slice(&(2u32 << 30).to_le_bytes());
    assert!(summed_up(zip).unwrap_err().message.contains("limit of 1 GB"));
}

#[test]
fn no_mangled_recording_panics_and_most_are_still_read() {
    let zip = zipped(FLIGHT);
    let read = mangled(FLIGHT.as_bytes(), 20_000)
        .chain(mangled(&zip, 2000))
        .filter(|bytes| summed_up(bytes).is_ok());
    assert!(read.count() > 2000);
}

#[test]
fn users_text_stays_text_and_a_late_reader_gets_the_whole_state() {
    let nasty = "a,b\\\n-1\n|T=9|9|9\\";
    let mut writer = Writer::new(Origin::default().into(), nasty);
    let pilots = [Pilot { seat: "red.1".into(), brain: nasty.into(), goal: nasty.into() }];
    let own = Entity { shape: Shape::Aircraft, side: Some(0), altitude: 5000.0, ..Entity::default() };
    let entities = [own, Entity { id: 1, outside: Some(0), x: 1000.0, ..own }];
    let first = writer.opening() + &writer.frame(0.0, &entities, &[], &pilots);
    let late = writer.opening() + &writer.frame(0.5, &entities, &[], &pilots);
    for found in [first, late].map(|text| summed_up(text).unwrap()) {
        assert_eq!(
            found.objects.iter().map(|object| [&object.id, &object.name]).collect::<Vec<_>>(),
            [["1", "red.1"], ["2", "0:0:0"]]
        );
        assert_eq!(
            [&found.properties["Title"], &found.objects[0].properties["Pilot"]],
            ["a,b/ -1 ¦T=9¦9¦9/"; 2]
        );
        assert_eq!(
            (found.objects[0].position, found.counts["removals"]),
            (Some(Geodetic { latitude: 55.0, longitude: 3.0, altitude: 5000.0 }), 0)
        );
    }
}
