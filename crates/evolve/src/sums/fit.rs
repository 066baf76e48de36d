//! Fits sums to shown play by Newton's method, and drops the terms that the others can best make up for (Hassibi and Stork, 1993).
//! Weights are reckoned here as how far each term usually moves its sum.

use super::{Features, Sums, Term};
use nalgebra::DMatrix;
use sparrer_lang::Type;

/// It keeps the weights finite where a teacher never errs.
const RIDGE: f64 = 2e-6;
/// How far a weight resists making up for another, since the situations that were seen are only some.
const STIFFNESS: f64 = 0.03;
const IMMOVABLE: f64 = 1e30;
const NEWTON_STEPS: usize = 12;

/// Of the loss in one situation, by the sums.
struct Slopes {
    first: Vec<f64>,
    second: DMatrix<f64>,
}

/// Sums, with how the loss grows as their weights move.
#[derive(Clone)]
pub struct Pruning<'a> {
    pub sums: Sums,
    features: &'a Features,
    /// Of the Hessian.
    inverse: DMatrix<f64>,
}

/// For each sum, the value that is wanted in each of the features' situations: 1 or 0 for a choice or a bool, and NaN where none is shown.
pub type Wanted = [Vec<f64>];

impl Sums {
    /// For each term, the weight that moves its sum by that sum's usual size.
    fn units(&self, features: &Features) -> Vec<f64> {
        let unit = |sum: usize, feature| features.usual_size(self.outputs()[sum].ty) / features.size(feature);
        self.terms.iter().map(|term| unit(term.sum, term.feature)).collect()
    }

