//! Checks the settings against each other and the map, and describes the world that they make.

use crate::keys::FootKeys;
use crate::map::{Map, MapSource};
use crate::roster::{Origin, Roster};
use crate::settings::{CIVILIANS, PERIOD, Purpose, SIDES, Settings, Task};
use crate::start::{route_of, start_areas, stream};
use crate::state::{Ground, Scenario};
use crate::world::Episode;
use crate::{draw, roles, score};
use itertools::Itertools;
use sparrer_files::{Document, Result};
use sparrer_world::{Insights, Keys, Simulator, Summary};
use std::sync::Arc;

/// Of floor, for each person.
const LEAST_CELLS: usize = 3;

/// It puts a Tiled map into the settings, in place of the file's name.
pub fn simulator(
    settings: &mut Settings,
    document: &Document,
    warnings: &mut Vec<String>,
) -> Result<Simulator> {
    let scenario = Arc::new(Scenario::new(settings, document, warnings)?);
    let (metrics, Roster { teams, sides }): (Arc<[_]>, _) =
        (score::metrics(&scenario).into(), &scenario.roster);
    let (own, measured) = (scenario.clone(), metrics.clone());
    let mut simulator = Simulator::of(move |seed| {
        Ok(Episode { ground: Ground::new(&own, seed)?, metrics: measured.clone() })
    });
    simulator = metrics.iter().fold(simulator, |simulator, metric| metric.describe(simulator));
    for (side, name) in SIDES.into_iter().enumerate() {
        let (role, brain, metric) = if side == CIVILIANS {
            (&roles::CIVILIAN, "civilian", "safe")
        } else {
            (&roles::SOLDIER, "squad", "won")
        };
        let added = simulator.side(name, role, sides[side].len()).expect("the roles' tables are valid");
        simulator = added.usual_brain(brain).maximize(&format!("{name}.{metric}"));
    }
    for team in teams.iter().filter(|team| team.group.is_some()).sorted_by_key(|team| team.group) {
        simulator = simulator.group(&team.key["groups.".len()..], Some(team.side), team.seats.clone());
    }
    Ok(simulator
        .open_to_missions()
        .tick_limit((settings.duration_s / PERIOD).ceil() as u64)
        .with_backdrop(draw::backdrop(scenario.maps.extent()))
        .with_insights(Told(settings.mission.clone())))
}

impl Scenario {
    pub fn new(settings: &mut Settings, document: &Document, warnings: &mut Vec<String>) -> Result<Scenario> {
        let roster = Roster::new(settings).map_err(|bad| document.refuse(bad))?;
        let maps = MapSource::new(&mut settings.map, document, warnings)?;
        for team in roster.teams.iter().filter(|team| team.group.is_some()).unique_by(|team| team.side) {
            let (side, key) = (SIDES[team.side], format!("{}.count", SIDES[team.side]));
            warnings.extend(
                document
                    .is_override(&key)
                    .then(|| format!("`{key}` has no effect, because {side} has groups")),
            );
        }
        let scenario = Scenario { settings: settings.clone(), roster, maps };
        // Every command makes the usual world for its roles, and that is known to be sound.
        if !document.table.is_empty() {
            scenario.check(&scenario.maps.map(stream(0, 0)), document)?;
        }
        Ok(scenario)
    }

