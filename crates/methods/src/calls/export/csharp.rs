//! Typed names as a class for C#.

use super::names::{self, Case, Holds, Member, Scope, doc};
use sparrer_lang::Role;

const OWN_MEMBERS: &str = "Layout Load Action Senses";
const INHERITED: &str = "Pack Equals GetHashCode GetType ToString";

/// A type's fields, and the statements that pack them.
fn parts(members: &[Member], taken: &str, role: &Role, kinds: &[String]) -> [String; 2] {
    let (mut scope, mut parts) =
        (Scope::new(Case::Pascal, &format!("{INHERITED} {taken}")), <[String; 2]>::default());
    for Member { name, holds, help } in members {
        let own = scope.name(name);
        let (field, packing) = match *holds {
            Holds::Bool => (format!("bool {own}"), format!("numbers.Add({own} ? 1 : 0);")),
            Holds::Quantity => (format!("double {own}"), format!("numbers.Add({own});")),
            Holds::Thing(kind) => {
                let unknown = format!("numbers.AddUnknown({});", role.kinds[kind].width());
                (
                    format!("{}? {own}", kinds[kind]),
                    format!("if ({own}.HasValue) {own}.Value.Pack(numbers); else {unknown}"),
                )
            }
            Holds::List(kind) => {
                let list = format!("global::System.Collections.Generic.List<{}>", kinds[kind]);
                let each = format!("foreach (var item in {own}) item.Pack(numbers);");
                (
                    format!("readonly {list} {own} = new {list}()"),
                    format!("numbers.Add({own}.Count);\n                {each}"),
                )
            }
        };
        parts[0] +=
            &format!("{}            public {field};\n", doc("            /// <summary>", help, "</summary>"));
        parts[1] += &format!("                {packing}\n");
    }
    parts
}

pub fn write(role: &Role, layout: &str) -> String {
    let class = Scope::new(Case::Pascal, OWN_MEMBERS).name(role.name());
    let mut types = Scope::new(Case::Pascal, &format!("{OWN_MEMBERS} {INHERITED} Id {class}"));
    let kinds: Vec<String> = role.kinds.iter().map(|kind| types.name(&kind.name)).collect();
    let structs = kinds.iter().enumerate().map(|(kind, name)| {
        let [fields, packing] = parts(&names::fields(role, kind), &format!("Id {name}"), role, &kinds);
        format!(
            "        public struct {name}
        {{
            /// <summary>It stands for the same thing at every update.</summary>
            public uint Id;
{fields}
            internal void Pack(global::Sparrer.Numbers numbers)
            {{
                numbers.Add(Id);
{packing}            }}
        }}

"
        )
    });
    let structs: String = structs.collect();
    let [fields, packing] = parts(&names::senses(role), "Senses", role, &kinds);
    let mut constants = Scope::new(Case::Pascal, "");
    let actions = role.actions.iter().enumerate().map(|(index, action)| {
        let (usage, name) = (names::usage(role, index), constants.name(&action.name));
        format!("            /// <summary>{usage}</summary>\n            {name} = {index},\n")
    });
    let actions: String = actions.collect();
    format!(
        "
namespace Sparrer.Roles
{{
    public static class {class}
    {{
        public const string Layout = \"{layout}\";

        /// <summary>Refuses a brain that has other senses or actions than these.</summary>
        public static global::Sparrer.Brain Load(byte[] export) => new global::Sparrer.Brain(export, Layout);

        /// <summary>What a command's Action can be.</summary>
        public enum Action
        {{
{actions}        }}

{structs}        /// <summary>In base units. A quantity that is not known is NaN, and such a thing is null.</summary>
        public sealed class Senses : global::Sparrer.ISenses
        {{
{fields}
            public void Pack(global::Sparrer.Numbers numbers)
            {{
{packing}            }}
        }}
    }}
}}
"
    )
}
