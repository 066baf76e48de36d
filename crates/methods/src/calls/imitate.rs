//! Fills a sketch's holes from recorded play, and leaves the champion and its report in a folder.

use super::answer::Answer;
use super::check::{check_role_or_scenario, find_role, names_a_world};
use super::host::Host;
use super::input::Input;
use super::staging::{registered_setup, side_for};
use crate::experiment::{Folder, POPULATION};
use crate::imitate::{Demos, Imitation, Lesson, Settings};
use crate::report;
use serde::{Deserialize, Serialize};
use sparrer_engine::cast;
use sparrer_engine::setup::{Setup, open_scenario};
use sparrer_engine::worlds;
use sparrer_files::{self as files, Document, Error, OutFolder, Result, Source};
use sparrer_lang::{Brain, Role};
use sparrer_view::{ImitationReport, counted};
use sparrer_world::{Seed, Side};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(deny_unknown_fields)]
pub struct Imitate {
    /// Our recordings (.jsonl, .csv), tables of your own (.csv), flights (.acmi, .pcap, .dislog), or folders of them
    #[cfg_attr(feature = "clap", arg(required = true, value_name = "DEMOS"))]
    pub demos: Vec<PathBuf>,
    /// The brain whose `evolve(...)` holes are filled
    #[cfg_attr(feature = "clap", arg(long, value_name = "SKETCH"))]
    pub brain: Input,
    /// A new or empty folder for the results [default: a new one under ./runs]
    #[cfg_attr(feature = "clap", arg(long, value_name = "DIR"))]
    pub out: Option<PathBuf>,
    /// The side or seat to copy [default: a game's player, or else the first side with the sketch's role]
    #[cfg_attr(feature = "clap", arg(long))]
    pub side: Option<String>,
    /// The scenario that was played [default: that of the first .jsonl, or else the built-in one]
    #[cfg_attr(feature = "clap", arg(long))]
    pub scenario: Option<String>,
    /// Or only the sketch's role: a built-in one, a role's table in a JSON file, or a world of your own
    #[cfg_attr(feature = "clap", arg(long, conflicts_with = "scenario"))]
    pub role: Option<String>,
    /// Override `repairs`, or a setting of `search`, `training`, `validation` or `tuning`
    #[cfg_attr(feature = "clap", arg(long, value_name = "KEY=VALUE"))]
    pub set: Vec<String>,
    /// Picks what is held out, and the search's own choices
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", default_value_t = 1, value_parser = super::staging::seeds()))]
    pub seed: u64,
}

#[derive(Serialize)]
pub struct Imitated {
    pub champion: String,
    pub report: String,
    pub agreement: f64,
    pub training_agreement: f64,
    pub situations: Situations,
    pub misses: Vec<String>,
    pub sensors_used: Vec<String>,
}

#[derive(Serialize)]
pub struct Situations {
    pub held_out: usize,
    pub training: usize,
}

pub fn imitate(request: &Imitate, host: &Host) -> Result<Answer<Imitated>> {
    check_role_or_scenario(&request.role, &request.scenario)?;
    if request.demos.is_empty() {
        return Err(Error::new("there is no demonstration to learn from"));
    }
    let stop = &host.stop;
    let (options, set): (Vec<String>, Vec<String>) =
        request.set.iter().cloned().partition(|given| given.starts_with("options."));
    let own_world = request.role.as_deref().filter(|role| names_a_world(role));
    let registered = registered_setup(request.scenario.as_deref().or(own_world), &options)?;
    let role = request.role.as_deref().filter(|_| registered.is_none()).map(find_role).transpose()?;
    let (source, sketch) = open_sketch(request, registered.as_ref(), role)?;
    let is_built_in =
        registered.is_none() && worlds::roles().iter().any(|role| role.table == sketch.role.table);
    source.check_has_holes(&sketch)?;
    let overrides = Document::from_flags("--set", if registered.is_some() { &set } else { &request.set })?;
    let mut settings: Settings = overrides.read()?;
    let out = request
        .out
        .clone()
        .unwrap_or_else(|| files::free_run_folder(&format!("imitate-seed{}", request.seed)));
    let seen_in = is_built_in.then(|| world(request, None, &sketch)).transpose()?;
    let insights = seen_in.as_ref().map(|setup| &*setup.scenario.insights);
    let demos = Demos::read(&request.demos, &sketch, request.side.as_deref(), insights.unwrap_or(&()), stop)?;
    let setup =
        is_built_in.then(|| world(request, demos.scenario.as_ref(), &sketch)).transpose()?.or(registered);
    let lesson = Lesson {
        source: &source,
        sketch: &sketch,
        demos: &demos,
        setup: setup.as_ref(),
        seed: Seed(request.seed),
    };
    lesson.narrow(&mut settings);
    settings.method.check(&sketch, &overrides)?;
    let (mut warnings, lacking) = (demos.warnings.clone(), lesson.lacking());
    if !lacking.is_empty() {
        warnings.push(format!(
            "the sketch reads what the demonstrations lack, so it is taken as not known: {}",
            lacking.join(", ")
        ));
    }
    warnings.extend(lesson.unjudged_rows());

    let folder = OutFolder::claim_empty(&out)?;
    let bar = host.listener.meter(0, settings.method.search.generations, "generations");
    let found = lesson.learn(&settings, stop, |stage, lineage| {
        bar.say(Some(lineage.history.len()), stage, Some(stage).filter(|_| lineage.history.len() == 1));
    })?;
    drop(bar);
    folder.fill(&results(&found, &settings, &warnings))?;

    let [champion, report] =
        [Folder::CHAMPION, Folder::REPORT].map(|name| out.join(name).display().to_string());
    let (held_out, training) = (&found.held_out, &found.training);
    let text = format!(
        "{}\nIt agrees in {:.1}% of {}, and in {:.1}% of the {} that it learned from.\nThe champion is {champion}\nOpen the report: {report}",
        found.champion.text,
        100.0 * held_out.agreement(),
        counted(held_out.situations, "held-out situation"),
        100.0 * training.agreement(),
        training.situations,
    );
    let imitated = Imitated {
        champion,
        report,
        agreement: held_out.agreement(),
        training_agreement: training.agreement(),
        situations: Situations { held_out: held_out.situations, training: training.situations },
        misses: held_out.misses.clone(),
        sensors_used: found.champion.sensors_used(),
    };
    Ok(Answer::new(imitated, text, warnings))
}

