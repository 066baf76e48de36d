//! Pages and plots from recordings, brains and results. It runs nothing, and each page is one file that works offline.
//! Internal to Sparrer; only what the `sparrer` crate exports is promised to stay.

mod adaptation;
mod explanation;
mod figures;
mod gallery;
mod imitation;
mod page;
mod plot;
mod replay;
mod replay_page;
mod report;
mod workbench;

pub use adaptation::{AdaptationReport, RuleRecord};
pub use explanation::{Explanation, PartCost, PartKind};
pub use figures::DesireCurves;
pub use figures::cross_play::CrossPlay;
pub use figures::fitness::{Curve, FitnessPart, Form};
pub use figures::foresight::{Count, Foresight};
pub use figures::samples::summed_up;
pub use figures::situations::{Cell, GridAxis, SituationMap};
pub use gallery::{Exhibit, Gallery, MeasureInfo};
pub use imitation::{ImitationReport, Tried};
pub use replay::{Replay, SeatInfo};
pub use replay_page::{Moment, ReplayPage};
pub use report::{Results, RivalReport, SearchReport, comparison_page};
pub use workbench::{asset, workbench_page};

/// As in `1 start` and `2 starts`.
pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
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