    /// Each term is judged by how far its sum would move without it, in the features' situations.
    pub fn pruning<'a>(&self, features: &'a Features) -> Pruning<'a> {
        let (terms, units) = (&self.terms, self.units(features));
        if let Some(hessian) = self.close_calls(features, &units) {
            return Pruning { sums: self.clone(), features, inverse: inverse(hessian) };
        }
        let scale = |sum: usize| match self.outputs()[sum].ty {
            Type::Bool => self.sway(features, sum).unwrap_or(1.0),
            ty => features.usual_size(ty),
        };
        let hessian = DMatrix::from_fn(terms.len(), terms.len(), |row, column| {
            let (one, other) = (terms[row], terms[column]);
            let [own, others] = [one, other].map(|term| &features.all[term.feature].values);
            let together = own.iter().zip(others).filter(|_| one.sum == other.sum).map(|(a, b)| a * b);
            let mean = together.sum::<f64>() / own.len().max(1) as f64;
            let stiffness = if self.is_anchor(&one, features) { IMMOVABLE } else { STIFFNESS };
            (mean * units[row] * units[column] + f64::from(row == column) * stiffness)
                / (scale(one.sum) * scale(other.sum))
        });
        Pruning { sums: self.clone(), features, inverse: inverse(hessian) }
    }

    /// Of scores, only the situations count in which two are close. This is the Hessian of a fit to their own choices.
    fn close_calls(&self, features: &Features, units: &[f64]) -> Option<DMatrix<f64>> {
        /// The log-odds that a usual term gives.
        const SHARPNESS: f64 = 4.0;
        let sways = self.terms.iter().map(|term| term.weight * features.spread(term.feature));
        let usual = (sways.map(|sway| sway * sway).sum::<f64>() / self.terms() as f64).sqrt();
        let scale = Some(SHARPNESS / usual).filter(|scale| self.layout.are_scores && scale.is_normal())?;
        let sharp =
            self.with(self.terms.iter().map(|it| Term { weight: scale * it.weight, ..*it }).collect());
        let (count, rows) = (self.outputs().len(), features.all[Features::ONE].values.len());
        let (_, _, mut hessian) =
            sharp.loss(features, (&vec![vec![0.0; rows]; count], &vec![[f64::NAN; 2]; count]), units, true);
        hessian.set_diagonal(&hessian.diagonal().add_scalar(STIFFNESS * hessian.diagonal().mean()));
        Some(hessian)
    }

    /// By least squares for values, and by logistic regression for choices and bools.
    pub fn fitted<'a>(&self, features: &'a Features, wanted: &Wanted) -> Pruning<'a> {
        let (mut sums, units) = (self.clone(), self.units(features));
        let ends: Vec<[f64; 2]> = wanted.iter().map(|values| limits_of(values)).collect();
        let mut steps = 0..NEWTON_STEPS;
        loop {
            let (loss, gradient, hessian) = sums.loss(features, (wanted, &ends), &units, true);
            let inverse = inverse(hessian);
            let step: Vec<f64> =
                inverse.row_iter().map(|row| row.iter().zip(&gradient).map(|(a, b)| a * b).sum()).collect();
            let better = steps.next().and_then(|_| {
                [1.0, 0.3, 0.1, 0.01].into_iter().find_map(|share| {
                    let mut moved = sums.clone();
                    for ((term, step), unit) in moved.terms.iter_mut().zip(&step).zip(&units) {
                        term.weight -= share * step * unit;
                    }
                    (moved.loss(features, (wanted, &ends), &units, false).0 < loss * (1.0 - 1e-4))
                        .then_some(moved)
                })
            });
            let Some(better) = better else { return Pruning { sums, features, inverse } };
            sums = better;
        }
    }

    fn loss(
        &self,
        features: &Features,
        (wanted, ends): (&Wanted, &[[f64; 2]]),
        units: &[f64],
        with_slopes: bool,
    ) -> (f64, Vec<f64>, DMatrix<f64>) {
        let (terms, rows, count) = (&self.terms, wanted[0].len(), self.outputs().len());
        let sized = || terms.iter().zip(units).map(|(term, unit)| term.weight / unit);
        let mut loss = RIDGE / 2.0 * sized().map(|weight| weight * weight).sum::<f64>();
        let mut gradient: Vec<f64> = sized().map(|weight| RIDGE * weight).collect();
        let mut hessian = DMatrix::from_diagonal_element(terms.len(), terms.len(), RIDGE);
        let mut slopes = Slopes { first: vec![0.0; count], second: DMatrix::zeros(count, count) };
        let sizes: Vec<f64> = self.outputs().iter().map(|output| features.usual_size(output.ty)).collect();
        let (mut sums, mut inputs, mut shown) = (vec![0.0; count], vec![0.0; terms.len()], vec![0.0; count]);
        let value_in = |sum: usize, row: usize| wanted[sum][row];
        for row in 0..rows {
            sums.fill(0.0);
            for ((term, input), unit) in terms.iter().zip(&mut inputs).zip(units) {
                let value = features.all[term.feature].values[row] / sizes[term.sum];
                sums[term.sum] += term.weight * value;
                *input = value * unit;
            }
            for (sum, shown) in shown.iter_mut().enumerate() {
                let (value, [low, high]) = (value_in(sum, row), ends[sum]);
                // A control at its limit is as well served by any value beyond that.
                let is_past = (value == low && sums[sum] * sizes[sum] < low)
                    || (value == high && sums[sum] * sizes[sum] > high);
                let is_value = !self.layout.are_scores && self.outputs()[sum].ty != Type::Bool;
                *shown = if is_past && is_value { f64::NAN } else { value / sizes[sum] };
            }
            loss += self.loss_in(&sums, &shown, &mut slopes) / rows as f64;
            for (place, one) in terms.iter().enumerate().filter(|_| with_slopes) {
                let input = inputs[place] / rows as f64;
                gradient[place] += slopes.first[one.sum] * input;
                for (later, other) in terms.iter().enumerate().skip(place) {
                    hessian[(later, place)] += slopes.second[(other.sum, one.sum)] * input * inputs[later];
                }
            }
        }
        (loss, gradient, hessian)
    }

    fn loss_in(&self, sums: &[f64], shown: &[f64], slopes: &mut Slopes) -> f64 {
        slopes.first.fill(0.0);
        slopes.second.fill(0.0);
        let known = || (0..sums.len()).filter(|sum| !shown[*sum].is_nan());
        if self.layout.are_scores {
            return choice_loss(&known().collect::<Vec<_>>(), sums, shown, slopes);
        }
        let losses = known().map(|sum| match self.outputs()[sum].ty {
            Type::Bool => choice_loss(&[sum], sums, shown, slopes),
            _ => {
                (slopes.first[sum], slopes.second[(sum, sum)]) = (sums[sum] - shown[sum], 1.0);
                slopes.first[sum] * slopes.first[sum] / 2.0
            }
        });
        losses.sum()
    }
}

