//! Axes, lines and legends as SVG.

use crate::figure;
use maud::{Markup, html};
use std::fmt::Write;

/// The same list as `COLOURS` in `web/canvas.js`.
const COLOURS: [&str; 24] = [
    "#0b72b9", "#e0711a", "#169b6b", "#780014", "#d782ff", "#005000", "#46cdff", "#4b0096", "#afcd00",
    "#af2d96", "#825f50", "#e1afaf", "#0f4669", "#f55a96", "#918caf", "#8c5fe6", "#be0f2d", "#00d2a0",
    "#0a9bff", "#a5a564", "#6e376e", "#ffa500", "#056e5f", "#0041b9",
];
const MARGIN: [f64; 4] = [12.0, 22.0, 46.0, 68.0];
/// A line with more points than this is thinned.
const MOST_POINTS: usize = 4000;

pub(crate) fn colour(index: usize) -> &'static str {
    COLOURS[index % COLOURS.len()]
}

pub(crate) struct Axis {
    label: String,
    ends: [f64; 2],
    ticks: Vec<(f64, String)>,
    is_log: bool,
}

fn extent(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let finite = values.into_iter().filter(|value| value.abs() < 1e150);
    finite.map(|value| [value, value]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or([0.0, 1.0])
}

impl Axis {
    /// Covers the values, from one round number to another.
    pub fn over(label: &str, values: impl IntoIterator<Item = f64>) -> Axis {
        Axis::stepped(label, extent(values), 0.0)
    }

    /// From 0, with whole numbers only.
    pub fn counting(label: &str, most: f64) -> Axis {
        Axis::stepped(label, [0.0, most.max(1.0)], 1.0)
    }

    fn stepped(label: &str, [low, high]: [f64; 2], least_step: f64) -> Axis {
        let pad = if high - low > 1e-9 * high.abs().max(1e-100) { 0.0 } else { high.abs().max(1.0) / 10.0 };
        let rough = (high - low + 2.0 * pad) / 8.0;
        let power = 10f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .into_iter()
            .map(|factor| factor * power)
            .find(|step| *step >= rough)
            .unwrap_or(10.0 * power)
            .max(least_step);
        let [first, last] = [((low - pad) / step).floor() as i64, ((high + pad) / step).ceil() as i64];
        let decimals = (-step.log10().floor()).max(0.0) as usize;
        let text = |value: f64| {
            if decimals > 5 || step > 1e9 { figure(value) } else { format!("{value:.decimals$}") }
        };
        let ticks =
            (first..=last).map(|count| count as f64 * step).map(|value| (value, text(value))).collect();
        Axis { label: label.into(), ends: [first as f64 * step, last as f64 * step], ticks, is_log: false }
    }

    /// Whole powers of ten, for values above 0. It spans six at most, from the top down.
    pub fn log(label: &str, values: impl IntoIterator<Item = f64>) -> Axis {
        let [low, high] = extent(values.into_iter().map(f64::log10));
        let last = high.floor() as i32 + 1;
        let first = (low.floor() as i32).max(last - 6);
        let text = |power: i32| {
            if power.abs() > 5 {
                format!("1e{power}")
            } else {
                format!("{:.*}", (-power).max(0) as usize, 10f64.powi(power))
            }
        };
        let ticks = (first..=last).map(|power| (10f64.powi(power), text(power))).collect();
        Axis { label: label.into(), ends: [first.into(), last.into()], ticks, is_log: true }
    }

    /// One place for each name, at 0, 1, 2 and so on.
    pub fn names<'a>(names: impl Iterator<Item = &'a str>) -> Axis {
        let ticks: Vec<(f64, String)> =
            names.enumerate().map(|(place, name)| (place as f64, name.into())).collect();
        Axis { label: String::new(), ends: [-0.5, ticks.len() as f64 - 0.5], ticks, is_log: false }
    }

    pub fn titled(self, label: &str) -> Axis {
        Axis { label: label.into(), ..self }
    }

    pub fn reversed(self) -> Axis {
        Axis { ends: [self.ends[1], self.ends[0]], ..self }
    }

    fn share(&self, value: f64) -> f64 {
        (((if self.is_log { value.log10() } else { value }) - self.ends[0]) / (self.ends[1] - self.ends[0]))
            .clamp(0.0, 1.0)
    }
}

