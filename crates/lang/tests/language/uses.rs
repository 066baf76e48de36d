use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sparrer_lang::{Brain, Diagnostic, HoleKind, Role, Wanted};
use std::sync::Arc;

const BASE: &str = "role scout
param k = evolve(1) in 0 .. 5 # how keen
tactic bold { k = 4 }
let worth = k * a
goal one { desire worth; do say(1) }
goal two { desire evolve(b); weight 3; do say(2) }";

fn linked(body: &str, files: &[(&str, &str)]) -> String {
    let mut text = format!("role scout\n{body}");
    while let Some(wanted) = Wanted::by(&text) {
        let Some(file) = files.iter().chain(&[("base", BASE)]).find(|file| file.0 == wanted.path).copied()
        else {
            break;
        };
        wanted.append(file.1, &mut text).unwrap();
    }
    text
}

fn load(text: &str) -> Result<Brain, Vec<Diagnostic>> {
    let role = Role::new(serde_json::from_str(include_str!("../scout.json")).unwrap()).unwrap();
    Brain::load(text, &[Arc::new(role)])
}

fn brain(body: &str, files: &[(&str, &str)]) -> Brain {
    load(&linked(body, files)).unwrap()
}

fn goals(brain: &Brain) -> Vec<&str> {
    brain.goals.iter().map(|goal| goal.name.as_str()).collect()
}

#[test]
fn a_later_declaration_replaces_a_used_one_in_its_place() {
    let own = "use \"base\"\ngoal three { desire 1; do say(3) }\ngoal one { desire 7; do say(1) }\nparam k = 2 in 0 .. 9";
    let brain = brain(own, &[]);
    assert_eq!(goals(&brain), ["one", "two", "three"]);
    assert_eq!(brain.constant(&brain.goals[0].desire), 7.0);
    assert_eq!((brain.params_for("neutral").unwrap(), brain.holes.len()), (vec![2.0], 1));
    assert!(brain.text.starts_with(&format!("role scout\n{own}")) && Wanted::by(&brain.text).is_none());
    assert_eq!(brain.line_at(brain.holes[0].inside.start), "line 6 of base");
}

#[test]
fn a_file_is_taken_in_once_and_found_from_the_file_that_names_it() {
    let files = [
        ("my/left.spar", "role scout\nuse \"base\"\nuse \"../shared.spar\"\nparam k = 3"),
        ("my/right.spar", "\u{feff}role scout\r\nuse \"base\" without two\r\nuse \"./left.spar\" # again"),
        ("shared.spar", "role scout\ngoal shared { desire 1; do say(0) }"),
    ];
    let brain = brain("use \"my/left.spar\"\nuse \"my/right.spar\"", &files);
    assert_eq!((goals(&brain), brain.copies.len()), (vec!["one", "shared"], 4));
    assert_eq!(brain.params_for("neutral").unwrap(), [3.0]);
}

#[test]
fn a_used_champion_keeps_its_own_copies() {
    let champion = linked("use \"base\"", &[]).replace("evolve(1)", "evolve(2.5)");
    let brain = brain("use \"champion.spar\"", &[("champion.spar", &champion)]);
    assert_eq!(brain.params_for("neutral").unwrap(), [2.5]);
}

#[test]
fn a_hole_sees_the_lets_that_count_as_above_it() {
    let brain = brain("use \"base\"\ngoal own { desire evolve(1); do say(0) }\nlet late = 1", &[]);
    for hole in &brain.holes {
        let HoleKind::Expression(scope) = &hole.kind else { continue };
        let sees = |name: &str| scope.leaves.iter().any(|leaf| leaf.name == name);
        assert!(sees("worth") && !sees("late"));
    }
}

#[test]
fn a_tuned_param_of_a_used_file_is_declared_again() {
    let brain = brain("use \"base\" # all of it\n", &[]);
    for (tactic, added) in [("neutral", "param k = evolve(2) in 0 .. 5"), ("bold", "tactic bold { k = 2 }")] {
        let text = brain.text_with_params(tactic, &[(0, 2.0)]);
        assert_eq!(text, linked(&format!("use \"base\" # all of it\n{added}\n"), &[]));
        assert_eq!(load(&text).unwrap().params_for(tactic).unwrap(), [2.0]);
    }
}

#[test]
fn mistakes_are_named() {
    let chain: Vec<(String, String)> =
        (0..70).map(|at| (format!("f{at}"), format!("role scout\nuse \"f{}\"", at + 1))).collect();
    let mut files: Vec<(&str, &str)> = chain.iter().map(|file| (&*file.0, &*file.1)).collect();
    files.extend([("a", "role scout\nuse \"b\""), ("b", "role scout\nuse \"a\""), ("wolf", "role wolf")]);
    for (body, message) in [
        ("use \"a\"", "`a` uses itself"),
        ("use \"f0\"", "at most 64 files"),
        ("use \"wolf\"", "for the role `wolf`, not `scout`"),
        ("use \"gone\"", "no copy of `gone`"),
        ("use base", "name in quotes"),
        ("use \"base", "not closed"),
        ("use \"base\" without one, tow", "no goal `tow`"),
        ("use \"base\"\nparam k = 1\nparam k = 2", "declared twice"),
        ("goal g { desire 1; weight -1; do say(1) }", "0 or more"),
        ("goal g { desire 1; weight a; do say(1) }", "must be a constant"),
        ("use \"base\"\nlet script_size = 2", "must be a param"),
    ] {
        let error = load(&linked(body, &files)).unwrap_err().remove(0);
        assert!(error.message.contains(message), "{body}: {}", error.message);
    }
    // A stray brace in a used file must not close its copy.
    let mut text = String::from("role scout\nuse \"x\"");
    assert!(Wanted::by(&text).unwrap().append("role scout\n}\ndo say(1)", &mut text).is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(8), ..ProptestConfig::default() })]

    #[test]
    fn weights_read_back_exactly(weights in prop::array::uniform2(0.0..1e9f64)) {
        let brain = brain("use \"base\"\ngoal own { desire 1; weight (1 + 1) * 2; do say(0) }", &[]);
        prop_assert_eq!(load(&brain.text_with_weights(&weights)).unwrap().weights(), weights);
    }

    #[test]
    fn a_damaged_linked_text_never_panics(at in 0..260usize, cut in 0..9usize, put in "[\"{}\n\r,é]{0,2}|use|brain") {
        let mut text = linked("use \"base\" without one", &[]);
        let at = at.min(text.len());
        text.replace_range(at..(at + cut).min(text.len()), &put);
        match load(&text) {
            Ok(brain) => prop_assert!(load(&brain.simplified().text).is_ok()),
            Err(errors) => prop_assert!(errors[0].render("x", &text, false).contains("error")),
        }
    }
}
