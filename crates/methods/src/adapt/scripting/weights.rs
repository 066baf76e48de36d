//! The arithmetic of dynamic scripting (Spronck and others, 2006): how a result moves the weights, and the ceiling.
//! Weights here are multiples of their mean, so they always add up to their number.

use super::Settings;

/// How far the ceiling may pass its useful range. Beyond that it would only take long to come back.
const SLACK: f64 = 2.0;

/// Each rule that ran gets the same change, and the others share its opposite.
pub fn learn(weights: &mut [f64], ran: &[bool], result: f64, script_size: usize, settings: &Settings) {
    let (active, even) = (ran.iter().filter(|ran| **ran).count(), settings.break_even);
    if active == 0 || active == weights.len() {
        return;
    }
    let change = if result < even {
        -settings.penalty * (even - result) / even
    } else {
        settings.reward * (result - even) / (1.0 - even)
    };
    let compensation = -change * active as f64 / (weights.len() - active) as f64;
    weights.iter_mut().zip(ran).for_each(|(weight, ran)| *weight += if *ran { change } else { compensation });
    // If one rule could take all the weight, the script's other places would go to the best and the worst alike.
    let most = settings.max_weight.unwrap_or(weights.len() as f64 / script_size as f64);
    confine(weights, settings.min_weight, most);
}

/// Clamps the weights to their range, and shares what that cuts off evenly among those with room for it.
fn confine(weights: &mut [f64], min_weight: f64, max_weight: f64) {
    // Each round but the last takes one more weight to the end of its range.
    for _ in 0..=weights.len() {
        weights.iter_mut().for_each(|weight| *weight = weight.clamp(min_weight, max_weight));
        let missing = weights.len() as f64 - weights.iter().sum::<f64>();
        let has_room = |weight: f64| if missing > 0.0 { weight < max_weight } else { weight > min_weight };
        let takers = weights.iter().filter(|weight| has_room(**weight)).count();
        if missing.abs() < 1e-9 || takers == 0 {
            return;
        }
        weights
            .iter_mut()
            .filter(|weight| has_room(**weight))
            .for_each(|weight| *weight += missing / takers as f64);
    }
}

/// The ceilings that leave just enough rules for a script, and all of them. Below the first, culling would
/// shorten scripts, and leave out the worst rules along with the best.
pub fn useful_ceilings(weights: &[f64], script_size: usize) -> [f64; 2] {
    let mut sorted = weights.to_vec();
    sorted.sort_by(f64::total_cmp);
    [sorted[script_size - 1], sorted[sorted.len() - 1]]
}

/// Top culling's ceiling after a result. Its steps up and down cancel only where results average the target.
pub fn next_ceiling(
    ceiling: f64,
    [low, high]: [f64; 2],
    result: f64,
    target: f64,
    settings: &Settings,
) -> f64 {
    (ceiling * libm::exp(settings.ceiling_step * (target - result))).clamp(low / SLACK, high * SLACK)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn a_result_moves_the_rules_that_ran_against_the_others() {
        let after = |result: f64| {
            let mut weights = [1.0; 5];
            learn(&mut weights, &[true, false, false, false, false], result, 1, &Settings::default());
            weights.map(|weight| (weight * 1000.0).round())
        };
        assert_eq!(after(1.0), [1300.0, 925.0, 925.0, 925.0, 925.0]);
        assert_eq!(after(0.3), [1000.0; 5]);
        assert_eq!(after(0.0), [800.0, 1050.0, 1050.0, 1050.0, 1050.0]);
    }

    #[test]
    fn the_ceiling_stands_still_at_the_target() {
        let step = |ceiling, result| next_ceiling(ceiling, [0.1, 9.0], result, 0.7, &Settings::default());
        let results = [1.0, 1.0, 0.0, 1.0, 1.0, 0.0, 1.0, 1.0, 0.0, 1.0];
        assert!((results.into_iter().fold(1.0, step) - 1.0).abs() < 1e-9);
        assert!(step(1.0, 1.0) < 1.0 && step(1.0, 0.5) > 1.0);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn the_weights_keep_their_total_and_their_range(
            rules in 1..20usize,
            max_weight in 1.0..5.0,
            reward in 0.0..10.0,
            encounters in prop::collection::vec((any::<u32>(), 0.0..=1.0), 1..60),
        ) {
            let (mut weights, settings) = (vec![1.0; rules], Settings { max_weight: Some(max_weight), reward, ..Settings::default() });
            for (bits, result) in encounters {
                let ran: Vec<bool> = (0..rules).map(|rule| bits >> rule & 1 == 1).collect();
                learn(&mut weights, &ran, result, 1, &settings);
                prop_assert!((weights.iter().sum::<f64>() - rules as f64).abs() < 1e-6);
                prop_assert!(weights.iter().all(|weight| (settings.min_weight..=max_weight).contains(weight)));
            }
        }
    }
}
