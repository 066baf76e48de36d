//! Runs a search to its champion. Each generation draws on (seed, generation) alone, so a resumed search goes the same way.

use super::checkpoint::{Texts, damaged};
use super::judge::{Entry, Judge, Rules};
use super::{Experiment, Folder, Generation, State};
use crate::cast::Seat;
use crate::compare::{Comparison, Entrant};
use crate::error::Result;
use crate::evaluate::Stop;
use crate::files::csv_line;
use crate::source::Source;
use rayon::prelude::*;
use sparrer_evolve::{Genome, Ranked, Search, Standing};
use sparrer_sim::{Seed, Starts};
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

pub enum Progress<'a> {
    /// With every generation so far.
    Evolved(&'a [Generation]),
    Validating,
    Testing,
}

pub struct Finished {
    pub state: State,
    /// A seat that the champion plays.
    pub champion: Seat,
    /// The champion, then the baseline.
    pub held_out: Comparison,
}

struct Run<'a> {
    experiment: &'a Experiment,
    folder: &'a Folder,
    search: Search<'a>,
    judge: Judge<'a>,
    seed: Seed,
    state: State,
}

pub fn evolve(
    experiment: Experiment,
    folder: &Folder,
    state: State,
    stop: &Stop,
    progress: impl Fn(Progress) + Sync,
) -> Result<Finished> {
    let seed = Seed(experiment.settings.seed);
    let mut run = Run {
        experiment: &experiment,
        folder,
        search: experiment.search(),
        judge: Judge::new(&experiment, stop),
        seed,
        state,
    };
    run.generations(&progress)?;
    progress(Progress::Validating);
    let text = experiment.sketch.text_with(&run.champion()?);
    let mut state = run.state;
    state.note_champion(&text);
    state.save(&folder.path.join(Folder::CHECKPOINT))?;
    folder.write(Folder::GENERATIONS, &table(&state.history))?;
    folder.write(Folder::CHAMPION, &text)?;

    // What is tested is the text that was saved, not the genome that it came from.
    progress(Progress::Testing);
    let Experiment { judging: mut setup, baseline, baseline_name, metric, side, settings, .. } = experiment;
    let source = Source::named(&folder.path.join(Folder::CHAMPION).display().to_string(), &text);
    let brain = Arc::new(source.load_brain(&crate::worlds::roles())?);
    let mut champion = None;
    for seat in setup.seats.iter_mut().filter(|seat| seat.cast_by == side) {
        (seat.source, seat.brain) = (source.clone(), brain.clone());
        champion = Some(seat.clone());
    }
    let entrants =
        vec![Entrant { name: "champion".into(), setup }, Entrant { name: baseline_name, setup: baseline }];
    let held_out =
        Comparison::run(entrants, metric, seed.starts(Starts::Test, settings.test.starts), stop, || {})?;
    Ok(Finished { state, champion: champion.expect("the sketch has a seat"), held_out })
}

