//! Lays out the aircraft of a fight's start from a seed: each side's default force or its groups, and then the neutrals.

use crate::actions::slot_offset;
use crate::aircraft::{Aircraft, Controls};
use crate::formation::Formation;
use crate::geometry::{FT, KT, Motion, NM, ahead, bearing, compass, ground_range, right_of};
use crate::groups::Group;
use crate::perception::Perception;
use crate::routes::Route;
use crate::settings::{Force, NEUTRAL, Point, Settings};
use glam::DVec3;
use rand::RngExt;
use sparrer_world::Rng;
use std::ops::Range;

const NEUTRAL_ALTITUDE_FT: f64 = 31_000.0;
/// Where neutrals start that are given no place, on their way north.
const NEUTRAL_START: Point = Point([0.0, -50.0]);
/// Between neutrals, which fly one behind the other.
const TRAIL: f64 = 4.0 * NM;
/// Between the groups of a side that are given no place.
const ABREAST: f64 = 12.0 * NM;

pub(crate) fn position(Point([east, north]): Point, altitude_ft: f64) -> DVec3 {
    DVec3::new(east * NM, north * NM, altitude_ft * FT)
}

/// A formation before the seed has moved it.
pub(crate) struct Flight<'a> {
    pub formation: Formation,
    lead: DVec3,
    heading_deg: f64,
    /// Its group's index and settings, and how many of that group come before it.
    group: Option<(usize, &'a Group, usize)>,
}

impl Group {
    fn route(&self, altitude_ft: f64, shift: DVec3) -> Vec<DVec3> {
        self.route_nm.iter().map(|point| position(*point, altitude_ft) + shift).collect()
    }

    /// Towards the first place that is not its start.
    fn heading_deg(&self, start: DVec3, places: impl IntoIterator<Item = DVec3>) -> Option<f64> {
        let way = places.into_iter().map(|place| place - start).find(|way| ground_range(*way) > NM);
        self.heading_deg.or(way.map(|way| bearing(way).to_degrees()))
    }
}

impl Force {
    fn places(&self, altitude_ft: f64, shift: DVec3) -> [DVec3; 4] {
        let [a, b, home] = [self.station_a_nm, self.station_b_nm, self.home_nm]
            .map(|point| position(point, altitude_ft) + shift);
        [a, b, home, position(self.objective_nm, altitude_ft)]
    }
}

impl Settings {
    fn seats_of(&self, side: usize) -> Range<usize> {
        [0..self.red.count, self.red.count..self.red.count + self.blue.count][side].clone()
    }

    /// Each formation's seats, and how many places it flies from the middle one.
    fn in_formations(&self, seats: Range<usize>) -> impl Iterator<Item = (Range<usize>, f64)> + use<> {
        let size = self.formation.size;
        let middle = (seats.len().div_ceil(size) as f64 - 1.0) / 2.0;
        let firsts = seats.clone().step_by(size).enumerate();
        firsts.map(move |(index, first)| (first..seats.end.min(first + size), index as f64 - middle))
    }

