//! Gathers what the reports of a search and of a comparison show.

use crate::compare::Comparison;
use crate::error::Result;
use crate::evaluate::Stop;
use crate::experiment::{Experiment, Finished};
use crate::record::replay_of;
use sparrer_view::{Fitness, Results, SearchReport, comparison_page};

const MOST_REPLAYS: usize = 4;

/// What a report says of the experiment.
pub struct Method {
    name: String,
    settings: crate::experiment::Settings,
    resolved: String,
}

impl Method {
    pub fn of(experiment: &Experiment) -> Method {
        Method {
            name: experiment.name.clone(),
            settings: experiment.settings.clone(),
            resolved: experiment.resolved.to_string(),
        }
    }
}

fn results(comparison: &Comparison, stop: &Stop) -> Result<Results> {
    let (samples, paired) = (comparison.samples(), comparison.paired());
    // The median start is replayed, so that the replay flatters nobody.
    let values = paired.first().map_or(&samples[0].values, |pair| &pair.differences);
    let mut starts: Vec<usize> = (0..values.len()).collect();
    starts.sort_by(|a, b| values[*a].total_cmp(&values[*b]));
    let seed = comparison.starts[starts[starts.len() / 2]];

    let (baseline, others) = comparison.entrants.split_last().expect("there is an entrant");
    let (mut replays, mut warnings) = (Vec::new(), Vec::new());
    for entrant in others.iter().take(MOST_REPLAYS - 1).chain([baseline]) {
        let (replay, found) = replay_of(&entrant.name, &entrant.setup, seed, stop)?;
        replays.push(replay);
        warnings.extend(found.iter().map(|warning| format!("In the replay of {}: {warning}", entrant.name)));
    }
    Ok(Results {
        scenario: baseline.setup.name.clone(),
        metric: comparison.metric.name.clone(),
        higher_is_better: comparison.metric.higher_is_better,
        samples,
        paired,
        replays,
        replayed_seed: seed.0,
        warnings,
    })
}

pub fn of_comparison(comparison: &Comparison, stop: &Stop) -> Result<String> {
    Ok(comparison_page(&results(comparison, stop)?))
}

pub fn of_search(
    finished: &Finished,
    Method { name, settings, resolved }: Method,
    stop: &Stop,
) -> Result<String> {
    let history = &finished.state.history;
    let report = SearchReport {
        experiment: format!("{name}, seed {}", settings.seed),
        effort: format!("{} generations of {} brains.", history.len(), settings.search.population),
        champion: &finished.champion.brain,
        fitness: Fitness {
            is_maximized: settings.maximize.is_some(),
            formula: settings.maximize.or(settings.minimize).unwrap_or_default(),
            generations: history
                .iter()
                .map(|generation| [generation.best_fitness, generation.median_fitness])
                .collect(),
            has_fresh_starts: settings.training.fresh,
            not_a_number: history.iter().map(|generation| generation.not_a_number).sum(),
        },
        results: results(&finished.held_out, stop)?,
        settings: resolved,
    };
    Ok(report.page())
}
