//! Summaries of samples, for reports. Nothing here feeds a world or a selection.

use statrs::distribution::{ContinuousCDF, StudentsT};
use std::cmp::Ordering;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    pub mean: f64,
    /// Divides by n - 1, so it is NaN for one value.
    pub std: f64,
    pub min: f64,
    pub max: f64,
    /// The half-width of the mean's 95% interval, by Student's t.
    pub ci95: f64,
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

impl Summary {
    pub fn of(values: &[f64]) -> Summary {
        let (count, mean) = (values.len() as f64, mean(values));
        let std = (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0)).sqrt();
        let t = StudentsT::new(0.0, 1.0, count - 1.0).map_or(f64::NAN, |t| t.inverse_cdf(0.975));
        let fold = |pick: fn(f64, f64) -> f64| values.iter().copied().fold(f64::NAN, pick);
        Summary { mean, std, min: fold(f64::min), max: fold(f64::max), ci95: t * std / count.sqrt() }
    }
}

/// The 95% score interval of a proportion (Wilson, 1927), which holds up for few trials and at 0 or 1.
pub fn wilson_interval(successes: usize, trials: usize) -> [f64; 2] {
    const Z: f64 = 1.959_963_984_540_054;
    let (hits, trials) = (successes as f64, trials as f64);
    let reach = Z * (hits * (trials - hits) / trials + Z * Z / 4.0).sqrt();
    [-reach, reach].map(|way| ((hits + Z * Z / 2.0 + way) / (trials + Z * Z)).clamp(0.0, 1.0))
}

/// One brain's metric on each of a set of starts.
#[derive(Clone, Debug)]
pub struct Sample {
    pub name: String,
    pub values: Vec<f64>,
    pub timed_out: Vec<bool>,
}

impl Sample {
    pub fn timeouts(&self) -> usize {
        self.timed_out.iter().filter(|timed_out| **timed_out).count()
    }
}

/// One sample minus another, start by start.
#[derive(Clone, Debug)]
pub struct Paired {
    pub name: String,
    pub baseline: String,
    /// Of the two means; NaN if the baseline's is 0.
    pub ratio: f64,
    pub differences: Vec<f64>,
    /// Only on the starts where neither timed out.
    pub finished: Vec<f64>,
}

impl Paired {
    pub fn of(sample: &Sample, baseline: &Sample) -> Paired {
        let differences: Vec<f64> =
            sample.values.iter().zip(&baseline.values).map(|(own, other)| own - other).collect();
        let both_finished =
            (0..differences.len()).filter(|start| !sample.timed_out[*start] && !baseline.timed_out[*start]);
        Paired {
            name: sample.name.clone(),
            baseline: baseline.name.clone(),
            ratio: Some(mean(&sample.values) / mean(&baseline.values))
                .filter(|ratio| ratio.is_finite())
                .unwrap_or(f64::NAN),
            finished: both_finished.map(|start| differences[start]).collect(),
            differences,
        }
    }

    /// On how many starts it was lower, equal and higher.
    pub fn counts(&self) -> [usize; 3] {
        let count =
            |order| self.differences.iter().filter(|value| value.partial_cmp(&&0.0) == Some(order)).count();
        [Ordering::Less, Ordering::Equal, Ordering::Greater].map(count)
    }
}

/// A notched box, after McGill, Tukey and Larsen (1978).
#[derive(Clone, Debug, PartialEq)]
pub struct NotchedBox {
    pub quartiles: [f64; 3],
    /// Half the notch's height. Medians differ, at about 95%, where two notches do not overlap.
    pub notch: f64,
    /// The furthest values within 1.5 box lengths of the box.
    pub whiskers: [f64; 2],
    pub outliers: Vec<f64>,
}

impl NotchedBox {
    /// There must be at least one value.
    pub fn of(values: &[f64]) -> NotchedBox {
        let mut sorted = values.to_vec();
        sorted.sort_by(f64::total_cmp);
        let quartiles = [0.25, 0.5, 0.75].map(|share| {
            let place = share * (sorted.len() - 1) as f64;
            let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
            below + (above - below) * place.fract()
        });
        let length = quartiles[2] - quartiles[0];
        let fences = quartiles[0] - 1.5 * length..=quartiles[2] + 1.5 * length;
        let (inside, outliers): (Vec<f64>, Vec<f64>) =
            sorted.iter().partition(|value| fences.contains(value));
        let whiskers = [inside.first(), inside.last()].map(|end| end.copied().unwrap_or(quartiles[1]));
        NotchedBox { quartiles, notch: 1.57 * length / (values.len() as f64).sqrt(), whiskers, outliers }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_summary_matches_the_textbook() {
        let summary = Summary::of(&[2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0]);
        assert_eq!((summary.mean, summary.min, summary.max), (5.0, 2.0, 9.0));
        assert!((summary.std - 2.138_089_9).abs() < 1e-6);
        // Student's t at 7 degrees of freedom is 2.364624.
        assert!((summary.ci95 - 2.364_624 * 2.138_089_9 / 8f64.sqrt()).abs() < 1e-5);
    }

    #[test]
    fn wilsons_interval_has_its_known_values() {
        for (successes, trials, expected) in
            [(81, 263, [0.2553, 0.3662]), (0, 20, [0.0, 0.1611]), (5, 10, [0.2366, 0.7634])]
        {
            assert_eq!(wilson_interval(successes, trials).map(|end| (end * 1e4).round() / 1e4), expected);
        }
    }

    #[test]
    fn one_value_has_no_spread() {
        let summary = Summary::of(&[3.0]);
        assert!(summary.mean == 3.0 && summary.std.is_nan() && summary.ci95.is_nan());
    }

    #[test]
    fn a_box_sets_outliers_apart() {
        let found = NotchedBox::of(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 100.0]);
        assert_eq!((found.quartiles, found.whiskers), ([3.0, 5.0, 7.0], [1.0, 8.0]));
        assert_eq!(found.outliers, [100.0]);
        assert!((found.notch - 1.57 * 4.0 / 3.0).abs() < 1e-12);
    }
}
