//! What could be typed at a place. It reads tokens and not syntax, since the declaration there is seldom whole.

use super::mentions::Symbol;
use super::{Analysis, Meaning, Sort};
use crate::functions::Notation;
use crate::role::type_named;
use crate::syntax::{self, CLAUSES, Class, DECLARATIONS, Term, Token};
use crate::{Audience, FUNCTIONS, Fold, Span, Type};
use itertools::Itertools;

const STEPS: [&str; 13] = [
    "sequence",
    "parallel",
    "first",
    "repeat",
    "if",
    "else",
    "within",
    "phases",
    "goto",
    "set",
    "send",
    "wait",
    "wait_until",
];

#[derive(Clone, Debug, serde::Serialize)]
pub struct Completion {
    pub label: String,
    #[serde(flatten)]
    pub meaning: Meaning,
}

/// The tokens of the declaration that is being typed.
struct Typing<'t, 'a> {
    analysis: &'t Analysis<'a>,
    /// Those before the word at the place.
    before: &'t [Token<'a>],
    whole: &'t [Token<'a>],
}

impl<'a> Analysis<'a> {
    /// The part of a word that a completion replaces, and all that may stand there, for the editor to filter.
    pub fn complete(&self, at: usize) -> (Span, Vec<Completion>) {
        let text = self.text;
        let starts = std::iter::successors(Some(0), |start| {
            Some(syntax::next_declaration(text, *start)).filter(|next| *next < text.len())
        });
        let start = starts.take_while(|start| *start <= at).last().unwrap_or(0);
        let (start, end) = (syntax::past_evolve(text, start).min(at), syntax::next_declaration(text, start));
        let whole: Vec<Token> =
            syntax::tokens(text, start).take_while(|token| token.span.start < end).collect();
        let mut before = &whole[..whole.partition_point(|token| token.span.start < at)];
        let mut word = Span::new(at, at);
        match before.last() {
            Some(last) if last.class == Class::Name && last.span.end >= at => {
                (word.start, before) = (last.span.start, &before[..before.len() - 1]);
            }
            Some(last) if last.span.end > at || (last.class == Class::Number && last.span.end == at) => {
                return (word, Vec::new());
            }
            last if text[last.map_or(0, |last| last.span.end)..at].contains('#') => {
                return (word, Vec::new());
            }
            _ => {}
        }
        let found = Typing { analysis: self, before, whole: &whole }.completions();
        (word, found.into_iter().unique_by(|it| it.label.clone()).collect())
    }
}

fn keywords(words: &[&str]) -> Vec<Completion> {
    let plain = |word: &str| Meaning { sort: Sort::Keyword, form: word.into(), help: String::new() };
    let each = |word: &&str| Completion {
        label: word.to_string(),
        meaning: Meaning::of_keyword(word).unwrap_or(plain(word)),
    };
    words.iter().map(each).collect()
}

