//! Grows a brain from its role alone, or from a sketch whose goals are open. Several shapes race on one budget, the losers
//! drop out, and the winner's structure and numbers are refined in turn. All that it learns comes from races, so their journal resumes it.

mod contest;
mod heats;
mod lasting;
mod limits;
mod lines;
mod polish;
mod refine;
mod scouting;
mod settings;
mod tuning;

pub use settings::{Settings, Shape};

use crate::revision::{Brains, Journal, Races, Revision, Survey, Trial, observe};
use crate::search::{Arena, Budget, Method, Spent};
use lasting::Lasting;
use sparrer_engine::setup::Setup;
use sparrer_engine::stock;
use sparrer_evolve::{Arrangement, Features, Freedom, Genome, Reviser, Sums, Vocabulary};
use sparrer_files::{Result, Source, Stop};
use sparrer_lang::Brain;
use sparrer_view::ShapeResult;
use sparrer_world::{Seed, Stream};
use std::sync::Arc;

/// For each brain in each generation of `[search]`, where no budget is given.
const USUAL_STEPS: u64 = 2500;
/// These keep a game of short episodes from taking long. It has more where play that is better may last longer.
const USUAL_EPISODES: u64 = 15;
const IF_LENGTHS_DIFFER: u64 = 4;
/// So many brains act at random, to show how far the senses spread.
const FLAILING: u64 = 3;

/// Where a brain is grown, and from what.
pub struct Task<'a> {
    pub setup: &'a Setup,
    pub side: &'a str,
    /// For training, and for validation.
    pub arenas: [&'a dyn Arena; 2],
    /// Turns a cost into a fitness.
    pub sign: f64,
    /// That which no brain can pass, if the world tells it.
    pub least_cost: Option<f64>,
    /// The role's own, unless it has open goals.
    pub sketch: &'a Arc<Brain>,
    pub has_open_goals: bool,
    pub open_holes: &'a [usize],
    /// Brains to begin with: as fillings of a sketch with open goals, or else whole.
    pub founders: &'a [Genome],
    pub given: &'a [Arc<Brain>],
    pub method: &'a Method,
    pub settings: &'a Settings,
    pub budget: Budget,
    pub shorter_forms: usize,
}

/// How it stands after a race.
pub struct RaceReport<'a> {
    pub stage: &'a str,
    /// Of the budget.
    pub share: f64,
    /// The best brain so far, with its fitness on validation starts.
    pub leader: (&'a Arc<Brain>, f64),
    /// In that race.
    pub median_fitness: f64,
    pub breaches: f64,
    pub entrants: usize,
    pub not_a_number: usize,
    pub mean_nodes: f64,
}

pub struct Grown {
    pub champion: Arc<Brain>,
    /// From the longest down.
    pub shorter: Brains,
    /// The champion's comes first.
    pub shapes: Vec<ShapeResult>,
    pub spent: Spent,
    pub journal: Journal,
}

#[derive(Clone)]
struct Candidate {
    brain: Arc<Brain>,
    /// What its text was written from, if it is one of sums.
    sums: Option<Sums>,
    shape: Shape,
}

struct Growth<'a> {
    task: &'a Task<'a>,
    budget: Budget,
    revision: Revision<'a>,
    features: Features,
    most_nodes: usize,
    /// The first that was given, or else one that does nothing.
    first: Arc<Brain>,
    /// The best so far that is small enough, with its cost.
    leader: (Candidate, f64),
    /// That of an ordinary first brain, and the lowest that any brain has had in any race.
    usual_cost: f64,
    lowest_cost: f64,
    lasting: Lasting,
    /// The share of the budget that an episode has lately taken, and that which it might.
    episode_share: [f64; 2],
    seed: Seed,
    draws: u64,
    stage: String,
    stop: &'a Stop,
    tell: &'a dyn Fn(RaceReport) -> Result<()>,
}

/// The given one, or else one that grows with `[search]`.
pub fn budget_for(given: Budget, method: &Method) -> Budget {
    let brains = (method.search.population * method.search.generations) as u64;
    let usual =
        Budget { steps: Some(USUAL_STEPS * brains), episodes: Some(USUAL_EPISODES * brains), minutes: None };
    if given.is_given() { given } else { usual }
}

