//! Intervals keep their bounds and their promise, on samples as small as people use.

use sparrer_world::Seed;
use sparrer_world::stats::{Bounds, Difference, Summary, clear_signs};
use statrs::distribution::{Beta, Binomial, ContinuousCDF, Discrete};
use std::cmp::Ordering;

const RUNS: [usize; 4] = [5, 10, 30, 200];
const LEAST_COVERAGE: f64 = 0.93;

fn rates() -> impl Iterator<Item = f64> {
    (1..50).map(|step| f64::from(step) / 50.0)
}

fn covers([low, high]: [f64; 2], truth: f64) -> bool {
    (low..=high).contains(&truth)
}

/// A win, a draw or a loss. `draws` is the share of the most draws that this rate allows.
fn score(seed: Seed, rate: f64, draws: f64) -> f64 {
    let draws = draws * 2.0 * rate.min(1.0 - rate);
    match seed.fraction() {
        drawn if drawn < draws => 0.5,
        drawn => f64::from(drawn < rate + draws / 2.0),
    }
}

fn binomial(chance: f64, trials: usize, successes: usize) -> f64 {
    Binomial::new(chance.clamp(0.0, 1.0), trials as u64).unwrap().pmf(successes as u64)
}

/// Every sample that can come up is weighed by its chance, so these coverages are exact.
#[test]
fn a_score_is_covered_with_and_without_draws() {
    let mut least: f64 = 1.0;
    for runs in RUNS {
        let interval = |draws: usize, wins: usize| {
            let values = [vec![0.5; draws], vec![1.0; wins], vec![0.0; runs - draws - wins]].concat();
            let [low, high] = Summary::of(&values, Bounds::SHARE).interval();
            assert!(0.0 <= low && low < high && high <= 1.0, "{wins} and {draws} of {runs}: {low} to {high}");
            [low, high]
        };
        let intervals: Vec<Vec<_>> =
            (0..=runs).map(|draws| (0..=runs - draws).map(|wins| interval(draws, wins)).collect()).collect();
        for (rate, draws) in rates().flat_map(|rate| [0.0, 0.2, 0.6, 0.95].map(|draws| (rate, draws))) {
            let drawn = draws * 2.0 * rate.min(1.0 - rate);
            let won = (rate - drawn / 2.0) / (1.0 - drawn);
            let mut coverage = 0.0;
            for (draws, row) in intervals.iter().enumerate() {
                let chance = binomial(drawn, runs, draws);
                let covering = (0..row.len()).filter(|wins| chance > 1e-9 && covers(row[*wins], rate));
                coverage += chance * covering.map(|wins| binomial(won, runs - draws, wins)).sum::<f64>();
            }
            assert!(coverage >= LEAST_COVERAGE, "{runs} runs, rate {rate}, draws {drawn}: {coverage}");
            least = least.min(coverage);
        }
    }
    println!("least coverage of a score: {least}");
}

#[test]
fn wins_and_losses_get_clopper_and_pearsons_interval() {
    for (wins, runs) in RUNS.into_iter().flat_map(|runs| (0..=runs).map(move |wins| (wins, runs))) {
        let [low, high] = Summary::of_rate(wins, runs).interval();
        let tail = |a: usize, b: usize, end: f64| Beta::new(a as f64, b as f64).unwrap().cdf(end);
        assert!(if wins == 0 { low == 0.0 } else { (tail(wins, runs - wins + 1, low) - 0.025).abs() < 1e-7 });
        assert!(if wins == runs {
            high == 1.0
        } else {
            (tail(wins + 1, runs - wins, high) - 0.975).abs() < 1e-7
        });
    }
    // From the binomial's own terms, summed.
    for (wins, runs, expected) in [
        (0, 1_000_000, [0.0, 3.688_873e-6]),
        (4000, 1_000_000, [0.003_877_228, 0.004_125_659]),
        (500_000, 1_000_000, [0.499_019_519, 0.500_980_481]),
    ] {
        let found = Summary::of_rate(wins, runs).interval();
        assert!(found.iter().zip(expected).all(|(end, known)| (end - known).abs() < 1e-7), "{found:?}");
    }
}

