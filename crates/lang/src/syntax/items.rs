//! Parses a file's declarations and goals. A keyword is special only where a clause starts.

use super::cursor::{Cursor, Parsed};
use super::habits::{TO_KEEP_A_VALUE, other_languages_word};
use super::lexer::Class;
use super::{Argument, Copied, Expression, File, Goal, Item, Name, Step, Task};
use crate::{Diagnostic, Span, StepKind, limits, suggest};

const A_DECLARATION: &str = "a declaration, such as `param`, `let`, `goal` or `do`";
const ITEMS: [&str; 10] = ["use", "model", "param", "tactic", "let", "memory", "order", "task", "goal", "do"];
const CLAUSES: [&str; 6] = ["when", "desire", "margin", "weight", "resume", "do"];
const COMPOSITES: [(&str, StepKind); 4] = [
    ("sequence", StepKind::Sequence),
    ("parallel", StepKind::Parallel),
    ("first", StepKind::First),
    ("repeat", StepKind::Repeat),
];

pub(crate) fn parse_file(text: &str) -> Parsed<File<'_>> {
    let mut cursor = Cursor::new(text)?;
    let file = cursor.file()?;
    if cursor.next.class == Class::End { Ok(file) } else { Err(cursor.expected(A_DECLARATION)) }
}

