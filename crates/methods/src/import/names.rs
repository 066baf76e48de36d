//! What the names in a tree mean: the user's own map, over the names that DEAP's examples and ECJ use.

use sparrer_files::{Error, Result, Source};
use sparrer_lang::{Diagnostic, Span};
use std::collections::HashMap;
use std::sync::Arc;

/// Each is some names, and what they compute of `a`, `b` and `c`.
const KNOWN: &[(&[&str], &str)] = &[
    (&["add", "+"], "a + b"),
    (&["sub", "subtract", "-"], "a - b"),
    (&["mul", "multiply", "*"], "a * b"),
    (&["truediv"], "a / b"),
    (&["neg", "negative"], "-a"),
    (&["0-"], "0 - a"),
    (&["%"], "if(b == 0, 1, a / b)"),
    (&["1/"], "1 / a"),
    (&["rlog"], "if(a == 0, 0, log(abs(a)))"),
    (&["square"], "a * a"),
    (&["abs"], "abs(a)"),
    (&["exp"], "exp(a)"),
    (&["tanh"], "tanh(a)"),
    (&["sin"], "sin(a * 1 rad)"),
    (&["cos"], "cos(a * 1 rad)"),
    (&["atan2", "arctan2"], "atan2(a, b) / 1 rad"),
    (&["hypot"], "hypot(a, b)"),
    (&["min", "minimum"], "min(a, b)"),
    (&["max", "maximum"], "max(a, b)"),
    (&["lt", "<"], "a < b"),
    (&["le", "<="], "a <= b"),
    (&["gt", ">"], "a > b"),
    (&["ge", ">="], "a >= b"),
    (&["eq", "=="], "a == b"),
    (&["ne", "!="], "not (a == b)"),
    (&["and", "and_"], "a and b"),
    (&["or", "or_"], "a or b"),
    (&["not", "not_"], "not a"),
    (&["nand"], "not (a and b)"),
    (&["nor"], "not (a or b)"),
    (&["xor"], "(a or b) and not (a and b)"),
    (&["if_then_else"], "if(a, b, c)"),
    (&["pi"], "pi / 1 rad"),
    (&["True", "true"], "true"),
    (&["False", "false"], "false"),
];

/// Names that each project defines in its own way, with some of those ways.
const DISPUTED: &[(&[&str], &[&str])] = &[
    (&["/", "div"], &["if(b == 0, 1, a / b)", "a / b"]),
    (&["sqrt"], &["sqrt(abs(a))", "sqrt(a)"]),
    (&["log"], &["if(a == 0, 0, log(abs(a)))", "log(a)"]),
    (&["if"], &["if(a > 0, b, c)", "if(a == 0, c, b)"]),
];
/// These mean the same everywhere only for truth values. Of other numbers, Python's combine the bits, and ECJ's test for 1.
pub const LOGIC: [&str; 8] = ["and", "and_", "or", "or_", "xor", "not", "nand", "nor"];
/// Most projects keep these as they come, so they need no entry; but that is a guess.
pub const CUSTOMARY: [&str; 4] = ["%", "1/", "rlog", "exp"];

/// One line of a map, or one `--name`.
pub struct Entry {
    pub meaning: String,
    source: Arc<Source>,
    span: Span,
}

impl Entry {
    pub fn error(&self, diagnostic: Diagnostic) -> Error {
        Error::within(&self.source, Diagnostic { labels: Vec::new(), ..diagnostic }.label(self.span, ""))
    }
}

#[derive(Default)]
pub struct Names(HashMap<String, Entry>);

impl Names {
    /// Each line is `NAME = EXPRESSION`, or a comment. A later entry wins.
    pub fn add(&mut self, source: &Arc<Source>) -> Result<()> {
        let mut end = 0;
        for line in source.text.split_inclusive(['\n', '\r']) {
            end += line.len();
            let span = Span::new(end - line.len(), end - line.len() + line.trim_end().len());
            let text = line.split('#').next().unwrap_or_default().trim();
            // A name can hold `=` itself, as `<=` does.
            let parts = text
                .split_once([' ', '\t'])
                .and_then(|(name, rest)| Some((name, rest.trim_start().strip_prefix('=')?)));
            match parts.filter(|(_, meaning)| !meaning.starts_with('=')).or_else(|| text.split_once('=')) {
                Some((name, meaning)) if !name.is_empty() => {
                    let [name, meaning] = [name, meaning]
                        .map(|part| part.trim().trim_matches(['"', '\'', '“', '”', '‘', '’']).into());
                    self.0.insert(name, Entry { meaning, source: source.clone(), span });
                }
                _ if text.is_empty() => {}
                _ => {
                    let error =
                        Diagnostic::at(span, "expected NAME = EXPRESSION").help("for example: ARG0 = self.x");
                    return Err(Error::within(source, error));
                }
            }
        }
        Ok(())
    }

    pub fn given(&self, name: &str) -> Option<&Entry> {
        self.0.get(name)
    }

    /// Of an entry such as `ADF0 = tree 2`.
    pub fn tree_of(&self, name: &str) -> Option<usize> {
        self.given(name)?.meaning.to_lowercase().strip_prefix("tree ")?.trim().parse().ok()
    }

    /// What a name of this look means in some projects.
    pub fn guesses(name: &str) -> Vec<&'static str> {
        let name = name.to_lowercase();
        let is_like =
            |other: &&str| name == *other || (["div", "sqrt", "log"].contains(other) && name.contains(other));
        let disputed = DISPUTED.iter().find(|disputed| disputed.0.iter().any(is_like));
        disputed.map_or_else(|| Names::known(&name).into_iter().collect(), |disputed| disputed.1.into())
    }

    pub fn known(name: &str) -> Option<&'static str> {
        KNOWN.iter().find(|known| known.0.contains(&name)).map(|known| known.1)
    }
}
