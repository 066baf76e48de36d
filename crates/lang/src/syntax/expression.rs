//! A Pratt parser for expressions, driven by the table of functions. It writes terms in postfix order.

use super::cursor::{Cursor, Parsed};
use super::lexer::Class;
use super::{Expression, Name, Term};
use crate::functions::{COMPARISON, Notation};
use crate::{Diagnostic, FUNCTIONS, Op, Span};

/// Words that may follow a number without being its unit.
pub(crate) fn ends_a_number(word: &str) -> bool {
    matches!(word, "and" | "or" | "in" | "next" | "do" | "when" | "desire" | "margin" | "resume" | "weight")
}

/// Parses a text that is one expression and nothing else.
pub(crate) fn parse_expression(text: &str) -> Parsed<Expression<'_>> {
    let mut cursor = Cursor::new(text)?;
    cursor.skip_separators()?;
    let expression = cursor.expression()?;
    cursor.skip_separators()?;
    match cursor.next.class {
        Class::End => Ok(expression),
        _ if cursor.sees(",") => {
            Err(cursor.expected("an operator").help("write decimals with a point, as in `0.5`"))
        }
        _ => Err(cursor.expected("an operator")),
    }
}

impl<'a> Cursor<'a> {
    pub fn expression(&mut self) -> Parsed<Expression<'a>> {
        let mut out = Expression::default();
        self.binding_at_least(0, &mut out)?;
        Ok(out)
    }

    fn binding_at_least(&mut self, weakest: u8, out: &mut Expression<'a>) -> Parsed<()> {
        let start = self.next.span;
        self.operand(out)?;
        let mut has_compared = false;
        while let Some((op, precedence)) = self.infix().filter(|(_, precedence)| *precedence >= weakest) {
            if precedence == COMPARISON && std::mem::replace(&mut has_compared, true) {
                let error = Diagnostic::at(self.next.span, "comparisons cannot be chained");
                return Err(error.help("join them with `and`, as in `a < b and b < c`"));
            }
            self.advance()?;
            self.nested(|cursor| cursor.binding_at_least(precedence + 1, out))?;
            out.terms.push((Term::Operator(op), start.to(self.last)));
        }
        Ok(())
    }

    fn infix(&self) -> Option<(Op, u8)> {
        FUNCTIONS.iter().find_map(|function| match function.notation {
            Notation::Infix(precedence) if self.sees(function.name) => Some((function.op, precedence)),
            _ => None,
        })
    }

    fn prefix(&self) -> Option<(Op, u8)> {
        FUNCTIONS.iter().find_map(|function| match function.notation {
            Notation::Prefix(precedence) if self.sees(function.name) => Some((function.op, precedence)),
            _ => None,
        })
    }

    fn operand(&mut self, out: &mut Expression<'a>) -> Parsed<()> {
        let start = self.next.span;
        if let Some((op, precedence)) = self.prefix() {
            self.advance()?;
            if op == Op::Negate && self.next.class == Class::Number {
                return self.number(-1.0, start, out);
            }
            self.nested(|cursor| cursor.binding_at_least(precedence, out))?;
            out.terms.push((Term::Operator(op), start.to(self.last)));
            return Ok(());
        }
        match self.next.class {
            Class::Number => return self.number(1.0, start, out),
            Class::Name => self.named(out)?,
            _ if self.sees("(") => {
                self.advance()?;
                self.nested(|cursor| cursor.binding_at_least(0, out))?;
                if !self.eat(")")? {
                    return Err(self.unclosed(start, "`)`"));
                }
            }
            Class::Separator if !self.sees(";") => {
                let help = "to go on over several lines, put the expression in round brackets";
                return Err(self.expected("a value").help(help));
            }
            _ if self.sees("/") => return Err(self.expected("a value").help("a comment starts with `#`")),
            _ => return Err(self.expected("a value")),
        }
        while self.eat(".")? {
            let field = self.name("a field's name")?;
            out.terms.push((Term::Field(field), start.to(self.last)));
        }
        Ok(())
    }

    fn number(&mut self, sign: f64, start: Span, out: &mut Expression<'a>) -> Parsed<()> {
        let token = self.advance()?;
        let number = token.text.parse::<f64>().ok().filter(|number| number.is_finite());
        let number = number.ok_or_else(|| Diagnostic::at(token.span, "this number is too large"))?;
        let has_unit = self.next.class == Class::Name && !ends_a_number(self.next.text);
        let unit = if has_unit { Some(self.name("a unit")?) } else { None };
        out.terms.push((Term::Number(sign * number, unit), start.to(self.last)));
        Ok(())
    }

    fn named(&mut self, out: &mut Expression<'a>) -> Parsed<()> {
        let name = self.name("a name")?;
        let term = if self.sees("(") { self.call(name, out)? } else { self.path(name)? };
        out.terms.push((term, name.span.to(self.last)));
        Ok(())
    }

    fn path(&mut self, first: Name<'a>) -> Parsed<Term<'a>> {
        let mut names = vec![first];
        while self.eat(".")? {
            names.push(self.name("a name after the dot")?);
        }
        Ok(Term::Path(names))
    }

    fn call(&mut self, name: Name<'a>, out: &mut Expression<'a>) -> Parsed<Term<'a>> {
        let open = self.next.span;
        let count = self.bracketed(|cursor| cursor.binding_at_least(0, out))?.len();
        match name.text {
            "evolve" if count > 1 => {
                Err(Diagnostic::at(open.to(self.last), "`evolve` takes one expression, or none"))
            }
            "evolve" => Ok(Term::Hole { inside: Span::new(open.end, self.last.start), is_empty: count == 0 }),
            _ => Ok(Term::Call(name, count)),
        }
    }
}
