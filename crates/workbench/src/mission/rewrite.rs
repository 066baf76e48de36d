//! Changes a mission's text key by key. All else in it stays as it was typed.

use super::comments::{push_item, remove_item, remove_key};
use serde::Deserialize;
use serde_json::Value as Json;
use sparrer_files::{Error, Result};
use sparrer_world::GROUPS;
use toml_edit::{DocumentMut, Item, Key, Table, TableLike, Value};

const DEEPEST: usize = 8;
/// Those whose texts can name a group.
const EXPRESSIONS: [&str; 3] = ["appears", "when", "measure"];

#[derive(Deserialize)]
pub struct Change {
    path: Vec<String>,
    /// Null removes it.
    #[serde(default)]
    value: Json,
    /// In place of a value: its new name.
    rename: Option<String>,
}

fn value_of(json: &Json) -> Option<Value> {
    Some(match json {
        Json::Bool(truth) => (*truth).into(),
        Json::Number(number) => number.as_i64().map(Value::from).or(number.as_f64().map(Value::from))?,
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => Value::Array(items.iter().map(value_of).collect::<Option<_>>()?),
        Json::Null | Json::Object(_) => return None,
    })
}

fn number(value: &Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64))
}

fn is_same(one: &Value, other: &Value) -> bool {
    match (one.as_array(), other.as_array()) {
        (Some(one), Some(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(a, b)| is_same(a, b))
        }
        _ => (number(one), one.as_str(), one.as_bool()) == (number(other), other.as_str(), other.as_bool()),
    }
}

/// A list is changed item by item, since each may have a comment. A number that is the same keeps its spelling.
fn assign(old: &mut Value, new: Value) {
    match (old, new) {
        (Value::Array(old), Value::Array(new)) => {
            while old.len() > new.len() {
                let kept = old.iter().zip(&new).take_while(|(own, item)| is_same(own, item)).count();
                remove_item(old, kept);
            }
            for (index, item) in new.into_iter().enumerate() {
                match old.get_mut(index) {
                    Some(own) => assign(own, item),
                    None => push_item(old, item),
                }
            }
        }
        (old, new) if number(old).is_some() && number(old) == number(&new) => {}
        (old, mut new) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
    }
}

/// Those on the way are made if they are not there.
fn table_at<'a>(mut table: &'a mut dyn TableLike, path: &[String]) -> Result<&'a mut dyn TableLike> {
    for (depth, name) in path.iter().enumerate() {
        let mut made = Table::new();
        made.set_implicit(true);
        // As in `param.NAME = 1`, within a group's own table.
        made.set_dotted(depth > 1);
        if !table.contains_key(name) {
            table.insert(name, Item::Table(made));
        }
        let inner = table.get_mut(name).and_then(Item::as_table_like_mut);
        table =
            inner.ok_or_else(|| Error::new(format!("`{name}` is no table")).help("mend it in the text"))?;
    }
    Ok(table)
}

fn with_owner_renamed(expression: &str, old: &str, new: &str) -> String {
    let words =
        expression.split_inclusive(|letter: char| !letter.is_alphanumeric() && !"_.".contains(letter));
    words
        .map(|word| {
            word.strip_prefix(old)
                .filter(|rest| rest.starts_with('.'))
                .map_or(word.into(), |rest| format!("{new}{rest}"))
        })
        .collect()
}

fn follow_group(table: &mut dyn TableLike, old: &str, new: &str) {
    for (key, item) in table.iter_mut() {
        let renamed = match (key.get(), item.as_str()) {
            ("trainee", Some(name)) if name == old => Some(new.into()),
            (key, Some(text)) if EXPRESSIONS.contains(&key) => {
                Some(with_owner_renamed(text, old, new)).filter(|renamed| renamed != text)
            }
            _ => None,
        };
        renamed
            .zip(item.as_value_mut())
            .into_iter()
            .for_each(|(renamed, value)| assign(value, renamed.into()));
        item.as_table_like_mut().into_iter().for_each(|inner| follow_group(inner, old, new));
    }
}

/// The order of a table's entries is that of their seats, so all are put back in it.
fn rename(table: &mut dyn TableLike, old: &str, new: &str) -> Result<()> {
    if new.is_empty() || (new != old && table.contains_key(new)) {
        return Err(Error::new(format!("`{old}` needs a name of its own")));
    }
    let keys: Vec<Key> = table.iter().filter_map(|(name, _)| table.key(name).cloned()).collect();
    for key in keys {
        let item = table.remove(key.get()).expect("it was just listed");
        let key =
            if key.get() == old { Key::new(new).with_leaf_decor(key.leaf_decor().clone()) } else { key };
        table.entry_format(&key).or_insert(item);
    }
    Ok(())
}