/// Of a choice among these sums, and one more whose score is 0.
fn choice_loss(among: &[usize], sums: &[f64], shown: &[f64], slopes: &mut Slopes) -> f64 {
    let top = among.iter().map(|sum| sums[*sum]).fold(0.0, f64::max);
    let odds: Vec<f64> = among.iter().map(|sum| libm::exp(sums[*sum] - top)).collect();
    let all = libm::exp(-top) + odds.iter().sum::<f64>();
    for (one, own) in among.iter().zip(&odds) {
        slopes.first[*one] = own / all - shown[*one];
        for (other, its) in among.iter().zip(&odds) {
            slopes.second[(*one, *other)] = own / all * (f64::from(one == other) - its / all);
        }
    }
    top + libm::log(all) - among.iter().map(|sum| shown[*sum] * sums[*sum]).sum::<f64>()
}

/// The least and the most, where several values stand at them.
fn limits_of(values: &[f64]) -> [f64; 2] {
    [f64::min, f64::max].map(|pick| {
        let end = values.iter().copied().fold(f64::NAN, pick);
        let count = values.iter().filter(|value| **value == end).count();
        if count > 2 && count < values.len() { end } else { f64::NAN }
    })
}

/// It reads the lower triangle. Where rounding has spoilt that, each weight is taken by itself.
fn inverse(hessian: DMatrix<f64>) -> DMatrix<f64> {
    let alone = DMatrix::from_diagonal(&hessian.diagonal().map(|entry| 1.0 / entry));
    hessian.cholesky().map_or(alone, |factor| factor.inverse())
}

impl Pruning<'_> {
    /// Each term's harm is multiplied by its `luck`. Gives its place, unless none is left.
    pub fn drop_one(&mut self, mut luck: impl FnMut() -> f64) -> Option<usize> {
        let (units, terms) = (self.sums.units(self.features), &mut self.sums.terms);
        let harms = terms.iter().zip(&units).enumerate().map(|(place, (term, unit))| {
            // A constant is half as much to read.
            let nodes = if term.feature == Features::ONE { 1.0 } else { 2.0 };
            (
                luck() * (term.weight / unit) * (term.weight / unit) / self.inverse[(place, place)] / nodes,
                place,
            )
        });
        let (_, gone) = harms.min_by(|one, other| one.0.total_cmp(&other.0))?;
        let (column, weight) = (self.inverse.column(gone).clone_owned(), terms[gone].weight / units[gone]);
        for (place, term) in terms.iter_mut().enumerate() {
            term.weight -= weight * column[place] / column[gone] * units[place];
        }
        terms.remove(gone);
        let place = |at: usize| at + usize::from(at >= gone);
        self.inverse = DMatrix::from_fn(terms.len(), terms.len(), |row, across| {
            self.inverse[(place(row), place(across))]
                - column[place(row)] * column[place(across)] / column[gone]
        });
        Some(gone)
    }

    /// Of the brain that its sums make.
    pub fn nodes(&self) -> usize {
        self.sums.brain(self.features, 3).map_or(usize::MAX, |brain| brain.nodes())
    }
}
