//! What a roster's opponents are graded and told apart by. What a world does not state is taken from a first batch of fights.

use super::Settings;
use super::profile::Fight;
use crate::winning::Winning;
use itertools::Itertools;
use sparrer_engine::rules::{BREACHES, SUCCESS};
use sparrer_engine::setup::Setup;
use sparrer_engine::style::{self, Measure};
use sparrer_files::{Error, Result};
use sparrer_lang::suggest;
use sparrer_world::Outcome;
use sparrer_world::stats::{mean, sorted_known};

const MOST_MEASURES: usize = 8;
const USUAL_AXES: usize = 3;
/// The brains of a first batch lie so many steps apart, in a measure that states none.
const STEPS: f64 = 4.0;

pub struct Scale {
    pub measures: Vec<Measure>,
    /// For each: a difference that shows. It is the width of the archive's cells, and makes measures comparable.
    pub steps: Vec<f64>,
    /// Those that span the archive.
    pub axes: Vec<usize>,
    /// The place of each in an outcome's style.
    places: Vec<usize>,
    winning: Winning,
    breaches: Option<usize>,
    pub warning: Option<String>,
}

pub fn check_axes(setup: &Setup, cast_by: &str, settings: &Settings) -> Result<()> {
    let known = style::measures(setup, cast_by);
    let unknown =
        settings.axes.iter().flatten().find(|axis| known.iter().all(|measure| measure.name != **axis));
    let help = |axis| suggest(axis, known.iter().map(|measure| measure.name.as_str()));
    unknown.map_or(Ok(()), |axis| {
        Err(Error::new(format!("`roster.axes`: there is no measure `{axis}`")).help(help(axis)))
    })
}

/// How far the brains' means lie apart, and that as a share of how far all their fights do.
fn spread(first: &[Vec<Outcome>], place: usize) -> [f64; 2] {
    let width = |values: Vec<f64>| values.last().zip(values.first()).map_or(0.0, |(high, low)| high - low);
    let of_brain = |outcomes: &[Outcome]| sorted_known(outcomes.iter().map(|outcome| outcome.style[place]));
    let between = width(sorted_known(first.iter().map(|outcomes| mean(&of_brain(outcomes)))));
    [between, between / width(sorted_known(first.iter().flat_map(|outcomes| of_brain(outcomes))))]
}

impl Scale {
    /// `first` is by brain, and then by start.
    pub fn new(setup: &Setup, cast_by: &str, settings: &Settings, first: &[Vec<Outcome>]) -> Scale {
        let (all, side) =
            (style::measures(setup, cast_by), setup.seat_of(cast_by).expect("it has a seat").side);
        let is_axis = |place: &usize| settings.axes.iter().flatten().any(|axis| *axis == all[*place].name);
        let mut places: Vec<usize> = (0..all.len()).collect();
        if !style::is_flown(setup) {
            let clearness =
                |place: &usize| if is_axis(place) { 2.0 } else { spread(first, *place)[1].max(0.0) };
            let ranked = places.iter().copied().sorted_by(|a, b| clearness(b).total_cmp(&clearness(a)));
            // The gallery's map needs two, even if they tell nothing.
            places = ranked
                .enumerate()
                .filter(|(rank, place)| *rank < 2 || clearness(place) > 0.0)
                .map(|it| it.1)
                .take(MOST_MEASURES)
                .collect();
        }
        let measures: Vec<Measure> = places.iter().map(|place| all[*place].clone()).collect();
        let step = |place: &usize| {
            all[*place]
                .step
                .or(Some(spread(first, *place)[0] / STEPS).filter(|step| *step > 0.0))
                .unwrap_or(1.0)
        };
        let axes = match &settings.axes {
            Some(names) => names
                .iter()
                .filter_map(|name| measures.iter().position(|measure| measure.name == *name))
                .collect(),
            None => (0..measures.len().min(USUAL_AXES)).collect(),
        };
        let is_share = |stated: &Winning| {
            first.iter().flatten().all(|outcome| (0.0..=1.0).contains(&stated.of(&outcome.metrics)))
        };
        let winning = Winning::stated(setup, side, ["won", SUCCESS]).filter(is_share);
        let winning = winning.unwrap_or_else(|| Winning::over_par(setup, cast_by, first.iter().flatten()));
        Scale {
            steps: places.iter().map(step).collect(),
            warning: winning.warning(setup, cast_by, "the first batch of brains"),
            breaches: setup.side_metric(side, BREACHES),
            measures,
            axes,
            places,
            winning,
        }
    }

    pub fn fight(&self, Outcome { style, metrics, .. }: &Outcome) -> Fight {
        Fight {
            measures: self.places.iter().map(|place| style[*place]).collect(),
            won: self.winning.of(metrics),
            has_breach: self.breaches.is_some_and(|place| metrics[place] > 0.0),
        }
    }
}