impl<'a> Typing<'_, 'a> {
    fn offer<'s>(&self, symbols: impl Iterator<Item = (&'s str, Symbol<'s>)>) -> Vec<Completion> {
        let each = |(label, symbol): (&str, Symbol)| {
            Some(Completion { label: label.into(), meaning: self.analysis.meaning(&symbol)? })
        };
        symbols.filter_map(each).collect()
    }

    /// The brain's declarations that begin with one of these words.
    fn declared(&self, words: &[&str]) -> Vec<Completion> {
        let Ok(file) = syntax::parse_whole(self.analysis.text) else { return Vec::new() };
        let items = file.items.iter().zip(file.places).filter(|(item, _)| words.contains(&item.heading().0));
        let named = items.filter(|(item, _)| syntax::is_name(item.key().1));
        named
            .map(|(item, place)| Completion {
                label: item.key().1.into(),
                meaning: self.analysis.declared(item.key(), place),
            })
            .collect()
    }

    /// The places of the brackets and braces that are open after so many tokens.
    fn open(&self, count: usize) -> Vec<usize> {
        self.whole[..count].iter().enumerate().fold(Vec::new(), |mut open, (at, token)| {
            match token.text {
                "(" | "{" => open.push(at),
                ")" | "}" => drop(open.pop()),
                _ => {}
            }
            open
        })
    }

    fn completions(&self) -> Vec<Completion> {
        let (role, open) = (&self.analysis.brain.role, self.open(self.before.len()));
        let in_brackets = open.last().is_some_and(|at| self.whole[*at].text == "(");
        let mut earlier =
            self.before.iter().rev().filter(|token| !in_brackets || token.class != Class::Separator);
        let Some(last) = earlier.next() else { return self.clause(&open) };
        let (word, second) = (self.whole[0].text, earlier.nth(1).map_or("", |token| token.text));
        match last.text {
            "." => self.after_dot(),
            _ if last.class == Class::Separator || last.text == "{" => self.clause(&open),
            _ if last.class == Class::Number => {
                let units =
                    self.offer(role.units[1..].iter().map(|unit| (&*unit.name, Symbol::Unit(&unit.name))));
                [units, keywords(&["and", "or"])].concat()
            }
            "role" => {
                let meaning =
                    |help: &str| Meaning { sort: Sort::Type, form: "role".into(), help: help.into() };
                self.analysis
                    .roles
                    .iter()
                    .map(|it| Completion { label: it.name().into(), meaning: meaning(&it.table.help) })
                    .collect()
            }
            "do" if !in_brackets => self.steps(),
            "send" => self.declared(&["order"]),
            "set" => self.declared(&["memory"]),
            "to" if !in_brackets => keywords(&Audience::ALL.map(Audience::name)),
            "goto" => self.phases(),
            "in" if second == "for" => {
                let lists = self.offer(role.lists.iter().map(|(name, _)| (&**name, Symbol::List(name))));
                [self.declared(&["order"]), lists].concat()
            }
            "without" | "," if word == "use" => self.declared(&["goal"]),
            ":" if self.is_in_heading() => {
                let kinds = self.analysis.brain.kinds.iter().map(|kind| &*kind.name);
                self.offer(
                    kinds.chain(Type::NAMED.map(|named| named.0)).map(|name| (name, Symbol::Type(name))),
                )
            }
            _ if last.text == "for" || self.is_in_heading() => Vec::new(),
            _ => self.values(),
        }
    }

    /// Where a declaration gives new names.
    fn is_in_heading(&self) -> bool {
        self.before.iter().all(|token| !matches!(token.text, "=" | "{" | "do"))
    }

    fn clause(&self, open: &[usize]) -> Vec<Completion> {
        let first = self.whole.first().map_or("", |first| first.text);
        match (open, first) {
            ([], _) if self.analysis.brain.role.name().is_empty() => keywords(&["role"]),
            ([], _) => keywords(&DECLARATIONS),
            ([_], "goal") => keywords(&CLAUSES),
            (_, "tactic") => self.declared(&["param"]),
            ([.., inner], _) if self.heads(*inner) == "phases" => Vec::new(),
            ([.., outer, _], _) if self.heads(*outer) == "phases" => {
                [self.steps(), keywords(&["when"])].concat()
            }
            _ => self.steps(),
        }
    }

    /// The word before a bracket or a brace.
    fn heads(&self, open: usize) -> &'a str {
        open.checked_sub(1).map_or("", |at| self.whole[at].text)
    }

    fn steps(&self) -> Vec<Completion> {
        let actions = self.analysis.brain.role.actions.iter().map(|it| (&*it.name, Symbol::Action(&it.name)));
        [self.declared(&["task"]), self.offer(actions), keywords(&STEPS)].concat()
    }

    /// Those of each `phases` that is open at the place.
    fn phases(&self) -> Vec<Completion> {
        let around = self.open(self.before.len());
        let is_phase = |at: &usize| {
            let outer = (self.whole[*at].text == "{").then(|| self.open(*at).pop()).flatten();
            outer.is_some_and(|outer| self.heads(outer) == "phases" && around.contains(&outer))
        };
        let names = (1..self.whole.len()).filter(is_phase).map(|at| self.whole[at - 1]);
        self.offer(names.map(|name| (name.text, Symbol::Phase(name.span))))
    }

    /// The arguments, and the items whose brackets are open at the place. The innermost come first.
    fn locals(&self) -> Vec<(&'a str, Option<Type>)> {
        let (analysis, around) = (self.analysis, self.open(self.before.len()));
        let heading = self.whole.iter().position(|token| matches!(token.text, "=" | "{" | "do")).unwrap_or(0);
        let found = self.whole.windows(4).enumerate().filter_map(|(at, words)| {
            match [0, 1, 2, 3].map(|it| words[it].text) {
                [_, name, ":", ty] if at < heading => {
                    Some((name, type_named(ty, &analysis.brain.kinds).ok()))
                }
                ["for", item, "in", list]
                    if self.open(at).last().is_none_or(|open| around.contains(open)) =>
                {
                    Some((item, analysis.item_type(list)))
                }
                _ => None,
            }
        });
        found.collect_vec().into_iter().rev().collect()
    }

    fn values(&self) -> Vec<Completion> {
        let locals = self
            .locals()
            .into_iter()
            .map(|(name, ty)| (name, Symbol::Local { name, declared: Span::default(), ty }));
        let sensors = self
            .analysis
            .brain
            .role
            .sensors
            .iter()
            .enumerate()
            .map(|(at, it)| (&*it.name, Symbol::Sensor(at)));
        let functions = FUNCTIONS.iter().filter(|it| it.notation == Notation::Call).map(|it| it.name);
        let functions = functions.chain([Term::CURVE, "distance"]).map(|name| (name, Symbol::Function(name)));
        let folds = Fold::ALL.into_iter().map(|fold| (fold.name(), Symbol::Fold(fold.name())));
        let words = keywords(&[
            "evolve", "true", "false", "pi", "not", "and", "or", "for", "when", "goto", "next", "to",
        ]);
        [
            self.offer(locals),
            self.declared(&["param", "let", "memory", "model"]),
            self.offer(sensors.chain(functions).chain(folds)),
            words,
        ]
        .concat()
    }

    /// The type of the call that ends with this token, if it gives a thing.
    fn call_type(&self, close: usize) -> Option<Type> {
        let open = self.open(close).pop()?;
        let list =
            || (open..close).find(|at| self.whole[*at].text == "in" && self.open(*at).last() == Some(&open));
        match Fold::named(self.heads(open)) {
            Some(Fold::ArgMin | Fold::ArgMax) => self.analysis.item_type(self.whole[list()? + 1].text),
            _ => self.analysis.value_type(self.heads(open)),
        }
    }

    fn after_dot(&self) -> Vec<Completion> {
        let (analysis, brain) = (self.analysis, &self.analysis.brain);
        let pairs = self
            .before
            .rchunks_exact(2)
            .take_while(|pair| pair[0].class == Class::Name && pair[1].text == ".");
        let path = pairs.map(|pair| pair[0].text).collect_vec().into_iter().rev().collect_vec();
        let rest = &self.before[..self.before.len() - 2 * path.len()];
        let root = path.first().copied().unwrap_or_default();
        let own = self
            .locals()
            .into_iter()
            .find(|local| local.0 == root)
            .map_or(analysis.value_type(root), |local| local.1);
        let (ty, used) = match (rest, own, analysis.sensor_in(path.iter().copied())) {
            ([.., close, dot], ..) if (close.text, dot.text) == (")", ".") => {
                (self.call_type(rest.len() - 2), 0)
            }
            (_, Some(Type::Handle(_)), _) => (own, 1),
            (_, _, Some((sensor, used))) => (Some(brain.role.sensors[sensor].ty), used),
            _ => (None, 0),
        };
        if let Some(Type::Handle(kind)) =
            path[used..].iter().fold(ty, |ty, field| analysis.field_type(ty, field))
        {
            let fields =
                brain.kinds[usize::from(kind)].fields.iter().map(|field| &*field.name).chain(["known"]);
            return self.offer(fields.map(|name| (name, Symbol::Field(kind, name))));
        }
        let stem = path.join(".") + ".";
        let sensors = brain.role.sensors.iter().enumerate();
        let sensors = sensors.filter_map(|(at, it)| Some((it.name.strip_prefix(&stem)?, Symbol::Sensor(at))));
        let goals = brain.lets.iter().filter_map(|own| own.name.strip_prefix(&stem)).map(|goal| Completion {
            label: goal.into(),
            meaning: Meaning {
                sort: Sort::Constant,
                form: format!("{stem}{goal}: number"),
                help: String::new(),
            },
        });
        self.offer(sensors).into_iter().chain(goals).collect()
    }
}
