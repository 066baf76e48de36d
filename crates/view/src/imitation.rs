//! The report of an imitation.

use crate::Curve;
use crate::figures::samples::table_of;
use crate::figures::tree;
use crate::page::{card, page, tiles, warnings};
use maud::html;
use sparrer_lang::Brain;
use std::collections::{BTreeMap, BTreeSet};

/// How a copy fared on some situations.
#[derive(Default)]
pub struct Tried {
    /// By what was shown, and what the copy did.
    pub counts: BTreeMap<(String, String), usize>,
    pub situations: usize,
    pub agreed: usize,
    /// Where the first few that it got wrong stand in the files.
    pub misses: Vec<String>,
}

impl Tried {
    pub fn agreement(&self) -> f64 {
        self.agreed as f64 / self.situations as f64
    }
}

pub struct ImitationReport<'a> {
    pub champion: &'a Brain,
    pub training: &'a Tried,
    pub held_out: &'a Tried,
    pub curve: Curve,
    pub warnings: &'a [String],
    pub settings: String,
}

impl ImitationReport<'_> {
    pub fn page(&self) -> String {
        let (held_out, percent) = (self.held_out, |share: f64| format!("{:.1}%", 100.0 * share));
        let headline = [
            (
                percent(held_out.agreement()),
                format!("agreement in {} held-out situations", held_out.situations),
            ),
            (
                percent(self.training.agreement()),
                format!("in the {} that it learned from", self.training.situations),
            ),
            (self.champion.hole_nodes().to_string(), "evolved nodes".into()),
        ];
        let names: BTreeSet<&String> =
            held_out.counts.keys().flat_map(|(shown, done)| [shown, done]).collect();
        let heading: Vec<&str> =
            ["shown ↓, done →"].into_iter().chain(names.iter().map(|name| name.as_str())).collect();
        let rows = html! {
            @for shown in &names {
                tr { td { (shown) } @for done in &names {
                    @let count = held_out.counts.get(&((*shown).clone(), (*done).clone())).copied().unwrap_or(0);
                    td { @if shown == done { b { (count) } } @else { (count) } }
                } }
            }
        };
        let misses = html! { @if !held_out.misses.is_empty() { h3 { "The first that it got wrong" } ul { @for miss in &held_out.misses { li { (miss) } } } } };
        let body = html! {
            (tiles(&headline))
            (warnings(self.warnings))
            div.pair {
                (self.curve.draw())
                (card("What was shown, and what the copy did", "In the held-out situations.", html! { (table_of(&heading, rows)) (misses) }))
            }
            (card("The copy", "", html! { pre { (self.champion.text) } }))
            (tree::cards(self.champion))
            details.card { summary { "Every setting" } pre { (self.settings) } }
        };
        page(
            "An imitation",
            "The copy is asked what it would do in each recorded situation. It does not play here.",
            body,
        )
    }
}
