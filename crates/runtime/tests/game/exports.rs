//! What is loaded is the brain that was exported, or else is refused.

use crate::*;
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};
use sparrer_runtime::game::Named;

#[test]
fn the_first_formats_export_opens_whole() {
    let brain = Brain::load(EXPORT).unwrap();
    assert_eq!(brain.names(Named::Sensors), ["health", "attacker", "attacker.range", "attacker.is_armed"]);
    assert_eq!(brain.names(Named::Goals), ["watch", "escape", "attack", "help", "wander"]);
    assert_eq!(brain.names(Named::Tactics), ["neutral", "keen"]);
    assert_eq!(acts(&mut agent(&brain), &seeing(&[(4, 3.0)])), "chase[4.0]");
    // Games hold these two, in their code and in their saves.
    assert_eq!(
        (brain.layout(), brain.signature("alarm").unwrap()),
        ("979e1ca2784c4380", 1_080_062_692_183_551)
    );
}

fn is_as_exported(brain: &Brain) -> bool {
    let exported = Brain::load(EXPORT).unwrap();
    brain.checked().text == exported.checked().text && brain.checked().role == exported.checked().role
}

#[test]
fn an_export_survives_what_editors_and_version_control_do() {
    let text = String::from_utf8_lossy(EXPORT);
    let mut entries: Vec<_> =
        serde_json::from_str::<serde_json::Map<_, _>>(&text).unwrap().into_iter().collect();
    entries.reverse();
    let reordered: Vec<_> = entries.iter().map(|(key, value)| format!("{key:?}:{value}")).collect();
    let forms = [
        text.replace('\n', "\r\n"),
        format!("\u{feff}{text}"),
        text.replace("1.0", "1"),
        format!("{{{}}}", reordered.join(",")),
    ];
    for form in forms {
        assert!(is_as_exported(&Brain::load(form.as_bytes()).unwrap()));
    }
}

#[test]
fn each_kind_of_wrong_file_is_named() {
    let text = String::from_utf8_lossy(EXPORT);
    let load = |text: &str| Brain::load(text.as_bytes());
    assert_refused(load(""), "not JSON");
    assert_refused(load(SENTRY), "not an exported brain");
    assert_refused(load(&text[..500]), "damaged");
    assert_refused(load(&text.replace("10 m", "11 m")), "checksum");
    assert_refused(load(&text.replacen("\"format\": 1", "\"format\": 2", 1)), "newer runtime");
    assert_refused(load(&agent(&brain(SENTRY)).save()), "`kind`");
    assert_refused(Brain::load(b"\xff\xfe{\0"), "UTF-16");
    assert_refused(Brain::load(&vec![b' '; (64 << 20) + 1]), "at most 64 MB");
    assert_refused(load(&"[".repeat(100_000)), "not JSON");
    let forged = |key: &str, value: Value| {
        let mut file: Value = serde_json::from_slice(EXPORT).unwrap();
        file[key] = value;
        load(&resealed(file))
    };
    assert_refused(forged("text", json!("language 2\nrole sentry\ndo flee()")), "veteran.spar:1:");
    assert_refused(forged("text", json!("role sentry\nuse \"other\"")), "veteran.spar:2:");
    assert_refused(forged("text", json!("role sentry\ndo wait(evolve())")), "empty `evolve()`");
    assert_refused(forged("minds", json!({ "list": 0, "intent": 2 })), "`minds`");
}

#[test]
fn typed_names_are_refused_for_another_layout() {
    let layout = |json: &str| brain_in(role(json), "role sentry; do flee()").layout().to_string();
    let brain = brain(SENTRY);
    brain.check_layout(&layout(&ROLE.replace("From 0 to 1", "Other help"))).unwrap();
    for (old, new) in [("\"health\"", "\"armour\""), ("\"bool\"", "\"angle\""), ("\"patrol\"", "\"rest\"")] {
        assert_refused(brain.check_layout(&layout(&ROLE.replace(old, new))), "other senses or actions");
    }
}

fn resealed(mut file: Value) -> String {
    file["checksum"] = crate::sealed::checksum(&file).to_string().into();
    file.to_string()
}

fn places(value: &Value, path: String, found: &mut Vec<String>) {
    value
        .as_object()
        .into_iter()
        .flatten()
        .for_each(|(key, inner)| places(inner, format!("{path}/{key}"), found));
    value
        .as_array()
        .into_iter()
        .flatten()
        .zip(0..)
        .for_each(|(inner, at)| places(inner, format!("{path}/{at}"), found));
    found.extend((!path.is_empty()).then_some(path));
}

/// With other values in some places, and a checksum that fits them.
pub fn forged(file: &[u8], changes: &[(Index, Index)]) -> String {
    let (mut file, mut paths): (Value, _) = (serde_json::from_slice(file).unwrap(), Vec::new());
    places(&file, String::new(), &mut paths);
    let odd = json!([
        null,
        0,
        1,
        2,
        -1,
        65535,
        u32::MAX,
        u64::MAX,
        1e308,
        1e-308,
        "",
        "active",
        "completed",
        "failed",
        "inactive",
        [],
        {}
    ]);
    let values: Vec<Value> = paths
        .iter()
        .flat_map(|path| file.pointer(path))
        .chain(odd.as_array().unwrap().iter().cycle().take(paths.len()))
        .cloned()
        .collect();
    for (path, value) in changes {
        file.pointer_mut(path.get::<String>(&paths))
            .into_iter()
            .for_each(|place| *place = value.get(&values).clone());
    }
    resealed(file)
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn damaged_bytes_are_refused_or_change_nothing(at: Index, length in 0..3_usize, bytes in prop::collection::vec(any::<u8>(), 0..3), is_cut: bool) {
        let (mut file, at) = (EXPORT.to_vec(), at.index(EXPORT.len() - 3));
        file.splice(at..if is_cut { EXPORT.len() } else { at + length }, bytes.iter().map(|byte| byte >> 1));
        if let Ok(brain) = Brain::load(&file) {
            prop_assert!(is_as_exported(&brain));
        }
    }

    #[test]
    fn a_forged_export_is_refused_or_runs(changes in prop::collection::vec(any::<(Index, Index)>(), 1..3)) {
        match Brain::load(forged(EXPORT, &changes).as_bytes()) {
            Err(error) => prop_assert!(!error.to_string().is_empty()),
            Ok(brain) => {
                let counts = brain.names(Named::Sensors).len() + brain.names(Named::Lists).len();
                let mut agent = agent(&brain);
                prop_assert!(agent.update(&vec![0.0; counts]).is_ok());
                prop_assert!(Agent::restore(&brain, agent.save().as_bytes()).is_ok());
            }
        }
    }
}
