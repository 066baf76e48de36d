//! A world leaves out what a brain never reads, and a reactive brain takes a short way. Neither may change an episode.

use crate::fight::{FIGHTER, episode, staged};
use crate::sheep::usual;
use sparrer_world::Episode;

/// A watched seat senses everything, and goes the long way.
fn assert_plays_as_if_watched(mut plain: Episode, brain: &str) {
    let mut watched = plain.clone();
    for update in 0..600 {
        plain.advance();
        watched.decide(Some(&mut |_| {}));
        watched.step();
        assert_eq!(plain.digest(), watched.digest(), "first difference at update {update} of {brain}");
    }
    assert_eq!(plain.tally(1).non_finite_actions, watched.tally(1).non_finite_actions, "{brain}");
}

#[test]
fn a_fighter_gets_every_field_that_it_can_reach() {
    let bodies = [
        "let toward(p: place) = p.bearing\ndo fly(toward(station.b), 400 kt)",
        "let toward(p: place) = p.bearing\ndo fly(toward(if(time < 50 s, home, objective)), 400 kt)",
        "memory way = 0 deg next leader.bearing\ndo fly(way + 10 deg, 400 kt)",
        "do fly(if(nearest.known, nearest.bearing + 30 deg, self.heading), 400 kt)",
        "task go(f: friend) { fly(f.bearing, f.speed) }\ndo go(leader)",
        "goal join for f in friends { desire 1 / (1 + f.range / 1 nm); do fly(f.bearing + 20 deg, 400 kt) }",
        "order chase(c: contact)
         goal lead { when self.wingmen > 0; desire 1; do send chase(nearest) }
         goal obey for o in chase { desire 1; do fly(o.c.bearing + 40 deg, 500 kt) }",
    ];
    for brain in bodies.map(|body| format!("role fighter\n{body}")).into_iter().chain([FIGHTER.into()]) {
        assert_plays_as_if_watched(episode(staged(4, 4), &[&brain], 3), &brain);
    }
}

#[test]
fn a_sheep_gets_its_flock_and_its_neighbour_when_it_reads_them() {
    for action in [
        "run(flock.heading, 2 px_per_tick)",
        "run(nearest.bearing + pi, flock.speed)",
        "run(wolf.bearing, 1 px_per_tick)",
    ] {
        assert_plays_as_if_watched(usual(Some(action)), action);
    }
}
