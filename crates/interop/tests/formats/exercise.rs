use crate::framing::aircraft;
use glam::DVec3;
use sparrer_interop::dis::{
    Beam, Burst, Control, Dropped, Emission, EntityId, EntityState, EntityType, Identity, Inbox, Order,
    Outbox, Pdu, Received, Settings, StateUpdate, Timestamp, encode, unpack,
};
use sparrer_interop::{Chart, Origin};
use sparrer_world::{Entity, Event, EventKind, OutsideUpdate, Seed, Shape};

fn red() -> (Identity, Chart) {
    (
        Identity::new(&Settings { max_entities: 3, ..Settings::default() }, 0).unwrap(),
        Origin::default().into(),
    )
}

fn hear(inbox: &mut Inbox, pdu: Pdu, stamp: f64, now: f64) -> Result<Option<Order>, Dropped> {
    let received = Received { exercise: 1, timestamp: Timestamp::relative(stamp), lacks_length: false, pdu };
    inbox.take(received, now).map(|order| order.map(|order| order.0))
}

/// A minute of flight at 250 m/s: when each state was sent, and the worst error of an extrapolator that is not the sender's.
fn flown(turn: f64) -> (Vec<f64>, f64) {
    let (identity, chart) = red();
    let (mut outbox, mut entity) = (
        Outbox::new(identity, chart, Vec::new()),
        Entity { shape: Shape::Aircraft, x: 9e4, altitude: 8e3, speed: 250.0, ..Entity::default() },
    );
    let (mut told, mut worst): (Vec<(f64, EntityState)>, f64) = (Vec::new(), 0.0);
    for now in (0..=600).map(|tick| f64::from(tick) / 10.0) {
        let truth = chart.place(DVec3::new(entity.x, entity.y, entity.altitude)).to_ecef();
        let reckoned = told.last().map(|(then, it)| {
            it.position + it.velocity * (now - then) + it.acceleration * (now - then).powi(2) / 2.0
        });
        worst = worst.max(reckoned.map_or(0.0, |reckoned| reckoned.distance(truth)));
        told.extend(
            outbox
                .tick(now, 0.1, &[entity], &[])
                .into_iter()
                .map(|pdu| if let Pdu::EntityState(state) = pdu { (now, state) } else { panic!() }),
        );
        entity.heading += turn * 0.1;
        (entity.x, entity.y) =
            (entity.x + 25.0 * entity.heading.sin(), entity.y + 25.0 * entity.heading.cos());
    }
    (told.iter().map(|told| told.0).collect(), worst)
}

#[test]
fn steady_flight_sends_only_heartbeats_and_a_turn_stays_within_the_threshold() {
    let (times, worst) = flown(0.0);
    assert!(
        times == (0..=12).map(|beat| f64::from(beat) * 5.0).collect::<Vec<_>>() && worst < 1.0,
        "{times:?}"
    );
    // Acceleration that nobody has been told of moves it 0.6 m in one step.
    let (times, worst) = flown(0.23);
    assert!((40..400).contains(&times.len()) && worst < 1.0 + 0.6 * 2.0, "{} states, {worst} m", times.len());
}

#[test]
fn an_entity_is_news_once_and_goes_at_its_timeout() {
    let (identity, chart) = red();
    let mut inbox = Inbox::new(identity, chart);
    let state = || Pdu::EntityState(aircraft(1));
    assert_eq!(
        [3599.9, 3600.1, 3599.9, 3600.1].map(|stamp| hear(&mut inbox, state(), stamp, 1.0)),
        [Ok(None), Ok(None), Err(Dropped::Stale), Err(Dropped::Stale)]
    );
    let [OutsideUpdate::Seen(seen)] = inbox.updates(1.5, |_| None)[..] else { panic!() };
    assert!(
        seen.age == 0.5
            && DVec3::from(seen.position).distance(DVec3::Z * 8000.0) < 1e-3
            && (DVec3::from(seen.velocity).length() - 200.0).abs() < 0.5
    );
    assert_eq!(
        [inbox.updates(13.0, |_| None), inbox.updates(13.5, |_| None)],
        [vec![], vec![OutsideUpdate::Gone { key: seen.key, is_destroyed: false }]]
    );
}

#[test]
fn a_loss_is_told_once_and_a_late_state_cannot_undo_it() {
    let (identity, chart) = red();
    let mut inbox = Inbox::new(identity, chart);
    let wreck = || Pdu::EntityState(EntityState { appearance: EntityState::DESTROYED, ..aircraft(1) });
    let mut news = Vec::new();
    for (pdu, stamp) in [(wreck(), 9.0), (Pdu::EntityState(aircraft(1)), 8.0), (wreck(), 10.0)] {
        hear(&mut inbox, pdu, stamp, 10.0).ok();
        news.extend(inbox.updates(10.0, |_| None));
    }
    assert_eq!(news, [OutsideUpdate::Gone { key: aircraft(1).id.key(), is_destroyed: true }]);
}

