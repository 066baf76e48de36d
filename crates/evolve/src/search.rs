//! Makes the first population, and each next one from the ranks of the last. It holds no state between them.

use crate::grammar::{all_functions_in, function_name};
use crate::operators::Breeder;
use crate::settings::is_named;
use crate::{Refusal, Settings};
use rand::{Rng, RngExt};
use sparrer_lang::{Brain, Code, HoleKind, suggest};
use std::collections::HashSet;

/// The code for each of a brain's holes.
pub type Genome = Vec<Code>;

/// Of a brain whose holes are all filled.
pub fn genome_of(brain: &Brain) -> Genome {
    brain.holes.iter().flat_map(|hole| hole.code.clone()).collect()
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ranked {
    pub genome: Genome,
    /// Lower is better, and equals share a rank.
    pub rank: usize,
}

pub struct Search<'a> {
    pub brain: &'a Brain,
    settings: &'a Settings,
    pub(crate) breeders: Vec<Breeder<'a>>,
    /// The holes that it may change.
    pub(crate) open: Vec<usize>,
    /// Given brains for the first population, the best first.
    founders: &'a [Genome],
}

fn cannot_name<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    format!("no hole of this brain can name `{name}`; {}", suggest(name, known))
}

impl<'a> Search<'a> {
    /// The brain must have a hole.
    pub fn new(brain: &'a Brain, settings: &'a Settings) -> Result<Self, Refusal> {
        settings.check()?;
        let breeders = (0..brain.holes.len()).map(|hole| Breeder::new(brain, hole, settings)).collect();
        let search =
            Search { brain, settings, breeders, open: (0..brain.holes.len()).collect(), founders: &[] };
        search.check_vocabulary()?;
        Ok(search)
    }

    /// Leaves all other holes as they are written. There must be at least one of these.
    pub fn only_in(self, holes: &[usize]) -> Self {
        Search { open: holes.into(), ..self }
    }

    pub fn founded_by(self, founders: &'a [Genome]) -> Self {
        Search { founders, ..self }
    }

    /// Each listed name must exist and be of use, and each hole's type must be buildable.
    fn check_vocabulary(&self) -> Result<(), Refusal> {
        let brain = self.brain;
        let (mut leaves, mut functions) = ([Vec::new(), Vec::new()], [Vec::new(), Vec::new()]);
        let (mut unbuildable, mut optional) = (None, Vec::new());
        for (hole, breeder) in brain.holes.iter().zip(&self.breeders) {
            let (HoleKind::Expression(scope), Breeder::Tree(trees)) = (&hole.kind, breeder) else { continue };
            leaves[0].extend(scope.leaves.iter().map(|leaf| leaf.name.as_str()));
            leaves[0].extend(scope.lists.iter().flat_map(|list| &list.leaves).map(|leaf| leaf.name.as_str()));
            optional.extend(scope.leaves.iter().filter(|leaf| leaf.is_optional));
            functions[0].extend(all_functions_in(brain, scope).map(|node| function_name(brain, node)));
            for rule in trees.grammar.reachable(hole.ty) {
                leaves[1].extend(rule.leaves.iter().map(|leaf| leaf.name.as_str()));
                functions[1].extend(
                    rule.functions.iter().flatten().map(|production| function_name(brain, production.node)),
                );
            }
            unbuildable = unbuildable.or(trees.grammar.rule(hole.ty).is_none().then_some(hole.ty));
        }
        let known = || leaves[0].iter().chain(&functions[0]).copied();
        let is_unknown = |name: &&String| known().next().is_some() && known().all(|known| known != *name);
        if let Some(name) = self.settings.without.iter().find(is_unknown) {
            return Err(Refusal { key: "without", message: cannot_name(name, known()) });
        }
        let is_no_extra = |name: &&String| {
            known().next().is_some() && !optional.iter().any(|leaf| is_named(&leaf.name, name))
        };
        if let Some(name) = self.settings.extra_sensors.iter().find(is_no_extra) {
            let help = suggest(name, optional.iter().map(|leaf| leaf.name.as_str()));
            return Err(Refusal {
                key: "extra_sensors",
                message: format!("`{name}` is no optional sensor; {help}"),
            });
        }
        let lists =
            [("leaves", &self.settings.leaves, leaves), ("functions", &self.settings.functions, functions)];
        for (key, listed, [known, _]) in &lists {
            if let Some(name) = listed.iter().find(|name| !known.contains(&name.as_str())) {
                return Err(Refusal { key, message: cannot_name(name, known.iter().copied()) });
            }
        }
        if let Some(ty) = unbuildable {
            let message = format!(
                "a hole needs the type `{}`, which these leaves and functions cannot build",
                brain.type_name(ty)
            );
            return Err(Refusal { key: "leaves", message });
        }
        for (key, listed, [_, useful]) in &lists {
            if let Some(name) = listed.iter().find(|name| !useful.contains(&name.as_str())) {
                let message = format!(
                    "`{name}` can be in no tree, because no listed leaf or function has a type that fits it"
                );
                return Err(Refusal { key, message });
            }
        }
        Ok(())
    }

