//! Reads ACMI line by line, keeping only each object's latest state.

use super::FILE_TYPE;
use super::lines::{Lines, properties};
use crate::{Change, Class, Fault, Geodetic, Object, Summary};
use std::collections::{BTreeMap, HashMap};
use std::io::{BufRead, BufReader, Read, Seek};

const MOST_UNPACKED_BYTES: u64 = 1 << 30;
/// Of one object. Further ones are not kept.
const MOST_PROPERTIES: usize = 256;
const LONGEST_VALUE: usize = 16 << 10;
/// Of all objects' properties, each of which takes some room beside its text.
const MOST_KEPT_BYTES: usize = 256 << 20;
const BYTES_OF_A_PROPERTY: usize = 128;

type Watch<'a> = &'a mut dyn FnMut(Change) -> Result<(), String>;

pub fn read_zip(file: impl Read + Seek, watch: Watch) -> Result<Summary, Fault> {
    let damaged =
        |error: &dyn std::fmt::Display| Fault::new(format!("this zip is damaged or cut short: {error}"));
    let too_large =
        || Fault::new(format!("this zip unpacks to more than the limit of {} GB", MOST_UNPACKED_BYTES >> 30));
    let mut archive = zip::ZipArchive::new(file).map_err(|error| damaged(&error))?;
    let is_recording = |name: &str| name.to_lowercase().ends_with(".acmi") && !name.starts_with("__MACOSX");
    let index = (0..archive.len()).find(|index| {
        archive.name_for_index(*index).is_some_and(|name| name.is_ok_and(|name| is_recording(&name)))
    });
    let entry = archive.by_index(index.unwrap_or(0)).map_err(|error| damaged(&error))?;
    if entry.size() > MOST_UNPACKED_BYTES {
        return Err(too_large());
    }
    // Its header may understate the size.
    let mut unpacked = entry.take(MOST_UNPACKED_BYTES + 1);
    match read(BufReader::with_capacity(1 << 16, &mut unpacked), watch) {
        _ if unpacked.limit() == 0 => Err(too_large()),
        Err(Fault { line: None, message }) => Err(damaged(&message)),
        summary => {
            summary.map(|summary| Summary { format: format!("{}, zipped", summary.format), ..summary })
        }
    }
}

pub fn read(source: impl BufRead, watch: Watch) -> Result<Summary, Fault> {
    let (mut lines, mut scene) = (Lines::new(source), Scene::default());
    let mut header = [FILE_TYPE, "FileVersion=2."].into_iter();
    scene.summary.counts = ["events", "removals"].map(|what| (what.into(), 0)).into();
    while lines.advance()? {
        let text = lines.text();
        let line = text.trim_start_matches('\u{feff}').trim_matches([' ', '\t', '\u{1a}']);
        if line.is_empty() || line.starts_with("//") {
            continue;
        }
        match header.next() {
            Some(_) if line.contains('\r') => {
                return Err(lines.fault("lines must end in LF or CRLF, not in CR alone".into()));
            }
            Some(wanted) if !line.starts_with(wanted) => {
                return Err(lines.fault(format!("expected `{wanted}`, as ACMI 2 begins")));
            }
            Some(_) => {
                let version = line.rsplit('=').next().unwrap_or_default();
                (scene.summary.kind, scene.summary.format) = ("acmi", format!("ACMI {version}"));
            }
            None if lines.is_open => scene.take_last(line, lines.number),
            None => scene.take(line, watch).map_err(|message| lines.fault(message))?,
        }
    }
    if header.next().is_some() {
        return Err(lines.fault("this recording ends within its header".into()));
    }
    Ok(scene.finish())
}

#[derive(Default)]
struct Scene {
    summary: Summary,
    numbers: HashMap<u64, usize>,
    /// For each object: longitude, latitude and altitude, as far as they have been given, without the references.
    offsets: Vec<[Option<f64>; 3]>,
    /// Longitude and latitude.
    reference: [f64; 2],
    /// As it was at the first position. The watcher gets every position with this one.
    first_reference: Option<[f64; 2]>,
    /// The lowest and the highest so far, without the reference.
    latitudes: Option<[f64; 2]>,
    kept_bytes: usize,
    time: f64,
}

