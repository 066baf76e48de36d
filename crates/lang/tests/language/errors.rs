use crate::load;
use sparrer_lang::line_and_column;

/// Each error's line, column and message.
fn errors(body: &str) -> Vec<(usize, usize, String)> {
    let text = format!("role scout\n{body}");
    let placed = load(body).unwrap_err().into_iter().map(|error| {
        let (line, column) = line_and_column(&text, error.span().unwrap().start);
        (line, column, error.message)
    });
    placed.collect()
}

#[test]
fn an_error_hides_none_in_another_declaration_and_causes_none() {
    let found = errors(
        "let größe = 1 +* 2\nlet fine = größe + zzz\nparam k = a\ntactic t { k = 1; nope = 2 }\norder o(x: nothing)\n\
         task broken() { say(1 }\n\
         goal één { desire (1; do say(1) }\n\
         goal twéé { when yyy; desire fine + k; do parallel { broken(); sya(1); send o(1); say(xxx) } }",
    );
    let places: Vec<_> = found.iter().map(|error| (error.0, error.1)).collect();
    assert_eq!(
        places,
        [(2, 16), (4, 11), (5, 19), (6, 12), (7, 23), (8, 21), (9, 18), (9, 64), (9, 87)],
        "{found:?}"
    );
}

#[test]
fn lists_and_new_steps_have_errors_with_a_mend() {
    let cases = [
        ("do say(count(things))", "unknown name `things`", "count(it for it in things)"),
        ("do say(count(a))", "needs a `for`", "when"),
        ("do say(cuont(t for t in things))", "does not go over a list", "`count`"),
        ("do say(count(t for t in thngs))", "unknown list", "`things`"),
        ("do say(count(t for t in things if t.known))", "expected `when`", "follows `when`"),
        ("do say(count(t.range for t in things))", "the item or a bool", "`sum`"),
        ("do say(sum(t for t in things))", "must be a quantity", "field"),
        ("do say(sum(t.range for t in things))", "must be a number, not a length", "/ 10 m"),
        ("do wait_until(any(t.range for t in things))", "must be a bool", "> 0 m"),
        ("do say(count(t for t in things when t.range))", "`when` must be a bool", ""),
        ("do say(min(1, t.range for t in things))", "stands alone", ""),
        ("do say(count(t for t in things) + t.range)", "unknown name `t.range`", ""),
        ("param k = count(t for t in things)\ndo say(k)", "must be a constant", "`let`"),
        ("do say(curve(a, 1, 2, 3, 4))", "no points", "colon"),
        ("do say(curve(a, 1: 2))", "two or more points", "colon"),
        ("do say(curve(self.x, 1 m: 2, 3: 4))", "first half of each point must be a length", "`3 m`"),
        ("do say(distance(base, base))", "`x` and a `y`", "hypot"),
        ("do if a { say(1) }", "the test of `if` must be a bool", "a > 0"),
        ("do within 20 { say(1) }", "must be a duration", "`20 s`"),
        ("do sequence { within 1 s { say(1) }; else { say(2) } }", "no step `else`", "first { within"),
        ("memory m = 0\ndo m = 1", "begins with `set`", "set m = VALUE"),
        ("param k = 1\ndo set k = 2", "only a memory", ""),
        ("memory seen = false\ndo set sean = true", "unknown memory", "`seen`"),
        ("memory m = 0\ndo set m = self.x", "must be a number", ""),
        ("do goto x", "no phase `x`", "phases { }"),
        ("do phases { probe { goto comit }; commit { say(1) } }", "no phase `comit`", "`commit`"),
        ("do phases { p { say(1) }; p { say(2) } }", "declared twice", ""),
        ("do phases { p { sequence { when a > 1 goto p } } }", "directly in its phase", "if TEST"),
        ("task t() { goto p }\ndo phases { p { t() } }", "no phase `p`", "same goal or task"),
        ("order o()\ndo send o() to all", "`wingmen`, `leader` or `team`", ""),
    ];
    for (body, cause, mend) in cases {
        let error = load(body).unwrap_err().remove(0);
        assert!(
            error.message.contains(cause) && error.help.clone().unwrap_or_default().contains(mend),
            "{body}: {error:?}"
        );
    }
}

#[test]
fn three_expressions_over_lists_may_lie_inside_each_other_also_through_lets() {
    let lets = |depth: usize| {
        (1..=depth).map(|n| format!("let l{n} = sum(l{} for t in things)\n", n - 1)).collect::<String>()
    };
    assert!(load(&format!("let l0 = a\n{}do say(l3)", lets(3))).is_ok());
    assert!(errors(&format!("let l0 = a\n{}do say(1)", lets(4)))[0].2.contains("nodes"));
    assert!(
        errors(&format!("do say({}a{})", "sum(".repeat(200), " for t in things)".repeat(200)))[0]
            .2
            .contains("inside each other")
    );
}

#[test]
fn a_phase_that_nothing_leads_to_is_pointed_at() {
    let dead = |steps: &str| load(&format!("order o()\ndo {steps}")).unwrap().dead_steps().len();
    assert_eq!(dead("phases { p { send o() }; q { say(1) } }"), 1);
    assert_eq!(dead("phases { p { phases { r { when a > 1 goto q; send o() } } }; q { say(1) } }"), 0);
    assert_eq!(dead("phases { p { wait(1 s) }; q { goto p; say(1) } }"), 1);
    assert_eq!(dead("first { within 1 s { send o() }; say(1) }"), 0);
    assert_eq!(dead("sequence { if a > 1 { send o() }; say(1) }"), 0);
}
