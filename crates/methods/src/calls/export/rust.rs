//! Typed names as a module for Rust.

use super::names::{self, Case, Holds, Member, Scope, doc};
use sparrer_lang::Role;

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else enum extern false final fn for gen \
    if impl in let loop macro match mod move mut override priv pub ref return self static struct super trait true try type typeof \
    unsafe unsized use virtual where while yield";

/// A struct's fields, and the statements that pack them.
fn parts(members: &[Member], taken: &str, role: &Role, kinds: &[String]) -> [String; 2] {
    let (mut scope, mut parts) =
        (Scope::new(Case::Snake, &format!("{KEYWORDS} {taken}")), <[String; 2]>::default());
    for Member { name, holds, help } in members {
        let own = scope.name(name);
        let (ty, packing) = match *holds {
            Holds::Bool => ("bool".into(), format!("numbers.push(self.{own}.into());")),
            Holds::Quantity => ("f64".into(), format!("numbers.push(self.{own});")),
            Holds::Thing(kind) => {
                let unknown = format!("numbers.extend([f64::NAN; {}])", role.kinds[kind].width());
                let packing =
                    format!("if let Some(it) = &self.{own} {{ it.pack(numbers) }} else {{ {unknown} }}");
                (format!("Option<{}>", kinds[kind]), packing)
            }
            Holds::List(kind) => {
                let each = format!("self.{own}.iter().for_each(|it| it.pack(numbers));");
                (
                    format!("Vec<{}>", kinds[kind]),
                    format!("numbers.push(self.{own}.len() as f64);\n        {each}"),
                )
            }
        };
        parts[0] += &format!("{}    pub {own}: {ty},\n", doc("    /// ", help, ""));
        parts[1] += &format!("        {packing}\n");
    }
    parts
}

/// An action's variant, and the arm that makes it.
fn variant(role: &Role, action: usize, name: &str) -> [String; 2] {
    let mut scope = Scope::new(Case::Snake, KEYWORDS);
    let arguments = names::arguments(role, action).into_iter().enumerate().map(|(index, argument)| {
        let (own, value) = (scope.name(argument.name), format!("*command.arguments.get({index})?"));
        match argument.holds {
            Holds::Bool => (format!("{own}: bool"), format!("{own}: {value} != 0.0")),
            Holds::Quantity => (format!("{own}: f64"), format!("{own}: {value}")),
            Holds::Thing(_) | Holds::List(_) => (format!("{own}: u32"), format!("{own}: {value} as u32")),
        }
    });
    let (fields, values): (Vec<_>, Vec<_>) = arguments.unzip();
    let [fields, values] = [fields, values]
        .map(|all| if all.is_empty() { String::new() } else { format!(" {{ {} }}", all.join(", ")) });
    [
        format!("    /// {}\n    {name}{fields},\n", names::usage(role, action)),
        format!("            {action} => Some(Action::{name}{values}),\n"),
    ]
}

pub fn write(role: &Role, layout: &str) -> String {
    let mut types = Scope::new(Case::Pascal, "Action Senses Self Option Vec Some None LAYOUT");
    let kinds: Vec<String> = role.kinds.iter().map(|kind| types.name(&kind.name)).collect();
    let structs = kinds.iter().enumerate().map(|(kind, name)| {
        let [fields, packing] = parts(&names::fields(role, kind), "id", role, &kinds);
        format!(
            "#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct {name} {{
    /// It stands for the same thing at every update.
    pub id: u32,
{fields}}}

impl {name} {{
    fn pack(&self, numbers: &mut Vec<f64>) {{
        numbers.push(self.id.into());
{packing}    }}
}}

"
        )
    });
    let structs: String = structs.collect();
    let [fields, packing] = parts(&names::senses(role), "", role, &kinds);
    let mut variants = Scope::new(Case::Pascal, "Self");
    let actions = role
        .actions
        .iter()
        .enumerate()
        .map(|(index, it)| variant(role, index, &variants.name(&it.name)).into());
    let (variants, arms): (String, String) = actions.collect::<Vec<(String, String)>>().into_iter().unzip();
    format!(
        "#![allow(clippy::all, dead_code, non_camel_case_types, non_snake_case)]

use sparrer_runtime::game;

pub const LAYOUT: &str = \"{layout}\";

/// Refuses a brain that has other senses or actions than these.
pub fn load(export: &[u8]) -> game::Result<game::Brain> {{
    let brain = game::Brain::load(export)?;
    brain.check_layout(LAYOUT).map(|()| brain)
}}

/// A thing is its id.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {{
{variants}}}

impl Action {{
    /// `None` only for a command of another role.
    pub fn of(command: game::Command) -> Option<Action> {{
        match command.action {{
{arms}            _ => None,
        }}
    }}
}}

{structs}/// In base units. A quantity that is not known is NaN, and such a thing is `None`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Senses {{
{fields}}}

impl Senses {{
    /// Writes them for `Agent::update`, over what `numbers` held.
    pub fn pack<'a>(&self, numbers: &'a mut Vec<f64>) -> &'a [f64] {{
        numbers.clear();
{packing}        numbers
    }}
}}
"
    )
}
