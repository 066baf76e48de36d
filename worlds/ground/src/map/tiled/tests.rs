//! The files in `saved` are `examples/depot/depot.tmx`, as Tiled 1.8.2 saved it in its other forms.

use crate::geometry::Point;
use crate::map::{Cell, Plan, cell_at};
use crate::settings::Purpose;
use sparrer_files::{Result, read_text};
use std::path::Path;

const CRATE: &str = env!("CARGO_MANIFEST_DIR");
const DEPOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/depot");

/// Of a map with this text. The files that it names are looked for in `folder`.
fn read_in(folder: &str, text: &str) -> Result<(Plan, Vec<String>)> {
    let (file, mut warnings) = (tempfile::NamedTempFile::new().unwrap(), Vec::new());
    std::fs::write(&file, text).unwrap();
    let locate =
        |name: &str| Ok(if name == "map" { file.path().into() } else { Path::new(folder).join(name) });
    super::read("map", &locate, None, &mut warnings).map(|plan| (plan, warnings))
}

fn depot() -> String {
    std::fs::read_to_string(format!("{DEPOT}/depot.tmx")).unwrap()
}

fn edited(old: &str, new: &str) -> Result<(Plan, Vec<String>)> {
    assert!(depot().contains(old), "{old}");
    read_in(DEPOT, &depot().replacen(old, new, 1))
}

#[test]
fn each_thing_lies_where_it_was_drawn() {
    let (plan, warnings) = read_in(DEPOT, &depot()).unwrap();
    assert_eq!((plan.grid.extent(), warnings), (Point::new(48.0, 32.0), vec![]));
    for (what, at, cell) in [
        ("a flipped tile", [9.5, 3.5], Cell::Wall),
        ("a tile by its class", [13.5, 10.5], Cell::Door),
        ("a window", [17.5, 10.5], Cell::Window),
        ("a rectangle in a group with an offset", [20.25, 15.0], Cell::Cover),
        ("beside it", [19.75, 15.0], Cell::Floor),
        ("and on its other side", [20.75, 15.0], Cell::Floor),
        ("a template's tile, which stands on its point", [12.5, 14.0], Cell::Cover),
        ("under that", [12.5, 15.25], Cell::Floor),
        ("an ellipse", [24.0, 16.0], Cell::Cover),
        ("the far end of a turned rectangle", [25.3, 9.6], Cell::Cover),
        ("where that would be unturned", [25.75, 8.25], Cell::Floor),
        ("a line", [5.1, 16.0], Cell::Wall),
        ("its slanting part", [6.1, 20.6], Cell::Wall),
    ] {
        assert_eq!(plan.grid.get(cell_at(at.into())), cell, "{what}");
    }
    let place = |name: &str| {
        plan.places.iter().find(|it| it.name == name).map(|it| (it.purpose, it.area.centre().to_array()))
    };
    assert_eq!(place("yard"), Some((Purpose::Objective, [24.0, 16.0])));
    assert_eq!(place("store"), Some((Purpose::Place, [34.0, 25.0])));
    assert_eq!(plan.route, [[8.0, 17.0], [24.0, 22.0], [43.0, 23.0]].map(Point::from));
}

#[test]
fn every_form_that_tiled_saves_gives_the_same_plan() {
    let (wanted, folder) = (read_in(DEPOT, &depot()).unwrap(), format!("{CRATE}/saved"));
    let texts =
        std::fs::read_dir(&folder).unwrap().map(|entry| read_text(&entry.unwrap().path(), 1 << 20).unwrap());
    let texts: Vec<String> = texts.collect();
    assert_eq!(texts.len(), 6);
    texts.iter().for_each(|text| assert!(read_in(&folder, text).unwrap() == wanted, "{text}"));
    // As Tiled 1.9 has it.
    assert!(read_in(DEPOT, &depot().replace(" type=\"", " class=\"")).unwrap() == wanted);
}

