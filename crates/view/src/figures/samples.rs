//! Figures and tables of many episodes: notched boxes, statistics, and paired differences.

use crate::figure;
use crate::plot::{Axis, Plot, colour};
use maud::{Markup, html};
use sparrer_sim::stats::{NotchedBox, Paired, Sample, Summary};

/// A name cut to what fits under one of `count` boxes. The end of a path tells the most.
fn short(name: &str, count: usize) -> String {
    let (room, length) = ((50 / count).max(4), name.chars().count());
    if length <= room {
        name.into()
    } else {
        format!("…{}", name.chars().skip(length - room + 1).collect::<String>())
    }
}

pub(crate) fn boxes(label: &str, samples: &[(&str, &[f64])]) -> Markup {
    let names: Vec<String> = samples.iter().map(|sample| short(sample.0, samples.len())).collect();
    let y = Axis::over(label, samples.iter().flat_map(|sample| sample.1.iter().copied()).chain([0.0]));
    let plot = Plot::new(Axis::names(names.iter().map(String::as_str)), y);
    let drawn = html! { @for (place, sample) in samples.iter().enumerate() { (notched_box(&plot, place, sample.1)) } };
    plot.draw("Notched box plots", drawn)
}

fn notched_box(plot: &Plot, place: usize, values: &[f64]) -> Markup {
    const MOST_OUTLIERS: usize = 200;
    let NotchedBox { quartiles: [low, median, high], notch, whiskers, mut outliers } = NotchedBox::of(values);
    let (x, wide, narrow) = (place as f64, 0.2, 0.1);
    let half = |hand: f64| {
        let edge = x + hand * wide;
        [
            [edge, low],
            [edge, median - notch],
            [x + hand * narrow, median],
            [edge, median + notch],
            [edge, high],
        ]
    };
    let outline: Vec<[f64; 2]> = half(-1.0).into_iter().chain(half(1.0).into_iter().rev()).collect();
    outliers.dedup();
    html! {
        g.box stroke=(colour(place)) fill=(colour(place)) {
            path d={ (plot.path(&outline)) "z" } {}
            path.median d=(plot.path(&[[x - narrow, median], [x + narrow, median]])) {}
            @for (edge, end) in [low, high].into_iter().zip(whiskers) {
                path d={ (plot.path(&[[x, edge], [x, end]])) (plot.path(&[[x - narrow, end], [x + narrow, end]])) } {}
            }
            @for outlier in outliers.iter().step_by(outliers.len().div_ceil(MOST_OUTLIERS).max(1)) {
                @let [cx, cy] = plot.at([x, *outlier]);
                circle cx=(cx) cy=(cy) r="2.2" {}
            }
        }
    }
}

pub(crate) fn table_of(heading: &[&str], rows: Markup) -> Markup {
    html! { div.scroll { table { thead { tr { @for name in heading { th { (name) } } } } tbody { (rows) } } } }
}

pub(crate) fn table<const N: usize>(heading: [&str; N], rows: impl Iterator<Item = [String; N]>) -> Markup {
    table_of(&heading, html! { @for row in rows { tr { @for cell in row { td { (cell) } } } } })
}

pub(crate) fn with_interval(values: &[f64]) -> String {
    summed_up(&Summary::of(values))
}

/// A mean with its interval.
pub fn summed_up(&Summary { mean, ci95, .. }: &Summary) -> String {
    if ci95.is_nan() { figure(mean) } else { format!("{} ± {}", figure(mean), figure(ci95)) }
}

pub(crate) fn statistics(samples: &[Sample]) -> Markup {
    let rows = samples.iter().map(|sample| {
        let Summary { mean, std, min, max, ci95 } = Summary::of(&sample.values);
        let finished: Vec<f64> =
            sample.values.iter().zip(&sample.timed_out).filter(|pair| !pair.1).map(|pair| *pair.0).collect();
        let [mean, std, min, max, ci95] = [mean, std, min, max, ci95].map(figure);
        [
            sample.name.clone(),
            mean,
            std,
            min,
            max,
            ci95,
            sample.timeouts().to_string(),
            with_interval(&finished),
        ]
    });
    table(["Brain", "Mean", "Std", "Min", "Max", "95% CI", "Timeouts", "Mean without timeouts"], rows)
}

pub(crate) fn paired(pairs: &[Paired]) -> Markup {
    let rows = pairs.iter().map(|pair| {
        let [lower, equal, higher] = pair.counts().map(|count| count.to_string());
        let finished = format!("{} ({} starts)", with_interval(&pair.finished), pair.finished.len());
        [
            format!("{} − {}", pair.name, pair.baseline),
            with_interval(&pair.differences),
            figure(pair.ratio),
            lower,
            equal,
            higher,
            finished,
        ]
    });
    table(
        [
            "Pair",
            "Mean difference",
            "Ratio of means",
            "Lower on",
            "Equal on",
            "Higher on",
            "Where neither timed out",
        ],
        rows,
    )
}