impl Change {
    fn make(&self, document: &mut DocumentMut) -> Result<()> {
        let (name, tables) = self
            .path
            .split_last()
            .filter(|_| self.path.len() <= DEEPEST)
            .ok_or_else(|| Error::new("a change needs a key"))?;
        let table = table_at(document.as_table_mut(), tables)?;
        match (&self.rename, value_of(&self.value), table.get_mut(name).and_then(Item::as_value_mut)) {
            (Some(new), ..) => rename(table, name, new)?,
            (None, Some(new), Some(old)) => assign(old, new),
            (None, Some(new), None) => drop(table.insert(name, Item::Value(new))),
            (None, None, _) => remove_key(table, name),
        }
        self.rename
            .iter()
            .filter(|_| tables == [GROUPS])
            .for_each(|new| follow_group(document.as_table_mut(), name, new));
        Ok(())
    }
}

pub fn changed(text: &str, changes: &[Change]) -> Result<String> {
    let mut document: DocumentMut =
        text.parse().map_err(|_| Error::new("this is not valid TOML").help("mend it in the text first"))?;
    changes.iter().try_for_each(|change| change.make(&mut document))?;
    Ok(document.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use serde_json::json;

    const TYPED: &str = "# top\ntitle = 'T' # name\ntrainee = 'a'\n\n# first\n[groups.a] # head\nside = 'x'\nroute = [\n  [1.0, 2.0], # ridge\n  [3, 4],\n]\n\n\
        [groups.b]\nappears = 'a.losses > 0 or aa.losses > 0' # why\n";

    fn after(text: &str, change: Json) -> String {
        changed(text, &[serde_json::from_value(change).unwrap()]).unwrap()
    }

    #[test]
    fn only_what_is_changed_is_written_anew() {
        let moved = after(TYPED, json!({ "path": ["groups", "a", "route"], "value": [[1, 5.5], [3, 4]] }));
        assert_eq!(moved, TYPED.replace("[1.0, 2.0]", "[1.0, 5.5]"));
        let renamed = after(TYPED, json!({ "path": ["groups", "a"], "rename": "lead" }));
        let expected = TYPED.replace("groups.a", "groups.lead").replace("'a'", "\"lead\"");
        assert_eq!(
            renamed,
            expected.replace("'a.losses > 0 or aa.losses > 0'", "\"lead.losses > 0 or aa.losses > 0\"")
        );
    }

    #[test]
    fn a_comment_stays_with_its_place_and_outlives_a_cleared_key() {
        let route = "r = [\n  [1, 1], # one\n  # uphill\n  [2, 2], # two\n  [3, 3], # three\n]\n";
        let with = |places: Json| after(route, json!({ "path": ["r"], "value": places }));
        assert_eq!(with(json!([[2, 2], [3, 3]])), route.replace("  [1, 1], # one\n", ""));
        assert_eq!(with(json!([[1, 1], [2, 2]])), route.replace("  [3, 3], # three\n", ""));
        assert_eq!(
            with(json!([[1, 1], [2, 2], [3, 3], [4, 4]])),
            route.replace("three\n", "three\n  [4, 4],\n")
        );
        let cleared = |text: &str| after(text, json!({ "path": ["a"], "value": null }));
        assert_eq!(cleared("b = 1 # own\n# above\na = 2 # beside\n"), "b = 1 # own\n# above\n# beside\n");
        assert_eq!(cleared("# above\na = 2 # beside\nb = 1\n"), "# above\n# beside\nb = 1\n");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(5), ..ProptestConfig::default() })]

        #[test]
        fn any_text_reads_back_and_no_comment_is_lost(
            start in prop::sample::select(vec![TYPED, "groups = { a = { side = 'x' } } # inline\n", "groups.a.side = 'x' # dotted\n", ""]),
            path in prop::sample::select(vec![&["title"][..], &["groups", "a", "side"], &["groups", "new one", "param", "k"], &["ends", "e", "when"]]),
            text in "[a'\"\\\\#\\n\\]<é]{0,12}",
        ) {
            let new = after(start, json!({ "path": path, "value": text }));
            let table = toml::Value::Table(new.parse().unwrap());
            prop_assert_eq!(path.iter().fold(&table, |table, key| &table[*key]).as_str(), Some(&*text));
            prop_assert!(start.lines().filter_map(|line| line.split_once('#')).all(|(_, comment)| new.contains(comment)));
        }
    }
}
