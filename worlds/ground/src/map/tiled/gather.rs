//! Goes through a Tiled map's layers, and gathers each tile and object that means something here.

use super::document::{self, Chunk, Class, Layer, Object, Template, Tileset};
use super::shapes::Shape;
use super::tiles;
use crate::geometry::Point;
use crate::map::Cell;
use crate::settings::Purpose;
use serde_json::{Map as Table, Value};
use sparrer_files::{Error, Result};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

const MOST_TILES: f64 = 16e6;
const MOST_SHAPES: usize = 1_000_000;
pub const WORDS: &str = "wall, door, window, cover, red, blue, civilians, objective, exit, shelter, errand, ammo, alarm, place and route";

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Cell(Cell),
    Place(Purpose),
    Route,
}

/// By its first word, in any case, and also in the plural: `Walls 2` is walls.
fn meaning_of(name: &str) -> Option<Meaning> {
    let word = name.trim().split(|letter: char| !letter.is_alphabetic()).next()?.to_lowercase();
    Some(match word.strip_suffix('s').unwrap_or(&word) {
        "floor" => Meaning::Cell(Cell::Floor),
        "wall" | "collision" => Meaning::Cell(Cell::Wall),
        "door" => Meaning::Cell(Cell::Door),
        "window" => Meaning::Cell(Cell::Window),
        "cover" => Meaning::Cell(Cell::Cover),
        "route" => Meaning::Route,
        "civilian" => Meaning::Place(Purpose::Civilians),
        word => Meaning::Place(serde_json::from_value(word.into()).ok()?),
    })
}

/// In pixels.
pub struct Drawn {
    pub meaning: Meaning,
    pub shape: Shape,
    /// The object's own. A tile has none.
    pub name: Option<String>,
    /// As an error tells of it.
    pub origin: Rc<str>,
}

#[derive(Default)]
struct Tiles {
    first: u32,
    alignment: String,
    meanings: BTreeMap<u32, Meaning>,
}

fn look_up(sets: &[Tiles], id: u32) -> (Option<Meaning>, &str) {
    let set = sets.iter().filter(|set| set.first <= id).max_by_key(|set| set.first);
    set.map_or((None, ""), |set| (set.meanings.get(&(id - set.first)).copied(), &set.alignment))
}

pub type Locate<'a> = &'a dyn Fn(&str) -> Result<PathBuf>;

pub struct Gatherer<'a> {
    /// The map's name as the scenario has it, and where that leads.
    file: (&'a str, &'a Path),
    locate: Locate<'a>,
    tile: Point,
    tilesets: Vec<Tiles>,
    templates: BTreeMap<String, (Table<String, Value>, Vec<Tiles>)>,
    tiles_read: f64,
    pub drawn: Vec<Drawn>,
    /// The corners of all tiles, also of those that are only pictures.
    pub painted: Vec<Point>,
    /// The layers of which nothing means anything, and the objects with a class that does not.
    pub left_out: Vec<String>,
}

fn beside(file: &str, name: &str) -> String {
    Path::new(file).with_file_name("").join(name).display().to_string()
}

