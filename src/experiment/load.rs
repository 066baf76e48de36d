//! Reads an experiment and its overrides, and checks all of it before any work is done.

use super::Settings;
use crate::built_in::Category;
use crate::compare::Metric;
use crate::error::{Error, Result};
use crate::settings::{Document, Schema, leaves};
use crate::setup::{Setup, world_of};
use crate::source::Source;
use crate::{FORMAT, cast};
use sparrer_evolve::Search;
use sparrer_lang::{Brain, Diagnostic, Formula};
use std::collections::HashMap;
use std::sync::Arc;
use toml::{Table, Value};

/// The scenario's settings that differ during training.
const TRAINING_SCENARIO: &str = "training.scenario";
const MOST_EPISODES_IN_A_ROUND: usize = 5_000_000;

pub struct Experiment {
    pub name: String,
    pub settings: Settings,
    /// The side or seat that evolves.
    pub side: String,
    pub sketch: Arc<Brain>,
    /// The holes that can change how it plays.
    open_holes: Vec<usize>,
    pub fitness: Formula,
    pub metric: Metric,
    pub training: Setup,
    /// The scenario as it is, for validation and the test.
    pub judging: Setup,
    pub baseline: Setup,
    pub baseline_name: String,
    /// Every setting. It names the user's brains as `copies` does.
    pub resolved: Table,
    /// The user's own brains, each with the file name that its copy gets.
    pub copies: Vec<(String, Arc<Source>)>,
}

impl Experiment {
    /// An override goes to the experiment if that has such a key, and else to its scenario.
    pub fn load(source: &Arc<Source>, overrides: &Document) -> Result<Experiment> {
        let (document, mut scenario, in_training) = separate(source, overrides)?;
        let mut settings: Settings = document.read()?;
        let side = settings.side.get_or_insert(world_of(&scenario)?.sides[0].into()).clone();
        let usual = Setup::with_sketches(&without_cast(&scenario, &side))?;
        let (played, _) =
            cast::select(usual.scenario.sides(), &side).map_err(|error| document.point("side", error))?;
        let metric = Metric::find(&usual, &side, settings.test.metric.as_deref());
        let metric = metric.map_err(|error| document.point("test.metric", error))?;
        let fitness = read_fitness(&document, &settings, &usual, played)?;

        let brain_key = format!("{side}.brain");
        if let Some(key) = [brain_key.clone(), format!("scenario.{brain_key}")]
            .iter()
            .find(|key| overrides.get(key).is_some())
        {
            return Err(overrides
                .error(key, "the sketch plays this side")
                .help("pass --brain, or set `baseline`"));
        }
        let mut against = without_cast(&scenario, &side);
        against.copy(&brain_key, &document, "baseline");
        let baseline = Setup::new(&against)?;
        if settings.brain.is_none() {
            return Err(document
                .error("brain", "an experiment needs a sketch to fill")
                .help("set it, or pass --brain"));
        }
        scenario.copy(&brain_key, &document, "brain");
        let judging = Setup::with_sketches(&scenario)?;
        scenario.overlay(&in_training);
        let training = Setup::with_sketches(&scenario)?;
        [&judging, &training].into_iter().try_for_each(|setup| setup.check_runnable(Some(&side)))?;

        let seat_in = |setup: &Setup| {
            let seat = setup.seats.iter().find(|seat| seat.cast_by == side).cloned();
            seat.ok_or_else(|| document.error("side", format!("`{side}` has no seat for the sketch")))
        };
        let sketch = seat_in(&judging)?;
        if seat_in(&training)?.source.text != sketch.source.text {
            return Err(in_training.error(&brain_key, "the sketch plays this side"));
        }
        let is_played =
            |hole: &usize| training.seats.iter().any(|seat| seat.cast_by == side && seat.plays_hole(*hole));
        let open_holes: Vec<usize> = (0..sketch.brain.holes.len()).filter(is_played).collect();
        check_search(&document, &settings, &sketch, &open_holes)?;
        let baseline_seat = baseline.seats.iter().find(|seat| seat.cast_by == side || seat.name == side);
        let baseline_source = baseline_seat.unwrap_or(&sketch).source.clone();

        let name = settings.name.get_or_insert(source.stem()).clone();
        let mut copies = Copies::default();
        settings.brain = Some(copies.name(&sketch.source, "sketch"));
        settings.baseline = Some(copies.name(&baseline_source, "baseline"));
        settings.test.metric = Some(metric.name.clone());
        let mut resolved = Table::from_iter([("format".into(), FORMAT.into())]);
        resolved.extend(Table::try_from(&settings).map_err(|_| document.error("seed", "it is too large"))?);
        let mut own_scenario = judging.resolved.clone();
        own_scenario.remove(&brain_key);
        resolved.insert("scenario".into(), copies.rename_brains(own_scenario, &judging, "").into());
        if let Some(Value::Table(table)) = resolved.get_mut("training") {
            table.insert("scenario".into(), copies.rename_brains(in_training, &training, "training-").into());
        }
        Ok(Experiment {
            name,
            settings,
            side,
            sketch: sketch.brain,
            open_holes,
            fitness,
            metric,
            training,
            judging,
            baseline,
            baseline_name: baseline_source.name.clone(),
            resolved,
            copies: copies.0,
        })
    }

    pub fn search(&self) -> Search<'_> {
        Search::new(&self.sketch, &self.settings.search)
            .map(|search| search.only_in(&self.open_holes))
            .expect("the search was checked at load")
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

