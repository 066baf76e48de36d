//! Reads flight paths from ACMI or captured DIS as a demonstration of headings, speeds and altitudes.

use super::demo::{Demos, Shown};
use sparrer_air::{AirSettings, Flights, SIDES};
use sparrer_engine::setup::Setup;
use sparrer_engine::worlds;
use sparrer_files::{Document, Error, Result, Stop};
use sparrer_interop::Chart;
use sparrer_interop::dis::CaptureRules;
use sparrer_lang::Brain;
use std::collections::HashMap;
use std::path::Path;

/// An aircraft mostly does what it is doing, so a copy that read these would agree well, and fly straight on for ever.
/// Its place and the time give its speed away too.
const GIVEAWAYS: [&str; 6] = ["self.heading", "self.speed", "self.altitude", "self.x", "self.y", "time"];

/// `wanted` picks aircraft by colour, force, name or id. The settings say what their sensors would have seen.
pub fn read(
    path: &Path,
    sketch: &Brain,
    wanted: Option<&str>,
    air: Option<&(AirSettings, CaptureRules)>,
    demos: &mut Demos,
    stop: &Stop,
) -> Result<()> {
    let (settings, rules) = air.ok_or_else(|| {
        Error::about(path, format!("flight paths can teach a fighter, but not a `{}`", sketch.role.name()))
    })?;
    let mut flights = Flights::read(path, rules, wanted.unwrap_or_default(), stop)?;
    let own = flights.pick(SIDES[0]).map_err(Error::in_no_file)?;
    let chart = Some(Chart::from(settings.origin))
        .filter(|chart| flights.is_near(&own, chart))
        .unwrap_or_else(|| flights.chart_around(&own));
    let paths = [&own, &flights.opposed_to(&own)]
        .map(|picked| flights.paths(picked, &chart, flights.beginning(&own)));
    flights.warnings.drain(..).for_each(|warning| demos.warn(warning));

    let (side, mut takes, mut added) =
        (usize::from(flights.side_of(own[0]) == SIDES[1]), HashMap::new(), Ok(()));
    let shown = sparrer_air::demonstrate(settings.world.clone(), side, paths, |seat, senses, commands| {
        let take = *takes.entry(seat).or_insert_with(|| demos.new_take());
        added = demos.add(take, Shown { senses, commands, withheld: Vec::new(), goal: None, line: None });
        added.is_ok() && !stop.is_set()
    });
    demos.giveaways.extend(GIVEAWAYS);
    shown.map_err(|bad| bad.message).and(added).map_err(|message| Error::about(path, message))
}

/// The world through whose sensors bare flight paths are seen, if the sketch's built-in role flies.
/// `open` gives its scenario, set up and as it was written.
pub fn flown_in(
    sketch: &Brain,
    open: impl FnOnce() -> Result<(Setup, Document)>,
) -> Result<Option<(AirSettings, CaptureRules)>> {
    let opened = (worlds::home_of(&sketch.role).0.usual_sides() == SIDES).then(open).transpose()?;
    Ok(opened.map(|(setup, written)| {
        let air = setup.settings::<AirSettings>();
        let rules = air.capture_rules(&written);
        (air, rules)
    }))
}
