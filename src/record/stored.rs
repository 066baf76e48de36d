//! Reads a `.jsonl` recording back. Its header alone sets the run up again, with no other file.

use crate::FORMAT;
use crate::built_in::Category;
use crate::error::{Error, Result};
use crate::evaluate::Stop;
use crate::files;
use crate::live::{Player, Script};
use crate::run::play_script;
use crate::settings::Document;
use crate::setup::Setup;
use crate::source::{Shelf, Source};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use sparrer_lang::{Diagnostic, RoleTable, Span};
use sparrer_sim::{Backdrop, Entity, Event, News, Seed, Trace};
use std::collections::BTreeMap;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

const MOST_BYTES: usize = 512 << 20;

#[derive(Deserialize)]
pub struct Header {
    pub seed: Seed,
    scenario: toml::Table,
    pub backdrop: Backdrop,
    pub sides: Vec<StoredSide>,
    pub seats: Vec<StoredSeat>,
    brains: BTreeMap<String, String>,
    pub player: Option<Player>,
}

#[derive(Deserialize)]
pub struct StoredSide {
    pub name: String,
    pub role: RoleTable,
}

#[derive(Deserialize)]
pub struct StoredSeat {
    pub seat: String,
    pub brain: String,
    pub tactic: String,
}

#[derive(Deserialize)]
pub struct StoredFrame {
    pub tick: u64,
    pub time: f64,
    pub entities: Vec<Entity>,
    pub events: Vec<Event>,
    pub seats: Vec<StoredUpdate>,
}

#[derive(Deserialize)]
pub struct StoredUpdate {
    pub seat: String,
    /// `None` is NaN. A seat that has just gone has no readings.
    pub readings: Option<Vec<Option<f64>>>,
    #[serde(default)]
    pub lists: Vec<[usize; 2]>,
    pub trace: Trace,
}

pub struct Stored {
    source: Arc<Source>,
    /// Where each line that is not blank lies in the text: the header's, the frames', and any result's.
    lines: Vec<Range<usize>>,
    pub header: Header,
    /// `None` if the recording was cut short.
    pub result: Option<Value>,
}

/// The start of a recording's text, without reading the rest. It holds the whole header unless that is very long.
pub fn first_line(path: &Path) -> Option<String> {
    let mut bytes = Vec::new();
    std::fs::File::open(path).ok()?.take(1 << 20).read_to_end(&mut bytes).ok()?;
    encoding_rs::UTF_8.decode(&bytes).0.lines().find(|line| !line.trim().is_empty()).map(String::from)
}

fn parse<T: DeserializeOwned>(source: &Arc<Source>, line: &Range<usize>, what: &str) -> Result<T> {
    serde_json::from_str(&source.text[line.clone()]).map_err(|error| {
        let cause = error.to_string();
        at_line(
            source,
            line,
            format!("this is not {what}: {}", cause.split(" at line ").next().unwrap_or(&cause)),
        )
    })
}

/// The error holds the line's number, but not the text, in which one line can be megabytes long.
fn at_line(source: &Source, line: &Range<usize>, message: String) -> Error {
    let breaks = "\n".repeat(source.text[..line.start].matches('\n').count());
    let place = Span::new(breaks.len(), breaks.len());
    Error::within(&Source::named(&source.name, &breaks), Diagnostic::at(place, message))
}

impl Stored {
    pub fn read(path: &Path, name: &str) -> Result<Stored> {
        let text = files::read_text(path, MOST_BYTES)?;
        let source = Source::holding(name, text);
        let mut end = 0;
        let lines = source.text.split_inclusive(['\n', '\r']).filter_map(|line| {
            end += line.len();
            let line = line.trim_start_matches('\u{feff}');
            (!line.trim().is_empty()).then(|| end - line.len()..end)
        });
        let mut lines: Vec<Range<usize>> = lines.collect();
        let first = lines.first().ok_or_else(|| Error::about(Path::new(name), "this recording is empty"))?;
        let header: Value = parse(&source, first, "a recording's header")?;
        if let Some(format) = header["format"].as_u64().filter(|format| *format > FORMAT.into()) {
            let message =
                format!("this recording has format {format}, but this release reads format {FORMAT}");
            return Err(at_line(&source, first, message).help("open it with a newer Sparrer"));
        }
        let header = parse(&source, first, "a recording's header")?;
        let last = parse::<Value>(&source, &lines[lines.len() - 1], "JSON").ok();
        if last.as_ref().is_none_or(|last| last["kind"] == "result") {
            lines.pop();
        }
        Ok(Stored { source, lines, header, result: last.filter(|last| last["kind"] == "result") })
    }

