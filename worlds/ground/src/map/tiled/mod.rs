//! Reads a map of the Tiled editor, as TMX or JSON, into a plan. Each fault names its layer or object.

mod document;
mod gather;
mod shapes;
#[cfg(test)]
mod tests;
mod tiles;

use super::Map;
use super::plan::{MOST_PLACES, Place, Plan, empty_grid, rank};
use crate::geometry::{Area, Point};
use crate::settings::Purpose;
use gather::{Drawn, Gatherer, Locate, Meaning, WORDS};
use itertools::Itertools;
use serde_json::Value;
use sparrer_files::{Error, Result};
use std::collections::BTreeSet;
use std::rc::Rc;

/// In steps of painting, which take a second or so.
const MOST_WORK: f64 = 5e7;
const MOST_LISTED: usize = 8;

fn tile_property(properties: &Value) -> Result<Option<f64>, String> {
    let listed = properties.as_array().into_iter().flatten().find(|property| property["name"] == "tile_m");
    let Some(value) = listed.map(|property| &property["value"]).or(properties.get("tile_m")) else {
        return Ok(None);
    };
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
    let refusal = || format!("its property `tile_m` must be a number from 0.05 to 20, not {value}");
    number.filter(|metres| (0.05..=20.0).contains(metres)).map(Some).ok_or_else(refusal)
}

fn listed(names: &[String]) -> String {
    let more = (names.len() > MOST_LISTED).then(|| format!("{} more", names.len() - MOST_LISTED));
    names.iter().take(MOST_LISTED).chain(&more).join("; ")
}

/// `locate` leads from a name, as the scenario would have it, to a file.
pub fn read(name: &str, locate: Locate, tile_m: Option<f64>, warnings: &mut Vec<String>) -> Result<Plan> {
    let path = locate(name)?;
    let (map, refuse) =
        (document::open::<document::Map>(&path, "map")?, |cause: String| Error::about(&path, cause));
    if map.orientation != "orthogonal" {
        return Err(refuse(format!(
            "this map is {}, and only an orthogonal one can be used",
            map.orientation
        )));
    } else if map.tilewidth.min(map.tileheight) < 1.0 {
        return Err(refuse("its tiles must be at least one pixel wide and high".into()));
    }
    let tile_m =
        tile_m.map_or_else(|| tile_property(&map.properties), |given| Ok(Some(given))).map_err(refuse)?;
    let Gatherer { mut drawn, painted, left_out, .. } = Gatherer::gather(&map, (name, &path), locate)?;
    let help = format!("a layer's name, or a class, says what a thing is: {WORDS}");
    if drawn.is_empty() {
        let found =
            if left_out.is_empty() { "it is empty".into() } else { format!("it has {}", listed(&left_out)) };
        return Err(refuse(format!("nothing in this map is a wall or a place: {found}")).help(help));
    } else if !left_out.is_empty() {
        warnings.push(format!(
            "{name}: these mean nothing here: {}. {}",
            listed(&left_out),
            help.replacen('a', "A", 1)
        ));
    }
    let Area { low, high } = match map.infinite {
        true => {
            shapes::bounds(painted.into_iter().chain(drawn.iter().flat_map(|it| it.shape.points.clone())))
        }
        false => Area {
            low: Point::ZERO,
            high: Point::new(map.width * map.tilewidth, map.height * map.tileheight),
        },
    };
    let in_metres = |point: Point| (point - low) / map.tilewidth * tile_m.unwrap_or(1.0);
    drawn.iter_mut().flat_map(|it| &mut it.shape.points).for_each(|point| *point = in_metres(*point));
    let grid = empty_grid(in_metres(high))
        .map_err(|cause| refuse(cause).help("`map.tile_m` sets the width of a tile"))?;
    lay_out(Plan { grid, places: Vec::new(), route: Vec::new() }, drawn).map_err(refuse)
}

