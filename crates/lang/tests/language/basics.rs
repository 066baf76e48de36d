use crate::{config, load, scout, value_after};
use proptest::prelude::*;
use sparrer_lang::{Brain, Formula, Role, line_and_column};
use std::f64::consts::PI;

#[test]
fn expressions_have_their_documented_values() {
    let cases = [
        ("1 + 2 * 3 - 4 / 2", 5.0),
        ("8 - 2 - 1", 5.0),
        ("-a * 3", -6.0),
        ("1 / 2 km", 0.0005),
        ("min(2 min, 100 s)", 100.0),
        ("1.5e3 m / 1 km + .5", 2.0),
        ("not a > 3 and (false or true)", 1.0),
        ("sqrt(self.x * self.x + 40 m * 40 m) - hypot(self.x, 40 m)", 0.0),
        ("atan2(1 m, 0 m)", PI / 2.0),
        ("dist(170 deg, -170 deg) / 1 deg", 20.0),
        ("norm(450 deg) + norm(-3690 deg)", 0.0),
        ("rad2deg(deg2rad(a))", 2.0),
        ("clamp(a, 3, 4) + abs(-1)", 4.0),
        ("if(a == 2, 10, b)", 10.0),
        ("b < 1 or b >= 1 or b == b or b != 1", 0.0),
        ("base.known or base == base", 0.0),
    ];
    for (expression, expected) in cases {
        let found = value_after("", expression);
        assert!((found - expected).abs() < 1e-12, "{expression} gave {found}");
    }
    for expression in [
        "min(b, 1)",
        "min(1, b)",
        "max(b, 1)",
        "max(1, b)",
        "clamp(1, b, 2)",
        "0 / 0",
        "log(-1)",
        "base.range",
    ] {
        assert!(value_after("", expression).is_nan(), "{expression}");
    }
    assert_eq!(value_after("", "1 / 0"), f64::INFINITY);
}

#[test]
fn lets_take_arguments_and_own_names_hide_built_in_ones() {
    let lets = "let less(x: number, y: number) = x - y\nlet twice(x: number) = less(x, 0) + less(x, -1) - 1";
    assert_eq!(value_after(lets, "100 + less(twice(a), twice(5))"), 94.0);
    assert_eq!(
        value_after(
            "let pi = 3\nlet sin(a: number) = a\nlet goal = 1; let when = 4",
            "sin(pi) + goal + when"
        ),
        8.0
    );
}

