use sparrer_hunt::{HuntScenario, Settings, VectorPath, sheep_role, wolf_role};
use sparrer_lang::Brain;
use sparrer_runtime::Agent;
use sparrer_world::{Controller, Entity, Episode, SeatUpdate, Seed};
use std::collections::HashMap;
use std::sync::Arc;

fn agent(text: &str) -> Box<dyn Controller> {
    Box::new(Agent::new(Arc::new(Brain::load(text, &[wolf_role(), sheep_role()]).unwrap()), Vec::new()))
}

fn hunt(settings: Settings, path: VectorPath, sheep: Option<&str>) -> Episode {
    let (count, scenario) = (settings.sheep.count, HuntScenario::new(settings, path).unwrap());
    let mut seats = vec![agent("role wolf\ndo steer(herd.bearing)")];
    seats.extend((0..count).filter_map(|_| Some(agent(&format!("role sheep\ndo {}", sheep?)))));
    Episode::new(
        &if sheep.is_some() { scenario.with_seated_sheep() } else { scenario }.simulator().into(),
        Seed(4),
        seats,
    )
    .with_digest()
}

pub fn usual(sheep: Option<&str>) -> Episode {
    hunt(Settings::default(), VectorPath::chosen().unwrap(), sheep)
}

fn drawn(episode: &Episode, shape: &str) -> Vec<Entity> {
    let entities = episode.world().picture().entities;
    entities.into_iter().filter(|entity| entity.shape.name() == shape).collect()
}

fn apart(a: &Entity, b: &Entity) -> f64 {
    (a.x - b.x).hypot(a.y - b.y)
}

#[test]
fn sheep_that_follow_their_flock_sensors_move_as_the_papers_herd() {
    let [mut plain, mut seated] = [None, Some("run(flock.heading, flock.speed)")].map(usual);
    (0..3).for_each(|_| [&mut plain, &mut seated].into_iter().for_each(Episode::advance));
    assert!(
        drawn(&plain, "sheep")
            .iter()
            .zip(drawn(&seated, "sheep"))
            .all(|(a, b)| apart(a, &b) < 1e-3 && a.speed > 0.0)
    );
}

#[test]
fn no_brain_takes_a_sheep_past_the_top_speed_or_off_the_board() {
    for action in [
        "run(wolf.bearing + pi, 1e300 px_per_tick)",
        "run(random * 1e9 rad, -5 px_per_tick)",
        "run(pi, flock.speed / (random - random))",
    ] {
        let mut episode = usual(Some(action));
        for _ in 0..300 {
            let before = drawn(&episode, "sheep");
            episode.advance();
            for sheep in drawn(&episode, "sheep") {
                let step = apart(&sheep, before.iter().find(|old| old.id == sheep.id).unwrap());
                assert!(
                    step <= 3.351 && [sheep.x, sheep.y].iter().all(|at| (0.0..=800.0).contains(at)),
                    "{action}"
                );
            }
        }
    }
}

#[test]
fn the_optional_sensors_and_a_sheeps_own_say_what_the_world_draws() {
    let mut episode = usual(Some("run(flock.heading, flock.speed)"));
    while drawn(&episode, "sheep").len() == 46 {
        episode.advance();
    }
    let ([wolf, centroid], herd) =
        (["wolf", "herd"].map(|shape| drawn(&episode, shape)[0]), drawn(&episode, "sheep"));
    let mut readings = HashMap::new();
    episode.decide(Some(&mut |update: SeatUpdate| {
        readings.extend(update.play.map(|play| (update.seat as u32, play.0.readings.clone())))
    }));
    assert_eq!(readings.len(), 1 + herd.len(), "a caught sheep has no seat");
    let check = |of: &Entity, name: &str, expected: f64| {
        let role = if of.id == 0 { wolf_role() } else { sheep_role() };
        let found = readings[&of.id][usize::from(role.sensor(name).unwrap().slot)];
        assert!((found - expected).abs() < 1e-3, "{name} of {} is {found}, not {expected}", of.id);
    };
    let mean = |value: &dyn Fn(&Entity) -> f64| herd.iter().map(value).sum::<f64>() / herd.len() as f64;
    check(&wolf, "herd.spread", mean(&|sheep| apart(sheep, &centroid).powi(2)).sqrt());
    check(
        &wolf,
        "herd.speed",
        mean(&|sheep| sheep.speed * sheep.heading.cos())
            .hypot(mean(&|sheep| sheep.speed * sheep.heading.sin())),
    );
    let corners = [[0.0, 0.0], [0.0, 800.0], [800.0, 0.0], [800.0, 800.0]].map(|[x, y]| Entity {
        x,
        y,
        id: u32::MAX,
        ..wolf
    });
    for own in herd.iter().chain([&wolf]) {
        for (name, things) in [("nearest", &herd[..]), ("corner", &corners)] {
            let thing = things
                .iter()
                .filter(|other| other.id != own.id)
                .min_by(|a, b| apart(a, own).total_cmp(&apart(b, own)))
                .unwrap();
            check(own, &format!("{name}.range"), apart(thing, own));
            check(own, &format!("{name}.bearing"), (thing.y - own.y).atan2(thing.x - own.x));
        }
    }
}

/// The share of a sheep's time that it spends within 100 of a corner, and its mean distance from the centroid.
fn habits(settings: Settings, path: VectorPath) -> ([f64; 2], Episode) {
    let (mut episode, mut sums, mut count) = (hunt(settings, path, None), [0.0; 2], 0.0);
    for _ in 0..1500 {
        episode.advance();
        let centroid = drawn(&episode, "herd")[0];
        for sheep in drawn(&episode, "sheep") {
            sums = [
                sums[0] + f64::from(sheep.x.min(800.0 - sheep.x).hypot(sheep.y.min(800.0 - sheep.y)) < 100.0),
                sums[1] + apart(&sheep, &centroid),
            ];
            count += 1.0;
        }
    }
    (sums.map(|sum| sum / count), episode)
}

#[test]
fn the_herds_options_keep_it_from_corners_and_break_it_up_with_the_same_bits_on_every_path() {
    let (plain, _) = habits(Settings::default(), VectorPath::chosen().unwrap());
    for option in 0..2 {
        let mut settings = Settings::default();
        (settings.sheep.avoid_corners, settings.sheep.scatter) = (option == 0, option == 1);
        let all: Vec<_> =
            VectorPath::available().into_iter().map(|path| habits(settings.clone(), path)).collect();
        let ratio = all[0].0[option] / plain[option];
        assert!(if option == 0 { ratio < 0.2 } else { ratio > 1.2 }, "{:?} against {plain:?}", all[0].0);
        assert!(all.iter().all(|one| one.1.digest() == all[0].1.digest()));
    }
}
