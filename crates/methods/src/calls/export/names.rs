//! A role's names as another language can have them. Whatever the role says, an identifier is one and a comment stays one.

use sparrer_lang::{Role, SensorRow, Type};
use std::collections::HashSet;

#[derive(Clone, Copy)]
pub enum Case {
    Snake,
    Pascal,
    Upper,
}

/// Gives each name an identifier that no other in this scope has.
pub struct Scope {
    case: Case,
    taken: HashSet<String>,
}

impl Scope {
    /// The words that are taken stand apart by spaces.
    pub fn new(case: Case, taken: &str) -> Scope {
        Scope { case, taken: taken.split_whitespace().map(String::from).collect() }
    }

    pub fn name(&mut self, name: &str) -> String {
        let mut identifier = spelled(name, self.case);
        while !self.taken.insert(identifier.clone()) {
            identifier.push('_');
        }
        identifier
    }
}

pub fn spelled(name: &str, case: Case) -> String {
    let in_ascii = |c: char| if c.is_ascii() { c.to_string() } else { format!("u{:x}", u32::from(c)) };
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let mut words: Vec<String> = words.map(|word| word.chars().map(in_ascii).collect()).collect();
    if words.first().is_none_or(|word| word.starts_with(|c: char| c.is_ascii_digit())) {
        words.insert(0, "value".into());
    }
    match case {
        Case::Snake => words.join("_").to_lowercase(),
        Case::Upper => words.join("_").to_uppercase(),
        Case::Pascal => words.iter().map(|word| word[..1].to_uppercase() + &word[1..]).collect(),
    }
}

/// It has nothing that ends a comment, goes on to the next line, or is markup in any of the languages.
pub fn comment(text: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || ".,:;'\"()-_+=%^`".contains(c);
    text.split(|c| !is_plain(c)).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

#[derive(Clone, Copy)]
pub enum Holds {
    Bool,
    Quantity,
    /// With the index of its kind.
    Thing(usize),
    List(usize),
}

/// A sensor, a list, a field or an argument.
pub struct Member<'a> {
    pub name: &'a str,
    pub holds: Holds,
    /// Fit for a comment.
    pub help: String,
}

fn member<'a>(name: &'a str, ty: Type, help: &str) -> Member<'a> {
    let (holds, ty) = match ty {
        Type::Bool => (Holds::Bool, String::new()),
        Type::Handle(kind) => (Holds::Thing(kind.into()), String::new()),
        Type::Quantity(_) => (Holds::Quantity, format!("({ty})")),
    };
    Member { name, holds, help: comment(&format!("{help} {ty}")) }
}

/// The sensors and then the lists, which is the order in which an update takes them.
pub fn senses(role: &Role) -> Vec<Member<'_>> {
    let sensors = role.sensors[Role::COMMON_SLOTS..].iter().zip(&role.table.sensors);
    let lists = role.lists.iter().zip(&role.table.lists).map(|((name, kind), row)| Member {
        name,
        holds: Holds::List((*kind).into()),
        help: comment(&row.help),
    });
    sensors.map(|(sensor, row)| member(&sensor.name, sensor.ty, &row.help)).chain(lists).collect()
}

pub fn fields(role: &Role, kind: usize) -> Vec<Member<'_>> {
    let rows = role.kinds[kind].fields.iter().zip(&role.table.kinds[kind].fields);
    rows.map(|(field, SensorRow { help, .. })| member(&field.name, field.ty, help)).collect()
}

pub fn arguments(role: &Role, action: usize) -> Vec<Member<'_>> {
    role.actions[action].arguments.iter().map(|argument| member(&argument.name, argument.ty, "")).collect()
}

/// As in `run(heading: angle) Runs that way`.
pub fn usage(role: &Role, action: usize) -> String {
    let row = &role.table.actions[action];
    let arguments: Vec<String> = row.arguments.iter().map(|it| format!("{}: {}", it.name, it.ty)).collect();
    comment(&format!("{}({}) {}", row.name, arguments.join(", "), row.help))
}

/// A line of its own between these marks, or nothing if there is no help.
pub fn doc(open: &str, help: &str, close: &str) -> String {
    if help.is_empty() { String::new() } else { format!("{open}{help}{close}\n") }
}
