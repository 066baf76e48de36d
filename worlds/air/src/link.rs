//! The data link, which shares what the members of formations see and do, late; and who leads each.

use crate::fight::Air;
use crate::formation::Formation;
use crate::geometry::{NM, ground_range};
use crate::merges::Merges;

impl Air {
    /// The lead passes to the first living member.
    pub fn pass_leads(&mut self) {
        for formation in &mut self.formations {
            formation.leader = formation.members.clone().find(|id| self.aircraft[*id].is_alive);
        }
    }

    pub fn run_link(&mut self) {
        let (now, link) = (self.time(), &self.settings.datalink);
        if !link.enabled || now < self.next_report {
            return;
        }
        self.next_report = now + link.delay_s;
        for formation in self.formations.iter_mut().filter(|formation| formation.leader.is_some()) {
            if link.delay_s == 0.0 {
                formation.gather(&self.aircraft, now);
            }
            std::mem::swap(&mut formation.on_the_way, &mut formation.arrived);
            formation.gather(&self.aircraft, now);
        }
        let lead_position =
            |formation: &Formation| formation.leader.map(|leader| self.aircraft[leader].position());
        for sweep in &mut self.formation_sweeps {
            sweep.refresh(|index| lead_position(&self.formations[index]).map(|position| position.y));
        }
        let (range, mut merges) = (link.range_nm * NM, <[Merges; 2]>::default());
        for index in 0..self.formations.len() {
            let formation = &mut self.formations[index];
            let Some(here) = lead_position(formation) else { continue };
            let (mut tracks, mut shots) =
                (std::mem::take(&mut formation.heard_tracks), std::mem::take(&mut formation.heard_shots));
            tracks.clear();
            shots.clear();
            let (sweep, merges) = (&self.formation_sweeps[formation.side], &mut merges[formation.side]);
            let at = |place: usize| &self.formations[sweep.id_at(place)];
            let places = sweep.places_near(here.y, range);
            let mut row = places.start..places.start;
            for place in places {
                if lead_position(at(place)).is_some_and(|there| ground_range(there - here) <= range) {
                    shots.extend(&at(place).arrived.shots);
                    row.end += 1;
                } else {
                    merges.offer(row, |place| &at(place).arrived.tracks, &mut tracks);
                    row = place + 1..place + 1;
                }
            }
            merges.offer(row, |place| &at(place).arrived.tracks, &mut tracks);
            shots.sort_unstable();
            (self.formations[index].heard_tracks, self.formations[index].heard_shots) = (tracks, shots);
        }
    }
}
