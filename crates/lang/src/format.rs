//! Lays a brain's text out in one way. Only blanks change: every token, comment and line break stays, but for runs of empty lines.

use crate::syntax::{self, File, Item, Step, Term, Token};
use crate::{Diagnostic, Op, is_blank, with_plain_line_breaks};
use std::collections::HashSet;

const INDENT: &str = "    ";

/// It needs no role and no other file. Copies of other files stay as they are, since their lines are counted.
pub fn formatted(text: &str) -> Result<String, Vec<Diagnostic>> {
    let file = syntax::parse_file(text).map_err(|fault| vec![fault])?;
    if !file.faults.is_empty() {
        return Err(file.faults);
    }
    let from_first_break = text.trim_start_matches(|c| c != '\n' && c != '\r');
    let line_break =
        ["\r\n", "\r"].into_iter().find(|kind| from_first_break.starts_with(kind)).unwrap_or("\n");
    let (plain, tight) = (with_plain_line_breaks(text), tight_after(text, &file));
    let (mut out, mut from) = (String::new(), 0);
    let add_own = |out: &mut String, from: usize, end: usize| {
        let lines = Layout::new(&plain[..end], &tight).lines_from(from);
        lines.iter().for_each(|line| out.extend([if out.is_empty() { "" } else { line_break }, line]));
    };
    for copy in &file.copies {
        let word = text[..copy.path.span.start].trim_end_matches(is_blank).len() - "brain".len();
        let start = text[..word].trim_end_matches(is_blank).len();
        add_own(&mut out, from, start);
        from = copy.body.end + "}".len();
        out += &text[start..from];
    }
    add_own(&mut out, from, text.len());
    Ok(out + line_break)
}

/// An expression with each line indented as [`formatted`] would, and nothing else changed.
pub(crate) fn indented(expression: &str) -> String {
    let tight = HashSet::new();
    let mut layout = Layout::new(expression, &tight);
    let lines = expression
        .lines()
        .map(|line| INDENT.repeat(layout.indent_of(&syntax::tokens(line, 0).collect::<Vec<_>>())) + line);
    lines.collect::<Vec<_>>().join("\n")
}

/// The starts of the tokens that only the parser can tell from others: the name of a call, and the minus of a negative.
fn tight_after(text: &str, file: &File) -> HashSet<usize> {
    let mut starts = HashSet::new();
    for (item, _) in &file.items {
        let name = item.heading().1;
        let has_brackets = syntax::tokens(text, name.span.end).next().is_some_and(|next| next.text == "(");
        let has_arguments = matches!(item, Item::Let { .. } | Item::Order { .. } | Item::Task(_));
        starts.extend((has_brackets && has_arguments).then_some(name.span.start));
        starts.extend(item.steps().into_iter().filter_map(|step| match step {
            Step::Call { name, .. } => Some(name.span.start),
            _ => None,
        }));
        for (term, span) in item.all_expressions().flat_map(|expression| &expression.terms) {
            let is_tight = match term {
                Term::Number(..) => span.of(text).starts_with('-'),
                Term::Operator(op) => *op == Op::Negate,
                Term::Path(_) | Term::Field(_) | Term::Each { .. } => false,
                Term::Call(..) | Term::Hole { .. } | Term::Fold { .. } | Term::Curve(_) => true,
            };
            starts.extend(is_tight.then_some(span.start));
        }
    }
    starts
}

struct Layout<'a> {
    text: &'a str,
    tight: &'a HashSet<usize>,
    /// For each open bracket or brace, the indent of the line that opened it.
    open: Vec<usize>,
}

impl<'a> Layout<'a> {
    fn new(text: &'a str, tight: &'a HashSet<usize>) -> Self {
        Layout { text, tight, open: Vec::new() }
    }

    /// With no empty line at either end, after an opening line or before a closing one, and never two together.
    fn lines_from(&mut self, mut start: usize) -> Vec<String> {
        let (mut lines, mut has_gap, mut takes_gap) = (Vec::new(), false, false);
        for line in self.text[start..].split('\n') {
            let end = start + line.trim_end_matches(is_blank).len();
            let tokens: Vec<Token> = syntax::tokens(&self.text[..end], start).collect();
            let rest = &self.text[tokens.last().map_or(start, |last| last.span.end)..end];
            let comment = rest.trim_start_matches(is_blank);
            start += line.len() + 1;
            if tokens.is_empty() && comment.is_empty() {
                has_gap = takes_gap;
                continue;
            }
            if std::mem::take(&mut has_gap) && !tokens.first().is_some_and(closes) {
                lines.push(String::new());
            }
            takes_gap = !tokens.last().is_some_and(|last| matches!(last.text, "{" | "("));
            // A writer lines comments up, so the gap before one is kept.
            let is_after_code = !tokens.is_empty() && !comment.is_empty();
            let gap =
                if is_after_code { rest[..rest.len() - comment.len()].chars().count().max(1) } else { 0 };
            lines.push(
                INDENT.repeat(self.indent_of(&tokens)) + &self.spaced(&tokens) + &" ".repeat(gap) + comment,
            );
        }
        lines
    }

    /// It notes what the line opens and closes.
    fn indent_of(&mut self, tokens: &[Token]) -> usize {
        let indent = match (self.open.last(), tokens.first()) {
            (Some(outer), Some(first)) if closes(first) => *outer,
            (Some(outer), _) => outer + 1,
            (None, first) => first.is_some_and(|first| first.text == "next").into(),
        };
        let mut base = indent;
        for token in tokens {
            match token.text {
                "(" => self.open.push(indent),
                // A block after a test of several lines belongs to the line on which that test began.
                "{" => self.open.push(base),
                ")" | "}" => base = self.open.pop().map_or(base, |outer| outer.min(base)),
                _ => {}
            }
        }
        indent
    }

    fn spaced(&self, tokens: &[Token]) -> String {
        let mut line = String::from(tokens.first().map_or("", |first| first.text));
        for (before, token) in tokens.iter().zip(tokens.iter().skip(1)) {
            let is_tight = self.tight.contains(&before.span.start)
                || matches!(before.text, "(" | ".")
                || matches!(token.text, ")" | "," | "." | ":" | ";");
            line.extend([if is_tight { "" } else { " " }, token.text]);
        }
        line
    }
}

fn closes(token: &Token) -> bool {
    matches!(token.text, ")" | "}")
}
