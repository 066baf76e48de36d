//! The fighter's role: its readings, things, lists, units and actions as one table.

use crate::actions::ACTIONS;
use crate::equipment::EQUIPMENT;
use crate::geometry::{FT, KT, NM};
use crate::imagine::OtherSide;
use crate::readings::{CONTACT, FRIEND, OWN, PLACE, SITE, WARNING};
use crate::settings::PERIOD;
use sparrer_lang::{ActionRow, KindRow, ListRow, Others, Role, RoleTable, SensorRow, UnitRow};
use sparrer_world::Reading;
use std::sync::{Arc, LazyLock};

/// The named things and the lists, in the order in which `Knowledge::sense` writes them: name, kind, help.
const THINGS: [[&str; 3]; 9] = [
    ["leader", "friend", "The first living member of my formation; not known to that member itself"],
    ["threat", "warning", "The nearest missile that has gone active on me"],
    ["spike", "warning", "The nearest radar that has locked me"],
    ["paint", "warning", "The radar that has most lately scanned me"],
    ["station.a", "place", "One end of my patrol"],
    ["station.b", "place", "The other end"],
    ["home", "place", "Where I am safest"],
    ["objective", "place", "Where my mission leads"],
    ["nearest", "contact", "The first of `hostiles`"],
];
/// The things, fields and lists that a search does not take by itself.
const OPTIONAL: [&str; 6] = ["nearest", "known", "intent", "unknowns", "neutrals", "allies"];
const LISTS: [[&str; 3]; 6] = [
    [
        "hostiles",
        "contact",
        "The nearest 16 contacts, or as many as my skill allows, nearest first, and any others that I support",
    ],
    ["friends", "friend", "The rest of my formation, as far as I know where they are"],
    ["sites", "site", "The hostile ground sites that I know of"],
    ["unknowns", "contact", "The contacts that are not identified yet, nearest first"],
    ["neutrals", "contact", "Those that are identified as neutral"],
    ["allies", "contact", "Those that are identified as of my side, and are not in my formation"],
];

pub fn fighter_role() -> Arc<Role> {
    static ROLE: LazyLock<Arc<Role>> = LazyLock::new(|| {
        let intent = CONTACT.iter().position(|field| field.name == "intent").expect("a contact has one");
        let others = Others { list: 0, intent, imagination: || Box::<OtherSide>::default() };
        Arc::new(Role { others: Some(others), ..Role::new(table()).expect("the fighter's table is valid") })
    });
    ROLE.clone()
}

fn table() -> RoleTable {
    let units = [
        ("nm", "length", NM),
        ("km", "length", 1000.0),
        ("m", "length", 1.0),
        ("ft", "length", FT),
        ("kt", "speed", KT),
        ("s", "duration", 1.0),
        ("min", "duration", 60.0),
    ];
    let marked = |row: SensorRow| SensorRow { optional: OPTIONAL.contains(&row.name.as_str()), ..row };
    let kinds = [
        ("contact", Reading::rows(CONTACT).into_iter().map(marked).collect()),
        ("friend", Reading::rows(FRIEND)),
        ("warning", Reading::rows(WARNING)),
        ("place", Reading::rows(PLACE)),
        ("site", Reading::rows(SITE)),
    ];
    let things = THINGS.map(|[name, kind, help]| marked(SensorRow::new(name, kind, None, help)));
    RoleTable {
        format: RoleTable::FORMAT,
        name: "fighter".into(),
        help: "A pilot, who knows only what its own radar, receiver, eyes and link tell it.".into(),
        period: PERIOD,
        rest: 5.0,
        units: units.map(|(name, ty, scale)| UnitRow::new(name, ty, scale)).into(),
        kinds: kinds.map(|(name, fields)| KindRow { name: name.into(), fields }).into(),
        sensors: Reading::rows(OWN)
            .into_iter()
            .map(|row| row.within([-SensorRow::FAR, SensorRow::FAR]))
            .chain(
                Reading::rows(&EQUIPMENT)
                    .into_iter()
                    .map(|row| SensorRow { optional: true, ..row.within([0.0, SensorRow::FAR]) }),
            )
            .chain(things)
            .collect(),
        lists: LISTS
            .map(|[name, of, help]| ListRow {
                name: name.into(),
                of: of.into(),
                help: help.into(),
                optional: OPTIONAL.contains(&name),
            })
            .into(),
        actions: ACTIONS
            .iter()
            .map(|action| ActionRow::new(action.name, action.arguments, action.ends, action.help))
            .collect(),
    }
}
