//! Plays several brains on the same starts, and sets their results side by side.

use sparrer_engine::cast;
use sparrer_engine::rules::BREACHES;
use sparrer_engine::runner::{evaluate, mark_unrepeatable, play_each};
use sparrer_engine::setup::{Setup, StandIn};
use sparrer_files::{self as files, Error, Result, Source, Stop};
use sparrer_lang::{Brain, Diagnostic, suggest};
use sparrer_view::{ByCondition, Condition, Standings};
use sparrer_world::stats::{Paired, Sample, Summary};
use sparrer_world::{Outcome, Seed};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

/// The outcomes of a round are all held at once.
const MOST_EPISODES_IN_A_ROUND: usize = 5_000_000;

pub fn check_round(brains: usize, starts: usize) -> std::result::Result<(), String> {
    if brains * starts <= MOST_EPISODES_IN_A_ROUND {
        return Ok(());
    }
    Err(format!(
        "{brains} brains on {starts} starts pass the limit of {MOST_EPISODES_IN_A_ROUND} episodes in a round"
    ))
}

/// A brain, cast in its own copy of the scenario.
pub struct Entrant {
    pub name: String,
    pub setup: Setup,
}

#[derive(Clone)]
pub struct ChosenMetric {
    pub name: String,
    /// Its place among an episode's metrics.
    pub index: usize,
    /// Known only for a side's own metric.
    pub higher_is_better: Option<bool>,
    /// The place of the side's breaches, if it has rules.
    pub breaches: Option<usize>,
    /// The side or seat that it judges.
    pub side: String,
}

impl ChosenMetric {
    /// The named metric, or else the one by which the side or seat is usually judged.
    pub fn find(
        setup: &Setup,
        side: &str,
        name: Option<&str>,
    ) -> std::result::Result<ChosenMetric, Diagnostic> {
        let (judged, side) = (side.into(), cast::judged(setup.scenario.sides(), side)?);
        let (name, names) = (name.unwrap_or(&side.metric), setup.metric_names());
        let index = names.iter().position(|known| known == name).ok_or_else(|| {
            Diagnostic::new(format!("this scenario has no metric `{name}`"))
                .help(suggest(name, names.iter().map(String::as_str)))
        })?;
        Ok(ChosenMetric {
            name: name.into(),
            index,
            side: judged,
            breaches: names.iter().position(|known| *known == format!("{}.{BREACHES}", side.name)),
            higher_is_better: (name == side.metric).then_some(side.higher_is_better),
        })
    }

    /// Times this, a higher value is better, as far as that is known.
    pub fn merit_sign(&self) -> f64 {
        if self.higher_is_better == Some(false) { -1.0 } else { 1.0 }
    }
}

pub struct Comparison {
    pub entrants: Vec<Entrant>,
    pub metric: ChosenMetric,
    pub starts: Vec<Seed>,
    /// By entrant, then by start.
    pub outcomes: Vec<Vec<Outcome>>,
}

impl Comparison {
    pub fn run(
        entrants: Vec<Entrant>,
        metric: ChosenMetric,
        starts: Vec<Seed>,
        stop: &Stop,
        on_episodes: impl Fn(usize) + Sync,
    ) -> Result<Comparison> {
        check_round(entrants.len(), starts.len()).map_err(Error::new)?;
        let all: Vec<_> =
            entrants.iter().flat_map(|entrant| starts.iter().map(|seed| (&entrant.setup, *seed))).collect();
        let mut played = play_each(&all, stop, on_episodes)?.into_iter();
        let outcomes = entrants.iter().map(|_| played.by_ref().take(starts.len()).collect()).collect();
        Comparison { entrants, metric, starts, outcomes }.checked_for_drift(stop)
    }

    /// Of variants of one file's brain. Where the world allows it, they share a simulation for as long as they act alike.
    pub(crate) fn of_variants(
        (setup, cast_by): (&Setup, &str),
        (source, variants): (&Arc<Source>, &[Arc<Brain>]),
        metric: ChosenMetric,
        starts: Vec<Seed>,
        stop: &Stop,
    ) -> Result<Comparison> {
        check_round(variants.len(), starts.len()).map_err(Error::new)?;
        let stand_ins: Vec<_> = variants.iter().map(|brain| StandIn { cast_by, brain }).collect();
        let all: Vec<_> = starts.iter().map(|seed| (setup, *seed)).collect();
        let mut outcomes = vec![Vec::new(); variants.len()];
        for of_start in evaluate(&stand_ins, &all, None, stop, |_| {})?.outcomes {
            outcomes.iter_mut().zip(of_start).for_each(|(own, outcome)| own.push(outcome));
        }
        let entrants = variants.iter().map(|brain| Entrant {
            name: source.name.clone(),
            setup: setup.with_variant(cast_by, source, brain),
        });
        Comparison { entrants: entrants.collect(), metric, starts, outcomes }.checked_for_drift(stop)
    }

