//! A Pratt parser for expressions, driven by the table of functions. It writes terms in postfix order.

use super::cursor::{Cursor, Parsed};
use super::lexer::{Class, or_stray};
use super::{CLAUSES, Expression, Name, Term};
use crate::functions::{COMPARISON, Notation};
use crate::{Diagnostic, FUNCTIONS, Fold, Op, Span, limits, suggest};

/// Words that may follow a number without being its unit.
pub(crate) fn ends_a_number(word: &str) -> bool {
    ["and", "or", "in", "next", "for", "goto"].contains(&word) || CLAUSES.contains(&word)
}

/// Parses a text that is one expression and nothing else.
pub(crate) fn parse_expression(text: &str) -> Parsed<Expression<'_>> {
    let mut cursor = Cursor::new(text, 0);
    cursor.skip_separators();
    let parsed = cursor.expression().and_then(|expression| {
        cursor.skip_separators();
        match cursor.next.class {
            Class::End => Ok(expression),
            _ if cursor.sees(",") => {
                Err(cursor.expected("an operator").help("write decimals with a point, as in `0.5`"))
            }
            _ => Err(cursor.expected("an operator")),
        }
    });
    parsed.map_err(|error| or_stray(error, text))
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
            self.advance();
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
            self.advance();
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
                self.advance();
                self.nested(|cursor| cursor.binding_at_least(0, out))?;
                if !self.eat(")") {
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
        while self.eat(".") {
            let field = self.name("a field's name")?;
            out.terms.push((Term::Field(field), start.to(self.last)));
        }
        Ok(())
    }

    fn number(&mut self, sign: f64, start: Span, out: &mut Expression<'a>) -> Parsed<()> {
        let token = self.advance();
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
        while self.eat(".") {
            names.push(self.name("a name after the dot")?);
        }
        Ok(Term::Path(names))
    }

    fn call(&mut self, name: Name<'a>, out: &mut Expression<'a>) -> Parsed<Term<'a>> {
        let (open, first, mut fold, mut points) = (self.next.span, out.terms.len(), None, 0);
        let arguments = self.bracketed(|cursor| {
            cursor.binding_at_least(0, out)?;
            if cursor.sees("for") {
                fold = Some(cursor.over_list(name, first, out)?);
            } else if name.text == Term::CURVE && cursor.eat(":") {
                cursor.binding_at_least(0, out)?;
                points += 1;
                return Ok(true);
            }
            Ok(false)
        })?;
        let (count, whole) = (arguments.len(), name.span.to(self.last));
        match (fold, name.text) {
            (Some(_), _) if count > 1 => {
                Err(Diagnostic::at(whole, "an expression over a list stands alone in its brackets"))
            }
            (Some(fold), _) => Ok(fold),
            _ if points > limits::POINTS => {
                Err(Diagnostic::at(whole, format!("a curve may have at most {} points", limits::POINTS)))
            }
            _ if points > 0 && (arguments[0] || points + 1 < count || points < 2) => {
                Err(Diagnostic::at(whole, "`curve` takes a value, and then two or more points")
                    .help(Term::CURVE_HELP))
            }
            _ if points > 0 => Ok(Term::Curve(points as u8)),
            (_, "evolve") if count > 1 => {
                Err(Diagnostic::at(open.to(self.last), "`evolve` takes one expression, or none"))
            }
            (_, "evolve") => {
                Ok(Term::Hole { inside: Span::new(open.end, self.last.start), is_empty: count == 0 })
            }
            _ => Ok(Term::Call(name, count)),
        }
    }

    /// `for ITEM in LIST`, if that follows.
    pub fn each(&mut self) -> Parsed<Option<[Name<'a>; 2]>> {
        if !self.eat("for") {
            return Ok(None);
        }
        let item = self.name("a name for the item")?;
        self.expect("in")?;
        Ok(Some([item, self.name("a list")?]))
    }

    /// What follows the value whose terms begin at `first`.
    fn over_list(&mut self, name: Name, first: usize, out: &mut Expression<'a>) -> Parsed<Term<'a>> {
        let fold = Fold::named(name.text).ok_or_else(|| {
            Diagnostic::at(name.span, format!("`{}` does not go over a list", name.text))
                .help(suggest(name.text, Fold::ALL.map(Fold::name)))
        })?;
        let [item, list] = self.each()?.expect("it saw `for`");
        out.terms.insert(first, (Term::Each { item, list }, item.span.to(list.span)));
        if self.sees("if") || self.sees("where") {
            return Err(self.expected("`when` or `)`").help("a condition on the items follows `when`"));
        }
        if self.sees("for") {
            let help = "nest two, as in `any(any(TEST for b in LIST) for a in LIST)`";
            return Err(self.expected("`when` or `)`").help(help));
        }
        let is_filtered = self.eat("when");
        if is_filtered {
            self.binding_at_least(0, out)?;
        }
        Ok(Term::Fold { fold, is_filtered })
    }
}