impl Run<'_> {
    fn generations(&mut self, progress: &(impl Fn(Progress) + Sync)) -> Result<()> {
        let stored = self
            .state
            .population
            .par_iter()
            .map(|(rank, texts)| Ok(Ranked { genome: self.parse(texts)?, rank: *rank }));
        let mut last: Vec<Ranked> = stored.collect::<Result<_>>()?;
        let (began, earlier_seconds, folder) = (Instant::now(), self.state.seconds, self.folder);
        let save = |state: Option<State>| {
            let Some(state) = state else { return Ok(()) };
            state.save(&folder.path.join(Folder::CHECKPOINT))?;
            folder.write(Folder::GENERATIONS, &table(&state.history))?;
            progress(Progress::Evolved(&state.history));
            Ok(())
        };
        let mut unsaved = None;
        for generation in self.state.history.len()..self.experiment.settings.search.generations {
            // One thread saves the last generation while the others begin this one.
            let (saved, ranked) =
                rayon::join(|| save(unsaved.take()), || self.rank(self.breed(&last, generation), generation));
            last = saved.and(ranked)?;
            self.state.seconds = earlier_seconds + began.elapsed().as_secs_f64();
            unsaved = Some(self.state.clone());
        }
        save(unsaved)
    }

    fn breed(&self, last: &[Ranked], generation: usize) -> Vec<Genome> {
        let mut rng = self.seed.derive("breeding").at(generation as u64).rng();
        if generation == 0 {
            self.search.first_population(&mut rng)
        } else {
            self.search.next_population(last, &mut rng)
        }
    }

    fn parse(&self, texts: &Texts) -> Result<Genome> {
        let path = self.folder.path.join(Folder::CHECKPOINT);
        self.experiment.sketch.parse_holes(texts).map_err(|error| damaged(&path, &error.message))
    }

    /// The distinct genomes in their order, and which of those each genome is.
    fn distinct(&self, genomes: Vec<Genome>) -> (Vec<Entry>, Vec<usize>) {
        let all: Vec<Entry> = genomes
            .into_par_iter()
            .map(|genome| Entry { texts: self.search.texts(&genome), genome })
            .collect();
        let (mut entries, mut seen) = (Vec::new(), HashMap::new());
        let places = all.into_iter().map(|entry| {
            *seen.entry(entry.texts.clone()).or_insert_with(|| {
                entries.push(entry);
                entries.len() - 1
            })
        });
        let places = places.collect();
        (entries, places)
    }

    /// Races one generation, and adds it to the state.
    fn rank(&mut self, population: Vec<Genome>, generation: usize) -> Result<Vec<Ranked>> {
        let (settings, sign) = (&self.experiment.settings, self.experiment.sign());
        let (entries, places) = self.distinct(population);
        let round = if settings.training.fresh { generation as u64 } else { 0 };
        let elites = if generation == 0 {
            usize::from(self.search.written().is_some())
        } else {
            settings.search.elite_count()
        };
        let rules = Rules {
            setup: &self.experiment.training,
            starts: &self.seed.at(round).starts(Starts::Training, settings.training.starts.iter().sum()),
            rounds: &settings.training.starts,
            keep: settings.training.keep,
            favourites: places[..elites].iter().max().map_or(0, |last| last + 1),
            drops_twins: settings.search.drop_twins,
        };
        let standings = self.judge.race(&entries, &rules)?;
        let ranks = ranks(&standings);
        let best = best_of(&entries, &standings);
        let mut costs: Vec<f64> = places.iter().map(|place| standings[*place].mean_cost()).collect();
        costs.sort_by(|a, b| a.is_nan().cmp(&b.is_nan()).then(a.total_cmp(b)));
        self.state.history.push(Generation {
            best_fitness: sign * standings[best].mean_cost() + 0.0,
            median_fitness: sign * costs[costs.len() / 2] + 0.0,
            best_nodes: entries[best].nodes(),
            mean_nodes: places.iter().map(|place| entries[*place].nodes()).sum::<usize>() as f64
                / places.len() as f64,
            distinct: entries.len(),
            not_a_number: standings.iter().filter(|standing| standing.mean_cost().is_nan()).count(),
            best: entries[best].texts.clone(),
        });
        self.state.population =
            places.iter().map(|place| (ranks[*place], entries[*place].texts.clone())).collect();
        self.state.evaluations += places.len() as u64;
        self.state.ticks += std::mem::take(&mut self.judge.ticks);
        Ok(places
            .iter()
            .map(|place| Ranked { genome: entries[*place].genome.clone(), rank: ranks[*place] })
            .collect())
    }

    fn champion(&mut self) -> Result<Genome> {
        let (validation, sign) = (&self.experiment.settings.validation, self.experiment.sign());
        if validation.finalists == 0 {
            let cost =
                |generation: &Generation| (generation.best_fitness.is_nan(), sign * generation.best_fitness);
            let best = self
                .state
                .history
                .iter()
                .reduce(|best, other| if cost(other) < cost(best) { other } else { best });
            return self.parse(&best.expect("there is a generation").best);
        }
        let began = Instant::now();
        let written = self.search.written();
        let favourites = usize::from(written.is_some());
        let finalists = self.finalists(validation.finalists).into_iter().map(|texts| self.parse(texts));
        let (entries, _) =
            self.distinct(written.map(Ok).into_iter().chain(finalists).collect::<Result<_>>()?);
        let rules = Rules {
            setup: &self.experiment.judging,
            starts: &self.seed.starts(Starts::Validation, validation.starts.iter().sum()),
            rounds: &validation.starts,
            keep: validation.keep,
            favourites,
            drops_twins: false,
        };
        let standings = self.judge.race(&entries, &rules)?;
        self.state.ticks += std::mem::take(&mut self.judge.ticks);
        self.state.seconds += began.elapsed().as_secs_f64();
        Ok(entries[best_of(&entries, &standings)].genome.clone())
    }

    /// By turns, the last generation from its best down, and each earlier one's best from the latest back.
    fn finalists(&self, count: usize) -> Vec<&Texts> {
        let mut last: Vec<&(usize, Texts)> = self.state.population.iter().collect();
        last.sort_by_key(|(rank, _)| *rank);
        let mut earlier = self.state.history.iter().rev().map(|generation| &generation.best);
        let mut finalists = Vec::new();
        for texts in last.into_iter().flat_map(|(_, texts)| [Some(texts), earlier.next()]).flatten() {
            if finalists.len() < count && !finalists.contains(&texts) {
                finalists.push(texts);
            }
        }
        finalists
    }
}

/// How many stand ahead of each.
fn ranks(standings: &[Standing]) -> Vec<usize> {
    let mut sorted = standings.to_vec();
    sorted.sort_by(Standing::compare);
    standings.iter().map(|standing| sorted.partition_point(|other| other.compare(standing).is_lt())).collect()
}

/// Of equals, the smallest.
fn best_of(entries: &[Entry], standings: &[Standing]) -> usize {
    let order = |a: &usize, b: &usize| {
        standings[*a].compare(&standings[*b]).then(entries[*a].nodes().cmp(&entries[*b].nodes()))
    };
    (0..entries.len()).min_by(order).expect("there is an entry")
}

fn table(history: &[Generation]) -> String {
    let mut bytes = csv_line([
        "generation",
        "best_fitness",
        "median_fitness",
        "best_nodes",
        "mean_nodes",
        "distinct",
        "nan_fitness",
    ]);
    for (index, row) in history.iter().enumerate() {
        let counts = [row.best_nodes as f64, row.mean_nodes, row.distinct as f64, row.not_a_number as f64];
        let numbers = [index as f64, row.best_fitness, row.median_fitness].into_iter().chain(counts);
        bytes.extend(csv_line(numbers.map(|number| number.to_string())));
    }
    String::from_utf8(bytes).expect("numbers are text")
}
