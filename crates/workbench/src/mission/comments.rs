//! Adds and removes items and keys so that each comment stays where it belongs. In a list, the comment beside an item is
//! stored before the next one.

use toml_edit::{Array, RawString, TableLike, Value};

fn text(raw: Option<&RawString>) -> String {
    raw.and_then(RawString::as_str).unwrap_or_default().into()
}

/// What stands before this item, or before the list's end: the rest of the line before, and then the lines of its own.
fn gap(list: &Array, index: usize) -> (String, String) {
    let mut whole = text(list.get(index).map_or(Some(list.trailing()), |item| item.decor().prefix()));
    let own = whole.split_off(whole.find('\n').unwrap_or(whole.len()));
    (whole, own)
}

/// Its own comments go with it.
pub fn remove_item(list: &mut Array, index: usize) {
    let ((before, _), (_, after)) = (gap(list, index), gap(list, index + 1));
    // A comment must still end with its line.
    let joined = if after.is_empty() && before.contains('#') { before + "\n" } else { before + &after };
    list.remove(index);
    match list.get_mut(index) {
        Some(next) => next.decor_mut().set_prefix(joined),
        None => list.set_trailing(if joined.trim_matches(' ').is_empty() { "" } else { &joined }),
    }
}

pub fn push_item(list: &mut Array, item: Value) {
    let (beside_last, end) = gap(list, list.len());
    if end.is_empty() {
        return list.push(item);
    }
    let (_, above_last) = gap(list, list.len().saturating_sub(1));
    let indent = above_last.rsplit('\n').next().unwrap_or_default();
    list.push_formatted(item.decorated(format!("{beside_last}\n{indent}"), ""));
    list.set_trailing(end);
}

/// The comments above it and beside it stay, on lines of their own.
pub fn remove_key(table: &mut dyn TableLike, name: &str) {
    let keys: Vec<String> =
        table.iter().filter(|(_, item)| item.is_value()).map(|(key, _)| key.into()).collect();
    let above = text(table.key(name).and_then(|key| key.leaf_decor().prefix()));
    let removed = table.remove(name);
    let beside = text(removed.as_ref().and_then(|item| item.as_value()?.decor().suffix()));
    let comments: Vec<&str> =
        above.lines().chain([&*beside]).map(str::trim).filter(|it| it.starts_with('#')).collect();
    let Some(place) = keys.iter().position(|key| key == name).filter(|_| !comments.is_empty()) else {
        return;
    };
    let comments = comments.join("\n");
    if let Some(before) = place.checked_sub(1).and_then(|before| table.get_mut(&keys[before])?.as_value_mut())
    {
        let suffix = format!("{}\n{comments}", text(before.decor().suffix()));
        before.decor_mut().set_suffix(suffix);
    } else if let Some(mut next) = keys.get(1).and_then(|next| table.key_mut(next)) {
        let prefix = format!("{comments}\n{}", text(next.leaf_decor().prefix()));
        next.leaf_decor_mut().set_prefix(prefix);
    }
}