#[test]
fn a_fault_names_its_layer_or_object() {
    for (old, new, wanted) in [
        ("orthogonal", "isometric", "this map is isometric"),
        ("1,1,1,1,", "1,1,1,", "the layer `Houses`: it should have 48 by 32 tiles, but has 1535"),
        ("1,1,1,1,", "1,x,1,1,", "the layer `Houses`: `x` is no tile's id"),
        ("encoding=\"csv\"", "encoding=\"base64\"", "the layer `Houses`: its tiles cannot be unpacked"),
        (
            "name=\"Houses\" width=\"48\"",
            "name=\"Houses\" width=\"4800000\"",
            "the layer `Houses`: a map may have at most",
        ),
        (
            "x=\"304\" y=\"224\" width=\"8\" height=\"48\"",
            "x=\"304\" y=\"224\"",
            "the object 1 in the layer `Cover`: it has no size",
        ),
        ("x=\"304\" y=\"224\"", "x=\"30,4\" y=\"224\"", "`x` of this `<object>` is `30,4`"),
        (
            "x=\"352\" y=\"496\"",
            "x=\"352\" y=\"4960\"",
            "the object 13 `gate` in the layer `Places`: it lies outside",
        ),
        (
            "x=\"464\" y=\"352\" width=\"160\" height=\"96\"",
            "x=\"128\" y=\"48\" width=\"64\" height=\"16\"",
            "`store` in the layer `Places`: nobody can reach it",
        ),
        ("type=\"shelter\"", "type=\"objective\"", "`office` in the layer `Places`: a map has one objective"),
        ("type=\"shelter\"", "type=\"route\"", "`office` in the layer `Places`: a route must be a polyline"),
        ("value=\"1\"", "value=\"19\"", "it is 912 by 608 m"),
        ("value=\"1\"", "value=\"big\"", "`tile_m` must be a number"),
        ("tiles.tsx", "gone.tsx", "a tileset of map: cannot read it"),
        ("</map>", "", "this is no map from Tiled"),
    ] {
        let found = edited(old, new).map(drop).unwrap_err().in_short();
        assert!(found.contains(wanted), "{found}");
    }
}

#[test]
fn what_is_left_out_is_named() {
    let (_, warnings) = edited("name=\"Walls\"", "name=\"Wals\"").unwrap();
    assert!(warnings[0].contains("the layer `Wals`"), "{warnings:?}");
    let (_, warnings) = edited("type=\"exit\"", "type=\"exot\"").unwrap();
    assert!(warnings[0].contains("the class `exot` of the object 13 `gate`"), "{warnings:?}");
    let stray = r#"<objectgroup name="Things"><object name="ammo" x="99" y="99"/><object name="north" x="9" y="9"/></objectgroup></map>"#;
    assert!(edited("</map>", stray).unwrap().1[0].contains("`north` in the layer `Things`"));
}

#[test]
fn exits_along_two_edges_do_not_take_in_what_lies_between() {
    let map = r#"<map orientation="orthogonal" width="3" height="3" tilewidth="16" tileheight="16">
        <layer name="Exits" width="3" height="3"><data encoding="csv">1,0,0,1,0,0,1,1,1</data></layer></map>"#;
    let places = read_in(DEPOT, map).unwrap().0.places;
    assert_eq!(
        places.iter().map(|it| it.area.size().to_array()).collect::<Vec<_>>(),
        [[1.0, 2.0], [3.0, 1.0]]
    );
}

#[test]
fn no_number_in_a_map_breaks_the_reader() {
    use rand::seq::IndexedRandom;
    let (mut rng, folder) = (crate::start::stream(1, 0), format!("{CRATE}/saved"));
    for name in ["infinite.tmx", "infinite.tmj", "zstd.tmx"] {
        let text = read_text(Path::new(&format!("{folder}/{name}")), 1 << 20).unwrap();
        let digits: Vec<usize> =
            text.match_indices(|letter: char| letter.is_ascii_digit()).map(|found| found.0).collect();
        let refused = (0..150).filter(|_| {
            let (at, new) = (
                *digits.choose(&mut rng).unwrap(),
                ["", "0", "-", "-9999", "1e300", "9999999999", ".5"].choose(&mut rng).unwrap(),
            );
            read_in(&folder, &format!("{}{new}{}", &text[..at], &text[at + 1..])).is_err()
        });
        assert!((10..140).contains(&refused.count()), "{name}");
    }
}
