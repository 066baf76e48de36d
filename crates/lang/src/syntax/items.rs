//! Parses one declaration. A keyword is special only where a clause starts.

use super::cursor::{Cursor, Parsed};
use super::habits::other_languages_word;
use super::{Argument, CLAUSES, DECLARATIONS, Expression, Goal, Item, Name, Task};
use crate::{Diagnostic, Span, suggest};

pub(super) const A_DECLARATION: &str = "a declaration, such as `param`, `let`, `goal` or `do`";

impl<'a> Cursor<'a> {
    pub(super) fn item(&mut self) -> Parsed<Item<'a>> {
        if self.sees("/") {
            return Err(self.expected("a declaration").help("a comment starts with `#`"));
        }
        self.refuse_continuation()?;
        let word = self.name(A_DECLARATION)?;
        match word.text {
            "use" => {
                let (file, mut without) = (self.quoted()?, Vec::new());
                while self.eat(if without.is_empty() { "without" } else { "," }) {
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
                let range = if self.eat("in") { Some(self.range()?) } else { None };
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
                let next = self.eat_across_lines("next").then(|| self.expression()).transpose()?;
                Ok(Item::Memory { name, start, next, span: word.span.to(self.last) })
            }
            "order" => Ok(Item::Order { name: self.name("an order's name")?, arguments: self.arguments()? }),
            "task" => {
                let (name, arguments) = (self.name("a task's name")?, self.arguments()?);
                Ok(Item::Task(Task { name, arguments, body: self.children(name)? }))
            }
            "goal" => self.goal().map(|goal| Item::Goal(goal.into())),
            "evolve" if self.eat("goal") => {
                self.goal().map(|goal| Item::Goal(Goal { is_open: true, ..goal }.into()))
            }
            "evolve" => Err(self.expected("`goal` or `goals`").help(
                "`evolve goal NAME { ... }` lets a search change a goal, and `evolve goals` lets it add some",
            )),
            "do" => {
                let (name, body) = (Name { text: "main", ..word }, self.step()?);
                Ok(Item::Goal(Box::new(Goal {
                    name,
                    each: None,
                    when: None,
                    desire: None,
                    margin: None,
                    weight: None,
                    resumes: false,
                    is_open: false,
                    clauses: [None, None, None, None, None, Some(word.span.to(self.last))],
                    body,
                })))
            }
            "role" => Err(Diagnostic::at(word.span, "a brain has one role, named on its first line")),
            _ => {
                let help = match other_languages_word(word.text) {
                    Some(help) => help.into(),
                    None if self.sees("(") => "an action follows `do`".into(),
                    None => suggest(word.text, DECLARATIONS),
                };
                Err(Diagnostic::at(word.span, format!("unknown declaration `{}`", word.text)).help(help))
            }
        }
    }

    pub(super) fn assignment(&mut self) -> Parsed<(Name<'a>, Expression<'a>)> {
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
        let each = self.each()?;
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
                        None if DECLARATIONS.contains(&other) => missing_brace(),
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
        Ok(Goal { name, each, when, desire, margin, weight, resumes, is_open: false, clauses, body })
    }
}
