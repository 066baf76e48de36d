//! Tiled's maps, tilesets and templates as data. Their XML is brought into the shape of their JSON, so that one reader serves both.

use roxmltree::Node;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map as Table, Value, json};
use sparrer_files::{Error, Result, Source, read_text};
use std::path::Path;

const MOST_BYTES: usize = 32 << 20;
/// Of groups inside each other.
const DEEPEST: usize = 40;
const NUMBERS: [&str; 12] = [
    "x",
    "y",
    "width",
    "height",
    "tilewidth",
    "tileheight",
    "offsetx",
    "offsety",
    "rotation",
    "id",
    "gid",
    "firstgid",
];

/// Tiled 1.9 writes `class` where the releases before and after it write `type`.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Class {
    #[serde(rename = "type")]
    pub kind: String,
    pub class: String,
}

impl Class {
    pub fn word(&self) -> &str {
        if self.class.is_empty() { &self.kind } else { &self.class }
    }
}

#[derive(Deserialize)]
pub struct Map {
    pub orientation: String,
    #[serde(default)]
    pub infinite: bool,
    pub width: f64,
    pub height: f64,
    pub tilewidth: f64,
    pub tileheight: f64,
    #[serde(default)]
    pub layers: Vec<Layer>,
    #[serde(default)]
    pub tilesets: Vec<Tileset>,
    /// A list, or before Tiled 1.2 a table.
    #[serde(default)]
    pub properties: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Layer {
    pub name: String,
    pub class: String,
    pub offsetx: f64,
    pub offsety: f64,
    pub width: f64,
    pub height: f64,
    pub data: Value,
    pub chunks: Vec<Chunk>,
    pub encoding: String,
    pub compression: String,
    pub objects: Vec<Table<String, Value>>,
    pub layers: Vec<Layer>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Chunk {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    pub data: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Object {
    pub name: String,
    #[serde(flatten)]
    pub class: Class,
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    pub rotation: f64,
    pub gid: Option<f64>,
    pub ellipse: bool,
    pub polygon: Option<Vec<Corner>>,
    pub polyline: Option<Vec<Corner>>,
    pub text: Value,
}

#[derive(Deserialize)]
pub struct Corner {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Tileset {
    pub firstgid: f64,
    pub source: Option<String>,
    pub objectalignment: String,
    /// A list, or before Tiled 1.2 a table by id.
    pub tiles: Value,
}

#[derive(Deserialize)]
pub struct Template {
    pub object: Table<String, Value>,
    #[serde(default, alias = "tileset", deserialize_with = "one_or_more")]
    pub tilesets: Vec<Tileset>,
}

fn one_or_more<'de, D: serde::Deserializer<'de>>(given: D) -> Result<Vec<Tileset>, D::Error> {
    let list = match Value::deserialize(given)? {
        list @ Value::Array(_) => list,
        one => json!([one]),
    };
    serde_json::from_value(list).map_err(serde::de::Error::custom)
}

/// `what` is the name of its XML's root: `map`, `tileset` or `template`.
pub fn open<T: DeserializeOwned>(path: &Path, what: &str) -> Result<T> {
    let (text, refusal) = (read_text(path, MOST_BYTES)?, format!("this is no {what} from Tiled"));
    if !text.trim_start().starts_with('<') {
        return Source::excerpt(path, 1, &text).read_json(&refusal);
    }
    let on_line = |number: u32, cause: String| {
        let line = text.lines().nth(number as usize - 1).unwrap_or_default();
        Error::on_line(path, number as usize, line, format!("{refusal}: {cause}"))
    };
    // Tiled's first releases name a DTD. Nothing is fetched for it.
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let blank_lines = text[..text.len() - text.trim_start().len()].matches('\n').count() as u32;
    let xml = roxmltree::Document::parse_with_options(text.trim_start(), options)
        .map_err(|error| on_line(blank_lines + error.pos().row, error.to_string()))?;
    let at =
        |(node, cause): (Node, String)| on_line(blank_lines + xml.text_pos_at(node.range().start).row, cause);
    let root = xml.root_element();
    if !root.has_tag_name(what) {
        return Err(at((root, format!("it begins with `<{}>`", root.tag_name().name()))));
    }
    serde_json::from_value(as_json(root, 0).map_err(at)?.into())
        .map_err(|error| at((root, error.to_string())))
}

type Fault<'a, 'b> = (Node<'a, 'b>, String);

fn number<'a, 'b>(node: Node<'a, 'b>, what: &str, text: &str) -> Result<f64, Fault<'a, 'b>> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| {
        (node, format!("`{what}` of this `<{}>` is `{text}`, which is no number", node.tag_name().name()))
    })
}

fn as_json<'a, 'b>(node: Node<'a, 'b>, depth: usize) -> Result<Table<String, Value>, Fault<'a, 'b>> {
    if depth > DEEPEST {
        return Err((node, format!("at most {DEEPEST} groups may lie inside each other")));
    }
    let mut table = Table::new();
    for (name, text) in node.attributes().map(|attribute| (attribute.name(), attribute.value())) {
        let value = match name {
            "infinite" => (text == "1").into(),
            _ if NUMBERS.contains(&name) => number(node, name, text)?.into(),
            _ => text.into(),
        };
        table.insert(name.into(), value);
    }
    for child in node.children().filter(Node::is_element) {
        let tag = child.tag_name().name();
        let list = match tag {
            "layer" | "objectgroup" | "group" => "layers",
            "object" if !node.has_tag_name("template") => "objects",
            "tileset" => "tilesets",
            "chunk" => "chunks",
            "tile" if node.has_tag_name("tileset") => "tiles",
            "property" => "properties",
            _ => "",
        };
        match tag {
            _ if !list.is_empty() => {
                let item = as_json(child, depth + 1)?.into();
                if let Value::Array(all) = table.entry(list).or_insert(json!([])) {
                    all.push(item);
                }
            }
            "data" | "properties" => table.extend(as_json(child, depth + 1)?),
            "object" => drop(table.insert(tag.into(), as_json(child, depth + 1)?.into())),
            "ellipse" | "text" => drop(table.insert(tag.into(), true.into())),
            "polygon" | "polyline" => {
                let corners = child.attribute("points").unwrap_or_default().split_whitespace().map(|pair| {
                    let (x, y) = pair.split_once(',').unwrap_or((pair, ""));
                    Ok(json!({ "x": number(child, "points", x)?, "y": number(child, "points", y)? }))
                });
                table.insert(tag.into(), corners.collect::<Result<_, _>>()?);
            }
            _ => {}
        }
    }
    if (node.has_tag_name("data") && !table.contains_key("chunks")) || node.has_tag_name("chunk") {
        let tiles = node.children().filter(|child| child.has_tag_name("tile"));
        let gids =
            tiles.map(|tile| number(tile, "gid", tile.attribute("gid").unwrap_or("0")).map(Value::from));
        let gids: Vec<Value> = gids.collect::<Result<_, _>>()?;
        table.insert(
            "data".into(),
            if gids.is_empty() { node.text().unwrap_or_default().into() } else { gids.into() },
        );
    }
    Ok(table)
}
