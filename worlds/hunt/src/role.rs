//! The roles of the wolf and of a sheep: each sensor beside its reader, and one action each.

use crate::world::Hunt;
use sparrer_lang::{ActionRow, Ends, Role, RoleTable, SensorRow, UnitRow};
use sparrer_world::Reading;
use std::f64::consts::PI;
use std::sync::{Arc, LazyLock};

const ON_BOARD: Option<[f64; 2]> = Some([0.0, 800.0]);
const ANY_WAY: Option<[f64; 2]> = Some([-PI, PI]);
const NEARBY: Option<[f64; 2]> = Some([0.0, 300.0]);
const TROTTING: Option<[f64; 2]> = Some([0.0, 3.35]);

/// A step in x and y.
pub(crate) type Way = [f64; 2];

pub(crate) fn way(from: [f64; 2], to: [f64; 2]) -> Way {
    [to[0] - from[0], to[1] - from[1]]
}

pub(crate) fn bearing([x, y]: Way) -> f64 {
    libm::atan2(y, x)
}

pub(crate) fn length([x, y]: Way) -> f64 {
    (x * x + y * y).sqrt()
}

#[rustfmt::skip]
pub(crate) const WOLF: &[Reading<Hunt>] = &[
    Reading { name: "self.x", ty: "length", range: ON_BOARD, read: |hunt| hunt.wolf.x,
        help: "The wolf's x position" },
    Reading { name: "self.y", ty: "length", range: ON_BOARD, read: |hunt| hunt.wolf.y,
        help: "The wolf's y position" },
    Reading { name: "self.heading", ty: "angle", range: ANY_WAY, read: |hunt| hunt.wolf.heading,
        help: "The way the wolf faces, from +x toward +y" },
    Reading { name: "self.heading_deg", ty: "number", range: Some([-180.0, 180.0]),
        read: |hunt| hunt.wolf.heading.to_degrees(),
        help: "The same in degrees, as the paper gives it" },
    Reading { name: "herd.x", ty: "length", range: ON_BOARD, read: |hunt| hunt.centroid()[0],
        help: "The mean x of the living sheep" },
    Reading { name: "herd.y", ty: "length", range: ON_BOARD, read: |hunt| hunt.centroid()[1],
        help: "The mean y of the living sheep" },
    Reading { name: "herd.bearing", ty: "angle", range: ANY_WAY, read: |hunt| bearing(hunt.to_herd()),
        help: "The heading that points at that centroid" },
    Reading { name: "herd.range", ty: "length", range: NEARBY, read: |hunt| length(hunt.to_herd()),
        help: "The distance to that centroid" },
];

/// What the paper's wolf does not have.
#[rustfmt::skip]
pub(crate) const WOLF_OPTIONAL: &[Reading<Hunt>] = &[
    Reading { name: "nearest.bearing", ty: "angle", range: ANY_WAY, read: |hunt| bearing(hunt.to_nearest()),
        help: "The heading that points at the nearest sheep" },
    Reading { name: "nearest.range", ty: "length", range: NEARBY, read: |hunt| length(hunt.to_nearest()),
        help: "The distance to that sheep" },
    Reading { name: "herd.spread", ty: "length", range: Some([0.0, 100.0]), read: |hunt| hunt.herd.spread(),
        help: "The root mean square of the sheep's distances from their centroid" },
    Reading { name: "herd.heading", ty: "angle", range: ANY_WAY, read: |hunt| bearing(hunt.herd.velocity()),
        help: "The direction of their mean velocity" },
    Reading { name: "herd.speed", ty: "speed", range: TROTTING, read: |hunt| length(hunt.herd.velocity()),
        help: "Its size" },
    Reading { name: "corner.bearing", ty: "angle", range: ANY_WAY, read: |hunt| bearing(hunt.to_corner(hunt.wolf.place())),
        help: "The heading that points at the corner of the board that is nearest to the wolf" },
    Reading { name: "corner.range", ty: "length", range: NEARBY, read: |hunt| length(hunt.to_corner(hunt.wolf.place())),
        help: "The distance to that corner" },
    Reading { name: "herd.count", ty: "number", range: Some([0.0, 70.0]), read: |hunt| hunt.herd.living() as f64,
        help: "How many sheep are alive" },
    Reading { name: "self.speed", ty: "speed", range: Some([0.0, 10.0]), read: |hunt| hunt.settings.wolf.speed,
        help: "The wolf's speed, which never changes" },
];

pub(crate) struct SheepView {
    pub place: [f64; 2],
    pub wolf: Way,
    pub herd: Way,
    pub nearest: Way,
    pub corner: Way,
    pub flock: Way,
}

