//! Writes trees as expressions over numbers and bools. As in Python, either can stand for the other.

use super::names::{CUSTOMARY, LOGIC, Names};
use super::parse::Tree;
use sparrer_files::{Error, Result, Source};
use sparrer_lang::{Brain, Diagnostic, Role, Type};
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

const ARGUMENTS: [&str; 8] = ["a", "b", "c", "d", "e", "f", "g", "h"];

/// Text that needs no brackets around it.
struct Value {
    text: String,
    is_bool: bool,
}

impl Value {
    fn cast(self, to_bool: bool) -> String {
        match (self.is_bool, to_bool) {
            (true, false) => format!("if({}, 1, 0)", self.text),
            // NaN is true in Python, but every comparison with it is false in a brain.
            (false, true) => format!("(not ({} == 0))", self.text),
            _ => self.text,
        }
    }
}

/// A name's text, with `a`, `b` and so on for its arguments.
#[derive(Clone)]
struct Meaning {
    form: String,
    takes_bools: Vec<bool>,
    gives_bool: bool,
}

pub struct Translator<'a> {
    source: &'a Arc<Source>,
    role: &'a Arc<Role>,
    names: &'a Names,
    /// The trees that give no argument, with their numbers. Each is taken when it is first called.
    definitions: Vec<(usize, Option<&'a Tree>)>,
    /// How many arguments the definition that is being written has.
    in_definition: Option<usize>,
    meanings: HashMap<(String, usize), Meaning>,
    lets: Vec<String>,
    guesses: BTreeSet<String>,
}

/// Pieces of text that are whole names, and those between them.
fn pieces(text: &str) -> impl Iterator<Item = &str> {
    let is_in_name = |c: &u8| c.is_ascii_alphanumeric() || !c.is_ascii() || b"_.".contains(c);
    text.as_bytes().chunk_by(move |one, next| is_in_name(one) == is_in_name(next)).flat_map(str::from_utf8)
}

fn arity(form: &str) -> usize {
    pieces(form)
        .filter_map(|piece| ARGUMENTS.iter().position(|argument| *argument == piece))
        .max()
        .map_or(0, |last| last + 1)
}

fn signature(takes_bools: &[bool]) -> String {
    let typed = ARGUMENTS
        .iter()
        .zip(takes_bools)
        .map(|(name, is_bool)| format!("{name}: {}", if *is_bool { "bool" } else { "number" }));
    if takes_bools.is_empty() { String::new() } else { format!("({})", typed.collect::<Vec<_>>().join(", ")) }
}

impl<'a> Translator<'a> {
    pub fn new(
        source: &'a Arc<Source>,
        role: &'a Arc<Role>,
        names: &'a Names,
        trees: &'a [Tree],
        results: &[usize],
    ) -> Self {
        let definitions =
            trees.iter().map(Some).enumerate().filter(|tree| !results.contains(&tree.0)).collect();
        let (meanings, lets, guesses) = Default::default();
        Translator { source, role, names, definitions, in_definition: None, meanings, lets, guesses }
    }

    /// As a hole, so that a search can go on from it.
    pub fn argument(&mut self, tree: &Tree, ty: Type) -> Result<String> {
        let text = self.value(tree)?.cast(ty == Type::Bool);
        // The language's own printer drops the brackets that are not needed.
        let brain =
            self.load(&format!("let _ = evolve({text})")).map_err(|error| self.error(tree, error.message))?;
        let filled = brain.holes.last().and_then(|hole| hole.code.as_ref()).expect("the hole is filled");
        let unit = self.base_unit(ty).map_err(|error| self.error(tree, error.message))?;
        Ok(format!(
            "evolve({}){}",
            brain.print(brain.holes.len() - 1, filled),
            unit.map(|unit| format!(" * {unit}")).unwrap_or_default()
        ))
    }

    /// The lets that the arguments use, and what was guessed or left out.
    pub fn finish(self) -> (String, Vec<String>) {
        let uncalled = self.definitions.iter().filter(|definition| definition.1.is_some());
        let uncalled =
            uncalled.map(|(number, _)| format!("tree {number} is left out, since nothing calls it"));
        let lets = if self.lets.is_empty() { String::new() } else { self.lets.join("\n") + "\n\n" };
        (lets, self.guesses.into_iter().chain(uncalled).collect())
    }

    fn error(&self, tree: &Tree, message: String) -> Error {
        Error::within(self.source, Diagnostic::at(tree.span, message))
    }

    fn load(&self, line: &str) -> Result<Brain, Diagnostic> {
        let text =
            format!("role {}\n{}\n{line}\ndo wait_until(false)", self.role.name(), self.lets.join("\n"));
        Brain::load(&text, std::slice::from_ref(self.role)).map_err(|mut errors| errors.swap_remove(0))
    }