    /// One generated map stands for all.
    fn check(&self, map: &Map, document: &Document) -> Result<()> {
        let Scenario { settings, roster, .. } = self;
        let how = |kind: &str| {
            format!(
                "give the map a place of the kind `{kind}`: an object of that class in Tiled, or a table `[map.places.NAME]`"
            )
        };
        let people = roster.sides[CIVILIANS].end;
        if people * LEAST_CELLS > map.floor_cells() {
            let most = map.floor_cells() / LEAST_CELLS;
            return Err(document.error(
                "civilians.count",
                format!("this map has room for {most} people, and not for {people}"),
            ));
        }
        let is_off = |point: &crate::geometry::Point| {
            !map.grid.whole().area().contains(*point) || map.standing_room(*point).is_none()
        };
        let extent = map.grid.extent();
        let off = |key: String| {
            document.error(
                &key,
                format!("it lies off the floor of the map, which is {} by {} m", extent.x, extent.y),
            )
        };
        if let Some(place) =
            map.places.iter().find(|place| !place.name.is_empty() && place.area.low.cmpge(extent).any())
        {
            return Err(off(format!("map.places.{}", place.name)));
        }
        for team in roster.teams.iter().filter(|team| !team.seats.is_empty()) {
            match &team.origin {
                Origin::Around(point) if is_off(point) => return Err(off(format!("{}.start_m", team.key))),
                _ if !start_areas(team, map).is_empty() => {}
                Origin::Called(word, key) => {
                    let known =
                        map.places.iter().flat_map(|place| [place.name.clone(), place.purpose.word()]);
                    let known = known.filter(|name| !name.is_empty()).unique().take(20).join(", ");
                    return Err(document
                        .error(key, format!("the map has no place `{word}`"))
                        .help(format!("it has: {known}")));
                }
                _ => {
                    let error = document.error(
                        &format!("{}.count", team.key),
                        format!("the map does not say where {} starts", SIDES[team.side]),
                    );
                    return Err(error.help(how(SIDES[team.side]) + "; or set this to 0"));
                }
            }
            if route_of(team, map, settings).iter().any(is_off) {
                return Err(off(if team.route.is_empty() {
                    "map.route_m".into()
                } else {
                    format!("{}.route_m", team.key)
                }));
            }
        }
        let mut of_red = roster.teams.iter().filter(|team| team.side == 0);
        match settings.mission.task {
            Task::Hold if map.first(Purpose::Objective).is_none() => {
                Err(document.error("mission.task", "the map has no objective to hold").help(how("objective")))
            }
            Task::Patrol if of_red.all(|team| route_of(team, map, settings).is_empty()) => Err(document
                .error("mission.task", "Red has no route to patrol")
                .help("draw a polyline of the class `route` in Tiled, or set `map.route_m`")),
            _ if settings.alarm.at_s.is_some() && map.first(Purpose::Alarm).is_none() => Err(document
                .error("alarm.at_s", "the map does not say where the alarm is")
                .help(how("alarm"))),
            _ => Ok(()),
        }
    }
}

struct Told(crate::settings::Mission);

impl Insights for Told {
    fn keys(&self, side: usize) -> Option<Box<dyn Keys>> {
        Some(Box::new(FootKeys { is_armed: side != CIVILIANS }))
    }

    fn reward(&self, side: usize) -> Option<String> {
        let [own, other] = (side != CIVILIANS).then(|| [SIDES[side], SIDES[1 - side]])?;
        let of_task = match self.0.task {
            Task::Fight => String::new(),
            Task::Hold => format!(" + 2 * ({own}.held_s - {other}.held_s) / {}", self.0.hold_s),
            Task::Patrol => format!(" + {own}.arrived - {other}.arrived"),
        };
        Some(format!("{other}.losses - {own}.losses - 4 * {own}.civilians_harmed{of_task}"))
    }

    fn summary(&self, side: usize, metric: &dyn Fn(&str) -> f64) -> Option<Summary> {
        let other = (side != CIVILIANS).then(|| 1 - side)?;
        let of = |side: usize, name: &str| metric(&format!("{}.{name}", SIDES[side]));
        let mut figures = vec![
            ("own losses", side, "losses"),
            ("their losses", other, "losses"),
            ("bursts", side, "shots"),
        ];
        if self.0.task == Task::Hold {
            figures.extend([("seconds held", side, "held_s"), ("held by them", other, "held_s")]);
        }
        figures.extend((of(side, "civilians_harmed") > 0.0).then_some((
            "civilians harmed",
            side,
            "civilians_harmed",
        )));
        let reason = match self.0.task {
            _ if of(side, "civilians_harmed") != of(other, "civilians_harmed") => {
                "The side that harms more civilians loses."
            }
            Task::Hold
                if of(side, "won") != 0.5
                    && (of(side, "won") == 1.0) != (of(side, "held_s") > of(other, "held_s")) =>
            {
                "A side that has lost all of its soldiers loses, however long it held the objective."
            }
            Task::Fight => "The side that loses the smaller share of its soldiers wins.",
            Task::Hold => {
                "The side that holds the objective for longer wins, unless it loses all of its soldiers."
            }
            Task::Patrol => "Red wins if it comes to the end of its route in time.",
        };
        Some(Summary {
            title: ["Your side lost", "A draw", "Your side won"][(2.0 * of(side, "won")) as usize].into(),
            reason: Some(reason.into()),
            figures: figures.into_iter().map(|(label, side, name)| (label.into(), of(side, name))).collect(),
        })
    }
}
