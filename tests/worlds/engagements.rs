//! The paper's brain against scripted opponents.

use crate::fight::*;
use sparrer_world::{EventKind, Status, Verdict};

#[test]
fn a_contact_is_seen_within_one_scan_and_intercepted() {
    let fight = Fight::play(staged(1, 1), &[PAPER, DRONE]);
    let (in_range, seen) = (
        fight.first(|now| now.range_nm(0, 1) <= 60.0),
        fight.first(|now| now.sensor(0, "self.contacts") == 1.0),
    );
    assert!((0.0..=3.0).contains(&(seen.time - in_range.time)));
    assert_eq!([fight.at(seen.time - 0.5).goal(0), seen.goal(0)], ["patrol", "intercept"]);
}

#[test]
fn it_closes_on_a_contact_off_its_track() {
    let mut settings = staged(1, 1);
    settings.blue.start_nm.0[1] = 30.0;
    let fight = Fight::play(settings, &[PAPER, DRONE]);
    let closing: Vec<&Moment> = fight.moments.iter().filter(|now| now.goal(0) == "intercept").collect();
    assert!(
        closing.len() > 100 && closing.windows(2).all(|pair| pair[1].range_nm(0, 1) < pair[0].range_nm(0, 1))
    );
    assert!((closing[60].contacts(0, "bearing")[0] - closing[60].entity(0).heading).abs() < 0.02);
}

#[test]
fn eliminate_passes_intercept_at_missile_range_and_further_in_among_more_contacts() {
    for (contacts, expected_nm) in [(1, 25.0), (4, 10.0)] {
        let fight = Fight::play(staged(1, contacts), &[PAPER, DRONE]);
        let passing = fight.first(|now| match now.trace(0).best_verdicts().collect::<Vec<_>>()[2..4] {
            [Verdict::Desire(intercept), Verdict::Desire(eliminate)] => eliminate > intercept,
            _ => false,
        });
        assert!((passing.contacts(0, "range")[0] / NM - expected_nm).abs() < 0.2);
    }
}

#[test]
fn the_shot_follows_a_lock_and_kills() {
    let fight = Fight::play(staged(1, 1), &[PAPER, DRONE]);
    assert_eq!(fight.kinds(), [EventKind::Shot, EventKind::Kill]);
    let shot = fight.at(fight.events[0].time);
    assert_eq!(shot.time - fight.first(|now| now.goal(0) == "eliminate").time, 2.0);
    assert!(shot.entity(0).target == Some(1) && (22.0..25.0).contains(&shot.range_nm(0, 1)));
    assert!(!fight.timed_out);
}

#[test]
fn a_threat_during_support_makes_it_evade_and_lose_its_missile() {
    let fight = Fight::play(
        staged(1, 1),
        &[PAPER, &gunner(28, "fly(90 deg, 550 kt)")]
            .map(|text| text.replace("k2 = 50", "k2 = 42"))
            .each_ref()
            .map(String::as_str),
    );
    let warned = fight.first(|now| now.goal(0) == "evade");
    assert_eq!(
        (fight.at(warned.time - 0.5).goal(0), warned.sensor(0, "self.supporting")),
        ("eliminate", 1.0)
    );
    assert!(
        (fight.at(warned.time + 15.0).entity(0).heading.to_degrees() - 90.0).abs() < 10.0,
        "it must have turned east, away"
    );
    assert!(fight.all(EventKind::Kill).iter().all(|kill| kill.target == 1));
}

#[test]
fn after_its_target_dies_it_takes_the_next() {
    let mut settings = staged(1, 2);
    (settings.formation.size, settings.formation.front_spacing_nm) = (1, 40.0);
    let fight = Fight::play(settings, &[PAPER, DRONE]);
    let [first, second] = fight.all(EventKind::Kill)[..] else { panic!("{:?}", fight.events) };
    assert_ne!(first.target, second.target);
    let after = fight.at(first.time + 0.6);
    assert!(
        after.trace(0).scores.iter().all(|score| score.of.item != Some(first.target)),
        "the dead target is still scored"
    );
}

#[test]
fn the_last_missile_is_supported_and_then_it_stops_attacking() {
    let mut settings = staged(1, 1);
    settings.red.missiles = 1;
    let fight = Fight::play(settings, &[PAPER, DRONE]);
    let supporting = fight.at(fight.events[0].time + 10.0);
    assert_eq!((supporting.sensor(0, "self.missiles"), supporting.goal(0)), (0.0, "eliminate"));
    assert_eq!(fight.goals(0), ["patrol", "intercept", "eliminate", "patrol"]);
    assert_eq!(fight.kinds(), [EventKind::Shot, EventKind::Kill]);
}

#[test]
fn when_the_leader_dies_the_next_leads_and_the_rest_follow() {
    let mut settings = staged(3, 1);
    settings.red.missiles = 0;
    let fight = Fight::play(settings, &[DRONE, PAPER, PAPER, &gunner(15, "fly(90 deg, 550 kt)")]);
    let death = fight.all(EventKind::Kill)[0];
    let (before, after) = (fight.at(death.time - 1.0), fight.at(death.time + 0.6));
    assert_eq!((death.target, before.goal(1), before.sensor(1, "leader")), (0, "follow_leader", 0.0));
    assert_eq!(
        (after.goal(1), after.sensor(1, "self.wingmen"), after.sensor(2, "leader")),
        ("patrol", 1.0, 1.0)
    );
    assert!(
        (fight.at(death.time + 400.0).range_nm(1, 2) - 2.2).abs() < 1.0,
        "the last wingman must hold its new slot"
    );
}

#[test]
fn a_patrol_goes_on_to_the_same_waypoint_after_an_evasion() {
    let mut settings = staged(1, 1);
    (settings.red.missiles, settings.red.station_a_nm.0, settings.red.station_b_nm.0) =
        (0, [36.0, 0.0], [-60.0, 0.0]);
    let fight = Fight::play(settings, &[PAPER, &gunner(23, "fly(90 deg, 300 kt)")]);
    assert_eq!(fight.goals(0), ["patrol", "evade", "patrol"]);
    let left = fight.first(|now| now.goal(0) == "evade");
    let back = fight.first(|now| now.time > left.time && now.goal(0) == "patrol");
    assert_eq!(left.trace(0).suspended[0].goal, "patrol");
    for moment in [fight.at(left.time - 0.5), back] {
        assert_eq!(
            moment.trace(0).tree.iter().rfind(|step| step.status == Status::Active).unwrap().step,
            "fly_to(station.b)"
        );
    }
}
