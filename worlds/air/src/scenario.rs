//! Checks the settings against each other, and lays out the start of a fight from a seed.

use crate::actions::slot_offset;
use crate::aircraft::{Aircraft, Controls};
use crate::fight::Air;
use crate::formation::Formation;
use crate::geometry::{FT, KT, Motion, NM, ahead, compass};
use crate::path::{self, Path};
use crate::perception::Perception;
use crate::role::fighter_role;
use crate::score::{Forces, METRICS, WON_BY_HOLDING};
use crate::settings::{self, Force, PERIOD, Point, Settings, Start};
use crate::site::Site;
use crate::visitors::Visitors;
use glam::DVec3;
use rand::RngExt;
use sparrer_files::{Error, Stop};
use sparrer_interop::{Origin, dis::CaptureRules};
use sparrer_world::stats::Bounds;
use sparrer_world::{
    ActionMap, Backdrop, BadSetting, Demonstrated, Insights, Keys, Mark, Metric, Radar, Rng, Seed, Senses,
    Show, Side, Simulator, Stream, Summary,
};
use std::sync::Arc;

pub struct AirScenario {
    pub(crate) settings: Arc<Settings>,
    /// For reading recorded flights.
    pub(crate) origin: Origin,
    pub(crate) capture_rules: CaptureRules,
    sides: [Side; 2],
    /// The side that has no seats, if there is one, with how many aircraft and sites can visit it.
    outside: usize,
    room: [usize; 2],
    paths: Arc<[(usize, Path)]>,
}

/// Where a side's aircraft come from, if not from brains.
pub enum Outside {
    /// Somebody else simulates them and their sites, at most so many at a time.
    Linked(usize),
    Recorded {
        paths: Vec<Path>,
        moves_to_start: bool,
    },
}

const MOST_VISITING_SITES: usize = 64;
/// They take about 500 MB.
const MOST_TRACKS: usize = 4_000_000;

fn position(Point([east, north]): Point, altitude_ft: f64) -> DVec3 {
    DVec3::new(east * NM, north * NM, altitude_ft * FT)
}

impl Settings {
    /// How many tracks the radars and pilots would hold if the two fronts met as they start.
    fn tracks_at_contact(&self) -> f64 {
        let reach = self.radar.range_nm + self.start.spread_nm;
        let in_reach =
            self.formation.size as f64 * (2.0 * reach / self.formation.front_spacing_nm.max(1e-9) + 1.0);
        let of_side = |own: &Force, other: &Force| {
            let copies =
                |seat| self.skill.of(own.level(seat)).map_or(1.0, |skill| 2.0 + skill.late_updates());
            (0..own.count).map(copies).sum::<f64>() * in_reach.min(other.count as f64)
        };
        of_side(&self.red, &self.blue) + of_side(&self.blue, &self.red)
    }

    fn check(&self) -> Result<(), BadSetting> {
        let tracks = self.tracks_at_contact();
        if tracks > MOST_TRACKS as f64 {
            let key = if self.formation.front_spacing_nm < self.radar.range_nm / 2.0 {
                "formation.front_spacing_nm"
            } else {
                "red.count"
            };
            let message = format!(
                "so many aircraft so close together would hold {tracks:.0} radar tracks, and the limit is {MOST_TRACKS}; lower the counts, or widen `formation.front_spacing_nm`"
            );
            return Err(BadSetting { key: key.into(), message });
        }
        let aircraft = &self.aircraft;
        let speeds = aircraft.min_speed_kt..=aircraft.max_speed_kt;
        let between = "it must lie between `aircraft.min_speed_kt` and `aircraft.max_speed_kt`";
        let too_high = "it is above `aircraft.ceiling_ft`";
        let rules = [
            (
                "step_s",
                (self.ticks_per_update() as f64 * self.step_s - PERIOD).abs() < 1e-9,
                "half a second must be a whole number of steps",
            ),
            ("aircraft.min_speed_kt", !speeds.is_empty(), "it is above `aircraft.max_speed_kt`"),
            ("aircraft.cruise_speed_kt", speeds.contains(&aircraft.cruise_speed_kt), between),
            ("red.altitude_ft", self.red.altitude_ft <= aircraft.ceiling_ft, too_high),
            ("blue.altitude_ft", self.blue.altitude_ft <= aircraft.ceiling_ft, too_high),
            ("red.count", self.red.count + self.blue.count > 0, "a fight needs at least one aircraft"),
        ];
        rules
            .iter()
            .find(|rule| !rule.1)
            .map_or(Ok(()), |&(key, _, message)| Err(BadSetting { key: key.into(), message: message.into() }))
    }
}

