//! Fills the archive on training starts, narrows its elites down on validation starts, and measures the last on test starts.

use super::archive::{Archive, Elite};
use super::pick::pick;
use super::profile::{Fight, Profile};
use super::scale::{Scale, check_axes};
use super::{Opponent, Roster, Settings, labels};
use sparrer_engine::cast::Seat;
use sparrer_engine::runner::evaluate;
use sparrer_engine::setup::{Setup, StandIn};
use sparrer_evolve::{Genome, Search};
use sparrer_files::{Result, Source, Stop};
use sparrer_lang::Brain;
use sparrer_world::{Outcome, Seed, Starts, Stream};
use std::collections::HashSet;
use std::sync::Arc;

/// So many children are drawn for each place in a batch, until one is new.
const REDRAWS: usize = 20;

pub struct RosterSearch<'a> {
    setup: &'a Setup,
    sketch: &'a Seat,
    open: Vec<usize>,
    settings: &'a Settings,
    seed: Seed,
    stop: &'a Stop,
}

/// It hears of fights as they end: the name of the stage, and how many.
type Progress<'a> = &'a (dyn Fn(&'static str, usize) + Sync);

impl<'a> RosterSearch<'a> {
    pub fn new(
        setup: &'a Setup,
        side: &str,
        settings: &'a Settings,
        seed: Seed,
        stop: &'a Stop,
    ) -> Result<Self> {
        let sketch = setup.seat_to_change(side)?;
        check_axes(setup, side, settings)?;
        setup.check_runnable(&[side])?;
        Ok(RosterSearch { setup, sketch, open: setup.open_holes(sketch)?, settings, seed, stop })
    }

    pub fn find(&self, progress: Progress) -> Result<Roster> {
        let Settings { size, win_rates, validation_starts, test_starts, .. } = self.settings;
        let (mut elites, scale) = self.explore(progress)?;
        let archive = elites.iter().map(|elite| elite.profile.clone()).collect();
        let starts = self.seed.starts(Starts::Validation, validation_starts.iter().sum());
        let narrowed = |elites: &[Elite], count: usize| -> Vec<Elite> {
            let profiles: Vec<&Profile> = elites.iter().map(|elite| &elite.profile).collect();
            pick(&profiles, &scale.steps, win_rates, count)
                .into_iter()
                .map(|place| elites[place].clone())
                .collect()
        };
        let mut played = 0;
        for (round, count) in validation_starts.iter().enumerate() {
            elites = narrowed(&elites, self.settings.entrants(round));
            let brains = self.brains(elites.iter().map(|elite| &elite.genome));
            let fights =
                self.play(&brains, &starts[played..played + count], "measuring the elites", progress)?;
            for (elite, fights) in elites.iter_mut().zip(fights) {
                elite.fights.extend(fights.iter().map(|outcome| scale.fight(outcome)));
                elite.profile = Profile::of(&elite.fights);
            }
            played += count;
        }
        let opponents = self.test(&narrowed(&elites, *size), &scale, progress)?;
        Ok(Roster { opponents, archive, starts: self.setup.test_starts(self.seed, *test_starts), scale })
    }

    fn explore(&self, progress: Progress) -> Result<(Vec<Elite>, Scale)> {
        let Settings { population, max_nodes, win_rates, training_starts, .. } = self.settings;
        let breeding = sparrer_evolve::Settings {
            population: *population,
            max_nodes: *max_nodes,
            without: ["time", "dt", "random"].map(String::from).into(),
            ..Default::default()
        };
        let search = Search::new(&self.sketch.brain, &breeding)
            .map_err(|refusal| self.sketch.source.error(refusal.message))?
            .only_in(&self.open);
        let (mut seen, seed_of) = (HashSet::new(), |generation| self.seed.derive("roster").at(generation));
        let mut is_new = |genome: &Genome| seen.insert(search.texts(genome));
        let play = |batch: &[Genome], seed: Seed| {
            self.play(
                &self.brains(batch.iter()),
                &seed.starts(Starts::Training, *training_starts),
                "searching",
                progress,
            )
        };
        let founders = |seed: Seed| {
            search.first_population(&mut seed.rng()).into_iter().map(|genome| search.tidied(genome))
        };
        let first: Vec<Genome> = founders(seed_of(0)).filter(&mut is_new).collect();
        let outcomes = play(&first, seed_of(0))?;
        let scale = Scale::new(self.setup, &self.sketch.cast_by, self.settings, &outcomes);
        let mut archive = Archive::new(win_rates, &scale);
        let offer = |archive: &mut Archive, batch: Vec<Genome>, outcomes: Vec<Vec<Outcome>>| {
            for (genome, outcomes) in batch.into_iter().zip(outcomes) {
                archive.offer(
                    genome,
                    Profile::of(&outcomes.iter().map(|outcome| scale.fight(outcome)).collect::<Vec<_>>()),
                );
            }
        };
        offer(&mut archive, first, outcomes);
        for seed in (1..self.settings.generations as u64).map(seed_of) {
            let (mut rng, parents) = (seed.rng(), archive.parents());
            let batch: Vec<Genome> = if parents.is_empty() {
                founders(seed).filter(&mut is_new).collect()
            } else {
                let parent = |draw: Seed| {
                    let of_grade = &parents[(draw.at(0).fraction() * parents.len() as f64) as usize];
                    of_grade[(draw.at(1).fraction() * of_grade.len() as f64) as usize]
                };
                let draws = (0..(population * REDRAWS) as u64).map(|index| seed.derive("parents").at(index));
                let children =
                    draws.map(|draw| search.varied(parent(draw.at(0)), parent(draw.at(1)), &mut rng));
                children.filter(&mut is_new).take(*population).collect()
            };
            let outcomes = play(&batch, seed)?;
            offer(&mut archive, batch, outcomes);
        }
        let elites = archive.into_elites();
        if elites.is_empty() {
            let message = format!(
                "no variant of this brain showed each of {} in its fights",
                scale
                    .axes
                    .iter()
                    .map(|axis| scale.measures[*axis].name.as_str())
                    .collect::<Vec<_>>()
                    .join(", ")
            );
            let help = "each must have its occasion, as a range at launch needs a shot; or choose other `roster.axes`";
            return Err(self.sketch.source.error(message).help(help));
        }
        Ok((elites, scale))
    }

    /// What is tested is the text that will be saved. They come from the weakest up.
    fn test(&self, elites: &[Elite], scale: &Scale, progress: Progress) -> Result<Vec<Opponent>> {
        let load = |elite: &Elite| {
            let source = Source::named(&self.sketch.source.name, &self.sketch.brain.text_with(&elite.genome));
            Ok(Arc::new(source.load_brain(std::slice::from_ref(&self.sketch.brain.role))?))
        };
        let brains = elites.iter().map(load).collect::<Result<Vec<_>>>()?;
        let starts = self.seed.starts(Starts::Test, self.settings.test_starts);
        let played = self.play(&brains, &starts, "testing the roster", progress)?;
        let fights: Vec<Vec<Fight>> = played
            .iter()
            .map(|outcomes| outcomes.iter().map(|outcome| scale.fight(outcome)).collect())
            .collect();
        let profiles: Vec<Profile> = fights.iter().map(|fights| Profile::of(fights)).collect();
        let labels = labels::labels(&profiles.iter().collect::<Vec<_>>(), &scale.measures, &scale.steps);
        let opponents = brains.into_iter().zip(labels).zip(profiles.into_iter().zip(fights));
        let mut opponents: Vec<Opponent> = opponents
            .map(|((brain, label), (profile, fights))| Opponent { brain, label, profile, fights })
            .collect();
        opponents.sort_by(|a, b| a.profile.win_rate.mean.total_cmp(&b.profile.win_rate.mean));
        Ok(opponents)
    }

    fn brains<'g>(&self, genomes: impl Iterator<Item = &'g Genome>) -> Vec<Arc<Brain>> {
        genomes.map(|genome| Arc::new(self.sketch.brain.with_holes(genome))).collect()
    }

    /// By brain, then by start.
    fn play(
        &self,
        brains: &[Arc<Brain>],
        starts: &[Seed],
        stage: &'static str,
        progress: Progress,
    ) -> Result<Vec<Vec<Outcome>>> {
        let (mut setup, cast_by) = (self.setup.clone(), &self.sketch.cast_by);
        setup.extras.style_of = Some(cast_by.clone());
        let stand_ins: Vec<_> = brains.iter().map(|brain| StandIn { cast_by, brain }).collect();
        let starts: Vec<_> = starts.iter().map(|seed| (&setup, setup.start(*seed))).collect();
        let batch = evaluate(&stand_ins, &starts, None, self.stop, |count| progress(stage, count))?;
        Ok((0..brains.len())
            .map(|brain| batch.outcomes.iter().map(|start| start[brain].clone()).collect())
            .collect())
    }
}
