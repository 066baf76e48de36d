//! Every constant of the air world, in the unit that its name ends with. All are round, invented numbers.

use crate::groups::Group;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

pub const SIDES: [&str; 2] = ["red", "blue"];
/// The index that stands for no side.
pub(crate) const NEUTRAL: usize = 2;
/// The time between a fighter's updates, in seconds.
pub(crate) const PERIOD: f64 = 0.5;

/// East and north of the origin, in nautical miles.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Point(#[schemars(inner(range(min = -10_000, max = 10_000)))] pub [f64; 2]);

#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// A fight ends after this long at the latest
    #[default(900.0)]
    #[schemars(range(min = 0.5, max = 86_400))]
    pub duration_s: f64,
    /// One tick. Half a second must be a whole number of them
    #[default(0.1)]
    #[schemars(range(min = 0.01, max = 0.5))]
    pub step_s: f64,
    pub red: Force,
    #[default(Force::default().turned_about())]
    pub blue: Force,
    pub start: Start,
    pub formation: Formation,
    pub aircraft: Aircraft,
    pub radar: Radar,
    pub missile: Missile,
    pub site: Site,
    pub datalink: DataLink,
    pub skill: Skills,
    pub mission: Mission,
    pub identification: Identification,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub groups: IndexMap<String, Group>,
}

impl Settings {
    pub(crate) fn forces(&self) -> [&Force; 2] {
        [&self.red, &self.blue]
    }

    pub(crate) fn ticks_per_update(&self) -> u64 {
        (PERIOD / self.step_s).round() as u64
    }

    pub(crate) fn tick_limit(&self) -> u64 {
        (self.duration_s / self.step_s - 1e-6).ceil() as u64
    }
}

#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Force {
    /// Aircraft on this side
    #[default(4)]
    #[schemars(range(min = 0, max = 20_000))]
    pub count: usize,
    /// Missiles on each
    #[default(4)]
    #[schemars(range(min = 0, max = 100))]
    pub missiles: u32,
    /// Bombs on each, for `strike`
    #[schemars(range(min = 0, max = 100))]
    pub bombs: u32,
    /// So many of its first seats carry no missiles. If there are any, only they carry bombs
    #[schemars(range(min = 0, max = 20_000))]
    pub bombers: usize,
    /// Its pilots' skill, seat by seat; the last stands for the rest
    #[default(vec![Level::Perfect])]
    #[schemars(length(min = 1, max = 20_000))]
    pub skill: Vec<Level>,
    /// In place of any skill, its pilots have this share of the errors of `skill.worst`. The ladder of `adapt` sets it
    #[schemars(range(min = 0, max = 1))]
    pub handicap: Option<f64>,
    /// The altitude of the start, and of this side's places
    #[default(25_000.0)]
    #[schemars(range(min = 0, max = 100_000))]
    pub altitude_ft: f64,
    /// Where it starts, as [east, north]
    #[default(Point([50.0, 0.0]))]
    pub start_nm: Point,
    /// Its heading at the start, clockwise from north
    #[default(270.0)]
    #[schemars(range(min = -360, max = 360))]
    pub heading_deg: f64,
    /// One end of its patrol
    #[default(Point([-10.0, 0.0]))]
    pub station_a_nm: Point,
    /// The other end
    #[default(Point([20.0, 0.0]))]
    pub station_b_nm: Point,
    /// The place `home`
    #[default(Point([130.0, 0.0]))]
    pub home_nm: Point,
    /// The place `objective`
    #[default(Point([-50.0, 0.0]))]
    pub objective_nm: Point,
    /// Its ground sites
    #[schemars(length(max = 64))]
    pub sites_nm: Vec<Point>,
}

impl Force {
    /// Seats count from 0 within the side. `own` is the level that the seat's group gives it.
    pub(crate) fn skill_of(&self, seat: usize, own: Option<Level>, skills: &Skills) -> Option<Skill> {
        let level = || own.or(self.skill.get(seat).or(self.skill.last()).copied());
        self.handicap.map_or_else(|| skills.of(level()?), |handicap| skills.with_handicap(handicap, seat))
    }