impl AirScenario {
    pub fn new(settings: Settings) -> Result<Self, BadSetting> {
        settings.check()?;
        let (red, all) = (settings.red.count, settings.red.count + settings.blue.count);
        let sides = [("red", 0..red), ("blue", red..all)].map(|(name, seats)| Side {
            default_brain: "fighter",
            metric: format!("{name}.won"),
            ..Side::new(name, fighter_role(), seats)
        });
        Ok(AirScenario {
            settings: Arc::new(settings),
            origin: Origin::default(),
            capture_rules: CaptureRules::default(),
            sides,
            outside: 0,
            room: [0; 2],
            paths: Arc::default(),
        })
    }

    pub fn with_outside(mut settings: Settings, side: usize, outside: Outside) -> Result<Self, BadSetting> {
        let (force, own) =
            if side == 0 { (&mut settings.red, &settings.blue) } else { (&mut settings.blue, &settings.red) };
        force.count = 0;
        let (room, paths) = match outside {
            Outside::Linked(most) => {
                force.sites_nm.clear();
                ([most, MOST_VISITING_SITES], Vec::new())
            }
            Outside::Recorded { mut paths, moves_to_start } => {
                if moves_to_start {
                    path::bring_to(&mut paths, position(force.start_nm, 0.0), force.heading_deg.to_radians());
                }
                ([0; 2], paths)
            }
        };
        let paths = (own.count..).zip(paths).collect();
        Ok(AirScenario { outside: side, room, paths, ..AirScenario::new(settings)? })
    }

    /// With those that have no seats.
    fn aircraft_count(&self) -> usize {
        self.sides[1].seats.end + self.room[0] + self.paths.len()
    }

    pub(crate) fn lay_out(&self, seed: Seed) -> Air {
        let (mut rng, mut aircraft) = (seed.derive("start").rng(), Vec::new());
        let formations = self.formations().enumerate().map(|(index, (formation, shift))| {
            self.take_off(index, &formation, shift, &mut rng, &mut aircraft);
            formation
        });
        let formations = formations.collect();
        let (side, seated, mut sites) = (self.outside, aircraft.len(), self.sites().collect::<Vec<_>>());
        aircraft.resize(self.aircraft_count(), Aircraft { side, ..Aircraft::default() });
        let first_free = aircraft.len() + sites.len();
        let free_sites = first_free..first_free + self.room[1];
        sites.extend(free_sites.clone().map(|id| Site { id: id as u32, side, ..Site::default() }));
        let visitors = Visitors::new(side, seated..seated + self.room[0], free_sites);
        Air::new(self.settings.clone(), seed, aircraft, formations, sites, visitors, self.paths.clone())
    }

    /// Each formation, with how far north of its side's middle it flies.
    fn formations(&self) -> impl Iterator<Item = (Formation, DVec3)> {
        let layout = &self.settings.formation;
        self.settings.forces().into_iter().zip(&self.sides).enumerate().flat_map(
            move |(side, (force, Side { seats, .. }))| {
                let middle = (force.count.div_ceil(layout.size) as f64 - 1.0) / 2.0;
                seats.clone().step_by(layout.size).enumerate().map(move |(index, first)| {
                    let shift = DVec3::Y * (index as f64 - middle) * layout.front_spacing_nm * NM;
                    let [a, b, home] = [force.station_a_nm, force.station_b_nm, force.home_nm]
                        .map(|point| position(point, force.altitude_ft) + shift);
                    let places = [a, b, home, position(force.objective_nm, force.altitude_ft)];
                    (Formation::new(side, first..seats.end.min(first + layout.size), places), shift)
                })
            },
        )
    }

    fn sites(&self) -> impl Iterator<Item = Site> {
        let points = self
            .settings
            .forces()
            .into_iter()
            .enumerate()
            .flat_map(|(side, force)| force.sites_nm.iter().map(move |point| (side, *point)));
        points.zip(self.aircraft_count() as u32..).map(|((side, point), id)| Site {
            id,
            side,
            position: position(point, 0.0),
            is_alive: true,
            missiles: self.settings.site.missiles,
            lock: None,
            loaded_at: 0.0,
        })
    }

