//! CMA-ES with active weights, by the equations and defaults of Hansen's tutorial (arXiv:1604.00772).
//! Samples come from the covariance's Cholesky factor, not its eigenvectors, as Krause and others (2016) propose.

use rand::{Rng, RngExt};

pub struct Cma {
    mean: Vec<f64>,
    step: f64,
    covariance: Vec<Vec<f64>>,
    /// The lower triangle of its Cholesky factor.
    factor: Vec<Vec<f64>>,
    step_path: Vec<f64>,
    shape_path: Vec<f64>,
    /// By rank. Those of the better half add up to 1, and the others are negative.
    weights: Vec<f64>,
    rates: Rates,
    /// The standard normal draws behind the points that were last asked for.
    draws: Vec<Vec<f64>>,
    generation: u32,
    /// Its points come in pairs, on opposite sides of the mean.
    is_mirrored: bool,
}

#[derive(Clone, Copy)]
struct Rates {
    /// The effective number of parents.
    parents: f64,
    step_path: f64,
    damping: f64,
    shape_path: f64,
    rank_one: f64,
    rank_many: f64,
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub(crate) fn normal(rng: &mut impl Rng) -> f64 {
    let radius = (-2.0 * libm::log(1.0 - rng.random::<f64>())).sqrt();
    radius * libm::cos(std::f64::consts::TAU * rng.random::<f64>())
}

impl Cma {
    pub fn usual_population(dimensions: usize) -> usize {
        4 + (3.0 * libm::log(dimensions as f64)) as usize
    }

    /// It needs at least one dimension, and a population of at least 4.
    pub fn new(mean: Vec<f64>, step: f64, population: usize) -> Cma {
        let n = mean.len() as f64;
        let raw: Vec<f64> =
            (1..=population).map(|rank| libm::log((population as f64 + 1.0) / 2.0 / rank as f64)).collect();
        let (better, worse) = raw.split_at(population / 2);
        let [gain, loss] = [better, worse].map(|half| half.iter().sum::<f64>().abs());
        let (parents, repellers) = (gain * gain / dot(better, better), loss * loss / dot(worse, worse));

        let step_path = (parents + 2.0) / (n + parents + 5.0);
        let rank_one = 2.0 / ((n + 1.3) * (n + 1.3) + parents);
        let rank_many =
            (2.0 * (parents - 1.75 + 1.0 / parents) / ((n + 2.0) * (n + 2.0) + parents)).min(1.0 - rank_one);
        let damping = 1.0 + 2.0 * (((parents - 1.0) / (n + 1.0)).sqrt() - 1.0).max(0.0) + step_path;
        let shape_path = (4.0 + parents / n) / (n + 4.0 + 2.0 * parents / n);
        // The last of these keeps the covariance positive definite.
        let repulsion = (1.0 + rank_one / rank_many)
            .min(1.0 + 2.0 * repellers / (parents + 2.0))
            .min((1.0 - rank_one - rank_many) / (n * rank_many));
        let weights =
            better.iter().map(|raw| raw / gain).chain(worse.iter().map(|raw| repulsion * raw / loss));

        let unit_row = |row: usize| (0..=row).map(|column| f64::from(column == row)).collect();
        let identity: Vec<Vec<f64>> = (0..mean.len()).map(unit_row).collect();
        Cma {
            step,
            covariance: identity.clone(),
            factor: identity,
            step_path: vec![0.0; mean.len()],
            shape_path: vec![0.0; mean.len()],
            weights: weights.collect(),
            rates: Rates { parents, step_path, damping, shape_path, rank_one, rank_many },
            draws: Vec::new(),
            generation: 0,
            is_mirrored: false,
            mean,
        }
    }

    /// From the origin, with its points in pairs on opposite sides of the mean (Brockhoff and others, 2010). It learns their
    /// shape at this share of the usual `pace`. Pairs cancel, so under noise its step shrinks.
    pub(crate) fn mirrored(dimensions: usize, step: f64, pairs: usize, pace: f64) -> Cma {
        let usual = Cma::new(vec![0.0; dimensions], step, 2 * pairs);
        let Rates { rank_one, rank_many, .. } = usual.rates;
        let rates = Rates { rank_one: pace * rank_one, rank_many: pace * rank_many, ..usual.rates };
        Cma { rates, is_mirrored: true, ..usual }
    }

    pub(crate) fn population(&self) -> usize {
        self.weights.len()
    }

    /// Its best guess. Under noise this is better than the best point that it has tried.
    pub fn mean(&self) -> &[f64] {
        &self.mean
    }

    /// Widens its steps, if its points usually lie nearer to the mean along an axis than this.
    pub(crate) fn spread_at_least(&mut self, least: f64) {
        let variances = self.covariance.iter().enumerate().map(|(axis, row)| row[axis]);
        self.step = self.step.max(least / (variances.sum::<f64>() / self.mean.len() as f64).sqrt());
    }

