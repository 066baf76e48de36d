//! The reports of a search and of a comparison.

use crate::figures::{hunt, samples, tree};
use crate::page::{card, controls, page, stage, tiles, warnings};
use crate::plot::{Axis, Plot, lines};
use crate::{Replay, figure};
use maud::{Markup, html};
use sparrer_lang::{Brain, HoleKind, line_and_column};
use sparrer_sim::stats::{Paired, Sample};

/// Several brains on the same starts. The last is the baseline.
pub struct Results {
    pub scenario: String,
    pub metric: String,
    pub higher_is_better: Option<bool>,
    pub samples: Vec<Sample>,
    pub paired: Vec<Paired>,
    /// Some of the brains, on one of the starts.
    pub replays: Vec<Replay>,
    pub replayed_seed: u64,
    pub warnings: Vec<String>,
}

pub struct Fitness {
    pub formula: String,
    pub is_maximized: bool,
    /// The best and the median in each generation.
    pub generations: Vec<[f64; 2]>,
    pub has_fresh_starts: bool,
    pub not_a_number: usize,
}

pub struct SearchReport<'a> {
    pub experiment: String,
    pub effort: String,
    pub champion: &'a Brain,
    pub fitness: Fitness,
    pub results: Results,
    pub settings: String,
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
        ratio.into_iter().chain(self.samples.iter().take(4).map(mean)).collect()
    }

    fn replay(&self) -> Markup {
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
        self.replays.iter().all(|replay| replay.backdrop.board.is_some())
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

impl Fitness {
    fn draw(&self) -> Markup {
        let series = |part: usize| {
            self.generations.iter().enumerate().map(|(index, values)| [index as f64, values[part]]).collect()
        };
        let x = Axis::counting("generation", self.generations.len() as f64 - 1.0);
        let plot = Plot::new(x, Axis::over("fitness", self.generations.iter().flatten().copied()));
        let mut caption = format!(
            "The search {} {}.",
            if self.is_maximized { "maximizes" } else { "minimizes" },
            self.formula
        );
        if self.has_fresh_starts {
            caption += " Each generation has new starts, so its best can be worse than the last.";
        }
        if self.not_a_number > 0 {
            caption += &format!(" {} brains had a fitness of NaN, and ranked last.", self.not_a_number);
        }
        let drawn = lines("Fitness by generation", &plot, &[("best", series(0)), ("median", series(1))]);
        card(
            "Fitness by generation",
            "The best brain, and the median one.",
            html! { (drawn) p.caption { (caption) } },
        )
    }
}

impl SearchReport<'_> {
    pub fn page(&self) -> String {
        let (results, champion) = (&self.results, self.champion);
        let nodes: usize =
            champion.holes.iter().filter_map(|hole| hole.code.as_ref()).map(|code| code.len()).sum();
        let mut headline = results.headline();
        headline.push((nodes.to_string(), "evolved nodes".into()));
        let used = champion.sensors_used();
        let sensors = if used.is_empty() {
            "It reads no sensor.".into()
        } else {
            format!("The only sensors that it reads: {}.", used.join(", "))
        };
        let body = html! {
            (tiles(&headline))
            (warnings(&results.warnings))
            (results.replay())
            div.wide { (self.fitness.draw()) (results.living_sheep()) (results.boxes()) }
            (results.tables())
            (results.tracks())
            (card("The champion", &sensors, html! { pre { (champion.text) } }))
            (self.trees())
            details.card { summary { "Every setting" } pre { (self.settings) } }
        };
        let starts = results.samples[0].values.len();
        let subtitle =
            format!("{} The results are from {starts} starts that the search never saw.", self.effort);
        page(&format!("Evolved by {}", self.experiment), &subtitle, body)
    }

    fn trees(&self) -> Markup {
        let brain = self.champion;
        let holes =
            brain.holes.iter().enumerate().filter(|(_, hole)| matches!(hole.kind, HoleKind::Expression(_)));
        html! {
            @for (index, hole) in holes {
                @let caption = format!("The hole on line {}. Arguments run from top to bottom.", line_and_column(&brain.text, hole.inside.start).0);
                @if let Some(code) = &hole.code { (card("Program tree", &caption, tree::draw(brain, index, code))) }
            }
        }
    }
}
