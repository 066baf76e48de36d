//! A fixed shooter on the ground, and how far it sees.

use crate::aircraft::Aircraft;
use crate::geometry::{NM, ground_range};
use crate::settings;
use crate::warning::Lock;
use glam::DVec3;

#[derive(Clone, Default)]
pub(crate) struct Site {
    pub id: u32,
    pub side: usize,
    pub position: DVec3,
    pub is_alive: bool,
    pub missiles: u32,
    pub lock: Option<Lock>,
    pub loaded_at: f64,
}

impl Site {
    pub fn range_to(&self, aircraft: &Aircraft) -> f64 {
        ground_range(aircraft.position() - self.position)
    }

    pub fn sees(&self, aircraft: &Aircraft, settings: &settings::Site) -> bool {
        self.is_alive && aircraft.is_alive && self.range_to(aircraft) <= settings.radar_nm * NM
    }
}
