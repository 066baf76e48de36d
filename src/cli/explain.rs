//! `sparrer explain`

use super::compare::report_file;
use super::host::Host;
use super::output::{Output, table};
use super::results::estimate_json;
use super::staging::{Staging, cast_player, custom_setup, seeds};
use clap::{Args, value_parser};
use serde_json::json;
use sparrer_engine::cast::Casting;
use sparrer_engine::evaluate::try_repeating;
use sparrer_engine::record::replay_of;
use sparrer_engine::setup::Setup;
use sparrer_engine::worlds;
use sparrer_files::library::Category;
use sparrer_files::{self as files, Error, Result, Source};
use sparrer_methods::compare::Metric;
use sparrer_methods::explain::Question;
use sparrer_view::{
    Explanation, Foresight, PartCost, SituationMap, counted, figure, summed_up, with_interval,
};
use sparrer_world::Seed;
use sparrer_world::stats::Summary;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Explain {
    /// A built-in name or a .spar file, with a tactic if wanted, as in `fighter@defensive`
    brain: String,
    /// A built-in name or a TOML file [default: `hunt` or `air`, by the brain's role]
    #[arg(long)]
    scenario: Option<String>,
    /// The side or seat that it plays [default: the first with its role]
    #[arg(long)]
    side: Option<String>,
    /// The brain of another side or seat
    #[arg(long = "brain", value_name = "SIDE=BRAIN")]
    others: Vec<String>,
    /// One of a brain's tactics; with no side, of the explained brain
    #[arg(long, value_name = "[SIDE=]NAME")]
    tactic: Vec<String>,
    /// Override a setting, or a param with `SIDE.param.NAME=VALUE`
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// On how many starts each part is taken away
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = value_parser!(u32).range(1..=100_000))]
    runs: u32,
    /// The metric in which parts are priced [default: `ticks`, or the side's `won`]
    #[arg(long, value_name = "NAME")]
    metric: Option<String>,
    /// Picks the starts
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = seeds())]
    seed: u64,
    /// Write a report, as one HTML file
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
}

pub fn explain(flags: &Explain, host: &Host) -> Result<Output> {
    let stop = &host.stop;
    let (mut setup, side) = stage(flags)?;
    setup.cluster.clone_from(&host.cluster);
    let metric = Metric::find(&setup, &side, flags.metric.as_deref()).map_err(Error::in_no_file)?;
    let report = flags.report.as_deref().map(|path| report_file(path, &setup.inputs())).transpose()?;
    try_repeating(&mut [&mut setup], 1, stop)?;
    let starts = setup.test_starts(Seed(flags.seed), flags.runs as usize);
    host.note(&format!("playing {} without each of its parts", counted(starts.len(), "start")));
    let found = sparrer_methods::explain::explain(
        &Question { setup: &setup, side: &side, metric: &metric, starts: &starts, sketch: None },
        stop,
    )?;

    let mut text = in_words(&found);
    text.extend(found.foresight.as_ref().map(foresight_in_words));
    if let (Some(file), Some(path)) = (report, &flags.report) {
        let (replay, _) = replay_of(files::label(&flags.brain), &setup, starts[0], stop)?;
        file.finish_with(&found.page(files::label(&flags.brain), files::label(&setup.name), &replay))?;
        text += &format!("\nwrote {}", path.display());
    }
    let part = |part: &PartCost| {
        let PartCost { kind, name, change, changed_starts, .. } = part;
        json!({
            "kind": kind,
            "name": name,
            "change": change.mean(),
            "ci95": change.paired().map(Summary::ci95),
            "interval": change.interval(),
            "changed_starts": changed_starts,
            "verdict": found.verdict(part),
        })
    };
    let json = json!({
        "scenario": setup.name,
        "side": side,
        "seed": flags.seed,
        "simplified": found.simplified.text,
        "nodes": found.nodes[0],
        "simplified_nodes": found.nodes[1],
        "sensors_used": found.sensors_used,
        "metric": found.metric.name,
        "mean": found.whole.mean,
        "ci95": found.whole.ci95(),
        "interval": found.whole.interval(),
        "parts": found.parts.iter().map(part).collect::<Vec<_>>(),
        "maps": found.maps,
        "predictions": found.foresight.as_ref().map(foresight_as_json),
        "repeatable": setup.is_repeatable,
        "retries": setup.retries(),
        "warnings": found.warnings,
    });
    Ok(Output { text, json })
}

