//! Tactics, params, seeds and other brains, while the game runs.

use crate::*;

#[test]
fn a_tactic_sets_every_param_and_a_param_keeps_to_its_range() {
    let mut agent = agent(&brain(&format!("{SENTRY}tactic keen {{ sight = 30 m }}")));
    let far = seeing(&[(1, 15.0)]);
    assert_eq!(acts(&mut agent, &far), "patrol[]");
    agent.set_param("sight", 20.0).unwrap();
    assert_eq!(acts(&mut agent, &far), "chase[1.0]");
    agent.set_tactic("neutral").unwrap();
    assert_eq!(acts(&mut agent, &far), "patrol[]");
    assert_refused(agent.set_param("sight", 51.0), "outside the range");
    assert_refused(agent.set_param("sight", NAN), "finite");
    assert_refused(agent.set_param("site", 1.0), "no param `site`");
    assert_refused(agent.set_tactic("keem"), "did you mean `keen`");
}

#[test]
fn another_brain_takes_over_the_goal_and_the_params() {
    let (mut agent, near) = (agent(&brain(SENTRY)), seeing(&[(1, 15.0)]));
    agent.set_param("sight", 20.0).unwrap();
    acts(&mut agent, &near);
    agent.report(0, Status::Completed).unwrap();
    agent
        .set_brain(&brain(&SENTRY.replace("goal watch", "goal first { desire 0.1; do flee() }\ngoal watch")))
        .unwrap();
    assert_eq!((acts(&mut agent, &near), agent.goal().unwrap().goal), ("strike[1.0]".into(), 3));
    assert_refused(agent.set_brain(&brain_in(role_with_minds(), SENTRY)), "cannot replace");
    agent.retire();
    assert_eq!(agent.goal(), None);
    assert_eq!(acts(&mut agent, &near), "chase[1.0]");
}

#[test]
fn a_side_shares_its_rules_and_the_clock_gives_the_time() {
    let rules = brain(
        "role sentry; goal a { weight 1; desire 1; do flee() }; goal b { weight 1; desire 1; do patrol() }",
    );
    let drawn = |seat, side| {
        (0..20)
            .map(|seed| acts(&mut Agent::new(&rules, seed, seat, side).unwrap(), &seeing(&[])))
            .collect::<Vec<_>>()
    };
    assert_eq!(drawn(0, "east"), drawn(1, "east"));
    assert_ne!(drawn(0, "east"), drawn(0, "west"));

    let mut late = agent(&brain("role sentry; goal a { when time == 50 s; desire 1; do flee() }"));
    late.set_clock(99).unwrap();
    assert_eq!([(); 3].map(|()| acts(&mut late, &seeing(&[]))), ["", "flee[]", ""]);
    assert_refused(late.set_clock(u64::MAX), "below");
    assert_refused(Agent::new(&rules, 1, u32::MAX, ""), "below");
}
