//! Counts, lists, numbers and intervals as people read them.

use sparrer_world::Backdrop;
use sparrer_world::stats::Summary;

/// As in `1 start` and `2 starts`.
pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// As in `a, b and c`. A long list is cut short.
pub fn listed(names: &[impl AsRef<str>]) -> String {
    const MOST_NAMED: usize = 8;
    let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    match names.split_last() {
        _ if names.len() > MOST_NAMED => {
            format!("{} and {} more", names[..MOST_NAMED - 1].join(", "), names.len() - MOST_NAMED + 1)
        }
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

/// A number to about the digits that a reader can use.
pub fn figure(value: f64) -> String {
    match value.abs() {
        size if !size.is_finite() => {
            if value.is_nan() {
                "-".into()
            } else {
                value.to_string()
            }
        }
        size if size >= 1e12 || (size < 1e-4 && size > 0.0) => format!("{value:.2e}"),
        _ if value.fract() == 0.0 => format!("{}", value + 0.0),
        size if size >= 100.0 => format!("{value:.1}"),
        size if size >= 1.0 => format!("{value:.2}"),
        size if size >= 0.01 => format!("{value:.3}"),
        _ => format!("{value:.5}"),
    }
}

/// A moment of an episode, as its replay shows it.
pub fn clock(backdrop: &Backdrop, time: f64) -> String {
    if backdrop.time_unit == "s" {
        format!("{}:{:02}", time as u64 / 60, time as u64 % 60)
    } else {
        figure(time)
    }
}

/// As in `0.555 to 0.997`, or a dash if it is not known.
pub fn interval([low, high]: [f64; 2]) -> String {
    if low.is_nan() { "-".into() } else { format!("{} to {}", figure(low), figure(high)) }
}

/// As in `0.900 (0.555 to 0.997)`.
pub fn with_interval(value: f64, ends: [f64; 2]) -> String {
    if ends[0] < ends[1] { format!("{} ({})", figure(value), interval(ends)) } else { figure(value) }
}

/// A mean with its interval.
pub fn summed_up(summary: &Summary) -> String {
    with_interval(summary.mean, summary.interval())
}

pub(crate) const INTERVALS: &str = "Two numbers in brackets are a 95% interval: the true mean, over all possible starts, very likely lies between them.";
