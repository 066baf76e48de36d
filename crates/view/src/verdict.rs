//! What a comparison has shown, in plain sentences, for the terminal and the page alike.

use crate::{counted, figure, listed, summed_up, with_interval};
use serde::Serialize;
use sparrer_world::Metric;
use sparrer_world::stats::{Paired, Sample, mean};
use std::cmp::Ordering;

/// Several brains on the same starts. The last is the baseline.
pub struct Standings {
    pub metric: Metric,
    pub higher_is_better: Option<bool>,
    pub samples: Vec<Sample>,
    pub paired: Vec<Paired>,
    /// The seats that the brains played, if those are only a part of their side.
    pub only_seats: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Better,
    Worse,
    /// These two are for a metric that is not the side's own, and so has no good direction.
    Higher,
    Lower,
    NoClearDifference,
}

impl Standings {
    pub fn verdict(&self, pair: &Paired) -> Verdict {
        match (pair.sign, self.higher_is_better) {
            (Ordering::Equal, _) => Verdict::NoClearDifference,
            (sign, Some(higher)) if higher == sign.is_gt() => Verdict::Better,
            (_, Some(_)) => Verdict::Worse,
            (Ordering::Greater, None) => Verdict::Higher,
            (Ordering::Less, None) => Verdict::Lower,
        }
    }

    /// One for each brain but the baseline, or one for a lone brain.
    pub fn sentences(&self) -> Vec<String> {
        let (metric, baseline) = (&self.metric.name, &self.samples[self.samples.len() - 1]);
        let mut starts = counted(baseline.values.len(), "start");
        if !self.only_seats.is_empty() {
            starts += &format!(", playing only {}", listed(&self.only_seats));
        }
        if self.paired.is_empty() {
            return vec![format!(
                "{} has a mean {metric} of {} on {starts}.",
                baseline.name,
                summed_up(&baseline.summary())
            )];
        }
        let sentence = |(pair, sample): (&Paired, &Sample)| {
            let (Paired { name, baseline: other, difference, .. }, [low, high]) =
                (pair, pair.difference.interval());
            let finding = match self.verdict(pair) {
                Verdict::Better => format!("{name} is clearly better than {other}"),
                Verdict::Worse => format!("{name} is clearly worse than {other}"),
                Verdict::Higher => format!("{name} is clearly higher than {other}"),
                Verdict::Lower => format!("{name} is clearly lower than {other}"),
                Verdict::NoClearDifference if low > 0.0 || high < 0.0 => format!(
                    "There is no clear difference between {name} and {other}, allowing for {} comparisons",
                    self.paired.len()
                ),
                Verdict::NoClearDifference => {
                    format!("There is no clear difference between {name} and {other}")
                }
            };
            let is_subject = !matches!(self.verdict(pair), Verdict::NoClearDifference);
            let whose = if is_subject { "its".into() } else { format!("{name}'s") };
            let [own, other] = [sample, baseline].map(|sample| figure(mean(&sample.values)));
            let difference = with_interval(difference.mean(), [low, high]);
            format!(
                "{finding}: {whose} mean {metric} is {own} against {other} on {starts}, a difference of {difference}."
            )
        };
        self.paired.iter().zip(&self.samples).map(sentence).collect()
    }

    /// As in `; lower is better`, if that is known.
    pub fn direction(&self) -> &str {
        self.higher_is_better
            .map_or("", |higher| if higher { "; higher is better" } else { "; lower is better" })
    }
}
