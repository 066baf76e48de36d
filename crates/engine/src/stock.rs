//! The two brains that every role has, written from its table: one that does nothing, and a sketch of its actions.

use itertools::Itertools;
use sparrer_lang::{Action, Role, Type};

/// The text of the brain of this name, or why the role has none.
pub fn brain(name: &str, role: &Role) -> Option<Result<String, String>> {
    match name {
        "idle" => Some(Ok(idle(role))),
        "sketch" => Some(sketch(role).map(|body| format!("role {}\n\n{body}", role.name()))),
        _ => None,
    }
}

pub fn idle(role: &Role) -> String {
    format!("role {}\n\ndo wait_until(false)\n", role.name())
}

/// With a hole for each argument. A thing is picked from the first list of its kind, or else is the first sensor that names one.
fn call(role: &Role, action: &Action) -> Option<String> {
    let arguments = action.arguments.iter().map(|argument| {
        let Type::Handle(kind) = argument.ty else { return Some("evolve()".into()) };
        let listed = role
            .lists
            .iter()
            .find(|list| list.1 == kind)
            .map(|(list, _)| format!("argmax(evolve() for it in {list})"));
        listed.or_else(|| {
            role.sensors.iter().find(|sensor| sensor.ty == argument.ty).map(|sensor| sensor.name.clone())
        })
    });
    Some(format!("{}({})", action.name, arguments.collect::<Option<Vec<String>>>()?.join(", ")))
}

/// Actions that all have no arguments are choices, and each gets a goal. Otherwise the controls are all set, and each other action has its condition.
fn sketch(role: &Role) -> Result<String, String> {
    let is_control = |action: &Action| {
        !action.arguments.is_empty()
            && action.arguments.iter().all(|it| it.ty.is_quantity() || it.ty == Type::Bool)
    };
    let calls: Vec<(&Action, String)> =
        role.actions.iter().filter_map(|action| Some((action, call(role, action)?))).collect();
    if calls.len() > 1 && calls.iter().all(|(action, _)| action.arguments.is_empty()) {
        return Ok(calls
            .iter()
            .zip(1..)
            .map(|((action, call), desire)| choice(role, &action.name, call, desire))
            .collect());
    }
    let are_controls = calls.iter().all(|(action, _)| is_control(action));
    let steps = calls.iter().map(|(action, call)| match is_control(action) {
        true if are_controls => call.clone(),
        true => format!("repeat {{ {call} }}"),
        false => format!("repeat {{ if evolve() {{ {call} }} }}"),
    });
    match &steps.collect::<Vec<_>>()[..] {
        [] => Err(format!("the actions of the role `{}` need a sketch of your own", role.name())),
        [step] => Ok(format!("do {step}\n")),
        steps => Ok(format!("do parallel {{\n    {}\n}}\n", steps.iter().join("\n    "))),
    }
}

/// A sensor `can_NAME` says when it is allowed.
fn choice(role: &Role, name: &str, call: &str, desire: usize) -> String {
    let allowed = role
        .sensor(&format!("can_{name}"))
        .filter(|sensor| sensor.ty == Type::Bool)
        .map(|sensor| sensor.name.as_str());
    let conditions = allowed.into_iter().chain((desire > 1).then_some("evolve()")).join(" and ");
    let when = if conditions.is_empty() { conditions } else { format!("when {conditions}; ") };
    // From ten on, the usual margin would keep a goal against the next one up.
    let margin = if desire < 10 { "" } else { "margin 1; " };
    format!("goal {name} {{ {when}desire {desire}; {margin}do {call} }}\n")
}
