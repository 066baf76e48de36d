//! What a mission says of a group's aircraft. Who flies them, and when they appear, is the engine's to read.

use crate::settings::{Level, NEUTRAL, Point, SIDES, Settings};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;
use sparrer_world::{BadSetting, GROUPS};

const MOST_AIRCRAFT: usize = 500;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum GroupSide {
    #[default]
    Red,
    Blue,
    Neutral,
}

#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Group {
    /// Whose it is. A side's groups take the place of its `count`
    pub side: GroupSide,
    /// Its aircraft
    #[default(1)]
    #[schemars(range(min = 1, max = 500))]
    pub count: usize,
    /// Its pilots' skill, seat by seat; the last stands for the rest. If left out, its side's
    #[schemars(length(min = 1, max = 500))]
    pub skill: Option<Vec<Level>>,
    /// Where it starts, as [east, north]. If left out, where its side does, or for neutrals where a route of several places begins
    pub start_nm: Option<Point>,
    /// The places that it flies to in turn. Fighters then patrol the last leg, and neutrals leave
    #[schemars(length(max = 100))]
    pub route_nm: Vec<Point>,
    /// Its heading at the start. If left out, it points where it is going
    #[schemars(range(min = -360, max = 360))]
    pub heading_deg: Option<f64>,
    /// The altitude of its start and its route. If left out, its side's, or 31,000 for neutrals
    #[schemars(range(min = 0, max = 100_000))]
    pub altitude_ft: Option<f64>,
    /// Its speed at the start, which neutrals keep. If left out, `aircraft.cruise_speed_kt`
    #[schemars(range(min = 10, max = 2000))]
    pub speed_kt: Option<f64>,
    /// Missiles on each. If left out, as its side has
    #[schemars(range(min = 0, max = 100))]
    pub missiles: Option<u32>,
    /// Bombs on each. If left out, as its side has
    #[schemars(range(min = 0, max = 100))]
    pub bombs: Option<u32>,
}

impl Group {
    pub(crate) fn side(&self) -> usize {
        self.side as usize
    }

    /// Seats count from 0 within the group.
    pub(crate) fn level(&self, seat: usize) -> Option<Level> {
        self.skill.as_ref().and_then(|levels| levels.get(seat).or(levels.last())).copied()
    }
}

impl Settings {
    /// Each with its index among all.
    pub(crate) fn groups_of(&self, side: usize) -> impl Iterator<Item = (usize, &Group)> {
        self.groups.values().enumerate().filter(move |(_, group)| group.side() == side)
    }

    pub(crate) fn neutrals(&self) -> usize {
        self.groups_of(NEUTRAL).map(|(_, group)| group.count).sum()
    }

    /// Those of a side that somebody else flies keep their names and their metrics, and have no aircraft.
    pub(crate) fn empty_groups_of(&mut self, side: usize) {
        self.groups.values_mut().filter(|group| group.side() == side).for_each(|group| group.count = 0);
    }

    /// Checks the groups, and gives each side that has any their count.
    pub(crate) fn count_groups(&mut self) -> Result<(), BadSetting> {
        let (mut total, limits) = (0, &self.aircraft);
        for (name, group) in &self.groups {
            total += group.count;
            let is_flyable = |speed| (limits.min_speed_kt..=limits.max_speed_kt).contains(&speed);
            let is_unarmed = |count: Option<u32>| group.side() != NEUTRAL || count.unwrap_or(0) == 0;
            let rules = [
                (
                    "count",
                    total <= MOST_AIRCRAFT,
                    format!("all groups together may have {MOST_AIRCRAFT} aircraft"),
                ),
                (
                    "altitude_ft",
                    group.altitude_ft <= Some(limits.ceiling_ft),
                    "it is above `aircraft.ceiling_ft`".into(),
                ),
                (
                    "speed_kt",
                    group.speed_kt.is_none_or(is_flyable),
                    "it must lie between `aircraft.min_speed_kt` and `aircraft.max_speed_kt`".into(),
                ),
                ("missiles", is_unarmed(group.missiles), "a neutral carries no weapons".into()),
                ("bombs", is_unarmed(group.bombs), "a neutral carries no weapons".into()),
            ];
            if let Some((key, _, message)) = rules.into_iter().find(|rule| !rule.1) {
                return Err(BadSetting { key: format!("{GROUPS}.{name}.{key}"), message });
            }
        }
        let counts =
            [0, 1].map(|side| self.groups_of(side).map(|(_, group)| group.count).reduce(|a, b| a + b));
        self.red.count = counts[0].unwrap_or(self.red.count);
        self.blue.count = counts[1].unwrap_or(self.blue.count);
        Ok(())
    }

    /// Red's seats come first, then Blue's, and then the neutrals.
    pub(crate) fn numbered_groups(&self) -> Vec<sparrer_world::Group> {
        let mut next = [0, self.red.count, self.red.count + self.blue.count];
        let numbered = self.groups.iter().map(|(name, group)| {
            let (side, first) = (group.side(), next[group.side()]);
            next[side] += group.count;
            sparrer_world::Group {
                name: name.clone(),
                side: (side < SIDES.len()).then_some(side),
                ids: first..next[side],
            }
        });
        numbered.collect()
    }
}
