//! A world of your own with two sides: two chasers try to tag three runners, who score while they stand in a ring.
//! It is the `sparrer` command, which then knows the world `tag`. docs/new-world.md walks through it.

use sparrer::{
    Action, Backdrop, Entity, Event, Failure, Mark, Phase, Picture, Senses, Simulator, Status, World,
};
use std::process::ExitCode;

/// Both sides sense and act alike, so one table serves, under two names. Headings turn from x towards y.
const ROLE: &str = r#"{
    "format": 1, "name": "NAME", "period": 0.5,
    "units": [{"name": "m", "type": "length", "scale": 1}, {"name": "s", "type": "duration", "scale": 1}],
    "kinds": [{"name": "player", "fields": [
        {"name": "range", "type": "length", "range": [0, 40]},
        {"name": "bearing", "type": "angle"},
        {"name": "heading", "type": "angle"}
    ]}],
    "sensors": [
        {"name": "ring.range", "type": "length", "range": [0, 30], "help": "To the middle of the ring"},
        {"name": "ring.bearing", "type": "angle"}
    ],
    "lists": [{"name": "rivals", "of": "player"}, {"name": "mates", "of": "player"}],
    "actions": [
        {"name": "run", "arguments": [{"name": "heading", "type": "angle"}], "help": "Fails at the fence"},
        {"name": "stand", "arguments": [], "help": "Never completes"}
    ]
}"#;

const PERIOD: f64 = 0.5;
const CHASERS: usize = 2;
const RUNNERS: usize = 3;
/// The yard reaches so far from its middle, and the ring so far.
const FENCE: f64 = 20.0;
const RING: f64 = 6.0;
const REACH: f64 = 1.0;
const GAME_S: f64 = 60.0;

#[derive(Clone)]
struct Player {
    place: [f64; 2],
    heading: f64,
    is_in: bool,
}

/// The players are in the order of their seats: the chasers, and then the runners.
#[derive(Clone)]
struct Tag {
    players: Vec<Player>,
    runner_speed: f64,
    time: f64,
    points: f64,
    events: Vec<Event>,
}

fn side_of(seat: usize) -> usize {
    usize::from(seat >= CHASERS)
}

/// Its range and bearing.
fn way(from: [f64; 2], to: [f64; 2]) -> (f64, f64) {
    let [x, y] = [to[0] - from[0], to[1] - from[1]];
    (x.hypot(y), y.atan2(x))
}

impl Tag {
    fn new(seed: u64, runner_speed: f64) -> Tag {
        // A linear congruential generator, with Knuth's constants, is enough for placing players.
        let mut state = seed;
        let mut up_to = |most: f64| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            most * (state >> 11) as f64 / (1u64 << 53) as f64
        };
        let players = (0..CHASERS + RUNNERS).map(|seat| {
            let x = [-FENCE, FENCE / 2.0][side_of(seat)] + up_to(FENCE / 2.0);
            Player { place: [x, up_to(2.0 * FENCE) - FENCE], heading: 0.0, is_in: true }
        });
        Tag { players: players.collect(), runner_speed, time: 0.0, points: 0.0, events: Vec::new() }
    }

    fn playing(&self) -> impl Iterator<Item = (usize, &Player)> {
        self.players.iter().enumerate().filter(|(_, player)| player.is_in)
    }

    fn run(&mut self, seat: usize, heading: f64) -> Status {
        let (stride, player) = (PERIOD * [3.0, self.runner_speed][side_of(seat)], &mut self.players[seat]);
        let wanted = [player.place[0] + stride * heading.cos(), player.place[1] + stride * heading.sin()];
        (player.place, player.heading) = (wanted.map(|part| part.clamp(-FENCE, FENCE)), heading);
        if player.place == wanted { Status::Active } else { Status::Failed }
    }
}

impl World for Tag {
    fn sense(&mut self, senses: &mut Senses) -> Result<(), Failure> {
        let seat = senses.seat();
        let here = self.players[seat].place;
        let (range, bearing) = way(here, [0.0; 2]);
        senses.set("ring.range", range)?;
        senses.set("ring.bearing", bearing)?;
        for (id, other) in self.playing().filter(|(id, _)| *id != seat) {
            let list = if side_of(id) == side_of(seat) { "mates" } else { "rivals" };
            let (range, bearing) = way(here, other.place);
            senses.add(
                list,
                id as u32,
                &[("range", range), ("bearing", bearing), ("heading", other.heading)],
            )?;
        }
        Ok(())
    }

    fn step(&mut self, actions: &mut [Action]) -> Result<Phase, Failure> {
        // A brain may issue several actions at once. Here its last one counts.
        for own in actions.chunk_by_mut(|one, next| one.seat == next.seat) {
            if let Some(action) = own.last_mut().filter(|action| action.name == "run") {
                action.status = self.run(action.seat, action.arguments[0]);
            }
        }
        self.time += PERIOD;
        for runner in CHASERS..CHASERS + RUNNERS {
            let Player { place, is_in: true, .. } = self.players[runner] else { continue };
            if let Some(chaser) = (0..CHASERS).find(|seat| way(self.players[*seat].place, place).0 < REACH) {
                self.players[runner].is_in = false;
                self.events.push(Event::new(self.time, "tag", chaser, runner));
            } else if way(place, [0.0; 2]).0 < RING {
                self.points += PERIOD;
            }
        }
        Ok(if self.events.len() == RUNNERS || self.time >= GAME_S { Phase::Ended } else { Phase::Running })
    }

    fn measure(&mut self) -> Result<Vec<f64>, Failure> {
        Ok(vec![self.points, self.events.len() as f64])
    }

    fn is_present(&self, seat: usize) -> bool {
        self.players[seat].is_in
    }

    fn draw(&self, picture: &mut Picture) {
        for (seat, player) in self.playing() {
            let shape = ["chaser", "runner"][side_of(seat)];
            picture
                .entities
                .push(Entity::new(seat, shape, player.place).side(side_of(seat)).heading(player.heading));
        }
    }

    fn events(&self) -> &[Event] {
        &self.events
    }

    fn copy(&self) -> Option<Box<dyn World>> {
        Some(Box::new(self.clone()))
    }
}

fn simulator(runner_speed: f64) -> Result<Simulator, Failure> {
    let yard = Backdrop::board([-FENCE; 2], [FENCE; 2]).mark(Mark::circle([0.0; 2], RING).label("ring"));
    Ok(Simulator::of(move |seed| Ok(Tag::new(seed, runner_speed)))
        .metric("points")
        .metric("tagged")
        .side("chasers", &ROLE.replace("NAME", "chaser"), CHASERS)?
        .minimize("points")
        .side("runners", &ROLE.replace("NAME", "runner"), RUNNERS)?
        .maximize("points")
        .with_backdrop(yard))
}

fn main() -> ExitCode {
    sparrer::register("tag", |options| simulator(options.number("runner_speed")?.unwrap_or(3.5)));
    sparrer::command_line(std::env::args_os()).into()
}

#[test]
fn tag_meets_the_contract() -> Result<(), Failure> {
    sparrer::check_world(simulator(3.5)?)
}
