//! A world of one's own gets groups and ends, through what the library exports.

use sparrer::{Action, Failure, Options, Phase, Senses, Simulator, World};
use sparrer_engine::setup::Setup;
use sparrer_files::{Document, Result, Source};
use sparrer_world::Seed;

const ROLE: &str = r#"{"format": 1, "name": "digger", "period": 1, "sensors": [], "actions": [{"name": "dig"}],
    "units": [{"name": "s", "type": "duration", "scale": 1}]}"#;

/// Each group is one seat, which digs so much at each step.
struct Pit {
    rates: Vec<f64>,
    is_here: Vec<bool>,
    depth: f64,
}

impl World for Pit {
    fn sense(&mut self, _: &mut Senses) -> Result<(), Failure> {
        Ok(())
    }

    fn step(&mut self, _: &mut [Action]) -> Result<Phase, Failure> {
        self.depth += self
            .rates
            .iter()
            .zip(&self.is_here)
            .map(|(rate, is_here)| rate * f64::from(*is_here))
            .sum::<f64>();
        Ok(Phase::Running)
    }

    fn measure(&mut self) -> Result<Vec<f64>, Failure> {
        Ok(vec![self.depth])
    }

    fn is_present(&self, seat: usize) -> bool {
        self.is_here[seat]
    }

    fn bring_in(&mut self, group: usize) {
        self.is_here[group] = true;
    }
}

fn pit(options: &Options) -> Result<Simulator, Failure> {
    let rates = options
        .groups()
        .map(|(_, own)| own.text("side").and(own.number("rate")).map(|rate| rate.unwrap_or(1.0)));
    let rates: Vec<f64> = rates.collect::<Result<_, _>>()?;
    let seats = rates.len();
    let start = move |_| Ok(Pit { rates: rates.clone(), is_here: vec![false; seats], depth: 0.0 });
    let world = Simulator::of(start).metric("depth").meaning("how deep it is", [0.0, 1e6]).timed();
    let world = world.side("crew", ROLE, seats)?.maximize("depth").tick_limit(50);
    Ok(options
        .groups()
        .enumerate()
        .fold(world, |world, (seat, (name, _))| world.group(name, Some(0), seat..seat + 1)))
}

fn setup(more: &str) -> Result<Setup> {
    sparrer::embed::install();
    sparrer::register("pit", pit);
    let groups =
        "groups.early.side = 'crew'\ngroups.late = { side = 'crew', rate = 10, appears = 'depth >= 5' }";
    Setup::new(&Document::parse(&Source::named("pit.toml", &format!("world = 'pit'\n{groups}\n{more}")))?)
}

#[test]
fn a_group_comes_at_its_trigger_and_an_end_stops_the_episode() {
    let ended = setup("ends.deep = { when = 'depth > 20', verdict = 'Deep enough.' }").unwrap();
    let outcome = ended.episode(Seed(1), None).run();
    assert_eq!((outcome.ticks, outcome.metrics[0]), (7, 27.0));
    assert_eq!(ended.mission.verdict(&outcome.metrics), Some("Deep enough."));
    assert_eq!(setup("").unwrap().episode(Seed(1), None).run().ticks, 50);
    let misspelt = setup("groups.early.rat = 2").map(drop).unwrap_err().in_short();
    assert!(misspelt.contains("groups.early.rat") && misspelt.contains("rate"), "{misspelt}");
}