#[test]
fn a_difference_is_covered_whether_or_not_it_is_paired() {
    const TRIALS: u64 = 1000;
    let mut least: f64 = 1.0;
    let pairs = [[0.98, 0.9], [0.92, 0.5], [0.5, 0.48], [0.02, 0.98], [0.02, 0.02]];
    // Two brains may have all of their luck in common, or none.
    let kinds =
        [(0.0, true, true), (0.5, true, true), (0.0, false, true), (0.5, false, true), (0.3, false, false)];
    for (runs, rates) in RUNS.into_iter().flat_map(|runs| pairs.map(|rates| (runs, rates))) {
        for (draws, shares_luck, is_paired) in kinds {
            let is_covered = |trial: &u64| {
                let [own, other] = [0, 1].map(|brain| {
                    let luck = Seed(*trial).at(if shares_luck { 0 } else { brain as u64 });
                    (0..runs).map(|run| score(luck.at(run as u64), rates[brain], draws)).collect::<Vec<_>>()
                });
                let interval = Difference::of(&own, &other, Bounds::SHARE, is_paired).interval();
                assert!(-1.0 <= interval[0] && interval[1] <= 1.0, "{interval:?}");
                covers(interval, rates[0] - rates[1])
            };
            let coverage = (0..TRIALS).filter(is_covered).count() as f64 / TRIALS as f64;
            assert!(coverage >= LEAST_COVERAGE, "{runs} runs, {rates:?}, draws {draws}: {coverage}");
            least = least.min(coverage);
        }
    }
    println!("least coverage of a difference: {least}");
}

#[test]
fn of_many_differences_none_seems_clear_by_chance() {
    let (trials, zeros) = (200, [0.0; 30]);
    let signs = |trial: u64| {
        let difference = |place: u64| {
            let shift = if place == 0 { 2.0 } else { 0.0 };
            let values: Vec<f64> =
                (0..30).map(|run| shift + Seed(trial).at(place).at(run).normal()).collect();
            Difference::of(&values, &zeros, Bounds::NONE, true)
        };
        clear_signs(&(0..105).map(difference).collect::<Vec<_>>())
    };
    let all: Vec<_> = (0..trials).map(signs).collect();
    assert!(all.iter().all(|signs| signs[0] == Ordering::Greater));
    let fooled = all.iter().filter(|signs| signs[1..].iter().any(|sign| sign.is_ne())).count();
    assert!(fooled <= 16, "{fooled} of {trials}");
}

#[test]
fn a_metric_with_no_bounds_has_students_interval() {
    let summary = Summary::of(&[2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0], Bounds::NONE);
    assert_eq!((summary.mean, summary.min, summary.max), (5.0, 2.0, 9.0));
    // Student's t at 7 degrees of freedom is 2.364624.
    assert!((summary.ci95() - 2.364_624 * 2.138_089_9 / 8f64.sqrt()).abs() < 1e-5);
    assert!(Summary::of(&[3.0], Bounds::NONE).interval().iter().all(|end| end.is_nan()));
    assert_eq!(Summary::of(&[1.0, 90.0], Bounds::NOT_NEGATIVE).interval()[0], 0.0);
}

#[test]
fn a_score_is_known_by_its_levels() {
    let shown = |values: &[f64]| Bounds::NONE.or_as_shown(values);
    assert_eq!(shown(&[1.0, 1.0]), Bounds::SHARE);
    assert_eq!(shown(&[1.0, -1.0, 1.0]), Bounds { low: -1.0, high: 1.0 });
    assert_eq!(shown(&[100.0, 100.0, 50.0, 100.0, 100.0]), Bounds::up_to(100.0));
    assert_eq!([shown(&[3.1, 4.1, 5.9]), shown(&[0.0, 1.0, 2.0, 3.0, 3.0, 3.0])], [Bounds::NONE; 2]);
}
