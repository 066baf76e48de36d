//! Reads an experiment and its overrides, and checks all of it before any work is done.

use super::documents::{Documents, separate};
use super::fitness::Fitness;
use super::{Settings, founders, recipe};
use crate::cast::{self, Seat};
use crate::cluster;
use crate::compare::Metric;
use crate::error::Result;
use crate::settings::{Document, Schema};
use crate::setup::{Setup, world_of};
use crate::source::Source;
use sparrer_evolve::{Genome, Search};
use sparrer_lang::Brain;
use std::collections::HashMap;
use std::sync::Arc;
use toml::{Table, Value};

pub struct Experiment {
    pub name: String,
    pub settings: Settings,
    /// The side or seat that evolves.
    pub side: String,
    pub sketch: Arc<Brain>,
    /// The holes that can change how it plays.
    open_holes: Vec<usize>,
    /// What the first population begins with.
    pub founders: Vec<Genome>,
    pub fitness: Fitness,
    pub metric: Metric,
    pub training: Setup,
    /// The scenario as it is, for validation and the test.
    pub judging: Setup,
    pub baseline: Setup,
    /// The side that evolves against it.
    pub rival: Option<Box<Experiment>>,
    /// Every setting. It names the user's brains as `copies` does.
    pub resolved: Table,
    /// The user's own brains, each with the file name that its copy gets.
    pub copies: Vec<(String, Arc<Source>)>,
}

impl Experiment {
    pub fn load(source: &Arc<Source>, overrides: &Document) -> Result<Experiment> {
        let mut documents = separate(source, overrides)?;
        let (settings, sides) = (documents.settings()?, world_of(&documents.scenario)?.sides);
        let side = settings.side.unwrap_or(sides[0].into());
        let rival_side = settings.rival.map(|rival| {
            let other = sides.iter().find(|other| side.split('.').next() != Some(other));
            rival.side.unwrap_or(other.unwrap_or(&sides[0]).to_string())
        });
        for side in [&side].into_iter().chain(&rival_side) {
            let keys = [format!("{side}.brain"), format!("scenario.{side}.brain")];
            if let Some(key) = keys.iter().find(|key| overrides.get(key).is_some()) {
                return Err(overrides
                    .error(key, "a sketch plays this side")
                    .help("pass --brain, or set `baseline` or `rival.brain`"));
            }
            check_side(&documents, side, sides)?;
        }
        let mut rival = None;
        if let Some(rival_side) = &rival_side {
            if rival_side.split('.').next() == side.split('.').next() {
                return Err(documents.experiment.error("rival.side", "the rival must play another side"));
            }
            let mut rivals = documents.of_rival(rival_side)?;
            rivals.scenario.copy(&format!("{side}.brain"), &documents.experiment, "brain");
            documents.scenario.copy(&format!("{rival_side}.brain"), &rivals.experiment, "brain");
            rival = Some(Box::new(Self::of_side(&rivals, rival_side, Some(&side))?));
        }
        let mut experiment = Experiment { rival, ..Self::of_side(&documents, &side, rival_side.as_deref())? };
        experiment.name = experiment.settings.name.get_or_insert(source.stem()).clone();
        (experiment.resolved, experiment.copies) = recipe::resolve(&experiment, &documents)?;
        Ok(experiment)
    }

    /// `other` is a side whose brain may have empty holes too.
    fn of_side(documents: &Documents, side: &str, other: Option<&str>) -> Result<Experiment> {
        let (document, settings) = (&documents.experiment, documents.settings()?);
        let baseline = baseline(documents, side, other)?;
        let (played, _) =
            cast::select(baseline.scenario.sides(), side).map_err(|error| document.point("side", error))?;
        let metric = Metric::find(&baseline, side, settings.test.metric.as_deref());
        let metric = metric.map_err(|error| document.point("test.metric", error))?;
        let fitness = Fitness::read(document, &baseline.metric_names(), played)?;
        let [judging, training] = with_sketch(documents, side, other)?;

        let sketch = seat_in(&judging, side, document)?;
        let open_holes = training.open_holes(sketch)?;
        settings.method().check(&sketch.brain, document)?;
        Ok(Experiment {
            name: String::new(),
            founders: founders::read(document, &settings.first_population, &sketch.brain, &open_holes)?,
            sketch: sketch.brain.clone(),
            side: side.into(),
            settings,
            open_holes,
            fitness,
            metric,
            training,
            judging,
            baseline,
            rival: None,
            resolved: Table::new(),
            copies: Vec::new(),
        })
    }