#[rustfmt::skip]
pub(crate) const SHEEP: &[Reading<SheepView>] = &[
    Reading { name: "self.x", ty: "length", range: ON_BOARD, read: |it| it.place[0],
        help: "My x position" },
    Reading { name: "self.y", ty: "length", range: ON_BOARD, read: |it| it.place[1],
        help: "My y position" },
    Reading { name: "wolf.bearing", ty: "angle", range: ANY_WAY, read: |it| bearing(it.wolf),
        help: "The heading that points at the wolf, where its move in this tick takes it" },
    Reading { name: "wolf.range", ty: "length", range: NEARBY, read: |it| length(it.wolf),
        help: "The distance to it" },
    Reading { name: "herd.bearing", ty: "angle", range: ANY_WAY, read: |it| bearing(it.herd),
        help: "The heading that points at the centroid of the living sheep" },
    Reading { name: "herd.range", ty: "length", range: NEARBY, read: |it| length(it.herd),
        help: "The distance to it" },
    Reading { name: "nearest.bearing", ty: "angle", range: ANY_WAY, read: |it| bearing(it.nearest),
        help: "The heading that points at the nearest other sheep" },
    Reading { name: "nearest.range", ty: "length", range: Some([0.0, 100.0]), read: |it| length(it.nearest),
        help: "The distance to it. For the last sheep, it is the board's diagonal" },
    Reading { name: "corner.bearing", ty: "angle", range: ANY_WAY, read: |it| bearing(it.corner),
        help: "The heading that points at the nearest corner of the board" },
    Reading { name: "corner.range", ty: "length", range: NEARBY, read: |it| length(it.corner),
        help: "The distance to it" },
    Reading { name: "flock.heading", ty: "angle", range: ANY_WAY, read: |it| bearing(it.flock),
        help: "The way that the paper's equations would send me" },
    Reading { name: "flock.speed", ty: "speed", range: TROTTING, read: |it| length(it.flock),
        help: "The speed that they would give me" },
];

#[rustfmt::skip]
pub(crate) const SHEEP_OPTIONAL: &[Reading<Hunt>] = &[
    Reading { name: "herd.count", ty: "number", range: Some([0.0, 70.0]), read: |hunt| hunt.herd.living() as f64,
        help: "How many sheep are alive" },
    Reading { name: "wolf.speed", ty: "speed", range: Some([0.0, 10.0]), read: |hunt| hunt.settings.wolf.speed,
        help: "The wolf's speed, which never changes" },
];

/// Where a sensor of a role's first table lies in the readings.
pub(crate) const fn slot<T>(table: &[Reading<T>], name: &str) -> usize {
    let mut at = 0;
    while !table[at].name.as_bytes().eq_ignore_ascii_case(name.as_bytes()) {
        at += 1;
    }
    Role::COMMON_SLOTS + at
}

fn bounded(row: SensorRow) -> SensorRow {
    let bounds = match (row.ty.as_str(), row.name.rsplit('.').next()) {
        ("angle", _) => [-PI, PI],
        (_, Some("range" | "spread" | "speed")) => [0.0, SensorRow::FAR],
        _ => [-SensorRow::FAR, SensorRow::FAR],
    };
    row.within(bounds)
}

fn optional(table: &[Reading<Hunt>]) -> impl Iterator<Item = SensorRow> {
    Reading::rows(table).into_iter().map(|row| SensorRow { optional: true, ..row })
}

fn role(name: &str, help: &str, sensors: impl Iterator<Item = SensorRow>, action: ActionRow) -> Arc<Role> {
    let units = [("px", "length"), ("tick", "duration"), ("px_per_tick", "speed")];
    let table = RoleTable {
        format: RoleTable::FORMAT,
        name: name.into(),
        help: help.into(),
        period: 1.0,
        units: units.map(|(name, ty)| UnitRow::new(name, ty, 1.0)).into(),
        sensors: sensors.map(bounded).collect(),
        actions: vec![action],
        ..RoleTable::default()
    };
    Arc::new(Role::new(table).expect("the table is valid"))
}

pub fn wolf_role() -> Arc<Role> {
    static ROLE: LazyLock<Arc<Role>> = LazyLock::new(|| {
        let help =
            "The hunter. It always runs at full speed. In the paper it sees only the middle of the herd.";
        let steer = "Turn the short way toward this heading, one fixed turn in each tick. Never completes";
        let sensors = Reading::rows(WOLF).into_iter().chain(optional(WOLF_OPTIONAL));
        role("wolf", help, sensors, ActionRow::new("steer", &[("heading", "angle")], Ends::Never, steer))
    });
    ROLE.clone()
}

pub fn sheep_role() -> Arc<Role> {
    static ROLE: LazyLock<Arc<Role>> = LazyLock::new(|| {
        let help = "One of the herd. It turns at once, and the board's edge stops it.";
        let run = "Move this way, at a speed that is kept from 0 to `sheep.max_speed`. Never completes";
        let run = ActionRow::new("run", &[("heading", "angle"), ("speed", "speed")], Ends::Never, run);
        role("sheep", help, Reading::rows(SHEEP).into_iter().chain(optional(SHEEP_OPTIONAL)), run)
    });
    ROLE.clone()
}
