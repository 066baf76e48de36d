//! Parses a whole file. A declaration with a syntax error is passed over, so that the others can still be checked.

use super::cursor::{Cursor, Parsed};
use super::items::A_DECLARATION;
use super::lexer::{Class, Token, or_stray, tokens};
use super::{Copied, DECLARATIONS, File, Item, Name};
use crate::{Diagnostic, Span, limits};

/// It fails only where nothing more can be read: at the role, in a copy, or past a limit.
pub(crate) fn parse_file(text: &str) -> Parsed<File<'_>> {
    let mut cursor = Cursor::new(text, 0);
    let mut file = cursor.heading().map_err(|error| or_stray(error, text))?;
    while cursor.next.class != Class::End && file.faults.len() < limits::ERRORS {
        let (start, is_copy) = (cursor.next.span.start, cursor.sees_a_copy());
        let Err(fault) = cursor.add_to(&mut file) else { continue };
        if is_copy || file.items.len() == limits::DECLARATIONS {
            return Err(or_stray(fault, text));
        }
        let end = next_declaration(text, start);
        cursor = Cursor::new(text, end);
        // What is still open must not lead into a copy, which is no part of the user's file.
        let alone = cursor.sees_a_copy().then(|| Cursor::new(&text[..end], start).whole_item().err());
        file.faults.push(or_stray(alone.flatten().unwrap_or(fault), text));
        let start = past_evolve(text, start);
        let mut words = tokens(text, start).map(|token| Name { text: token.text, span: token.span });
        let word = words.next().expect("a token began it");
        file.items.push((Item::Broken { word, name: words.next().unwrap_or(word) }, Span::new(start, end)));
    }
    Ok(file)
}

/// Where the word `goal` stands, in a declaration that begins `evolve goal`.
pub(crate) fn past_evolve(text: &str, start: usize) -> usize {
    let mut cursor = Cursor::new(text, start);
    if cursor.eat("evolve") && cursor.sees("goal") { cursor.next.span.start } else { start }
}

/// Where the first declaration after the one at `start` begins, as far as single tokens tell.
pub(crate) fn next_declaration(text: &str, start: usize) -> usize {
    let all = || tokens(text, start);
    let is_goal =
        all().next().is_some_and(|first| first.text == "goal" || !DECLARATIONS.contains(&first.text));
    let begins = |[before, word, next]: &[Token; 3]| match word.text {
        _ if before.class != Class::Separator => false,
        "do" => !is_goal && next.class == Class::Name,
        "evolve" => matches!(next.text, "goal" | "goals"),
        "use" | "brain" => next.class == Class::Quoted,
        word => DECLARATIONS.contains(&word) && matches!(next.class, Class::Name | Class::Quoted),
    };
    let found = itertools::Itertools::tuple_windows::<(_, _, _)>(all()).map(<[Token; 3]>::from).find(begins);
    found.map_or(text.len(), |[_, word, _]| word.span.start)
}

impl<'a> Cursor<'a> {
    fn heading(&mut self) -> Parsed<File<'a>> {
        self.skip_separators();
        if self.eat("language") {
            if !self.eat("1") {
                let error = Diagnostic::at(self.next.span, "this release reads only `language 1`");
                return Err(error.help("the file needs a newer Sparrer"));
            }
            self.end_clause()?;
        }
        if !self.eat("role") {
            return Err(self.expected("`role`").help("a brain starts by naming its role, as in `role NAME`"));
        }
        let role = self.name("a role's name")?;
        self.end_clause()?;
        Ok(File { role, items: Vec::new(), copies: Vec::new(), faults: Vec::new(), takes_goals: false })
    }

    fn add_to(&mut self, file: &mut File<'a>) -> Parsed<()> {
        if file.items.len() == limits::DECLARATIONS {
            return Err(super::too_many_items(self.next.span));
        }
        if self.sees_a_copy() {
            file.copies.push(self.nested(Self::copy)?);
            return self.end_clause();
        }
        if self.sees("evolve") && self.ahead().sees("goals") {
            (*self, file.takes_goals) = (self.ahead().ahead(), true);
            return self.end_clause();
        }
        if self.sees("}") {
            return Err(self.expected(A_DECLARATION).help("this brace closes nothing"));
        }
        self.whole_item().map(|item| file.items.push(item))
    }

    fn whole_item(&mut self) -> Parsed<(Item<'a>, Span)> {
        let start = self.next.span;
        let item = (self.item()?, start.to(self.last));
        self.end_clause().map(|()| item)
    }

    fn sees_a_copy(&self) -> bool {
        (self.sees("brain") || self.sees("model"))
            && self.ahead().next.class == Class::Quoted
            && self.ahead().ahead().sees("{")
    }

    fn copy(&mut self) -> Parsed<Copied<'a>> {
        let is_model = self.advance().text == "model";
        let (path, open) = (self.quoted()?, self.expect("{")?);
        // Lines are counted from the one after the brace, as they were in the file.
        let start = match self.next.text {
            "\r" if self.ahead().sees("\n") => self.ahead().next.span.end,
            "\r" | "\n" => self.next.span.end,
            _ => open.end,
        };
        let mut file = self.heading()?;
        while !self.eat("}") {
            if self.next.class == Class::End {
                return Err(self.unclosed(open, "`}`"));
            }
            self.add_to(&mut file)?;
        }
        Ok(Copied { path, is_model, body: Span::new(start, self.last.start), file })
    }
}
