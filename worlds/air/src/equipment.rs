//! What a pilot knows of its own radar, missiles and mission. It is the same all through a fight.

use crate::geometry::{KT, Motion, NM};
use crate::settings::Settings;
use crate::weapon::{Guidance, REFERENCE_ALTITUDE, Weapon};
use glam::DVec3;
use sparrer_world::Reading;
use std::f64::consts::PI;

pub(crate) type Equipment = [f64; EQUIPMENT.len()];

#[rustfmt::skip]
pub(crate) const EQUIPMENT: [Reading<Settings>; 7] = [
    Reading { name: "radar.cone", ty: "angle", range: Some([0.0, PI / 2.0]), read: |it| it.radar.cone_deg.to_radians(),
        help: "How far my radar sees to each side of the nose" },
    Reading { name: "radar.range", ty: "length", range: Some([0.0, 100.0 * NM]), read: |it| it.radar.range_nm * NM,
        help: "How far it sees" },
    Reading { name: "missile.reach", ty: "length", range: Some([0.0, 40.0 * NM]), read: reach,
        help: "How far a missile flies before it is lost, if fired level at cruise speed and 25,000 ft" },
    Reading { name: "missile.seeker", ty: "length", range: Some([0.0, 20.0 * NM]), read: |it| it.missile.seeker_nm * NM,
        help: "Within this range of its target it guides itself" },
    Reading { name: "link.enabled", ty: "bool", range: None, read: |it| it.datalink.enabled.into(),
        help: "Tracks and orders are shared" },
    Reading { name: "mission.hold", ty: "bool", range: None, read: |it| it.mission.hold.into(),
        help: "The fight is won by holding the objective" },
    Reading { name: "mission.radius", ty: "length", range: Some([0.0, 60.0 * NM]), read: |it| it.mission.radius_nm * NM,
        help: "I am at my objective within this range" },
];

pub(crate) fn of(settings: &Settings) -> Equipment {
    EQUIPMENT.map(|sensor| (sensor.read)(settings))
}

fn reach(Settings { missile: limits, aircraft, .. }: &Settings) -> f64 {
    const STEP: f64 = 0.1;
    let motion = Motion {
        position: DVec3::Z * REFERENCE_ALTITUDE,
        velocity: DVec3::X * aircraft.cruise_speed_kt * KT,
    };
    let mut missile =
        Weapon { id: 0, side: 0, shooter: 0, target: 0, motion, guidance: Guidance::Seeking, launched: 0.0 };
    let far = Motion { position: motion.position.with_x(1e9), ..Motion::default() };
    for age in (0..).map(|step| f64::from(step) * STEP).take_while(|age| *age < limits.life_s) {
        missile.fly_at(far, age, limits, STEP);
        missile.motion = missile.motion.after(STEP);
        if age >= limits.boost_s && missile.motion.velocity.length() < limits.min_speed_kt * KT {
            break;
        }
    }
    missile.motion.position.x
}
