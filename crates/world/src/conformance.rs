//! One test for any world: it plays a few episodes with random actions, and holds them against the contract.

use crate::{
    Command, Controller, Controllers, Decision, Digest, Episode, Event, Failure, Outcome, Outline, Picture,
    SeatUpdate, Seed, Senses, Simulator, Situation, Start, Tally, Trace,
};
use sparrer_lang::{Role, Type};
use std::collections::BTreeSet;
use std::f64::consts::PI;
use std::sync::Arc;

const SEEDS: [u64; 3] = [1, 2_000_000_011, 77_777];
const COPIED_AT: [u64; 3] = [1, 5, 50];
const MOST_UPDATES: f64 = 1000.0;
/// It keeps to one action for so many updates, so that the action can come to something.
const PERSISTENCE: u64 = 8;

type Checked<T = ()> = Result<T, String>;

fn require(holds: bool, fault: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(fault()) }
}

/// Checks a world against the contract: its sides, seeds, senses, copies, batches, metrics and marks. The error says what to mend.
pub fn check_world(mut simulator: Simulator) -> Result<(), Failure> {
    simulator.check()?;
    let most_ticks = MOST_UPDATES * simulator.sides[0].role.table.period / simulator.tick_length;
    simulator.tick_limit = simulator.tick_limit.min(most_ticks as u64);
    let simulator = Arc::new(simulator);
    let each = |copied_at: [&[u64]; 3]| {
        let played = SEEDS.into_iter().zip(copied_at).map(|(seed, copied_at)| {
            play(&simulator, Seed(seed).into(), copied_at)
                .map_err(|fault| format!("with seed {seed}, {fault}"))
        });
        played.collect::<Checked<Vec<_>>>()
    };
    // With no copies at first, which a world that does not repeat would fail for another cause.
    let first = each([&[]; 3])?;
    for ((seed, first), again) in SEEDS.into_iter().zip(&first).zip(each([&[]; 3])?) {
        require(again == *first, || {
            format!(
                "seed {seed} and the same actions gave two episodes; all chance in a world must come from its seed"
            )
        })?;
    }
    each([&[0], &COPIED_AT, &COPIED_AT])?;
    if simulator.batch > 1 {
        let starts = SEEDS.map(Seed).into_iter().take(simulator.batch);
        let all = starts.map(|seed| (seed.into(), random_actors(&simulator, seed))).collect();
        let outcomes = Episode::run_together(&simulator, all, &Default::default())
            .map_err(|fault| format!("in a batch, {fault}"))?;
        for ((seed, alone), outcome) in SEEDS.into_iter().zip(first).zip(outcomes) {
            require(alone.0 == outcome, || {
                format!("seed {seed} gave one episode alone, and another in a batch")
            })?;
        }
    }
    // Each alone, and then all together, since bots make more happen than random actions do.
    let bots: Vec<_> = simulator
        .sides
        .iter()
        .filter_map(|side| Some((side.seats.clone().next()?, side.bots.first()?.clone())))
        .collect();
    for (own_players, seed) in
        bots.chunks(1).chain((bots.len() > 1).then_some(&bots[..])).zip(SEEDS.into_iter().cycle())
    {
        let start = Start { own_players: own_players.into(), ..Seed(seed).into() };
        play(&simulator, start, &COPIED_AT)
            .map_err(|fault| format!("with {} and seed {seed}, {fault}", own_players[0].1))?;
    }
    Ok(())
}

fn random_actors(simulator: &Simulator, seed: Seed) -> Controllers {
    let actor = |seat: usize| {
        let (role, seed) = (simulator.role_of(seat).clone(), seed.derive("actions").at(seat as u64));
        Box::new(RandomActor { role, seed, updates: 0, tally: Tally::default() }) as Box<dyn Controller>
    };
    (0..simulator.seats()).map(actor).collect()
}