pub(crate) struct Plot {
    pub size: [f64; 2],
    pub x: Axis,
    pub y: Axis,
}

impl Plot {
    pub fn new(x: Axis, y: Axis) -> Plot {
        Plot { size: [560.0, 300.0], x, y }
    }

    /// With a drawing area as high as it is wide.
    pub fn square(x: Axis, y: Axis) -> Plot {
        Plot { size: [400.0 + MARGIN[1] + MARGIN[3], 400.0 + MARGIN[0] + MARGIN[2]], x, y }
    }

    pub fn at(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let ([top, right, bottom, left], [width, height]) = (MARGIN, self.size);
        let place = [
            left + self.x.share(x) * (width - left - right),
            height - bottom - self.y.share(y) * (height - top - bottom),
        ];
        place.map(|part| (part * 10.0).round() / 10.0)
    }

    /// Path data. A point that is not finite leaves a gap.
    pub fn path(&self, points: &[[f64; 2]]) -> String {
        let (mut data, mut pen) = (String::new(), 'M');
        for point in points.iter().step_by(points.len().div_ceil(MOST_POINTS).max(1)).chain(points.last()) {
            if point.iter().all(|part| part.is_finite()) {
                let [x, y] = self.at(*point);
                write!(data, "{}{x} {y}", std::mem::replace(&mut pen, 'L'))
                    .expect("a string takes any write");
            } else {
                pen = 'M';
            }
        }
        data
    }

    pub fn line(&self, points: &[[f64; 2]], colour: &str) -> Markup {
        html! { path.line d=(self.path(points)) stroke=(colour) {} }
    }

    pub fn draw(&self, title: &str, content: Markup) -> Markup {
        let ([top, right, bottom, left], [width, height]) = (MARGIN, self.size);
        html! {
            svg.plot viewBox={ "0 0 " (width) " " (height) } role="img" aria-label=(title) {
                @for (value, text) in &self.y.ticks {
                    @let y = self.at([0.0, *value])[1];
                    line.grid x1=(left) x2=(width - right) y1=(y) y2=(y) {}
                    text x=(left - 8.0) y=(y + 4.0) text-anchor="end" { (text) }
                }
                @for (value, text) in &self.x.ticks {
                    @let x = self.at([*value, 0.0])[0];
                    line.grid x1=(x) x2=(x) y1=(top) y2=(height - bottom) {}
                    text x=(x) y=(height - bottom + 19.0) text-anchor="middle" { (text) }
                }
                text.label x=((left + width - right) / 2.0) y=(height - 6.0) text-anchor="middle" { (self.x.label) }
                text.label transform={ "translate(13 " ((top + height - bottom) / 2.0) ") rotate(-90)" } text-anchor="middle" { (self.y.label) }
                (content)
            }
        }
    }
}

/// Each entry is a name and its colour.
pub(crate) fn legend<'a>(entries: impl IntoIterator<Item = (&'a str, &'a str)>) -> Markup {
    html! { ul.legend { @for (name, colour) in entries { li { i style={ "background:" (colour) } {} (name) } } } }
}

/// Named lines on shared axes, in the palette's order, with their legend.
pub(crate) fn lines(title: &str, plot: &Plot, lines: &[(&str, Vec<[f64; 2]>)]) -> Markup {
    let drawn = html! { @for (index, (_, points)) in lines.iter().enumerate() { (plot.line(points, colour(index))) } };
    let shown = lines.iter().enumerate().filter(|(_, line)| line.1.iter().any(|point| point[1].is_finite()));
    html! { (plot.draw(title, drawn)) (legend(shown.map(|(index, line)| (line.0, colour(index))))) }
}
