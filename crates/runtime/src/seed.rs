//! Every random stream is drawn from a seed and a purpose, never from a thread. Also digests of states.

use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Seed(pub u64);

/// Sets of starts that never overlap, whatever the seeds that they come from.
#[derive(Clone, Copy, Debug)]
pub enum Starts {
    Training,
    Validation,
    Test,
}

/// The finaliser of SplitMix64 (Steele, Lea and Flood, 2014).
fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

impl Seed {
    /// A [narrowed](Seed::narrowed) seed is below this.
    pub const NARROW: u64 = 1 << 31;

    pub fn derive(self, purpose: &str) -> Seed {
        purpose.bytes().fold(self, |seed, byte| seed.at(u64::from(byte)))
    }

    pub fn at(self, index: u64) -> Seed {
        Seed(mix(mix(self.0.wrapping_add(0x9e37_79b9_7f4a_7c15)) ^ index))
    }

    pub fn for_random_sensor(self) -> Seed {
        self.derive("random sensor")
    }

    /// A derived seed as a number from 0 up to 1.
    pub fn fraction(self) -> f64 {
        (self.0 >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A draw from the standard normal distribution.
    pub fn normal(self) -> f64 {
        let radius = (-2.0 * libm::log(1.0 - self.at(0).fraction())).sqrt();
        radius * libm::cos(std::f64::consts::TAU * self.at(1).fraction())
    }

    /// A draw from the exponential distribution of mean 1.
    pub fn exponential(self) -> f64 {
        -libm::log(1.0 - self.fraction())
    }

    /// Episode seeds. The low bits name their set, and 48 bits survive JSON and spreadsheets.
    pub fn starts(self, set: Starts, count: usize) -> Vec<Seed> {
        let stream = self.derive("starts");
        (0..count as u64)
            .map(|index| Seed(stream.at(set as u64).at(index).0 >> 18 << 2 | set as u64))
            .collect()
    }

    /// For others' worlds, whose generators may take only 31 bits and may look at any of them.
    /// It shuffles the low 31 bits one to one, so starts of different sets stay different.
    pub fn narrowed(self) -> Seed {
        let keep = |bits: u64| bits & (Seed::NARROW - 1);
        let shuffle = |bits: u64, odd: u64| keep((bits ^ bits >> 15).wrapping_mul(odd));
        let bits = [0x2c1b_3c6d, 0x297a_2d39, 0x1b87_3593].into_iter().fold(keep(self.0), shuffle);
        Seed(bits ^ bits >> 15)
    }
}

/// A fingerprint of a run of values. It detects differences; it is no defence against forgery.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Digest(pub u64);

impl Digest {
    pub fn word(&mut self, word: u64) {
        self.0 = mix(self.0.wrapping_add(0x9e37_79b9_7f4a_7c15) ^ word);
    }

    pub fn numbers(&mut self, numbers: impl IntoIterator<Item = f64>) {
        numbers.into_iter().for_each(|number| self.word(number.to_bits()));
    }

    pub fn of_text(text: &str) -> Digest {
        let mut digest = Digest::default();
        text.bytes().for_each(|byte| digest.word(u64::from(byte)));
        digest
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:016x}", self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn sets_of_starts_never_meet() {
        let sets = [Starts::Training, Starts::Validation, Starts::Test];
        let all: HashSet<Seed> =
            (0..4).flat_map(|seed| sets.map(|set| Seed(seed).starts(set, 1000))).flatten().collect();
        assert_eq!(all.len(), 12_000);
    }

    #[test]
    fn narrowed_starts_keep_their_sets_apart_and_show_nothing_of_them() {
        let sets = [Starts::Training, Starts::Validation, Starts::Test].map(|set| {
            Seed(1).starts(set, 100_000).into_iter().map(|start| start.narrowed().0).collect::<HashSet<_>>()
        });
        for (place, set) in sets.iter().enumerate() {
            assert!(set.is_disjoint(&sets[(place + 1) % 3]) && set.iter().all(|seed| *seed < 1 << 31));
            let share =
                |holds: &dyn Fn(u64) -> bool| set.iter().filter(|seed| holds(**seed)).count() as f64 / 1e5;
            assert!((0..31).all(|bit| (share(&|seed| seed >> bit & 1 == 1) - 0.5).abs() < 0.01));
            for modulus in [3, 4, 10, 16] {
                assert!(
                    (0..modulus)
                        .all(|rest| (share(&|seed| seed % modulus == rest) * modulus as f64 - 1.0).abs()
                            < 0.06)
                );
            }
        }
    }

    #[test]
    fn normal_draws_have_unit_spread() {
        let draws: Vec<f64> = (0..20_000).map(|index| Seed(1).at(index).normal()).collect();
        let [mean, square] =
            [1, 2].map(|power| draws.iter().map(|draw| draw.powi(power)).sum::<f64>() / 20_000.0);
        assert!(mean.abs() < 0.03 && (square - 1.0).abs() < 0.06, "{mean} {square}");
    }
}
