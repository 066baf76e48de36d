//! A scenario with its cast: all that an episode needs but the seed.

use crate::built_in::Category;
use crate::cast::{self, Seat};
use crate::error::{Error, Result};
use crate::settings::Document;
use crate::source::Source;
use crate::worlds::{WORLDS, WorldKind};
use sparrer_lang::{Brain, Diagnostic, suggest};
use sparrer_sim::{Controller, Episode, Scenario, Seed};
use std::path::Path;
use std::sync::Arc;

#[derive(Clone)]
pub struct Setup {
    /// The scenario's built-in name or path.
    pub name: String,
    pub scenario: Arc<dyn Scenario>,
    pub seats: Vec<Seat>,
    /// Every setting, as a scenario file would hold it.
    pub resolved: Document,
}

/// Another brain in the seats that one side or seat casts.
#[derive(Clone, Copy)]
pub struct StandIn<'a> {
    pub cast_by: &'a str,
    pub brain: &'a Arc<Brain>,
}

pub fn open_scenario(name: &str) -> Result<Document> {
    Document::parse(&Source::open(Category::Scenario, name, Path::new(""))?)
}

pub fn world_of(scenario: &Document) -> Result<&'static WorldKind> {
    let names = || WORLDS.iter().map(|world| world.name);
    let Some(name) = scenario.text("world")? else {
        let error = Error::within(&scenario.source, Diagnostic::new("a scenario must name its `world`"));
        let is_experiment = scenario.get("scenario").is_some();
        let choices = names().map(|name| format!("`world = \"{name}\"`")).collect::<Vec<_>>().join(" or ");
        return Err(error.help(if is_experiment {
            "this is an experiment, for `sparrer evolve`".into()
        } else {
            format!("begin it with {choices}")
        }));
    };
    let unknown =
        || scenario.error("world", format!("there is no world `{name}`")).help(suggest(name, names()));
    WORLDS.iter().find(|world| world.name == name).ok_or_else(unknown)
}

impl Setup {
    /// Its brains may still have empty holes.
    pub fn with_sketches(scenario: &Document) -> Result<Setup> {
        let mut own = scenario.clone();
        own.take_format()?;
        let world = world_of(&own)?;
        own.remove("world");
        let cast = cast::split_off(&mut own, world.sides);
        let (built, settings) = (world.build)(&own, &cast)?;
        let seats = cast::seat_all(&cast, built.sides())?;

        let mut resolved = Document::empty();
        resolved.table.insert("world".into(), world.name.into());
        resolved.table.extend(settings);
        resolved.overlay(&cast);
        Ok(Setup { name: scenario.source.name.clone(), scenario: built, seats, resolved })
    }

    pub fn new(scenario: &Document) -> Result<Setup> {
        let setup = Setup::with_sketches(scenario)?;
        setup.check_runnable(&[])?;
        Ok(setup)
    }

    /// Checks every seat but those that the sides or seats in `except` cast.
    pub fn check_runnable(&self, except: &[&str]) -> Result<()> {
        let mut seats = self.seats.iter().filter(|seat| !except.contains(&seat.cast_by.as_str()));
        seats.try_for_each(|seat| {
            seat.brain.check_runnable().map_err(|error| Error::within(&seat.source, error))
        })
    }

    /// The first seat that a side or seat casts.
    pub fn seat_of(&self, cast_by: &str) -> Option<&Seat> {
        self.seats.iter().find(|seat| seat.cast_by == cast_by)
    }

    /// With a variant of the same brain in those seats, which keep their tactics and params.
    pub fn with_variant(&self, cast_by: &str, source: &Arc<Source>, brain: &Arc<Brain>) -> Setup {
        self.recast(cast_by, |seat| (seat.source, seat.brain) = (source.clone(), brain.clone()))
    }

    /// With the brain, tactic and params of another setup's seat in those seats.
    pub fn with_player(&self, cast_by: &str, player: &Seat) -> Setup {
        self.recast(cast_by, |seat| seat.play_as(player))
    }

    fn recast(&self, cast_by: &str, change: impl Fn(&mut Seat)) -> Setup {
        let mut setup = self.clone();
        setup.seats.iter_mut().filter(|seat| seat.cast_by == cast_by).for_each(change);
        setup
    }

    pub fn controllers(&self, stand_in: Option<StandIn>) -> Vec<Box<dyn Controller>> {
        let controllers = self.seats.iter().map(|seat| {
            let stand_in = stand_in.filter(|stand_in| stand_in.cast_by == seat.cast_by);
            seat.controller(stand_in.map_or(&seat.brain, |stand_in| stand_in.brain))
        });
        controllers.collect()
    }

    pub fn episode(&self, seed: Seed, stand_in: Option<StandIn>) -> Episode {
        Episode::new(&*self.scenario, seed, self.controllers(stand_in))
    }

    pub fn metric_names(&self) -> Vec<String> {
        sparrer_sim::metric_names(&*self.scenario)
    }
}
