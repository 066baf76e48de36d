//! Finds an override that changes nothing, because another setting switches it off. A file may well hold such settings.

use sparrer_files::{Document, leaves};

/// The start of some keys, and the setting and value that they need.
const NEEDS: [(&str, &str, &str); 4] = [
    ("wolf.start_", "wolf.start", "fixed"),
    ("sheep.corner_", "sheep.avoid_corners", "true"),
    ("sheep.packed_spacing", "sheep.scatter", "true"),
    ("sheep.scatter_ticks", "sheep.scatter", "true"),
];

pub fn idle_overrides(scenario: &Document) -> Vec<String> {
    let has =
        |key: &str, wanted: &str| scenario.get(key).is_some_and(|value| value.to_string().contains(wanted));
    let lacking = |key: &str| {
        if let ["skill", level, _] = key.split('.').collect::<Vec<_>>()[..] {
            let is_flown = has("red.skill", level) || has("blue.skill", level);
            return (!is_flown).then(|| format!("a pilot whose skill is `{level}`"));
        }
        let (_, switch, wanted) = NEEDS.iter().find(|(start, ..)| key.starts_with(start))?;
        (!has(switch, wanted)).then(|| format!("`{switch}={wanted}`"))
    };
    let keys =
        leaves(&scenario.table).into_iter().map(|(key, _)| key).filter(|key| scenario.is_override(key));
    keys.filter_map(|key| Some(format!("`{key}` has no effect without {}", lacking(&key)?))).collect()
}