    fn take_off(
        &self,
        index: usize,
        formation: &Formation,
        shift: DVec3,
        rng: &mut Rng,
        aircraft: &mut Vec<Aircraft>,
    ) {
        let Settings { start, aircraft: limits, radar, .. } = &*self.settings;
        let force = self.settings.forces()[formation.side];
        let [east, north, up, turn] =
            [start.spread_nm * NM, start.spread_nm * NM, start.spread_ft * FT, start.spread_deg]
                .map(|most| most * (2.0 * rng.random::<f64>() - 1.0));
        let lead = position(force.start_nm, force.altitude_ft) + shift + DVec3::new(east, north, up);
        let (heading, speed) =
            (compass((force.heading_deg + turn).to_radians()), limits.cruise_speed_kt * KT);
        let (nose, altitude) = (ahead(heading), lead.z.clamp(0.0, limits.ceiling_ft * FT));
        let first_seat = formation.members.start - self.sides[formation.side].seats.start;
        let is_bomber = |rank: usize| first_seat + rank < force.bombers;
        aircraft.extend((0..formation.members.len()).map(|rank| Aircraft {
            side: formation.side,
            formation: index,
            is_alive: true,
            motion: Motion {
                position: lead.with_z(altitude)
                    + slot_offset(rank, nose, self.settings.formation.spacing_nm * NM),
                velocity: nose * speed,
            },
            heading,
            nose,
            speed,
            controls: Controls { heading, speed, altitude },
            fuel: 1.0,
            is_bomber: is_bomber(rank),
            missiles: if is_bomber(rank) { 0 } else { force.missiles },
            bombs: if is_bomber(rank) || force.bombers == 0 { force.bombs } else { 0 },
            perception: self.settings.skill.of(force.level(first_seat + rank)).map(Perception::new),
            looked_s: 0.0,
            in_flight: Vec::new(),
            fired_at: None,
            struck_at: None,
            tracks: Default::default(),
            next_scan: radar.scan_s * rng.random::<f64>(),
            lock: None,
            warnings: Default::default(),
        }));
    }

    pub fn simulator(self) -> Simulator {
        let scenario = Arc::new(self);
        let starter = scenario.clone();
        Simulator {
            sides: scenario.sides.to_vec(),
            own_metrics: scenario.metrics(),
            counts_ticks: false,
            tick_length: scenario.settings.step_s,
            tick_limit: scenario.settings.tick_limit(),
            order_delay: scenario.settings.datalink.delay_s,
            backdrop: scenario.backdrop(),
            insights: scenario,
            ..Simulator::of(move |seed| Ok(starter.lay_out(Seed(seed))))
        }
    }

    fn metrics(&self) -> Vec<Metric> {
        let of_sides = self.sides.iter().enumerate().flat_map(|(side, Side { name, .. })| {
            let visitors = if side == self.outside { self.room[0] + self.paths.len() } else { 0 };
            let [own, other] = [side, 1 - side].map(|side| self.settings.forces()[side]);
            let forces = Forces { aircraft: own.count + visitors, own, other };
            METRICS.iter().map(move |metric| {
                let bounds = Bounds::up_to((metric.most)(&forces));
                let is_held = metric.name == "won" && self.settings.mission.hold;
                let meaning = if is_held { WON_BY_HOLDING } else { metric.meaning };
                Metric::new(format!("{name}.{}", metric.name), meaning.replace("SIDE", name), bounds)
            })
        });
        let all = Bounds::up_to(self.aircraft_count() as f64);
        let common = [
            Metric::new("duration_s", "the length of the fight in seconds", Bounds::NOT_NEGATIVE),
            Metric::new("losses", "the number of aircraft that both sides lost", all),
        ];
        common.into_iter().chain(of_sides).collect()
    }