fn number(text: &str, what: &str) -> Result<f64, String> {
    let parsed = text.parse().or_else(|_| text.trim().parse()).ok().filter(|number: &f64| number.is_finite());
    parsed.ok_or_else(|| {
        format!(
            "{what} must be a number with a decimal point, not `{}`",
            text.chars().take(40).collect::<String>()
        )
    })
}

fn id(text: &str) -> Result<u64, String> {
    u64::from_str_radix(text.trim(), 16).map_err(|_| "a line begins with `#`, `-` or a hexadecimal id".into())
}

/// True if the value is new.
fn keep(properties: &mut BTreeMap<String, String>, key: &str, value: &str, kept_bytes: &mut usize) -> bool {
    let has_room = properties.len() < MOST_PROPERTIES && key.len() <= LONGEST_VALUE;
    let kept = match properties.get_mut(key) {
        Some(kept) if kept == value => return false,
        Some(kept) => kept,
        None if has_room => {
            *kept_bytes += BYTES_OF_A_PROPERTY + key.len();
            properties.entry(key.into()).or_default()
        }
        None => return false,
    };
    let capacity = kept.capacity();
    kept.clear();
    let value = &value[..value.floor_char_boundary(LONGEST_VALUE)];
    if value.contains('\\') {
        kept.extend(value.split("\\,").flat_map(|part| [",", part]).skip(1))
    } else {
        kept.push_str(value)
    }
    *kept_bytes += kept.capacity() - capacity;
    true
}

impl Scene {
    fn take(&mut self, line: &str, watch: Watch) -> Result<(), String> {
        if let Some(time) = line.strip_prefix('#') {
            self.time = number(time, "a frame's time")?;
            self.summary.add_frame(self.time);
        } else if let Some(removed) = line.strip_prefix('-') {
            let number = self.numbers.get(&id(removed)?);
            self.summary.count("removals");
            number.map_or(Ok(()), |&number| watch(Change::Removed { time: self.time, number }))?;
        } else {
            let (name, rest) =
                line.split_once(',').ok_or("expected an id and its properties, as in `1,T=5|52|3000`")?;
            match id(name)? {
                0 => self.take_global(rest)?,
                id => self.update(id, name, rest, watch)?,
            }
        }
        Ok(())
    }

    /// A last line with no line break may have lost digits, so it counts, but moves nothing along a path.
    fn take_last(&mut self, line: &str, number: usize) {
        let is_early =
            line.strip_prefix('#').is_some_and(|time| time.parse().is_ok_and(|time: f64| time < self.time));
        let is_whole = !is_early && self.take(line, &mut |_| Ok(())).is_ok();
        let how = if is_whole {
            "may be cut short: its last line has no line break"
        } else {
            "is cut short; the earlier lines are used"
        };
        self.summary.warnings.push(format!("line {number}: the recording {how}"));
    }

    fn take_global(&mut self, rest: &str) -> Result<(), String> {
        let mut properties = properties(rest).peekable();
        while let Some(property) = properties.next() {
            let Some((key, value)) = property.split_once('=') else { continue };
            match key {
                "ReferenceLongitude" | "ReferenceLatitude" => {
                    let decimals = properties.next_if(|next| next.starts_with(|c: char| c.is_ascii_digit()));
                    let value = decimals.map_or(value.into(), |decimals| format!("{value},{decimals}"));
                    self.reference[usize::from(key == "ReferenceLatitude")] = number(&value, key)?;
                    check_latitudes(self.latitudes.unwrap_or_default(), self.reference)?;
                }
                // It takes the rest of the line, because its text often has commas that nobody escaped.
                "Event" => {
                    self.summary.count("events");
                    break;
                }
                _ => {}
            }
            keep(&mut self.summary.properties, key, value, &mut self.kept_bytes);
        }
        Ok(())
    }

