//! Reads a scenario into a setup: makes its world, lays its mission and rules over that, and seats its cast.

use super::paths::pin_program_and_tracks;
use super::varied::Varied;
use super::{Extras, Setup};
use crate::cast::{self, Brains, Reach};
use crate::vary::Vary;
use crate::worlds::{Built, sides_of, world_of};
use crate::{mission, rules};
use sparrer_files::library::Category;
use sparrer_files::{Document, Result, Source, VARY};
use sparrer_world::{GROUPS, TRACKS};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub fn open_scenario(name: &str) -> Result<Document> {
    Document::parse(&Source::open(Category::Scenario, name, Path::new(""))?)
}

impl Setup {
    pub fn new(scenario: &Document) -> Result<Setup> {
        let setup = Setup::with_sketches(scenario)?;
        setup.check_runnable(&[])?;
        Ok(setup)
    }

    /// Its brains may still have empty holes.
    pub fn with_sketches(scenario: &Document) -> Result<Setup> {
        Ok(Setup::side_by_side([scenario])?.remove(0))
    }

    /// Castings of one scenario that are set against each other. A tactic or param applies to each brain that has it.
    pub fn side_by_side<'a>(scenarios: impl IntoIterator<Item = &'a Document>) -> Result<Vec<Setup>> {
        let read = scenarios.into_iter().map(|scenario| {
            let vary = Vary::read(scenario)?;
            let trials = vary.as_ref().map_or(vec![scenario.clone()], |vary| {
                vary.trials().iter().map(|conditions| vary.scenario(conditions)).collect()
            });
            Ok((vary, Brains::default(), trials))
        });
        let read: Vec<(Option<Vary>, Brains, Vec<Document>)> = read.collect::<Result<_>>()?;
        let all = read.iter().flat_map(|(_, brains, trials)| trials.iter().map(move |trial| (trial, brains)));
        let mut seated = Setup::seated(all)?.into_iter();
        let compared: Vec<_> =
            read.iter().flat_map(|(_, brains, _)| brains.all()).map(|(_, brain)| brain).collect();
        let setups = read.into_iter().map(|(vary, brains, trials)| {
            let mut trials: Vec<Setup> = seated.by_ref().take(trials.len()).collect();
            match vary {
                Some(vary) => Varied::over(vary, brains, trials, &compared),
                None => Ok(trials.remove(0)),
            }
        });
        setups.collect()
    }

    fn seated<'a>(scenarios: impl Iterator<Item = (&'a Document, &'a Brains)>) -> Result<Vec<Setup>> {
        let (mut setups, mut casts) = (Vec::new(), Vec::new());
        for (scenario, brains) in scenarios {
            let (mut setup, cast) = Setup::with_no_seats(scenario)?;
            let seats = cast::seat_all(&cast, setup.scenario.sides(), brains)?;
            for alike in seats.chunk_by(|one, other| Arc::ptr_eq(&one.brain, &other.brain)) {
                setup.warnings.extend(alike[0].source.warnings(&alike[0].brain));
            }
            for side in setup.scenario.sides().iter().filter(|side| side.default_brain == "idle") {
                let is_uncast = cast.get(&format!("{}.brain", side.name)).is_none()
                    && seats.iter().any(|seat| seat.cast_by == side.name);
                if is_uncast && setup.scenario.sides().len() > 1 {
                    setup
                        .warnings
                        .push(format!("`{0}` has no brain, so it does nothing; set `{0}.brain`", side.name));
                }
            }
            // They count their retries together.
            if let (Some(own), Some(Setup { guard: Some(first), .. })) = (&mut setup.guard, setups.first()) {
                own.retried = first.retried.clone();
            }
            let reaches = Reach::of_all(&cast, &seats);
            setups.push(Setup { seats, ..setup });
            casts.push((cast, reaches));
        }
        for (setup, (cast, reaches)) in setups.iter_mut().zip(&casts) {
            for reach in reaches {
                setup.warnings.extend(reach.judge(cast, &casts)?);
                if reach.is_void() {
                    setup.resolved.remove(&reach.key);
                }
            }
        }
        Ok(setups)
    }

    /// With its cast, of which no brain has been opened. What `[vary]` draws has one of its values, since a world may need one.
    pub fn with_no_seats(scenario: &Document) -> Result<(Setup, Document)> {
        let drawn = Vary::sample(scenario)?;
        let scenario = drawn.as_ref().unwrap_or(scenario);
        let mut own = scenario.clone();
        own.take_format()?;
        let (world, name) = (world_of(scenario)?, scenario.text("world")?.unwrap_or_default());
        own.remove("world");
        own.remove(VARY);
        own.other_keys.push(VARY.into());
        let sides = sides_of(scenario)?;
        let (asked, mut cast) = (rules::split_off(&mut own, &sides), cast::split_off(&mut own, &sides));
        let mut plan = mission::split_off(&mut own, &sides)?;
        let has_groups = own.get(GROUPS).is_some() && sides.iter().all(|side| side != GROUPS);
        if has_groups && world.is_built_in && !(world.schema)().has_table_or_key(GROUPS) {
            return Err(own.error(GROUPS, format!("the world `{name}` has no groups")));
        }
        let Built { mut simulator, settings, guard, mut warnings } = (world.build)(name, &own, &cast)?;
        let mission = mission::stage(&mut simulator, &plan, &own, &asked, &mut warnings)?;
        warnings.extend(mission::cast_groups(&mut cast, &mut plan, &simulator));
        rules::appoint_referee(&mut simulator, &asked, &own, &mut warnings)?;
        let mut resolved = Document::empty();
        resolved.table.insert("world".into(), name.into());
        resolved.table.extend(settings);
        resolved.overlay(&cast);
        resolved.overlay(&asked);
        resolved.overlay(&plan);
        let mut portable = resolved.clone();
        pin_program_and_tracks(&mut portable, scenario)?;
        let tracks = portable.text(TRACKS)?.filter(|name| !name.is_empty()).map(PathBuf::from);
        let setup = Setup {
            name: scenario.source.name.clone(),
            scenario: Arc::new(simulator),
            seats: Vec::new(),
            mission: mission.into(),
            resolved,
            portable: portable.table.to_string().into(),
            guard,
            is_repeatable: true,
            cluster: None,
            extras: Extras::default(),
            warnings,
            file: scenario.source.path.clone(),
            tracks,
            varied: None,
            recasts: Vec::new(),
            conditions: Vec::new(),
        };
        Ok((setup, cast))
    }
}
