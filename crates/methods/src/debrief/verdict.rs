//! How a game ended for the player's side. Where the scenario gives that side a measure, the measure decides.
//! Where a mission came to one of its ends, that gives the words, and its winner comes before any measure.

use sparrer_engine::rules::{BREACHES, SUCCESS};

use sparrer_engine::setup::Setup;
use sparrer_view::figure;
use sparrer_world::Summary;
use sparrer_world::stats::Bounds;

const MOST_FIGURES: usize = 4;

pub fn verdict(setup: &Setup, side: usize, values: &[f64], ended_early: bool) -> Summary {
    let told = by_metrics(setup, side, values, ended_early);
    Summary { reason: setup.mission.verdict(values).map(String::from).or(told.reason), ..told }
}

fn by_metrics(setup: &Setup, side: usize, values: &[f64], ended_early: bool) -> Summary {
    let (names, own) = (setup.metric_names(), &setup.scenario.sides()[side]);
    let named =
        |name: &str| names.iter().position(|known| known == name).map_or(f64::NAN, |place| values[place]);
    let mut told = setup.scenario.insights.summary(side, &named).unwrap_or_else(|| {
        let way = if own.higher_is_better { "Higher" } else { "Lower" };
        let figures =
            setup.scenario.own_metrics.iter().take(MOST_FIGURES).map(|it| (it.name.clone(), named(&it.name)));
        let reason = Some(format!("Your side is judged by `{}`. {way} is better.", own.metric));
        Summary { title: "The game is over".into(), reason, figures: figures.collect() }
    });
    told.figures.retain(|(_, value)| value.is_finite());
    told.figures.extend(setup.side_metric(side, BREACHES).map(|place| ("breaches".into(), values[place])));
    let measure = setup.resolved.get(&format!("{}.measure", own.name)).and_then(|text| text.as_str());
    let (title, reason) = match measure.map(str::trim).zip(setup.side_metric(side, SUCCESS)) {
        _ if ended_early => {
            ("Ended early".into(), "It was not played to its end, so it has no winner.".into())
        }
        _ if setup.mission.is_decided(values) => return told,
        Some((text, place)) if setup.metrics()[place].bounds == Bounds::SHARE => {
            let (title, verb) =
                if values[place] == 1.0 { ("succeeded", "met") } else { ("failed", "not met") };
            (format!("Your side {title}"), format!("Its measure, `{text}`, was {verb}."))
        }
        Some((text, place)) => (
            format!("Your side scored {}", figure(values[place])),
            format!("That is its measure, `{text}`. Higher is better."),
        ),
        None => return told,
    };
    Summary { title, reason: Some(reason), ..told }
}
