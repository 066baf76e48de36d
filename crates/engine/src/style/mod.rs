//! Named measures of how a side plays, as a spectator would take them. Flights have their own, and any other world gets plain ones.

mod flight;
mod play;

use crate::runner::Spectator;
use crate::setup::Setup;
use sparrer_world::Shape;

#[derive(Clone)]
pub struct Measure {
    pub name: String,
    pub unit: String,
    pub help: String,
    /// A difference that shows in a replay, if that is known beforehand.
    pub step: Option<f64>,
    /// For a low value, and for a high one.
    pub words: [String; 2],
}

impl Measure {
    fn new(name: &str, unit: &str, help: &str, step: Option<f64>, words: [&str; 2]) -> Measure {
        Measure {
            name: name.into(),
            unit: unit.into(),
            help: help.into(),
            step,
            words: words.map(String::from),
        }
    }
}

pub(crate) trait Style: Spectator {
    fn measures(&self) -> Vec<Measure>;
    /// One for each measure. It is NaN if that had no occasion, as the range at launch with no shot.
    fn values(&self) -> Vec<f64>;
}

pub fn is_flown(setup: &Setup) -> bool {
    let backdrop = &setup.scenario.backdrop;
    backdrop.radar.is_some() && backdrop.look_of(Shape::Aircraft).is_some()
}

/// Of the seats that a side or seat casts.
pub(crate) fn watcher(setup: &Setup, cast_by: &str) -> Box<dyn Style> {
    if is_flown(setup) {
        Box::new(flight::Flights::new(setup, cast_by))
    } else {
        Box::new(play::Play::new(setup, cast_by))
    }
}

/// Those that an outcome's `style` has.
pub fn measures(setup: &Setup, cast_by: &str) -> Vec<Measure> {
    watcher(setup, cast_by).measures()
}

#[derive(Clone, Default)]
struct Mean {
    sum: f64,
    count: f64,
}

impl Mean {
    fn add(&mut self, value: f64) {
        (self.sum, self.count) = (self.sum + value, self.count + 1.0);
    }

    fn value(&self) -> f64 {
        self.sum / self.count
    }
}

const UPDATES_IN_A_LOOK: u64 = 4;
