//! What people write out of habit from other languages, and what to write here instead.

use super::cursor::{Cursor, Parsed};
use crate::Diagnostic;

pub(super) const TO_KEEP_A_VALUE: &str =
    "a value is kept by a declaration, as in `memory seen = false next seen or CONDITION`";

pub(super) fn other_languages_word(word: &str) -> Option<&'static str> {
    Some(match word {
        "if" | "else" | "elif" | "then" | "unless" | "switch" | "match" => {
            "to choose between steps, give each a goal with its own `when`; to choose a value, write `if(test, yes, no)`"
        }
        "while" | "until" | "loop" => {
            "write `repeat { }`, or end a step with `parallel { STEP; wait_until(CONDITION) }`"
        }
        "set" | "var" => TO_KEEP_A_VALUE,
        _ => return None,
    })
}

impl Cursor<'_> {
    /// A line that begins with an operator was meant to go on from the one above.
    pub(super) fn refuse_continuation(&self) -> Parsed<()> {
        let mut ahead = self.clone();
        let is_call = ahead.advance().is_ok() && ahead.sees("(") && ahead.last.end == ahead.next.span.start;
        let is_operator = match self.next.text {
            "and" | "or" => !is_call,
            other => ["+", "-", "*", "<", ">", "<=", ">=", "==", "!="].contains(&other),
        };
        if !is_operator {
            return Ok(());
        }
        let error = Diagnostic::at(self.next.span, format!("a line cannot begin with `{}`", self.next.text));
        Err(error.help("to go on over several lines, put the whole expression in round brackets"))
    }

    /// As after the `if` of `if (test) { ... }`.
    pub(super) fn sees_block_after_brackets(&self) -> bool {
        let mut ahead = self.clone();
        ahead.bracketed(Self::expression).is_ok() && ahead.sees("{")
    }
}