    /// One line for each hole. Equal genomes have equal texts, and no others do.
    pub fn texts(&self, genome: &Genome) -> Vec<String> {
        genome.iter().enumerate().map(|(hole, code)| self.brain.print(hole, code)).collect()
    }

    /// The brain as it is written, unless a hole is empty.
    pub fn written(&self) -> Option<Genome> {
        self.brain.holes.iter().map(|hole| hole.code.clone()).collect()
    }

    /// The brains that a result must not be worse than: the written one, and the first founder.
    pub fn favourites(&self) -> Vec<Genome> {
        let mut favourites: Vec<Genome> =
            self.written().into_iter().chain(self.founders.first().cloned()).collect();
        favourites.dedup();
        favourites
    }

    /// It begins with the favourites. Founders and their mutants fill up to half of it.
    /// In the rest, empty holes get random trees, and the others are varied from what is written.
    pub fn first_population(&self, rng: &mut impl Rng) -> Vec<Genome> {
        // As in ECJ, which redraws a duplicate this often.
        const REDRAWS: usize = 100;
        let mut seen = HashSet::new();
        let mut given = self
            .favourites()
            .into_iter()
            .chain(self.founders.iter().skip(1).take(self.settings.population / 2).cloned());
        let population = (0..self.settings.population).map(|index| {
            let descends = !self.founders.is_empty() && index < self.settings.population / 2;
            let mut draw = |is_first_try| {
                if descends { self.descendant(rng) } else { self.newcomer(is_first_try && index == 0, rng) }
            };
            let mut genome = given.next().unwrap_or_else(|| draw(true));
            for _ in 0..REDRAWS {
                if seen.insert(self.texts(&genome)) {
                    break;
                }
                genome = draw(false);
            }
            genome
        });
        population.collect()
    }

    /// A brain that acts as one or the other, by a random test.
    pub fn either(&self, one: &Genome, other: &Genome, rng: &mut impl Rng) -> Genome {
        let holes = self.breeders.iter().zip(one.iter().zip(other));
        let code = holes.map(|(breeder, (one, other))| {
            match breeder {
                Breeder::Tree(trees) if one != other && rng.random_range(0..self.open.len()) < 2 => {
                    trees.either(one, other, rng)
                }
                _ => None,
            }
            .unwrap_or_else(|| one.clone())
        });
        code.collect()
    }

    fn descendant(&self, rng: &mut impl Rng) -> Genome {
        self.mutant(self.founders[rng.random_range(0..self.founders.len())].clone(), rng)
    }

    pub(crate) fn mutant(&self, mut genome: Genome, rng: &mut impl Rng) -> Genome {
        let hole = self.open[rng.random_range(0..self.open.len())];
        genome[hole] = self.breeders[hole].mutate(&genome[hole], rng);
        genome
    }

    fn newcomer(&self, keeps_written: bool, rng: &mut impl Rng) -> Genome {
        let holes = self.brain.holes.iter().zip(&self.breeders).enumerate();
        let code = holes.map(|(index, (hole, breeder))| match &hole.code {
            None => breeder.random(rng),
            Some(written) if !self.open.contains(&index) => written.clone(),
            // With many holes, a change to all of them at once would leave nothing of what was written.
            Some(written) if keeps_written || rng.random_range(0..self.open.len()) >= 2 => written.clone(),
            Some(_) if rng.random_bool(0.25) => breeder.random(rng),
            Some(written) => breeder.mutate(written, rng),
        });
        code.collect()
    }

    pub fn next_population(&self, last: &[Ranked], rng: &mut impl Rng) -> Vec<Genome> {
        let settings = self.settings;
        let mut by_rank: Vec<&Ranked> = last.iter().collect();
        by_rank.sort_by_key(|ranked| ranked.rank);
        let elites = by_rank.iter().take(settings.elite_count());
        let mut population: Vec<Genome> = elites.map(|ranked| ranked.genome.clone()).collect();
        while population.len() < settings.population {
            let (mut child, hole) = (self.select(last, rng), self.open[rng.random_range(0..self.open.len())]);
            let share: f64 = rng.random();
            if share < settings.crossover {
                let mut sibling = self.select(last, rng);
                [child[hole], sibling[hole]] = self.breeders[hole].cross([&child[hole], &sibling[hole]], rng);
                population.push(sibling);
            } else if share < settings.crossover + settings.mutation {
                child[hole] = self.breeders[hole].mutate(&child[hole], rng);
            }
            population.push(child);
        }
        population.truncate(settings.population);
        population
    }

    fn select(&self, last: &[Ranked], rng: &mut impl Rng) -> Genome {
        let entrants = (0..self.settings.tournament).map(|_| &last[rng.random_range(0..last.len())]);
        entrants.min_by_key(|ranked| ranked.rank).expect("a tournament has an entrant").genome.clone()
    }
}
