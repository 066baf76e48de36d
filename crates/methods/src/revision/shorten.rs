//! Cuts from a brain what it can do without. Many cuts are tried at once, since most do no harm.

use super::{Brains, Placed, Revision, distinct};
use crate::search::Arena;
use sparrer_evolve::{Edit, size};
use sparrer_files::Result;
use sparrer_lang::Brain;
use sparrer_world::{Seed, Starts};
use std::collections::HashMap;
use std::sync::Arc;

/// All cuts together may cost this share of the fitness.
const TOLERANCE: f64 = 0.01;
const PASSES: usize = 5;

impl Revision<'_> {
    /// It plays about so many episodes.
    pub fn shorten(
        &mut self,
        whole: &Arc<Brain>,
        arena: &dyn Arena,
        episodes: usize,
        seed: Seed,
    ) -> Result<Arc<Brain>> {
        const SCREENING: usize = 8;
        const SETS: usize = 6;
        let (mut brain, share) = (whole.clone(), episodes / (2 * PASSES));
        let mut failures: HashMap<(String, String), usize> = HashMap::new();
        for seed in (0..PASSES as u64).map(|pass| seed.at(pass)) {
            // A cut may have failed by bad luck, so it gets another try once the others have had theirs.
            let key = |(span, new): &Edit| (span.of(&brain.text).to_string(), new.clone());
            let mut cuts = self.reviser.cuts(&brain);
            cuts.sort_by_key(|(cut, _)| failures.get(&key(cut)).copied());
            let cuts = cuts.into_iter().take(share.div_ceil(SCREENING));
            let (cuts, shorter): (Vec<Edit>, Brains) =
                cuts.map(|(cut, shorter)| (cut, Arc::new(shorter))).unzip();
            if cuts.is_empty() {
                break;
            }
            let starts = (share / cuts.len()).min(4 * SCREENING);
            let mut screened = self.beside(&brain, shorter, arena, (seed.derive("each"), starts))?;
            for (_, cut) in
                cuts.iter().enumerate().filter(|(place, _)| screened.iter().all(|passed| passed.0 != *place))
            {
                *failures.entry(key(cut)).or_default() += 1;
            }
            // Those that changed nothing come first, and then those that seemed to help.
            screened.sort_by(|(_, one), (_, other)| {
                (*one != 0.0).cmp(&(*other != 0.0)).then(one.total_cmp(other))
            });
            let idle = screened.iter().filter(|(_, loss)| *loss == 0.0).count();
            let order: Vec<Edit> = screened.iter().map(|(place, _)| cuts[*place].clone()).collect();
            let counts = [order.len(), (idle + order.len()) / 2, idle, idle / 2, idle / 4 + 1];
            let sets =
                counts.map(|count| self.reviser.cut(&brain, &order[..count.min(order.len())]).map(Arc::new));
            let sets = distinct(sets.into_iter().flatten());
            let passed = self.beside(whole, sets.clone(), arena, (seed.derive("together"), share / SETS))?;
            let passed = passed.iter().map(|(place, _)| &sets[*place]);
            brain = passed.chain([&brain]).min_by_key(|brain| size(brain)).cloned().unwrap_or(brain);
        }
        Ok(brain)
    }

    /// The places of those that do about as well as `standard`, each with how much worse it does.
    fn beside(
        &mut self,
        standard: &Arc<Brain>,
        others: Brains,
        arena: &dyn Arena,
        (seed, starts): (Seed, usize),
    ) -> Result<Vec<(usize, f64)>> {
        let brains = [others, vec![standard.clone()]].concat();
        let mut placed =
            self.races.run(&brains, arena, (seed, Starts::Training, &[starts.max(1)]), 1.0, 0)?;
        placed.sort_by_key(|placed| placed.entrant);
        let Placed { cost, breaches, .. } = placed.pop().expect("the standard has raced");
        let passed =
            placed.iter().filter(|it| it.cost <= cost + TOLERANCE * cost.abs() && it.breaches <= breaches);
        Ok(passed.map(|it| (it.entrant, it.cost - cost)).collect())
    }
}