#[test]
fn errors_give_the_place_the_cause_and_the_mend() {
    let cases = [
        ("do face(self.headng)", (2, 9), "unknown name `self.headng`", "`self.heading`"),
        ("do say((self.x + 10) / 1 m)", (2, 18), "cannot add a number to a length", "`10 m`"),
        ("do face(90)", (2, 9), "must be an angle, not a number", "`90 deg`"),
        ("do face(atan2(1 m))", (2, 9), "takes 2 arguments, but has 1", "atan2(y, x)"),
        ("do say(1, 2)", (2, 4), "takes 1 argument, but has 2", "say(value: number)"),
        ("do say(min(1, 2)", (2, 17), "expected `,` or `)`", ""),
        ("do sya(1)", (2, 4), "unknown action", "`say`"),
        ("do say(3 kt)", (2, 10), "no unit `kt`", "km"),
        ("do say(base.rnage)", (2, 13), "has no field", "`range`"),
        ("do say(a && b)", (2, 10), "unexpected character", "`and`"),
        ("do say(if(1 < a < 3, 1, 0))", (2, 17), "cannot be chained", "`and`"),
        ("do say(things)", (2, 8), "unknown name", "after `for`"),
        ("do say(1 + evolve())", (2, 12), "an empty `evolve()`", "evolve(1)"),
        ("do say(evolve(evolve(1)))", (2, 15), "holes do not nest", ""),
        ("do say(1e999)", (2, 8), "too large", ""),
        ("let x = y\nlet y = 1\ndo say(x)", (2, 9), "unknown name `y`", "above"),
        ("let x = 1 +\n2\ndo say(x)", (2, 12), "expected a value", "round brackets"),
        ("param k = a\ndo say(k)", (2, 11), "must be a constant", "`let`"),
        ("param k = 5 in 0 .. 1\ndo say(k)", (2, 11), "outside the range", ""),
        ("param k = evolve(5)\ndo say(k)", (2, 11), "needs a range", "in 0 .. 2"),
        ("param k = 1\nlet k = 2\ndo say(k)", (3, 5), "declared twice", ""),
        ("param bold = 1\ntactic t { blod = 2 }\ndo say(1)", (3, 12), "no param `blod`", "`bold`"),
        ("memory m = 0 next self.x\ndo say(m)", (2, 19), "must be a number, not a length", "/ 10 m"),
        ("memory m = base next base\ndo say(1)", (2, 12), "holds a bool or a quantity", "field"),
        ("do say(1)\ngoal g { desire 1; do say(2) }", (3, 6), "cannot be mixed", "goal main"),
        ("goal g { do say(1) }", (2, 6), "has no `desire`", "desire 1"),
        ("goal g { desire 1; margin 0.5; do say(1) }", (2, 27), "at least 1", "1.2"),
        ("goal g for t in thngs { desire 1; do visit(t) }", (2, 17), "unknown list", "`things`"),
        ("goal g { when a; desire 1; do say(1) }", (2, 15), "must be a bool", "a > 0"),
        ("task t() { u() }\ntask u() { t() }\ndo say(1)", (3, 12), "uses itself", "repeat"),
        ("order go()\ndo go()", (3, 4), "unknown action", "send go"),
        ("gaol g { desire 1 }", (2, 1), "unknown declaration", "`goal`"),
        ("", (1, 6), "does nothing", "do ACTION"),
    ];
    for (body, place, cause, mend) in cases {
        let (error, text) = (load(body).unwrap_err().remove(0), format!("role scout\n{body}"));
        let rendered = error.render("b.spar", &text, false);
        assert_eq!(line_and_column(&text, error.span().unwrap().start), place, "{rendered}");
        assert!(error.message.contains(cause) && error.help.unwrap_or_default().contains(mend), "{rendered}");
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let doubling = |line: fn(usize) -> String| (1..40).map(line).collect::<String>();
    let cases = [
        (format!("do say({}1{})", "(".repeat(100_000), ")".repeat(100_000)), "nested more than"),
        (format!("do say({}a)", "-".repeat(100_000)), "nested more than"),
        (format!("do {}", "sequence {".repeat(100_000)), "nested more than"),
        (
            format!("let l0 = a\n{}do say(1)", doubling(|n| format!("let l{n} = l{0} + l{0}\n", n - 1))),
            "nodes",
        ),
        (
            format!(
                "task t0() {{ say(1) }}\n{}do t0()",
                doubling(|n| format!("task t{n}() {{ t{0}(); t{0}() }}\n", n - 1))
            ),
            "steps",
        ),
        (
            format!(
                "let l0 = a\n{}do say(1)",
                (1..999).map(|n| format!("let l{n} = l{}\n", n - 1)).collect::<String>()
            ),
            "deep",
        ),
        (format!("do say(1) #{}", "x".repeat(5 << 20)), "at most 4 MB"),
    ];
    for (body, cause) in cases {
        assert!(load(&body).unwrap_err()[0].message.contains(cause), "{cause}");
    }
    assert_eq!(value_after("", &format!("0{}", " + 1".repeat(200_000))), 200_000.0);
    let error = Brain::load("language 2\nrole scout", &[scout()]).unwrap_err().remove(0);
    assert!(error.help.unwrap().contains("newer"));
}

#[test]
fn filling_holes_keeps_every_other_byte() {
    let text =
        "\u{feff}# é\r\nrole scout\r\nparam k = evolve( 1 ) in 0 .. 9\r\n\tdo say(k *\u{a0}evolve(a)) # end";
    let brain = Brain::load(text, &[scout()]).unwrap();
    let same = brain.parse_holes(&["1".into(), "a".into()]).unwrap();
    assert_eq!(brain.text_with(&same), text);
    let other = brain.parse_holes(&["2.5".into(), "(a+b)*-(3)".into()]).unwrap();
    assert_eq!(brain.text_with(&other), text.replace("( 1 )", "(2.5)").replace("(a)", "((a + b) * -(3))"));
    assert_eq!(brain.with_holes(&other).params_for("neutral").unwrap(), [2.5]);
}

#[test]
fn only_sensors_that_reach_a_goal_count_as_used() {
    let brain =
        load("let idle = b\nmemory m = 0 m next self.x\nlet far = m > base.range\ndo say(if(far, a, 0))")
            .unwrap();
    assert_eq!(brain.sensors_used(), ["a", "self.x", "base.range"]);
}

#[test]
fn a_param_is_set_in_any_unit_and_only_within_its_range() {
    let brain = load("param reach = 2 km in 1 km .. 5 km\ndo say(1)").unwrap();
    assert_eq!(
        ["3", "3 km", "3000 m"].map(|text| brain.read_param("reach", text).unwrap()),
        [(0, 3000.0); 3]
    );
    assert!(brain.read_param("reach", "6").unwrap_err().message.contains("1 km .. 5 km"));
    assert!(brain.read_param("reach", "3 s").unwrap_err().message.contains("is a length"));
}

#[test]
fn a_formula_reads_dotted_names_and_scales_by_units() {
    let formula =
        Formula::parse("red.won + range / 2 km", &["red.won".into(), "range".into()], &scout()).unwrap();
    assert_eq!(formula.value(&[1.0, 500.0]), 1.25);
}

#[test]
fn a_role_table_that_contradicts_itself_is_refused() {
    for (from, to, cause) in [
        ("\"b\"", "\"a\"", "twice"),
        ("\"angle\"", "\"angel\"", "`angle`"),
        ("\"format\": 1", "\"format\": 2", "format"),
    ] {
        let table = serde_json::from_str(&include_str!("../scout.json").replace(from, to)).unwrap();
        assert!(Role::new(table).unwrap_err().contains(cause));
    }
}

const WORDS: &str = "role scout param tactic let memory next order task goal for in when desire margin resume do send \
    sequence parallel first repeat wait evolve say visit things base range a x t if not and 1 2.5 km number thing \
    ( ) ( ) { } { } , . .. : = < + - * ; \n # é \r";

proptest! {
    #![proptest_config(config(3000))]

    #[test]
    fn a_damaged_brain_loads_or_gets_an_error_inside_its_text(
        edits in prop::collection::vec((0..200usize, prop::option::of(prop::sample::select(WORDS.split(' ').collect::<Vec<_>>()))), 1..4),
    ) {
        let mut words: Vec<&str> = "role scout ; param x = evolve ( 1 ) in 0 .. 2 ; tactic t { x = 2 } ; order o ( t : thing ) ; \
            let f ( t : thing ) = t . range / 1 km ; memory m = 0 next m + x ; task go ( t : thing ) { visit ( t ) ; wait ( 1 s ) } ; \
            goal g for t in things { when a < 1 and not t . known ; desire evolve ( f ( t ) ) ; resume ; do parallel { send o ( t ) ; go ( t ) } }"
            .split_whitespace().collect();
        prop_assert!(Brain::load(&words.join(" "), &[scout()]).is_ok());
        for (at, word) in edits {
            let at = at % words.len();
            words.splice(at..=at, word);
        }
        let text = words.join(" ");
        for error in Brain::load(&text, &[scout()]).err().unwrap_or_default() {
            prop_assert!(text.is_char_boundary(error.span().unwrap().end));
            prop_assert!(error.render("b.spar", &text, false).contains("b.spar:"));
        }
    }

    #[test]
    fn any_literal_survives_printing(bits in any::<u64>()) {
        let number = f64::from_bits(bits);
        prop_assume!(number.is_finite());
        let brain = load("do face(evolve())").unwrap();
        let code = brain.parse_holes(&[format!("{number:e} deg")]).unwrap();
        let again = brain.parse_holes(&[brain.print(0, &code[0])]).unwrap();
        let is_same = matches!(*again[0], [sparrer_lang::Node::Literal { number, .. }] if number.to_bits() == bits);
        prop_assert!(is_same && again == code);
    }
}
