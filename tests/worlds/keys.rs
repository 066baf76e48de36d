use sparrer::{Action, Failure, Phase, Senses, Simulator, World};
use sparrer_world::{Axes, Episode, Pilot, Seed};
use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, FRAC_PI_6};
use std::sync::{Arc, Mutex};

const ROLE: &str = r#"{"format": 1, "name": "guard", "period": 1,
    "kinds": [{"name": "thief", "fields": []}], "lists": [{"name": "thieves", "of": "thief"}],
    "sensors": [{"name": "NOSE", "type": "angle"}, {"name": "self.pace", "type": "number", "range": [0, 4]}],
    "actions": [{"name": "grab", "arguments": [{"name": "whom", "type": "thief"}]}, {"name": "wait"},
        {"name": "walk", "arguments": [{"name": "heading", "type": "angle"}, {"name": "pace", "type": "number"}]}]}"#;

type Done = Vec<(String, Vec<f64>)>;

struct Yard(&'static str, Arc<Mutex<Done>>);

impl World for Yard {
    fn sense(&mut self, senses: &mut Senses) -> Result<(), Failure> {
        senses.set(self.0, 1.0)?;
        senses.set("self.pace", 0.0)?;
        [7, 9].into_iter().try_for_each(|id| senses.add("thieves", id, &[]))
    }

    fn step(&mut self, actions: &mut [Action]) -> Result<Phase, Failure> {
        *self.1.lock().unwrap() = actions.iter().map(|it| (it.name.clone(), it.arguments.clone())).collect();
        Ok(Phase::Running)
    }

    fn measure(&mut self) -> Result<Vec<f64>, Failure> {
        Ok(Vec::new())
    }
}

/// What the keys do, and what is issued after each of these is held for an update.
fn play(nose: &'static str, axes: Axes, held: &[&str]) -> (Vec<String>, Vec<Done>) {
    let done = Arc::new(Mutex::new(Done::new()));
    let told = done.clone();
    let mut yard =
        Simulator::new(&ROLE.replace("NOSE", nose), move |_| Ok(Yard(nose, told.clone()))).unwrap();
    yard.backdrop.axes = axes;
    let pilot = Pilot::new(&yard, 0);
    let help = pilot.all_keys().iter().map(|key| format!("{}: {}", key.caps, key.does)).collect();
    let mut episode = Episode::new(&Arc::new(yard), Seed(1), vec![Box::new(pilot)]);
    let issued = held.iter().map(|keys| {
        episode.controller_as::<Pilot>(0).unwrap().keyboard.down =
            keys.split(' ').map(String::from).collect();
        episode.advance();
        assert_eq!(episode.world().fault(), None);
        done.lock().unwrap().clone()
    });
    (help, issued.collect())
}

fn one(name: &str, arguments: &[f64]) -> Done {
    vec![(name.into(), arguments.into())]
}

#[test]
fn keys_are_made_from_a_roles_actions() {
    let held = ["fire", "up W", "right down S", "up 2", "1", "1 next_target", "1 next_target", "1 3 right"];
    let (help, issued) = play("wind", Axes::GRAPH, &held);
    assert_eq!(
        help.join(" | "),
        "← A: head left | → D: head right | ↓: head down | ↑: head up | S: walk: pace 0 | W: walk: pace 4 | \
        T: next target | 1: grab | 2: wait | 3: walk, as when none is held"
    );
    let walks = [one("walk", &[FRAC_PI_2, 4.0]), one("walk", &[-FRAC_PI_4, 0.0])];
    assert_eq!((&issued[0], &issued[1..3], &issued[3]), (&Done::new(), &walks[..], &one("wait", &[])));
    assert_eq!(issued[4..7], [7.0, 9.0, 9.0].map(|id| one("grab", &[id])));
    assert_eq!(issued[7], [one("grab", &[9.0]), one("walk", &[0.0, 2.0])].concat());
}

#[test]
fn the_arrows_go_by_the_map() {
    for (axes, up, right) in
        [(Axes::GRAPH, FRAC_PI_2, -1.0), (Axes::SCREEN, -FRAC_PI_2, 1.0), (Axes::COMPASS, 0.0, 1.0)]
    {
        assert_eq!(play("wind", axes, &["up"]).1, [one("walk", &[up, 2.0])]);
        assert_eq!(play("self.heading", axes, &["right"]).1, [one("walk", &[1.0 + right * FRAC_PI_6, 2.0])]);
    }
}
