//! The parser's place in the tokens, and its ways of saying what it expected there.

use super::Name;
use super::lexer::{Class, Lexer, Token};
use crate::{Diagnostic, Span, limits};

pub(super) type Parsed<T> = Result<T, Diagnostic>;

#[derive(Clone)]
pub(super) struct Cursor<'a> {
    lexer: Lexer<'a>,
    pub next: Token<'a>,
    /// The span of the last token taken.
    pub last: Span,
    nesting: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, at: usize) -> Self {
        let mut lexer = Lexer::new(text, at);
        Cursor { next: lexer.token(), lexer, last: Span::new(at, at), nesting: 0 }
    }

    pub fn advance(&mut self) -> Token<'a> {
        self.last = self.next.span;
        std::mem::replace(&mut self.next, self.lexer.token())
    }

    /// This cursor one token on.
    pub fn ahead(&self) -> Self {
        let mut ahead = self.clone();
        ahead.advance();
        ahead
    }

    pub fn sees(&self, text: &str) -> bool {
        self.next.text == text
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.sees(text).then(|| self.advance()).is_some()
    }

    /// Takes a token that may also stand on a later line.
    pub fn eat_across_lines(&mut self, text: &str) -> bool {
        let mut ahead = self.clone();
        ahead.skip_separators();
        ahead.eat(text).then(|| *self = ahead).is_some()
    }

    pub fn expect(&mut self, text: &str) -> Parsed<Span> {
        if self.eat(text) { Ok(self.last) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub fn name(&mut self, what: &str) -> Parsed<Name<'a>> {
        if self.next.class != Class::Name {
            return Err(self.expected(what));
        }
        let token = self.advance();
        Ok(Name { text: token.text, span: token.span })
    }

    /// A file's name, without its quotes.
    pub fn quoted(&mut self) -> Parsed<Name<'a>> {
        if self.next.class != Class::Quoted || self.next.text.len() == 2 {
            return Err(
                self.expected("a brain's name in quotes: a built-in's, or a file's such as `\"goals.spar\"`")
            );
        }
        let token = self.advance();
        Ok(Name { text: token.text.trim_matches('"'), span: token.span })
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        let after_last = Span::new(self.last.end, self.last.end);
        let (span, found) = match self.next.class {
            Class::End => (after_last, "the end of the text".into()),
            Class::Separator if !self.sees(";") => (after_last, "the end of the line".into()),
            _ => (self.next.span, format!("`{}`", self.next.text.chars().take(40).collect::<String>())),
        };
        Diagnostic::at(span, format!("expected {what}, found {found}"))
    }

    pub fn skip_separators(&mut self) {
        while self.next.class == Class::Separator {
            self.advance();
        }
    }

    pub fn is_at_end_of_clause(&self) -> bool {
        matches!(self.next.class, Class::Separator | Class::End) || self.sees("}")
    }

    /// Checks that a clause ends here.
    pub fn end_clause(&mut self) -> Parsed<()> {
        if self.is_at_end_of_clause() {
            self.skip_separators();
            return Ok(());
        }
        let error = self.expected("a new line or `;`");
        Err(match self.next.text {
            ")" => error.help("this bracket closes nothing"),
            "/" => error.help("a comment starts with `#`"),
            "=" => error.help("compare with `==`"),
            "," => {
                error.help("separate with a new line or `;`, and write decimals with a point, as in `0.5`")
            }
            _ => error,
        })
    }

    /// Parses something that lies inside something else, within the limit on nesting.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == limits::NESTING {
            let message = format!("this is nested more than {} deep", limits::NESTING);
            return Err(Diagnostic::at(self.next.span, message).help("name some parts with `let` or `task`"));
        }
        self.nesting += 1;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    /// `(a, b)`, giving each part.
    pub fn bracketed<T>(&mut self, mut part: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let open = self.expect("(")?;
        let mut parts = Vec::new();
        while !self.eat(")") {
            if self.next.class == Class::End {
                return Err(self.unclosed(open, "`)`"));
            }
            parts.push(self.nested(&mut part)?);
            if !self.eat(",") && !self.sees(")") {
                return Err(self.unclosed(open, "`,` or `)`"));
            }
        }
        Ok(parts)
    }

    /// `{ a; b }`, giving each clause.
    pub fn braced<T>(&mut self, mut clause: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        if !self.eat_across_lines("{") {
            return Err(self.expected("`{`"));
        }
        let open = self.last;
        let mut clauses = Vec::new();
        self.skip_separators();
        while !self.eat("}") {
            if self.next.class == Class::End {
                return Err(self.unclosed(open, "`}`"));
            }
            clauses.push(self.nested(&mut clause)?);
            self.end_clause()?;
        }
        Ok(clauses)
    }

    pub fn unclosed(&self, open: Span, wanted: &str) -> Diagnostic {
        self.expected(wanted).label(open, "this is still open")
    }
}
