//! A missile or a bomb in the air. A missile speeds up and then slows, and turns within its limit.

use crate::geometry::{FT, G, KT, Motion, NM};
use crate::settings;
use glam::DVec3;
use std::f64::consts::LN_2;

/// The altitude at which `missile.coast_nm` holds.
pub(crate) const REFERENCE_ALTITUDE: f64 = 25_000.0 * FT;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Guidance {
    Supported,
    Seeking,
    /// A bomb.
    Gliding,
}

#[derive(Clone, Copy)]
pub(crate) struct Weapon {
    pub id: u32,
    pub side: usize,
    pub shooter: u32,
    pub target: u32,
    pub motion: Motion,
    pub guidance: Guidance,
    pub launched: f64,
}

impl Weapon {
    /// Turns toward the point where it would meet the target, within its limit.
    pub fn fly_at(&mut self, target: Motion, age: f64, settings: &settings::Missile, dt: f64) {
        let (speed, sight) =
            (self.motion.velocity.length(), (target.position - self.motion.position).normalize_or(DVec3::Z));
        let across = (target.velocity - sight * target.velocity.dot(sight)).clamp_length_max(0.7 * speed);
        let wanted = across + sight * (speed * speed - across.length_squared()).sqrt();
        let turned =
            self.motion.velocity + (wanted - self.motion.velocity).clamp_length_max(settings.max_g * G * dt);

        let thinning =
            libm::exp2((REFERENCE_ALTITUDE - self.motion.position.z) / (settings.thinning_ft * FT));
        let drag = LN_2 / (settings.coast_nm * NM) * thinning;
        let boost = if age < settings.boost_s { settings.boost_kt_per_s * KT * dt } else { 0.0 };
        let nose = turned.normalize_or(sight);
        self.motion.velocity = nose * (speed / (1.0 + drag * speed * dt) + boost - G * nose.z * dt).max(0.0);
    }

    /// How close it comes to the target in this step, and whether it then moves away.
    pub fn closest_approach(&self, target: Motion, dt: f64) -> (f64, bool) {
        let (gap, closing) = (target.position - self.motion.position, target.velocity - self.motion.velocity);
        let soonest = -gap.dot(closing) / closing.length_squared().max(f64::MIN_POSITIVE);
        ((gap + closing * soonest.clamp(0.0, dt)).length(), soonest < dt)
    }
}