pub fn grow(
    task: &Task,
    mut races: Races,
    seed: Seed,
    stop: &Stop,
    tell: &dyn Fn(RaceReport) -> Result<()>,
) -> Result<Grown> {
    let (sketch, role, search) = (task.sketch, &task.sketch.role, &task.method.search);
    let idle = Arc::new(Source::named("idle", &stock::idle(role)).load_brain(std::slice::from_ref(role))?);
    let given = if task.has_open_goals { lines::fillings(task, seed) } else { task.given.into() };
    let flailing = (0..FLAILING).filter(|_| !task.has_open_goals).filter_map(|place| {
        Sums::new(role, Arrangement::Sums)?
            .flailing(&mut seed.derive("flailing").at(place).rng())
            .map(Arc::new)
    });
    let first = given.first().cloned().unwrap_or(idle);
    let Survey { observed, spent, lengths_differ, .. } =
        task.survey(&[vec![first.clone()], flailing.collect()].concat(), seed, stop)?;
    races.spent += spent;
    let more = |episodes: u64| if lengths_differ { IF_LENGTHS_DIFFER * episodes } else { episodes };
    let budget = Budget { episodes: task.budget.episodes.map(more), ..task.budget };

    let takes = |name: &str, is_optional| search.takes_sensor(name, is_optional);
    let open = Freedom::Holes { sketch, open: task.open_holes, settings: search, with_structure: false };
    let reviser = Reviser {
        vocabulary: Vocabulary::new(role, &observed, takes),
        freedom: if task.has_open_goals { open } else { Freedom::All },
    };
    let mut growth = Growth {
        task,
        budget,
        revision: Revision { reviser, races },
        features: Features::new(role, &observed, takes),
        most_nodes: task.most_nodes(&given),
        first: first.clone(),
        leader: (Candidate { brain: first, sums: None, shape: Shape::Given }, f64::NAN),
        usual_cost: f64::NAN,
        lowest_cost: f64::INFINITY,
        lasting: Lasting::default(),
        episode_share: [budget.share_of(spent) / spent.episodes as f64; 2],
        seed,
        draws: 0,
        stage: String::new(),
        stop,
        tell,
    };
    growth.stage = "looking at the senses".into();
    let (winner, mut shapes) = growth.heats(given, lengths_differ)?;
    winner.map(|winner| growth.refine(winner)).transpose()?;
    let champion = growth.polish()?;
    let shorter = growth.shorter_forms(&champion)?;
    shapes.sort_by_key(|result| result.name != champion.shape.in_words()[0]);
    let Races { journal, spent, .. } = growth.revision.races;
    Ok(Grown { champion: champion.brain, shorter, shapes, spent, journal })
}

impl Task<'_> {
    fn survey(&self, brains: &[Arc<Brain>], seed: Seed, stop: &Stop) -> Result<Survey> {
        let source = &self.setup.seat_of(self.side).expect("the side has a seat").source;
        let setups: Vec<Setup> =
            brains.iter().map(|brain| self.setup.with_variant(self.side, source, brain)).collect();
        observe(&setups.iter().collect::<Vec<_>>(), self.side, seed, stop)
    }

    /// A brain that a user gave is never too large.
    fn most_nodes(&self, given: &[Arc<Brain>]) -> usize {
        let written = given.first().map_or(0, |first| first.nodes());
        if self.has_open_goals {
            written + self.settings.max_nodes
        } else {
            written.max(self.settings.max_nodes)
        }
    }
}

impl<'a> Growth<'a> {
    fn trial(&mut self) -> Trial<'_, 'a> {
        let (arena, toll) = (self.task.arenas[0], self.lasting.toll(self.share()));
        Trial { races: &mut self.revision.races, arena, features: &self.features, toll }
    }

    fn next_seed(&mut self) -> Seed {
        self.draws += 1;
        self.seed.derive("growth").at(self.draws)
    }

    fn of_sums(&self, sums: Sums, shape: Shape) -> Option<Candidate> {
        Some(Candidate { brain: Arc::new(sums.brain(&self.features, 3)?), sums: Some(sums), shape })
    }

    fn fits(&self, candidate: &Candidate) -> bool {
        candidate.brain.nodes() <= self.most_nodes
    }
}
