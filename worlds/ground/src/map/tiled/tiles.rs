//! A tile layer's data, in each of the forms that Tiled offers, as the ids of its tiles.

use super::document::{Chunk, Layer};
use base64::Engine;
use serde_json::Value;
use std::io::Read;

/// The top four bits tell how a tile is flipped.
pub const ID_BITS: u32 = 0x0fff_ffff;

/// Row by row. 0 is no tile. The chunk's size must have been checked.
pub fn ids(layer: &Layer, chunk: &Chunk) -> Result<Vec<u32>, String> {
    let wanted = (chunk.width * chunk.height) as usize;
    let whole = |number: Option<f64>, written: &dyn std::fmt::Display| {
        let id = number.filter(|id| id.fract() == 0.0 && (0.0..=u32::MAX.into()).contains(id));
        id.map(|id| id as u32).ok_or_else(|| format!("`{:.40}` is no tile's id", written.to_string()))
    };
    let ids: Vec<u32> = match (&chunk.data, layer.encoding.as_str()) {
        (Value::Array(ids), _) => ids.iter().map(|id| whole(id.as_f64(), id)).collect::<Result<_, _>>()?,
        (Value::String(text), "csv") => {
            text.split(',').map(str::trim).map(|id| whole(id.parse().ok(), &id)).collect::<Result<_, _>>()?
        }
        (Value::String(text), "base64") => {
            let bytes = unpacked(text, &layer.compression, 4 * wanted as u64 + 4);
            let bytes = bytes.map_err(|cause| format!("its tiles cannot be unpacked: {cause}"))?;
            bytes.as_chunks().0.iter().map(|id| u32::from_le_bytes(*id)).collect()
        }
        (_, encoding) => return Err(format!("its tiles are in the unknown encoding `{encoding}`")),
    };
    if ids.len() != wanted {
        let count = if ids.len() > wanted { "more".into() } else { ids.len().to_string() };
        return Err(format!("it should have {} by {} tiles, but has {count}", chunk.width, chunk.height));
    }
    Ok(ids.into_iter().map(|id| id & ID_BITS).collect())
}

fn unpacked(text: &str, compression: &str, most: u64) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let packed =
        base64::engine::general_purpose::STANDARD.decode(text.split_whitespace().collect::<String>())?;
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(&packed[..]),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..])?),
        other => return Err(format!("`{other}` is none of zlib, gzip and zstd").into()),
    };
    let mut bytes = Vec::new();
    reader.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}
