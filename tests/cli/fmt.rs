//! `fmt`, and what `check` shares with an editor.

use crate::desk::*;

#[test]
fn the_projects_own_brains_are_formatted() {
    assert!(
        Desk::new().ok(&format!("fmt --check {ROOT}/worlds {ROOT}/bench {ROOT}/examples"))["files"].as_u64()
            > Some(20)
    );
}

#[test]
fn formatting_changes_no_digest_and_keeps_a_files_encoding() {
    let desk = Desk::new();
    desk.ok("new state-machine");
    let neat = desk.read("state-machine.spar").replace("# A ", "# Één ").replace('\n', "\r\n");
    let utf_16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let rough = utf_16(&neat.replace("    ", "\t").replace("; ", " ;").replace(" = ", "="));
    desk.write("brains/mine.SPAR", &rough);
    desk.write("brains/broken.spar", "role wolf\ndo  steer(");
    let digest = || desk.ok("run duel --brain brains/mine.SPAR")["digest"].clone();
    let before = digest();
    assert_says(&desk.error("fmt --check brains/mine.SPAR"), "not formatted");
    assert_eq!(desk.snapshot("brains")["mine.SPAR"], rough);
    assert_eq!(desk.error("fmt brains")["line"], 2);
    assert_eq!(desk.snapshot("brains")["mine.SPAR"], utf_16(&neat));
    assert_eq!((digest(), desk.read("brains/broken.spar")), (before, "role wolf\ndo  steer(".into()));
}

#[test]
fn check_gives_the_errors_on_both_sides_of_a_syntax_error() {
    let desk = Desk::new();
    desk.write("b.spar", "role fighter\nuse \"fighter\"\ngoal één { desire 1 +; do fly_to(home) }\ngoal twéé { desire 1; do fly_to(hoem) }\nlet x = (");
    let errors = json_of(desk.command("check b.spar"), 1)["errors"].clone();
    let places: Vec<_> =
        errors.as_array().unwrap().iter().map(|it| format!("{}:{}", it["line"], it["column"])).collect();
    assert_eq!(places, ["3:22", "4:33", "5:10"]);
}

#[test]
fn a_saved_role_stands_in_for_its_world() {
    let (game, desk) = (Desk::of_example("tag"), Desk::new());
    let role = game.ok("reference --role tag")["role"].clone();
    let name = role["name"].as_str().unwrap();
    desk.write("brains/b.spar", format!("role {name}\ndo wait(1 s)"));
    assert_says(&desk.error("check brains/b.spar"), &format!("{name}.role.json"));
    desk.write(&format!("{name}.role.json"), role.to_string());
    assert_eq!(desk.ok("check brains/b.spar")["role"], name);
    assert_eq!(game.ok(&format!("reference --scenario tag --role {name}"))["role"], role);
}
