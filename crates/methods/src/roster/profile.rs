//! What a brain's fights say of it, and how clearly two brains differ.

use sparrer_world::stats::{Bounds, Summary};

/// A measure counts only if it had its occasion in this share of the fights.
const LEAST_SHARE: f64 = 0.5;

#[derive(Clone)]
pub struct Fight {
    pub measures: Vec<f64>,
    pub won: f64,
    pub has_breach: bool,
}

#[derive(Clone)]
pub struct Profile {
    /// A draw counts a half.
    pub win_rate: Summary,
    /// Shares of the fights.
    pub draws: f64,
    pub breaching: f64,
    pub measures: Vec<Summary>,
}

/// The measure in which two brains differ most clearly.
#[derive(Clone, Copy)]
pub struct Contrast {
    pub measure: usize,
    /// The room between their intervals, in the measure's steps. It is negative where they overlap.
    pub gap: f64,
}

impl Profile {
    pub fn of(fights: &[Fight]) -> Profile {
        let won: Vec<f64> = fights.iter().map(|fight| fight.won).collect();
        let share = |count: usize| count as f64 / fights.len() as f64;
        let measures = (0..fights[0].measures.len()).map(|measure| {
            let values: Vec<f64> = fights
                .iter()
                .map(|fight| fight.measures[measure])
                .filter(|value| value.is_finite())
                .collect();
            Summary::of(if share(values.len()) < LEAST_SHARE { &[] } else { &values }, Bounds::NONE)
        });
        Profile {
            win_rate: Summary::of(&won, Bounds::SHARE),
            draws: share(won.iter().filter(|won| **won == 0.5).count()),
            breaching: share(fights.iter().filter(|fight| fight.has_breach).count()),
            measures: measures.collect(),
        }
    }

    /// How badly it would serve at a grade. A win rate that comes of draws is one of avoiding the fight,
    /// and a breach outweighs all else.
    pub fn misfit(&self, grade: f64) -> f64 {
        let unlawful = if self.breaching > 0.0 { 10.0 + self.breaching } else { 0.0 };
        (self.win_rate.mean - grade).abs() + (self.draws - 0.2).max(0.0) / 2.0 + unlawful
    }

    pub fn contrast(&self, other: &Profile, steps: &[f64]) -> Contrast {
        let mut clearest = Contrast { measure: 0, gap: f64::NEG_INFINITY };
        for (measure, (own, other)) in self.measures.iter().zip(&other.measures).enumerate() {
            let gap = ((own.mean - other.mean).abs() - own.ci95() - other.ci95()) / steps[measure];
            // The intervals use the platform's maths, whose last bits must not decide anything.
            let gap = (gap * 1e6).round() / 1e6;
            if gap > clearest.gap {
                clearest = Contrast { measure, gap };
            }
        }
        clearest
    }
}
