//! The envelope of an export and of a saved agent: JSON with a format, a kind and a checksum.
//! The checksum is of the values, so other line ends, another layout or another order of keys do no harm.

use super::reader::Reader;
use super::{Error, Result};
use crate::Digest;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub const FORMAT: u64 = 1;
const MOST_BYTES: usize = 64 << 20;
const CHECKSUM: &str = "checksum";

/// Of what has only texts as keys, which cannot fail.
pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

/// `content` is a JSON object that is not empty.
pub fn seal(kind: &str, content: &str) -> String {
    let open = format!(r#"{{"format":{FORMAT},"kind":"{kind}",{}"#, &content[1..content.len() - 1]);
    let file = serde_json::from_slice(format!("{open}}}").as_bytes()).unwrap_or_default();
    format!(r#"{open},"{CHECKSUM}":"{}"}}"#, checksum(&file))
}

/// `what` is the kind in words, as in "a saved agent".
pub fn open(kind: &str, what: &str, bytes: &[u8]) -> Result<Value> {
    if bytes.len() > MOST_BYTES {
        return Err(Error::new(format!("{what} may be at most {} MB", MOST_BYTES >> 20)));
    }
    let refuse = |cause: &dyn std::fmt::Display| Error::new(format!("this is not {what}: {cause}"));
    if [b"\xff\xfe", b"\xfe\xff"].iter().any(|mark| bytes.starts_with(*mark)) {
        return Err(refuse(&"it has been saved as UTF-16, and must be UTF-8"));
    }
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let file: Value = serde_json::from_slice(bytes).map_err(|error| match bytes.trim_ascii().first() {
        Some(b'{') => Error::new(format!("this is damaged, if it is {what}: {error}")),
        _ => refuse(&"it is not JSON"),
    })?;
    match (file["format"].as_u64(), file["kind"].as_str()) {
        (Some(format), _) if format > FORMAT => {
            return Err(Error::new(format!(
                "this has format {format}, but this runtime reads format {FORMAT}; use a newer runtime"
            )));
        }
        (Some(_), Some(own)) if own == kind => {}
        _ => return Err(refuse(&format!("it lacks a `format`, or its `kind` is not \"{kind}\""))),
    }
    if file[CHECKSUM].as_str() != Some(&checksum(&file).to_string()) {
        return Err(Error::new(format!(
            "this is {what} that was damaged or edited: its checksum does not fit"
        )));
    }
    Ok(file)
}

/// The content of a file that has been opened.
pub fn read<T: DeserializeOwned>(file: &Value) -> Result<T> {
    T::deserialize(Reader(file)).map_err(|error| {
        Error::new(format!("its content is not understood, and may need a newer runtime: {error}"))
    })
}

/// Of all but the checksum itself.
pub fn checksum(value: &Value) -> Digest {
    let of = |tag: u64, words: &mut dyn Iterator<Item = u64>| {
        let mut digest = Digest(tag);
        words.for_each(|word| digest.word(word));
        digest
    };
    match value {
        Value::Null => Digest(1),
        Value::Bool(holds) => Digest(2 + u64::from(*holds)),
        // JavaScript writes -0 as 0.
        Value::Number(number) => of(4, &mut number.as_f64().map(|it| (it + 0.0).to_bits()).into_iter()),
        Value::String(text) => of(5, &mut text.bytes().map(u64::from)),
        Value::Array(items) => of(6, &mut items.iter().map(|item| checksum(item).0)),
        Value::Object(entries) => {
            let entries = entries
                .iter()
                .filter(|(key, _)| *key != CHECKSUM)
                .map(|(key, value)| of(7, &mut [Digest::of_text(key).0, checksum(value).0].into_iter()));
            Digest(entries.fold(8, |sum, entry| sum.wrapping_add(entry.0)))
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_sign_of_a_zero_is_not_checked() {
        let [negative, plain, other] =
            [-0.0, 0.0, 1.0].map(|value| super::checksum(&serde_json::json!([value])));
        assert!(negative == plain && plain != other);
    }
}