/// Its outcome, and the digest of all that it drew.
fn play(simulator: &Arc<Simulator>, start: Start, copied_at: &[u64]) -> Checked<(Outcome, Digest)> {
    let (seed, start) = (start.seed, Start { is_forkable: true, ..start });
    let mut episode = Episode::new(simulator, start, random_actors(simulator, seed)).with_digest();
    let (mut drawn, mut events, mut copies) = (Digest::default(), Vec::new(), Vec::new());
    loop {
        let (update, world, mut sensed) = (episode.update(), episode.world(), Ok(()));
        let at = |fault| format!("before step {}: {fault}", update + 1);
        let picture = if update < 3 { world.picture_or_image() } else { world.picture() };
        check_marks(simulator, &picture, world.events(), &events).map_err(at)?;
        let shown = (
            &picture.entities,
            &picture.marks,
            (update == 0).then_some(&picture.scenery),
            &world.events()[events.len()..],
        );
        drawn.word(Digest::of_text(&format!("{shown:?}")).0);
        events = world.events().into();
        if world.is_over() {
            break;
        }
        // A copy is played out first, which shows any state that it shares with its parent.
        if copied_at.contains(&update) && world.world.copy().is_some() {
            copies.push((update, episode.clone().run()));
        }
        episode.decide(Some(&mut |SeatUpdate { seat, play, .. }| {
            if let Some((senses, _)) = play.filter(|_| sensed.is_ok()) {
                sensed = check_senses(simulator.role_of(seat), senses);
            }
        }));
        sensed.map_err(at)?;
        episode.step();
    }
    episode.world().fault().map_or(Ok(()), |fault| Err(fault.to_string()))?;
    let outcome = episode.outcome();
    for (update, of_copy) in copies {
        require(of_copy == outcome, || {
            format!(
                "a copy after {update} steps did not go on as its parent did; what a world copies, or saves and loads, must be all of its state"
            )
        })?;
    }
    for (metric, value) in simulator.metrics().iter().zip(&outcome.metrics) {
        let is_within = (metric.bounds.low..=metric.bounds.high).contains(value);
        require(is_within, || format!("the metric `{}` is {value}, outside its bounds", metric.name))?;
    }
    Ok((outcome, drawn))
}

fn check_senses(role: &Role, Senses { readings, lists, .. }: &Senses) -> Checked {
    let width = |list: usize| role.kinds[usize::from(role.lists[list].1)].width();
    let is_laid_out = lists.len() == role.lists.len()
        && readings.len() == role.sensor_slots + lists.iter().map(|list| list.len()).sum::<usize>()
        && lists.iter().enumerate().all(|(index, list)| list.len() % width(index) == 0);
    require(is_laid_out, || format!("the readings are not those of the role `{}`", role.name()))?;
    let check = |name: &str, ty: Type, bounds: Option<[f64; 2]>, value: f64| {
        require(ty != Type::Bool || value == 0.0 || value == 1.0, || {
            format!("the bool `{name}` is {value}")
        })?;
        let is_outside = bounds.is_some_and(|[low, high]| value < low || value > high);
        require(!is_outside, || format!("`{name}` is {value}, outside the `bounds` that the role gives it"))
    };
    let check_thing = |name: &str, kind: u16, slot: usize| {
        let mut fields = role.kinds[usize::from(kind)].fields.iter().zip(&readings[slot + 1..]);
        fields.try_for_each(|(field, value)| {
            check(&format!("{name}.{}", field.name), field.ty, field.bounds, *value)
        })
    };
    for sensor in &role.sensors {
        match sensor.ty {
            Type::Handle(kind) => check_thing(&sensor.name, kind, sensor.slot.into())?,
            ty => check(&sensor.name, ty, sensor.bounds, readings[usize::from(sensor.slot)])?,
        }
    }
    role.lists.iter().zip(lists).enumerate().try_for_each(|(index, ((name, kind), items))| {
        items.clone().step_by(width(index)).try_for_each(|slot| check_thing(name, *kind, slot))
    })
}

