//! What a side does at its objective: how long it is there, and whether it brings a report home.

use crate::fight::Air;
use crate::geometry::{NM, ground_range};
use crate::settings::{PERIOD, Point};
use glam::DVec3;

impl Air {
    pub fn run_missions(&mut self) {
        let (mission, mut is_there) = (&self.settings.mission, [false; 2]);
        for aircraft in self.aircraft[..self.seated].iter_mut().filter(|aircraft| aircraft.is_alive) {
            let ([.., home, objective], here) =
                (self.formations[aircraft.formation].places, aircraft.position());
            let is_at = |place| ground_range(here - place) <= mission.radius_nm * NM;
            if is_at(objective) {
                is_there[aircraft.side] = true;
                aircraft.looked_s += PERIOD;
                self.scores[aircraft.side].held_s += PERIOD;
            }
            self.scores[aircraft.side].has_reported |= aircraft.looked_s >= mission.look_s && is_at(home);
        }
        // Those who are flown elsewhere hold it too. They have no formation to take its place from.
        for outsider in
            self.aircraft[self.seated..].iter().filter(|it| it.is_alive && it.side == self.visitors.side)
        {
            let Point([east, north]) = self.settings.forces()[outsider.side].objective_nm;
            let way = outsider.position() - DVec3::new(east, north, 0.0) * NM;
            self.scores[outsider.side].held_s +=
                PERIOD * f64::from(ground_range(way) <= mission.radius_nm * NM);
        }
        for (score, _) in self.scores.iter_mut().zip(is_there).filter(|(_, is_there)| *is_there) {
            score.objective_s += PERIOD;
        }
    }
}
