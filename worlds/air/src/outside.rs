//! An air scenario's whole file: the world's own settings, and the three tables that join it to others.

use crate::flights::Flights;
use crate::settings::NEUTRAL;
use crate::{AirScenario, Outside, SIDES};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sparrer_files::{Document, Result, Stop};
use sparrer_interop::{Chart, Origin, dis};
use sparrer_lang::Role;
use sparrer_world::{Simulator, TRACKS};
use std::sync::Arc;

pub fn roles() -> Vec<(String, Arc<Role>)> {
    SIDES.map(|side| (side.into(), crate::fighter_role())).into()
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct AirSettings {
    #[serde(flatten)]
    pub world: crate::Settings,
    pub outside: OutsideSettings,
    pub origin: Origin,
    pub dis: dis::Settings,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum OutsideSide {
    #[default]
    #[serde(rename = "")]
    Neither,
    Red,
    Blue,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    #[default]
    Auto,
    AsFlown,
    AtStart,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct OutsideSettings {
    /// The side that no brain flies, if any. With `tracks`, it is Blue unless this says otherwise; `link` sets it itself
    pub side: OutsideSide,
    /// An ACMI or DIS recording, along whose flight paths that side flies
    pub tracks: String,
    /// The recording's aircraft to take, by colour, force, name or id, with commas between; those of the side's own colour if empty
    pub pick: String,
    /// `as_flown` keeps the paths' place on the globe, and `at_start` brings them to the side's start. `auto` moves only what was flown far from the origin
    pub place: Place,
    /// How much of the flight's beginning is left out
    #[schemars(range(min = 0, max = 1_000_000))]
    pub from_s: f64,
}

impl AirSettings {
    /// It fills in the exercise that it takes from a capture.
    pub fn simulator(
        &mut self,
        document: &Document,
        _cast: &Document,
        warnings: &mut Vec<String>,
    ) -> Result<Simulator> {
        dis::Identity::new(&self.dis, 0).map_err(|bad| document.refuse(bad))?;
        let (outside, side) = (&self.outside, usize::from(self.outside.side != OutsideSide::Red));
        let made = if !outside.tracks.is_empty() {
            let recorded = self.recorded(side, document, warnings)?;
            AirScenario::with_outside(self.world.clone(), side, recorded)
        } else if !outside.pick.is_empty() || outside.from_s != 0.0 || outside.place != Place::Auto {
            return Err(
                document.error("outside", "`pick`, `place` and `from_s` have no effect without `tracks`")
            );
        } else if outside.side == OutsideSide::Neither {
            AirScenario::new(self.world.clone())
        } else {
            let mut world = self.world.clone();
            if !self.dis.sends_neutrals {
                world.empty_groups_of(NEUTRAL);
            }
            AirScenario::with_outside(world, side, Outside::Linked(self.dis.max_entities))
        };
        warnings.extend(document.idle_overrides(|key| {
            let (level, _) = key.strip_prefix("skill.")?.split_once('.')?;
            if level == "worst" || !self.world.groups.is_empty() {
                return None;
            }
            let flies = |side| {
                document.get(&format!("{side}.skill")).is_some_and(|it| it.to_string().contains(level))
            };
            (!SIDES.into_iter().any(flies)).then(|| format!("a pilot whose skill is `{level}`"))
        }));
        for (index, side) in SIDES.into_iter().enumerate() {
            let key = format!("{side}.count");
            let is_replaced = document.is_override(&key) && self.world.groups_of(index).next().is_some();
            warnings.extend(is_replaced.then(|| format!("`{key}` has no effect, because {side} has groups")));
        }
        let mut made = made.map_err(|bad| document.refuse(bad))?;
        (made.origin, made.capture_rules) = (self.origin, self.capture_rules(document));
        Ok(made.simulator())
    }

    /// The busiest exercise is taken, unless the scenario's own file names one.
    fn capture_rules(&self, written: &Document) -> dis::CaptureRules {
        let exercise = written.get("dis.exercise").map(|_| self.dis.exercise);
        dis::CaptureRules { exercise, settings: self.dis.clone() }
    }

    fn recorded(&mut self, side: usize, document: &Document, warnings: &mut Vec<String>) -> Result<Outside> {
        let outside = &self.outside;
        let rules = self.capture_rules(document);
        let mut flights = Flights::read(
            &document.locate(TRACKS, &outside.tracks)?,
            &rules,
            &outside.pick,
            &Stop::default(),
        )?;
        self.dis.exercise = flights.exercise.unwrap_or(self.dis.exercise);
        let key = if outside.pick.is_empty() { TRACKS } else { "outside.pick" };
        let picked = flights.pick(SIDES[side]).map_err(|error| document.point(key, error))?;
        let own = Chart::from(self.origin);
        let moves_to_start = outside.place == Place::AtStart
            || (outside.place == Place::Auto && !flights.is_near(&picked, &own));
        let chart = if moves_to_start { flights.chart_around(&picked) } else { own };
        let paths = flights.paths(&picked, &chart, flights.beginning(&picked) + outside.from_s);
        if paths.is_empty() {
            return Err(document.error("outside.from_s", "all of the paths have ended by then"));
        }
        flights.warn_of_wrecks(&picked, SIDES[side]);
        warnings.append(&mut flights.warnings);
        Ok(Outside::Recorded { paths, moves_to_start })
    }
}
