use sparrer::{Action, Entity, Failure, Phase, Picture, Senses, Simulator, World, check_world};
use sparrer_engine::setup::{Setup, open_scenario};
use sparrer_files::Document;
use sparrer_files::library::{self, Category};
use sparrer_world::Seed;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const ROLE: &str = r#"{"format": 1, "name": "counter", "period": 1,
    "sensors": [{"name": "count", "type": "number", "bounds": [0, 1000000]}, {"name": "is_odd", "type": "bool"}],
    "actions": [{"name": "add", "arguments": [{"name": "amount", "type": "number"}]}]}"#;

#[derive(Clone)]
struct Counter {
    flaw: &'static str,
    count: f64,
    steps: u64,
    shared: Arc<AtomicU64>,
}

impl World for Counter {
    fn sense(&mut self, senses: &mut Senses) -> Result<(), Failure> {
        // As noise would, sensing changes its state.
        self.count += 0.25;
        senses.set("count", if self.flaw == "bounds" { -1.0 } else { self.count })?;
        match self.flaw {
            "unset" if senses.seat() == 1 => Ok(()),
            "bool" => senses.set("is_odd", 2.0),
            _ => senses.set("is_odd", (self.steps % 2) as f64),
        }
    }

    fn step(&mut self, actions: &mut [Action]) -> Result<Phase, Failure> {
        self.count += actions.iter().map(|it| it.arguments[0].abs() * (it.seat + 1) as f64).sum::<f64>();
        self.steps += 1;
        if ["seed", "copy"].contains(&self.flaw) {
            self.count += self.shared.fetch_add(1, Relaxed) as f64;
        }
        Ok(if self.steps < 20 { Phase::Running } else { Phase::Ended })
    }

    fn measure(&mut self) -> Result<Vec<f64>, Failure> {
        Ok(vec![self.count; 1 + usize::from(self.flaw == "metrics")])
    }

    fn is_present(&self, seat: usize) -> bool {
        self.flaw != "return" || seat == 0 || self.steps != 3
    }

    fn draw(&self, picture: &mut Picture) {
        let x = if self.flaw == "place" { f64::NAN } else { self.count };
        let dot = |id| Entity::new(id, "dot", [x, 0.0]).side(if self.flaw == "side" { 0 } else { id });
        picture.entities.extend([0, usize::from(self.flaw != "ids")].map(dot));
    }

    fn copy(&self) -> Option<Box<dyn World>> {
        (self.flaw == "copy").then(|| Box::new(self.clone()) as _)
    }
}

fn counter(flaw: &'static str) -> Simulator {
    let lasting = Arc::new(AtomicU64::new(0));
    let start = move |seed| {
        let shared = if flaw == "seed" { lasting.clone() } else { Arc::default() };
        Ok(Counter { flaw, count: (seed % 7) as f64, steps: 0, shared })
    };
    let first = Simulator::of(start).metric("total").side("up", ROLE, 1).unwrap().maximize("total");
    let second = first.side(if flaw == "name" { "up" } else { "down" }, ROLE, 1).unwrap();
    if flaw == "aim" { second } else { second.minimize("total") }
}

#[test]
fn every_built_in_scenario_meets_the_contract() {
    sparrer::embed::install();
    let seated_sheep = ("hunt", vec!["sheep.brain=flock".to_string(), "sheep.count=5".into()]);
    for (name, set) in library::of(Category::Scenario).map(|it| (it.name, Vec::new())).chain([seated_sheep]) {
        let mut scenario = open_scenario(name).unwrap();
        scenario.overlay(&Document::from_flags("--set", &set).unwrap());
        let simulator = (*Setup::new(&scenario).unwrap().scenario).clone();
        check_world(Simulator { tick_limit: 300, ..simulator })
            .unwrap_or_else(|fault| panic!("{name}: {fault}"));
    }
}

#[test]
fn the_conformance_test_names_each_flaw() {
    check_world(counter("none")).unwrap();
    check_world(counter("return")).expect("a seat may leave and come back");
    for (flaw, wanted) in [
        ("name", "a side needs a word of its own"),
        ("aim", "no metric to maximize or minimize for `down`"),
        ("seed", "gave two episodes"),
        ("unset", "the sensor `is_odd` was not set"),
        ("bool", "the bool `is_odd` is 2"),
        ("bounds", "`count` is -1, outside the `bounds`"),
        ("copy", "did not go on as its parent"),
        ("metrics", "it measured 2 values"),
        ("place", "not finite"),
        ("ids", "two entities have the id 0"),
        ("side", "not that seat's side"),
    ] {
        let found = check_world(counter(flaw)).unwrap_err().to_string();
        assert!(found.contains(wanted), "{flaw}: {found}");
    }
}

#[test]
fn a_world_that_cannot_copy_itself_forks_from_its_seed() {
    sparrer::embed::install();
    sparrer::register("counter", |_| Ok(counter("none")));
    let folder = tempfile::tempdir().unwrap();
    let brain = folder.path().join("adder.spar");
    std::fs::write(&brain, "role counter\ndo add(random + count / 100)").unwrap();
    let mut scenario = open_scenario("counter").unwrap();
    scenario.overlay(&Document::from_flags("--set", &[format!("down.brain={}", brain.display())]).unwrap());
    let setup = Setup::new(&scenario).unwrap();
    let start = sparrer_world::Start { is_forkable: true, ..Seed(3).into() };
    let mut parent =
        sparrer_world::Episode::new(&setup.scenario, start, setup.controllers(Seed(3), None)).with_digest();
    (0..7).for_each(|_| parent.advance());
    let (of_fork, of_parent) = (parent.clone().run(), parent.run());
    assert_eq!(of_fork, of_parent);
    assert!(of_parent.metrics[0] > 23.0 && of_parent.ticks == 20, "{of_parent:?}");
}
