//! What an object's properties say of it: its name, its side and its class.

use crate::{Class, Object};
use std::collections::{BTreeMap, HashSet};

/// Of one object. Further ones are not kept.
const MOST_PROPERTIES: usize = 256;
const LONGEST_VALUE: usize = 16 << 10;
/// Beside its text.
const BYTES_OF_A_PROPERTY: usize = 128;
const MOST_NAMED: usize = 4;

/// True if the value is new.
pub fn keep(
    properties: &mut BTreeMap<String, String>,
    key: &str,
    value: &str,
    kept_bytes: &mut usize,
) -> bool {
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

fn first_of<'a>(properties: &'a BTreeMap<String, String>, keys: &[&str]) -> Option<&'a String> {
    keys.iter().filter_map(|key| properties.get(*key)).find(|value| !value.is_empty())
}

/// Follows a change of one property. A value that is emptied leaves the object as it was known.
pub fn describe(object: &mut Object, changed: &str, time: f64) {
    match changed {
        "CallSign" | "Callsign" | "Pilot" | "Name" => {
            if let Some(name) = first_of(&object.properties, &["CallSign", "Callsign", "Pilot", "Name"]) {
                object.name.clone_from(name);
            }
        }
        "Color" | "Coalition" => {
            let side = first_of(&object.properties, &["Color", "Coalition"]).map(|side| side.to_lowercase());
            if let Some(side) = side.filter(|side| *side != object.side) {
                (object.side, object.since) = (side, time);
            }
        }
        "Type" => {
            if let Some(tags) = first_of(&object.properties, &["Type"]) {
                (object.class, object.class_is_guessed, object.since) = (class_of(tags), false, time);
            }
        }
        _ => {}
    }
}

fn class_of(tags: &str) -> Class {
    let has = |wanted: &[&str]| {
        tags.split(|c: char| !c.is_ascii_alphabetic())
            .any(|tag| wanted.iter().any(|wanted| tag.eq_ignore_ascii_case(wanted)))
    };
    if has(&["Weapon", "Missile", "Bomb", "Rocket", "Torpedo", "Projectile", "Shell", "Bullet"]) {
        Class::Weapon
    } else if has(&["Air", "FixedWing", "Rotorcraft"])
        && !has(&["Parachutist", "Decoy", "Flare", "Chaff", "Shrapnel", "Explosion"])
    {
        Class::Aircraft
    } else {
        Class::Other
    }
}

/// Gives a class to the objects that have no type, of which the first `early` were there from the start, and says which.
pub fn guess_classes(objects: &mut [Object], early: usize) -> Option<String> {
    let model = |object: &Object| first_of(&object.properties, &["Name"]).cloned();
    let has = |object: &Object, keys: &[&str]| first_of(&object.properties, keys).is_some();
    let is_aircraft = |number: usize, object: &Object| match object.class_is_guessed {
        true => {
            !has(object, &["Parent"]) && (number < early || has(object, &["CallSign", "Callsign", "Pilot"]))
        }
        false => object.class == Class::Aircraft,
    };
    let aircraft = objects.iter().enumerate().filter(|(number, object)| is_aircraft(*number, object));
    let models: HashSet<String> = aircraft.filter_map(|(_, object)| model(object)).collect();
    for (number, object) in objects.iter_mut().enumerate().filter(|(_, object)| object.class_is_guessed) {
        let flies = is_aircraft(number, object) || model(object).is_some_and(|model| models.contains(&model));
        object.class = if flies { Class::Aircraft } else { Class::Weapon };
    }

    let guesses = [(Class::Aircraft, "aircraft"), (Class::Weapon, "weapons")].map(|(class, plural)| {
        let guessed = objects.iter().filter(|object| object.class_is_guessed && object.position.is_some());
        let ids: Vec<&str> =
            guessed.filter(|object| object.class == class).map(|object| &*object.id).collect();
        let more = ids.get(MOST_NAMED).map(|_| format!(" and {} more", ids.len() - MOST_NAMED));
        let named = ids[..ids.len().min(MOST_NAMED)].join(", ");
        (!ids.is_empty()).then(|| format!("{plural} ({named}{})", more.unwrap_or_default()))
    });
    let guesses: Vec<String> = guesses.into_iter().flatten().collect();
    (!guesses.is_empty())
        .then(|| format!("objects with no `Type` are guessed to be {}", guesses.join(" or ")))
}
