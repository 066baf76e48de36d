//! Brains that use other files, model other brains, or draw scripts.

use crate::desk::*;
use crate::ui_client::*;
use serde_json::json;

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

#[test]
fn a_models_mistakes_are_named() {
    let desk = Desk::new();
    desk.write("broken.spar", "role fighter\nuse \"inner.spar\"");
    desk.write("inner.spar", "role fighter\n\n\n\ndo fly(1, 2)");
    for (body, message, line) in [
        ("model foe = \"fighter\"\nlet a = foe.shot", "did you mean `shoot`?", 4),
        ("model foe = \"fighter\"\nlet a = foe", "is a model, not a value", 4),
        ("model foe = \"fighter\"\nmodel other = \"ace\"", "has a model already", 4),
        ("model home = \"fighter\"", "names a value", 3),
        ("model foe = \"chaser\"", "for the role `wolf`", 3),
        ("model foe = \"top.spar\"", "a model of its own", 3),
        ("model foe = \"broken.spar\"", "of `fly`", 5),
    ] {
        desk.write("top.spar", format!("role fighter\ndo keep_formation()\n{body}"));
        let error = desk.error("check top.spar");
        assert_says(&error, message);
        assert_eq!(error["line"], line, "{error}");
    }
    desk.write("wolf.spar", "role wolf\nmodel foe = \"chaser\"\ndo steer(0 deg)");
    assert_says(&desk.error("check wolf.spar"), "senses nobody");
}

#[test]
fn a_champion_stands_alone_and_its_model_is_not_evolved() {
    let desk = Desk::new();
    let base = "role fighter\nparam turn = evolve(0 deg) in -90 deg .. 90 deg\ngoal go { desire 1; do fly(turn, 450 kt) }\n";
    desk.write("base.spar", base);
    desk.write("top.spar", "role fighter\nuse \"base.spar\"\nmodel foe = \"base.spar\"");
    desk.write(
        "search.toml",
        "scenario = { world = 'air', duration_s = 200, red.count = 1, blue.count = 0, red.objective_nm = [35, 10] }
        brain = 'top.spar'\nbaseline = 'top.spar'\nside = 'red'\nmaximize = 'red.objective_s'
        search = { population = 12, generations = 2 }\nvalidation.starts = [4]\ntest.starts = 4",
    );
    desk.ok("evolve search.toml --out found");
    std::fs::remove_file(desk.path("base.spar")).unwrap();
    let champion = desk.read("found/champion.spar");
    assert!(champion.contains(&format!("model \"base.spar\" {{\n{base}")), "{champion}");
    assert_eq!(champion.matches("evolve(0 deg)").count(), 1, "{champion}");
    desk.ok("evolve found/experiment.toml --out again");
    assert_eq!(desk.read("again/champion.spar"), champion);
}

#[test]
fn each_episode_draws_one_script_for_a_side() {
    let desk = Desk::new();
    let rule = |name: &str, heading| {
        format!("goal {name} {{ weight 1; desire 1; do fly({heading} deg, 450 kt) }}\n")
    };
    desk.write("rules.spar", format!("role fighter\n{}{}", rule("north", 0), rule("south", 180)));
    let scripts = (1..=8).map(|seed| {
        desk.ok(&format!("run air --brain rules.spar --set duration_s=1 --seed {seed} --record {seed}.csv"));
        let table = desk.read(&format!("{seed}.csv"));
        ["north", "south"].map(|goal| table.contains(goal))
    });
    assert_eq!(scripts.collect::<std::collections::BTreeSet<_>>(), [[true, false], [false, true]].into());
}

#[test]
fn a_linked_brain_of_format_1_runs() {
    let (desk, brain) = (Desk::new(), format!("'{ROOT}/tests/fixtures/format-1/linked.spar'"));
    let checked = desk.ok(&format!("check {brain}"));
    assert_eq!((&checked["goals"], &checked["holes"]), (&json!(["chase", "flee"]), &json!(1)));
    desk.ok(&format!("run duel --brain {brain}"));
}

#[test]
fn the_workbench_edits_only_the_file_that_is_open() {
    let desk = Desk::new();
    let own = "role fighter\nuse \"base.spar\"\n";
    desk.write("my/top.spar", own);
    desk.write("my/base.spar", "role fighter\nparam k = 1 in 0 .. 9\ndo fly(k * 1 deg, 450 kt)");
    let ui = Ui::start(&desk, "");
    let run = ui.run("duel", "red.brain = \"my/top.spar\"");
    ui.change(&run, 0, &[0], param("k", 3));
    let retuned = ui.ok("brain/with-params", json!({ "run": run, "frame": 0, "seat": 0, "text": own }));
    assert_eq!(retuned, format!("{own}param k = 3 in 0 .. 9\n"));

    let check = |text: &str| ui.ok("brain/check", json!({ "name": "my/top.spar", "text": text }))[0].take();
    assert_says(&check("role fighter\nuse \"../../base.spar\""), "outside the workbench's folder");
    let in_used = check(&format!("{own}let k = true"));
    assert_says(&in_used, "my/base.spar, line 3");
    assert!(in_used["line"].is_null() && in_used["span"][0] == own.find('"').unwrap());

    desk.ok("run duel --brain my/top.spar --record played.jsonl");
    std::fs::remove_dir_all(desk.path("my")).unwrap();
    assert_eq!(ui.finish(&ui.ok("run/open", json!({ "name": "played.jsonl" })))["can_tune"], true);
}

#[test]
fn a_files_own_names_do_not_hide_the_sensors_of_a_brain_that_it_uses() {
    let desk = Desk::new();
    desk.write(
        "b.spar",
        "role fighter\nparam radar = true\nparam missile = 1\nuse \"fighter\"\nlet mission = 2",
    );
    assert_eq!(desk.ok("run duel --brain b.spar")["digest"], desk.ok("run duel")["digest"]);
}
