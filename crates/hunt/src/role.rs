//! The wolf's role: its sensors beside their readers, and its one action.

use crate::world::Hunt;
use sparrer_lang::{ActionRow, Role, RoleTable, UnitRow};
use sparrer_sim::Reading;
use std::f64::consts::PI;
use std::sync::{Arc, LazyLock};

const ON_BOARD: Option<[f64; 2]> = Some([0.0, 800.0]);
const ANY_WAY: Option<[f64; 2]> = Some([-PI, PI]);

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
    Reading { name: "herd.bearing", ty: "angle", range: ANY_WAY, read: Hunt::bearing,
        help: "The heading that points at that centroid" },
    Reading { name: "herd.range", ty: "length", range: Some([0.0, 300.0]), read: Hunt::range,
        help: "The distance to that centroid" },
];

pub fn wolf_role() -> Arc<Role> {
    static ROLE: LazyLock<Arc<Role>> = LazyLock::new(|| {
        let steer = "Turn the short way toward this heading, one fixed turn in each tick. Never completes";
        let table = RoleTable {
            format: RoleTable::FORMAT,
            name: "wolf".into(),
            help: "The hunter. It always runs at full speed, and sees only the middle of the herd.".into(),
            period: 1.0,
            units: vec![UnitRow::new("px", "length", 1.0), UnitRow::new("tick", "duration", 1.0)],
            sensors: Reading::rows(WOLF),
            actions: vec![ActionRow::new("steer", &[("heading", "angle")], steer)],
            ..RoleTable::default()
        };
        Arc::new(Role::new(table).expect("the wolf's table is valid"))
    });
    ROLE.clone()
}
