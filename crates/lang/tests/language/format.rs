use crate::{EVERYTHING, config, scout};
use proptest::prelude::*;
use sparrer_lang::{Brain, Node, formatted};

/// All that a brain does, with no place in its text.
fn meaning(text: &str) -> (Vec<Vec<Node>>, String) {
    let brain = Brain::load(text, &[scout()]).unwrap();
    let steps =
        brain.goals.iter().flat_map(|goal| &goal.steps).map(|step| format!("{:?} {}", step.kind, step.size));
    (brain.written.iter().map(|written| written.code.to_vec()).collect(), steps.collect())
}

#[test]
fn it_mends_blanks_and_keeps_comments_holes_and_line_breaks() {
    assert_eq!(formatted(EVERYTHING).unwrap(), EVERYTHING);
    let rough = "\n\nrole   scout \r\n\r\n\r\n  param k=evolve( - 1m )in-2m..3 m   # größe \r\ngoal g{\r\n\r\n\t#why\r\n\twhen(a>1)and not(b<-a)\r\ndesire -a--1;do say ( evolve ( ) )\r\n\r\n  }";
    let wanted = "role scout\n\nparam k = evolve(-1 m) in -2 m .. 3 m   # größe\ngoal g {\n    #why\n    when (a > 1) and not (b < -a)\n    desire -a - -1; do say(evolve())\n}\n";
    assert_eq!(formatted(rough).unwrap(), wanted);
    assert_eq!(formatted(rough.trim_start()).unwrap(), wanted.replace('\n', "\r\n"));
}

#[test]
fn a_copy_of_another_file_stays_as_it_is() {
    let copy = "\n\n\nbrain \"x\" {\nrole scout\ndo   say(1)\n}\n";
    assert_eq!(
        formatted(&format!("role scout\nuse  \"x\" {copy}")).unwrap(),
        format!("role scout\nuse \"x\" {copy}")
    );
}

#[test]
fn a_syntax_error_is_refused() {
    assert_eq!(formatted("role scout\nlet x = (\nlet y = +\ndo say(1)").unwrap_err().len(), 2);
}

proptest! {
    #![proptest_config(config(500))]

    #[test]
    fn formatting_is_idempotent_and_changes_no_meaning(
        blanks in prop::collection::vec(prop::sample::select(&["", "", " ", "\t", "  \u{a0}"][..]), 700),
        breaks in prop::collection::vec(prop::sample::select(&["\n", "\n\n\n", "\r\n", "\r", " # é }\n", "\n  # (\n"][..]), 40),
    ) {
        let (mut blanks, mut breaks) = (blanks.into_iter().cycle(), breaks.into_iter().cycle());
        let rough = EVERYTHING.chars().map(|c| match c {
            '\n' => breaks.next().unwrap().to_string() + blanks.next().unwrap(),
            ' ' | '(' | ')' | '{' | '}' | ',' | ';' | ':' => format!("{}{c}{}", blanks.next().unwrap(), blanks.next().unwrap()),
            _ => c.into(),
        });
        let rough: String = rough.collect();
        let once = formatted(&rough).unwrap();
        prop_assert_eq!(&formatted(&once).unwrap(), &once);
        prop_assert_eq!(meaning(&once), meaning(EVERYTHING));
        prop_assert_eq!(once.matches('#').count(), rough.matches('#').count());
    }
}
