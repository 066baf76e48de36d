//! `sparrer evolve`

use super::host::{Host, Meter};
use super::output::{Output, table};
use super::results::{estimate_json, paired_json, results_json, results_table};
use super::staging::seeds;
use clap::Args;
use serde_json::{Value, json};
use sparrer_files::library::Category;
use sparrer_files::{Document, Error, Result, Source};
use sparrer_methods::experiment::{self, Experiment, Finished, Folder, Progress, RivalResult};
use sparrer_view::{Form, counted, figure, summed_up};
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Evolve {
    /// A built-in name or a TOML file [default: `hunt`, or the one that is resumed]
    experiment: Option<String>,
    /// The brain whose `evolve(...)` holes are filled
    #[arg(long, value_name = "SKETCH")]
    brain: Option<String>,
    /// Begin with this brain, or with those in a folder that `imitate` or `evolve` wrote
    #[arg(long, value_name = "BRAIN or DIR")]
    from: Vec<String>,
    /// A new or empty folder for the results [default: a new one under ./runs]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Go on from the folder's checkpoint
    #[arg(long)]
    resume: bool,
    /// Play the episodes on this Dask scheduler's workers; the result is the same. It needs the Python package
    #[arg(long, value_name = "ADDRESS")]
    dask: Option<String>,
    /// Override a setting of the experiment or of its scenario
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Picks the first population, the breeding and the starts [default: the experiment's]
    #[arg(long, value_name = "N", value_parser = seeds())]
    seed: Option<u64>,
}

pub fn evolve(flags: &Evolve, host: &Host) -> Result<Output> {
    let stop = &host.stop;
    let mut experiment = load(flags)?;
    experiment.play_on(&host.cluster(flags.dask.as_deref())?);
    experiment.try_world(stop)?;
    let path = flags.out.clone().unwrap_or_else(|| Folder::default_path(&experiment, flags.resume));
    let (folder, state) = Folder::open(&path, &experiment, flags.resume)?;
    let search = &experiment.settings.method.search;
    host.note(&match state.lineage.history.len() {
        done @ 1.. => {
            format!("resuming in {}, after {done} of {} generations", path.display(), search.generations)
        }
        0 if flags.resume => {
            format!("there is no checkpoint, so the search starts afresh in {}", path.display())
        }
        0 => format!(
            "evolving {} for {} in {}",
            counted(search.population, "brain"),
            counted(search.generations, "generation"),
            path.display()
        ),
    });
    let bar = host.meter(state.lineage.history.len(), search.generations, "generations");
    let finished = experiment::evolve(&experiment, &folder, state, stop, |progress| show(&bar, progress));
    drop(bar);
    let resume_hint =
        |error: Error| error.help(format!("to go on: sparrer evolve --resume --out {}", path.display()));
    let finished = finished
        .map_err(|error| if error.diagnostics[0].help.is_none() { resume_hint(error) } else { error })?;

    let (champion, report) = (&finished.champion.source.name, finished.report.display().to_string());
    let (state, held_out) = (&finished.state, &finished.held_out);
    let text = format!(
        "{}\nOn starts that the search never saw:\n{}{}\nThe champion is {champion}\nOpen the report: {report}",
        finished.champion.source.text,
        results_table(held_out),
        finished.rival.as_ref().map(rival_text).unwrap_or_default() + &front_text(&finished),
    );
    let form = |form: &Form| {
        let Form { path, nodes, fitness, metric, is_on_front, .. } = form;
        estimate_json(
            metric,
            json!({ "path": path, "nodes": nodes, "fitness": fitness.mean, "on_front": is_on_front }),
        )
    };
    let json = json!({
        "champion": champion,
        "report": report,
        "summary": held_out.standings().sentences().join(" "),
        "seats": held_out.seats(),
        "generations": state.lineage.history.len(),
        "evaluations": state.evaluations,
        "ticks": state.ticks,
        "seconds": state.seconds,
        "best_fitness": state.lineage.history.iter().map(|generation| generation.best_fitness).collect::<Vec<_>>(),
        "nan_fitness": state.lineage.history.iter().map(|generation| generation.not_a_number).sum::<usize>(),
        "sensors_used": finished.explanation.sensors_used,
        "tuning_fitness": state.lineage.tuning.iter().map(|step| step.median_fitness).collect::<Vec<_>>(),
        "fitness_parts": finished.parts,
        "front": finished.front.iter().map(form).collect::<Vec<_>>(),
        "rival": finished.rival.as_ref().map(rival_json),
        "held_out": results_json(held_out),
        "paired": paired_json(held_out),
        "repeatable": held_out.is_repeatable(),
        "retries": experiment.judging.retries(),
        "warnings": finished.warnings,
    });
    Ok(Output { text, json })
}

fn front_text(finished: &Finished) -> String {
    let shorter = finished.front[1..].iter().filter(|form| form.is_on_front);
    let rows: Vec<_> = shorter.map(|form| vec![form.path.clone(), summed_up(&form.metric)]).collect();
    if rows.is_empty() {
        String::new()
    } else {
        format!("\nShorter forms, with their {}:\n{}\n", finished.held_out.metric.name, table(rows, 1))
    }
}

fn rival_text(RivalResult { champion, held_out, cross_play }: &RivalResult) -> String {
    let [own, rival] = [0, 1].map(|side| cross_play.progress_in_words(side));
    format!(
        "Both faced the rival, {}. Against the champion:\n{}\n{own}\n{rival}\n",
        champion.source.name,
        results_table(held_out)
    )
}

fn rival_json(RivalResult { champion, held_out, cross_play }: &RivalResult) -> Value {
    json!({
        "champion": champion.source.name,
        "held_out": results_json(held_out),
        "cross_play": {
            "sides": cross_play.sides,
            "rows": cross_play.players[0],
            "columns": cross_play.players[1],
            "fitness": cross_play.means(),
            "progress": [cross_play.progress(0), cross_play.progress(1)],
        },
    })
}

fn load(flags: &Evolve) -> Result<Experiment> {
    let resumed = flags.out.as_ref().filter(|_| flags.resume).map(|folder| folder.join(Folder::EXPERIMENT));
    let source = match (&flags.experiment, resumed.filter(|path| path.exists())) {
        (None, Some(path)) => Source::read(&path)?,
        (name, _) => Source::open(Category::Experiment, name.as_deref().unwrap_or("hunt"), Path::new(""))?,
    };
    let mut overrides = Document::from_flags("--set", &flags.set)?;
    if let Some(brain) = &flags.brain {
        if let Some((side, name)) = brain.split_once('=').filter(|_| !Path::new(brain).exists()) {
            let error = Error::new("here `--brain` names the sketch, and takes no side");
            return Err(error.help(format!("to cast another side: --set {side}.brain={name}")));
        }
        overrides.set("brain", brain.as_str().into(), &Source::named("--brain", brain));
    }
    if !flags.from.is_empty() {
        overrides.set(
            "first_population",
            flags.from.clone().into(),
            &Source::named("--from", &flags.from.join(" ")),
        );
    }
    if let Some(seed) = flags.seed {
        overrides.set("seed", seed.cast_signed().into(), &Source::named("--seed", &seed.to_string()));
    }
    Experiment::load(&source, &overrides)
}

fn show(bar: &Meter, progress: Progress) {
    let (prefix, message) = match progress {
        Progress::Evolved(history) => {
            bar.set(history.len());
            let last = &history[history.len() - 1];
            let mut message =
                format!("best fitness {}, {}", figure(last.best_fitness), counted(last.best_nodes, "node"));
            if last.best_breaches > 0.0 {
                message += &format!(", {} breaches in an episode", figure(last.best_breaches));
            }
            (format!("generation {}/{}: ", history.len(), bar.length()), message)
        }
        Progress::Validating => (String::new(), "picking the champion".into()),
        Progress::Tuned(done, all, median) => {
            (String::new(), format!("tuning {done}/{all}: median fitness {}", figure(median)))
        }
        Progress::Shortening => (String::new(), "looking for shorter forms".into()),
        Progress::Testing => (String::new(), "testing and explaining it on unseen starts".into()),
    };
    bar.say(&message, Some(&(prefix + &message)));
}
