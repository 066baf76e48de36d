//! Cuts text into tokens, one at a time. A line break outside round brackets is a separator, as `;` is.

use crate::{Diagnostic, Span};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Class {
    Name,
    Number,
    /// With its quotes.
    Quoted,
    Symbol,
    Separator,
    /// A character that has no place in the language, or a quote that is not closed.
    Stray,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub class: Class,
    pub text: &'a str,
    pub span: Span,
}

const SYMBOLS: [&str; 19] =
    ["..", "<=", ">=", "==", "!=", "(", ")", "{", "}", ",", ".", ":", "=", "<", ">", "+", "-", "*", "/"];

/// Editors show these as line breaks or not at all, so what follows one must not vanish in a comment.
const ODD_BREAKS: [char; 3] = ['\u{85}', '\u{2028}', '\u{2029}'];

/// White space, or what shows as nothing and comes along when text is pasted or files are joined.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

/// The words of a text, without its comments.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r']).flat_map(|line| line.split('#').next()).flat_map(str::split_whitespace)
}

fn starts_name(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}

fn continues_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(starts_name) && text.chars().all(continues_name)
}

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    text: &'a str,
    at: usize,
    open_brackets: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, at: usize) -> Self {
        Lexer { text, at, open_brackets: 0 }
    }

    pub fn token(&mut self) -> Token<'a> {
        self.skip_blanks();
        let rest = &self.text[self.at..];
        let Some(first) = rest.chars().next() else { return self.take(Class::End, 0) };
        let is_number = rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit());
        if matches!(first, ';' | '\n' | '\r') {
            self.take(Class::Separator, 1)
        } else if is_number {
            self.take(Class::Number, number_length(rest))
        } else if first == '"' {
            match rest[1..].find(['"', '\n', '\r']).filter(|end| rest[1 + end..].starts_with('"')) {
                Some(end) => self.take(Class::Quoted, end + 2),
                None => self.take(Class::Stray, 1),
            }
        } else if starts_name(first) {
            self.take(Class::Name, rest.find(|c| !continues_name(c)).unwrap_or(rest.len()))
        } else if let Some(symbol) = SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
            match first {
                '(' => self.open_brackets += 1,
                ')' => self.open_brackets = self.open_brackets.saturating_sub(1),
                _ => {}
            }
            self.take(Class::Symbol, symbol.len())
        } else {
            self.take(Class::Stray, first.len_utf8())
        }
    }

    fn take(&mut self, class: Class, length: usize) -> Token<'a> {
        let span = Span::new(self.at, self.at + length);
        self.at = span.end;
        Token { class, text: span.of(self.text), span }
    }

    fn skip_blanks(&mut self) {
        loop {
            let rest = &self.text[self.at..];
            self.at += match rest.chars().next() {
                Some('#') => {
                    rest.find(|c| matches!(c, '\n' | '\r') || ODD_BREAKS.contains(&c)).unwrap_or(rest.len())
                }
                Some(c) if ODD_BREAKS.contains(&c) => return,
                Some('\n' | '\r') if self.open_brackets == 0 => return,
                Some(c) if is_blank(c) => c.len_utf8(),
                _ => return,
            };
        }
    }
}

/// From this byte on, with every line break among them, also those within brackets.
pub(crate) fn tokens(text: &str, from: usize) -> impl Iterator<Item = Token<'_>> + Clone {
    let mut lexer = Lexer::new(text, from);
    std::iter::from_fn(move || {
        lexer.open_brackets = 0;
        Some(lexer.token()).filter(|token| token.class != Class::End)
    })
}

fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let digits_from =
        |from: usize| from + bytes[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mut end = digits_from(0);
    if bytes.get(end) == Some(&b'.') && bytes.get(end + 1) != Some(&b'.') {
        end = digits_from(end + 1);
    }
    if matches!(bytes.get(end), Some(b'e' | b'E')) {
        let exponent = end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-')));
        if digits_from(exponent) > exponent {
            end = digits_from(exponent);
        }
    }
    end
}

/// If an error points at a stray character, what is wrong with that character.
pub(super) fn or_stray(error: Diagnostic, text: &str) -> Diagnostic {
    let found = error.span().and_then(|span| tokens(text, span.start).next().filter(|it| it.span == span));
    let Some((c, span)) =
        found.filter(|it| it.class == Class::Stray).and_then(|it| Some((it.text.chars().next()?, it.span)))
    else {
        return error;
    };
    let error = Diagnostic::at(span, format!("unexpected character `{}`", c.escape_debug()));
    match c {
        '"' => Diagnostic::at(span, "this quote is not closed"),
        '&' => error.help("write `and`"),
        '|' => error.help("write `or`"),
        '!' => error.help("write `not`"),
        '^' => error.help("there is no power operator; multiply, or use `sqrt` or `pow`"),
        '\'' | '“' | '”' | '„' | '‘' | '’' => {
            error.help("a file's name stands in plain double quotes")
        }
        '°' => error.help("write `deg`"),
        '−' | '–' | '—' => error.help("write a plain minus, `-`"),
        '×' | '·' => error.help("write `*`"),
        '÷' => error.help("write `/`"),
        '≤' | '≥' | '≠' => error.help("write `<=`, `>=` or `!=`"),
        '…' => error.help("write two plain dots, `..`"),
        '`' => error.help("remove the backticks, which came with a copy from Markdown"),
        _ if ODD_BREAKS.contains(&c) => error.help("this is a word processor's line break; type it again"),
        '[' | ']' => error.help("use round brackets"),
        '?' => error.help("write `if(test, yes, no)`"),
        _ => error,
    }
}
