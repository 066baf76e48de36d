//! What a fighter senses: each sensor and field beside its reader.

use crate::geometry::{FT, KT, Motion, NM, bearing, ground_range};
use crate::warning::Warning;
use glam::DVec3;
use sparrer_world::{Reading, Senses};
use std::f64::consts::{PI, TAU};

const ACROSS: Option<[f64; 2]> = Some([-60.0 * NM, 60.0 * NM]);
const IN_REACH: Option<[f64; 2]> = Some([0.0, 60.0 * NM]);
const ALOFT: Option<[f64; 2]> = Some([0.0, 50_000.0 * FT]);
const FLYING: Option<[f64; 2]> = Some([250.0 * KT, 700.0 * KT]);
const COMPASS: Option<[f64; 2]> = Some([0.0, TAU]);
const A_FEW: Option<[f64; 2]> = Some([0.0, 4.0]);

pub(crate) struct Own {
    pub motion: Motion,
    pub heading: f64,
    pub speed: f64,
    pub fuel: f64,
    pub missiles: u32,
    pub bombs: u32,
    pub supporting: usize,
    pub wingmen: usize,
    pub rank: usize,
    pub contacts: usize,
}

/// In each of these, `way` leads from the pilot to the thing.
pub(crate) struct Contact {
    pub motion: Motion,
    pub way: DVec3,
    pub heading: f64,
    pub bearing: f64,
    pub age: f64,
    pub is_locked: bool,
    pub is_supported: bool,
    pub is_engaged: bool,
    pub is_claimed: bool,
}

pub(crate) struct Friend {
    pub motion: Motion,
    pub way: DVec3,
    pub heading: f64,
    pub is_threatened: bool,
}

pub(crate) struct Place {
    pub position: DVec3,
    pub way: DVec3,
}

pub(crate) struct SiteView {
    pub place: Place,
    pub ring: f64,
    pub reach: f64,
    pub is_engaged: bool,
}

#[rustfmt::skip]
pub(crate) const OWN: &[Reading<Own>] = &[
    Reading { name: "self.x", ty: "length", range: ACROSS, read: |it| it.motion.position.x,
        help: "East of the origin" },
    Reading { name: "self.y", ty: "length", range: ACROSS, read: |it| it.motion.position.y,
        help: "North of the origin" },
    Reading { name: "self.altitude", ty: "length", range: ALOFT, read: |it| it.motion.position.z,
        help: "Above the ground" },
    Reading { name: "self.heading", ty: "angle", range: COMPASS, read: |it| it.heading,
        help: "Clockwise from north" },
    Reading { name: "self.speed", ty: "speed", range: FLYING, read: |it| it.speed,
        help: "My speed" },
    Reading { name: "self.missiles", ty: "number", range: A_FEW, read: |it| it.missiles.into(),
        help: "The missiles that I have left" },
    Reading { name: "self.supporting", ty: "number", range: A_FEW, read: |it| it.supporting as f64,
        help: "My missiles in the air that still need my radar" },
    Reading { name: "self.bombs", ty: "number", range: A_FEW, read: |it| it.bombs.into(),
        help: "The bombs that I have left" },
    Reading { name: "self.fuel", ty: "number", range: Some([0.0, 1.0]), read: |it| it.fuel,
        help: "The share of my fuel that is left" },
    Reading { name: "self.wingmen", ty: "number", range: A_FEW, read: |it| it.wingmen as f64,
        help: "How many I lead" },
    Reading { name: "self.number", ty: "number", range: A_FEW, read: |it| it.rank as f64 + 1.0,
        help: "My place among the living of my formation; the leader is 1" },
    Reading { name: "self.contacts", ty: "number", range: A_FEW, read: |it| it.contacts as f64,
        help: "How many hostile aircraft I have a track of" },
];

#[rustfmt::skip]
pub(crate) const CONTACT: &[Reading<Contact>] = &[
    Reading { name: "x", ty: "length", range: ACROSS, read: |it| it.motion.position.x,
        help: "East of the origin" },
    Reading { name: "y", ty: "length", range: ACROSS, read: |it| it.motion.position.y,
        help: "North of the origin" },
    Reading { name: "altitude", ty: "length", range: ALOFT, read: |it| it.motion.position.z,
        help: "Above the ground" },
    Reading { name: "heading", ty: "angle", range: COMPASS, read: |it| it.heading,
        help: "Clockwise from north" },
    Reading { name: "speed", ty: "speed", range: FLYING, read: |it| it.motion.velocity.length(),
        help: "Its speed" },
    Reading { name: "range", ty: "length", range: IN_REACH, read: |it| it.way.length(),
        help: "Its distance from me" },
    Reading { name: "bearing", ty: "angle", range: COMPASS, read: |it| it.bearing,
        help: "The heading that points at it" },
    Reading { name: "age", ty: "duration", range: Some([0.0, 20.0]), read: |it| it.age,
        help: "The time since it was seen. Its place is reckoned on from then" },
    Reading { name: "aspect", ty: "angle", range: Some([0.0, PI]), read: |it| ((it.bearing - it.heading).abs() - PI).abs(),
        help: "0 when it points at me, 180 deg when it runs away" },
    Reading { name: "locked", ty: "bool", range: None, read: |it| it.is_locked.into(),
        help: "I have a lock on it" },
    Reading { name: "supported", ty: "bool", range: None, read: |it| it.is_supported.into(),
        help: "A missile of mine needs this track" },
    Reading { name: "engaged", ty: "bool", range: None, read: |it| it.is_engaged.into(),
        help: "I know of a team missile that flies at it" },
    Reading { name: "claimed", ty: "bool", range: None, read: |it| it.is_claimed.into(),
        help: "Another member of my formation is locking it, or has locked it" },
    Reading { name: "known", ty: "bool", range: None, read: |_| 1.0,
        help: "False only for `nearest`, when I have no contact" },
    Reading { name: "intent", ty: "number", range: None, read: |_| f64::NAN,
        help: "The goal that my `model` predicts for it, as in `target.intent == foe.shoot`; else NaN" },
];