    /// The same force, coming from the other side of the origin.
    fn turned_about(mut self) -> Force {
        for point in [
            &mut self.start_nm,
            &mut self.station_a_nm,
            &mut self.station_b_nm,
            &mut self.home_nm,
            &mut self.objective_nm,
        ] {
            point.0 = point.0.map(|part| 0.0 - part);
        }
        Force { heading_deg: self.heading_deg - 180.0, ..self }
    }
}

#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Start {
    /// The seed moves each formation by up to this much, east and north
    #[default(10.0)]
    #[schemars(range(min = 0, max = 1000))]
    pub spread_nm: f64,
    /// It turns each formation by up to this much
    #[default(20.0)]
    #[schemars(range(min = 0, max = 180))]
    pub spread_deg: f64,
    /// It raises or lowers each formation by up to this much
    #[default(5000.0)]
    #[schemars(range(min = 0, max = 50_000))]
    pub spread_ft: f64,
}

#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Formation {
    /// Aircraft in a full formation
    #[default(4)]
    #[schemars(range(min = 1, max = 16))]
    pub size: usize,
    /// Between neighbours in a formation
    #[default(2.0)]
    #[schemars(range(min = 0, max = 50))]
    pub spacing_nm: f64,
    /// Between formations, north to south. Stations and homes move with them
    #[default(60.0)]
    #[schemars(range(min = 0, max = 1000))]
    pub front_spacing_nm: f64,
}

#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Aircraft {
    /// The slowest that it flies
    #[default(250.0)]
    #[schemars(range(min = 10, max = 2000))]
    pub min_speed_kt: f64,
    /// Its speed at the start, and in `fly_to`
    #[default(450.0)]
    #[schemars(range(min = 10, max = 2000))]
    pub cruise_speed_kt: f64,
    /// Its speed in `pursue`
    #[default(550.0)]
    #[schemars(range(min = 10, max = 2000))]
    pub pursuit_speed_kt: f64,
    /// The fastest that it flies
    #[default(700.0)]
    #[schemars(range(min = 10, max = 2000))]
    pub max_speed_kt: f64,
    /// How fast its speed changes
    #[default(12.0)]
    #[schemars(range(min = 0.1, max = 1000))]
    pub acceleration_kt_per_s: f64,
    /// The load in its tightest turn
    #[default(6.0)]
    #[schemars(range(min = 1.1, max = 30))]
    pub max_g: f64,
    /// The speed that this turn costs
    #[default(14.0)]
    #[schemars(range(min = 0, max = 1000))]
    pub turn_loss_kt_per_s: f64,
    /// How fast it climbs and dives
    #[default(250.0)]
    #[schemars(range(min = 1, max = 5000))]
    pub climb_ft_per_s: f64,
    /// The highest that it flies
    #[default(50_000.0)]
    #[schemars(range(min = 100, max = 100_000))]
    pub ceiling_ft: f64,
    /// Above this altitude the air is thin: its turn, its acceleration and its climb weaken evenly
    #[default(35_000.0)]
    #[schemars(range(min = 0, max = 100_000))]
    pub thin_air_ft: f64,
    /// The share of each that is left at the ceiling
    #[default(0.2)]
    #[schemars(range(min = 0.01, max = 1))]
    pub ceiling_share: f64,
    /// How long its fuel lasts at cruise. The burn grows with the cube of speed
    #[default(2700.0)]
    #[schemars(range(min = 1, max = 1_000_000))]
    pub endurance_s: f64,
    /// `fly_to` completes this close to its place
    #[default(2.0)]
    #[schemars(range(min = 0.1, max = 100))]
    pub arrival_nm: f64,
    /// It knows where its own formation is within this range, even with no link
    #[default(5.0)]
    #[schemars(range(min = 0, max = 100))]
    pub sight_nm: f64,
}