    fn base_unit(&self, ty: Type) -> Result<Option<String>, Diagnostic> {
        if ty == Type::Bool || ty == Type::NUMBER {
            return Ok(None);
        }
        let units = self.role.units.iter().filter(|unit| unit.ty == ty);
        let unit = units
            .min_by_key(|unit| unit.scale != 1.0)
            .ok_or_else(|| Diagnostic::new(format!("a tree cannot hold a {ty}")))?;
        Ok(Some(format!("{} {}", 1.0 / unit.scale, unit.name)))
    }

    fn value(&mut self, tree: &Tree) -> Result<Value> {
        let number = |text: String| Ok(Value { text, is_bool: false });
        let own_argument = tree.word.strip_prefix("ARG").and_then(|place| place.parse::<usize>().ok());
        match (
            tree.constant().filter(|_| self.names.given(&tree.word).is_none()),
            own_argument.zip(self.in_definition),
        ) {
            (Some(value), _) if value.is_finite() => return number(format!("({value:?})")),
            (Some(value), _) => {
                return number(format!("({} / 0)", if value.is_nan() { 0.0 } else { value.signum() }));
            }
            (None, Some((place, count))) if place < count => return number(ARGUMENTS[place].into()),
            _ => {}
        }
        let key = (tree.word.clone(), tree.children.len());
        if !self.meanings.contains_key(&key) {
            let meaning = self.meaning(tree)?;
            self.meanings.insert(key.clone(), meaning);
        }
        let Meaning { form, takes_bools, gives_bool } = self.meanings[&key].clone();
        let values = tree.children.iter().map(|child| self.value(child)).collect::<Result<Vec<_>>>()?;
        self.check_truths(tree, &values)?;
        let chooses_bools = form == "if(a, b, c)" && values[1..].iter().all(|value| value.is_bool);
        let texts: Vec<String> = values
            .into_iter()
            .zip(takes_bools)
            .map(|(value, is_bool)| value.cast(is_bool || chooses_bools))
            .collect();
        let filled = pieces(&form).map(|piece| {
            ARGUMENTS.iter().zip(&texts).find(|pair| *pair.0 == piece).map_or(piece, |pair| pair.1)
        });
        let text: String = filled.collect();
        let is_call = form.ends_with(')')
            && !form.split('(').next().unwrap_or_default().contains([' ', '-'])
            && !form.starts_with('(');
        Ok(Value {
            text: if is_call { text } else { format!("({text})") },
            is_bool: gives_bool || chooses_bools,
        })
    }

    /// Where projects differ in what they make of a number as a truth value.
    fn check_truths(&mut self, tree: &Tree, values: &[Value]) -> Result<()> {
        let name = tree.word.as_str();
        let is_truth =
            |at: usize| values[at].is_bool || matches!(tree.children[at].constant(), Some(0.0 | 1.0));
        if self.names.given(name).is_some() || values.is_empty() {
            return Ok(());
        } else if name == "if_then_else" && !is_truth(0) {
            self.guess(name, "if(a == 0, c, b)");
        } else if LOGIC.contains(&name) && !(0..values.len()).all(is_truth) {
            let form = Names::known(name).expect("logic is known");
            return Err(self.error(tree, format!("what does `{name}` make of numbers in this project?")).help(format!(
                "if they are only ever 0 or 1, give --name '{name}={form}'. Python's operators combine the bits of others, which a brain cannot"
            )));
        }
        Ok(())
    }

    fn guess(&mut self, name: &str, meaning: &str) {
        self.guesses.insert(format!(
            "`{name}` is taken to be `{meaning}`; if it is not, say so with --name '{name}=...'"
        ));
    }

    /// The place among the definitions of the one that this calls, if it calls one.
    fn definition_of(&mut self, tree: &Tree) -> Result<Option<usize>> {
        let name = &tree.word;
        if let Some((number, entry)) = self.names.tree_of(name).zip(self.names.given(name)) {
            let place = self.definitions.iter().position(|definition| definition.0 == number);
            let error =
                || entry.error(Diagnostic::new(format!("tree {number} is not there, or gives an argument")));
            return place.ok_or_else(error).map(Some);
        }
        let place = name.strip_prefix("ADF").and_then(|place| place.parse::<usize>().ok());
        let place = place.filter(|place| *place < self.definitions.len() && self.names.given(name).is_none());
        if let Some(place) = place.filter(|_| self.definitions.len() > 1) {
            self.guess(name, &format!("tree {}", self.definitions[place].0));
        }
        Ok(place)
    }

