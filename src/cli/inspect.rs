//! `sparrer inspect`

use super::output::{Output, note, table};
use clap::Args;
use serde_json::{Value, json};
use sparrer_files::{Error, Result, Stop};
use sparrer_interop::{Object, Summary};
use sparrer_view::counted;
use std::path::PathBuf;

const MOST_LISTED: usize = 40;

#[derive(Args)]
pub struct Inspect {
    /// Our .jsonl; ACMI, as text or zipped; or DIS in a pcap, a pcapng, a .dislog or a file of one datagram
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The exercise to take from captured DIS [default: the busiest]
    #[arg(long, value_name = "N")]
    exercise: Option<u8>,
}

/// Of several files, one that cannot be read does not keep the others from being summed up.
pub fn inspect(flags: &Inspect, stop: &Stop) -> Result<Output> {
    let mut warnings = Vec::new();
    let outputs = flags.files.iter().map(|path| {
        let (summary, name) =
            (sparrer_methods::inspect::inspect(path, flags.exercise, stop)?, path.display().to_string());
        warnings.extend(summary.warnings.iter().map(|warning| format!("{name}: {warning}")));
        Ok(Output { text: in_words(&name, &summary), json: to_json(&name, &summary) })
    });
    let mut outputs: Vec<Result<Output>> = outputs.collect();
    if outputs.len() == 1 {
        return outputs.remove(0);
    }
    outputs.iter().filter_map(|output| output.as_ref().err()).for_each(|error| note(&error.render(false)));
    let errors: Vec<Value> =
        outputs.iter().filter_map(|output| output.as_ref().err()).flat_map(Error::to_json).collect();
    let (texts, files): (Vec<String>, Vec<Value>) =
        outputs.into_iter().flatten().map(|output| (output.text, output.json)).unzip();
    let json = if errors.is_empty() {
        json!({ "files": files, "warnings": warnings })
    } else {
        json!({ "files": files, "errors": errors, "warnings": warnings })
    };
    Ok(Output { text: texts.join("\n"), json })
}

fn to_json(name: &str, summary: &Summary) -> Value {
    json!({
        "file": name,
        "kind": summary.kind,
        "description": summary.format,
        "objects": summary.objects.len(),
        "frames": summary.frames,
        "duration_s": summary.duration(),
        "first_s": summary.times.map(|times| times[0]),
        "last_s": summary.times.map(|times| times[1]),
        "counts": summary.counts,
        "properties": summary.properties,
        "warnings": summary.warnings,
        "list": summary.objects,
    })
}

/// A recording's text must not reach the terminal as anything but text.
fn plain(text: &str) -> String {
    text.chars().take(60).map(|c| if c.is_control() { ' ' } else { c }).collect()
}

fn in_words(name: &str, summary: &Summary) -> String {
    let Summary { format, objects, frames, counts, properties, .. } = summary;
    let unit = if properties.get("world").is_some_and(|world| world == "hunt") { "ticks" } else { "s" };
    let mut text = format!(
        "{name}: {}\n{}, {}, {} {unit}\n",
        plain(format),
        counted(objects.len(), "object"),
        counted(*frames as usize, "frame"),
        summary.duration()
    );
    let named = ["Title", "DataSource", "world", "seed", "digest"]
        .into_iter()
        .filter_map(|key| Some(vec![key.into(), plain(properties.get(key)?)]));
    text += &table(named.chain(counts.iter().map(|(what, count)| vec![what.clone(), count.to_string()])), 2);
    let row = |object: &Object| {
        let place = object.position.map(|at| {
            [format!("{:.6}", at.latitude), format!("{:.6}", at.longitude), format!("{:.1}", at.altitude)]
        });
        let class =
            format!("{:?}{}", object.class, if object.class_is_guessed { "?" } else { "" }).to_lowercase();
        [plain(&object.id), plain(&object.name), class, plain(&object.side)]
            .into_iter()
            .chain(place.into_iter().flatten())
            .collect()
    };
    let heading =
        ["id", "name", "class", "side", "last latitude", "longitude", "metres up"].map(String::from);
    let heading =
        heading[..if objects.iter().any(|object| object.position.is_some()) { 7 } else { 4 }].to_vec();
    if !objects.is_empty() {
        text += &format!(
            "\n\n{}",
            table([heading].into_iter().chain(objects.iter().take(MOST_LISTED).map(row)), 4)
        );
    }
    text.extend(
        objects
            .len()
            .checked_sub(MOST_LISTED + 1)
            .map(|more| format!("\nand {} more, which --json lists", more + 1)),
    );
    text + "\n"
}
