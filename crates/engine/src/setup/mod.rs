//! A scenario with its cast: all that an episode needs but the seed.

mod variant;
mod varied;

use crate::cast::{self, Brains, Reach, Seat};
use crate::cluster;
use crate::hosted::{self, Guard};
use crate::mission::{self, Mission};
use crate::rules;
use crate::vary::{Conditions, MAP_FILE, Vary, entry_of};
use crate::worlds::{Built, sides_of, world_of};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use sparrer_files::library::Category;
use sparrer_files::{self as files, Document, Error, Result, Source, VARY};
use sparrer_lang::{Brain, Diagnostic};
use sparrer_view::listed;
use sparrer_world::{Controllers, Episode, Metric, Outcome, Seed, Simulator, Start, Starts};
use sparrer_world::{GROUPS, TRACKS};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use varied::{Recast, Varied};

/// The settings for which `[vary]` may list files.
const DRAWN_FILES: [&str; 2] = [TRACKS, MAP_FILE];

#[derive(Clone)]
pub struct Setup {
    /// The scenario's built-in name or path.
    pub name: String,
    pub scenario: Arc<Simulator>,
    pub seats: Vec<Seat>,
    pub mission: Arc<Mission>,
    /// Every setting, as a scenario file would hold it.
    pub resolved: Document,
    /// The same as TOML, with a path that holds from any folder.
    pub portable: Arc<str>,
    pub guard: Option<Guard>,
    /// False once its world has been seen to play one start in two ways.
    pub is_repeatable: bool,
    /// Where its episodes are played, if not here.
    pub cluster: cluster::Shared,
    pub extras: Extras,
    /// What was found while it was loaded. Each result that comes of it carries them.
    pub warnings: Vec<String>,
    pub file: Option<PathBuf>,
    /// The recording that one side flies.
    pub tracks: Option<PathBuf>,
    /// With this, it stands for many setups, and [`Setup::at`] gives that of a start.
    pub varied: Option<Arc<Varied>>,
    /// Those that each of them gets.
    pub(crate) recasts: Vec<Recast>,
    /// What was drawn, if it is one of them.
    pub conditions: Conditions,
}

/// What its outcomes hold beside their metrics and breaches.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Extras {
    pub digest: bool,
    /// The side or seat whose style is measured.
    pub style_of: Option<String>,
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

/// A recording may be too large to copy, and a program cannot be. So both are named in a way that holds from any folder.
pub fn pin_paths(resolved: &mut Document, written: &Document) -> Result<()> {
    if let Some(folder) = hosted::folder_of(written)? {
        resolved.remove(hosted::FOLDER);
        resolved.set(hosted::FOLDER, folder.display().to_string().into(), &written.source);
    }
    let pinned = |key: &str, name: &str| -> Result<toml::Value> {
        let path = if name.is_empty() { PathBuf::new() } else { written.locate(key, name)? };
        Ok(path.canonicalize().unwrap_or(path).display().to_string().into())
    };
    if let Some(name) = written.text(TRACKS)?.filter(|name| !name.is_empty()) {
        resolved.set(TRACKS, pinned(TRACKS, name)?, &written.source);
    }
    for key in DRAWN_FILES.map(|key| format!("{}.of", entry_of(key))) {
        if let Some(names) = resolved.get(&key).and_then(toml::Value::as_array) {
            let paths = names.iter().map(|name| pinned(&key, name.as_str().unwrap_or_default()));
            resolved.set(&key, paths.collect::<Result<Vec<_>>>()?.into(), &written.source);
        }
    }
    Ok(())
}

