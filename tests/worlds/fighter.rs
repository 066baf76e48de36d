//! What the brain `fighter` adds to the paper's.

use crate::fight::*;
use sparrer_world::EventKind;
use std::collections::HashSet;

#[test]
fn it_brackets_on_order_and_sorts_its_targets() {
    let pincer = FIGHTER.replace("fixed_opening = 0", "fixed_opening = 1");
    let fight = Fight::play(staged(4, 4), &[&pincer, FIGHTER, FIGHTER, FIGHTER, DRONE]);
    let (sent, obeyed) = (
        fight.first(|now| !now.trace(0).orders_sent.is_empty()),
        fight.first(|now| now.goal(1) == "fly_bracket"),
    );
    assert_eq!(fight.first(|now| !now.trace(1).orders_received.is_empty()).time - sent.time, 1.0);
    let flanks = fight.at(obeyed.time + 80.0);
    assert!(flanks.entity(0).y < -4.0 * NM && flanks.entity(1).y > 4.0 * NM);
    assert_eq!(fight.all(EventKind::Kill).iter().map(|kill| kill.target).collect::<HashSet<_>>().len(), 4);
    assert!(fight.all(EventKind::Shot).len() <= 6, "{:?}", fight.events);
}

#[test]
fn it_covers_a_leader_that_is_locked() {
    let fight = Fight::play(staged(2, 1), &[DRONE, FIGHTER, &gunner(5, "wait(1 s)")]);
    assert_eq!(fight.first(|now| now.goal(1) == "cover").trace(1).running.as_ref().unwrap().item, Some(2));
}

#[test]
fn it_turns_away_and_comes_back() {
    let mut settings = staged(1, 1);
    settings.missile.kill_chance = 0.0;
    let fight = Fight::play(settings, &[FIGHTER, DRONE]);
    assert_eq!(fight.goals(0)[..5], ["patrol", "intercept", "shoot", "support", "turn_away"]);
    assert!(fight.all(EventKind::Shot)[1].time > fight.first(|now| now.goal(0) == "turn_away").time + 20.0);
}

#[test]
fn it_goes_home_when_out_of_missiles_or_low_on_fuel() {
    for (missiles, endurance_s) in [(0, 2700.0), (4, 1000.0)] {
        let mut settings = staged(1, 0);
        (settings.red.missiles, settings.aircraft.endurance_s, settings.duration_s) =
            (missiles, endurance_s, 1020.0);
        settings.red.home_nm.0 = [15.0, 15.0];
        let fight = Fight::play(settings, &[FIGHTER]);
        let (turned, end) =
            (fight.first(|now| now.goal(0) == "go_home"), fight.moments.last().unwrap().entity(0));
        assert_eq!(turned.sensor(0, "self.fuel") < 0.2, missiles > 0);
        assert!((end.x / NM - 15.0).hypot(end.y / NM - 15.0) < 10.0 && fight.events.is_empty());
    }
}

#[test]
fn a_suspended_strike_is_dropped_once_another_has_destroyed_its_site() {
    let mut settings = staged(0, 2);
    settings.red.sites_nm = toml::Value::from(vec![vec![0.0, 0.0], vec![0.0, 400.0]]).try_into().unwrap();
    (settings.blue.bombs, settings.site.missiles) = (1, 0);
    // The second strikes whatever the first does, and is called away just after it begins.
    let called_away = FIGHTER.replace(" and not site.engaged", "")
        + "goal errand { when time > 5 s and time < 400 s; desire 9; do fly(270 deg, 300 kt) }";
    let fight = Fight::play(settings, &[FIGHTER, &called_away]);
    let kill = fight.all(EventKind::Kill)[0];
    let is_suspended = |time| {
        fight
            .at(time)
            .trace(1)
            .suspended
            .iter()
            .any(|goal| goal.goal == "strike" && goal.item == Some(kill.target))
    };
    assert!(
        kill.actor == 0
            && kill.time < 400.0
            && is_suspended(kill.time - 1.0)
            && !is_suspended(kill.time + 0.6)
    );
    assert!(fight.moments.iter().all(|now| now.time < 6.0 || now.goal(1) != "strike"));
}

#[test]
fn twelve_fights_show_four_openings_or_more() {
    for brain in [FIGHTER, include_str!("../../worlds/air/library/brains/ace.spar")] {
        let openings = (1..=12).map(|seed| {
            let mut fight = episode(staged(4, 4), &[brain, brain, brain, brain, DRONE], seed);
            let start = fight.world().picture().entities;
            while fight.tick() < 1700 {
                fight.advance();
            }
            // To which side the leader and its first wingman have gone.
            let now = fight.world().picture().entities;
            let hand = |id: usize| ((now[id].y - start[id].y) / (6.0 * NM)).trunc().clamp(-1.0, 1.0) as i8;
            (hand(0), hand(1))
        });
        let openings: HashSet<_> = openings.collect();
        assert!(openings.len() >= 4, "{openings:?}");
    }
}

#[test]
fn it_fits_its_turn_and_its_shot_to_its_equipment() {
    let shot_and_turn = |cone_deg, life_s| {
        let mut settings = staged(1, 1);
        (settings.radar.cone_deg, settings.missile.life_s) = (cone_deg, life_s);
        let fight =
            Fight::play(settings, &[&FIGHTER.replace("fixed_opening = 0", "fixed_opening = 6"), DRONE]);
        assert_eq!(fight.kinds(), [EventKind::Shot, EventKind::Kill]);
        let (shot, later) = (fight.at(fight.events[0].time), fight.at(fight.events[0].time + 9.0));
        let turn = later.contacts(0, "bearing")[0] - later.sensor(0, "self.heading");
        (shot.range_nm(0, 1) * NM / shot.sensor(0, "missile.reach"), turn.abs().to_degrees())
    };
    let [usual, narrow, short] =
        [(60.0, 48.0), (30.0, 48.0), (60.0, 36.0)].map(|(cone, life)| shot_and_turn(cone, life));
    assert!((usual.1 - 48.0).abs() < 2.0 && (narrow.1 - 25.0).abs() < 2.0, "{usual:?} {narrow:?}");
    assert!((usual.0 - short.0).abs() < 0.03, "{usual:?} {short:?}");
}
