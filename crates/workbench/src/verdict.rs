//! How a game ended for the player's side. Where the scenario gives that side a measure, the measure decides.

use serde::Serialize;
use sparrer_engine::rules::{BREACHES, SUCCESS};
use sparrer_engine::run::Played;
use sparrer_engine::setup::Setup;
use sparrer_view::figure;
use sparrer_world::stats::Bounds;

#[derive(Serialize)]
pub struct Verdict {
    title: String,
    reason: Option<String>,
    /// The few that a player looks for, each after its label.
    figures: Vec<(&'static str, f64)>,
}

impl Verdict {
    pub fn of(setup: &Setup, side: usize, played: &Played, ended_early: bool) -> Verdict {
        let (names, values) = (setup.metric_names(), &played.outcome.metrics);
        let named = |name: &str| names.iter().position(|known| known == name).map(|place| values[place]);
        let own = |name: &str| setup.side_metric(side, name).map(|place| values[place]);
        let others = (0..setup.scenario.sides().len()).filter(|other| *other != side);
        let their_losses =
            others.filter_map(|other| setup.side_metric(other, "losses")).map(|place| values[place]);
        let figures = [
            ("own losses", own("losses")),
            ("their losses", their_losses.reduce(|sum, losses| sum + losses)),
            ("shots", own("shots")),
            ("breaches", own(BREACHES)),
            ("ticks", named("ticks").filter(|_| named("sheep_left").is_some())),
            ("sheep left", named("sheep_left")),
        ];
        let key = format!("{}.measure", setup.scenario.sides()[side].name);
        let measure =
            setup.resolved.get(&key).and_then(|text| text.as_str()).zip(setup.side_metric(side, SUCCESS));
        let (title, reason) = match (measure, own("won"), named("sheep_left")) {
            _ if ended_early => {
                ("Ended early".into(), Some("It was not played to its end, so it has no winner.".into()))
            }
            (Some((text, place)), ..) if setup.metrics()[place].bounds == Bounds::SHARE => {
                let (title, verb) =
                    if values[place] == 1.0 { ("succeeded", "met") } else { ("failed", "not met") };
                (format!("Your side {title}"), Some(format!("Its measure, `{}`, was {verb}.", text.trim())))
            }
            (Some((text, place)), ..) => (
                format!("Your side scored {}", figure(values[place])),
                Some(format!("That is its measure, `{}`. Higher is better.", text.trim())),
            ),
            (None, Some(won), _) => {
                let title = if won == 0.5 {
                    "A draw"
                } else if won == 1.0 {
                    "Your side won"
                } else {
                    "Your side lost"
                };
                (title.into(), Some("The side that loses the smaller share of its strength wins.".into()))
            }
            (None, None, Some(0.0)) => (format!("All caught in {} ticks", played.outcome.ticks), None),
            (None, None, Some(left)) => (format!("{left} sheep got away"), None),
            (None, None, None) => ("The game is over".into(), None),
        };
        let figures = figures.into_iter().filter_map(|(label, value)| Some((label, value?))).collect();
        Verdict { title, reason, figures }
    }
}
