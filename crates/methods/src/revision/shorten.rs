//! Cuts from a brain what it can do without, the largest parts first. While cuts do no harm, ever more are tried at once.

use super::{Placed, Revision};
use crate::search::Arena;
use sparrer_evolve::{Edit, size};
use sparrer_files::Result;
use sparrer_lang::Brain;
use sparrer_world::{Seed, Starts};
use std::collections::HashMap;
use std::sync::Arc;

/// A cut plays a few starts, and more unless it does far worse on those.
const STARTS: [usize; 2] = [8, 32];
/// On the few, it may lose as much as so many parts are worth.
const LENIENCE: f64 = 600.0;
/// New starts are drawn after so many tries, lest the brain be cut to fit a few.
const TRIES_ON_A_SET: usize = 12;

impl Revision<'_> {
    /// It plays about so many episodes. A cut may raise the cost by `node_cost` for each part that it saves.
    pub fn shorten(
        &mut self,
        whole: &Arc<Brain>,
        arena: &dyn Arena,
        (episodes, node_cost): (usize, f64),
        seed: Seed,
    ) -> Result<Arc<Brain>> {
        let (mut brain, mut cuts, mut failures) = (whole.clone(), self.reviser.cuts(whole), HashMap::new());
        let (mut played, mut at_once, mut standard) = (0, 1, Vec::new());
        for tried in 0.. {
            // A cut may have failed by bad luck, so it gets a second try once the others have had theirs.
            let key = |(span, new): &Edit| (span.of(&brain.text).to_string(), new.clone());
            cuts.retain(|cut| failures.get(&key(cut)) < Some(&2));
            cuts.sort_by_key(|cut| failures.get(&key(cut)).copied());
            if cuts.is_empty() || played >= episodes {
                break;
            }
            let seed = seed.at((tried / TRIES_ON_A_SET) as u64);
            if tried % TRIES_ON_A_SET == 0 {
                standard = vec![self.play(&brain, arena, seed, 0)?, self.play(&brain, arena, seed, 1)?];
                played += STARTS[0] + STARTS[1];
            }
            let mut passed = None;
            if let Some(shorter) = self.reviser.cut(&brain, &cuts[..at_once.min(cuts.len())]).map(Arc::new) {
                let first = self.play(&shorter, arena, seed, 0)?;
                played += STARTS[0];
                if first.cost <= standard[0].cost + LENIENCE * node_cost {
                    let results = vec![first, self.play(&shorter, arena, seed, 1)?];
                    let allowed = node_cost * (size(&brain) as f64 - size(&shorter) as f64);
                    let does_as_well = mean(&results, |it| it.cost)
                        <= mean(&standard, |it| it.cost) + allowed
                        && mean(&results, |it| it.breaches) <= mean(&standard, |it| it.breaches);
                    (passed, played) = (does_as_well.then_some((shorter, results)), played + STARTS[1]);
                }
            }
            match passed {
                Some((shorter, results)) => {
                    // Only where nothing changed at all is it likely that the next few change nothing either.
                    let is_same =
                        results.iter().zip(&standard).all(|(one, other)| one.behaviour == other.behaviour);
                    at_once = if is_same { 2 * at_once } else { 1 };
                    (cuts, brain, standard) = (self.reviser.cuts(&shorter), shorter, results);
                }
                None if at_once > 1 => at_once = 1,
                None => *failures.entry(key(&cuts[0])).or_insert(0) += 1,
            }
        }
        Ok(brain)
    }

    fn play(&mut self, brain: &Arc<Brain>, arena: &dyn Arena, seed: Seed, round: usize) -> Result<Placed> {
        let starts = (seed.at(round as u64), Starts::Training, &STARTS[round..=round]);
        Ok(self.races.run(std::slice::from_ref(brain), arena, starts, 1.0, 0)?.swap_remove(0))
    }
}

fn mean(rounds: &[Placed], value: fn(&Placed) -> f64) -> f64 {
    let sums = rounds.iter().zip(STARTS).map(|(round, starts)| value(round) * starts as f64);
    sums.sum::<f64>() / (STARTS[0] + STARTS[1]) as f64
}