    /// Turns a fitness into a cost, where lower is better, and back.
    pub fn sign(&self) -> f64 {
        if self.settings.maximize.is_some() { -1.0 } else { 1.0 }
    }
}

/// The experiment's own settings, its scenario, and what differs in training, each with its overrides.
fn separate(source: &Arc<Source>, overrides: &Document) -> Result<(Document, Document, Document)> {
    let mut document = Document::parse(source)?;
    document.take_format()?;
    let mut overrides = overrides.clone();
    if overrides.get("scenario").is_some_and(Value::is_str) {
        document.copy("scenario", &overrides, "scenario");
        overrides.remove("scenario");
    }
    let mut scenario = match document.get("scenario") {
        Some(Value::String(name)) => {
            Document::parse(&document.open("scenario", Category::Scenario, name)?)?
        }
        Some(_) => document.split_off("scenario")?,
        None => {
            let is_scenario = document.get("world").is_some();
            let help = if is_scenario {
                "this is a scenario, for `sparrer run`"
            } else {
                "add `scenario = \"hunt\"`, say"
            };
            return Err(document.error("scenario", "an experiment must name one").help(help));
        }
    };
    document.remove("scenario");
    let mut in_training = document.split_off(TRAINING_SCENARIO)?;

    let (own, worlds) = (Schema::of::<Settings>(), (world_of(&scenario)?.schema)());
    for (key, _) in leaves(&overrides.table) {
        let head = key.split('.').next().unwrap_or(&key);
        let for_scenario = key
            .strip_prefix("scenario.")
            .or((!own.has_table_or_key(head) && worlds.has_table_or_key(head)).then_some(&key));
        if let Some(inner) = for_scenario {
            scenario.copy(inner, &overrides, &key);
            // Otherwise training's own value would quietly win over the one just given.
            in_training.remove(inner);
        } else if !format!("{key}.").starts_with(&format!("{TRAINING_SCENARIO}.")) {
            if key == "minimize" || key == "maximize" {
                document.remove("minimize");
                document.remove("maximize");
            }
            document.copy(&key, &overrides, &key);
        }
    }
    in_training.overlay(&overrides.split_off(TRAINING_SCENARIO)?);
    document.other_keys = worlds
        .rows()
        .into_iter()
        .map(|row| row.key)
        .chain(["scenario", TRAINING_SCENARIO].map(String::from))
        .collect();
    Ok((document, scenario, in_training))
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

fn read_fitness(
    document: &Document,
    settings: &Settings,
    setup: &Setup,
    side: &sparrer_sim::Side,
) -> Result<Formula> {
    let (key, text) = match (&settings.minimize, &settings.maximize) {
        (Some(text), None) => ("minimize", text),
        (None, Some(text)) => ("maximize", text),
        (Some(_), Some(_)) => return Err(document.error("maximize", "give this or `minimize`, not both")),
        (None, None) => {
            let key = if side.higher_is_better { "maximize" } else { "minimize" };
            let help = format!("add `{key} = \"{}\"`, say", side.metric);
            return Err(document.error(key, "an experiment needs a fitness").help(help));
        }
    };
    Formula::parse(&text.replace('\n', " "), &setup.metric_names(), &side.role)
        .map_err(|error| document.point(key, error))
}

fn check_search(
    document: &Document,
    settings: &Settings,
    sketch: &cast::Seat,
    open_holes: &[usize],
) -> Result<()> {
    if sketch.brain.holes.is_empty() {
        let error = Diagnostic::new("this brain has nothing to evolve")
            .help("put `evolve(...)` around the parts to change");
        return Err(Error::within(&sketch.source, error));
    }
    if open_holes.is_empty() {
        let error = Diagnostic::new(
            "no hole of this brain would be played: each is in another tactic, or its param is set",
        );
        return Err(Error::within(&sketch.source, error.help("play that tactic, or do not set that param")));
    }
    if settings.search.population * settings.training.starts.iter().max().unwrap_or(&1)
        > MOST_EPISODES_IN_A_ROUND
    {
        let message = format!(
            "with this population, a round would pass the limit of {MOST_EPISODES_IN_A_ROUND} episodes"
        );
        return Err(document.error("training.starts", message));
    }
    let search = Search::new(&sketch.brain, &settings.search);
    search.map(drop).map_err(|refusal| document.error(&format!("search.{}", refusal.key), refusal.message))
}

#[derive(Default)]
struct Copies(Vec<(String, Arc<Source>)>);

impl Copies {
    /// A built-in keeps its name, and a file gets that of its copy.
    fn name(&mut self, source: &Arc<Source>, stem: &str) -> String {
        if source.path.is_none() {
            return source.name.clone();
        }
        self.0.push((format!("{stem}.spar"), source.clone()));
        format!("{stem}.spar")
    }

    fn rename_brains(&mut self, mut scenario: Document, setup: &Setup, prefix: &str) -> Table {
        let keys: Vec<String> = leaves(&scenario.table).into_iter().map(|(key, _)| key).collect();
        for key in keys {
            if let Some(seat) =
                setup.seats.iter().find(|seat| key.strip_suffix(".brain") == Some(&seat.cast_by))
            {
                scenario.set(
                    &key,
                    self.name(&seat.source, &format!("{prefix}{}", seat.cast_by)).into(),
                    &seat.source,
                );
            }
        }
        scenario.table
    }
}