    fn update(&mut self, id: u64, name: &str, rest: &str, watch: Watch) -> Result<(), String> {
        let number = match self.numbers.get(&id) {
            Some(number) => *number,
            None => {
                // Some recorders give no type. Their aircraft are there from the start, and their weapons come later.
                let class = if self.summary.frames <= 1 { Class::Aircraft } else { Class::Weapon };
                let number =
                    self.summary.add_object(Object { id: name.trim().into(), class, ..Object::default() })?;
                self.numbers.insert(id, number);
                self.offsets.push([None; 3]);
                number
            }
        };
        let (object, mut has_moved) = (&mut self.summary.objects[number], false);
        for property in properties(rest).filter(|property| !property.is_empty()) {
            match property
                .split_once('=')
                .ok_or("a property reads `Key=Value`, and a comma in a value is written `\\,`")?
            {
                ("T", transform) => {
                    read_transform(transform, &mut self.offsets[number])?;
                    has_moved = true;
                }
                (key, value) if keep(&mut object.properties, key, value, &mut self.kept_bytes) => {
                    describe(object, key)
                }
                _ => {}
            }
        }
        if self.kept_bytes > MOST_KEPT_BYTES {
            return Err(format!("the objects' properties pass the limit of {} MB", MOST_KEPT_BYTES >> 20));
        }
        if let (true, [Some(longitude), Some(latitude), altitude]) = (has_moved, self.offsets[number]) {
            let [low, high] = self.latitudes.unwrap_or([latitude; 2]);
            check_latitudes(*self.latitudes.insert([low.min(latitude), high.max(latitude)]), self.reference)?;
            let reference = self.first_reference.get_or_insert(self.reference);
            let (longitude, latitude) = (longitude + reference[0], latitude + reference[1]);
            object.position = Some(Geodetic { latitude, longitude, altitude: altitude.unwrap_or(0.0) });
            watch(Change::Moved { time: self.time, number, object })?;
        }
        Ok(())
    }

    fn finish(mut self) -> Summary {
        // The references can come after the objects that they apply to.
        let first = self.first_reference.unwrap_or(self.reference);
        self.summary.late_shift = [0, 1].map(|axis| self.reference[axis] - first[axis]);
        for position in self.summary.objects.iter_mut().flat_map(|object| &mut object.position) {
            *position = position.shifted(self.summary.late_shift);
        }
        self.summary
    }
}

fn check_latitudes(offsets: [f64; 2], reference: [f64; 2]) -> Result<(), String> {
    match offsets.map(|offset| offset + reference[1]).into_iter().find(|latitude| latitude.abs() > 90.0) {
        Some(latitude) => Err(format!(
            "this gives a latitude of {latitude}, which is past 90; `T` begins with the longitude, and both are added to the references"
        )),
        None => Ok(()),
    }
}

/// What the fourth field means depends on how many there are, but only the first three are needed. All are checked.
fn read_transform(transform: &str, offsets: &mut [Option<f64>; 3]) -> Result<(), String> {
    let (mut read, mut count) = (*offsets, 0);
    for (index, field) in transform.split('|').enumerate() {
        let value = if field.is_empty() { None } else { Some(number(field, "a field of `T`")?) };
        if let (Some(offset), Some(_)) = (read.get_mut(index), value) {
            *offset = value;
        }
        count += 1;
    }
    if !matches!(count, 3 | 5 | 6 | 9) {
        return Err(format!("`T` has {count} fields, but must have 3, 5, 6 or 9"));
    }
    *offsets = read;
    Ok(())
}

fn describe(object: &mut Object, changed: &str) {
    let first_of =
        |keys: &[&str]| keys.iter().find_map(|key| object.properties.get(*key)).cloned().unwrap_or_default();
    match changed {
        "CallSign" | "Callsign" | "Pilot" | "Name" => {
            object.name = first_of(&["CallSign", "Callsign", "Pilot", "Name"])
        }
        "Color" | "Coalition" => object.side = first_of(&["Color", "Coalition"]).to_lowercase(),
        "Type" => {
            let has = |wanted: &[&str]| object.properties["Type"].split('+').any(|tag| wanted.contains(&tag));
            object.class = match (
                has(&["Weapon", "Missile", "Bomb", "Rocket"]),
                has(&["Air", "FixedWing", "Rotorcraft"]),
            ) {
                (true, _) => Class::Weapon,
                (_, true) if !has(&["Parachutist"]) => Class::Aircraft,
                _ => Class::Other,
            };
        }
        _ => {}
    }
}