    /// Takes over what another has learned, which has one more axis.
    pub(crate) fn learn_from(&mut self, wider: &Cma, axis: usize) {
        let (others, old) = (|| (0..wider.mean.len()).filter(|other| *other != axis), &wider.covariance);
        let entry = |i: usize, j: usize| old[i.max(j)][i.min(j)];
        let given = |i, j| entry(i, j) - entry(i, axis) * entry(j, axis) / entry(axis, axis);
        let row = |i| others().take_while(|j| *j <= i).map(|j| given(i, j)).collect();
        (self.step, self.covariance) = (wider.step, others().map(row).collect());
        self.factorise();
    }

    pub fn ask(&mut self, rng: &mut impl Rng) -> Vec<Vec<f64>> {
        self.draws = self.weights.iter().map(|_| self.mean.iter().map(|_| normal(rng)).collect()).collect();
        for place in (1..self.draws.len()).step_by(2).filter(|_| self.is_mirrored) {
            self.draws[place] = self.draws[place - 1].iter().map(|offset| -offset).collect();
        }
        let point = |draw: &Vec<f64>| {
            self.mean.iter().zip(self.shaped(draw)).map(|(mean, offset)| mean + self.step * offset).collect()
        };
        self.draws.iter().map(point).collect()
    }

    fn shaped(&self, draw: &[f64]) -> Vec<f64> {
        self.factor.iter().map(|row| dot(row, draw)).collect()
    }

    /// Takes the indices of the asked points, from the best to the worst.
    pub fn tell(&mut self, order: &[usize]) {
        let (n, rates) = (self.mean.len() as f64, self.rates);
        let ranked: Vec<(f64, &Vec<f64>)> =
            self.weights.iter().zip(order).map(|(weight, index)| (*weight, &self.draws[*index])).collect();
        let mean_draw: Vec<f64> = (0..self.mean.len())
            .map(|axis| ranked.iter().map(|(weight, draw)| weight.max(0.0) * draw[axis]).sum())
            .collect();
        let shift = self.shaped(&mean_draw);
        self.mean.iter_mut().zip(&shift).for_each(|(mean, shift)| *mean += self.step * shift);

        let follow = |path: &mut [f64], rate: f64, toward: &[f64], share: f64| {
            let gain = share * (rate * (2.0 - rate) * rates.parents).sqrt();
            path.iter_mut()
                .zip(toward)
                .for_each(|(path, toward)| *path = (1.0 - rate) * *path + gain * toward);
        };
        self.generation += 1;
        follow(&mut self.step_path, rates.step_path, &mean_draw, 1.0);
        let expected = n.sqrt() * (1.0 - 1.0 / (4.0 * n) + 1.0 / (21.0 * n * n));
        let stride = dot(&self.step_path, &self.step_path).sqrt() / expected;
        let warmed = (1.0 - libm::pow(1.0 - rates.step_path, 2.0 * f64::from(self.generation))).sqrt();
        // While the step is far too small, the shape waits for it.
        let is_steady = f64::from(stride / warmed < 1.4 + 2.0 / (n + 1.0));
        follow(&mut self.shape_path, rates.shape_path, &shift, is_steady);

        let pulls = ranked.iter().map(|&(weight, draw)| {
            (if weight < 0.0 { weight * n / dot(draw, draw) } else { weight }, self.shaped(draw))
        });
        let pulls: Vec<(f64, Vec<f64>)> = pulls.collect();
        let lost_by_waiting = (1.0 - is_steady) * rates.shape_path * (2.0 - rates.shape_path);
        let kept = 1.0 + rates.rank_one * (lost_by_waiting - 1.0)
            - rates.rank_many * self.weights.iter().sum::<f64>();
        for (i, row) in self.covariance.iter_mut().enumerate() {
            for (j, entry) in row.iter_mut().enumerate() {
                let many: f64 = pulls.iter().map(|(weight, offset)| weight * offset[i] * offset[j]).sum();
                *entry = kept * *entry
                    + rates.rank_one * self.shape_path[i] * self.shape_path[j]
                    + rates.rank_many * many;
            }
        }
        self.step *= libm::exp((rates.step_path / rates.damping * (stride - 1.0)).min(1.0));
        self.factorise();
    }

    /// Where rounding has made the covariance singular, the old factor stays.
    fn factorise(&mut self) {
        let mut factor: Vec<Vec<f64>> = Vec::new();
        for (i, entries) in self.covariance.iter().enumerate() {
            let mut row: Vec<f64> = Vec::new();
            for (j, earlier) in factor.iter().enumerate() {
                row.push((entries[j] - dot(&row, earlier)) / earlier[j]);
            }
            let diagonal = (entries[i] - dot(&row, &row)).sqrt();
            if !diagonal.is_normal() {
                return;
            }
            row.push(diagonal);
            factor.push(row);
        }
        self.factor = factor;
    }
}