    fn backdrop(&self) -> Backdrop {
        let Settings { radar, site, mission, .. } = &*self.settings;
        let mark = |label: &str, side: usize, at: DVec3, ring| Mark {
            ring,
            ..Mark::point([at.x, at.y]).label(label).side(side)
        };
        let places = self.formations().flat_map(|(formation, _)| {
            ["a", "b", "home"]
                .into_iter()
                .zip(formation.places)
                .map(move |(label, at)| mark(label, formation.side, at, None))
        });
        let sites = self
            .sites()
            .map(|found| mark("site", found.side, found.position, Some((found.id, site.ring_nm * NM))));
        let mut held = self.settings.forces().map(|force| position(force.objective_nm, 0.0)).to_vec();
        held.dedup();
        let held = held.into_iter().filter(|_| mission.hold);
        let held = held.map(|at| Mark::circle([at.x, at.y], mission.radius_nm * NM).label("objective"));
        let radar = Radar { range: radar.range_nm * NM, half_angle: radar.cone_deg.to_radians() };
        Backdrop {
            radar: Some(radar),
            marks: places.chain(sites).chain(held).collect(),
            ..crate::draw::backdrop(&self.settings)
        }
    }
}

impl Insights for AirScenario {
    fn maps(&self, _: usize) -> Vec<ActionMap> {
        crate::maps::of_fighter()
    }

    fn keys(&self, _: usize) -> Option<Box<dyn Keys>> {
        Some(Box::new(crate::keys::FighterKeys::default()))
    }

    fn reward(&self, side: usize) -> Option<String> {
        let [own, other] = [side, 1 - side].map(|side| &self.sides[side].name);
        let losses =
            format!("{other}.losses + {own}.sites_destroyed - {own}.losses - {other}.sites_destroyed");
        let held = format!(" + ({own}.held_s - {other}.held_s) / {}", self.settings.duration_s / 2.0);
        Some(if self.settings.mission.hold { losses + &held } else { losses })
    }

    fn summary(&self, side: usize, metric: &dyn Fn(&str) -> f64) -> Option<Summary> {
        let of = |side: usize, name: &str| metric(&format!("{}.{name}", self.sides[side].name));
        let figures =
            [("own losses", side, "losses"), ("their losses", 1 - side, "losses"), ("shots", side, "shots")];
        let held = [("seconds held", side, "held_s"), ("held by them", 1 - side, "held_s")];
        let (reason, held) = match self.settings.mission.hold {
            true => (
                "The side whose aircraft spend longer at the objective wins, unless it loses them all.",
                held.into(),
            ),
            false => ("The side that loses the smaller share of its strength wins.", Vec::new()),
        };
        Some(Summary {
            title: ["Your side lost", "A draw", "Your side won"][(2.0 * of(side, "won")) as usize].into(),
            reason: Some(reason.into()),
            figures: figures
                .into_iter()
                .chain(held)
                .map(|(label, side, name)| (label.into(), of(side, name)))
                .collect(),
        })
    }

    fn demonstrate(
        &self,
        file: &std::path::Path,
        wanted: &str,
        stop: &Stop,
        show: Show,
    ) -> Option<Result<Demonstrated, Error>> {
        Some(crate::lesson::demonstrate(self, file, wanted, stop, show))
    }

    fn head_on(&self, side: usize, contacts: usize, range: f64) -> Option<Senses> {
        let mut settings = Settings {
            start: Start { spread_nm: 0.0, spread_deg: 0.0, spread_ft: 0.0 },
            ..(*self.settings).clone()
        };
        let own = Force {
            count: 1,
            bombers: 0,
            skill: Vec::new(),
            start_nm: settings.forces()[side].station_b_nm,
            ..settings.forces()[side].clone()
        };
        let ahead = position(own.start_nm, 0.0) + ahead(own.heading_deg.to_radians()) * range;
        let start_nm = Point([ahead.x / NM, ahead.y / NM]);
        let hostile = Force {
            count: contacts,
            start_nm,
            heading_deg: own.heading_deg + 180.0,
            sites_nm: Vec::new(),
            ..own.clone()
        };
        [settings.red, settings.blue] = if side == 0 { [own, hostile] } else { [hostile, own] };
        (settings.formation.spacing_nm, settings.formation.size) = (0.0, contacts);
        // It has just scanned, with no noise and nothing out of reach.
        settings.radar = settings::Radar { scan_s: 0.0, range_nm: 2.0 * range / NM, ..Default::default() };
        let staged = AirScenario::new(settings).ok()?;
        let mut senses = Senses::default();
        senses.begin(0.0, PERIOD, 0.5);
        staged.lay_out(Seed(0)).knowledge(staged.sides[side].seats.start).sense(&mut senses);
        Some(senses)
    }
}
