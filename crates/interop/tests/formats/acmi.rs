use crate::{mangled, summed_up};
use sparrer_interop::acmi::{Pilot, Writer, Zip};
use sparrer_interop::{Geodetic, Origin};
use sparrer_sim::{Entity, Shape};

const FLIGHT: &str = "FileType=text/acmi/tacview\nFileVersion=2.2\n0,Briefing=one\\, two\\\nthree\n0,ReferenceLatitude=50\n#1\n\
    a,T=5|2|3000|1|2|3|4|5|6,Name=x\n\n// a comment\n#2.5\nA,T=|2.5||7|8\n#3\n-a\n";

fn zipped(text: &str) -> Vec<u8> {
    let mut zip = Zip::new().unwrap();
    zip.write(text).unwrap();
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

#[test]
fn a_bad_line_is_refused_with_its_number() {
    let cases = [
        ("T=|2.5||7|8", "T=0\\,11|0\\,17|136", "decimal point"),
        ("T=|2.5||7|8", "T=1|2|3|4", "has 4 fields"),
        ("A,T", "Z,T", "hexadecimal"),
        ("2.5||", "NaN||", "a number"),
    ];
    for (good, bad, words) in cases {
        let fault = summed_up(FLIGHT.replace(good, bad)).unwrap_err();
        assert!(fault.line.as_ref().unwrap().0 == 11 && fault.message.contains(words), "{fault:?}");
    }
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
        let found = summed_up(&FLIGHT[..end]).unwrap();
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
