//! The archive of MAP-Elites (Mouret and Clune, 2015): one brain for each grade and each cell of behaviour.
//! A brain is better the nearer its win rate is to its grade, so weak and strong opponents both survive.

use super::profile::{Fight, Profile};
use super::scale::Scale;
use sparrer_evolve::Genome;
use std::collections::BTreeMap;

#[derive(Clone)]
pub struct Elite {
    pub genome: Genome,
    /// On validation starts.
    pub fights: Vec<Fight>,
    /// From those, or until then from its training starts.
    pub profile: Profile,
}

pub struct Archive<'a> {
    grades: &'a [f64],
    scale: &'a Scale,
    /// By grade and cell.
    elites: BTreeMap<(usize, Vec<i64>), Elite>,
}

impl<'a> Archive<'a> {
    pub fn new(grades: &'a [f64], scale: &'a Scale) -> Self {
        Archive { grades, scale, elites: BTreeMap::new() }
    }

    /// One that has no value on an axis, as one that never shoots has no range at launch, has no cell.
    pub fn offer(&mut self, genome: Genome, profile: Profile) {
        let bin = |axis: &usize| {
            let steps = profile.measures[*axis].mean / self.scale.steps[*axis];
            steps.is_finite().then(|| steps.floor() as i64)
        };
        let Some(cell) = self.scale.axes.iter().map(bin).collect() else { return };
        let misfit = |profile: &Profile, grade: usize| profile.misfit(self.grades[grade]);
        let grade =
            (0..self.grades.len()).min_by(|a, b| misfit(&profile, *a).total_cmp(&misfit(&profile, *b)));
        let key = (grade.expect("there is a grade"), cell);
        if self.elites.get(&key).is_none_or(|held| misfit(&profile, key.0) < misfit(&held.profile, key.0)) {
            self.elites.insert(key, Elite { genome, fights: Vec::new(), profile });
        }
    }

    /// The genomes of each grade that has any. Breeding from each grade alike keeps a rare one from dying out.
    pub fn parents(&self) -> Vec<Vec<&Genome>> {
        let of_grade = |grade: usize| {
            self.elites.iter().filter(|(key, _)| key.0 == grade).map(|(_, elite)| &elite.genome).collect()
        };
        (0..self.grades.len()).map(of_grade).filter(|genomes: &Vec<_>| !genomes.is_empty()).collect()
    }

    pub fn into_elites(self) -> Vec<Elite> {
        self.elites.into_values().collect()
    }
}
