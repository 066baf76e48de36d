//! Turns a tree that DEAP or ECJ printed into a brain that computes the same values.
//! Their trees have no units, so each sensor is divided by its base unit, and each argument multiplied by its own.

mod names;
mod parse;
mod translate;

pub use names::Names;

use crate::error::{Error, Result};
use crate::source::Source;
use sparrer_lang::{Action, Brain, Diagnostic, Role, Type, suggest};
use std::sync::Arc;
use translate::Translator;

/// `action` is the role's only one unless it is named. It takes one tree for each argument; later trees are ECJ's ADFs.
pub fn import(source: &Arc<Source>, role: &Arc<Role>, action: Option<&str>, names: &Names) -> Result<Brain> {
    let action = find_action(role, action)?;
    let trees = parse::trees(&source.text).map_err(|error| Error::within(source, error))?;
    let wanted = action.arguments.len();
    if trees.len() < wanted {
        let message = format!(
            "`{}` takes {wanted} arguments, and there is a tree for only {}",
            action.name,
            trees.len()
        );
        return Err(Error::within(
            source,
            Diagnostic::new(message).help("give one tree for each, on lines of their own"),
        ));
    }
    let mut translator = Translator::new(source, role, names, &trees[wanted..]);
    let arguments =
        trees.iter().zip(&action.arguments).map(|(tree, argument)| translator.argument(tree, argument.ty));
    let arguments = arguments.collect::<Result<Vec<_>>>()?.join(", ");
    let text = format!("role {}\n\n{}do {}({arguments})\n", role.name(), translator.finish()?, action.name);
    Brain::load(&text, std::slice::from_ref(role)).map_err(|errors| {
        Error::within(source, Diagnostic::new(format!("as a brain, {}", errors[0].message)))
    })
}

fn find_action<'a>(role: &'a Role, name: Option<&str>) -> Result<&'a Action> {
    let takes_values = |action: &&Action| {
        !action.arguments.is_empty()
            && action.arguments.iter().all(|argument| !matches!(argument.ty, Type::Handle(_)))
    };
    let fit: Vec<&Action> = role.actions.iter().filter(takes_values).collect();
    let help = suggest(name.unwrap_or_default(), fit.iter().map(|action| action.name.as_str()));
    match (name, &fit[..]) {
        (None, [only]) => Ok(only),
        (None, []) => {
            Err(Error::new(format!("no action of the role `{}` takes a tree's value", role.name())))
        }
        (None, _) => Err(Error::new("say with --action which action takes the tree's value").help(help)),
        (Some(name), _) => fit.into_iter().find(|action| action.name == name).ok_or_else(|| {
            Error::new(format!("the role `{}` has no action `{name}` that takes a tree's value", role.name()))
                .help(help)
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(7), ..ProptestConfig::default() })]

        #[test]
        fn any_text_gives_a_brain_or_an_error_that_can_be_shown(
            tree in r"(add|neg|if|%|ADF0|ARG0|time|é|-1\.5|ERC\[d1\||np\.float64|[(),]|[(), ]|\n|\nTree [01]:\n){0,14}",
        ) {
            match import(&Source::named("tree", &tree), &sparrer_hunt::wolf_role(), None, &Names::default()) {
                Ok(brain) => prop_assert_eq!(brain.holes.len(), 1),
                Err(error) => prop_assert!(error.render(false).contains("tree")),
            }
        }
    }
}
