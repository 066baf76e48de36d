use crate::{load, value_after};

#[test]
fn curves_and_small_functions_have_their_documented_values() {
    let table = |x: &str| format!("curve({x}, 10 m: 2 s, 30 m: 6 s, 1 km: 0 s)");
    let cases = [
        (table("0 m"), 2.0),
        (table("15 m"), 3.0),
        (table("self.x"), 6.0),
        (table("5 km"), 0.0),
        ("curve(a, 4: 0, 0: 1)".into(), 0.5),
        ("curve(a, 0: 0, 2: 1, 2: 5, 4: 9) + curve(1, 0: 0, 2: 1, 2: 5)".into(), 5.5),
        ("ramp(self.x, 20 m, 60 m) + 10 * ramp(self.x, 40 m, 0 m)".into(), 2.75),
        ("ramp(9, 0, 1) + ramp(-9, 0, 1) + ramp(a, 2, 2) + ramp(1, 2, 2)".into(), 2.0),
        ("logistic(self.x, 30 m, 5 m) + logistic(1 km, 0 m, -1 m)".into(), 0.5),
        ("mix(2 m, 4 m, 0.25) + mix(2 m, 4 m, 2)".into(), 8.5),
        ("angle_between(350 deg, 20 deg) / 1 deg".into(), 30.0),
        ("sign(-self.x) + 10 * sign(0 m) + floor(-1.5) + ceil(1.2) + round(2.5)".into(), 2.0),
        ("mod(-10 s, 1 min) + mod(-1e-20 s, 1 s)".into(), 50.0),
        ("pow(a, 10) + tan(45 deg) + (asin(1) + acos(0)) / pi".into(), 1026.0),
        ("between(a, 2, 2) and not between(b, 0, 9)".into(), 1.0),
        ("or_else(base.range, 7 m) + or_else(self.x, 7 m)".into(), 37.0),
    ];
    for (expression, expected) in cases {
        let found = value_after("", &expression);
        assert!((found - expected).abs() < 1e-9, "{expression} gave {found}");
    }
    for expression in
        ["curve(b, 0: 1, 1: 1)", "ramp(b, 1, 1)", "ramp(1, b, 2)", "sign(b)", "pow(b, 0)", "mix(1, 1, b)"]
    {
        assert!(value_after("", expression).is_nan(), "{expression}");
    }
}

#[test]
fn the_new_words_take_no_name_from_a_file() {
    let own =
        "let count = 1; let curve(x: number) = x; let distance = 3; let sum(x: number) = x; let ramp = 1";
    assert_eq!(value_after(own, "count + curve(2) + distance + sum(ramp) + count(t for t in things)"), 7.0);
    let tasks = ["if", "within", "phases", "set", "goto", "when", "else"]
        .map(|name| format!("task {name}(x: number) {{ say(x) }}\n"));
    let brain = load(&format!(
        "{}do sequence {{ if(1); within(2); phases(3); set(4); goto(5); when(6); if a > 1 {{ say(1) }}; else(7) }}",
        tasks.concat()
    ));
    assert_eq!(brain.unwrap().goals[0].steps.len(), 17);
}

#[test]
fn an_item_is_printed_under_a_name_that_reads_back() {
    for name in ["evolve敵", "things_that_matter"] {
        let brain = load(&format!(
            "let things_t = 1\ndo say(evolve(sum(things_t + curve({name}.range, 0 m: 1, 2 km: -a) for {name} in things)))"
        ))
        .unwrap();
        let code = brain.holes[0].code.clone().unwrap();
        assert_eq!(brain.parse_holes(&[brain.print(0, &code)]).unwrap(), [code]);
    }
}
