//! Formations, and the data link that shares what their members see and do, late.

use crate::aircraft::Aircraft;
use crate::geometry::{Motion, NM, ground_range};
use crate::merges::Merges;
use crate::track::Tracks;
use crate::world::Air;
use glam::DVec3;
use std::ops::Range;

/// What a member said of itself.
#[derive(Clone, Copy)]
pub(crate) struct Report {
    pub motion: Motion,
    pub heading: f64,
    pub is_threatened: bool,
    pub lock: Option<u32>,
}

/// What a formation put on the link at one time.
#[derive(Clone, Default)]
pub(crate) struct Picture {
    pub time: f64,
    /// One for each member, living or not.
    pub reports: Vec<Report>,
    tracks: Tracks,
    /// The target and the shooter of each weapon in the air.
    shots: Vec<(u32, usize)>,
}

#[derive(Clone, Default)]
pub(crate) struct Formation {
    pub side: usize,
    pub members: Range<usize>,
    /// Both stations, home and the objective.
    pub places: [DVec3; 4],
    pub leader: Option<usize>,
    on_the_way: Picture,
    pub arrived: Picture,
    /// From the arrived pictures of this formation and of those nearby.
    pub heard_tracks: Tracks,
    /// In the order of their targets.
    pub heard_shots: Vec<(u32, usize)>,
}

impl Formation {
    pub fn new(side: usize, members: Range<usize>, places: [DVec3; 4]) -> Formation {
        Formation { side, leader: Some(members.start), members, places, ..Formation::default() }
    }

    fn gather(&mut self, aircraft: &[Aircraft], now: f64) {
        let picture = &mut self.on_the_way;
        picture.time = now;
        picture.reports.clear();
        picture.tracks.clear();
        picture.shots.clear();
        for (id, member) in self.members.clone().map(|id| (id, &aircraft[id])) {
            let is_threatened = member.warnings.threat.is_some() || member.warnings.spike.is_some();
            picture.reports.push(Report {
                motion: member.motion,
                heading: member.heading,
                is_threatened,
                lock: member.lock.map(|lock| lock.target),
            });
            if member.is_alive {
                picture.tracks.offer_all(&member.tracks);
                picture.shots.extend(member.in_flight.iter().map(|weapon| (weapon.target, id)));
            }
        }
    }
}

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
