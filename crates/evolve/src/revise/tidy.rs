//! Rewrites a brain's text so that it acts the same and is less to read.

use super::{numbers, with_conditions};
use sparrer_lang::{Brain, Declaration, Outline, edited, formatted};

const LONGEST_LINE: usize = 120;

/// A brain as it plays with these params, in one text with no tactics, holes or comments, and nothing that it does not use.
pub fn bare(brain: &Brain, params: &[f64]) -> Option<Brain> {
    let written = brain.params_for(Brain::NEUTRAL).ok()?;
    let changed: Vec<_> =
        params.iter().copied().enumerate().filter(|(at, value)| written[*at] != *value).collect();
    let text = brain.text_with_params(Brain::NEUTRAL, &changed);
    let text = Outline::of(&text)?.written_out(false, |declaration| declaration.word != "tactic");
    let holes = Outline::of(&text)?.declarations.into_iter().flat_map(|declaration| declaration.holes);
    load(&without_unused(&edited(&text, holes))?, brain)
}

/// With each number outside its params cut to so many digits.
pub fn with_digits(brain: &Brain, digits: usize) -> Option<Brain> {
    let outline = Outline::of(&brain.text)?;
    let numbers = outline.declarations.iter().filter(|it| it.range.is_none()).flat_map(|it| &it.numbers);
    let cut = numbers.filter(|number| !number.is_count).filter_map(|number| {
        Some(numbers::written(number, format!("{:.*e}", digits - 1, number.value).parse().ok()?))
    });
    load(&edited(&brain.text, cut), brain)
}

fn load(text: &str, like: &Brain) -> Option<Brain> {
    Brain::load(text, std::slice::from_ref(&like.role)).ok()
}

pub(super) fn without_unused(text: &str) -> Option<String> {
    let outline = Outline::of(text)?;
    let (mut used, mut pending) = (vec![Brain::SCRIPT_SIZE], outline.goals().collect::<Vec<_>>());
    while let Some(declaration) = pending.pop() {
        for (name, _) in &declaration.uses {
            if !used.contains(name) {
                used.push(name);
                pending.extend(outline.declarations.iter().filter(|other| other.name == *name));
            }
        }
    }
    // A contact's intent needs the model, which need not be named.
    let has_model =
        outline.declarations.iter().any(|declaration| declaration.span.of(text).contains(".intent"));
    Some(outline.written_out(false, |it| {
        it.word == "goal" || used.contains(&it.name) || (it.word == "model" && has_model)
    }))
}

/// With each value that is used once written where it is used, and each short declaration on one line.
pub fn compact(brain: &Brain) -> Option<Brain> {
    let mut text = brain.text.to_string();
    while let Some(shorter) = with_one_inlined(&text).filter(|shorter| load(shorter, brain).is_some()) {
        text = shorter;
    }
    while let Some(plainer) = with_one_unwrapped(&text).filter(|plainer| load(plainer, brain).is_some()) {
        text = plainer;
    }
    let text = text.replace(" - -", " + ").replace(" + -", " - ");
    let outline = Outline::of(&text)?;
    let whens = outline.goals().filter(|goal| goal.clauses.when.is_some());
    let text =
        edited(&text, whens.filter_map(|goal| with_conditions(&outline, goal, &goal.clauses.conditions)));
    let lines = Outline::of(&text)?
        .declarations
        .into_iter()
        .filter_map(|it| Some((it.span, on_one_line(it.span.of(&text))?)));
    load(&formatted(&without_unused(&edited(&text, lines))?).ok()?, brain)
}

/// A `sequence` or a `parallel` of one step is that step. The text has no comments.
fn with_one_unwrapped(text: &str) -> Option<String> {
    let mut blocks = ["sequence {", "parallel {"].into_iter().flat_map(|opening| text.match_indices(opening));
    blocks.find_map(|(start, opening)| {
        let (inside, mut depth) = (text[start + opening.len()..].trim_start(), 0);
        let end = inside.find(|c| {
            depth += i32::from(matches!(c, '{' | '(')) - i32::from(matches!(c, '}' | ')'));
            depth < 0 || (depth == 0 && matches!(c, ';' | '\n'))
        })?;
        let rest =
            inside[end..].trim_start_matches(|c: char| c == ';' || c.is_whitespace()).strip_prefix('}')?;
        Some([&text[..start], inside[..end].trim_end(), rest].concat())
    })
}

fn with_one_inlined(text: &str) -> Option<String> {
    let outline = Outline::of(text)?;
    let inlined = |declaration: &Declaration| {
        let value = declaration.value.as_ref().filter(|_| declaration.name != Brain::SCRIPT_SIZE)?;
        let uses = outline
            .declarations
            .iter()
            .flat_map(|user| user.uses.iter().map(move |(name, span)| (user, name, span)));
        let uses: Vec<_> = uses.filter(|(_, name, _)| **name == declaration.name).collect();
        let [(user, _, span)] = uses[..] else { return None };
        // An argument or an item could hide a name that the value reads, or be what is meant here.
        let is_hidden = declaration
            .uses
            .iter()
            .map(|(name, _)| name)
            .chain([&declaration.name])
            .any(|name| user.locals.contains(name));
        let line = text[..span.start].rsplit('\n').next()?.len() + text[span.end..].split('\n').next()?.len();
        let fits = !value.contains('\n') && line + value.len() <= LONGEST_LINE;
        // A memory would be read before its update, or after.
        let is_timeless = user.word != "memory" || declaration.uses.is_empty();
        (fits && is_timeless && !is_hidden && span.of(text) == declaration.name)
            .then(|| edited(text, [(*span, value.clone())]))
    };
    without_unused(&outline.declarations.iter().find_map(inlined)?)
}

fn on_one_line(declaration: &str) -> Option<String> {
    let mut line = String::new();
    for part in declaration.lines().map(str::trim).filter(|part| !part.is_empty()) {
        let goes_on = line.ends_with('{')
            || part.starts_with('}')
            || line.matches('(').count() > line.matches(')').count();
        line.extend([
            if line.is_empty() {
                ""
            } else if goes_on {
                " "
            } else {
                "; "
            },
            part,
        ]);
    }
    (line.len() <= LONGEST_LINE && !line.contains('#')).then_some(line)
}