    /// In the order of their seats.
    pub(crate) fn flights(&self) -> Vec<Flight<'_>> {
        let mut flights = Vec::new();
        for (side, force) in self.forces().into_iter().enumerate() {
            let mut seats = self.seats_of(side);
            for (order, (index, group)) in self.groups_of(side).enumerate() {
                let usual_start = position(force.start_nm, 0.0) + DVec3::Y * ABREAST * order as f64;
                flights.extend(self.flights_of(index, group, seats.start, usual_start));
                seats.start += group.count;
            }
            flights.extend(self.in_formations(seats).map(|(members, place)| {
                let shift = DVec3::Y * place * self.formation.front_spacing_nm * NM;
                let formation = Formation::new(side, members, force.places(force.altitude_ft, shift));
                let lead = position(force.start_nm, force.altitude_ft) + shift;
                Flight { formation, lead, heading_deg: force.heading_deg, group: None }
            }));
        }
        flights
    }

    /// A group that is too large for one formation flies as several, abreast.
    fn flights_of<'a>(
        &self,
        index: usize,
        group: &'a Group,
        first: usize,
        usual_start: DVec3,
    ) -> Vec<Flight<'a>> {
        let force = self.forces()[group.side()];
        let altitude_ft = group.altitude_ft.unwrap_or(force.altitude_ft);
        let start = group.start_nm.map_or(usual_start, |point| position(point, 0.0)).with_z(altitude_ft * FT);
        let station = group.start_nm.map(|_| position(force.station_a_nm, 0.0));
        let goals = group.route(altitude_ft, DVec3::ZERO).into_iter().chain(station);
        let heading_deg = group.heading_deg(start, goals).unwrap_or(force.heading_deg);
        let width = (self.formation.size + 1) as f64 * self.formation.spacing_nm * NM;
        let flights = self.in_formations(first..first + group.count).map(|(members, place)| {
            let (shift, before) =
                (right_of(ahead(heading_deg.to_radians())) * place * width, members.start - first);
            let formation = Formation::new(group.side(), members, force.places(altitude_ft, shift));
            let formation = formation.along(Route::new(group.route(altitude_ft, shift)));
            Flight { formation, lead: start + shift, heading_deg, group: Some((index, group, before)) }
        });
        flights.collect()
    }

    /// The aircraft of the formation with this index. Those of a group are not in the world yet.
    pub(crate) fn take_off(
        &self,
        index: usize,
        flight: &Flight,
        rng: &mut Rng,
        aircraft: &mut Vec<Aircraft>,
    ) {
        let (Settings { start, aircraft: limits, .. }, Formation { side, members, .. }) =
            (self, &flight.formation);
        let (force, group) = (self.forces()[*side], flight.group.map(|group| group.1));
        let [east, north, up, turn] =
            [start.spread_nm * NM, start.spread_nm * NM, start.spread_ft * FT, start.spread_deg]
                .map(|most| most * (2.0 * rng.random::<f64>() - 1.0));
        let lead = flight.lead + DVec3::new(east, north, up);
        let lead = lead.with_z(lead.z.clamp(0.0, limits.ceiling_ft * FT));
        let heading = compass((flight.heading_deg + turn).to_radians());
        let speed = group.and_then(|group| group.speed_kt).unwrap_or(limits.cruise_speed_kt) * KT;
        let first_seat = members.start - self.seats_of(*side).start;
        aircraft.extend((0..members.len()).map(|rank| {
            let is_bomber = first_seat + rank < force.bombers;
            let missiles = if is_bomber { 0 } else { force.missiles };
            let bombs = if is_bomber || force.bombers == 0 { force.bombs } else { 0 };
            let level = flight.group.and_then(|(_, group, before)| group.level(before + rank));
            let place = lead + slot_offset(rank, ahead(heading), self.formation.spacing_nm * NM);
            Aircraft {
                side: *side,
                formation: index,
                is_alive: group.is_none(),
                awaits: flight.group.map(|group| group.0),
                is_bomber,
                missiles: group.and_then(|group| group.missiles).unwrap_or(missiles),
                bombs: group.and_then(|group| group.bombs).unwrap_or(bombs),
                perception: force.skill_of(first_seat + rank, level, &self.skill).map(Perception::new),
                next_scan: self.radar.scan_s * rng.random::<f64>(),
                ..cruising(place, heading, speed)
            }
        }));
    }

    /// They keep to their places, whatever the seed.
    pub(crate) fn neutral_aircraft(&self) -> impl Iterator<Item = (Aircraft, Route)> {
        self.groups_of(NEUTRAL).flat_map(|(index, group)| {
            let altitude_ft = group.altitude_ft.unwrap_or(NEUTRAL_ALTITUDE_FT.min(self.aircraft.ceiling_ft));
            let first_of_several = group.route_nm.first().filter(|_| group.route_nm.len() > 1);
            let start = group.start_nm.or(first_of_several.copied()).unwrap_or(NEUTRAL_START);
            let (start, mut route) = (position(start, altitude_ft), group.route(altitude_ft, DVec3::ZERO));
            // One whose only place is its start flies straight on from there.
            route.drain(..route.iter().take_while(|place| ground_range(**place - start) <= NM).count());
            let heading = compass(group.heading_deg(start, route.clone()).unwrap_or(0.0).to_radians());
            let speed = group.speed_kt.unwrap_or(self.aircraft.cruise_speed_kt) * KT;
            (0..group.count).map(move |rank| {
                let place = start - ahead(heading) * TRAIL * rank as f64;
                let aircraft =
                    Aircraft { side: NEUTRAL, awaits: Some(index), ..cruising(place, heading, speed) };
                (aircraft, Route::new(route.clone()))
            })
        })
    }
}

fn cruising(position: DVec3, heading: f64, speed: f64) -> Aircraft {
    let nose = ahead(heading);
    Aircraft {
        motion: Motion { position, velocity: nose * speed },
        heading,
        nose,
        speed,
        controls: Controls { heading, speed, altitude: position.z },
        fuel: 1.0,
        ..Aircraft::default()
    }
}