#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Radar {
    /// How far it sees
    #[default(60.0)]
    #[schemars(range(min = 0, max = 500))]
    pub range_nm: f64,
    /// How far to each side of the nose
    #[default(60.0)]
    #[schemars(range(min = 0, max = 180))]
    pub cone_deg: f64,
    /// The time between scans
    #[default(3.0)]
    #[schemars(range(min = 0.5, max = 600))]
    pub scan_s: f64,
    /// The time that a lock takes
    #[default(2.0)]
    #[schemars(range(min = 0, max = 600))]
    pub lock_s: f64,
    /// A track expires when it is this old
    #[default(20.0)]
    #[schemars(range(min = 0.5, max = 3600))]
    pub coast_s: f64,
    /// The standard deviation of a sighting's range, as a share of it
    #[schemars(range(min = 0, max = 0.5))]
    pub range_noise: f64,
    /// The standard deviation of its bearing
    #[schemars(range(min = 0, max = 45))]
    pub bearing_noise_deg: f64,
}

#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Missile {
    /// How long its motor burns
    #[default(6.0)]
    #[schemars(range(min = 0, max = 100))]
    pub boost_s: f64,
    /// The speed that the motor adds
    #[default(300.0)]
    #[schemars(range(min = 0, max = 2000))]
    pub boost_kt_per_s: f64,
    /// Coasting at 25,000 ft, it loses half of its speed over this distance
    #[default(15.0)]
    #[schemars(range(min = 0.1, max = 1000))]
    pub coast_nm: f64,
    /// Its drag halves with each so much more altitude
    #[default(40_000.0)]
    #[schemars(range(min = 1000, max = 1_000_000))]
    pub thinning_ft: f64,
    /// It is lost when it coasts below this speed
    #[default(600.0)]
    #[schemars(range(min = 10, max = 2000))]
    pub min_speed_kt: f64,
    /// It is lost after this long
    #[default(48.0)]
    #[schemars(range(min = 1, max = 600))]
    pub life_s: f64,
    /// The load in its tightest turn
    #[default(30.0)]
    #[schemars(range(min = 1, max = 200))]
    pub max_g: f64,
    /// Within this range of its target it guides itself, and warns the target
    #[default(8.0)]
    #[schemars(range(min = 0, max = 100))]
    pub seeker_nm: f64,
    /// Until then it is lost if its shooter's radar has not seen the target for this long
    #[default(7.0)]
    #[schemars(range(min = 0.5, max = 600))]
    pub support_gap_s: f64,
    /// It goes off when it passes this close
    #[default(300.0)]
    #[schemars(range(min = 1, max = 10_000))]
    pub fuse_ft: f64,
    /// The chance that it then destroys the target
    #[default(0.85)]
    #[schemars(range(min = 0, max = 1))]
    pub kill_chance: f64,
}

#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Site {
    /// It locks and shoots within this range
    #[default(15.0)]
    #[schemars(range(min = 0, max = 500))]
    pub ring_nm: f64,
    /// Its radar paints aircraft within this range
    #[default(30.0)]
    #[schemars(range(min = 0, max = 500))]
    pub radar_nm: f64,
    /// The time that its lock takes
    #[default(5.0)]
    #[schemars(range(min = 0, max = 600))]
    pub lock_s: f64,
    /// The time between its shots
    #[default(30.0)]
    #[schemars(range(min = 0.5, max = 3600))]
    pub reload_s: f64,
    /// The missiles that it has
    #[default(4)]
    #[schemars(range(min = 0, max = 1000))]
    pub missiles: u32,
    /// They are as an aircraft's, but are lost after this long
    #[default(30.0)]
    #[schemars(range(min = 1, max = 600))]
    pub missile_life_s: f64,
    /// A hostile aircraft knows of it within this range
    #[default(200.0)]
    #[schemars(range(min = 0, max = 20_000))]
    pub known_nm: f64,
    /// `strike` releases a bomb within this range
    #[default(12.0)]
    #[schemars(range(min = 0, max = 500))]
    pub strike_nm: f64,
    /// The speed at which the bomb glides to it
    #[default(600.0)]
    #[schemars(range(min = 10, max = 5000))]
    pub bomb_speed_kt: f64,
}