#[test]
fn entities_count_only_up_to_the_limit_of_which_half_is_kept_for_hostiles() {
    let (identity, chart) = red();
    let mut inbox = Inbox::new(identity, chart);
    let heard = [2, 3, 5, 6, 0, 1, 4, 1].into_iter().zip(1..).map(|(force, number)| {
        hear(&mut inbox, Pdu::EntityState(EntityState { force, ..aircraft(number) }), 0.0, 0.0)
    });
    let kept: Vec<bool> = heard.map(|taken| taken != Err(Dropped::TooMany)).collect();
    assert_eq!(kept, [true, false, false, false, true, true, false, false]);
    assert_eq!(inbox.updates(0.0, |_| None).len(), 3);
    assert_eq!(
        hear(&mut inbox, Pdu::EntityState(EntityState { id: EntityId([77, 1, 1]), ..aircraft(1) }), 0.0, 0.0),
        Err(Dropped::Own)
    );
}

#[test]
fn a_detonation_counts_once_and_orders_for_others_are_not_ours() {
    let (identity, chart) = red();
    let mut inbox = Inbox::new(identity, chart);
    let hit =
        || Pdu::Detonation(Burst { target: EntityId([77, 1, 3]), result: Burst::IMPACT, ..Burst::default() });
    assert_eq!(
        [hear(&mut inbox, hit(), 1.0, 1.0), hear(&mut inbox, hit(), 1.0, 1.0)],
        [Ok(None), Err(Dropped::Stale)]
    );
    assert!(matches!(
        inbox.updates(1.0, |number| Some(u32::from(number) - 1))[..],
        [OutsideUpdate::Burst { hit: Some(2), blast: None, .. }]
    ));

    let stop = |to: [u16; 3], reason| Pdu::Stop(Control { to: EntityId(to), reason, ..Control::default() });
    let orders = [stop([65535; 3], 1), stop([77, 1, 0], 2), stop([77, 2, 0], 2)]
        .map(|pdu| hear(&mut inbox, pdu, 0.0, 0.0).unwrap());
    assert_eq!(orders, [Some(Order::Freeze), Some(Order::End), None]);
}

#[test]
fn a_hit_names_its_target_and_a_miss_names_none() {
    let entity =
        |id, shape, outside| Entity { id, shape, outside, x: 1e4 * f64::from(id), ..Entity::default() };
    let hostile = aircraft(1).id;
    let entities = [entity(0, Shape::Aircraft, None), entity(1, Shape::Aircraft, Some(hostile.key()))];
    let endings =
        [EventKind::Hit, EventKind::Miss, EventKind::Outrun, EventKind::Unsupported].map(|ending| {
            let (identity, chart) = red();
            let events = [EventKind::Shot, ending].map(|kind| Event {
                time: 0.0,
                kind,
                actor: 0,
                target: 1,
                weapon: Some(2),
            });
            let pdus = Outbox::new(identity, chart, Vec::new()).tick(0.0, 0.1, &entities, &events);
            let [Pdu::Fire(fire), Pdu::Detonation(burst), ..] = pdus[..] else { panic!("{pdus:?}") };
            assert_eq!((fire.target, fire.event), (hostile, burst.event));
            (burst.target, burst.result)
        });
    let miss = (EntityId::NONE, Burst::DUD);
    assert_eq!(endings, [(hostile, Burst::IMPACT), miss, miss, miss]);
}

const OURS: EntityId = EntityId([77, 1, 1]);
const MISSILE: EntityType = EntityType([2, 1, 225, 1, 2, 0, 0]);
const ROUND: EntityType = EntityType([2, 1, 225, 2, 1, 0, 0]);
const BOMB: EntityType = EntityType([2, 9, 225, 2, 73, 0, 0]);
const CHAFF: EntityType = EntityType([8, 2, 225, 1, 1, 0, 0]);

fn news_of(pdus: impl IntoIterator<Item = Pdu>) -> Vec<OutsideUpdate> {
    let (identity, chart) = red();
    let mut inbox = Inbox::new(identity, chart);
    pdus.into_iter().for_each(|pdu| assert_eq!(hear(&mut inbox, pdu, 0.0, 0.0), Ok(None)));
    inbox.updates(0.0, |number| Some(number.into()))
}