    /// A world that changes slowly, as with a curriculum, plays alike twice in a row. So the first episode is also the last.
    fn checked_for_drift(mut self, stop: &Stop) -> Result<Comparison> {
        if let (Some(Entrant { setup, .. }), Some(&seed)) = (self.entrants.first(), self.starts.first())
            && setup.is_registered()
            && setup.is_repeatable
            && play_each(&[(setup, seed)], stop, |_| {})?[0] != self.outcomes[0][0]
        {
            self.entrants.iter_mut().for_each(|entrant| mark_unrepeatable(&mut entrant.setup));
        }
        Ok(self)
    }

    /// The seats that the entrants play.
    pub fn seats(&self) -> Vec<String> {
        let seats = self.entrants[0].setup.seats.iter().filter(|seat| seat.cast_by == self.metric.side);
        seats.map(|seat| seat.name.clone()).collect()
    }

    /// In the metric that is compared. Each entrant is set against the last, which is the baseline.
    pub fn standings(&self) -> Standings {
        let (setup, samples, seats) =
            (&self.entrants[0].setup, self.samples_of(self.metric.index), self.seats());
        let whole_side =
            setup.seat_of(&self.metric.side).map(|seat| setup.scenario.sides()[seat.side].seats.len());
        Standings {
            metric: setup.metrics().swap_remove(self.metric.index),
            higher_is_better: self.metric.higher_is_better,
            paired: Paired::of_all(&samples, self.is_repeatable()),
            samples,
            only_seats: if whole_side == Some(seats.len()) { Vec::new() } else { seats },
        }
    }

    /// In the metric that is compared, for each group of each setting that the scenario draws.
    pub fn by_condition(&self) -> ByCondition {
        let Some(varied) = &self.entrants[0].setup.varied else { return ByCondition::default() };
        let mut groups: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (start, seed) in self.starts.iter().enumerate() {
            for (setting, (_, value)) in varied.vary.draw(*seed).iter().enumerate() {
                groups
                    .entry((setting, varied.vary.spreads[setting].1.group_of(value)))
                    .or_default()
                    .push(start);
            }
        }
        let samples = self.samples_of(self.metric.index);
        let conditions = groups.into_iter().map(|((setting, (_, value)), starts)| {
            let score = |sample: &Sample| {
                let values: Vec<f64> = starts.iter().map(|start| sample.values[*start]).collect();
                Summary::of(&values, sample.bounds.or_as_shown(&sample.values))
            };
            Condition {
                setting: varied.vary.spreads[setting].0.clone(),
                value,
                scores: samples.iter().map(score).collect(),
            }
        });
        ByCondition {
            brains: self.labels(),
            conditions: conditions.collect(),
            higher_is_better: self.metric.higher_is_better,
        }
    }

    /// The entrants' names. An absolute path keeps only as much of its end as tells it from the others.
    pub fn labels(&self) -> Vec<String> {
        let all = || self.entrants.iter().map(|entrant| entrant.name.as_str());
        let shortest = |name: &str| {
            let parts: Vec<&str> = name.split(['/', '\\']).collect();
            let mut ends = (1..parts.len()).rev().map(|first| parts[first..].join("/"));
            let is_own = |end: &String| all().all(|other| other == name || !Path::new(other).ends_with(end));
            ends.find(is_own).filter(|_| Path::new(name).is_absolute()).unwrap_or(name.into())
        };
        all().map(shortest).collect()
    }

    pub fn is_repeatable(&self) -> bool {
        self.entrants.iter().all(|entrant| entrant.setup.is_repeatable)
    }

    pub fn samples_of(&self, metric: usize) -> Vec<Sample> {
        let samples = self.entrants.iter().zip(&self.outcomes).map(|(entrant, outcomes)| Sample {
            name: entrant.name.clone(),
            values: outcomes.iter().map(|outcome| outcome.metrics[metric]).collect(),
            timed_out: outcomes.iter().map(|outcome| outcome.timed_out).collect(),
            bounds: entrant.setup.metrics()[metric].bounds,
        });
        samples.collect()
    }

    /// For each entrant, on how many starts it broke its side's rules. It is empty if there are none.
    pub fn starts_with_breach(&self) -> Vec<usize> {
        let samples = self.metric.breaches.map(|place| self.samples_of(place)).unwrap_or_default();
        samples.iter().map(|sample| sample.values.iter().filter(|count| **count > 0.0).count()).collect()
    }

    pub fn warnings(&self) -> Vec<String> {
        let of_setups = self.entrants.iter().flat_map(|entrant| entrant.setup.all_warnings());
        of_setups
            .chain((0..self.entrants.len()).filter_map(|entrant| self.non_finite_warning(entrant)))
            .collect()
    }

    /// A brain can come to rely on an action being dropped, which is seldom what its author meant.
    pub fn non_finite_warning(&self, entrant: usize) -> Option<String> {
        let Entrant { name, setup } = &self.entrants[entrant];
        let is_own = |(outcome, seed): (&Outcome, &Seed)| {
            let is_cast =
                |seat: &usize| setup.at(*seed).is_ok_and(|own| own.seats[*seat].cast_by == self.metric.side);
            outcome.non_finite_seats.iter().any(is_cast)
        };
        let start = self.outcomes[entrant].iter().zip(&self.starts).position(is_own)?;
        let name = files::label(name);
        Some(format!(
            "{name} computes values that are not finite, so some of its actions or memories are skipped; `sparrer run` with --seed {} counts them",
            self.starts[start].0
        ))
    }
}
