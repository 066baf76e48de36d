use crate::framing::aircraft;
use glam::DVec3;
use sparrer_interop::dis::{
    Burst, Control, Dropped, EntityId, EntityState, Identity, Inbox, Order, Outbox, Pdu, Received, Settings,
    Timestamp,
};
use sparrer_interop::{Chart, Origin};
use sparrer_sim::{Entity, News, Shape};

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
    let [News::Seen(seen)] = inbox.news(1.5, |_| None)[..] else { panic!() };
    assert!(
        seen.age == 0.5
            && DVec3::from(seen.position).distance(DVec3::Z * 8000.0) < 1e-3
            && (DVec3::from(seen.velocity).length() - 200.0).abs() < 0.5
    );
    assert_eq!(
        [inbox.news(13.0, |_| None), inbox.news(13.5, |_| None)],
        [vec![], vec![News::Gone { key: seen.key, is_destroyed: false }]]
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
        news.extend(inbox.news(10.0, |_| None));
    }
    assert_eq!(news, [News::Gone { key: aircraft(1).id.key(), is_destroyed: true }]);
}

#[test]
fn only_hostile_entities_count_and_only_up_to_the_limit() {
    let (identity, chart) = red();
    let mut inbox = Inbox::new(identity, chart);
    let heard = [2, 3, 5, 6, 0, 1, 4, 1].into_iter().zip(1..).map(|(force, number)| {
        hear(&mut inbox, Pdu::EntityState(EntityState { force, ..aircraft(number) }), 0.0, 0.0)
    });
    assert_eq!(heard.filter_map(Result::err).collect::<Vec<_>>(), [Dropped::TooMany]);
    assert_eq!(inbox.news(0.0, |_| None).len(), 3);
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
        inbox.news(1.0, |number| Some(u32::from(number) - 1))[..],
        [News::Burst { hit: Some(2), blast: None, .. }]
    ));

    let stop = |to: [u16; 3], reason| Pdu::Stop(Control { to: EntityId(to), reason, ..Control::default() });
    let orders = [stop([65535; 3], 1), stop([77, 1, 0], 2), stop([77, 2, 0], 2)]
        .map(|pdu| hear(&mut inbox, pdu, 0.0, 0.0).unwrap());
    assert_eq!(orders, [Some(Order::Freeze), Some(Order::End), None]);
}