#[test]
fn a_detonation_harms_by_its_result_its_target_and_its_munition() {
    let in_the_air = Burst { position: aircraft(1).position, ty: MISSILE, ..Burst::default() };
    // Whether it destroys the target that it names, and what is near it.
    let harm = |burst: Burst| match news_of([Pdu::Detonation(burst)])[..] {
        [OutsideUpdate::Burst { hit, blast, .. }] => [hit.is_some(), blast.is_some()],
        _ => [false; 2],
    };
    let results = |target, ty, wanted: [bool; 2]| -> Vec<u8> {
        (0..=255)
            .filter(|result| harm(Burst { target, ty, result: *result, ..in_the_air }) == wanted)
            .collect()
    };
    let impacts = [1, 7, 8, 9, 10, 17, 26, 27, 28, 29, 30];
    assert_eq!(results(OURS, MISSILE, [true, false]), impacts);
    assert_eq!(results(OURS, MISSILE, [true, true]), [18, 19, 20, 25]);
    assert_eq!(results(OURS, MISSILE, [false, true]), [2, 3, 4, 5, 11, 12, 13, 14, 15, 16, 21, 22, 23, 24]);
    let harmless_to_us = results(EntityId([5, 5, 5]), MISSILE, [false; 2]);
    assert!(impacts.iter().chain(&[0, 6, 31, 32, 33]).all(|result| harmless_to_us.contains(result)));
    for (target, ty) in
        [(OURS, CHAFF), (EntityId::NONE, CHAFF), (EntityId::NONE, ROUND), (EntityId::NONE, BOMB)]
    {
        assert_eq!(results(target, ty, [false; 2]).len(), 256, "{ty}");
    }

    let on_the_ground = Burst { position: red().1.place(DVec3::ZERO).to_ecef(), result: 3, ..in_the_air };
    assert_eq!([BOMB, ROUND].map(|ty| harm(Burst { ty, ..on_the_ground })[1]), [true, false]);
    let beside = |ty, result, range| harm(Burst { target: OURS, ty, result, range, ..in_the_air })[0];
    assert!(beside(ROUND, 1, 0.0) && beside(MISSILE, 2, 60.0));
    assert!(!beside(ROUND, 2, 60.0) && !beside(MISSILE, 2, 900.0) && !beside(MISSILE, 25, 900.0));
}

#[test]
fn a_hostile_shot_is_news_wherever_it_flies_but_chaff_is_none() {
    let shots = |shooter: u16, target, ty| -> Vec<u32> {
        let fire = Burst { shooter: aircraft(shooter).id, target, ty, ..Burst::default() };
        let news = news_of([Pdu::EntityState(aircraft(1)), Pdu::Fire(fire)]);
        news.iter()
            .filter_map(
                |news| if let OutsideUpdate::Shot { target, .. } = news { Some(*target) } else { None },
            )
            .collect()
    };
    assert_eq!(
        [shots(1, OURS, MISSILE), shots(1, EntityId::NONE, MISSILE), shots(1, OURS, ROUND)],
        [[1], [u32::MAX], [u32::MAX]]
    );
    assert!(shots(1, OURS, CHAFF).is_empty() && shots(2, EntityId::NONE, MISSILE).is_empty());
}

#[test]
fn an_update_moves_or_destroys_a_known_entity_and_a_static_one_keeps_its_velocity() {
    let state = EntityState { algorithm: 1, ..aircraft(1) };
    let [OutsideUpdate::Seen(first)] = news_of([Pdu::EntityState(state.clone())])[..] else { panic!() };
    assert!((DVec3::from(first.velocity).length() - 200.0).abs() < 0.5);

    let update =
        StateUpdate { id: state.id, position: state.position + DVec3::Y * 900.0, ..StateUpdate::default() };
    let after = |update| news_of([Pdu::EntityState(state.clone()), Pdu::StateUpdate(update)]);
    let [OutsideUpdate::Seen(moved)] = after(update)[..] else { panic!() };
    assert!((DVec3::from(moved.position).distance(first.position.into()) - 900.0).abs() < 3.0);
    assert_eq!(
        after(StateUpdate { appearance: EntityState::DESTROYED, ..update }),
        [OutsideUpdate::Gone { key: first.key, is_destroyed: true }]
    );
    let (identity, chart) = red();
    assert_eq!(
        hear(&mut Inbox::new(identity, chart), Pdu::StateUpdate(update), 0.0, 0.0),
        Err(Dropped::NoState)
    );
}

#[test]
fn an_emission_reads_back_and_no_damage_to_it_does_harm() {
    let beam = |number| Beam {
        number,
        function: Beam::TRACKING,
        targets: vec![EntityId([77, 1, 1])],
        ..Beam::default()
    };
    let radars = vec![(1, vec![beam(1), beam(2)]), (2, Vec::new())];
    let emission = Pdu::Emission(Emission { id: aircraft(1).id, radars, ..Emission::default() });
    let (bytes, (identity, chart)) = (encode(&emission, 7, 1, Timestamp(0)), red());
    assert_eq!(unpack(&bytes, Some(1)).next().unwrap().unwrap().pdu, emission);
    let mut inbox = Inbox::new(identity, chart);
    hear(&mut inbox, Pdu::EntityState(aircraft(1)), 0.0, 0.0).unwrap();
    let mut refused = 0;
    for case in 0..5000 {
        let draw = |purpose, most: usize| (Seed(case).derive(purpose).fraction() * most as f64) as usize;
        let mut damaged = bytes.clone();
        damaged[draw("place", bytes.len())] = draw("byte", 256) as u8;
        damaged.truncate(draw("length", 4 * bytes.len()));
        for read in unpack(&damaged, Some(1)) {
            refused += usize::from(read.map(|received| inbox.take(received, 0.0).is_ok()).ok() != Some(true));
        }
        assert!(inbox.updates(0.0, |_| None).len() <= 2);
    }
    assert!((500..4500).contains(&refused), "{refused}");
}