    pub fn name(&self) -> &str {
        &self.source.name
    }

    pub fn frames(&self) -> usize {
        self.lines.len().saturating_sub(1)
    }

    pub fn frame(&self, index: usize) -> Result<StoredFrame> {
        parse(&self.source, &self.lines[index + 1], "a frame")
    }

    pub fn fault(&self, frame: usize, message: String) -> Error {
        at_line(&self.source, &self.lines[frame + 1], message)
    }

    pub fn staging(&self) -> Result<(Setup, Script)> {
        #[derive(Deserialize)]
        struct Heard {
            tick: u64,
            news: Option<Arc<[News]>>,
        }
        let mut script: Script = parse(&self.source, &self.lines[0], "a recording's header")?;
        for line in
            self.lines[1..].iter().filter(|line| self.source.text[(*line).clone()].contains("\"news\""))
        {
            let Heard { tick, news } = parse(&self.source, line, "a frame")?;
            script.news.extend(news.map(|news| (tick, news)));
        }
        let mut setup = self.header.setup()?;
        setup.name = self.name().into();
        script.check(&setup)?;
        Ok((setup, script))
    }

    /// The run that it records, if this release gives the very same states.
    pub fn reproduce(&self, stop: &Stop) -> Result<(Setup, Script)> {
        let result = self.result.as_ref().ok_or_else(|| Error::new("it was cut short"))?;
        let (setup, script) = self.staging()?;
        // It need not go on past the recorded end to be found different.
        let bounded = Script { last_tick: result["ticks"].as_u64().or(Some(0)), ..script.clone() };
        if result["digest"]
            != play_script(&setup, self.header.seed, &bounded, &mut [], stop)?.digest.to_string()
        {
            return Err(Error::new("this release plays it differently"));
        }
        Ok((setup, script))
    }
}

impl Header {
    fn setup(&self) -> Result<Setup> {
        let shelf = Arc::new(Brains(self.brains.clone()));
        let source = Source::on_shelf("the header", "", None, shelf);
        let mut scenario = Document::parse(&source)?;
        scenario.table.clone_from(&self.scenario);
        for side in &self.sides {
            let shared = format!("{}.brain", side.name);
            let seats = self.seats.iter().filter(|seat| seat.seat.split('.').next() == Some(&side.name));
            let keys: Vec<(String, &String)> =
                seats.map(|seat| (format!("{}.brain", seat.seat), &seat.brain)).collect();
            // The side's own brain is stored only if a seat plays it.
            scenario.remove(&shared);
            for (own, brain) in keys {
                let has_own = scenario.get(&own).is_some();
                if has_own {
                    scenario.set(&own, brain.as_str().into(), &source);
                }
                if !has_own || scenario.get(&shared).is_none() {
                    scenario.set(&shared, brain.as_str().into(), &source);
                }
            }
        }
        Setup::new(&scenario)
    }
}

#[derive(Debug)]
struct Brains(BTreeMap<String, String>);

impl Shelf for Brains {
    fn locate(&self, path: &Path) -> Result<std::path::PathBuf> {
        Err(Error::about(path, "a recording holds no folder"))
    }

    fn open(self: Arc<Self>, _: Category, name: &str, _: &Path) -> Result<Arc<Source>> {
        let text = self.0.get(name).ok_or_else(|| Error::new(format!("it does not hold `{name}`")))?;
        Ok(Source::on_shelf(name, text, None, self.clone()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    /// Whether or not this release gives the same states, the header must set the same run up.
    #[test]
    fn a_script_of_format_1_reads_as_it_was_written() {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1/tuned-game.jsonl");
        let (setup, script) = Stored::read(&path, "old").unwrap().staging().unwrap();
        let header: Value = serde_json::from_str(&first_line(&path).unwrap()).unwrap();
        assert_eq!((setup.seats[1].source.name.as_str(), script.changes.len()), ("walker.spar", 3));
        assert_eq!(
            json!(script),
            json!({ "player": header["player"], "changes": header["changes"], "last_tick": 3 })
        );
    }
}
