//! Typed names as types for TypeScript, which JavaScript can use in JSDoc. The web's package takes senses by their own names.

use super::names::{self, Case, Holds, Member, Scope, doc};
use sparrer_lang::Role;

/// No item of a tuple can have one of these as its label.
const RESERVED: &str = "break case catch class const continue debugger default delete do else enum export extends false finally for function if \
    import in instanceof new null return super switch this throw true try typeof var void while with";

fn quoted(name: &str) -> String {
    serde_json::json!(name).to_string()
}

fn properties<'a>(members: impl IntoIterator<Item = Member<'a>>, kinds: &[String]) -> String {
    let lines = members.into_iter().map(|Member { name, holds, help }| {
        let ty = match holds {
            Holds::Bool => "boolean | null".into(),
            Holds::Quantity => "number | null".into(),
            Holds::Thing(kind) => format!("{} | null", kinds[kind]),
            Holds::List(kind) => format!("readonly {}[]", kinds[kind]),
        };
        format!("{}  {}: {ty};\n", doc("  /** ", &help, " */"), quoted(name))
    });
    lines.collect()
}

pub fn write(role: &Role) -> String {
    let mut types = Scope::new(Case::Pascal, "Senses Action");
    let own = types.name(role.name());
    let kinds: Vec<String> = role.kinds.iter().map(|kind| types.name(&kind.name)).collect();
    let interfaces = kinds.iter().enumerate().map(|(kind, name)| {
        let fields = properties(names::fields(role, kind).into_iter().filter(|field| field.name != "id"), &kinds);
        format!("export interface {name} {{\n  /** It stands for the same thing at every update. */\n  id: number;\n{fields}}}\n\n")
    });
    let interfaces: String = interfaces.collect();
    let senses = properties(names::senses(role), &kinds);
    let actions = role.actions.iter().enumerate().map(|(index, action)| {
        let mut scope = Scope::new(Case::Snake, RESERVED);
        let arguments: Vec<String> =
            action.arguments.iter().map(|it| format!("{}: number", scope.name(&it.name))).collect();
        let (usage, name) = (names::usage(role, index), quoted(&action.name));
        format!(
            "\n  /** {usage} */\n  | {{ readonly name: {name}; readonly arguments: readonly [{}] }}",
            arguments.join(", ")
        )
    });
    let actions = Some(actions.collect::<String>()).filter(|all| !all.is_empty()).unwrap_or(" never".into());
    format!(
        "
{interfaces}/** In base units. What is not known is null, or NaN. */
export interface Senses {{
{senses}}}

export type Action ={actions};

/** For `Brain<{own}>`. */
export interface {own} {{
  senses: Senses;
  action: Action;
}}
"
    )
}
