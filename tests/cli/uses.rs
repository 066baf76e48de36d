//! Brains that use other files.

use crate::desk::*;

#[test]
fn an_error_in_a_used_file_names_that_file_and_line() {
    let desk = Desk::new();
    desk.write("top.spar", "role fighter\nuse \"my/goals.spar\"");
    for (line, message) in [
        ("let a = slef.x", "unknown name"),
        ("let a = (1", "expected `)`"),
        ("use \"gone.spar\"", "cannot use `my/gone.spar`"),
        ("use \"figther\"", "did you mean `fighter`?"),
        ("goal g { desire evolve(); do keep_formation() }", "an empty `evolve()`"),
    ] {
        desk.write("my/goals.spar", format!("\u{feff}role fighter\r\nuse \"fighter\"\r\n{line}"));
        let error = desk.error("run duel --brain top.spar");
        assert_says(&error, message);
        assert!(error["file"].as_str().unwrap().ends_with("goals.spar") && error["line"] == 3, "{error}");
    }
    desk.write("my/goals.spar", "role fighter\nuse \"../top.spar\"");
    assert_says(&desk.error("check top.spar"), "uses itself");
}

#[test]
fn a_brain_that_only_uses_another_plays_as_it_does() {
    let desk = Desk::new();
    desk.write("same.spar", "role fighter\nuse \"fighter\"");
    let digest =
        |brain: &str| desk.ok(&format!("run duel --brain {brain} --tactic red=aggressive"))["digest"].clone();
    assert_eq!(digest("same.spar"), digest("fighter"));
    assert_ne!(digest("same.spar"), digest("fighter-paper"));
}
