//! Ranks entrants under a noisy cost, in rounds: all play the first starts, and only the best play more.

use std::cmp::Ordering;
use std::ops::Range;

/// How far an entrant came, and its mean cost until then.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Standing {
    pub starts: usize,
    summed_cost: f64,
    summed_breaches: f64,
    is_last: bool,
}

impl Standing {
    pub fn mean_cost(&self) -> f64 {
        self.summed_cost / self.starts as f64
    }

    /// For each start.
    pub fn mean_breaches(&self) -> f64 {
        self.summed_breaches / self.starts.max(1) as f64
    }

    /// The better is less. NaN is always the worst, and next to that, more breaches are.
    pub fn compare(&self, other: &Standing) -> Ordering {
        let class = |standing: &Standing| (standing.is_last, std::cmp::Reverse(standing.starts));
        self.summed_cost
            .is_nan()
            .cmp(&other.summed_cost.is_nan())
            .then(self.mean_breaches().total_cmp(&other.mean_breaches()))
            .then(class(self).cmp(&class(other)))
            .then(self.mean_cost().partial_cmp(&other.mean_cost()).unwrap_or(Ordering::Equal))
    }
}

pub struct Race<'a> {
    /// The number of starts in each round still to run.
    rounds: &'a [usize],
    keep: f64,
    favourites: usize,
    played: usize,
    running: Vec<usize>,
    standings: Vec<Standing>,
    worst_share: f64,
    /// Each entrant's so far, if only the worst count.
    costs: Vec<Vec<f64>>,
}

/// The mean of the highest share of the costs, in which the last may count in part.
pub fn mean_of_worst(costs: &[f64], share: f64) -> f64 {
    let (mut costs, count) = (costs.to_vec(), share * costs.len() as f64);
    costs.sort_by(|a, b| b.is_nan().cmp(&a.is_nan()).then(b.total_cmp(a)));
    let worst = costs.iter().zip(0..count.ceil() as u32);
    worst.map(|(cost, place)| cost * (count - f64::from(place)).min(1.0)).sum::<f64>() / count
}

impl<'a> Race<'a> {
    /// After each round, the share `keep` of its entrants go on. The first `favourites` always do.
    pub fn new(entrants: usize, favourites: usize, rounds: &'a [usize], keep: f64) -> Self {
        Race {
            rounds,
            keep,
            favourites,
            played: 0,
            running: (0..entrants).collect(),
            standings: vec![Standing::default(); entrants],
            worst_share: 1.0,
            costs: vec![Vec::new(); entrants],
        }
    }

    /// An entrant's mean cost is then that of this share of its starts.
    pub fn by_worst(self, worst_share: f64) -> Self {
        Race { worst_share, ..self }
    }

    /// Who plays next, and on which starts.
    pub fn ask(&self) -> Option<(Vec<usize>, Range<usize>)> {
        self.rounds.first().map(|starts| (self.running.clone(), self.played..self.played + starts))
    }

    /// Takes an entrant that is no favourite out of the race, and ranks it behind the others.
    pub fn put_last(&mut self, entrant: usize) {
        self.standings[entrant].is_last = entrant >= self.favourites;
    }

    /// Counts breaches of the rules against an asked entrant, before the costs are told.
    pub fn charge(&mut self, entrant: usize, breaches: f64) {
        self.standings[entrant].summed_breaches += breaches;
    }

    /// Each asked entrant's costs on the asked starts.
    pub fn tell(&mut self, costs: &[impl AsRef<[f64]>]) {
        self.played += self.rounds[0];
        self.rounds = &self.rounds[1..];
        for (entrant, costs) in self.running.iter().zip(costs) {
            let (standing, all) = (&mut self.standings[*entrant], &mut self.costs[*entrant]);
            standing.starts = self.played;
            standing.summed_cost += costs.as_ref().iter().sum::<f64>();
            if self.worst_share < 1.0 {
                all.extend(costs.as_ref());
                standing.summed_cost = self.played as f64 * mean_of_worst(all, self.worst_share);
            }
        }
        let going_on = (self.running.len() as f64 * self.keep).ceil() as usize;
        self.running.retain(|entrant| !self.standings[*entrant].is_last);
        self.running.sort_by(|a, b| self.standings[*a].compare(&self.standings[*b]));
        let places = self.running.iter().copied().enumerate();
        let stays = |&(place, entrant): &(usize, usize)| place < going_on.max(1) || entrant < self.favourites;
        self.running = places.filter(stays).map(|(_, entrant)| entrant).collect();
    }

    pub fn standings(self) -> Vec<Standing> {
        self.standings
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_breach_outweighs_any_cost_and_leaves_the_cost_alone() {
        let mut race = Race::new(3, 0, &[2], 1.0);
        race.charge(0, 3.0);
        race.charge(1, 1.0);
        race.tell(&[[2.0], [4.0], [1e9]]);
        let standings = race.standings();
        assert!(standings.is_sorted_by(|a, b| a.compare(b).is_gt()));
        assert_eq!((standings[0].mean_cost(), standings[0].mean_breaches()), (1.0, 1.5));
    }

    #[test]
    fn by_the_worst_share_a_steady_entrant_beats_a_gambler() {
        let mut race = Race::new(2, 0, &[2, 2], 1.0).by_worst(0.375);
        race.tell(&[[0.0, 9.0], [4.0, 4.0]]);
        assert_eq!(race.ask(), Some((vec![1, 0], 2..4)));
        race.tell(&[[4.0, 4.0], [3.0, 0.0]]);
        assert_eq!(race.standings().iter().map(Standing::mean_cost).collect::<Vec<_>>(), [7.0, 4.0]);
    }

    #[test]
    fn only_the_best_play_on_and_nan_comes_last() {
        let mut race = Race::new(4, 0, &[1, 2], 0.5);
        assert_eq!(race.ask(), Some((vec![0, 1, 2, 3], 0..1)));
        race.tell(&[[f64::NAN], [5.0], [1.0], [2.0]]);
        assert_eq!(race.ask(), Some((vec![2, 3], 1..3)));
        race.tell(&[[20.0, 9.0], [10.0, 9.0]]);
        assert_eq!(race.ask(), None);

        let standings = race.standings();
        let mut order = [0, 1, 2, 3];
        order.sort_by(|a, b| standings[*a].compare(&standings[*b]));
        assert_eq!(order, [3, 2, 1, 0]);
        assert_eq!(standings[3].mean_cost(), 7.0);
    }
}
