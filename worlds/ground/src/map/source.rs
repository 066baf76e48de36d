//! Where a scenario's maps come from: one that is drawn, or a new one from each seed.

use super::generate::generate;
use super::plan::{self, MOST_PLACES, Place, Plan};
use super::{CELL, Map, tiled};
use crate::geometry::{Area, Point};
use crate::settings::{MapSettings, PlaceSettings, Position};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use sparrer_files::{Document, Result};
use std::sync::Arc;

pub enum MapSource {
    Fixed(Arc<Map>),
    Generated(Box<MapSettings>, Vec<Place>),
}

fn with_own(mut plan: Plan, settings: &MapSettings, places: &[Place]) -> Arc<Map> {
    plan.places.retain(|usual| places.iter().all(|own| own.purpose != usual.purpose));
    let extent = plan.grid.extent();
    let clipped = |Area { low, high }| Area { low, high: high.min(extent).max(low) };
    let own = places.iter().map(|it| Place::new(it.name.clone(), it.purpose, it.area, &plan.grid));
    plan.places.extend(own.map(|place| Place { area: clipped(place.area), ..place }));
    if !settings.route_m.is_empty() {
        plan.route = settings.route_m.iter().map(|point| point.0.into()).collect();
    }
    Arc::new(Map::new(plan))
}

/// Writes a Tiled map into the settings, in place of its file. So a recording, a search's folder and a cluster's job need no other file.
fn take_in(settings: &mut MapSettings, Plan { grid, places, route }: Plan) {
    (settings.rows, settings.tile_m) = (Some(plan::to_rows(&grid)), Some(CELL));
    if settings.route_m.is_empty() {
        settings.route_m = route.iter().map(|point| Position(point.to_array())).collect();
    }
    for Place { name, purpose, area } in places {
        let area_m = Some([area.low.x, area.low.y, area.size().x, area.size().y]);
        settings.places.entry(name).or_insert(PlaceSettings { kind: purpose, area_m });
    }
}

impl MapSource {
    pub fn new(
        settings: &mut MapSettings,
        document: &Document,
        warnings: &mut Vec<String>,
    ) -> Result<MapSource> {
        let is_drawn = settings.file.is_some() || settings.rows.is_some();
        warnings.extend(document.idle_overrides(|key| match key.strip_prefix("map.")? {
            "layout" | "width_m" | "height_m" | "mirrored" | "door_m" | "seed" if is_drawn => {
                Some("a generated map".into())
            }
            "tile_m" if !is_drawn => Some("`map.file` or `map.rows`".into()),
            _ => None,
        }));
        if let Some(file) = settings.file.take() {
            if file.trim().is_empty() {
                return Err(document
                    .error("map.file", "it names no file")
                    .help("leave it out for a generated map"));
            } else if settings.rows.is_some() {
                return Err(document
                    .error("map.file", "the map is given as `map.rows` too")
                    .help("leave one of them out"));
            }
            let plan =
                tiled::read(&file, &|name| document.locate("map.file", name), settings.tile_m, warnings)?;
            take_in(settings, plan);
        }
        if settings.places.len() > MOST_PLACES {
            return Err(document.error("map.places", format!("a map may have at most {MOST_PLACES}")));
        }
        let grid = settings.rows.as_ref().map(|rows| plan::from_rows(rows, settings.tile_m.unwrap_or(1.0)));
        let grid = grid.transpose().map_err(|cause| document.error("map.rows", cause))?;
        let places = settings.places.iter().map(|(name, place)| {
            let lacking = || document.error(&format!("map.places.{name}"), "a place needs an `area_m`");
            let [left, top, width, height] = place.area_m.ok_or_else(lacking)?;
            let area = Area { low: Point::new(left, top), high: Point::new(left + width, top + height) };
            Ok(Place { name: name.clone(), purpose: place.kind, area })
        });
        let places = places.collect::<Result<Vec<_>>>()?;
        let fixed = match (grid, settings.seed) {
            (Some(grid), _) => Plan { grid, places: Vec::new(), route: Vec::new() },
            (None, Some(seed)) => generate(settings, ChaCha8Rng::seed_from_u64(seed.into())),
            (None, None) => return Ok(MapSource::Generated(settings.clone().into(), places)),
        };
        let map = with_own(fixed, settings, &places);
        match map
            .places
            .iter()
            .find(|place| is_drawn && map.reachable_in(place.area, place.area.centre()).is_none())
        {
            Some(Place { name, .. }) => Err(document
                .error(&format!("map.places.{name}"), format!("nobody can reach this place{}", map.whence()))
                .help("it must have floor, and a way to the starts that is at least half a metre wide")),
            None => Ok(MapSource::Fixed(map)),
        }
    }

    pub fn map(&self, rng: ChaCha8Rng) -> Arc<Map> {
        match self {
            MapSource::Fixed(map) => map.clone(),
            MapSource::Generated(settings, places) => with_own(generate(settings, rng), settings, places),
        }
    }

    pub fn extent(&self) -> Point {
        match self {
            MapSource::Fixed(map) => map.grid.extent(),
            MapSource::Generated(settings, _) => {
                (Point::new(settings.width_m, settings.height_m) / CELL).round() * CELL
            }
        }
    }
}