    fn meaning(&mut self, tree: &Tree) -> Result<Meaning> {
        let (name, count) = (tree.word.as_str(), tree.children.len());
        if let Some(place) = self.definition_of(tree)?.filter(|_| count <= ARGUMENTS.len()) {
            let body = self.definitions[place].1.take();
            let body = body.ok_or_else(|| {
                self.error(
                    tree,
                    format!("`{name}` calls itself, or is called with another number of arguments"),
                )
            })?;
            let outer = self.in_definition.replace(count);
            let value = self.value(body)?;
            self.in_definition = outer;
            return Ok(self.declare(name, &value.text, vec![false; count], value.is_bool));
        }
        let given = self.names.given(name);
        let is_sensor = self.role.columns().iter().any(|column| column.0.name == name);
        let form = given
            .map(|entry| entry.meaning.as_str())
            .or(Some(name).filter(|_| is_sensor))
            .or(Names::known(name));
        let form = form.ok_or_else(|| {
            self.error(tree, format!("what does `{name}` mean in this project?"))
                .help(how_to_name(name, count))
        })?;
        let takes = if is_sensor && given.is_none() { 0 } else { arity(form) };
        // A function of the user's may ignore its last arguments.
        if takes > count || count > ARGUMENTS.len() || (takes < count && (given.is_none() || takes == 0)) {
            return Err(self.error(
                tree,
                format!("`{name}` is `{form}`, which takes {takes} arguments, but has {count} here"),
            ));
        }
        if takes < count {
            self.guesses.insert(format!("`{name}` has {count} arguments, but `{form}` reads only {takes}"));
        } else if given.is_none() && !is_sensor && CUSTOMARY.contains(&name) {
            self.guess(name, form);
        }
        let typings = [vec![false; count], (0..count).map(|place| place == 0).collect(), vec![true; count]];
        let typed = |takes_bools: &Vec<bool>| {
            let brain = self.load(&format!("let _{} = ({form})", signature(takes_bools)))?;
            let ty = brain.lets.last().expect("it has this let").ty;
            Ok::<_, Diagnostic>((takes_bools.clone(), ty, self.base_unit(ty)?))
        };
        let mut tries = typings.iter().map(typed).collect::<Vec<_>>();
        let best = tries.swap_remove(tries.iter().position(|tried| tried.is_ok()).unwrap_or(0));
        let refuse = |error: Diagnostic| {
            given.map_or_else(|| self.error(tree, error.message.clone()), |entry| entry.error(error.clone()))
        };
        let (takes_bools, ty, unit) = best.map_err(refuse)?;
        let is_plain = pieces(form).count() == 1;
        let body = match unit {
            Some(unit) if is_plain => format!("{form} / {unit}"),
            Some(unit) => format!("({form}) / {unit}"),
            None => form.into(),
        };
        let repeats =
            ARGUMENTS.iter().any(|argument| pieces(form).filter(|piece| piece == argument).count() > 1);
        Ok(if repeats || (given.is_some() && !(is_plain && body == form)) {
            self.declare(name, &body, takes_bools, ty == Type::Bool)
        } else {
            Meaning { form: body, takes_bools, gives_bool: ty == Type::Bool }
        })
    }

    /// Under the tree's own name, as far as the language allows that, and it hides nothing.
    fn declare(&mut self, name: &str, body: &str, takes_bools: Vec<bool>, gives_bool: bool) -> Meaning {
        let mut own: String = if ["%", "/"].contains(&name) {
            "div".into()
        } else {
            name.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
        };
        own.insert_str(0, if own.starts_with(|c: char| c.is_ascii_alphabetic()) { "" } else { "f" });
        let is_taken = |own: &str| {
            ARGUMENTS.contains(&own)
                || ["and", "or", "not", "evolve", "pi", "true", "false"].contains(&own)
                || sparrer_lang::FUNCTIONS.iter().any(|function| function.name == own)
                || self.role.sensors.iter().any(|sensor| sensor.name.split('.').next() == Some(own))
                || self.lets.iter().any(|line| pieces(line).nth(2) == Some(own))
        };
        while is_taken(&own) {
            own.push('_');
        }
        self.lets.push(format!("let {own}{} = {body}", signature(&takes_bools)));
        let form = if takes_bools.is_empty() {
            own
        } else {
            format!("{own}({})", ARGUMENTS[..takes_bools.len()].join(", "))
        };
        Meaning { form, takes_bools, gives_bool }
    }
}

fn how_to_name(name: &str, count: usize) -> String {
    let fitting = Names::guesses(name).into_iter().filter(|form| arity(form) == count);
    let flags: Vec<String> = fitting.map(|form| format!("--name '{name}={form}'")).collect();
    match count {
        _ if name.starts_with("ADF") => {
            format!("say which tree it calls, counting from 0, as in --name '{name}=tree 1'")
        }
        _ if !flags.is_empty() => format!("look at its source, and give that, as in {}", flags.join(" or ")),
        0 => format!("name a sensor or a value, as in --name '{name}=SENSOR'"),
        _ => format!(
            "give --name '{name}=EXPRESSION', with {} for its arguments. A function that acts on the world has no such form",
            ARGUMENTS[..count.min(ARGUMENTS.len())].join(", ")
        ),
    }
}