fn check_marks(simulator: &Simulator, picture: &Picture, events: &[Event], earlier: &[Event]) -> Checked {
    let (sides, mut ids) = (&simulator.sides, BTreeSet::new());
    let is_side = |side: Option<u8>| side.is_none_or(|side| usize::from(side) < sides.len());
    for entity in &picture.entities {
        let (id, sum) = (entity.id, entity.x + entity.y + entity.altitude + entity.heading + entity.speed);
        require(sum.is_finite(), || format!("the entity {id} is drawn with a number that is not finite"))?;
        require(ids.insert(id), || format!("two entities have the id {id}"))?;
        require(is_side(entity.side), || format!("the entity {id} is of a side that the world lacks"))?;
        let seated = sides.iter().position(|side| side.seats.contains(&(id as usize)));
        require(seated.is_none_or(|side| entity.side == Some(side as u8)), || {
            format!("the entity {id} has the id of a seat, but not that seat's side")
        })?;
    }
    for mark in picture.marks.iter().chain(&*picture.scenery).chain(&simulator.backdrop.marks) {
        let outline = match &mark.outline {
            Outline::Point => 0.0,
            Outline::Line(points) | Outline::Polygon(points) => points.as_flattened().iter().sum(),
            Outline::Sector { radius, heading, half_angle } => radius + heading + half_angle,
        };
        let is_sound = (mark.x + mark.y + outline).is_finite() && is_side(mark.side);
        require(is_sound, || {
            format!(
                "the mark `{}` has a number that is not finite, or a side that the world lacks",
                mark.label
            )
        })?;
    }
    require(events.iter().all(|event| event.time.is_finite()), || "an event has no finite time".into())?;
    require(events.starts_with(earlier) && events.is_sorted_by(|one, next| one.time <= next.time), || {
        "its events must be all since the start, in the order of their times".into()
    })
}

/// Issues the role's actions at random, with arguments like the values that it senses.
#[derive(Clone)]
struct RandomActor {
    role: Arc<Role>,
    seed: Seed,
    updates: u64,
    tally: Tally,
}

impl RandomActor {
    fn argument(&self, ty: Type, senses: &Senses, share: f64) -> Option<f64> {
        let Type::Handle(kind) = ty else {
            let mut alike = self.role.sensors.iter().filter(|sensor| sensor.ty == ty);
            let usual = if ty == Type::ANGLE { [-PI, PI] } else { [-1.0, 1.0] };
            let [low, high] = alike.find_map(|sensor| sensor.range).unwrap_or(usual);
            return Some(if ty == Type::Bool { share.round() } else { low + share * (high - low) });
        };
        let things = senses.things(&self.role).filter(|(own, id)| *own == kind && id.is_finite());
        let ids: Vec<f64> = things.map(|(_, id)| id).collect();
        ids.get((share * ids.len() as f64) as usize).copied()
    }
}

impl Controller for RandomActor {
    fn update(&mut self, situation: Situation, decision: &mut Decision, _: Option<&mut Trace>) {
        let (choice, actions) = (self.seed.at(self.updates / PERSISTENCE), &self.role.actions);
        self.updates += 1;
        // One past the last is no action at all.
        let index = (choice.fraction() * (actions.len() + 1) as f64) as usize;
        let arguments = actions.get(index).and_then(|action| {
            let drawn = action.arguments.iter().zip(0..);
            drawn
                .map(|(wanted, at)| self.argument(wanted.ty, situation.senses, choice.at(at).fraction()))
                .collect()
        });
        decision.commands.extend(arguments.map(|arguments: Vec<f64>| Command::new(index as u16, &arguments)));
    }

    fn retire(&mut self, _: Option<&mut Trace>) {}

    fn tally(&self) -> &Tally {
        &self.tally
    }
}
