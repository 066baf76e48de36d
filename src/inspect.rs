//! Sums up any recording, without holding it in memory.

use crate::FORMAT;
use crate::error::{Error, Result};
use crate::evaluate::Stop;
use crate::files::each_line;
use serde::Deserialize;
use serde_json::Value;
use sparrer_interop::{Class, Object, Summary};
use sparrer_sim::{Entity, Event, Shape};
use std::collections::HashSet;
use std::io::Read;
use std::path::Path;

pub fn inspect(path: &Path, stop: &Stop) -> Result<Summary> {
    let mut start = Vec::new();
    // If it cannot be read, the reader will say why.
    let _ = std::fs::File::open(path).and_then(|file| file.take(64).read_to_end(&mut start));
    match String::from_utf8_lossy(&start).trim_start_matches('\u{feff}').trim_start() {
        text if text.starts_with('{') => of_ours(path, stop),
        text if text.starts_with("<!DOCTYPE") || text.starts_with("tick,") => {
            Err(Error::about(path, "a page or a table holds too little to sum up")
                .help("record the run as .jsonl or .acmi"))
        }
        _ => crate::outside::read(path, stop, &mut |_| Ok(())),
    }
}

#[derive(Deserialize)]
struct Frame {
    time: Option<f64>,
    #[serde(default)]
    entities: Vec<Entity>,
    #[serde(default)]
    events: Vec<Event>,
    digest: Option<String>,
}

fn of_ours(path: &Path, stop: &Stop) -> Result<Summary> {
    let (mut summary, mut header, mut seen) = (Summary::default(), Value::Null, HashSet::new());
    summary.counts.insert("events".into(), 0);
    let cut = each_line(path, stop, |line, _| {
        if header.is_null() {
            header = serde_json::from_slice(line)?;
            return Ok(match header["format"].as_u64().filter(|_| header["kind"] == "header") {
                Some(format) if format <= FORMAT.into() => Ok(()),
                Some(format) => {
                    Err(format!("this recording has format {format}, but this release reads format {FORMAT}"))
                }
                None => Err("this is not the header of a recording".into()),
            });
        }
        let frame: Frame = serde_json::from_slice(line)?;
        frame.time.inspect(|time| summary.add_frame(*time));
        frame.events.iter().for_each(|_| summary.count("events"));
        summary.properties.extend(frame.digest.map(|digest| ("digest".into(), digest)));
        let mut new =
            frame.entities.iter().filter(|entity| entity.shape != Shape::Herd && seen.insert(entity.id));
        Ok(new.try_for_each(|entity| summary.add_object(object(entity, &header)).map(drop)))
    })?;
    if header.is_null() {
        return Err(Error::about(path, "this recording ends within its header"));
    }
    let lacks_result = !summary.properties.contains_key("digest");
    summary
        .warnings
        .extend(cut.or(lacks_result.then(|| "the recording is cut short: it has no result".into())));
    summary.format = format!("Sparrer {}", header["format"]);
    summary.properties.insert("seed".into(), header["seed"].to_string());
    summary
        .properties
        .insert("world".into(), header["backdrop"]["world"].as_str().unwrap_or_default().into());
    Ok(summary)
}

fn object(entity: &Entity, header: &Value) -> Object {
    let text = |value: &Value| value.as_str().map(String::from);
    let class = match entity.shape {
        Shape::Aircraft => Class::Aircraft,
        Shape::Missile => Class::Weapon,
        _ => Class::Other,
    };
    Object {
        id: entity.id.to_string(),
        name: text(&header["seats"][entity.id as usize]["seat"])
            .unwrap_or_else(|| format!("{:?}", entity.shape).to_lowercase()),
        side: entity
            .side
            .and_then(|side| text(&header["sides"][usize::from(side)]["name"]))
            .unwrap_or_default(),
        class,
        ..Object::default()
    }
}
