//! Turns recorded flight into a demonstration: what our sensors would have told each pilot, and what it seems to have wanted.

use crate::actions::command;
use crate::flights::Flights;
use crate::geometry::bearing;
use crate::path::Path;
use crate::settings::{Force, PERIOD, Settings};
use crate::{AirScenario, Outside, SIDES};
use glam::DVec3;
use sparrer_files::{Error, Stop};
use sparrer_interop::Chart;
use sparrer_lang::angle;
use sparrer_world::{BadSetting, Command, Demonstrated, Seed, Senses, Show, World};

/// An aircraft mostly does what it is doing, so a copy that read these would agree well, and fly straight on for ever.
/// Its place and the time give its speed away too.
const GIVEAWAYS: [&str; 6] = ["self.heading", "self.speed", "self.altitude", "self.x", "self.y", "time"];
/// It looks at most so far ahead for the end of a turn, or of a change of speed or altitude.
const LOOK_AHEAD: f64 = 30.0;

/// The first moment from this one on at which `is_steady` holds of the velocity then and a second later.
fn steadied(path: &Path, from: f64, is_steady: impl Fn(DVec3, DVec3) -> bool) -> f64 {
    let mut times = (0..(LOOK_AHEAD / PERIOD) as u32).map(|step| from + f64::from(step) * PERIOD);
    times
        .find(|time| is_steady(path.at(*time).velocity, path.at(time + 1.0).velocity))
        .unwrap_or(from + LOOK_AHEAD)
}

fn wishes(path: &Path, now: f64) -> Vec<Command> {
    let straight =
        steadied(path, now, |from, to| angle::dist(bearing(from), bearing(to)).abs() < 2f64.to_radians());
    // A hard turn can hold the speed down against full thrust, so only what comes after it tells.
    let even = steadied(path, straight, |from, to| (to.length() - from.length()).abs() < 1.0);
    let level = steadied(path, now, |from, _| from.z.abs() < 3.0);
    let fly = [bearing(path.at(straight).velocity), path.at(even).velocity.length()];
    vec![command("fly", &fly), command("climb_to", &[path.at(level).position.z])]
}

pub fn demonstrate(
    scenario: &AirScenario,
    file: &std::path::Path,
    wanted: &str,
    stop: &Stop,
    show: Show,
) -> Result<Demonstrated, Error> {
    let mut flights = Flights::read(file, &scenario.capture_rules, wanted, stop)?;
    let own = flights.pick(SIDES[0]).map_err(Error::in_no_file)?;
    let chart = Some(Chart::from(scenario.origin))
        .filter(|chart| flights.is_near(&own, chart))
        .unwrap_or_else(|| flights.chart_around(&own));
    let paths = [&own, &flights.opposed_to(&own)]
        .map(|picked| flights.paths(picked, &chart, flights.beginning(&own)));
    let side = usize::from(flights.side_of(own[0]) == SIDES[1]);
    fly((*scenario.settings).clone(), side, paths, show).map_err(|bad| Error::about(file, bad.message))?;
    Ok(Demonstrated { giveaways: &GIVEAWAYS, warnings: flights.warnings })
}

/// `own` are the paths of the side with this index, and `hostile` those of its opponents.
fn fly(
    mut settings: Settings,
    side: usize,
    [own, hostile]: [Vec<Path>; 2],
    show: Show,
) -> Result<(), BadSetting> {
    let end = own.iter().map(|path| path.span()[1]).fold(0.0, f64::max);
    (settings.step_s, settings.duration_s) = (PERIOD, end);
    settings.groups.clear();
    for (index, force) in [&mut settings.red, &mut settings.blue].into_iter().enumerate() {
        *force = Force {
            count: if index == side { own.len() } else { 0 },
            sites_nm: Vec::new(),
            skill: Vec::new(),
            handicap: None,
            ..force.clone()
        };
    }
    let outside = Outside::Recorded { paths: hostile, moves_to_start: false };
    let mut air = AirScenario::with_outside(settings, 1 - side, outside)?.lay_out(Seed(0));
    air.paths = own.iter().cloned().enumerate().chain(air.paths.iter().cloned()).collect();
    air.follow_paths();
    air.forget_sightings();
    while air.time() <= end {
        for (seat, path) in own.iter().enumerate().filter(|(seat, _)| air.is_present(*seat)) {
            let mut senses = Senses::default();
            senses.begin(air.time(), PERIOD, 0.5);
            air.knowledge(seat).sense(&mut senses);
            if !show(seat, senses, wishes(path, air.time())) {
                return Ok(());
            }
        }
        air.run_tick();
    }
    Ok(())
}
