//! Says what a brain does and which of its parts matter, by simplifying it, watching it, and taking parts away.

mod foresight;
mod maps;
mod parts;
mod watch;

use crate::compare::{ChosenMetric, Comparison};
use sparrer_engine::runner::play_each;
use sparrer_engine::setup::Setup;
use sparrer_files::{Result, Stop};
use sparrer_lang::Brain;
use sparrer_view::{Explanation, PartCost};
use sparrer_world::Seed;
use std::sync::Arc;

/// On so many of the starts, the simplified brain's whole trajectory is checked against the original's.
const CHECKED_STARTS: usize = 20;

pub struct Question<'a> {
    pub setup: &'a Setup,
    /// The side or seat that casts the brain. It must have a seat.
    pub side: &'a str,
    pub metric: &'a ChosenMetric,
    pub starts: &'a [Seed],
    /// What the brain was evolved from, if that is known.
    pub sketch: Option<&'a Brain>,
}

pub fn explain(question: &Question, stop: &Stop) -> Result<Explanation> {
    let Question { setup, side, metric, starts, sketch } = *question;
    let seat = setup.seat_of(side).expect("the side has a seat");
    let with = |brain: Brain| setup.with_variant(side, &seat.source, &Arc::new(brain));
    let checked = &starts[..starts.len().min(CHECKED_STARTS)];
    let simplified = seat.brain.simplified();
    let is_same = simplified.text == seat.brain.text
        || !setup.is_repeatable
        || have_same_trajectories([setup.clone(), with(simplified.clone())], checked, stop)?;
    // The rules are exact, so only a role that breaks the bounds that it promises can come to this.
    let simplified = if is_same { simplified } else { Brain::clone(&seat.brain) };

    let seen = watch::watch(setup, side, checked, stop)?;
    let mut removals = parts::removals(&simplified, &seen.typical_readings());
    removals.extend(sketch.into_iter().flat_map(|sketch| parts::reversals(&seat.brain, sketch)));
    let (labels, mut brains): (Vec<_>, Vec<_>) =
        removals.into_iter().map(|removal| ((removal.kind, removal.name), Arc::new(removal.brain))).unzip();
    brains.push(seat.brain.clone());
    let played =
        Comparison::of_variants((setup, side), (&seat.source, &brains), metric.clone(), starts.into(), stop)?;

    let (standings, whole_outcomes) = (played.standings(), &played.outcomes[labels.len()]);
    let whole = standings.samples[labels.len()].summary();
    let parts = labels.into_iter().zip(standings.paired).zip(&played.outcomes).map(
        |(((kind, name), pair), outcomes)| {
            let changed_starts =
                outcomes.iter().zip(whole_outcomes).filter(|(without, with)| without != with).count();
            PartCost { kind, name, change: pair.difference, sign: pair.sign, changed_starts }
        },
    );
    let mut parts: Vec<PartCost> = parts.collect();
    parts.sort_by(|a, b| {
        b.change.mean().abs().total_cmp(&a.change.mean().abs()).then(b.changed_starts.cmp(&a.changed_starts))
    });
    Ok(Explanation {
        nodes: [&seat.brain, &simplified].map(Brain::nodes),
        sensors_used: simplified.sensors_used(),
        metric: standings.metric,
        higher_is_better: metric.higher_is_better,
        whole,
        starts: starts.len(),
        checked_starts: if setup.is_repeatable { checked.len() } else { 0 },
        parts,
        foresight: foresight::foresight(setup, side, starts, stop)?,
        maps: maps::draw(&seen, &seat.brain.role),
        simplified,
        warnings: setup
            .all_warnings()
            .into_iter()
            .chain(played.non_finite_warning(played.entrants.len() - 1))
            .collect(),
    })
}

fn have_same_trajectories(mut setups: [Setup; 2], starts: &[Seed], stop: &Stop) -> Result<bool> {
    setups.iter_mut().for_each(|setup| setup.extras.digest = true);
    let plays: Vec<_> = starts.iter().flat_map(|seed| setups.iter().map(|setup| (setup, *seed))).collect();
    Ok(play_each(&plays, stop, |_| {})?.chunks(2).all(|pair| pair[0].digest == pair[1].digest))
}