impl<'a> Cursor<'a> {
    /// Up to the end of the text, or to the brace that closes a copy.
    fn file(&mut self) -> Parsed<File<'a>> {
        self.skip_separators()?;
        self.language_version()?;
        if !self.eat("role")? {
            return Err(self.expected("`role`").help("a brain starts by naming its role, as in `role NAME`"));
        }
        let mut file = File { role: self.name("a role's name")?, items: Vec::new(), copies: Vec::new() };
        self.end_clause()?;
        while self.next.class != Class::End && !self.sees("}") {
            let start = self.next.span;
            if file.items.len() == limits::DECLARATIONS {
                return Err(super::too_many_items(start));
            }
            if self.sees("brain") || self.sees_a_models_copy() {
                file.copies.push(self.nested(Self::copy)?);
            } else {
                file.items.push((self.item()?, start.to(self.last)));
            }
            self.end_clause()?;
        }
        Ok(file)
    }

    fn sees_a_models_copy(&self) -> bool {
        let mut ahead = self.clone();
        ahead.eat("model") == Ok(true) && ahead.quoted().is_ok() && ahead.sees("{")
    }

    fn copy(&mut self) -> Parsed<Copied<'a>> {
        let is_model = self.advance()?.text == "model";
        let (path, open) = (self.quoted()?, self.expect("{")?);
        // Lines are counted from the one after the brace, as they were in the file.
        let start = if self.sees("\r") || self.sees("\n") { self.after_line_break() } else { open.end };
        let file = self.file()?;
        if !self.eat("}")? {
            return Err(self.unclosed(open, "`}`"));
        }
        Ok(Copied { path, is_model, body: Span::new(start, self.last.start), file })
    }

    fn after_line_break(&self) -> usize {
        let mut ahead = self.clone();
        let is_pair = self.sees("\r") && ahead.advance().is_ok() && ahead.sees("\n");
        if is_pair { ahead.next.span.end } else { self.next.span.end }
    }

    fn language_version(&mut self) -> Parsed<()> {
        if !self.eat("language")? {
            return Ok(());
        }
        if !self.eat("1")? {
            let error = Diagnostic::at(self.next.span, "this release reads only `language 1`");
            return Err(error.help("the file needs a newer Sparrer"));
        }
        self.end_clause()
    }

    fn item(&mut self) -> Parsed<Item<'a>> {
        if self.sees("/") {
            return Err(self.expected("a declaration").help("a comment starts with `#`"));
        }
        self.refuse_continuation()?;
        let word = self.name(A_DECLARATION)?;
        match word.text {
            "use" => {
                let (file, mut without) = (self.quoted()?, Vec::new());
                while self.eat(if without.is_empty() { "without" } else { "," })? {
                    without.push(self.name("a goal's name")?);
                }
                Ok(Item::Use { file, without })
            }
            "model" => {
                let name = self.name("a name for the model, as in `model foe = \"foe.spar\"`")?;
                self.expect("=")?;
                Ok(Item::Model { name, file: self.quoted()?, body: Span::default() })
            }
            "param" => {
                let (name, value) = self.assignment()?;
                let range = if self.eat("in")? { Some(self.range()?) } else { None };
                Ok(Item::Param { name, value, range })
            }
            "tactic" => Ok(Item::Tactic {
                name: self.name("a tactic's name")?,
                values: self.braced(Self::assignment)?,
            }),
            "let" => {
                let (name, arguments) = (self.name("a name")?, self.arguments()?);
                self.expect("=")?;
                Ok(Item::Let { name, arguments, value: self.expression()?, span: word.span.to(self.last) })
            }
            "memory" => {
                let (name, start) = self.assignment()?;
                if !self.eat_across_lines("next")? {
                    return Err(self
                        .expected("`next`")
                        .help("a memory reads `memory NAME = START next VALUE`"));
                }
                Ok(Item::Memory { name, start, next: self.expression()?, span: word.span.to(self.last) })
            }
            "order" => Ok(Item::Order { name: self.name("an order's name")?, arguments: self.arguments()? }),
            "task" => {
                let (name, arguments) = (self.name("a task's name")?, self.arguments()?);
                Ok(Item::Task(Task { name, arguments, body: self.children(name)? }))
            }
            "goal" => self.goal().map(Item::Goal),
            "do" => {
                let (name, body) = (Name { text: "main", ..word }, self.step()?);
                Ok(Item::Goal(Goal {
                    name,
                    each: None,
                    when: None,
                    desire: None,
                    margin: None,
                    weight: None,
                    resumes: false,
                    clauses: [None, None, None, None, None, Some(word.span.to(self.last))],
                    body,
                }))
            }
            "role" => Err(Diagnostic::at(word.span, "a brain has one role, named on its first line")),
            _ => {
                let help = match other_languages_word(word.text) {
                    Some(help) => help.into(),
                    None if self.sees("(") => "an action follows `do`".into(),
                    None => suggest(word.text, ITEMS),
                };
                Err(Diagnostic::at(word.span, format!("unknown declaration `{}`", word.text)).help(help))
            }
        }
    }

    fn assignment(&mut self) -> Parsed<(Name<'a>, Expression<'a>)> {
        let name = self.name("a name")?;
        self.expect("=")?;
        Ok((name, self.expression()?))
    }

    fn range(&mut self) -> Parsed<[Expression<'a>; 2]> {
        let low = self.expression()?;
        self.expect("..")?;
        Ok([low, self.expression()?])
    }

    fn arguments(&mut self) -> Parsed<Vec<Argument<'a>>> {
        if !self.sees("(") {
            return Ok(Vec::new());
        }
        self.bracketed(|cursor| {
            let name = cursor.name("an argument's name")?;
            let help = || format!("give the argument a type, as in `{}: length`", name.text);
            cursor.expect(":").map_err(|error| error.help(help()))?;
            Ok(Argument { name, ty: cursor.name("a type")? })
        })
    }

    fn goal(&mut self) -> Parsed<Goal<'a>> {
        let name = self.name("a goal's name")?;
        let mut each = None;
        if self.eat("for")? {
            let item = self.name("a name for the item")?;
            self.expect("in")?;
            each = Some([item, self.name("a list")?]);
        }
        let (mut when, mut desire, mut margin, mut body, mut resumes) = (None, None, None, None, false);
        let (mut weight, mut clauses) = (None, [None; 6]);
        self.braced(|cursor| {
            cursor.refuse_continuation()?;
            let word = cursor.name("`when`, `desire`, `margin`, `weight`, `resume` or `do`")?;
            let is_repeated = match word.text {
                "when" => when.replace(cursor.expression()?).is_some(),
                "desire" => desire.replace(cursor.expression()?).is_some(),
                "margin" => margin.replace(cursor.expression()?).is_some(),
                "weight" => weight.replace(cursor.expression()?).is_some(),
                "do" => body.replace(cursor.step()?).is_some(),
                "resume" => std::mem::replace(&mut resumes, true),
                other => {
                    let missing_brace = || format!("is the `}}` of `{}` missing?", name.text);
                    let help = match other_languages_word(other) {
                        Some(help) => help.into(),
                        None if ITEMS.contains(&other) => missing_brace(),
                        None => suggest(other, CLAUSES),
                    };
                    return Err(
                        Diagnostic::at(word.span, format!("a goal has no clause `{other}`")).help(help)
                    );
                }
            };
            if let Some(place) = CLAUSES.iter().position(|clause| *clause == word.text) {
                clauses[place] = Some(word.span.to(cursor.last));
            }
            let error =
                || Diagnostic::at(word.span, format!("`{}` already has a `{}`", name.text, word.text));
            match word.text {
                "when" if is_repeated => Err(error().help("join the conditions with `and`")),
                "do" if is_repeated => {
                    Err(error().help("put the actions in `sequence { }` or `parallel { }`"))
                }
                _ if is_repeated => Err(error()),
                _ => Ok(()),
            }
        })?;
        let lacks = |clause: &str, example: &str| {
            let error = Diagnostic::at(name.span, format!("the goal `{}` has no `{clause}`", name.text));
            error.help(format!("add a line such as `{example}`"))
        };
        let desire = Some(desire.ok_or_else(|| lacks("desire", "desire 1"))?);
        let body = body.ok_or_else(|| lacks("do", "do ACTION(...)"))?;
        Ok(Goal { name, each, when, desire, margin, weight, resumes, clauses, body })
    }

    fn step(&mut self) -> Parsed<Step<'a>> {
        self.refuse_continuation()?;
        let first = self.name("an action, a task or a composite")?;
        if !self.sees("(") {
            if let Some(&(_, kind)) = COMPOSITES.iter().find(|composite| composite.0 == first.text) {
                return Ok(Step::Composite { kind, word: first.span, children: self.children(first)? });
            }
            if self.sees("{") && other_languages_word(first.text).is_none() {
                let error = Diagnostic::at(first.span, format!("unknown composite `{}`", first.text));
                return Err(error.help(suggest(first.text, COMPOSITES.map(|composite| composite.0))));
            }
        }
        if let Some(help) =
            other_languages_word(first.text).filter(|_| !self.sees("(") || self.sees_block_after_brackets())
        {
            return Err(Diagnostic::at(first.span, format!("there is no step `{}`", first.text)).help(help));
        }
        let sends = first.text == "send" && self.next.class == Class::Name;
        let name = if sends { self.name("an order")? } else { first };
        if self.sees("=") {
            return Err(Diagnostic::at(name.span, "a step cannot set a value").help(TO_KEEP_A_VALUE));
        }
        if !self.sees("(") {
            let has_more = !matches!(self.next.class, Class::Separator | Class::End) && !self.sees("}");
            let help = format!(
                "a step is a call with brackets, as in `{}({})`",
                name.text,
                if has_more { "..." } else { "" }
            );
            return Err(self.expected("`(`").help(help));
        }
        let arguments = self.bracketed(Self::expression)?;
        Ok(Step::Call { name, arguments, sends, span: first.span.to(self.last) })
    }

    fn children(&mut self, owner: Name) -> Parsed<Vec<Step<'a>>> {
        let children = self.braced(Self::step)?;
        if children.is_empty() {
            return Err(Diagnostic::at(owner.span, format!("`{}` needs at least one step", owner.text)));
        }
        Ok(children)
    }
}
