//! What people write out of habit from other languages, and what to write here instead.

use super::cursor::{Cursor, Parsed};
use crate::Diagnostic;

pub(super) fn other_languages_word(word: &str) -> Option<&'static str> {
    Some(match word {
        "if" | "elif" | "then" | "unless" | "switch" | "match" => {
            "choose between steps with `do if TEST { } else if TEST { } else { }`, and a value with `if(test, yes, no)`"
        }
        "else" => {
            "`else` follows an `if { }`; for what to do when time is up, write `first { within TIME { }; STEP }`"
        }
        "while" | "until" | "loop" => {
            "write `repeat { }`, or end a step with `parallel { STEP; wait_until(CONDITION) }`"
        }
        "for" | "timeout" | "try" => "give a step a time limit with `within 20 s { STEP }`",
        "set" | "var" => "declare `memory NAME = START`, and change it with the step `set NAME = VALUE`",
        "state" | "phase" => "write `do phases { NAME { STEP; when TEST goto OTHER }; OTHER { STEP } }`",
        _ => return None,
    })
}

impl Cursor<'_> {
    /// A line that begins with an operator was meant to go on from the one above.
    pub(super) fn refuse_continuation(&self) -> Parsed<()> {
        let is_operator = match self.next.text {
            "and" | "or" => !(self.ahead().sees("(") && self.next.span.end == self.ahead().next.span.start),
            other => ["+", "-", "*", "<", ">", "<=", ">=", "==", "!="].contains(&other),
        };
        if !is_operator {
            return Ok(());
        }
        let error = Diagnostic::at(self.next.span, format!("a line cannot begin with `{}`", self.next.text));
        Err(error.help("to go on over several lines, put the whole expression in round brackets"))
    }
}
