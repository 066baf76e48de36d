//! Turns a tree that DEAP or ECJ printed into a brain that computes the same values.
//! Their trees have no units, so each sensor is divided by its base unit, and each argument multiplied by its own.

mod individual;
mod names;
mod parse;
mod translate;

pub use names::Names;

use parse::Tree;
use sparrer_files::{Error, Result, Source};
use sparrer_lang::{Action, Brain, Diagnostic, Role, Type, suggest};
use sparrer_view::counted;
use std::sync::Arc;
use translate::Translator;

#[derive(Default)]
pub struct Choices {
    pub names: Names,
    /// The role's only one, unless it is named.
    pub action: Option<String>,
    pub subpopulation: Option<usize>,
    /// The number of the tree for each of the action's arguments. The others are `ADF0` and so on.
    pub trees: Vec<usize>,
}

pub struct Imported {
    pub brain: Brain,
    /// What was left out or guessed.
    pub warnings: Vec<String>,
}

pub fn import(source: &Arc<Source>, role: &Arc<Role>, choices: &Choices) -> Result<Imported> {
    let action = find_action(role, choices.action.as_deref())?;
    let refuse = |error| Error::within(source, error);
    let individual = individual::find(&source.text, choices.subpopulation).map_err(refuse)?;
    let results = result_trees(&individual.trees, action, choices).map_err(refuse)?;
    let mut translator = Translator::new(source, role, &choices.names, &individual.trees, &results);
    let arguments = results
        .iter()
        .zip(&action.arguments)
        .map(|(number, argument)| translator.argument(&individual.trees[*number], argument.ty));
    let arguments = arguments.collect::<Result<Vec<_>>>()?.join(", ");
    let (lets, guesses) = translator.finish();
    let text = format!("role {}\n\n{lets}do {}({arguments})\n", role.name(), action.name);
    let brain = Brain::load(&text, std::slice::from_ref(role))
        .map_err(|errors| refuse(Diagnostic::new(format!("as a brain, {}", errors[0].message))))?;
    let warnings =
        individual.warning.into_iter().chain(guesses).map(|warning| format!("{}: {warning}", source.name));
    Ok(Imported { brain, warnings: warnings.collect() })
}

/// The numbers of the trees that give the action's arguments. What each tree is for is not printed, so it is asked where in doubt.
fn result_trees(trees: &[Tree], action: &Action, choices: &Choices) -> Result<Vec<usize>, Diagnostic> {
    let (name, wanted, count) = (&action.name, action.arguments.len(), trees.len());
    let takes = format!("`{name}` takes {}", counted(wanted, "argument"));
    let flags = (0..wanted).map(|number| format!("--tree {number}")).collect::<Vec<_>>().join(" ");
    let is_main_tree = || {
        wanted == 1
            && trees[0].calls(&|word| word.starts_with("ADF") || choices.names.tree_of(word).is_some())
    };
    match &choices.trees[..] {
        [] if count < wanted => {
            Err(Diagnostic::new(format!("{takes}, and there is a tree for only {count}"))
                .help("give one tree for each, on lines of their own"))
        }
        [] if count == wanted || is_main_tree() => Ok((0..wanted).collect()),
        [] => Err(Diagnostic::at(
            trees[wanted].span,
            format!("there are more trees, {count}, than the action has arguments"),
        )
        .help(format!("{takes}; say which tree gives each, counting from 0, as in {flags}"))),
        chosen if chosen.len() != wanted => {
            Err(Diagnostic::new(format!("{takes}, so it needs as many --tree flags"))
                .help(format!("as in {flags}")))
        }
        chosen => match chosen.iter().find(|number| **number >= count) {
            Some(number) => {
                Err(Diagnostic::new(format!("there is no tree {number}; the last is {}", count - 1)))
            }
            None => Ok(chosen.into()),
        },
    }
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
            tree in r"(add|neg|if_then_else|and_|%|Subpopulation 1:\n|: |ADF0|ARG0|time|é|-1\.5|ERC\[d1\||np\.float64|[(),]|[(), ]|\n|\nTree [01]:\n){0,14}",
        ) {
            match import(&Source::named("tree", &tree), &sparrer_hunt::wolf_role(), &Choices::default()) {
                Ok(imported) => prop_assert_eq!(imported.brain.holes.len(), 1),
                Err(error) => prop_assert!(error.render(false).contains("tree")),
            }
        }
    }
}
