//! A point mass that follows a commanded heading, speed and altitude within its limits, and burns fuel.

use crate::geometry::{FT, G, KT, Motion, ahead, compass};
use crate::perception::Perception;
use crate::settings;
use crate::track::Tracks;
use crate::warning::{Lock, Warning, Warnings};
use glam::DVec3;
use sparrer_lang::angle;
use sparrer_world::Locks;
use std::f64::consts::{PI, TAU};

/// A turn this near to a half circle goes to the right. Rounding would otherwise pick the side, by the compass heading.
const REVERSAL_SLACK: f64 = 1e-6;

/// Each keeps its last command.
#[derive(Clone, Copy, Default)]
pub(crate) struct Controls {
    pub heading: f64,
    pub speed: f64,
    pub altitude: f64,
}

/// A weapon of this aircraft's that is in the air.
#[derive(Clone, Copy)]
pub(crate) struct InFlight {
    pub target: u32,
    pub needs_support: bool,
}

/// The default is a place for one that has not come yet.
#[derive(Clone, Default)]
pub(crate) struct Aircraft {
    pub side: usize,
    pub formation: usize,
    pub is_alive: bool,
    /// The group with which it is yet to appear.
    pub awaits: Option<usize>,
    /// For a visitor whose owner tells of its radar: whether that is on, and whom it has locked.
    pub emission: Option<(bool, Locks)>,
    pub motion: Motion,
    pub heading: f64,
    /// The heading as a vector.
    pub nose: DVec3,
    pub speed: f64,
    pub controls: Controls,
    /// The share that is left.
    pub fuel: f64,
    pub missiles: u32,
    pub bombs: u32,
    pub in_flight: Vec<InFlight>,
    /// The targets at which its last decision launched a missile, and a bomb.
    pub fired_at: Option<u32>,
    pub struck_at: Option<u32>,
    /// From its own radar only.
    pub tracks: Tracks,
    pub next_scan: f64,
    pub lock: Option<Lock>,
    pub warnings: Warnings,
    /// `None` for a perfect pilot.
    pub perception: Option<Box<Perception>>,
    pub is_bomber: bool,
    /// How long it has been at its objective.
    pub looked_s: f64,
}

impl Aircraft {
    pub fn position(&self) -> DVec3 {
        self.motion.position
    }

    pub fn locked_target(&self) -> Option<u32> {
        self.lock.filter(|lock| lock.is_held).map(|lock| lock.target)
    }

    pub fn painted_from(&mut self, source: DVec3, now: f64) {
        if self.warnings.painted_at < now {
            self.warnings.paint = None;
        }
        self.warnings.painted_at = now;
        Warning::hear(&mut self.warnings.paint, source - self.motion.position);
    }

    /// The share of its turn, thrust and climb that the air at its height allows.
    fn grip(&self, limits: &settings::Aircraft) -> f64 {
        let above = self.position().z / FT - limits.thin_air_ft;
        if above <= 0.0 {
            return 1.0;
        }
        1.0 - (1.0 - limits.ceiling_share)
            * (above / (limits.ceiling_ft - limits.thin_air_ft)).clamp(0.0, 1.0)
    }

    pub fn fly(&mut self, limits: &settings::Aircraft, dt: f64) {
        let grip = self.grip(limits);
        let tightest = grip * G * (limits.max_g * limits.max_g - 1.0).sqrt() / self.speed * dt;
        let wanted = angle::dist(self.heading, self.controls.heading);
        let wanted = if wanted < REVERSAL_SLACK - PI { wanted + TAU } else { wanted };
        let turn = wanted.clamp(-tightest, tightest);
        if turn != 0.0 {
            self.heading = compass(if turn == wanted { self.controls.heading } else { self.heading + turn });
            self.nose = ahead(self.heading);
        }

        let (slowest, fastest) = (limits.min_speed_kt * KT, limits.max_speed_kt * KT);
        let thrust = grip * limits.acceleration_kt_per_s * KT * dt;
        let turn_loss = limits.turn_loss_kt_per_s * KT * dt * (turn / tightest) * (turn / tightest);
        let change = (self.controls.speed - self.speed + turn_loss).clamp(-thrust, thrust) - turn_loss;
        self.speed = (self.speed + change).clamp(slowest, fastest);

        let steepest = (limits.climb_ft_per_s * FT).min(self.speed / 2.0);
        let climb = ((self.controls.altitude - self.position().z) / dt).clamp(-steepest, grip * steepest);
        self.motion.velocity =
            self.nose * (self.speed * self.speed - climb * climb).sqrt() + DVec3::Z * climb;
        self.motion = self.motion.after(dt);
        self.motion.position.z = self.position().z.clamp(0.0, limits.ceiling_ft * FT);

        let effort = self.speed / (limits.cruise_speed_kt * KT);
        self.fuel = (self.fuel - effort * effort * effort * dt / limits.endurance_s).max(0.0);
    }
}