fn stage(flags: &Explain) -> Result<(Setup, String)> {
    let (usual_scenario, usual_side) = match custom_setup(flags.scenario.as_deref(), &flags.set)? {
        Some(setup) => ("", setup.scenario.sides()[0].name.clone()),
        None => {
            let brain = Source::open(
                Category::Brain,
                Casting::of_player(None, &flags.brain).brain.unwrap_or_default(),
                Path::new(""),
            )?
            .load_brain(&worlds::roles())?;
            let (world, side) = worlds::home_of(&brain.role);
            (world.name, side)
        }
    };
    let side = flags.side.as_deref().unwrap_or(&usual_side);
    if let Some(given) =
        flags.others.iter().find(|given| given.split_once('=').is_none_or(|(other, _)| other == side))
    {
        return Err(Error::new(format!(
            "`--brain {given}` must name a side other than `{side}`, which the explained brain plays"
        )));
    }
    let tactic = |given: &String| if given.contains('=') { given.clone() } else { format!("{side}={given}") };
    let staging = Staging {
        scenario: flags.scenario.clone().unwrap_or(usual_scenario.into()),
        brain: flags.others.clone(),
        tactic: flags.tactic.iter().map(tactic).collect(),
        set: flags.set.clone(),
        seed: flags.seed,
    };
    let mut scenario = staging.scenario()?;
    cast_player(&mut scenario, side, &flags.brain, "BRAIN").map_err(|error| {
        if flags.side.is_some() {
            error
        } else {
            error.help(format!("this brain plays in `{usual_scenario}`"))
        }
    })?;
    let setup = Setup::new(&scenario)?;
    Ok((setup, side.into()))
}

fn in_words(found: &Explanation) -> String {
    const LONGEST_NAME: usize = 56;
    let [long, short] = found.nodes;
    let mut text = format!(
        "Simplified, from {} to {short}:\n\n{}\n\n",
        counted(long, "node"),
        found.simplified.text.trim_end()
    );
    text += &format!("{}\n\n", found.sensors_in_words());
    let cut = |name: &str| {
        if name.chars().count() > LONGEST_NAME {
            name.chars().take(LONGEST_NAME - 3).chain("...".chars()).collect()
        } else {
            name.into()
        }
    };
    let rows = found.parts.iter().map(|part| {
        vec![
            cut(&part.name),
            part.kind.removal().into(),
            found.verdict(part).into(),
            with_interval(part.change.mean(), part.change.interval()),
        ]
    });
    let (metric, whole, starts) =
        (&found.metric.name, summed_up(&found.whole), counted(found.starts, "start"));
    text += &format!(
        "Mean {metric} on {starts} is {whole}. Without a part, it changes by:\n{}\n",
        table(rows, 3)
    );
    text.extend(found.maps.iter().map(in_letters));
    text
}

fn foresight_in_words(found: &Foresight) -> String {
    let rows = [Foresight::HEADING.map(str::to_lowercase)].into_iter().chain(found.rows());
    format!("\n{}\n{}\n", found.in_words(), table(rows.map(Vec::from), 1))
}

fn foresight_as_json(found: &Foresight) -> serde_json::Value {
    let share = |share: &Summary| estimate_json(share, serde_json::Value::Null);
    let goals = found
        .goals
        .iter()
        .map(|(goal, count)| json!({ "goal": goal, "cases": count.cases, "right": count.right }));
    json!({
        "right": share(&found.right),
        "commonest": found.commonest,
        "guessed": share(&found.guessed),
        "gain": share(&found.gain),
        "goals": goals.collect::<Vec<_>>(),
    })
}

fn in_letters(map: &SituationMap) -> String {
    let letter = |action: usize| char::from(b'A' + (action % 26) as u8);
    let mut grid = vec![vec![' '; map.x.cells]; map.y.cells];
    map.cells.iter().for_each(|cell| grid[cell.row][cell.column] = letter(cell.action));
    let rows: String =
        grid.iter().rev().map(|row| format!("  |{}\n", String::from_iter(row).trim_end())).collect();
    let [x, y] = [&map.x, &map.y]
        .map(|axis| format!("{}, {} to {}", axis.label, figure(axis.ends[0]), figure(axis.ends[1])));
    let key: Vec<String> = map.shown().map(|(index, name)| format!("{} {name}", letter(index))).collect();
    format!(
        "\n{}: {}\n  up: {y}\n{rows}  +{}\n  across: {x}\n",
        map.title,
        key.join(", "),
        "-".repeat(map.x.cells)
    )
}
