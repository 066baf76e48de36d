//! Picks brains that fit their grades and differ from each other.

use super::profile::Profile;

/// In steps. More room than this between two brains is worth no more.
const AMPLE_GAP: f64 = 2.0;
/// What overlapping intervals cost, and what a misfit of 1 does, in steps of room.
const OVERLAP_COST: f64 = 2.0;
const MISFIT_COST: f64 = 14.0;
const PASSES: usize = 3;

/// The places of `count` profiles, or of all if there are no more. They take the grades in turn.
/// Each place is filled with the best that is left, and then looked at again in the light of the later ones.
pub fn pick(profiles: &[&Profile], steps: &[f64], grades: &[f64], count: usize) -> Vec<usize> {
    let count = count.min(profiles.len());
    // For each place, its brain and that brain's gap to every other.
    let mut picked: Vec<(usize, Vec<f64>)> = Vec::new();
    for place in (0..PASSES).flat_map(|_| 0..count) {
        let others = || picked.iter().enumerate().filter(|other| other.0 != place).map(|other| other.1);
        let worth = |candidate: usize| {
            let gap = others().map(|other| other.1[candidate]).fold(AMPLE_GAP, f64::min).max(-AMPLE_GAP);
            let overlap = if gap > 0.0 { 0.0 } else { OVERLAP_COST };
            gap - overlap - MISFIT_COST * profiles[candidate].misfit(grades[place % grades.len()])
        };
        let free = (0..profiles.len()).filter(|candidate| others().all(|other| other.0 != *candidate));
        let best = free.map(|candidate| (worth(candidate), candidate)).max_by(|a, b| a.0.total_cmp(&b.0));
        let best = best.expect("there are enough profiles").1;
        let entry = (best, profiles.iter().map(|other| profiles[best].contrast(other, steps).gap).collect());
        match picked.get_mut(place) {
            Some(held) => *held = entry,
            None => picked.push(entry),
        }
    }
    picked.into_iter().map(|entry| entry.0).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::roster::profile::Fight;

    /// It wins so many of ten fights, and its measures lie so many steps up.
    fn profile(wins: usize, steps: f64) -> Profile {
        let fight = |index: usize| Fight {
            measures: vec![3.0 * (steps + index as f64 / 100.0)],
            won: f64::from(index < wins),
            has_breach: false,
        };
        Profile::of(&(0..10).map(fight).collect::<Vec<_>>())
    }

    #[test]
    fn a_twin_is_passed_over_for_one_that_differs() {
        let all = [profile(3, 0.0), profile(7, 0.0), profile(10, 5.0), profile(6, 3.0)];
        assert_eq!(pick(&all.each_ref(), &[3.0], &[0.3, 0.7], 2), [0, 3]);
        assert_eq!(pick(&all.each_ref(), &[3.0], &[0.3, 0.7], 9).len(), 4);
    }
}