#[rustfmt::skip]
pub(crate) const FRIEND: &[Reading<Friend>] = &[
    Reading { name: "known", ty: "bool", range: None, read: |_| 1.0,
        help: "I have it in sight or on the link" },
    Reading { name: "x", ty: "length", range: ACROSS, read: |it| it.motion.position.x,
        help: "East of the origin" },
    Reading { name: "y", ty: "length", range: ACROSS, read: |it| it.motion.position.y,
        help: "North of the origin" },
    Reading { name: "altitude", ty: "length", range: ALOFT, read: |it| it.motion.position.z,
        help: "Above the ground" },
    Reading { name: "heading", ty: "angle", range: COMPASS, read: |it| it.heading,
        help: "Clockwise from north" },
    Reading { name: "speed", ty: "speed", range: FLYING, read: |it| it.motion.velocity.length(),
        help: "Its speed" },
    Reading { name: "range", ty: "length", range: IN_REACH, read: |it| it.way.length(),
        help: "Its distance from me" },
    Reading { name: "bearing", ty: "angle", range: COMPASS, read: |it| bearing(it.way),
        help: "The heading that points at it" },
    Reading { name: "threatened", ty: "bool", range: None, read: |it| it.is_threatened.into(),
        help: "It reports a missile or a lock on it" },
];

#[rustfmt::skip]
pub(crate) const WARNING: &[Reading<Warning>] = &[
    Reading { name: "known", ty: "bool", range: None, read: |_| 1.0,
        help: "The receiver hears one" },
    Reading { name: "bearing", ty: "angle", range: COMPASS, read: |it| it.bearing,
        help: "The heading that points at it" },
];

#[rustfmt::skip]
pub(crate) const PLACE: &[Reading<Place>] = &[
    Reading { name: "x", ty: "length", range: ACROSS, read: |it| it.position.x,
        help: "East of the origin" },
    Reading { name: "y", ty: "length", range: ACROSS, read: |it| it.position.y,
        help: "North of the origin" },
    Reading { name: "altitude", ty: "length", range: ALOFT, read: |it| it.position.z,
        help: "Above the ground" },
    Reading { name: "range", ty: "length", range: IN_REACH, read: |it| ground_range(it.way),
        help: "Its distance from me, over the ground" },
    Reading { name: "bearing", ty: "angle", range: COMPASS, read: |it| bearing(it.way),
        help: "The heading that points at it" },
];

#[rustfmt::skip]
pub(crate) const SITE: &[Reading<SiteView>] = &[
    Reading { name: "x", ty: "length", range: ACROSS, read: |it| it.place.position.x,
        help: "East of the origin" },
    Reading { name: "y", ty: "length", range: ACROSS, read: |it| it.place.position.y,
        help: "North of the origin" },
    Reading { name: "range", ty: "length", range: IN_REACH, read: |it| ground_range(it.place.way),
        help: "Its distance from me, over the ground" },
    Reading { name: "bearing", ty: "angle", range: COMPASS, read: |it| bearing(it.place.way),
        help: "The heading that points at it" },
    Reading { name: "ring", ty: "length", range: IN_REACH, read: |it| it.ring,
        help: "The range within which it shoots" },
    Reading { name: "reach", ty: "length", range: IN_REACH, read: |it| it.reach,
        help: "The range within which I can strike it" },
    Reading { name: "engaged", ty: "bool", range: None, read: |it| it.is_engaged.into(),
        help: "I know of a team bomb that flies at it" },
];

pub(crate) fn sense_warnings(warnings: [Option<Warning>; 3], senses: &mut Senses) {
    for (id, warning) in (0..).zip(warnings) {
        match warning {
            Some(warning) => senses.thing(id, WARNING, &warning),
            None => senses.unknown(WARNING),
        }
    }
}

/// Writes `nearest`, and the list of the contacts that `items` writes.
pub(crate) fn sense_hostiles(senses: &mut Senses, items: impl FnOnce(&mut Senses)) {
    let nearest = senses.readings.len();
    senses.unknown(CONTACT);
    let first = senses.readings.len();
    senses.list(items);
    if senses.readings.len() > first {
        senses.readings.copy_within(first..2 * first - nearest, nearest);
    }
}
