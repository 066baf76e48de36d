use sparrer_hunt::{HuntScenario, Settings, VectorPath, wolf_role};
use sparrer_lang::{Brain, angle};
use sparrer_runtime::Agent;
use sparrer_world::{Branches, Controller, Episode, Seed, Simulator, run_shared};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

fn wolf(body: &str) -> Box<dyn Controller> {
    Box::new(Agent::new(
        Arc::new(Brain::load(&format!("role wolf\n{body}"), &[wolf_role()]).unwrap()),
        Vec::new(),
    ))
}

fn scenario(path: VectorPath, tick_limit: u64) -> Arc<Simulator> {
    HuntScenario::new(Settings { tick_limit, ..Settings::default() }, path).unwrap().simulator().into()
}

fn episode(body: &str, seed: u64) -> Episode {
    Episode::new(&scenario(VectorPath::chosen().unwrap(), 7200), Seed(seed), vec![wolf(body)]).with_digest()
}

fn headings(body: &str, ticks: usize) -> Vec<f64> {
    let mut episode = episode(body, 3);
    let headings = (0..=ticks).map(|_| {
        let entities = episode.world().picture().entities;
        episode.advance();
        entities[0].heading
    });
    headings.collect()
}

const CHASE: &str = "do steer(herd.bearing)";

#[test]
fn every_vector_path_gives_the_scalar_bits() {
    let start = |path| Episode::new(&scenario(path, 7200), Seed(5), vec![wolf(CHASE)]).with_digest();
    let paths = VectorPath::available();
    assert!(paths.len() > 1, "this machine has no vector path");
    for path in &paths[1..] {
        let (mut scalar, mut vector) = (start(paths[0]), start(*path));
        while !scalar.is_over() {
            scalar.advance();
            vector.advance();
            assert_eq!(
                vector.digest(),
                scalar.digest(),
                "{} first differs at tick {}",
                path.name,
                scalar.tick()
            );
        }
    }
}

#[test]
fn a_fork_goes_on_exactly_as_its_parent() {
    let body = "memory drift = 0 next drift + random - 0.5\ndo steer(herd.bearing + drift * 1 deg)";
    let (mut parent, mut other) = (episode(body, 7), episode(body, 8));
    (0..100).for_each(|_| [&mut parent, &mut other].into_iter().for_each(Episode::advance));
    let mut fork = parent.clone();
    for tick in 101..=600 {
        [&mut parent, &mut fork, &mut other].into_iter().for_each(Episode::advance);
        assert_eq!(fork.digest(), parent.digest(), "first difference at tick {tick}");
    }
    assert_ne!(other.digest(), parent.digest());
}

#[test]
fn no_brain_turns_the_wolf_faster_than_its_limit() {
    for body in [CHASE, "do steer(random * 1e9 rad)", "do steer(self.heading + pi)"] {
        for pair in headings(body, 300).windows(2) {
            let turn = angle::dist(pair[0], pair[1]).abs();
            assert!(turn == 0.0 || (turn - 0.08).abs() < 1e-12, "{body} turned {turn}");
        }
    }
}

#[test]
fn the_wolf_keeps_its_last_aim_but_goes_straight_on_one_that_is_not_finite() {
    let steady = headings("do steer(1 rad)", 60);
    assert!(angle::dist(steady[60], 1.0).abs() <= 0.04 && steady[1] != steady[2]);
    assert_eq!(headings("goal once { when time < 1 tick; desire 1; do steer(1 rad) }", 60), steady);
    let spoilt = headings("do steer(if(time < 1 tick, 1 rad, 1 rad / 0))", 60);
    assert_eq!(spoilt[1..], [steady[1]; 60]);
}

/// Wolves that chase for a while, and then each do something else.
fn straying_wolves(ticks: impl Iterator<Item = usize>) -> Vec<String> {
    let others = ["pi", "pi / 0", "random * pi", "was"];
    let wolves = ticks.zip(others.into_iter().cycle()).map(|(tick, other)| {
        let was = "memory was = 0 deg next was + 1 deg * herd.range / 100 px";
        format!("{was}\ndo steer(if(time < {tick} tick, herd.bearing, {other}))")
    });
    wolves.collect()
}

/// The share of their ticks that was simulated.
fn share(scenario: &Arc<Simulator>, bodies: &[String], branches: Option<&Branches>) -> f64 {
    let (wolves, sharing) = (bodies.iter().map(|body| wolf(body)).collect(), scenario.sharing().unwrap());
    let (shared, ticks) =
        run_shared((scenario, &sharing), Seed(2), wolves, branches, &AtomicBool::new(false));
    let alone: Vec<_> =
        bodies.iter().map(|body| Episode::new(scenario, Seed(2), vec![wolf(body)]).run()).collect();
    assert_eq!(shared, alone);
    ticks as f64 / alone.iter().map(|outcome| outcome.ticks).sum::<u64>() as f64
}

#[test]
fn sharing_simulation_changes_no_outcome_and_saves_ticks() {
    let bodies = straying_wolves((0..12).map(|step| 60 * step));
    let simulated = share(&scenario(VectorPath::chosen().unwrap(), 500), &bodies, None);
    assert!(simulated < 2.0 / 3.0, "{simulated}");
}

#[test]
fn a_later_generation_follows_the_kept_branches() {
    let (scenario, branches) = (scenario(VectorPath::chosen().unwrap(), 500), Branches::for_starts(1));
    let (first, second) = (straying_wolves(0..40), straying_wolves((0..40).map(|step| step * 13)));
    assert!(share(&scenario, &first, Some(&branches)) > 0.0);
    assert_eq!(share(&scenario, &first, Some(&branches)), 0.0);
    assert!(share(&scenario, &second, Some(&branches)) < share(&scenario, &second, None));

    // The branches do not hold this sensor.
    assert_eq!(share(&scenario, &["do steer(nearest.bearing)".into()], Some(&branches)), 1.0);
}

#[test]
fn a_long_branch_forks_at_the_right_tick_on_either_side_of_a_keyframe() {
    let mut settings = Settings { tick_limit: 9000, ..Settings::default() };
    (settings.wolf.reach, settings.sheep.count) = (0.0, 3);
    let scenario = HuntScenario::new(settings, VectorPath::chosen().unwrap()).unwrap().simulator().into();
    let bodies = straying_wolves([31, 4095, 4096, 4100, 8191, 8300, 8998, 9000].into_iter());
    assert!(share(&scenario, &bodies, None) < 0.7);
}