fn lay_out(mut plan: Plan, mut drawn: Vec<Drawn>) -> Result<Plan, String> {
    // Places come last, since a point's room ends at the walls.
    drawn.sort_by_key(|it| if let Meaning::Cell(cell) = it.meaning { rank(cell) } else { Some(usize::MAX) });
    let (whole, mut work, mut places) = (plan.grid.whole().area(), 0.0, Vec::<(Place, Rc<str>, bool)>::new());
    for Drawn { meaning, shape, name, origin } in drawn {
        let (bounds, refuse) = (shape.bounds(), |cause: &str| Err(format!("{origin}: {cause}")));
        match meaning {
            _ if !bounds.size().is_finite() || bounds.size().max_element() > 1e5 => {
                return refuse("it is far larger than the map");
            }
            Meaning::Cell(cell) => {
                work += shape.work(&plan.grid);
                if work > MOST_WORK {
                    return refuse("with it, the map has too many large shapes");
                }
                shape.paint(&mut plan.grid, cell);
            }
            Meaning::Route if !plan.route.is_empty() => return refuse("a map has one route at most"),
            Meaning::Route if shape.points.len() > 999 => return refuse("a route has 999 points at most"),
            Meaning::Route if !shape.points.iter().all(|point| whole.contains(*point)) => {
                return refuse("it leaves the map");
            }
            Meaning::Route => {
                plan.route = shape
                    .points
                    .iter()
                    .chain(shape.points.first().filter(|_| shape.is_closed))
                    .copied()
                    .collect();
            }
            Meaning::Place(_) if places.len() == MOST_PLACES => {
                return refuse(&format!("a map has {MOST_PLACES} places at most"));
            }
            Meaning::Place(purpose) => {
                let is_tiles = name.is_none();
                let place = Place::new(name.unwrap_or_default(), purpose, bounds, &plan.grid);
                let area =
                    Area { low: whole.nearest_to(place.area.low), high: whole.nearest_to(place.area.high) };
                if area.size().min_element() <= 0.0 {
                    return refuse("it lies outside the map");
                }
                // Rows of tiles that lie on top of each other, and are as wide, are one place.
                let goes_on = |(above, _, of_tiles): &&mut (Place, _, bool)| {
                    let (over, meets) = (above.area, |one: f64, other: f64| (one - other).abs() < 1e-6);
                    is_tiles
                        && *of_tiles
                        && above.purpose == purpose
                        && meets(over.high.y, area.low.y)
                        && meets(over.low.x, area.low.x)
                        && meets(over.high.x, area.high.x)
                };
                match places.iter_mut().find(goes_on) {
                    Some((above, ..)) => {
                        above.area = shapes::bounds([above.area.low, above.area.high, area.low, area.high])
                    }
                    None => places.push((Place { area, ..place }, origin, is_tiles)),
                }
            }
        }
    }
    if let Some((_, origin, _)) = places.iter().filter(|it| it.0.purpose == Purpose::Objective).nth(1) {
        return Err(format!("{origin}: a map has one objective at most, which is a rectangle"));
    }
    let mut taken = BTreeSet::new();
    plan.places = places
        .iter()
        .map(|(place, ..)| Place { name: free_name(place, &mut taken), ..place.clone() })
        .collect();
    let map = Map::new(plan.clone());
    match places.iter().find(|(place, ..)| map.reachable_in(place.area, place.area.centre()).is_none()) {
        Some((_, origin, _)) => Err(format!(
            "{origin}: nobody can reach it{}. It needs floor, and a way there through doors or gaps of a metre",
            map.whence()
        )),
        None => Ok(plan),
    }
}

/// One that can be a key among the settings.
fn free_name(place: &Place, taken: &mut BTreeSet<String>) -> String {
    let own = Some(place.name.trim().replace('.', "_")).filter(|name| !name.is_empty());
    let stem = own.unwrap_or_else(|| place.purpose.word());
    let numbered = (taken.len() + 1..).map(|number| format!("{stem}_{number}"));
    [stem.clone()]
        .into_iter()
        .chain(numbered)
        .find(|name| taken.insert(name.clone()))
        .expect("numbers do not run out")
}