impl Setup {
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
        let setups = read.into_iter().map(|(vary, brains, trials)| {
            let mut trials: Vec<Setup> = seated.by_ref().take(trials.len()).collect();
            match vary {
                Some(vary) => Varied::over(vary, brains, trials),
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
        let mission = mission::stage(&mut simulator, &plan, &own, &mut warnings)?;
        warnings.extend(mission::cast_groups(&mut cast, &mut plan, &simulator));
        rules::appoint_referee(&mut simulator, &asked, &own, &mut warnings)?;
        let mut resolved = Document::empty();
        resolved.table.insert("world".into(), name.into());
        resolved.table.extend(settings);
        resolved.overlay(&cast);
        resolved.overlay(&asked);
        resolved.overlay(&plan);
        let mut portable = resolved.clone();
        pin_paths(&mut portable, scenario)?;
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

    /// Every file that it was read from.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let pools = self.varied.iter().flat_map(|varied| varied.brains.all()).map(|(source, _)| source);
        let mut sources: Vec<_> = self.seats.iter().map(|seat| seat.source.clone()).chain(pools).collect();
        sources.dedup_by(|one, other| Arc::ptr_eq(one, other));
        let drawn = self.varied.iter().flat_map(|varied| {
            DRAWN_FILES.into_iter().flat_map(|key| {
                let locate = |name| varied.vary.table.locate(&entry_of(key), name).ok();
                varied.vary.listed(key).into_iter().filter_map(locate).collect::<Vec<_>>()
            })
        });
        self.file
            .iter()
            .chain(&self.tracks)
            .cloned()
            .chain(drawn)
            .chain(sources.into_iter().flat_map(|source| source.files()))
            .collect()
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

    /// For each seat, whether this side or seat casts it.
    pub fn seats_of(&self, cast_by: &str) -> Vec<bool> {
        self.seats.iter().map(|seat| seat.cast_by == cast_by).collect()
    }

    /// The brains of the other sides, in words, if there are any.
    pub fn opponents_of(&self, cast_by: &str) -> Option<String> {
        let own = self.seat_of(cast_by).map(|seat| seat.side);
        let mut names: Vec<String> = Vec::new();
        for seat in self.seats.iter().filter(|seat| Some(seat.side) != own) {
            let pool = self.varied.as_ref().map(|varied| varied.pool(&seat.cast_by)).unwrap_or_default();
            let own = pool.is_empty().then(|| seat.player());
            for name in pool.iter().map(|(name, _)| files::label(name).into()).chain(own) {
                names.extend(Some(name).filter(|name| !names.contains(name)));
            }
        }
        let flights = self.resolved.text(TRACKS).ok().flatten().filter(|name| !name.is_empty());
        names.extend(flights.map(|name| format!("the flights of {}", files::label(name))));
        (!names.is_empty()).then(|| listed(&names))
    }

    /// The holes of a sketch that its seats play.
    pub fn open_holes(&self, sketch: &Seat) -> Result<Vec<usize>> {
        sketch.source.check_has_holes(&sketch.brain)?;
        let is_played = |hole: &usize| {
            self.seats.iter().any(|seat| seat.cast_by == sketch.cast_by && seat.plays_hole(*hole))
        };
        let open: Vec<usize> = (0..sketch.brain.holes.len()).filter(is_played).collect();
        if open.is_empty() {
            let error = Diagnostic::new(
                "no hole of this brain would be played: each is in another tactic, or its param is set",
            );
            return Err(Error::within(
                &sketch.source,
                error.help("play that tactic, or do not set that param"),
            ));
        }
        Ok(open)
    }

    /// With a variant of the same brain in those seats, which keep their tactics and params.
    pub fn with_variant(&self, cast_by: &str, source: &Arc<Source>, brain: &Arc<Brain>) -> Setup {
        let variant = (source.clone(), brain.clone());
        self.recast(cast_by, move |seat| (seat.source, seat.brain) = variant.clone())
    }

    /// With the brain, tactic and params of another setup's seat in those seats.
    pub fn with_player(&self, cast_by: &str, player: &Seat) -> Setup {
        let player = player.clone();
        self.recast(cast_by, move |seat| seat.play_as(&player))
    }

    fn recast(&self, cast_by: &str, change: impl Fn(&mut Seat) + Send + Sync + 'static) -> Setup {
        let mut setup = self.clone();
        setup.seats.iter_mut().filter(|seat| seat.cast_by == cast_by).for_each(&change);
        setup.recasts.push((cast_by.into(), Arc::new(change)));
        setup
    }

    pub fn controllers(&self, seed: Seed, stand_in: Option<StandIn>) -> Controllers {
        assert!(self.varied.is_none(), "an episode is played in the setup of its start");
        let controllers = self.seats.iter().map(|seat| {
            let stand_in = stand_in.filter(|stand_in| stand_in.cast_by == seat.cast_by);
            seat.controller(stand_in.map_or(&seat.brain, |stand_in| stand_in.brain), seed)
        });
        controllers.collect()
    }

    pub fn beginning(&self, seed: Seed, stand_in: Option<StandIn>) -> Start {
        let own = self.seats.iter().enumerate().filter_map(|(index, seat)| {
            let name =
                seat.own_player().filter(|_| stand_in.is_none_or(|other| other.cast_by != seat.cast_by))?;
            Some((index, name.into()))
        });
        Start { own_players: own.collect(), ..seed.into() }
    }

    pub fn episode(&self, seed: Seed, stand_in: Option<StandIn>) -> Episode {
        Episode::new(&self.scenario, self.beginning(seed, stand_in), self.controllers(seed, stand_in))
    }

    /// Its world is a user's own, whose code runs under guard.
    pub fn is_registered(&self) -> bool {
        self.guard.is_some()
    }

    /// Of an episode whose world could not go on.
    pub fn failure(&self, seed: Seed, stand_in: Option<StandIn>, fault: &str) -> Error {
        let holes = stand_in.iter().flat_map(|StandIn { brain, .. }| {
            let filled = brain
                .holes
                .iter()
                .enumerate()
                .filter_map(|(index, hole)| Some(brain.print(index, hole.code.as_ref()?)));
            filled.map(|code| format!("`{code}`"))
        });
        let holes = Some(holes.collect::<Vec<_>>().join(", ")).filter(|holes| !holes.is_empty());
        let seat = stand_in.and_then(|stand_in| self.seat_of(stand_in.cast_by)).or(self.seats.first());
        let brain = seat.map_or("", |seat| &seat.source.name);
        let holes = holes.map(|holes| format!(" (holding {holes})")).unwrap_or_default();
        Error::new(format!(
            "in {}, the episode of {brain}{holes} with seed {} failed: {fault}",
            self.name, seed.0
        ))
    }

    pub fn check_world(&self, episode: &Episode, seed: Seed) -> Result<()> {
        episode.world().fault().map_or(Ok(()), |fault| Err(self.failure(seed, None, fault)))
    }

    /// A world's own metrics are finite, but a side's measure may divide by 0.
    pub fn check_outcome(&self, outcome: &Outcome, seed: Seed) -> Result<()> {
        let Some(place) = outcome.metrics.iter().position(|value| !value.is_finite()) else { return Ok(()) };
        let Metric { name, meaning, .. } = self.metrics().swap_remove(place);
        let what = format!("the measure of {}", name.split('.').next().unwrap_or_default());
        Err(rules::not_finite(&what, meaning.trim_matches('`'), outcome.metrics[place], seed))
    }

    /// One of a set of starts, as its world gets it.
    pub fn start(&self, seed: Seed) -> Seed {
        if self.is_registered() { seed.narrowed() } else { seed }
    }

    pub fn test_starts(&self, seed: Seed, count: usize) -> Vec<Seed> {
        seed.starts(Starts::Test, count).into_iter().map(|start| self.start(start)).collect()
    }

    /// Those of its loading, and of the episodes that it has played.
    pub fn all_warnings(&self) -> Vec<String> {
        let retries = self.guard.as_ref().and_then(|guard| guard.retried().in_words());
        self.warnings.iter().cloned().chain(retries).collect()
    }

    /// How many of its episodes, and of those that were cast beside it, were tried again.
    pub fn retries(&self) -> u64 {
        self.guard.as_ref().map_or(0, |guard| guard.retried().count)
    }

    /// The place of a side's own metric, such as `won`, if it has that one.
    pub fn side_metric(&self, side: usize, name: &str) -> Option<usize> {
        let name = format!("{}.{name}", self.scenario.sides()[side].name);
        self.metric_names().iter().position(|known| *known == name)
    }

    /// The world's own settings, as the type that it reads them with.
    pub fn settings<T: DeserializeOwned + Serialize + JsonSchema + Default>(&self) -> T {
        let (mut settings, sides) = (self.resolved.clone(), self.scenario.sides());
        let sides: Vec<&str> = sides.iter().map(|side| side.name.as_str()).collect();
        settings.remove("world");
        cast::split_off(&mut settings, &sides);
        rules::split_off(&mut settings, &sides);
        mission::split_off(&mut settings, &sides)
            .and_then(|_| settings.read())
            .expect("these settings were read before")
    }

    /// The seats' and then the neutrals', by their entities' ids.
    pub fn names_of_own(&self) -> Vec<String> {
        let neutrals = self.scenario.groups.iter().filter(|group| group.side.is_none());
        let neutrals = neutrals.flat_map(|group| group.ids.clone().filter_map(|id| group.name_of(id)));
        self.seats.iter().map(|seat| seat.name.clone()).chain(neutrals).collect()
    }

    pub fn metrics(&self) -> Vec<Metric> {
        sparrer_world::all_metrics(&self.scenario)
    }

    pub fn metric_names(&self) -> Vec<String> {
        self.metrics().into_iter().map(|metric| metric.name).collect()
    }
}
