//! The two brains that every role has, written from its table: one that does nothing, and a sketch of its actions.

use sparrer_lang::{Action, Role, Type};

const NAMES: [&str; 2] = ["idle", "sketch"];

/// The text of the brain of this name, or why the role has none.
pub fn brain(name: &str, role: &Role) -> Option<Result<String, String>> {
    let body = match NAMES.iter().position(|known| *known == name)? {
        0 => Ok("do wait_until(false)\n".into()),
        _ => sketch(role),
    };
    Some(body.map(|body| format!("role {}\n\n{body}", role.name())))
}

/// Actions with no arguments are choices, and each gets a goal. Those with arguments are controls, which are all set.
fn sketch(role: &Role) -> Result<String, String> {
    let is_control = |action: &Action| {
        !action.arguments.is_empty()
            && action.arguments.iter().all(|argument| !matches!(argument.ty, Type::Handle(_)))
    };
    let calls = role
        .actions
        .iter()
        .map(|action| format!("{}({})", action.name, vec!["evolve()"; action.arguments.len()].join(", ")));
    match &calls.collect::<Vec<_>>()[..] {
        [call] if role.actions.iter().all(is_control) => Ok(format!("do {call}\n")),
        calls @ [_, _, ..] if role.actions.iter().all(is_control) => {
            Ok(format!("do parallel {{\n    {}\n}}\n", calls.join("\n    ")))
        }
        calls @ [_, _, ..] if role.actions.iter().all(|action| action.arguments.is_empty()) => {
            let goals = role.actions.iter().zip(calls).zip(1..).map(|((action, call), desire)| {
                let when = if desire == 1 { "" } else { "when evolve(); " };
                // From ten on, the usual margin would keep a goal against the next one up.
                let margin = if desire < 10 { "" } else { "margin 1; " };
                format!("goal {} {{ {when}desire {desire}; {margin}do {call} }}\n", action.name)
            });
            Ok(goals.collect())
        }
        _ => Err(format!("the actions of the role `{}` need a sketch of your own", role.name())),
    }
}
