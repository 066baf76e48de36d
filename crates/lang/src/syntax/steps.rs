//! Parses the steps of goals and tasks. A word of the language that is called with brackets is an action or a task.

use super::cursor::{Cursor, Parsed};
use super::habits::other_languages_word;
use super::lexer::Class;
use super::{Name, Step};
use crate::{Audience, Diagnostic, StepKind, suggest};

const COMPOSITES: [(&str, StepKind); 4] = [
    ("sequence", StepKind::Sequence),
    ("parallel", StepKind::Parallel),
    ("first", StepKind::First),
    ("repeat", StepKind::Repeat),
];

impl<'a> Cursor<'a> {
    pub(super) fn step(&mut self) -> Parsed<Step<'a>> {
        self.refuse_continuation()?;
        let word = self.name("an action, a task or a composite")?;
        if self.sees_only_arguments() {
            return self.call_step(word, word);
        }
        let is_before_name = self.next.class == Class::Name;
        match word.text {
            "if" => self.branch(word),
            "within" => {
                let (value, span) = (Some(self.expression()?), word.span.to(self.last));
                Ok(Step::Composite { kind: StepKind::Within, span, value, children: self.children(word)? })
            }
            "phases" if !self.sees("(") => self.phases(word),
            "when" => {
                let condition = Some(self.expression()?);
                self.expect("goto").map_err(|error| {
                    error.help(
                        "among steps, `when TEST goto PHASE` leaves a phase; to branch, write `if TEST { }`",
                    )
                })?;
                Ok(Step::Goto { phase: self.name("a phase")?, condition, span: word.span.to(self.last) })
            }
            "goto" if is_before_name => Ok(Step::Goto {
                phase: self.name("a phase")?,
                condition: None,
                span: word.span.to(self.last),
            }),
            "set" if is_before_name => {
                let (memory, value) = self.assignment()?;
                Ok(Step::Set { memory, value, span: word.span.to(self.last) })
            }
            "send" if is_before_name => self.name("an order").and_then(|order| self.call_step(word, order)),
            _ => match COMPOSITES.iter().find(|composite| composite.0 == word.text && !self.sees("(")) {
                Some(&(_, kind)) => self.composite(kind, word),
                None => self.refuse_habit(word).and_then(|()| self.call_step(word, word)),
            },
        }
    }

    /// Whether what follows is a whole call's brackets, with no block after them.
    fn sees_only_arguments(&self) -> bool {
        let mut ahead = self.clone();
        self.sees("(")
            && ahead.bracketed(Self::expression).is_ok()
            && ahead.is_at_end_of_clause()
            && !ahead.eat_across_lines("{")
    }

    fn refuse_habit(&self, word: Name) -> Parsed<()> {
        let error = |message: &str| Diagnostic::at(word.span, format!("{message} `{}`", word.text));
        match other_languages_word(word.text) {
            Some(help) => Err(error("there is no step").help(help)),
            None if self.sees("{") => {
                let known = COMPOSITES.iter().map(|composite| composite.0).chain(["phases"]);
                Err(error("unknown composite").help(suggest(word.text, known)))
            }
            None if self.sees("=") => {
                Err(Diagnostic::at(word.span, "a step that gives a value begins with `set`")
                    .help(format!("write `set {} = VALUE`, for a memory", word.text)))
            }
            None => Ok(()),
        }
    }

    /// `name` is `first`, unless that is `send`.
    fn call_step(&mut self, first: Name<'a>, name: Name<'a>) -> Parsed<Step<'a>> {
        if !self.sees("(") {
            let more = if self.is_at_end_of_clause() || self.sees("to") { "" } else { "..." };
            let help = format!("a step is a call with brackets, as in `{}({more})`", name.text);
            return Err(self.expected("`(`").help(help));
        }
        let arguments = self.bracketed(Self::expression)?;
        let to = (first.span != name.span).then(|| self.audience()).transpose()?;
        Ok(Step::Call { name, arguments, to, span: first.span.to(self.last) })
    }

    fn audience(&mut self) -> Parsed<Audience> {
        if !self.eat("to") {
            return Ok(Audience::Wingmen);
        }
        let found = Audience::ALL.into_iter().find(|audience| self.eat(audience.name()));
        found.ok_or_else(|| self.expected("`wingmen`, `leader` or `team`"))
    }

    fn composite(&mut self, kind: StepKind, word: Name) -> Parsed<Step<'a>> {
        Ok(Step::Composite { kind, span: word.span, value: None, children: self.children(word)? })
    }

    /// `else` is the last child of its `if`.
    fn branch(&mut self, word: Name) -> Parsed<Step<'a>> {
        let (value, span) = (Some(self.expression()?), word.span.to(self.last));
        let mut children = self.children(word)?;
        let mut ahead = self.clone();
        if ahead.eat_across_lines("else") && !ahead.sees("(") {
            *self = ahead;
            let word = Name { text: "else", span: self.last };
            children.push(if self.sees("if") {
                let children = vec![self.nested(Self::step)?];
                Step::Composite { kind: StepKind::Else, span: word.span, value: None, children }
            } else {
                self.composite(StepKind::Else, word)?
            });
        }
        Ok(Step::Composite { kind: StepKind::If, span, value, children })
    }

    fn phases(&mut self, word: Name) -> Parsed<Step<'a>> {
        let phases = self.braced(|cursor| {
            let name = cursor.name("a phase's name")?;
            if cursor.sees("(") || cursor.next.class == Class::Name {
                let help = "each line of `phases` is a phase, as in `probe { STEP; when TEST goto commit }`";
                return Err(cursor.expected("`{`").help(help));
            }
            Ok((name, cursor.children(name)?))
        })?;
        if phases.is_empty() {
            return Err(Diagnostic::at(word.span, "`phases` needs at least one phase"));
        }
        Ok(Step::Phases { span: word.span, phases })
    }

    pub(super) fn children(&mut self, owner: Name) -> Parsed<Vec<Step<'a>>> {
        let children = self.braced(Self::step)?;
        if children.is_empty() {
            return Err(Diagnostic::at(owner.span, format!("`{}` needs at least one step", owner.text)));
        }
        Ok(children)
    }
}
