//! Who takes part: a team for each of a mission's groups, and for each side that has none.

use crate::geometry::Point;
use crate::settings::{CIVILIANS, Level, MOST_CIVILIANS, MOST_SOLDIERS, SIDES, Settings, Skill};
use sparrer_files::BadSetting;
use std::ops::Range;

pub enum Origin {
    /// A place's name or kind, with the key that gave it.
    Called(String, String),
    Around(Point),
    Usual,
}

pub struct Team {
    /// Its table among the settings, as `red` or `groups.first`.
    pub key: String,
    /// Its index among the mission's groups.
    pub group: Option<usize>,
    pub side: usize,
    pub seats: Range<usize>,
    pub origin: Origin,
    pub route: Vec<Point>,
    level: Option<Level>,
}

pub struct Roster {
    /// In the order of their seats.
    pub teams: Vec<Team>,
    pub sides: [Range<usize>; 3],
}

impl Roster {
    pub fn new(settings: &Settings) -> Result<Roster, BadSetting> {
        let Settings { red, blue, civilians, groups, .. } = settings;
        let usual = [(red.count, &red.start), (blue.count, &blue.start), (civilians.count, &civilians.start)];
        let (mut teams, mut sides, mut next) = (Vec::new(), [0..0, 0..0, 0..0], 0);
        for (side, (count, start)) in usual.into_iter().enumerate() {
            let first = next;
            let mut add = |key: String, group, count: usize, origin, route, level| {
                teams.push(Team { key, group, side, seats: next..next + count, origin, route, level });
                next += count;
            };
            let called = |key: &str, start: &Option<String>| {
                Some(Origin::Called(start.clone()?, format!("{key}.start")))
            };
            let of_side = || called(SIDES[side], start).unwrap_or(Origin::Usual);
            let own: Vec<_> =
                groups.iter().enumerate().filter(|(_, (_, it))| it.side as usize == side).collect();
            for (index, (name, group)) in &own {
                let key = format!("groups.{name}");
                let refuse = |part: &str, message: &str| {
                    Err(BadSetting { key: format!("{key}.{part}"), message: message.into() })
                };
                if side == CIVILIANS && (group.skill.is_some() || !group.route_m.is_empty()) {
                    return refuse(
                        if group.skill.is_some() { "skill" } else { "route_m" },
                        "only soldiers have this",
                    );
                }
                let origin =
                    group.start_m.map(|at| Origin::Around(at.0.into())).or(called(&key, &group.start));
                let route = group.route_m.iter().map(|at| at.0.into()).collect();
                add(key, Some(*index), group.count, origin.unwrap_or_else(of_side), route, group.skill);
            }
            if own.is_empty() {
                add(SIDES[side].into(), None, count, of_side(), Vec::new(), None);
            }
            let most = if side == CIVILIANS { MOST_CIVILIANS } else { MOST_SOLDIERS };
            if next - first > most {
                return Err(BadSetting {
                    key: "groups".into(),
                    message: format!("`{}` may have at most {most} in all", SIDES[side]),
                });
            }
            sides[side] = first..next;
        }
        if next == 0 {
            return Err(BadSetting {
                key: "red.count".into(),
                message: "there must be at least one person".into(),
            });
        }
        Ok(Roster { teams, sides })
    }

    pub fn skill_of(&self, team: &Team, seat: usize, settings: &Settings) -> Skill {
        let force = [&settings.red, &settings.blue][team.side];
        let listed = force.skill[(seat - self.sides[team.side].start).min(force.skill.len() - 1)];
        match force.handicap {
            Some(handicap) => settings.skill.with_handicap(handicap),
            None => settings.skill.of(team.level.unwrap_or(listed)),
        }
    }
}
