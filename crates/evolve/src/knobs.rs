//! A genome's constants as a point for CMA-ES. The origin is the genome, and 1 is each constant's own scale.

use crate::grammar::rounded;
use crate::operators::{Breeder, literal_within, range_of};
use crate::{Genome, Search};
use sparrer_lang::Node;

/// CMA-ES takes cubic time in this.
pub(crate) const MOST_KNOBS: usize = 200;
/// Evolved literals lean on each other, so they bear far smaller steps than params do.
const LITERAL_SCALE: f64 = 0.25;

pub struct Knobs<'a> {
    search: &'a Search<'a>,
    genome: Genome,
    knobs: Vec<Knob>,
}

struct Knob {
    hole: usize,
    /// The literal's place in a tree.
    at: usize,
    start: f64,
    scale: f64,
}

impl<'a> Search<'a> {
    /// The params in open holes, and then the literals in open trees.
    pub fn knobs(&'a self, genome: &Genome) -> Knobs<'a> {
        let (mut params, mut literals) = (Vec::new(), Vec::new());
        for &hole in &self.open {
            let code = &genome[hole];
            match &self.breeders[hole] {
                Breeder::Constant(brain, param) => {
                    let [low, high] = range_of(param);
                    params.extend((low < high).then(|| Knob {
                        hole,
                        at: 0,
                        start: brain.constant(code),
                        scale: high - low,
                    }));
                }
                Breeder::Tree(trees) => {
                    for (at, (node, ty)) in code.iter().zip(self.brain.types(hole, code)).enumerate() {
                        if let Node::Literal { number, unit } = *node {
                            literals.push(Knob {
                                hole,
                                at,
                                start: number,
                                scale: LITERAL_SCALE * trees.scale_of(number, unit, ty),
                            });
                        }
                    }
                }
            }
        }
        Knobs {
            search: self,
            genome: genome.clone(),
            knobs: params.into_iter().chain(literals).take(MOST_KNOBS).collect(),
        }
    }
}

impl Knobs<'_> {
    pub fn count(&self) -> usize {
        self.knobs.len()
    }

    pub fn genome_at(&self, point: &[f64]) -> Genome {
        let mut genome: Vec<Vec<Node>> = self.genome.iter().map(|code| code.to_vec()).collect();
        for (knob, offset) in self.knobs.iter().zip(point) {
            let value = Some(knob.start + knob.scale * offset).filter(|value| value.is_finite());
            match (&self.search.breeders[knob.hole], value) {
                (_, None) => {}
                (Breeder::Constant(brain, param), Some(value)) => {
                    genome[knob.hole] =
                        literal_within(brain, param, mirrored(value, range_of(param))).to_vec();
                }
                (Breeder::Tree(_), Some(value)) => {
                    if let Node::Literal { number, .. } = &mut genome[knob.hole][knob.at] {
                        *number = Some(rounded(value)).filter(|value| value.is_finite()).unwrap_or(*number);
                    }
                }
            }
        }
        genome.into_iter().map(Into::into).collect()
    }
}

/// Folds a value back into its range. Clamping would leave a flat outside, in which a search drifts.
pub(crate) fn mirrored(value: f64, [low, high]: [f64; 2]) -> f64 {
    high - libm::remainder(value - high, 2.0 * (high - low)).abs()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_value_past_its_range_comes_back_by_as_much() {
        assert_eq!(
            [1.0, 2.5, 5.0, 6.0, 0.0, 10.0].map(|value| super::mirrored(value, [1.0, 5.0])),
            [1.0, 2.5, 5.0, 4.0, 2.0, 2.0]
        );
    }
}