#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DataLink {
    /// Whether tracks, positions and orders are shared
    #[default(true)]
    pub enabled: bool,
    /// Orders take this long. Reports are gathered this often, and arrive this much later
    #[default(1.0)]
    #[schemars(range(min = 0, max = 60))]
    pub delay_s: f64,
    /// Formations whose leaders are this close share their tracks too
    #[default(60.0)]
    #[schemars(range(min = 0, max = 500))]
    pub range_nm: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Novice,
    Trained,
    Veteran,
    Expert,
    Perfect,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Skill {
    /// It notices contacts, their turns and warnings this late, to the nearest half second
    #[schemars(range(min = 0, max = 15))]
    pub reaction_s: f64,
    /// It misjudges a contact's range by up to this share
    #[schemars(range(min = 0, max = 0.9))]
    pub range_error: f64,
    /// It misjudges a contact's bearing, and its heading, by up to this much
    #[schemars(range(min = 0, max = 90))]
    pub angle_error_deg: f64,
    /// It attends to so many of the nearest contacts, and to any that it supports
    #[schemars(range(min = 1, max = 16))]
    pub attention: usize,
    /// It fumbles with the switches, so that each lock takes up to this much longer
    #[serde(default)]
    #[schemars(range(min = 0, max = 600))]
    pub fumble_s: f64,
}

#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Skills {
    #[default(Skill { reaction_s: 4.0, range_error: 0.3, angle_error_deg: 12.0, attention: 1, fumble_s: 0.0 })]
    pub novice: Skill,
    #[default(Skill { reaction_s: 2.5, range_error: 0.2, angle_error_deg: 8.0, attention: 2, fumble_s: 0.0 })]
    pub trained: Skill,
    #[default(Skill { reaction_s: 1.5, range_error: 0.1, angle_error_deg: 4.0, attention: 3, fumble_s: 0.0 })]
    pub veteran: Skill,
    #[default(Skill { reaction_s: 0.5, range_error: 0.04, angle_error_deg: 2.0, attention: 6, fumble_s: 0.0 })]
    pub expert: Skill,
    #[default(Skill { reaction_s: 15.0, range_error: 0.5, angle_error_deg: 15.0, attention: 1, fumble_s: 120.0 })]
    pub worst: Skill,
}

impl Skills {
    pub(crate) fn of(&self, level: Level) -> Option<Skill> {
        match level {
            Level::Novice => Some(self.novice),
            Level::Trained => Some(self.trained),
            Level::Veteran => Some(self.veteran),
            Level::Expert => Some(self.expert),
            Level::Perfect => None,
        }
    }

    /// The errors grow slowly at first, since a second matters more to a good pilot than to a poor one.
    /// Each seat loses a contact from its attention at another handicap, or the ladder would have a cliff there.
    pub(crate) fn with_handicap(&self, handicap: f64, seat: usize) -> Option<Skill> {
        let stagger = [0.625, 0.125, 0.875, 0.375][seat % 4];
        let (worst, share) = (self.worst, handicap * handicap);
        (handicap > 0.0).then(|| Skill {
            reaction_s: share * worst.reaction_s,
            range_error: handicap * worst.range_error,
            angle_error_deg: handicap * worst.angle_error_deg,
            attention: ((worst.attention as f64 / handicap + stagger) as usize).min(16),
            fumble_s: share * handicap * worst.fumble_s,
        })
    }
}

#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Mission {
    /// An aircraft is at its objective, or at home, within this range
    #[default(10.0)]
    #[schemars(range(min = 0, max = 500))]
    pub radius_nm: f64,
    /// It has a report once it has been at its objective for this long
    #[default(60.0)]
    #[schemars(range(min = 0.5, max = 86_400))]
    pub look_s: f64,
    /// Whether a fight goes on to `duration_s` after a side has lost everything
    pub plays_on: bool,
    /// Whether a fight is won by `SIDE.held_s`, not by losses. A side that has lost everything loses either way
    pub hold: bool,
}

#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Identification {
    /// Whether a contact is unknown at first. If left out, that is so where there are neutrals
    pub enabled: Option<bool>,
    /// A contact is identified when a radar has it within this range
    #[default(20.0)]
    #[schemars(range(min = 0, max = 500))]
    pub range_nm: f64,
    /// Or when the side has had it on radar for this long
    #[default(30.0)]
    #[schemars(range(min = 0, max = 86_400))]
    pub watch_s: f64,
    /// Or when a lock on it has been held for this long
    #[default(6.0)]
    #[schemars(range(min = 0, max = 86_400))]
    pub lock_s: f64,
}
