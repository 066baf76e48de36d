//! Skill levels, and the metrics of missions.

use crate::fight::*;
use sparrer_air::{Level, Settings, Skill};
use sparrer_world::EventKind;

const FLAWLESS: Skill =
    Skill { reaction_s: 0.0, range_error: 0.0, angle_error_deg: 0.0, attention: 16, fumble_s: 0.0 };

fn with_red(mut settings: Settings, skill: Skill) -> Settings {
    (settings.red.skill, settings.skill.novice) = (vec![Level::Novice], skill);
    settings
}

#[test]
fn contacts_and_warnings_are_noticed_late() {
    let noticed = |reaction_s| {
        let settings = with_red(staged(1, 1), Skill { reaction_s, ..FLAWLESS });
        let fight = Fight::play(settings, &[DRONE, &gunner(15, "fly(self.heading, 450 kt)")]);
        let contact = fight.first(|moment| moment.sensor(0, "self.contacts") > 0.0).time;
        // A thing's slot holds its id, which is NaN until it is known.
        let [spike, threat] =
            ["spike", "threat"].map(|name| fight.first(|moment| !moment.sensor(0, name).is_nan()).time);
        [contact, spike, threat]
    };
    assert_eq!(noticed(3.0), noticed(0.0).map(|time| time + 3.0));
}

#[test]
fn a_misjudged_range_drifts_slowly_within_its_bound() {
    let fight = Fight::play(with_red(staged(1, 1), Skill { range_error: 0.2, ..FLAWLESS }), &[DRONE]);
    let errors = fight.moments.iter().filter(|moment| moment.range_nm(0, 1) > 20.0 && moment.time < 300.0);
    let errors =
        errors.filter_map(|at| Some(at.contacts(0, "range").first()? / NM / at.range_nm(0, 1) - 1.0));
    let errors: Vec<f64> = errors.collect();
    assert!(errors.iter().all(|error| error.abs() < 0.21) && errors.iter().any(|error| error.abs() > 0.05));
    assert!(errors.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.01));
}

#[test]
fn each_seat_attends_to_as_many_as_its_level_allows() {
    let mut settings = staged(3, 4);
    settings.red.skill = vec![Level::Perfect, Level::Trained];
    let fight = Fight::play(settings, &[DRONE]);
    let moment = fight.at(150.0);
    assert_eq!([0, 1, 2].map(|seat| moment.contacts(seat, "range").len()), [4, 2, 2]);
    assert_eq!(moment.sensor(2, "self.contacts"), 4.0);
}

#[test]
fn a_pilot_with_no_flaw_flies_as_a_perfect_one() {
    let metrics = |settings| episode(settings, &[FIGHTER], 1).run().metrics;
    assert_eq!(metrics(with_red(staged(1, 1), FLAWLESS)), metrics(staged(1, 1)));
}

fn metric(settings: &Settings, brains: &[&str], name: &str) -> f64 {
    let metrics =
        sparrer_world::all_metrics(&sparrer_air::AirScenario::new(settings.clone()).unwrap().simulator());
    let names: Vec<String> = metrics.into_iter().map(|metric| metric.name).collect();
    episode(settings.clone(), brains, 1).run().metrics[names.iter().position(|known| known == name).unwrap()]
}

#[test]
fn a_report_needs_a_long_enough_look_and_the_way_home() {
    let there_and_back = "role fighter\ndo sequence { fly_to(objective); repeat { fly_to(home) } }";
    let mut settings = staged(1, 0);
    (settings.red.objective_nm.0, settings.red.home_nm.0) = ([10.0, 0.0], [40.0, 0.0]);
    // 20 nm at 450 kt.
    assert!((metric(&settings, &[DRONE], "red.objective_s") - 160.0).abs() <= 1.0);
    assert_eq!([DRONE, there_and_back].map(|brain| metric(&settings, &[brain], "red.reported")), [0.0, 1.0]);
    settings.mission.look_s = 200.0;
    assert_eq!(metric(&settings, &[there_and_back], "red.reported"), 0.0);
}

#[test]
fn a_bomber_cannot_shoot_and_its_loss_is_counted() {
    let mut settings = staged(1, 1);
    settings.red.bombers = 1;
    let gunner = gunner(10, "fly(self.heading, 450 kt)");
    assert_eq!(Fight::play(settings.clone(), &[&gunner]).all(EventKind::Shot).len(), 1);
    assert_eq!(
        ["red.bombers_lost", "blue.bombers_lost"].map(|name| metric(&settings, &[&gunner], name)),
        [1.0, 0.0]
    );
    assert!(metric(&settings, &[&gunner], "duration_s") < 400.0);
    settings.mission.plays_on = true;
    assert_eq!(metric(&settings, &[&gunner], "duration_s"), settings.duration_s);
}
