//! The reports of a search and of a comparison.

use crate::figures::{fitness, hunt, samples};
use crate::page::{card, controls, page, stage, tiles, warnings};
use crate::{CrossPlay, Curve, Explanation, FitnessPart, Form, Replay, figure};
use maud::{Markup, html};
use sparrer_lang::Brain;
use sparrer_sim::stats::{Paired, Sample};

/// Several brains on the same starts. The last is the baseline.
pub struct Results {
    pub scenario: String,
    pub metric: String,
    pub higher_is_better: Option<bool>,
    pub samples: Vec<Sample>,
    pub paired: Vec<Paired>,
    /// For each brain, if its side has rules.
    pub starts_with_breach: Vec<usize>,
    /// Some of the brains, on one of the starts.
    pub replays: Vec<Replay>,
    pub replayed_seed: u64,
    pub warnings: Vec<String>,
}

pub struct SearchReport<'a> {
    pub experiment: String,
    pub effort: String,
    pub champion: &'a Brain,
    /// The search's own comes first.
    pub curves: Vec<Curve>,
    pub parts: &'a [FitnessPart],
    pub front: &'a [Form],
    pub explanation: &'a Explanation,
    pub results: Results,
    pub rival: Option<RivalReport<'a>>,
    pub settings: String,
}

pub struct RivalReport<'a> {
    pub champion: &'a Brain,
    /// Its champion, then its baseline, each against the first side's champion.
    pub samples: Vec<Sample>,
    pub metric: &'a str,
    pub cross_play: &'a CrossPlay,
}

impl Results {
    fn direction(&self) -> &str {
        self.higher_is_better
            .map_or("", |higher| if higher { "; higher is better" } else { "; lower is better" })
    }

    fn headline(&self) -> Vec<(String, String)> {
        let mean = |sample: &Sample| {
            (samples::with_interval(&sample.values), format!("{}: mean {}", sample.name, self.metric))
        };
        let ratio = self.paired.first().filter(|pair| pair.ratio.is_finite());
        let ratio = ratio.map(|pair| {
            (figure(pair.ratio), format!("{} over {}{}", pair.name, pair.baseline, self.direction()))
        });
        let breaches = self.samples.iter().zip(&self.starts_with_breach).map(|(sample, count)| {
            (
                format!("{count} of {}", sample.values.len()),
                format!("{}: starts with a rule broken", sample.name),
            )
        });
        ratio.into_iter().chain(self.samples.iter().take(4).map(mean)).chain(breaches).collect()
    }

    fn replay(&self) -> Markup {
        if self.replays.is_empty() {
            return html! {};
        }
        let choice =
            if self.paired.is_empty() { "the median result" } else { "the median paired difference" };
        let caption = format!("The start with {choice}: seed {}.", self.replayed_seed);
        card(
            "Replay",
            &caption,
            html! { div.pair { @for replay in &self.replays { (stage(replay)) } } (controls()) },
        )
    }

    fn boxes(&self) -> Markup {
        let values: Vec<_> =
            self.samples.iter().map(|sample| (sample.name.as_str(), &sample.values[..])).collect();
        let caption = "Medians differ where notches do not overlap.";
        card("Notched box plots", caption, samples::boxes(&self.metric, &values))
    }

    fn tables(&self) -> Markup {
        let caption = format!(
            "{} on {} starts{}. A timeout counts as it stood at the limit. Intervals are half-widths, by Student's t.",
            self.metric,
            self.samples[0].values.len(),
            self.direction()
        );
        let paired = "Each start is played by both brains, and the difference is taken start by start.";
        html! {
            (card("Statistics", &caption, samples::statistics(&self.samples)))
            @if !self.paired.is_empty() { (card("Paired differences", paired, samples::paired(&self.paired))) }
        }
    }

    fn is_hunt(&self) -> bool {
        self.replays.iter().any(|replay| replay.backdrop.board.is_some())
    }

    fn living_sheep(&self) -> Markup {
        html! { @if self.is_hunt() { (card("Living sheep over time", "In the replayed hunt.", hunt::living_sheep(&self.replays))) } }
    }

    fn tracks(&self) -> Markup {
        let caption = "In the replayed hunt. A circle is the start, and a diamond the end.";
        html! { @if self.is_hunt() { (card("Tracks", caption, html! { div.pair { @for replay in &self.replays { (hunt::tracks(replay)) } } })) } }
    }
}

pub fn comparison_page(results: &Results) -> String {
    let differences: Vec<_> =
        results.paired.iter().map(|pair| (pair.name.as_str(), &pair.differences[..])).collect();
    let body = html! {
        (tiles(&results.headline()))
        (warnings(&results.warnings))
        (results.tables())
        div.pair {
            (results.boxes())
            @if let Some(pair) = results.paired.first() {
                (card("Differences, start by start", &format!("Each brain minus {}.", pair.baseline), samples::boxes(&results.metric, &differences)))
            }
        }
        (results.replay())
        (results.tracks())
        (results.living_sheep())
    };
    let starts = results.samples[0].values.len();
    page(
        &format!("Comparison in {}", results.scenario),
        &format!("Each brain played the same {starts} starts."),
        body,
    )
}

impl RivalReport<'_> {
    fn draw(&self) -> Markup {
        let caption = format!("{}, each against the champion.", self.metric);
        html! {
            (self.cross_play.draw())
            (card("The rival", &caption, html! { (samples::statistics(&self.samples)) br; pre { (self.champion.text) } }))
        }
    }
}

impl SearchReport<'_> {
    pub fn page(&self) -> String {
        let (results, champion) = (&self.results, self.champion);
        let mut headline = results.headline();
        headline.push((champion.hole_nodes().to_string(), "evolved nodes".into()));
        let baseline = &results.samples[results.samples.len() - 1].name;
        let body = html! {
            (tiles(&headline))
            (warnings(&results.warnings))
            (results.replay())
            @let count = self.curves.len() + usize::from(results.is_hunt()) + 1;
            div.(if count.is_multiple_of(2) { "pair" } else { "wide" }) {
                @for curve in &self.curves { (curve.draw()) }
                (results.living_sheep())
                (results.boxes())
            }
            (results.tables())
            (fitness::parts(self.parts, baseline))
            @if let Some(rival) = &self.rival { (rival.draw()) }
            (results.tracks())
            (self.explanation.sections())
            @if self.front.len() > 1 { (fitness::front(self.front, &results.metric)) }
            details.card { summary { "The champion, as it was saved" } pre { (champion.text) } }
            details.card { summary { "Every setting" } pre { (self.settings) } }
        };
        let (starts, facing) = (
            results.samples[0].values.len(),
            if self.rival.is_some() { ", against the rival's champion" } else { "" },
        );
        let subtitle = format!(
            "{} The results are from {starts} starts that the search never saw{facing}.",
            self.effort
        );
        page(&format!("Evolved by {}", self.experiment), &subtitle, body)
    }
}