    pub fn play_on(&mut self, cluster: &cluster::Shared) {
        for setup in [&mut self.training, &mut self.judging, &mut self.baseline] {
            setup.cluster.clone_from(cluster);
        }
        self.rival.iter_mut().for_each(|rival| rival.play_on(cluster));
    }

    pub fn search(&self) -> Search<'_> {
        let search =
            Search::new(&self.sketch, &self.settings.search).expect("the search was checked at load");
        search.only_in(&self.open_holes).founded_by(&self.founders)
    }

    /// A seat that it plays in one of its setups.
    pub fn seat<'a>(&self, setup: &'a Setup) -> &'a Seat {
        setup.seat_of(&self.side).expect("the seat was checked at load")
    }

    /// Each setting's default as JSON, by its key in `resolved`.
    pub fn defaults(&self) -> HashMap<String, String> {
        let world = world_of(&self.judging.resolved).expect("the world was checked at load");
        let scenario =
            (world.schema)().rows().into_iter().map(|row| (format!("scenario.{}", row.key), row.default));
        Schema::of::<Settings>()
            .rows()
            .into_iter()
            .map(|row| (row.key, row.default))
            .chain(scenario)
            .collect()
    }
}

fn check_side(documents: &Documents, side: &str, sides: &[&str]) -> Result<()> {
    let (name, number) = side.split_once('.').unwrap_or((side, "1"));
    if sides.contains(&name) && number.parse::<usize>().is_ok() {
        return Ok(());
    }
    let key = if documents.experiment.get("side").and_then(Value::as_str) == Some(side) {
        "side"
    } else {
        "rival.side"
    };
    let error = documents.experiment.error(key, format!("this scenario has no side or seat `{side}`"));
    Err(error.help(sparrer_lang::suggest(side, sides.iter().copied())))
}

fn seat_in<'a>(setup: &'a Setup, side: &str, document: &Document) -> Result<&'a Seat> {
    setup.seat_of(side).ok_or_else(|| document.error("side", format!("`{side}` has no seat for the sketch")))
}

fn baseline(documents: &Documents, side: &str, other: Option<&str>) -> Result<Setup> {
    let (document, key) = (&documents.experiment, format!("{side}.brain"));
    let mut scenario = without_cast(&documents.scenario, side);
    scenario.copy(&key, document, "baseline");
    // It is named, so that it has seats of its own: a side may have none until it is cast.
    if scenario.get(&key).is_none() {
        let (usual, name) = (Setup::with_sketches(&scenario)?, side.split('.').next().unwrap_or(side));
        let (played, _) =
            cast::select(usual.scenario.sides(), name).map_err(|error| document.point("side", error))?;
        scenario.set(&key, played.default_brain.into(), &document.source);
        scenario.copy(&key, &documents.scenario, &format!("{name}.brain"));
    }
    let baseline = Setup::with_sketches(&scenario)?;
    baseline.check_runnable(other.as_slice())?;
    seat_in(&baseline, side, document)?;
    Ok(baseline)
}

/// The scenario as it is, and as it is in training.
fn with_sketch(documents: &Documents, side: &str, other: Option<&str>) -> Result<[Setup; 2]> {
    let (document, mut scenario, key) =
        (&documents.experiment, documents.scenario.clone(), format!("{side}.brain"));
    if document.get("brain").is_none() {
        return Err(document
            .error("brain", "an experiment needs a sketch to fill")
            .help("set it, or pass --brain"));
    }
    if documents.in_training.get(&key).is_some() {
        return Err(documents.in_training.error(&key, "the sketch plays this side"));
    }
    scenario.copy(&key, document, "brain");
    let judging = Setup::with_sketches(&scenario)?;
    scenario.overlay(&documents.in_training);
    let setups = [judging, Setup::with_sketches(&scenario)?];
    for setup in &setups {
        setup.check_runnable(&[side, other.unwrap_or(side)])?;
        seat_in(setup, side, document)?;
    }
    Ok(setups)
}

/// The scenario without the tactic and params that were meant for the sketch.
fn without_cast(scenario: &Document, side: &str) -> Document {
    let mut scenario = scenario.clone();
    let inside = scenario.get(side).and_then(Value::as_table).into_iter().flatten();
    let seats = inside.filter(|(key, seat)| key.parse::<usize>().is_ok() && seat.get("brain").is_none());
    let levels: Vec<String> = seats.map(|(key, _)| format!("{side}.{key}")).chain([side.into()]).collect();
    for key in levels.iter().flat_map(|level| ["tactic", "param"].map(|key| format!("{level}.{key}"))) {
        scenario.remove(&key);
    }
    scenario
}