/// In a world of one's own it is cast as that world's brain. Elsewhere its role tells the world, if it has one.
fn open_sketch(
    Imitate { brain: given, side: whose, .. }: &Imitate,
    registered: Option<&Setup>,
    role: Option<Arc<Role>>,
) -> Result<(Arc<Source>, Arc<Brain>)> {
    let is_named = |side: &&Side| whose.as_ref().is_some_and(|it| it.split('.').next() == Some(&side.name));
    let Some(side) = registered
        .map(|setup| setup.scenario.sides().iter().find(is_named).unwrap_or_else(|| side_for(setup, given)))
    else {
        let source = given.open_brain(role.as_ref())?;
        return source
            .load_brain(&role.map_or_else(worlds::roles, |role| vec![role]))
            .map(|sketch| (source, Arc::new(sketch)));
    };
    let mut casting = Document::empty();
    casting.set(&format!("{}.brain", side.name), given.name.as_str().into(), &given.given_by("--brain"));
    cast::load(&casting, side, &side.name)
}

/// Only the world's own settings matter here, so its cast and any recorded opponents are left out.
fn world(request: &Imitate, recorded: Option<&toml::Table>, sketch: &Brain) -> Result<Setup> {
    let home = worlds::home_of(&sketch.role).0;
    let mut scenario = open_scenario(request.scenario.as_deref().unwrap_or(home.name))?;
    if let (None, Some(recorded)) = (&request.scenario, recorded) {
        scenario = Document::parse(&Source::named("the recording's scenario", &recorded.to_string()))?;
    }
    cast::split_off(&mut scenario, &home.usual_sides());
    scenario.remove("outside");
    scenario.remove(sparrer_files::VARY);
    let setup = Setup::with_sketches(&scenario)?;
    if setup.scenario.sides().iter().all(|side| side.role.name() != sketch.role.name()) {
        let message = format!("no side of this scenario has the sketch's role, `{}`", sketch.role.name());
        return Err(scenario.source.error(message));
    }
    Ok(setup)
}

/// The name and the text of each file.
fn results(found: &Imitation, settings: &Settings, warnings: &[String]) -> Vec<(String, String)> {
    let caption =
        "How often it differs, how far off its arguments are, and a little for each node; lower is better.";
    let report = ImitationReport {
        champion: &found.champion,
        training: &found.training,
        held_out: &found.held_out,
        curve: report::curve_of(&found.lineage, "Fitness by generation", caption.into()),
        warnings,
        settings: toml::to_string(settings).expect("settings are a table"),
    };
    let own = [
        (Folder::CHAMPION, found.champion.text.to_string()),
        (Folder::GENERATIONS, found.lineage.to_csv()),
        (Folder::REPORT, report.page()),
    ];
    let population = found
        .population
        .iter()
        .zip(1..)
        .map(|(text, number)| (format!("{POPULATION}/{number:02}.spar"), text.clone()));
    own.into_iter().map(|(name, text)| (name.into(), text)).chain(population).collect()
}
