//! Turns recorded flight into a demonstration: what our sensors would have told each pilot, and what it seems to have wanted.

use crate::actions::ACTIONS;
use crate::geometry::bearing;
use crate::path::Path;
use crate::role::PERIOD;
use crate::settings::{Force, Settings};
use crate::{AirScenario, Outside};
use sparrer_lang::angle;
use sparrer_sim::{BadSetting, Command, Seed, Senses, World};

/// It looks at most so far ahead for the end of a turn, or of a change of speed or altitude.
const LOOK_AHEAD: f64 = 30.0;

/// A value at the first moment from now on at which it changes by less than this in a second.
fn steadied(now: f64, value: impl Fn(f64) -> f64, change: impl Fn(f64, f64) -> f64, steady: f64) -> f64 {
    let times = (0..=(LOOK_AHEAD / PERIOD) as u32).map(|step| now + f64::from(step) * PERIOD);
    let mut last = f64::NAN;
    for time in times {
        last = value(time);
        if change(last, value(time + 1.0)).abs() < steady {
            break;
        }
    }
    last
}

fn wishes(path: &Path, now: f64) -> Vec<Command> {
    let action = |name: &str| {
        ACTIONS.iter().position(|action| action.name == name).expect("a fighter has this action") as u16
    };
    let heading = steadied(now, |time| bearing(path.at(time).velocity), angle::dist, 2f64.to_radians());
    let speed = steadied(now, |time| path.at(time).velocity.length(), |a, b| b - a, 1.0);
    let altitude = steadied(now, |time| path.at(time).position.z, |a, b| b - a, 3.0);
    vec![Command::new(action("fly"), &[heading, speed]), Command::new(action("climb_to"), &[altitude])]
}

/// `own` are the paths of the side with this index, and `hostile` those of its opponents.
/// `show` gets each pilot's index, senses and commands, update by update, until it gives false.
pub fn demonstrate(
    mut settings: Settings,
    side: usize,
    [own, hostile]: [Vec<Path>; 2],
    mut show: impl FnMut(usize, Senses, Vec<Command>) -> bool,
) -> Result<(), BadSetting> {
    let end = own.iter().map(|path| path.span()[1]).fold(0.0, f64::max);
    (settings.step_s, settings.duration_s) = (PERIOD, end);
    for (index, force) in [&mut settings.red, &mut settings.blue].into_iter().enumerate() {
        *force =
            Force { count: if index == side { own.len() } else { 0 }, sites_nm: Vec::new(), ..force.clone() };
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
            air.sense(seat, &mut senses);
            if !show(seat, senses, wishes(path, air.time())) {
                return Ok(());
            }
        }
        air.step();
    }
    Ok(())
}
