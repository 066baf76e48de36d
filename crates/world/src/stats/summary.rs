//! A sample's mean and spread, and an interval for the true mean that stays within the values' bounds.

use super::Difference;
use itertools::Itertools;
use serde::{Serialize, Serializer};
use statrs::distribution::{Beta, ContinuousCDF, Normal, StudentsT};
use std::cmp::Ordering;

/// The share of intervals that may miss the true value.
pub(super) const MISS_RATE: f64 = 0.05;

/// The least and the most that a value can be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub low: f64,
    pub high: f64,
}

impl Bounds {
    pub const NONE: Bounds = Bounds { low: f64::NEG_INFINITY, high: f64::INFINITY };
    pub const NOT_NEGATIVE: Bounds = Bounds::up_to(f64::INFINITY);
    pub const SHARE: Bounds = Bounds::up_to(1.0);

    pub const fn up_to(high: f64) -> Bounds {
        Bounds { low: 0.0, high }
    }

    /// Of one such value minus another.
    pub fn of_difference(self) -> Bounds {
        Bounds { low: self.low - self.high, high: self.high - self.low }
    }

    /// Where one is missing, values that repeat a win, a draw and a loss are a score between those, and 0.
    pub fn or_as_shown<'a>(self, values: impl IntoIterator<Item = &'a f64>) -> Bounds {
        const MOST_LEVELS: usize = 3;
        let (mut levels, mut count) = (Vec::new(), 0);
        for value in values {
            count += 1;
            if !levels.contains(value) {
                levels.push(*value);
            }
            if (self.high - self.low).is_finite() || levels.len() > MOST_LEVELS {
                return self;
            }
        }
        let [low, high] = [f64::min, f64::max].map(|pick| levels.iter().copied().fold(0.0, pick));
        if levels.iter().all(|level| [-1.0, 0.0, 0.5, 1.0].contains(level)) {
            Bounds { low, high: 1.0 }
        } else if count > levels.len() + 1 {
            Bounds { low, high }
        } else {
            self
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    pub count: usize,
    pub mean: f64,
    /// Divides by n - 1, so it is NaN for one value.
    pub std: f64,
    pub min: f64,
    pub max: f64,
    bounds: Bounds,
}

/// A mean, with its 95% interval and how far that reaches. It is what a result holds of a summary.
#[derive(Serialize)]
pub struct Estimate {
    pub mean: f64,
    pub ci95: f64,
    pub interval: [f64; 2],
}

impl From<&Summary> for Estimate {
    fn from(summary: &Summary) -> Estimate {
        Estimate { mean: summary.mean, ci95: summary.ci95(), interval: summary.interval() }
    }
}

impl Serialize for Summary {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        Estimate::from(self).serialize(out)
    }
}

/// The finite ones, from the least up.
pub fn sorted_known(values: impl Iterator<Item = f64>) -> Vec<f64> {
    values.filter(|value| value.is_finite()).sorted_by(f64::total_cmp).collect()
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

impl Summary {
    pub fn of(values: &[f64], bounds: Bounds) -> Summary {
        let (count, mean) = (values.len(), mean(values));
        let std =
            (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count as f64 - 1.0)).sqrt();
        let [min, max] = [f64::min, f64::max].map(|pick| values.iter().copied().fold(f64::NAN, pick));
        let bounds = Bounds { low: bounds.low.min(min), high: bounds.high.max(max) };
        Summary { count, mean, std, min, max, bounds }
    }

    /// Of so many ones among zeros.
    pub fn of_rate(successes: usize, trials: usize) -> Summary {
        Summary::of(&(0..trials).map(|trial| f64::from(trial < successes)).collect::<Vec<_>>(), Bounds::SHARE)
    }

    /// The 95% interval of the mean. It is NaN where too little is known.
    pub fn interval(&self) -> [f64; 2] {
        self.interval_at(MISS_RATE)
    }

    /// How far the interval reaches from the mean, on its longer side. It is NaN for one value.
    pub fn ci95(&self) -> f64 {
        let [low, high] = self.interval();
        if self.count < 2 { f64::NAN } else { (self.mean - low).max(high - self.mean) }
    }

    pub(super) fn interval_at(&self, miss_rate: f64) -> [f64; 2] {
        let (Bounds { low, high }, tail) = (self.bounds, miss_rate / 2.0);
        if !self.mean.is_finite() {
            return [f64::NAN; 2];
        }
        if (high - low).is_finite() {
            return [self.end_toward(low, self.max, tail), self.end_toward(high, self.min, tail)];
        }
        let count = self.count as f64;
        let t = StudentsT::new(0.0, 1.0, count - 1.0).map_or(f64::NAN, |t| t.inverse_cdf(1.0 - tail));
        [-t, t].map(|t| (self.mean + t * self.std / count.sqrt()).clamp(low, high))
    }

    /// Gaffke's bound (2005): a quantile of the mean of the values and the bound, under weights drawn at random.
    /// We take it from the beta distribution of that mean and variance, which for two levels is exact: Clopper and Pearson's.
    fn end_toward(&self, bound: f64, furthest_value: f64, tail: f64) -> f64 {
        let (count, span) = (self.count as f64, bound - furthest_value);
        if self.min == self.max && span == 0.0 {
            return bound;
        }
        // On a scale from 0 at the furthest value to 1 at the bound.
        let own = ((self.mean - furthest_value) / span).clamp(0.0, 1.0);
        let squares = if self.count < 2 { 0.0 } else { (self.std / span).powi(2) * (count - 1.0) };
        let centre = (count * own + 1.0) / (count + 1.0);
        let spread = (squares + (1.0 - own).powi(2) * count / (count + 1.0)) / (count + 1.0);
        let weight = centre * (1.0 - centre) * (count + 2.0) / spread - 1.0;
        let end = furthest_value + span * beta_quantile(centre * weight, (1.0 - centre) * weight, 1.0 - tail);
        end.clamp(self.bounds.low, self.bounds.high)
    }
}

fn beta_quantile(a: f64, b: f64, share: f64) -> f64 {
    // From here on the library's series converges too slowly, and the two distributions agree.
    const NEARLY_NORMAL: f64 = 5000.0;
    if a.min(b) > NEARLY_NORMAL {
        let std = (a * b / (a + b + 1.0)).sqrt() / (a + b);
        return a / (a + b) + std * Normal::standard().inverse_cdf(share);
    }
    Beta::new(a, b).map_or(1.0, |beta| beta.inverse_cdf(share))
}

/// Whether each difference is clearly below or above 0. By Holm's steps (1979), so that at 95% none seems so by chance.
pub fn clear_signs(differences: &[Difference]) -> Vec<Ordering> {
    let mut signs = vec![Ordering::Equal; differences.len()];
    // One that is 0 on every start could never seem clear, so it is no test.
    let differs = |place: &usize| differences[*place].values.iter().any(|value| *value != 0.0);
    let tested: Vec<usize> = (0..differences.len()).filter(differs).collect();
    loop {
        let open: Vec<usize> = tested.iter().copied().filter(|place| signs[*place].is_eq()).collect();
        for &place in &open {
            signs[place] = match differences[place].interval_at(MISS_RATE / open.len() as f64) {
                [low, _] if low > 0.0 => Ordering::Greater,
                [_, high] if high < 0.0 => Ordering::Less,
                _ => Ordering::Equal,
            };
        }
        if open.iter().all(|place| signs[*place].is_eq()) {
            return signs;
        }
    }
}