impl<'a> Gatherer<'a> {
    pub fn gather(
        map: &document::Map,
        file: (&'a str, &'a Path),
        locate: Locate<'a>,
    ) -> Result<Gatherer<'a>> {
        let mut own = Gatherer {
            file,
            locate,
            tile: Point::new(map.tilewidth, map.tileheight),
            tilesets: Vec::new(),
            templates: BTreeMap::new(),
            tiles_read: 0.0,
            drawn: Vec::new(),
            painted: Vec::new(),
            left_out: Vec::new(),
        };
        own.tilesets = own.tilesets_of(file.0, &map.tilesets)?;
        map.layers.iter().try_for_each(|layer| own.add_layer(layer, None, Point::ZERO))?;
        Ok(own)
    }

    fn refuse(&self, origin: &str, cause: impl std::fmt::Display) -> Error {
        Error::about(self.file.1, format!("{origin}: {cause}"))
    }

    fn open<T: serde::de::DeserializeOwned>(&self, name: &str, what: &str) -> Result<T> {
        let opened = (self.locate)(name).and_then(|path| document::open(&path, what));
        opened.map_err(|error| error.during(&format!("a {what} of {}", self.file.0)))
    }

    fn tilesets_of(&self, file: &str, named: &[Tileset]) -> Result<Vec<Tiles>> {
        let read = |named: &Tileset| {
            let set = match &named.source {
                // Tiled's own, for its rules of automapping.
                Some(source) if source.starts_with(':') || source.starts_with("qrc:") => Tileset::default(),
                Some(source) => self.open(&beside(file, source), "tileset")?,
                None => named.clone(),
            };
            let listed = set.tiles.as_array().into_iter().flatten().map(|tile| (tile["id"].as_f64(), tile));
            let keyed = set.tiles.as_object().into_iter().flatten().map(|(id, tile)| (id.parse().ok(), tile));
            let meanings = listed.chain(keyed).filter_map(|(id, tile)| {
                Some((id? as u32, meaning_of(serde_json::from_value::<Class>(tile.clone()).ok()?.word())?))
            });
            Ok(Tiles {
                first: named.firstgid as u32,
                meanings: meanings.collect(),
                alignment: set.objectalignment,
            })
        };
        named.iter().map(read).collect()
    }

    fn add_layer(&mut self, layer: &Layer, of_group: Option<Meaning>, offset: Point) -> Result<()> {
        let meaning = meaning_of(&layer.class).or(meaning_of(&layer.name)).or(of_group);
        let (offset, before) = (offset + Point::new(layer.offsetx, layer.offsety), self.drawn.len());
        let origin: Rc<str> = format!("the layer `{}`", layer.name).into();
        let whole =
            Chunk { width: layer.width, height: layer.height, data: layer.data.clone(), ..Chunk::default() };
        // A layer of an infinite map may be empty.
        let has_data =
            !whole.data.is_null() && whole.data.as_str().is_none_or(|text| !text.trim().is_empty());
        let mut is_used = meaning.is_some();
        for chunk in layer.chunks.iter().chain(has_data.then_some(&whole)) {
            is_used |= self
                .add_tiles(layer, chunk, meaning, offset, &origin)
                .map_err(|cause| self.refuse(&origin, cause))?;
        }
        layer.objects.iter().try_for_each(|object| self.add_object(object, meaning, offset, &origin))?;
        let is_empty = !has_data && layer.chunks.is_empty() && layer.objects.is_empty();
        self.left_out
            .extend((!is_used && !is_empty && self.drawn.len() == before).then(|| origin.to_string()));
        if self.drawn.len() > MOST_SHAPES {
            return Err(self.refuse(&origin, format!("a map may have at most {MOST_SHAPES} shapes")));
        }
        layer.layers.iter().try_for_each(|inner| self.add_layer(inner, meaning, offset))
    }

    /// Gives whether any of them means something.
    fn add_tiles(
        &mut self,
        layer: &Layer,
        chunk: &Chunk,
        usual: Option<Meaning>,
        offset: Point,
        origin: &Rc<str>,
    ) -> Result<bool, String> {
        self.tiles_read += chunk.width.abs().max(1.0) * chunk.height.abs().max(1.0);
        if self.tiles_read > MOST_TILES {
            return Err(format!("a map may have at most {MOST_TILES} tiles in all of its layers"));
        }
        let (ids, mut is_used) = (tiles::ids(layer, chunk)?, false);
        for (y, row) in ids.chunks((chunk.width as usize).max(1)).enumerate() {
            let corner = |x: usize| offset + Point::new(chunk.x + x as f64, chunk.y + y as f64) * self.tile;
            let ends = row.iter().position(|id| *id != 0).zip(row.iter().rposition(|id| *id != 0));
            self.painted
                .extend(ends.into_iter().flat_map(|(first, last)| [corner(first), corner(last) + self.tile]));
            let meaning = |id: &u32| (*id != 0).then(|| look_up(&self.tilesets, *id).0.or(usual)).flatten();
            let mut x = 0;
            for run in row.chunk_by(|one, next| one == next || meaning(one) == meaning(next)) {
                is_used |= meaning(&run[0]).is_some();
                match meaning(&run[0]) {
                    None | Some(Meaning::Cell(Cell::Floor)) => {}
                    Some(Meaning::Route) => {
                        return Err("a route is a polyline, and cannot be made of tiles".into());
                    }
                    Some(meaning) => {
                        let shape =
                            Shape::rectangle(corner(x), self.tile * Point::new(run.len() as f64, 1.0));
                        self.drawn.push(Drawn { meaning, shape, name: None, origin: origin.clone() });
                    }
                }
                x += run.len();
            }
        }
        Ok(is_used)
    }

    fn add_object(
        &mut self,
        own: &Table<String, Value>,
        usual: Option<Meaning>,
        offset: Point,
        layer: &str,
    ) -> Result<()> {
        let template = own.get("template").and_then(Value::as_str).map(|name| beside(self.file.0, name));
        if let Some(name) = template.as_ref().filter(|name| !self.templates.contains_key(*name)) {
            let Template { object, tilesets } = self.open(name, "template")?;
            self.templates.insert(name.clone(), (object, self.tilesets_of(name, &tilesets)?));
        }
        let template = template.map(|name| &self.templates[&name]);
        let mut whole = template.map(|template| template.0.clone()).unwrap_or_default();
        whole.extend(own.clone());
        let id = own.get("id").and_then(Value::as_f64).map(|id| format!(" {id}")).unwrap_or_default();
        let name = whole.get("name").and_then(Value::as_str).filter(|name| !name.is_empty());
        let origin =
            format!("the object{id}{} in {layer}", name.map(|name| format!(" `{name}`")).unwrap_or_default());
        let object: Object =
            serde_json::from_value(whole.into()).map_err(|cause| self.refuse(&origin, cause))?;
        let sets =
            template.filter(|_| !own.contains_key("gid")).map_or(&self.tilesets, |template| &template.1);
        let (of_tile, alignment) =
            object.gid.map_or((None, ""), |id| look_up(sets, id as u32 & tiles::ID_BITS));
        let (class, by_name) = (object.class.word(), meaning_of(&object.name));
        // In a layer of walls, "red house" is a wall; in one of places, "red" is Red's start.
        let by_layer =
            if usual == Some(Meaning::Place(Purpose::Place)) { by_name.or(usual) } else { usual.or(by_name) };
        let meaning = meaning_of(class).or(of_tile).or(by_layer).filter(|_| object.text.is_null());
        let mut shape = Shape::of(&object, alignment);
        shape.points.iter_mut().for_each(|point| *point += offset);
        if !class.is_empty() && meaning_of(class).is_none() {
            self.left_out.push(format!("the class `{class}` of {origin}"));
        } else if meaning.is_none() && object.text.is_null() {
            self.left_out.push(origin.clone());
        }
        match meaning {
            None => {}
            Some(Meaning::Cell(Cell::Floor)) => {}
            Some(_) if shape.points.is_empty() => return Err(self.refuse(&origin, "it has no points")),
            Some(Meaning::Cell(_)) if shape.bounds().size() == Point::ZERO => {
                return Err(self
                    .refuse(&origin, "it has no size")
                    .help("draw it as a rectangle, a polygon or a line"));
            }
            Some(Meaning::Route) if object.polyline.is_none() && object.polygon.is_none() => {
                return Err(self.refuse(&origin, "a route must be a polyline or a polygon"));
            }
            Some(meaning) => {
                self.drawn.push(Drawn { meaning, shape, name: Some(object.name), origin: origin.into() })
            }
        }
        Ok(())
    }
}
