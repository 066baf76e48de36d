//! Sums up recordings: ours, ACMI and captured DIS.

use super::answer::{Answer, table};
use super::host::Host;
use serde::{Deserialize, Serialize};
use sparrer_engine::worlds;
use sparrer_files::{Error, Result};
use sparrer_interop::{Object, Summary};
use sparrer_view::counted;
use std::path::PathBuf;

const MOST_LISTED: usize = 40;

#[derive(Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(deny_unknown_fields)]
pub struct Inspect {
    /// Our .jsonl; ACMI, as text or zipped; or DIS in a pcap, a pcapng, a .dislog or a file of one datagram
    #[cfg_attr(feature = "clap", arg(required = true, value_name = "FILE"))]
    pub files: Vec<PathBuf>,
    /// The exercise to take from captured DIS [default: the busiest]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub exercise: Option<u8>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Inspected {
    One(Box<Recording>),
    Several { files: Vec<Answer<Recording>> },
}

#[derive(Serialize)]
pub struct Recording {
    pub file: String,
    pub objects: usize,
    pub duration_s: f64,
    pub first_s: Option<f64>,
    pub last_s: Option<f64>,
    #[serde(flatten)]
    pub summary: Summary,
}

/// Of several files, one that cannot be read does not keep the others from being summed up.
pub fn inspect(request: &Inspect, host: &Host) -> Result<Answer<Inspected>> {
    let one = |path: &PathBuf| {
        let summary = crate::inspect::inspect(path, request.exercise, &host.stop);
        summary.map(|summary| answer(path.display().to_string(), summary))
    };
    if let [path] = &request.files[..] {
        return Ok(one(path)?.map(|found| Inspected::One(found.into())));
    }
    let (mut files, mut warnings, mut failures) = (Vec::new(), Vec::new(), Vec::new());
    for read in request.files.iter().map(one) {
        let Ok(file) = read.map_err(|error| failures.push(error)) else { continue };
        warnings.extend(file.warnings.iter().map(|warning| format!("{}: {warning}", file.found.file)));
        files.push(file);
    }
    let text = files.iter().map(|file| file.text.as_str()).collect::<Vec<_>>().join("\n");
    failures.iter().for_each(|error| host.listener.note(&error.render(false)));
    let errors = failures.iter().flat_map(Error::to_json).collect();
    Ok(Answer { errors, ..Answer::new(Inspected::Several { files }, text, warnings) })
}

fn answer(file: String, summary: Summary) -> Answer<Recording> {
    let (text, warnings) = (in_words(&file, &summary), summary.warnings.clone());
    let (first_s, last_s) = summary.times.map(|[first, last]| (first, last)).unzip();
    let (objects, duration_s) = (summary.objects.len(), summary.duration());
    Answer::new(Recording { file, objects, duration_s, first_s, last_s, summary }, text, warnings)
}

fn plain(text: &str) -> String {
    super::answer::plain(text).chars().take(60).collect()
}

fn in_words(name: &str, summary: &Summary) -> String {
    let Summary { format, objects, frames, counts, properties, .. } = summary;
    let world = properties.get("world").and_then(|name| worlds::find(name)).filter(|world| world.is_built_in);
    let roles = world.map(|world| world.usual_roles()).unwrap_or_default();
    let counts_ticks =
        roles.iter().flat_map(|(_, role)| &role.units).any(|unit| unit.name == "tick" && unit.scale == 1.0);
    let unit = if counts_ticks { "ticks" } else { "s" };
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
