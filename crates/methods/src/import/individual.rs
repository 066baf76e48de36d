//! Finds the individual to import: all of a file of trees, or one of those that ECJ has printed.

use super::parse::{self, Parsed, Tree};
use sparrer_lang::{Diagnostic, Span};
use std::collections::BTreeMap;

const MOST_LISTED: usize = 8;

pub struct Individual {
    pub trees: Vec<Tree>,
    /// Says which one was taken, if that was not plain.
    pub warning: Option<String>,
}

/// The lines of one individual of ECJ's.
struct Printed<'a> {
    subpopulation: usize,
    fitness: &'a str,
    is_best_of_run: bool,
    heading: Span,
    /// The text after each `Tree N:`.
    trees: Vec<Span>,
}

fn printed(text: &str) -> Vec<Printed<'_>> {
    let (mut found, mut end) = (Vec::<Printed>::new(), 0);
    let (mut subpopulation, mut fitness, mut is_best_of_run) = (0, "", false);
    for whole in text.split_inclusive(['\n', '\r']) {
        let (start, line) = (end, whole.trim());
        end += whole.len();
        // As in `Subpopulation 1:`, or `Subpopulation Number: i1|` where a whole population is printed.
        let number_after = |word: &str| {
            let rest = line.strip_prefix(word)?.trim_start_matches("Number: ");
            rest.trim_matches(['i', '|', ':']).parse::<usize>().ok()
        };
        subpopulation = number_after("Subpopulation ").unwrap_or(subpopulation);
        fitness = line.strip_prefix("Fitness: ").unwrap_or(fitness);
        is_best_of_run =
            line == "Best Individual of Run:" || (is_best_of_run && !line.starts_with("Generation:"));
        let Some(number) = number_after("Tree ").filter(|_| line.ends_with(':')) else { continue };
        if let Some(before) = found.last_mut().and_then(|last| last.trees.last_mut()) {
            before.end = start;
        }
        if number == 0 {
            let heading = Span::new(start, start + whole.trim_end().len());
            found.push(Printed { subpopulation, fitness, is_best_of_run, heading, trees: Vec::new() });
        }
        found.last_mut().into_iter().for_each(|last| last.trees.push(Span::new(end, text.len())));
    }
    found
}

/// The last of the wanted subpopulation, or of the only one. Whose fitness is better, only the problem knows.
pub fn find(text: &str, subpopulation: Option<usize>) -> Parsed<Individual> {
    let text = &parse::bare(text);
    let all = printed(text);
    let latest: BTreeMap<usize, &Printed> = all.iter().map(|one| (one.subpopulation, one)).collect();
    let chosen = match (subpopulation, latest.len()) {
        (None, 0) => return Ok(Individual { trees: parse::listed_trees(text)?, warning: None }),
        (Some(_), 0) => return Err(Diagnostic::new("this file holds trees, and no subpopulations")),
        (None, 1) => all.last(),
        (wanted, _) => wanted.and_then(|wanted| latest.get(&wanted).copied()),
    };
    let Some(chosen) = chosen else {
        let message = subpopulation.map_or_else(
            || format!("this file holds {} subpopulations", latest.len()),
            |wanted| format!("this file has no subpopulation {wanted}"),
        );
        let choices = latest
            .values()
            .take(MOST_LISTED)
            .map(|one| format!("--subpopulation {} (fitness {})", one.subpopulation, shown(one.fitness)));
        let help = format!("choose {}", choices.collect::<Vec<_>>().join(" or "));
        return Err(Diagnostic::at(all[all.len() - 1].heading, message).help(help));
    };
    parse::check_count(chosen.trees.len(), chosen.heading.start)?;
    let rivals = all.iter().filter(|one| {
        one.subpopulation == chosen.subpopulation && one.is_best_of_run == chosen.is_best_of_run
    });
    let (count, what) = (rivals.count(), if chosen.is_best_of_run { "runs" } else { "individuals" });
    let warning = (count > 1).then(|| {
        format!(
            "the last of {count} {what} is taken, whose fitness is {}; another may be better",
            shown(chosen.fitness)
        )
    });
    Ok(Individual {
        trees: chosen.trees.iter().map(|part| parse::tree_in(text, *part)).collect::<Parsed<_>>()?,
        warning,
    })
}

fn shown(fitness: &str) -> String {
    if fitness.is_empty() {
        "not given".into()
    } else {
        fitness.chars().take(80).filter(|c| !c.is_control()).collect()
    }
}
